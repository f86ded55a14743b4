"""The objects, nodes and materials that draw a compiled title in Blender."""
