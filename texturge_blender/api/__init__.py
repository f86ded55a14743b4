"""What operators, commands and scripts all call."""

from . import assets, blueprint_editor, queries, rendering, scenes, status, texts, thumbnails
from .rendering import begin_render, render
from .titles import (
    USUAL_STAGES,
    add_markers,
    animate,
    bake_to_objects,
    compose,
    duration,
    events,
    export_blueprint,
    glyph_states,
    import_blueprint,
    remove,
    set_cues,
    set_parameters,
    show_now,
    tweak,
)

__all__ = [
    "USUAL_STAGES",
    "add_markers",
    "animate",
    "assets",
    "bake_to_objects",
    "begin_render",
    "blueprint_editor",
    "compose",
    "duration",
    "events",
    "export_blueprint",
    "glyph_states",
    "import_blueprint",
    "queries",
    "remove",
    "render",
    "rendering",
    "scenes",
    "set_cues",
    "set_parameters",
    "show_now",
    "status",
    "texts",
    "thumbnails",
    "tweak",
]
