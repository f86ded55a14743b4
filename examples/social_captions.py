from bpy.types import Scene

from studio import main, new_scene
from texturge_blender import ready
from texturge_blender.core.style import Style

CUES = [(0.1, 1.6, "Every word pops in"), (1.6, 3.0, "as it is <at=0.8>spoken")]


def build(size: tuple[int, int]) -> Scene:
    """Word-by-word captions. A subtitle file's path will do in place of the list."""
    scene = new_scene(size, (0.12, 0.03, 0.3))
    style = Style(settings={"placement": {"pin": "middle-center", "offset_y": 0, "size": 0.2}})
    ready.fit_range(scene, ready.captions(scene, CUES, style, social=True))
    return scene


if __name__ == "__main__":
    main(build)
