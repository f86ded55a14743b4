"""Undo and redo never leave a pointer dangling. Each route runs in a process of its own, since a failure is a crash."""

import os
import subprocess
import sys
import tempfile

import bpy
import pytest

import texturge_blender as texturge
from support import ROOT, add_text, animated, distance, holding, points_at, save
from texturge_blender import ready
from texturge_blender.core.style import Style


def step():
    """As the interface does it: the step is recorded before any handler sees the edit."""
    handlers = bpy.app.handlers.depsgraph_update_post
    listening = handlers[:]
    handlers.clear()  # an operator that a script calls updates the scene first
    bpy.ops.ed.undo_push()
    handlers.extend(listening)


def report_edits():
    for block in (*bpy.data.objects, *bpy.data.materials, *bpy.data.collections):
        block.update_tag()
    points_at(12)


def steps_that_touch_no_title():
    for _ in range(2):
        bpy.data.objects["Cube"].location.x += 1
        step()


def saving():
    ready.lower_third(bpy.context.scene, "A name", "A role", Style())
    step()
    steps_that_touch_no_title()
    with tempfile.TemporaryDirectory() as folder:
        save(f"{folder}/a.blend")


def parking():
    for number in range(7):
        animated("I", intro="pop-in", start_frame=number)
    step()
    steps_that_touch_no_title()
    for frame in range(1, 30):
        bpy.context.scene.frame_set(frame)


def another_frame_rate():
    ready.title_card(bpy.context.scene, "A heading", "A line", Style())
    with tempfile.TemporaryDirectory() as folder:
        bpy.ops.wm.open_mainfile(filepath=str(save(f"{folder}/a.blend")))
    step()
    steps_that_touch_no_title()
    bpy.context.scene.render.fps = 30
    step()


def with_one_title(edit):
    def route():
        text = add_text("Hi")
        text.data.materials.append(bpy.data.materials.new("Ink"))
        texturge.animate(text, holding(translation_x=1))
        points_at(12)
        step()
        steps_that_touch_no_title()
        edit(text)
        step()

    route.__name__ = edit.__name__
    return route


@with_one_title
def a_material(text):
    text.active_material.diffuse_color = (1, 0, 0, 1)


@with_one_title
def blur_cards(text):
    text.texturge.look.shadow, text.texturge.look.shadow_blur = True, 0.05


@with_one_title
def a_typing_sound(text):
    text.texturge.sounds.add().volume = 1


@with_one_title
def a_modifier_with_a_new_object(text):
    text.modifiers.new("Mirror", "MIRROR")
    points_at(12)
    steps_that_touch_no_title()
    text.modifiers["Mirror"].mirror_object = bpy.data.objects.new("Mirror", None)


@with_one_title
def a_new_effector(text):
    text.texturge.effector = bpy.data.objects.new("Effector", None)


@with_one_title
def a_duplicate(text):
    bpy.context.scene.collection.objects.link(text.copy())
    step()
    steps_that_touch_no_title()


def a_new_camera():
    scene = bpy.context.scene
    ready.title(scene, "Hi", Style())
    step()
    steps_that_touch_no_title()
    scene.camera = bpy.data.objects.new("Second", bpy.data.cameras.new("Second"))
    scene.collection.objects.link(scene.camera)
    step()


ROUTES = (
    *(saving, parking, another_frame_rate, a_material, blur_cards, a_typing_sound),
    *(a_modifier_with_a_new_object, a_new_effector, a_duplicate, a_new_camera),
)


@bpy.app.handlers.persistent
def check_pointers(*_):
    """Freed memory does not always crash at once, so each pointer is compared with the blocks that exist."""
    names = (one.identifier for one in bpy.data.bl_rna.properties if one.type == "COLLECTION")
    existing = {block.as_pointer() for name in names for block in getattr(bpy.data, name)}
    targets = [material for mesh in bpy.data.meshes for material in mesh.materials]
    for item in bpy.data.objects:
        targets += [item.parent, item.data, item.texturge.player if item.type == "FONT" else None]
        targets += [getattr(one, name, None) for one in item.modifiers for name in ("node_group", "mirror_object")]
    assert {target.as_pointer() for target in targets if target} <= existing
    assert {block.as_pointer() for block in bpy.data.user_map()} <= existing


def run(route):
    for handlers in (bpy.app.handlers.undo_post, bpy.app.handlers.redo_post):
        handlers.insert(0, check_pointers)
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    bpy.ops.mesh.primitive_cube_add()
    step()
    route()
    report_edits()
    bpy.ops.ed.undo()
    before = points_at(12)
    assert len(before) > 8
    for _ in range(2):
        bpy.ops.ed.redo()
        report_edits()
        bpy.ops.ed.undo()
        assert distance(points_at(12), before) < 1e-5


@pytest.mark.parametrize("route", ROUTES, ids=lambda route: route.__name__)
def test_blender_survives(route):
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join([str(ROOT), str(ROOT / "tests")])}
    command = [sys.executable, __file__, route.__name__]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
    assert (done.returncode, "Traceback" in done.stderr) == (0, False), done.stderr


if __name__ == "__main__":
    texturge.register()
    try:
        run(globals()[sys.argv[1]])
    finally:  # Blender 4.5 hangs at exit while a handler is registered
        bpy.app.handlers.undo_post.remove(check_pointers)
        bpy.app.handlers.redo_post.remove(check_pointers)
