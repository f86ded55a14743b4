"""The flat painter: it draws compiled titles with Skia, with no GPU and no ray tracing. Importing it loads Skia."""

from .frames import Layer, Painter

__all__ = ["Layer", "Painter"]
