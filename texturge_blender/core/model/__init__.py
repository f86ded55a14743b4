"""What a blueprint and a text's settings hold, and the limits on them."""
