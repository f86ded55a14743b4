"""From Blender's data to a title's inputs. Reading writes nothing."""
