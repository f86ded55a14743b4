"""What is done with a title besides playing it."""
