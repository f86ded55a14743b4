"""Text as the rules see it: glyph runs, tags and writing systems."""
