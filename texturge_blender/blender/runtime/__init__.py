"""Keep the rigs up to date while a file is edited, played, rendered, undone and saved."""
