"""The flat engine in Blender's render thread, and Render Title. Each function goes on from the one before."""

import threading
import time
from pathlib import Path

import bpy
import numpy as np
from controls import (
    MOMENT,
    area,
    end_step,
    main_area,
    open_default_file,
    open_file,
    photograph,
    press,
    region,
    run,
    save,
    undo,
    window,
)
from PIL import Image

FLAT = "TEXTURGE_FLAT"
HELD = 40
LONG_HOLD = 600  # seconds, which no machine renders before Esc comes
PATIENCE = 60  # seconds


def until(is_done):
    ends = time.monotonic() + PATIENCE
    while not is_done():
        assert time.monotonic() < ends, "it never ended"
        yield 0.1


def rendered():
    yield from until(lambda: not bpy.app.is_job_running("RENDER"))


def pictures(folder):
    return np.array([np.asarray(Image.open(path)) for path in sorted(Path(folder).iterdir())]).astype(int)


def result():
    bpy.data.images["Render Result"].save_render(str(Path("result.png").absolute()))
    return np.asarray(Image.open("result.png"))


def f12():
    yield from open_default_file()
    scene, threads = window().scene, []
    bpy.context.preferences.view.render_display_type = "NONE"
    run("texturge.add_lower_third")
    scene.render.engine, scene.render.film_transparent, scene.render.resolution_percentage = FLAT, True, 25
    scene.frame_set(HELD)
    yield from press("F12")
    yield from rendered()
    yield from photograph("the cube cannot be painted")
    assert (result()[0, 0, :3] > result()[0, 0, 1]).sum() == 2, "it is not magenta"
    yield from press("ESC")

    bpy.data.objects["Cube"].hide_render = True
    bpy.app.handlers.render_pre.append(lambda *_: threads.append(threading.current_thread()))
    yield from press("F12")
    yield from rendered()
    assert 0 < (result()[..., 3] > 0).mean() < 0.5
    assert threads and threading.main_thread() not in threads


def animation():
    scene = window().scene
    scene.frame_end, scene.render.use_motion_blur = 12, True
    for frame, x in ((1, 7.0), (12, 8.0)):  # so that the engine steps through the shutter's moments
        scene.camera.location.x = x
        scene.camera.keyframe_insert("location", frame=frame)
    scene.render.filepath = f"{Path.cwd()}/threaded/"
    yield from press("F12", ctrl=True)
    yield from rendered()
    scene.render.filepath = f"{Path.cwd()}/blocking/"
    run("render.render", "EXEC_DEFAULT", animation=True)
    threaded = pictures("threaded")
    assert len({frame.tobytes() for frame in threaded}) > 8 and np.array_equal(threaded, pictures("blocking"))
    assert scene.frame_current == HELD


def viewport():
    shading = area().spaces.active.shading
    shading.type = "RENDERED"
    yield from until(lambda: shading.type == "MATERIAL")
    shading.type = "SOLID"
    editor = main_area()
    editor.ui_type = "PROPERTIES"
    yield MOMENT
    for tab in ("RENDER", "OUTPUT", "WORLD", "MATERIAL", "DATA"):
        editor.spaces.active.context = tab
        yield from photograph(f"properties {tab}")
    editor.ui_type = "VIEW_3D"


def saving():
    yield from end_step()
    path = yield from save("flat")
    yield 1.0
    assert window().scene.render.engine == FLAT and not bpy.data.is_dirty
    yield from open_file(path)
    assert window().scene.render.engine == FLAT and not bpy.data.is_dirty
    window().scene.frame_end += 1
    yield from end_step()
    yield from undo()
    assert window().scene.render.engine == FLAT


def strip():
    yield from open_default_file()
    scene = window().scene
    scene.render.resolution_percentage, scene.frame_end = 25, 12
    run("texturge.add_strip")
    assert scene.sequence_editor.strips[0].scene.render.engine == FLAT
    scene.render.filepath = f"{Path.cwd()}/strip/"
    yield from press("F12", ctrl=True)
    yield from rendered()
    frames = pictures("strip")
    assert len({frame.tobytes() for frame in frames}) > 8 and 0 < (frames[-1, ..., 3] > 0).mean() < 0.5


def is_following():
    return any(one.bl_idname == "TEXTURGE_OT_follow_render" for one in window().modal_operators)


def render_title(path, **options):
    """Accept the file browser, as it opens."""
    run("texturge.render_title", "INVOKE_DEFAULT", filepath=str(path), **options)
    windows = bpy.context.window_manager.windows
    yield from until(lambda: len(windows) > 1)
    yield from photograph(f"browser {path.stem}")
    browser = windows[-1]
    for kind, value in (("MOUSEMOVE", "NOTHING"), ("RET", "PRESS")):
        browser.event_simulate(kind, value, x=browser.width // 2, y=browser.height // 2)
        yield MOMENT
    yield from until(lambda: len(windows) == 1)


def button():
    yield from open_default_file()
    run("texturge.add_lower_third")
    area().spaces.active.show_region_ui = True
    yield 0.3
    region("UI").active_panel_category = "Texturge"
    Path("button").mkdir()
    yield from render_title(Path("button/title.mp4").absolute(), format="MOV")
    yield from until(lambda: not is_following())
    yield from photograph("rendered")
    assert [path.name for path in Path("button").iterdir()] == ["title.mov"]
    assert window().scene.frame_end == 250 and not bpy.data.objects["Cube"].hide_render


def escape():
    scene, settings = window().scene, bpy.context.object.texturge
    settings.hold_mode, settings.hold = "SECONDS", LONG_HOLD
    yield from end_step()
    frame, count = scene.frame_current, len(bpy.data.objects)
    Path("escape").mkdir()
    yield from render_title(Path("escape/long.mp4").absolute(), format="MP4")
    yield from until(is_following)
    yield from undo()
    yield from press("DEL", "RIGHT_ARROW")
    yield from photograph("progress")
    assert is_following() and settings.hold == LONG_HOLD and len(bpy.data.objects) == count
    yield from press("ESC")
    assert not is_following() and not list(Path("escape").iterdir())
    assert (scene.frame_current, scene.frame_end) == (frame, 250) and not scene.render.film_transparent

    yield from render_title(Path("escape/long.mp4").absolute(), format="MP4")
    yield from until(is_following)
    yield from open_default_file()  # as a script may
    assert not is_following() and not list(Path("escape").iterdir())
