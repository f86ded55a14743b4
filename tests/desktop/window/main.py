"""Runs inside desktop Blender, and uses Texturge through its window: blender -P main.py -- MODULE.FUNCTION[:WORDS]...

Each function is a generator, and each of its yields hands Blender that many seconds to draw and to handle events.
Files and screenshots go to the current folder. What became of each function is printed between BEGIN and END lines.
"""

import importlib
import os
import sys
import time
import traceback
from pathlib import Path

import bpy

sys.path.insert(0, str(Path(__file__).parent))


def perform(scenario):
    name, *words = scenario.split(":")
    module, function = name.split(".")
    yield from getattr(importlib.import_module(module), function)(*words)


def perform_all(scenarios):
    import controls
    import observe

    for handlers in (bpy.app.handlers.undo_post, bpy.app.handlers.redo_post):
        handlers.insert(0, observe.check_pointers)  # before Texturge's own; its traceback fails the test
    for scenario in scenarios:
        print("BEGIN", scenario, flush=True)
        began, outcome = time.monotonic(), "passed"
        try:
            yield from perform(scenario)
        except Exception:
            outcome = "failed"
            traceback.print_exc()
            yield from controls.photograph(f"failed {scenario}")
            yield from controls.press("ESC", "ESC")
        sys.stderr.flush()
        print("END", outcome, f"in {time.monotonic() - began:.1f} s", flush=True)
    bpy.ops.wm.quit_blender()


running = perform_all(sys.argv[sys.argv.index("--") + 1 :])


def tick():
    try:
        return next(running, None)
    except Exception:  # Blender would drop the timer and stay open
        traceback.print_exc()
        os._exit(1)


preferences = bpy.context.preferences
preferences.use_preferences_save = False
preferences.view.show_splash = False
# These are slow with no graphics card.
preferences.system.viewport_aa = "OFF"
preferences.view.smooth_view = 0
preferences.filepaths.file_preview_type = "NONE"
bpy.app.timers.register(tick, first_interval=0.5, persistent=True)
