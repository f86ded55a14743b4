"""A title's inputs, and the title that is compiled from them."""
