"""What is stored in the .blend file: properties, Actions and their migrations."""
