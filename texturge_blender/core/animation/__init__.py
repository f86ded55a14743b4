"""From a blueprint and a glyph run to the channels' values at any time."""
