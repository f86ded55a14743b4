"""What operators, commands and scripts all call."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy

from .core import blueprint_file, limits, presets
from .core.channels import Array
from .core.errors import TexturgeError, unknown
from .core.fields import SECONDS, TEXT, Spec, wrong
from .core.model import STAGES, Blueprint
from .glyphs import source
from .scene import blueprints, handlers, rig, titles
from .scene.properties import is_blueprint
from .scene.timing import rate_of
from .scene.title import Title

USUAL_STAGES = {"intro": "pop-in", "default": "wave", "outro": "fade-out"}
_FRAME = Spec("number", 0.0, "", -limits.FRAME, limits.FRAME)
# Cycles draws black where a ray passes more transparent surfaces than this, as it does in a fading, extruded word.
_TRANSPARENT_BOUNCES = 64


def animate(
    text: Any,
    blueprint: Any = None,
    *,
    intro: Any = None,
    default: Any = None,
    outro: Any = None,
    start_frame: int | None = None,
    hold: float | None = None,
) -> Any:
    """Animate a text object, in place of any animation that it has, and return the blueprint's data-block.

    `blueprint` is a dict, the path of a blueprint file, or a data-block to share. `intro`, `default` and `outro` each
    name a preset or one of the blueprint's animations. With none of these, the text pops in, waves and fades out.
    """
    _check_text(text, to_change=True)
    scene = titles.scene_of(text)
    start = (
        scene.frame_start if start_frame is None else replace(_FRAME, kind="integer").check(start_frame, "start_frame")
    )
    hold = None if hold is None else SECONDS.check(hold, "hold")
    source.check(text)
    stages = {name: stage for name, stage in zip(STAGES, (intro, default, outro), strict=True) if stage is not None}
    if is_blueprint(blueprint) and not stages:
        blueprints.read(blueprint)  # refuses a damaged one
        action = blueprint
    else:
        model = compose(blueprint, stages)
        action = blueprints.create(replace(model, name=model.name or f"{text.name} Blueprint"), rate_of(scene))
        action.texturge.implicit = True

    settings = text.texturge
    previous, settings.blueprint, settings.start_frame = settings.blueprint, action, start
    settings.hold_mode = "AUTO" if hold is None else "SECONDS"
    if hold is not None:
        settings.hold = hold
    _discard(previous)
    if previous is None:
        titles.doubt()
        if hasattr(scene, "cycles") and scene.cycles.transparent_max_bounces < _TRANSPARENT_BOUNCES:
            scene.cycles.transparent_max_bounces = _TRANSPARENT_BOUNCES
    show_now(scene)
    return action


def compose(blueprint: Any, stages: dict[str, Any]) -> Blueprint:
    """The model of a blueprint in any of its forms, with `stages` in place of its own."""
    if blueprint is None:
        model, stages = Blueprint(), stages or USUAL_STAGES
    elif isinstance(blueprint, Blueprint):
        model = blueprint
    elif isinstance(blueprint, dict):
        model = blueprint_file.parse(blueprint)
    elif isinstance(blueprint, str | os.PathLike):
        model = blueprint_file.load(Path(bpy.path.abspath(os.fspath(blueprint))))
    elif is_blueprint(blueprint):
        model = blueprints.read(blueprint)
    else:
        raise wrong("blueprint", "a dict, the path of a blueprint file, or a blueprint data-block", blueprint)
    known = [*(animation.name for animation in model.animations), *presets.names()]
    for name, stage in stages.items():
        if not isinstance(stage, dict) and TEXT.check(stage, name).casefold() not in map(str.casefold, known):
            raise unknown("preset", stage, known, name)
    chosen: dict[str, Any] = blueprint_file.parse({"stages": stages}).stages
    return presets.copied_into(replace(model, **chosen))


def remove(text: Any) -> None:
    """Make it a plain text object again. A text that is not animated is left as it is."""
    _check_text(text, to_change=True)
    action = text.texturge.blueprint
    rig.release(text)
    titles.search()
    _discard(action)


def glyph_states(text: Any, frame: float) -> dict[str, Array]:
    """Each channel's values at `frame`, one per glyph."""
    frame = _FRAME.check(frame, "frame")
    title = title_of(text)
    return title.program.states_at(title.timing.seconds(frame))


def duration(text: Any) -> float:
    """Seconds from the start of the intro to the end of the outro."""
    return title_of(text).program.duration


def export_blueprint(blueprint: Any, path: str | os.PathLike[str] | None = None) -> dict[str, Any]:
    """The content of the blueprint file for a data-block or an animated text. It is written to `path`, if given."""
    action = blueprint if is_blueprint(blueprint) else title_of(blueprint).text.texturge.blueprint
    content = blueprint_file.dump(presets.left_out_of(blueprints.read(action)))
    if path is not None:
        blueprint_file.save(content, Path(bpy.path.abspath(os.fspath(path))))
    return content


def import_blueprint(blueprint: Any) -> Any:
    """A new data-block for texts to share, from a dict or the path of a blueprint file."""
    model = compose(blueprint, {})
    name = model.name or (Path(blueprint).stem if isinstance(blueprint, str | os.PathLike) else "")
    action = blueprints.create(replace(model, name=name), rate_of(bpy.context.scene))
    action.use_fake_user = True
    return action


def title_of(text: Any) -> Title:
    _check_text(text)
    if not titles.is_animated(text):
        raise TexturgeError(f'"{text.name}" is not animated. Animate it first.')
    return titles.fresh(text)


def show_now(scene: Any) -> None:
    """Bring the scene's titles up to date without waiting for a frame change."""
    if titles.in_doubt():
        titles.search()
    handlers.show(scene, titles.depsgraph_of(scene), playing=False)


def _check_text(text: Any, to_change: bool = False) -> None:
    try:
        is_object, name = isinstance(text, bpy.types.Object), getattr(text, "name", text)
    except ReferenceError:
        raise TexturgeError("That object was deleted. Pass a text object that exists.") from None
    if not is_object or text.type != "FONT":
        kind = f"a {text.type.lower()} object" if is_object else f"a {type(text).__name__}"
        raise TexturgeError(f'"{str(name)[:80]}" is {kind}, not a text object. Add one with Add > Text, and use that.')
    if not hasattr(text, "texturge"):
        raise TexturgeError("Texturge is not registered. Call register() first.")
    if to_change and text.library:
        raise TexturgeError(f'"{name}" is linked from another file. Make a library override of it, or make it local.')


def _discard(action: Any) -> None:
    """A blueprint that was made for one text goes when nothing uses it."""
    if action and action.texturge.implicit and not action.users and not action.library:
        bpy.data.actions.remove(action)
