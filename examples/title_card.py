from bpy.types import Scene

from studio import main, new_scene
from texturge_blender import ready
from texturge_blender.core.style import Style


def build(size: tuple[int, int]) -> Scene:
    """A heading that rises from behind its line, and a line that draws together below it."""
    scene = new_scene(size, (0.005, 0.008, 0.016))
    ready.fit_range(scene, ready.title_card(scene, "Texturge", "Text that moves, glyph by glyph", Style(hold=1.0)))
    return scene


if __name__ == "__main__":
    main(build)
