"""The animation rules, in numpy alone: nothing here imports Blender."""
