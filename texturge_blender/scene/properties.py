"""The custom properties that hold blueprints (on Actions) and a text's settings (on Objects).

The blueprint's are generated from the model's fields. A choice is saved as its position, so choices are only appended.
"""

from typing import Any

import bpy
from bpy import props

from ..core import limits, model
from ..core.channels import TRACKS
from ..core.fields import Spec, specs

_OVERRIDABLE = {"LIBRARY_OVERRIDABLE"}
_UNIT_RANGE = ("weight", "share")


def label_of(name: str) -> str:
    return {"cps": "Glyphs per Second", "crossfade": "Cross Fade"}.get(name) or name.replace("_", " ").title()


def _touch(self: Any, _context: Any) -> None:
    """Having a callback is what makes Blender report an edit that a script makes."""
    self.id_data.update_tag()


def property_for(name: str, spec: Spec, **more: Any) -> Any:
    default = spec.suggestion if spec.default is None else spec.default
    common = {"name": label_of(name), "description": spec.help, "default": default, "options": set(), **more}
    if spec.kind == "number":
        soft = {"soft_min": 0, "soft_max": 1} if name in _UNIT_RANGE else {}
        return props.FloatProperty(min=spec.low, max=spec.high, step=1, precision=3, **soft, **common)
    if spec.kind == "integer":
        return props.IntProperty(min=int(spec.low), max=int(spec.high), **common)
    if spec.kind == "choice":
        return props.EnumProperty(items=[(choice, label_of(choice), "") for choice in spec.choices], **common)
    if spec.kind == "color":
        return props.FloatVectorProperty(size=4, subtype="COLOR", min=0, soft_max=1, **common)
    return (props.BoolProperty if spec.kind == "switch" else props.StringProperty)(**common)


def stored_fields(kind: type) -> dict[str, Spec]:
    """The model's fields that are properties. An Action has a name already, and its rate is always set."""
    return {n: s for n, s in specs(kind).items() if kind is not model.Blueprint or n not in ("name", "frame_rate")}


def _group(name: str, fields: dict[str, Spec], **members: Any) -> Any:
    for field, spec in fields.items():
        members.setdefault(field, property_for(field, spec, update=_touch))
        if spec.default is None:
            members[f"use_{field}"] = property_for(field, Spec("switch", False, spec.help), update=_touch)
    return type(f"Texturge{name}", (bpy.types.PropertyGroup,), {"__annotations__": members})


def _index(description: str) -> Any:
    return props.IntProperty(name=description, description=description, options=set(), update=_touch)


LayerData = _group(
    "Layer", stored_fields(model.Layer), slot=_index("Handle of the Action slot with the layer's curves")
)
AnimationData = _group(
    "Animation",
    stored_fields(model.Animation),
    id=_index("What stages refer to, so that a new name breaks nothing"),
    layers=props.CollectionProperty(type=LayerData),
    active_layer=_index("The layer being edited"),
)
StageData = _group("Stage", stored_fields(model.Stage), animation=_index("Id of the stage's animation; 0 for none"))
TransitionsData = _group("Transitions", stored_fields(model.Transitions))
PreviewData = _group("Preview", stored_fields(model.Preview))
BlueprintData = _group(
    "Blueprint",
    stored_fields(model.Blueprint),
    version=_index("Format version; 0 for an Action that is no blueprint"),
    rate=props.FloatProperty(
        name="Rate", description="Frames per second that keys are placed in", default=24, min=0.01
    ),
    exact=props.StringProperty(description="Numbers that 32 bits cannot hold, as JSON"),
    implicit=props.BoolProperty(description="Made for one text, and removed with that text's animation"),
    animations=props.CollectionProperty(type=AnimationData),
    active_animation=_index("The animation being edited"),
    transitions=props.PointerProperty(type=TransitionsData),
    preview=props.PointerProperty(type=PreviewData),
    **{stage: props.PointerProperty(type=StageData) for stage in model.STAGES},
)


def _track_property(name: str) -> Any:
    track = TRACKS[name]
    common = {
        "name": track.label,
        "description": track.description,
        "precision": 3,
        "step": 100 if name == "rotation" else 1,
    }
    if not track.components:
        return props.FloatProperty(default=track.rest, **common)
    size = len(track.components)
    look = {"subtype": "COLOR", "soft_min": 0, "soft_max": 1} if track.is_color else {"subtype": "XYZ"}
    return props.FloatVectorProperty(size=size, default=[track.rest] * size, **look, **common)


# What a layer's F-curves point at, so that Blender's editors can name and key them.
TrackValues = _group("Tracks", {}, **{name: _track_property(name) for name in TRACKS})


def is_blueprint(action: Any) -> bool:
    return isinstance(action, bpy.types.Action) and action.is_property_set("texturge") and action.texturge.version > 0


def _setting(make: Any, name: str, description: str, **more: Any) -> Any:
    # No callbacks: with one, Blender would fill the whole text again whenever a script sets the value.
    return make(name=name, description=description, override=_OVERRIDABLE, options=set(), **more)


_FRAMES = {"min": -limits.FRAME, "max": limits.FRAME}
TextData = _group(
    "Text",
    {},
    blueprint=_setting(
        props.PointerProperty,
        "Blueprint",
        "The animations that this text plays",
        type=bpy.types.Action,
        poll=lambda _, action: is_blueprint(action),
    ),
    start_frame=_setting(props.IntProperty, "Start", "Frame at which the intro begins", default=1, **_FRAMES),
    hold_mode=_setting(
        props.EnumProperty,
        "Hold",
        "How long the text stays between its intro and its outro",
        items=[
            ("AUTO", "Automatic", "The default stage's own length, or 2 seconds if it has no end"),
            ("SECONDS", "Seconds", "A fixed time"),
            ("FRAME", "Until Frame", "The outro ends on a frame"),
            ("MARKER", "Until Marker", "The outro ends on a timeline marker"),
        ],
    ),
    hold=_setting(
        props.FloatProperty, "Seconds", "Seconds between the intro and the outro", default=2, min=0, max=limits.SECONDS
    ),
    end_frame=_setting(props.IntProperty, "End", "Frame on which the outro ends", default=100, **_FRAMES),
    end_marker=_setting(props.StringProperty, "Marker", "Timeline marker on which the outro ends"),
    player=_setting(
        props.PointerProperty, "Letters", "The generated object that draws the text", type=bpy.types.Object
    ),
    tracks=props.PointerProperty(type=TrackValues),
)

_CLASSES = (LayerData, AnimationData, StageData, TransitionsData, PreviewData, BlueprintData, TrackValues, TextData)


def register() -> None:
    for group in _CLASSES:
        bpy.utils.register_class(group)
    bpy.types.Action.texturge = props.PointerProperty(type=BlueprintData)
    bpy.types.Object.texturge = props.PointerProperty(type=TextData, override=_OVERRIDABLE)


def unregister() -> None:
    del bpy.types.Object.texturge, bpy.types.Action.texturge
    for group in reversed(_CLASSES):
        bpy.utils.unregister_class(group)
