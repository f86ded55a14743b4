"""The command line: set a title up, render it and encode it, with no window."""
