"""What operators, commands and scripts all call."""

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
    title_of,
    tweak,
)

__all__ = [
    "USUAL_STAGES",
    "add_markers",
    "animate",
    "bake_to_objects",
    "compose",
    "duration",
    "events",
    "export_blueprint",
    "glyph_states",
    "import_blueprint",
    "remove",
    "set_cues",
    "set_parameters",
    "show_now",
    "title_of",
    "tweak",
]
