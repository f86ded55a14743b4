from bpy.types import Scene

import texturge_blender as texturge
from studio import main, new_scene
from texturge_blender import ready
from texturge_blender.core.style import Style

WORDS = (
    "You took the <color=gold>key</>?<wait=0.3> Give it <shake><color=#FF5040><b>back</></></>. "
    "Now, or I call the <wave>guards</>."
)
BOX = {
    "plate": True,
    "plate_color": "#0B1020",
    "plate_follows": False,
    "plate_radius": 0.35,
    "plate_padding_x": 0.7,
    "plate_padding_y": 0.5,
}


def build(size: tuple[int, int]) -> Scene:
    """A game's dialogue box: typed at a human rhythm, with tagged words and a blip for each letter."""
    scene = new_scene(size, (0.03, 0.16, 0.13))
    settings = {"look": BOX, "placement": {"pin": "middle-center", "size": 0.12}}
    (text,) = ready.title(scene, WORDS, Style(settings=settings, sound=""))
    text.data.align_x = "LEFT"
    ready.wrap(text, 11)
    texturge.animate(text, intro="dialogue", outro={"animation": "fade-out", "parameters": {"unit": "text"}}, hold=0.8)
    ready.fit_range(scene, [text])
    return scene


if __name__ == "__main__":
    main(build)
