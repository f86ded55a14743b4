"""Pictures of presets and blueprints."""

from collections.abc import Iterable, Iterator

from ..core.formats.presets import Preset
from ..core.model.arrays import Image
from ..core.model.blueprint import Blueprint, Preview, Stage
from ..core.model.errors import TexturgeError
from ..output import thumbnails
from ..typeset.typesetter import Typesetter

_ASSET_PIXELS, _ICON_PIXELS = 256, 96
# How much of a stage's movement a picture shows.
_ASSET_PROGRESS, _HOLD_PROGRESS, _OTHER_PROGRESS = 0.15, 0.85, 0.45
_SAMPLE_WIDTH = 2.4  # em


def of_blueprint(blueprint: Blueprint) -> Image:
    return thumbnails.draw(blueprint, _ASSET_PIXELS, _ASSET_PROGRESS, Typesetter())


def of_presets(presets: Iterable[Preset]) -> Iterator[tuple[Preset, Image]]:
    """One that cannot be drawn is left out. Its error shows on the text if it is chosen."""
    typesetter = Typesetter()
    for preset in presets:
        preview = Preview(text=preset.sample or "Text", box_width=_SAMPLE_WIDTH, wrap=bool(preset.sample))
        stage = {preset.stage: Stage(preset.animation.name)}.get
        blueprint = Blueprint((preset.animation,), stage("intro"), stage("default"), stage("outro"), preview=preview)
        progress = _HOLD_PROGRESS if preset.stage == "default" else _OTHER_PROGRESS
        try:
            yield preset, thumbnails.draw(blueprint, _ICON_PIXELS, progress, typesetter)
        except TexturgeError:
            continue
