"""Rendering to pictures and video."""
