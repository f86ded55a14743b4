"""Put a title's events on the timeline."""

import json
import math

import bpy
from bpy.types import Object, Scene, TimelineMarker

from ...core.title.compiled import CompiledTitle

# In the text's settings: its name when markers were last added, and each one's name and frame.
_ADDED = "markers"


def add(text: Object, compiled: CompiledTitle, scene: Scene, with_glyphs: bool) -> list[TimelineMarker]:
    """In place of those that an earlier call added. One that the user has moved or given a camera since stays."""
    wanted = [
        (f"{text.name}: {event.name}", math.ceil(compiled.timing.frame(event.seconds) - 1e-4))
        for event in compiled.motion.events()
        if event.kind != "glyph" or (with_glyphs and not event.name.isspace())
    ]
    replaced = {*_added_before(text), *wanted}
    markers = scene.timeline_markers
    for marker in [marker for marker in markers if (marker.name, marker.frame) in replaced and not marker.camera]:
        markers.remove(marker)
    text.texturge[_ADDED] = json.dumps([text.name, wanted])
    return [markers.new(name, frame=frame) for name, frame in wanted]


def _added_before(text: Object) -> list[tuple[str, int]]:
    owner, added = json.loads(text.texturge.get(_ADDED, '["", []]'))
    is_duplicate = owner != text.name and owner in bpy.data.objects
    return [] if is_duplicate else [(name, frame) for name, frame in added]
