"""Converting and exporting give the letters, and lose nothing."""

import json

import bpy
import numpy as np
import pytest

import texturge_blender as texturge
from support import (
    add_text,
    animated,
    census,
    distance,
    drawn,
    key,
    layers,
    points,
    points_at,
    save,
    set_up_render,
    still,
    stock_blender,
)

SLIDE = layers({"stagger": 0.1, "curves": {"translation.y": [[0, 0], [1, 2]]}})


def convert(text, **options):
    text.select_set(True)
    bpy.context.view_layer.objects.active = text
    bpy.ops.object.convert(**options)
    return bpy.context.object


def test_convert_to_mesh_gives_this_frames_letters_in_the_users_materials(scene):
    text = add_text("Hi o")
    for name in ("First", "Second"):
        text.data.materials.append(bpy.data.materials.new(name))
    text.data.body_format[1].material_index = 1
    texturge.animate(text, SLIDE)
    text.location.x, text.modifiers.new("Array", "ARRAY").count = 3, 2
    shown = points_at(9)
    converted = convert(text, target="MESH")
    assert len(converted.data.vertices) == len(shown) and distance(points_at(30), shown) < 1e-5
    assert {converted.data.materials[face.material_index].name for face in converted.data.polygons} == {
        "First",
        "Second",
    }
    left = census()
    assert (left["objects"], left["actions"], left["node_groups"]) == (["Text"], [], [])


@pytest.mark.parametrize("keeps_original", [False, True])
def test_a_converted_title_renders_as_it_did(scene, keeps_original):
    set_up_render(scene)
    text = animated("Hello", intro="blur-in", default="rainbow")
    text.texturge.look.outline = text.texturge.look.plate = True
    before = still(12)
    convert(text, target="MESH", keep_original=keeps_original)
    if keeps_original:
        assert texturge.duration(text)
        text.hide_render = True
    assert np.abs(still(40) - before).mean() < 0.2 and before[..., 3].any()


def test_converting_can_be_undone_and_redone(scene):
    text = animated("Hi", intro="fade-in")
    shown = points_at(5)
    bpy.ops.ed.undo_push()
    convert(text, target="MESH")
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    assert bpy.data.objects["Text"].type == "FONT" and distance(points_at(5), shown) < 1e-5
    bpy.ops.ed.redo()
    assert bpy.data.objects["Text"].type == "MESH" and distance(points_at(1), shown) < 1e-5


def test_convert_to_curve_gives_a_plain_curve(scene):
    converted = convert(animated("Hi", SLIDE), target="CURVE")
    assert len(points_at(9)) and not converted.modifiers and census()["objects"] == ["Text"]


@pytest.mark.parametrize("is_baked", [False, True])
def test_fbx(scene, tmp_path, is_baked):
    scene.frame_end, text = 10, animated("Hi", SLIDE)
    shown = points_at(9)
    if is_baked:
        texturge.bake_to_objects(text, colors=False)
    bpy.ops.export_scene.fbx(filepath=str(tmp_path / "a.fbx"))
    assert distance(points_at(9), shown) < 1e-3
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    bpy.ops.import_scene.fbx(filepath=str(tmp_path / "a.fbx"))
    assert distance(points_at(9), shown) < 1e-3 if is_baked else "Text" in bpy.data.objects


def test_gltf_of_a_bake_holds_only_the_moving_letters(scene, tmp_path):
    set_up_render(scene)
    text = add_text("Hi", extrude=0.1)
    texturge.animate(text, SLIDE)
    glyphs = [glyph.name for glyph in texturge.bake_to_objects(text, colors=False)]

    def exported():
        bpy.ops.export_scene.gltf(filepath=str(tmp_path / "a.gltf"), export_format="GLTF_SEPARATE")
        return [node["name"] for node in json.loads((tmp_path / "a.gltf").read_text())["nodes"] if "mesh" in node]

    assert exported() == glyphs
    with stock_blender(save(tmp_path / "a.blend")):
        assert exported() == glyphs
    bpy.data.batch_remove([bpy.data.objects[name] for name in glyphs])
    bpy.data.objects["Text"].hide_render = False
    assert still(1)[..., 3].any() and not bpy.data.collections["glTF_not_exported"].objects.get("Text")


def test_a_baked_text_can_be_deleted(scene):
    text = animated("Hi", SLIDE)
    texturge.bake_to_objects(text)
    scene.collection.objects.unlink(text)
    points()
    assert not text.users and "Text Letters" not in scene.objects


@pytest.mark.parametrize("kind", ["abc", "usdc"])
@pytest.mark.parametrize("mode", ["RENDER", "VIEWPORT"])
def test_alembic_and_usd_hold_the_moving_letters(scene, tmp_path, kind, mode):
    scene.frame_end, path = 10, str(tmp_path / f"a.{kind}")
    key(animated("Hi", SLIDE), "location", (1, (0, 0, 0)), (10, (1, 0, 0)))
    expected = {frame: points_at(frame) for frame in (1, 4, 9)}
    if kind == "abc":
        bpy.ops.wm.alembic_export(filepath=path, evaluation_mode=mode)
    else:
        bpy.ops.wm.usd_export(filepath=path, export_animation=True, evaluation_mode=mode)
    assert len(drawn()) == 2 and distance(points(), expected[9]) < 1e-5, "the viewport has instances again"
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    (bpy.ops.wm.alembic_import if kind == "abc" else bpy.ops.wm.usd_import)(filepath=path)
    for frame, shown in expected.items():
        assert distance(points_at(frame), shown) < 1e-4


def test_a_title_that_is_written_as_a_library_plays_without_texturge(scene, tmp_path):
    text = animated("Hi", SLIDE)
    expected = [points_at(frame) for frame in (3, 20)]
    text.texturge.start_frame += 1
    bpy.data.libraries.write(str(tmp_path / "a.blend"), {scene})
    with stock_blender(tmp_path / "a.blend"):
        assert max(distance(points_at(frame), shown) for frame, shown in zip((4, 21), expected, strict=True)) < 1e-5
