"""Tell whether a text's layout can change from frame to frame."""

from bpy.types import Curve, Object

from ...typeset.source import guide_objects
from .. import rna


def _is_keyed(curve: Curve) -> bool:
    return any(fcurve.data_path != "eval_time" for fcurve in rna.fcurves_of(curve))


def can_reflow(text: Object) -> bool:
    guides = guide_objects(text.data)
    return _is_keyed(text.data) or any(map(_can_change, guides)) or (bool(guides) and _can_scale(text))


def _can_change(guide: Object) -> bool:
    return _is_keyed(guide.data) or bool(guide.modifiers or guide.data.shape_keys) or _can_scale(guide)


def _can_scale(item: Object) -> bool:
    keyed = any("scale" in fcurve.data_path for fcurve in rna.fcurves_of(item))
    return keyed or bool(item.constraints) or (item.parent is not None and _can_scale(item.parent))
