"""What lives in the .blend file, and what keeps it up to date."""
