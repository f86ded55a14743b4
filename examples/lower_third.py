from bpy.types import Scene

from studio import main, new_scene
from texturge_blender import ready
from texturge_blender.core.style import Style


def build(size: tuple[int, int]) -> Scene:
    """A name and a role on plates. Retype either: the plates follow, and both still end on one frame."""
    scene = new_scene(size, (0.06, 0.12, 0.18))
    ready.fit_range(scene, ready.lower_third(scene, "Retype any name", "The plates follow", Style(hold=1.2)))
    return scene


if __name__ == "__main__":
    main(build)
