"""The bytes of file formats, where FFmpeg would do the whole frame's work for a part of it."""
