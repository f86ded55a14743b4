"""The materials of the letters: copies of the user's that obey each glyph's tint and opacity."""
