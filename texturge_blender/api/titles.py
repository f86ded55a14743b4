"""What operators, commands and scripts all call."""

import math
import os
import sys
from collections.abc import Iterable, Mapping
from dataclasses import astuple, replace
from pathlib import Path
from typing import Any

import bpy

from ..blender import rna
from ..blender.data import blueprints, stored
from ..blender.data.properties import HOLD_MODES, is_blueprint
from ..blender.read import text_settings
from ..blender.read.timing import rate_of
from ..blender.rig import objects
from ..blender.runtime import handlers, saving, titles
from ..blender.runtime.title import Stale, Title
from ..blender.tools import bake, key_preview, sound
from ..core.formats import blueprint_dump, blueprint_file, presets, subtitles
from ..core.model import limits
from ..core.model import parameters as parameter_rules
from ..core.model.blueprint import STAGES, Blueprint
from ..core.model.channels import Array
from ..core.model.errors import TexturgeError, unknown
from ..core.model.fields import SECONDS, TEXT, Spec, specs, wrong
from ..core.model.settings import Cue, Tweak, Typography
from ..core.title.compiled import Event
from ..typeset import source

USUAL_STAGES = {"intro": "pop-in", "default": "wave", "outro": "fade-out"}
_SET_BY_ANIMATE = ("blueprint", "token", "start_frame", "hold_mode", "hold", "typography", "parameters")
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
    parameters: Mapping[str, Any] | None = None,
    shaping: bool | None = None,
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
    shaping = None if shaping is None else specs(Typography)["shaping"].check(shaping, "shaping")
    was_animated = titles.is_animated(text)
    (source.check_length if was_animated else source.check)(text)  # an animated text keeps its shapes
    stages = {name: stage for name, stage in zip(STAGES, (intro, default, outro), strict=True) if stage is not None}
    model = compose(blueprint, stages)
    values = parameter_rules.overrides(model, _mapping(parameters or {}))
    is_shared = is_blueprint(blueprint) and not stages
    named = replace(model, name=model.name or f"{text.name} Blueprint")
    action = blueprint if is_shared else blueprints.create(named, rate_of(scene))

    own = text.texturge
    key_preview.end(text)
    previous = own.blueprint
    before = {name: rna.copied(own[name]) for name in _SET_BY_ANIMATE if name in own}
    text_settings.reset_parameters(text)
    if is_shared:
        blueprints.assign(action, text)
        own.token = own.token if action == previous else ""
    else:
        blueprints.give(action, text)
    # Written this way, they do not make Blender fill the whole text again.
    own["start_frame"], own["hold_mode"] = (
        start,
        [mode for mode, *_ in HOLD_MODES].index("AUTO" if hold is None else "SECONDS"),
    )
    if hold is not None:
        own["hold"] = hold
    if shaping is not None:
        own.typography["shaping"] = shaping
    text_settings.list_parameters(text, model, values)
    text_settings.touch(text)
    if not was_animated:
        titles.doubt()
    with titles.quietly(text):
        show_now(scene)
    if error := getattr(titles.known.get(text.session_uid), "error", ""):
        _restore(text, before, was_animated)
        blueprints.discard(None if is_shared else action)
        raise TexturgeError(error)
    blueprints.discard(previous)
    if not is_shared and action.name != named.name and named.name not in bpy.data.actions:
        action.name = named.name
    if hasattr(scene, "cycles") and scene.cycles.transparent_max_bounces < _TRANSPARENT_BOUNCES:
        scene.cycles.transparent_max_bounces = _TRANSPARENT_BOUNCES
    return action


def _restore(text: Any, before: dict[str, Any], was_animated: bool) -> None:
    if not was_animated:
        objects.release(text)
        titles.search()
    for name in _SET_BY_ANIMATE if was_animated else ():
        text.texturge.pop(name, None)
    for name, value in before.items():
        text.texturge[name] = value
    text_settings.touch(text)
    show_now(titles.scene_of(text))


def _mapping(given: Any) -> Mapping[str, Any]:
    if not isinstance(given, Mapping):
        raise wrong("parameters", 'a dict, such as {"intensity": 2}', given)
    return given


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
    outro = stages.get("outro")
    if isinstance(outro, str) and not model.find(outro) and getattr(presets.find(outro), "stage", "") == "intro":
        chosen["outro"] = replace(chosen["outro"], direction="reverse")
    return presets.copied_into(replace(model, **chosen))


def remove(text: Any) -> None:
    """Make it a plain text object again. A text that is not animated is left as it is."""
    _check_text(text, to_change=True)
    action = text.texturge.blueprint
    key_preview.end(text)
    objects.release(text)
    titles.search()
    sound.keep_in_step(titles.scene_of(text), titles.searched())
    blueprints.discard(action)


def glyph_states(text: Any, frame: float) -> dict[str, Array]:
    """Each channel's values at `frame`, one per glyph."""
    frame = _FRAME.check(frame, "frame")
    title = title_of(text)
    if not title.restless:
        return title.compiled.states_at(title.timing.seconds(frame))
    scene = titles.scene_of(text)
    with titles.undisturbed(), saving.able_to_step(title, scene):
        next(saving.stepping(title, scene, [frame]))
        return title.compiled.states_at(title.timing.seconds(frame))


def duration(text: Any) -> float:
    """Seconds from the start of the intro to the end of the outro."""
    return float(title_of(text).compiled.duration)


def events(text: Any) -> list[Event]:
    """Each glyph's reveal, each stage's start, each <event> tag and the end, in seconds from the text's start."""
    return title_of(text).compiled.events()


def add_markers(text: Any, glyphs: bool = False) -> list[Any]:
    """Put the text's events on the timeline, in place of the markers that an earlier call made."""
    title, markers = title_of(text), titles.scene_of(text).timeline_markers
    for marker in [marker for marker in markers if marker.name.startswith(f"{text.name}: ")]:
        markers.remove(marker)
    wanted = (one for one in title.compiled.events() if one.kind != "glyph" or (glyphs and not one.name.isspace()))
    return [
        markers.new(f"{text.name}: {one.name}", frame=math.ceil(title.timing.frame(one.seconds) - 1e-4))
        for one in wanted
    ]


def set_parameters(text: Any, parameters: Mapping[str, Any]) -> None:
    """Override parameters by "stage.name", or by "name" for every stage that has it. None resets one."""
    _check_text(text, to_change=True)
    blueprint, given = title_of(text).blueprint, _mapping(parameters)
    declared = parameter_rules.staged(blueprint)
    resets = [
        full for name, value in given.items() if value is None for full in parameter_rules.names_for(name, declared)
    ]
    kept = {
        name: value
        for name, value in given.items()
        if value is not None or not parameter_rules.names_for(name, declared)
    }
    values = parameter_rules.overrides(blueprint, kept)
    for name in resets:
        text_settings.reset_parameters(text, f"{name}.")
    text_settings.list_parameters(text, blueprint, values)
    _changed(text)


def tweak(text: Any, first: int, count: int = 1, **changes: Any) -> None:
    """Change some characters by hand: `channel` with `add` or `multiply`, `delay`, `skip`, and in which `stage`."""
    _check_text(text, to_change=True)
    title_of(text)
    made = Tweak(**blueprint_file.fields_of(Tweak, {"first": first, "count": count, **changes}, "tweak"))
    if made.first + made.count > len(text.data.body):
        raise TexturgeError(f'"{text.name}" has only {len(text.data.body)} characters. Choose some of those.')
    text_settings.add_tweak(text, made)
    _changed(text)


def set_cues(text: Any, cues: Any, encoding: str | None = None) -> None:
    """Give an animated text words that change over time: a subtitle file's path, or (start, end, text) in seconds."""
    _check_text(text, to_change=True)
    title_of(text)
    is_file = isinstance(cues, str | os.PathLike)
    if is_file:
        made = subtitles.load(Path(bpy.path.abspath(os.fspath(cues))), encoding)
    elif isinstance(cues, Iterable):
        made = [_cue(item, f"cues[{index}]") for index, item in enumerate(cues)]
    else:
        raise wrong("cues", "a subtitle file's path, or a list of (start, end, text)", cues)
    subtitles.check(made)
    before = _write_cues(text, made)
    try:
        title_of(text)
    except TexturgeError:
        _write_cues(text, before)
        raise
    text.texturge.cue_file, text.texturge.cue_encoding = os.fspath(cues) if is_file else "", encoding or ""


def _write_cues(text: Any, cues: Iterable[Cue]) -> tuple[Cue, ...]:
    """Returns those that it had."""
    before, items = text_settings.cues_of(text), text.texturge.cues
    items.clear()
    for cue in cues:
        stored.write(items.add(), cue)
    with titles.quietly(text):
        _changed(text)
    return before


def _cue(given: Any, place: str) -> Cue:
    given = astuple(given) if isinstance(given, Cue) else given
    if not isinstance(given, list | tuple) or len(given) != 3:
        raise wrong(place, "(start, end, text)", given)
    cue = Cue(**blueprint_file.fields_of(Cue, dict(zip(specs(Cue), given, strict=True)), place))
    if cue.end < cue.start:
        raise TexturgeError(f"{place}: it ends before it starts. Swap its times.")
    return cue


def bake_to_objects(text: Any, colors: bool = True) -> list[Any]:
    """One keyframed object per visible glyph. With `colors` off they wear the text's own materials, for export."""
    _check_text(text, to_change=True)
    title = title_of(text)
    made = bake.bake(title, colors)
    for note in bake.losses(title):
        print(f'Texturge: "{text.name}": {note}', file=sys.stderr)
    show_now(titles.scene_of(text))
    return made


def _changed(text: Any) -> None:
    text_settings.touch(text)
    show_now(titles.scene_of(text))


def export_blueprint(blueprint: Any, path: str | os.PathLike[str] | None = None) -> dict[str, Any]:
    """The content of the blueprint file for a data-block or an animated text. It is written to `path`, if given."""
    action = blueprint if is_blueprint(blueprint) else title_of(blueprint).text.texturge.blueprint
    content = blueprint_dump.dump(presets.left_out_of(blueprints.read(action)))
    if path is not None:
        blueprint_dump.save(content, Path(bpy.path.abspath(os.fspath(path))))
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


def show_now(scene: Any, edited_anything: bool = False) -> None:
    """Bring the scene's titles up to date without waiting for a frame change."""
    if edited_anything:
        titles.mark(Stale.ALL & ~Stale.SETTINGS)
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
