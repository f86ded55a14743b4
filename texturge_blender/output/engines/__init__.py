"""What turns a scene into pictures: the flat painter where it can, and else Blender."""
