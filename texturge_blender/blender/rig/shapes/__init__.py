"""The shapes that the player instances, and the layout that is stored with them."""
