"""Runs inside desktop Blender and uses Texturge through its window. Each step that passes prints a line."""

import importlib
import os
import sys
import traceback
from pathlib import Path

import bpy
import numpy as np
from bpy_extras.view3d_utils import location_3d_to_region_2d
from PIL import Image, ImageGrab

folder, wanted = Path(sys.argv[-2]), sys.argv[-1].split(",")
bpy.context.preferences.view.show_splash = False
PACKAGE = "bl_ext.user_default.texturge"
texturge = importlib.import_module(PACKAGE)


def window():
    return bpy.context.window_manager.windows[0]


def area(kind="VIEW_3D"):
    return next(one for one in window().screen.areas if one.type == kind)


def region(kind="WINDOW"):
    return next(one for one in area().regions if one.type == kind)


def run(name, /, *arguments, **properties):
    group, operator = name.split(".")
    with bpy.context.temp_override(window=window(), area=area(), region=region()):
        return getattr(getattr(bpy.ops, group), operator)(*arguments or ("EXEC_DEFAULT", True), **properties)


def press(*keys, at=None, **modifiers):
    x, y = at or (area().x + 300, area().y + 150)
    window().event_simulate("MOUSEMOVE", "NOTHING", x=x, y=y)
    yield 0.1
    for name in keys:
        typed = {"unicode": name.lower()} if len(name) == 1 and not modifiers else {}
        window().event_simulate(name, "PRESS", x=x, y=y, **typed, **modifiers)
        window().event_simulate(name, "RELEASE", x=x, y=y, **modifiers)
        yield 0.15


def photograph(name):
    yield 0.8
    ImageGrab.grab().save(folder / f"{name}.png")


def letters():
    shown = bpy.context.evaluated_depsgraph_get().object_instances
    return [
        one.matrix_world.copy()
        for one in shown
        if one.is_instance and one.parent.type == "MESH" and one.object.data.polygons
    ]


def census():
    kinds = ("objects", "meshes", "curves", "materials", "node_groups", "actions")
    return {kind: len(getattr(bpy.data, kind)) for kind in kinds}


def start():
    bpy.data.batch_remove([item for item in bpy.data.objects if item.type != "CAMERA"])
    bpy.context.scene.camera.location, bpy.context.scene.camera.rotation_euler = (0, 0, 5), (0, 0, 0)
    area().spaces.active.show_region_ui = True
    view = area().spaces.active.region_3d
    view.view_rotation, view.view_distance, view.view_location = (1, 0, 0, 0), 4, (0.4, 0, 0)
    yield 0.5
    assert "numpy" not in sys.modules or f"{PACKAGE}.api" not in sys.modules
    region("UI").active_panel_category = "Texturge"
    run("texturge.add_text")
    yield from photograph("panel")
    assert len(letters()) == 5


def clicks():
    text = bpy.data.objects["Text"]
    from mathutils import Vector

    x, y = location_3d_to_region_2d(region(), area().spaces.active.region_3d, letters()[0] @ Vector((0.1, 0.25, 0)))
    on_a_letter = (int(region().x + x), int(region().y + y))
    yield from press("LEFTMOUSE")
    assert not text.select_get()
    yield from press("LEFTMOUSE", at=on_a_letter)
    yield 0.5
    assert list(bpy.context.view_layer.objects.selected) == [text] and bpy.context.view_layer.objects.active == text
    yield from press("LEFTMOUSE", at=on_a_letter, shift=True)
    yield 0.5
    assert not text.select_get()
    yield from press("LEFTMOUSE", at=on_a_letter)
    before = letters()[0].translation.x
    yield from press("G", "X", "ONE", "RET")
    yield from press("G", alt=True)
    assert abs(letters()[0].translation.x - before) < 1e-4


def retyping():
    yield from press("TAB", "END", "O", "K")
    yield from photograph("typing")
    assert not letters()
    yield from press("TAB")
    assert bpy.data.objects["Text"].data.body == "Hellook" and len(letters()) == 7


def undo_and_redo():
    before = census()
    yield from press("D", shift=True)
    yield from press("RET")
    assert len(letters()) == 14
    run("texturge.set_stage", stage="default", name="rainbow")
    yield 0.3
    after = census()
    for _ in range(20):
        yield from press("Z", "Z", ctrl=True)
        assert len(letters()) == 7
        yield from press("Z", "Z", ctrl=True, shift=True)
        assert len(letters()) == 14
    assert census() == after, (census(), after)
    yield from press("Z", "Z", ctrl=True)
    assert census() == before, (census(), before)


def picker():
    window().event_simulate("MOUSEMOVE", "NOTHING", x=700, y=800)
    yield 0.2
    run("texturge.pick", stage="intro")
    yield from photograph("picker")
    yield from press("ESC")


def keys():
    text = bpy.data.objects["Text"]
    text.texturge.blueprint.texturge.active_animation = 0
    run("texturge.edit_keys")
    run("texturge.open_graph_editor")
    yield 0.5
    graph = area("GRAPH_EDITOR")
    with bpy.context.temp_override(window=window(), area=graph, region=graph.regions[-1]):
        assert len(bpy.context.visible_fcurves) == 4
        bpy.ops.graph.view_all()
        bpy.context.scene.frame_set(3)
        before = letters()[0].to_scale().x
        bpy.ops.graph.select_all(action="SELECT")
        bpy.ops.transform.translate(value=(0, 0.3, 0))
        bpy.ops.graph.view_all()
    yield 0.3
    assert abs(letters()[0].to_scale().x - before - 0.3) < 0.01
    base = importlib.import_module(f"{PACKAGE}.ui.base")
    panels = sorted((kind for kind in base.CLASSES if hasattr(kind, "depth")), key=lambda kind: kind.depth)
    for kind in reversed(panels):
        bpy.utils.unregister_class(kind)
    for kind in panels:  # as new panels, so that they start open
        is_open = kind.__name__.endswith(("_blueprint", "_layers", "_tracks"))
        kind.bl_idname, kind.bl_options = f"{kind.__name__}_again", set() if is_open else {"DEFAULT_CLOSED"}
        if kind.depth:
            kind.bl_parent_id += "_again"
        bpy.utils.register_class(kind)
    yield from photograph("editor")
    run("texturge.edit_keys")


def every_panel():
    text = bpy.data.objects["Text"]
    layer = "texturge.blueprint.texturge.animations[0].layers[0]"
    for path in (
        f"{layer}.vary",
        f"{layer}.select",
        *(f"texturge.{name}" for name in ("tweaks", "cues", "sounds", "fallbacks")),
    ):
        run("texturge.add_item", path=path)
    run("texturge.mark_asset")
    text.texturge.placement.pin = "middle-center"
    base, drawn = importlib.import_module(f"{PACKAGE}.ui.base"), set()
    kinds = [kind for kind in base.CLASSES if hasattr(kind, "depth") or issubclass(kind, bpy.types.Menu)]

    def draw(self, context):
        for kind in kinds:
            self.layout.label(text=kind.bl_label)
            kind.draw(self, context)
            drawn.add(kind)

    place = {"bl_space_type": "VIEW_3D", "bl_region_type": "UI", "bl_category": "Texturge"}
    bpy.utils.register_class(type("TEST_PT_all", (bpy.types.Panel,), {"bl_label": "All", "draw": draw, **place}))
    region("UI").tag_redraw()
    yield 1.0
    assert drawn == set(kinds), set(kinds) - drawn
    bpy.utils.unregister_class(bpy.types.TEST_PT_all)
    with bpy.context.temp_override(window=window(), area=area("DOPESHEET_EDITOR")):
        area("DOPESHEET_EDITOR").ui_type = "ASSETS"
    yield 1.0
    browser = area("FILE_BROWSER")
    browser.spaces.active.params.asset_library_reference = "LOCAL"
    yield 1.5
    asset = text.texturge.blueprint
    texturge.animate(text, intro="fade-in")
    browser.spaces.active.activate_asset_by_id(asset)
    yield from photograph("assets")
    with bpy.context.temp_override(window=window(), area=browser):
        bpy.ops.texturge.apply_asset()
    assert text.texturge.blueprint == asset
    texturge.remove(text)


def playing_a_crowd():
    scene, titles = bpy.context.scene, importlib.import_module(f"{PACKAGE}.blender.runtime.titles")
    crowd = [bpy.data.objects.new("Crowd", bpy.data.curves.new("Crowd", "FONT")) for _ in range(8)]
    slide = {"animations": [{"name": "a", "layers": [{"curves": {"translation.x": [[0, 0], [0.25, 6]]}}]}]}
    for number, text in enumerate(crowd):
        scene.collection.objects.link(text)
        text.data.body = "I"
        texturge.animate(text, slide, start_frame=5 + 3 * number)
    scene.frame_end = 40
    scene.frame_set(1)
    run("screen.animation_play", "INVOKE_DEFAULT")
    yield 1.0
    edits, rest, seen = titles.edits, None, set()
    while len(seen) < 25:
        yield 0.03
        travel = np.clip(scene.frame_current - 5 - 3 * np.arange(8), 0, 6)
        starts = np.sort([matrix.translation.x for matrix in letters()]) - np.sort(travel)
        rest = starts[0] if rest is None else rest
        assert np.allclose(starts, rest, atol=1e-3), (scene.frame_current, starts)
        seen.add(scene.frame_current)
    assert titles.edits == edits and all(titles.known[one.session_uid].player.parked_on for one in crowd)
    run("screen.animation_cancel", "INVOKE_DEFAULT")
    bpy.data.batch_remove(crowd)
    yield 0.3


def render_in_the_window():
    scene, text = bpy.context.scene, bpy.data.objects["Text"]
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 1, False
    scene.render.resolution_x, scene.render.resolution_y, scene.render.film_transparent = 64, 36, True
    scene.render.use_persistent_data, scene.frame_end = True, 250
    bpy.context.preferences.view.render_display_type = "NONE"
    text.parent, text.location, text.scale = None, (0, 0, 0), (1, 1, 1)
    found = {}
    for name in ("locked", "unlocked", "blocking"):
        texturge.animate(text, intro="pop-in", default="float", outro="fall", hold=8)
        scene.render.use_lock_interface, scene.render.filepath = name == "locked", f"{folder}/{name}/"
        run("render.render", "EXEC_DEFAULT" if name == "blocking" else "INVOKE_DEFAULT", animation=True)
        while bpy.app.is_job_running("RENDER"):
            yield from press("NUMPAD_4", "A", "RIGHT_ARROW")
        found[name] = np.array([np.asarray(Image.open(path)) for path in sorted((folder / name).iterdir())]).astype(int)
    assert len(found["blocking"]) == 250 and len({frame.tobytes() for frame in found["blocking"]}) > 200
    assert all(np.abs(frames - found["blocking"]).max() <= 1 for frames in found.values())


def steps():
    for name in wanted:
        yield from globals()[name]()
        print("PASSED", name, flush=True)
    bpy.ops.wm.quit_blender()


def tick(running=steps()):  # noqa: B008
    try:
        return next(running, None)
    except Exception:
        traceback.print_exc()
        ImageGrab.grab().save(folder / "failure.png")
        os._exit(1)


bpy.app.timers.register(tick, first_interval=1.0, persistent=True)
