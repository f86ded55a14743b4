"""A saved file plays the same in a Blender without Texturge."""

import contextlib
import shutil

import bpy
import numpy as np
import pytest

import texturge_blender as texturge
from support import (
    DATA,
    add_text,
    animated,
    assert_plays_without_texturge,
    census,
    distance,
    drawn,
    font_file,
    holding,
    key,
    layers,
    points_at,
    save,
    set_up_render,
    still,
    stock_blender,
    title,
)
from texturge_blender.blender.rig import table
from texturge_blender.blender.rig.encoding import Encoder
from texturge_blender.blender.rig.shaders import shading
from texturge_blender.core.model import limits

SLIDE = layers({"curves": {"translation.x": [[0, 0], [4, 96]]}})


def left_at(frame):
    return points_at(frame)[:, 0].min()


def test_it_plays_in_any_order_with_the_font_gone(scene, tmp_path):
    font = bpy.data.fonts.load(str(shutil.copy(font_file("DejaVuSans.ttf"), tmp_path)))
    texturge.animate(add_text("Hello there", font=font))
    frames = (9, 70, 3, 240, 40, 1)
    expected = [points_at(frame) for frame in frames]
    path = save(tmp_path / "a.blend")
    (tmp_path / "DejaVuSans.ttf").unlink()
    with stock_blender(path):
        assert max(distance(points_at(frame), shown) for frame, shown in zip(frames, expected, strict=True)) < 1e-5
    bpy.ops.wm.open_mainfile(filepath=str(path))
    bpy.data.objects["Text"].texturge.start_frame = 11
    assert distance(points_at(19), expected[0]) < 1e-5, "it can be retimed without its font"


def test_it_renders_the_same(scene, tmp_path):
    set_up_render(scene)
    text = animated("Hello", intro="blur-in", default="rainbow")
    text.texturge.look.outline = text.texturge.look.plate = True
    expected = [still(frame) for frame in (8, 40)]
    with stock_blender(save(tmp_path / "a.blend")):
        assert max(np.abs(still(frame) - shown).max() for frame, shown in zip((8, 40), expected, strict=True)) <= 1


@pytest.mark.parametrize("setting", ["rate", "stretch", "blur"])
def test_rates_remapping_and_fractions(scene, tmp_path, setting):
    text = animated("I", SLIDE)
    start, per_frame = left_at(1), 1.0
    if setting == "rate":
        scene.render.fps_base = per_frame = 1.001
    scene.render.frame_map_new, scene.render.use_motion_blur = 300 if setting == "stretch" else 100, setting == "blur"
    frames = (30, 7.25, 8, 50.6)
    expected = [start + (frame / (3 if setting == "stretch" else 1) - 1) * per_frame for frame in frames]
    assert [left_at(frame) for frame in frames] == pytest.approx(expected, abs=2e-3)
    assert texturge.glyph_states(text, 2)["translation.x"] == pytest.approx(per_frame)
    with stock_blender(save(tmp_path / "a.blend")):
        assert [left_at(frame) for frame in frames] == pytest.approx(expected, abs=2e-3)


def test_edits_after_a_save_show_and_are_saved(scene, tmp_path):
    animated("I", SLIDE)
    bpy.ops.wm.open_mainfile(filepath=str(save(tmp_path / "a.blend")))
    text, start = bpy.data.objects["Text"], left_at(1)
    text.data.body, bpy.context.scene.render.fps = "II", 48
    assert (left_at(11) - start, len(drawn())) == pytest.approx((5, 2), abs=1e-4)
    assert_plays_without_texturge(tmp_path, (1, 11, 80))


@pytest.mark.parametrize(("glyphs", "megabytes"), [(40, 1), (5000, 30)])
def test_size_follows_what_changes(scene, tmp_path, glyphs, megabytes):
    text = add_text((" ".join(["Sphinx of black quartz judge my vow Quickly"] * 2) + "\n") * 60, fill_mode="BOTH")
    text.data.body = text.data.body[:glyphs]
    plain = save(tmp_path / "plain.blend").stat().st_size
    scene.frame_end = 240 if glyphs == 40 else 4320
    texturge.animate(text, **({"hold": 7} if glyphs == 40 else {"intro": {"animation": "typewriter", "duration": 180}}))
    assert save(tmp_path / "a.blend").stat().st_size - plain < megabytes * 1e6


@pytest.mark.parametrize("is_keyed", [False, True])
def test_saving_again_compiles_nothing(scene, tmp_path, monkeypatch, is_keyed):
    scene.frame_end, text = 20, animated("Hi", SLIDE)
    if is_keyed:
        key(text.data, "size", (1, 1), (10, 2))
    save(tmp_path / "a.blend")
    monkeypatch.setattr(table, "compact", lambda *_: pytest.fail("it compiled again"))
    with stock_blender(save(tmp_path / "b.blend")):
        assert left_at(12) > 11


def test_past_the_limit_the_user_is_told_and_a_notice_is_drawn(scene, tmp_path, monkeypatch, capsys):
    animated("I", SLIDE)
    monkeypatch.setattr(limits, "TABLE_POSES", 10)
    path = save(tmp_path / "a.blend")
    assert "will not play without Texturge" in capsys.readouterr().err
    assert (points_at(5).shape, len(drawn())) == ((4, 3), 1)
    with stock_blender(path):
        points_at(5)
        assert len(drawn()) > 40


def test_a_frame_that_was_not_saved_shows_the_notice(scene, tmp_path):
    animated("I", default="wave")
    with stock_blender(save(tmp_path / "a.blend")):
        assert (len(points_at(250)), len(points_at(900)) > 500) == (4, True)


def test_keyed_text_settings_are_recorded(scene, tmp_path):
    scene.frame_end, text = 12, animated("Hi", holding(opacity=1))
    key(text.data, "space_character", (1, 1), (10, 3))
    key(text.data, "extrude", (1, 0), (10, 0.2))
    assert_plays_without_texturge(tmp_path, (1, 5, 11))


@pytest.mark.parametrize("hidden", ["text", "collection"])
def test_keyed_settings_are_recorded_for_a_text_that_only_renders_show(library, tmp_path, hidden):
    bpy.ops.wm.open_mainfile(filepath=library[0])
    scene, text = bpy.context.scene, bpy.data.objects["Text"]
    scene.frame_end = 12
    texturge.animate(text, holding(opacity=1))
    key(text.data, "offset_x", (1, 0), (11, 2))
    set_up_render(scene)
    expected, before = [still(2), still(10)], census()
    (text if hidden == "text" else text.users_collection[0]).hide_viewport = True
    with stock_blender(save(tmp_path / "a.blend")):
        assert np.array_equal([still(2), still(10)], expected) and not np.array_equal(*expected)
        assert census()["objects"] == before["objects"]


def test_modifiers_apply_to_the_letters(scene, tmp_path):
    text = animated("I", SLIDE)
    array = text.modifiers.new("Array", "ARRAY")
    key(array, "count", (1, 2), (5, 6))
    assert (len(points_at(1)), len(points_at(5))) == (8, 24)
    assert_plays_without_texturge(tmp_path, (1, 3, 5))


def smear(pixels):
    """How many columns of pixels are partly covered."""
    return int(((pixels[..., 3].max(axis=0) > 12) & (pixels[..., 3].max(axis=0) < 230)).sum())


@pytest.mark.parametrize("engine", ["CYCLES", "EEVEE"])
def test_motion_blur(scene, tmp_path, engine):
    set_up_render(scene, engine, size=(96, 24), view=4, centre=(1, 0.3), samples=16)
    scene.render.motion_blur_shutter, scene.frame_end = 1, 12
    keys = [[0, 0], [2 / 24, 1], [5 / 24, 1, "constant"], [6 / 24, 2]]
    text = animated("I", layers({"curves": {"translation.x": keys, "opacity": [[0, 1, "constant"], [9 / 24, 0]]}}))
    text.data.offset = 0.05
    sharp = {frame: still(frame)[..., 3].max(axis=0) for frame in (5, 7, 9)}  # resting, jumping and vanishing
    scene.render.use_motion_blur = True

    def check():
        assert smear(still(2)) > 10
        for frame, columns in sharp.items():
            is_edge = (columns > 0) & (columns < 255)  # the sampling differs there
            difference = np.abs(still(frame)[..., 3].max(axis=0) - columns)
            assert columns.max() > 230 and (difference <= np.where(is_edge, 32, 12)).all()

    check()
    with stock_blender(save(tmp_path / "a.blend")):
        check()


@pytest.fixture
def library(scene, tmp_path):
    text, collection = animated("I", SLIDE), bpy.data.collections.new("Titles")
    scene.collection.children.link(collection)
    collection.objects.link(text)
    scene.collection.objects.unlink(text)
    start = left_at(1)
    path = save(tmp_path / "library.blend")
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    return str(path), start


@pytest.mark.parametrize("way", ["linked", "appended", "instanced", "overridden", "object"])
def test_titles_from_another_file(library, tmp_path, way):
    (path, start), scene = library, bpy.context.scene
    with bpy.data.libraries.load(path, link=way != "appended") as (_, wanted):
        wanted.collections, wanted.objects = ["Titles"] * (way != "object"), ["Text"] * (way == "object")
    if way == "instanced":
        empty = bpy.data.objects.new("Instance", None)
        empty.instance_type, empty.instance_collection = "COLLECTION", wanted.collections[0]
        scene.collection.objects.link(empty)
    elif way == "object":
        scene.collection.objects.link(wanted.objects[0])
    elif way == "overridden":
        scene.collection.children.link(wanted.collections[0])  # 5.3 overrides only what a scene holds
        wanted.collections[0].override_hierarchy_create(scene, bpy.context.view_layer, do_fully_editable=True)
        scene.collection.children.unlink(wanted.collections[0])
        (text,) = (obj for obj in scene.objects if obj.type == "FONT" and obj.override_library)
        text.texturge.start_frame = 5
        start -= 4
    else:
        scene.collection.children.link(wanted.collections[0])
    assert [left_at(frame) - start for frame in (21, 9)] == pytest.approx([20, 8], abs=1e-3)
    assert len(drawn()) == 1
    assert_plays_without_texturge(tmp_path, (9, 21))


def test_a_linked_title_keeps_its_speed_at_another_frame_rate(library, tmp_path):
    (path, start), scene = library, bpy.context.scene
    with bpy.data.libraries.load(path, link=True) as (_, wanted):
        wanted.collections = ["Titles"]
    scene.collection.children.link(wanted.collections[0])
    scene.render.fps = 48
    assert left_at(21) - start == pytest.approx(10, abs=1e-3)
    assert_plays_without_texturge(tmp_path, (9, 21))


def test_a_scene_strip_plays_at_its_own_time(scene):
    set_up_render(scene)
    animated("Hello", intro="pop-in")
    expected, edit = still(6), bpy.data.scenes.new("Edit")
    animated("Hello again", intro="pop-in").hide_render = True
    set_up_render(edit)
    edit.sequence_editor_create().strips.new_scene("Title", scene, 1, 101)
    scene.frame_set(60)
    with bpy.context.temp_override(scene=edit):
        assert np.abs(still(106)[..., 3] - expected[..., 3]).max() <= 2


def test_the_first_format_still_opens_and_plays(scene):
    expected = np.load(DATA / "format-1.npz")
    for opening in (stock_blender(DATA / "format-1.blend"), contextlib.nullcontext()):
        with opening:
            for frame, shown in expected.items():
                assert distance(points_at(int(frame)), shown) < 1e-4
        bpy.ops.wm.open_mainfile(filepath=str(DATA / "format-1.blend"))
    text = bpy.data.objects["Title"]
    assert texturge.export_blueprint(text)["stages"] == {"intro": "slide-in", "default": "wave", "outro": "fade-out"}
    assert title(text).compiled.inputs.settings.values == {"intro.angle": 45}
    assert [cue.text for cue in title(bpy.data.objects["Cues"]).compiled.inputs.cues] == ["One", "<i>Two</i>"]


@pytest.mark.parametrize("overridden", [False, True])
def test_a_title_of_the_first_format_plays_among_new_ones(scene, tmp_path, overridden):
    with bpy.data.libraries.load(str(DATA / "format-1.blend"), link=overridden) as (_, wanted):
        wanted.objects = ["Title"]
    (text,) = wanted.objects
    for part in (text, text.texturge.player):
        if scene.collection not in part.users_collection:
            scene.collection.objects.link(part)
    frames = (4, 9, 30, 200, 6)
    expected = [points_at(frame) for frame in frames]
    if overridden:
        text = text.override_create(remap_local_usages=True)
    for _ in range(8):
        animated("I", intro="pop-in", start_frame=240)
    for frame, shown in zip(frames, expected, strict=True):
        assert distance(points_at(frame), shown) < 1e-4
    text.hide_viewport = True
    assert not len(points_at(9))
    text.hide_viewport = False
    assert_plays_without_texturge(tmp_path, frames)


def test_an_override_keeps_an_animation_of_its_own(library, tmp_path):
    (path, start), scene = library, bpy.context.scene
    with bpy.data.libraries.load(path, link=True) as (_, wanted):
        wanted.collections = ["Titles"]
    scene.collection.children.link(wanted.collections[0])
    wanted.collections[0].override_hierarchy_create(scene, bpy.context.view_layer, do_fully_editable=True)
    scene.collection.children.unlink(wanted.collections[0])
    (text,) = (obj for obj in scene.objects if obj.type == "FONT" and obj.override_library)
    texturge.animate(text, holding(translation_x=7))
    bpy.ops.wm.open_mainfile(filepath=str(save(tmp_path / "a.blend")))
    assert left_at(20) - start == pytest.approx(7, abs=1e-3)


def test_a_long_play_evaluates_each_frame_once_and_keeps_one_window(scene, monkeypatch):
    scene.frame_end = 2000
    mesh = animated("Hello " * 40, default="wave").texturge.player.data
    points_at(2)
    before, evaluated, sizes, columns_at = census(), [], [], Encoder.columns_at
    monkeypatch.setattr(Encoder, "columns_at", lambda *given: (evaluated.append(len(given[1])), columns_at(*given))[1])
    for frame in range(3, 2000):
        scene.frame_set(frame)
        sizes.append(len(mesh.vertices))
    assert 1400 < sum(evaluated) < 2020 and len(evaluated) < 10
    assert max(sizes) < 150_000 and census() == before


def test_a_texture_follows_keyed_spacing_in_a_saved_file(scene, tmp_path):
    set_up_render(scene)
    scene.frame_end, text = 6, add_text("HH")
    text.data.materials.append(material := shading.flat("Ramp", (1, 1, 1, 1)))
    tree = material.node_tree
    tree.links.new(tree.nodes.new("ShaderNodeTexGradient").outputs[0], tree.nodes["Emission"].inputs[0])
    key(text.data, "space_character", (1, 1), (6, 3))
    expected = [still(frame) for frame in (6, 1)]
    texturge.animate(text, holding(opacity=1))
    with stock_blender(save(tmp_path / "a.blend")):
        assert max(np.abs(still(frame) - plain).mean() for frame, plain in zip((6, 1), expected, strict=True)) < 0.1
