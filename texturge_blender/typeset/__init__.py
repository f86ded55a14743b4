"""Text in; a glyph run and its shapes out."""
