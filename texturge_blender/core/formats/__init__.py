"""The files that Texturge reads and writes: blueprints, presets, subtitles and spreadsheets."""
