"""An animated text is still a text object."""

import bpy
import pytest

import texturge_blender as texturge
from support import (
    animated,
    census,
    distance,
    drawn,
    holding,
    key,
    points,
    points_at,
    save,
    set_up_render,
    still,
    stock_blender,
)


@pytest.fixture
def text(scene):
    text = animated("I", holding(translation_y=1))
    text.select_set(True)
    bpy.context.view_layer.objects.active = text
    return text


def test_selecting_the_letters_selects_the_text(text):
    bpy.ops.object.select_all(action="DESELECT")
    bpy.context.view_layer.update()
    text.texturge.player.select_set(True)
    bpy.context.view_layer.objects.active = text.texturge.player
    bpy.context.scene.update_tag()
    bpy.context.view_layer.update()
    assert (bpy.context.object, bpy.context.selected_objects) == (text, [text])


def test_it_moves_with_its_parent_and_its_own_keys(text):
    before, parent = points_at(1), bpy.data.objects.new("Parent", None)
    bpy.context.scene.collection.objects.link(parent)
    text.parent, parent.location.z = parent, 2
    key(text, "location", (1, (0, 0, 0)), (11, (10, 0, 0)))
    assert distance(points_at(4), before + (3, 0, 2)) < 1e-5


def test_hiding_hides_the_letters(text):
    set_up_render(bpy.context.scene, centre=(0, 1))
    for name in ("hide_viewport", "hide_render"):
        for hidden in (True, False):
            setattr(text, name, hidden)
            assert bool(len(points_at(2)) if name == "hide_viewport" else still()[..., 3].any()) != hidden
    text.hide_set(True)
    assert not len(points())
    text.hide_set(False)
    assert len(points_at(3))


def test_a_text_that_only_renders_show_can_be_edited_and_saved(text, tmp_path):
    set_up_render(bpy.context.scene, centre=(0, 1))
    text.hide_viewport = True
    assert not len(points_at(2))
    narrow = still()[..., 3].any(axis=0).sum()
    text.data.body = "II"
    assert still()[..., 3].any(axis=0).sum() > narrow > 0
    text.data.body = "III"
    with stock_blender(save(tmp_path / "a.blend")):
        assert not len(points_at(3)) and still()[..., 3].any(axis=0).sum() > 2 * narrow
        bpy.data.objects["Text"].hide_render = True
        assert not still()[..., 3].any()


def test_keyed_visibility_is_followed_by_each_duplicate(text, tmp_path):
    key(text, "location", (1, (0, 0, 0)))
    points_at(2)
    assert [one.data_path for one in text.texturge.player.animation_data.drivers] == ["hide_render"]
    (bag,) = text.animation_data.action.layers[0].strips[0].channelbags
    hiding = bag.fcurves.new("hide_viewport").keyframe_points
    for frame, hidden in ((1, 0), (5, 1), (9, 0)):
        hiding.insert(frame, hidden).interpolation = "CONSTANT"
    assert [bool(len(points_at(frame))) for frame in (5, 9, 6, 2)] == [False, True, False, True]
    text.select_set(True)
    bpy.ops.object.duplicate()
    points_at(3)
    text.animation_data_clear()
    text.hide_viewport = False
    assert [len(points_at(frame)) for frame in (5, 9)] == [4, 8]
    with stock_blender(save(tmp_path / "a.blend")):
        assert [len(points_at(frame)) for frame in (5, 9)] == [4, 8]


@pytest.mark.parametrize("linked", [False, True])
def test_duplicates_have_letters_of_their_own(text, linked):
    bpy.ops.object.duplicate(linked=linked)
    copy = bpy.context.object
    copy.location.x, copy.data.body = 5, "II"
    points_at(2)
    assert sorted(round(piece[:, 0].min()) for piece in drawn()) == [0] * (1 + linked) + [5, 5]
    assert (copy.texturge.blueprint == text.texturge.blueprint) == linked


def test_deleting_one_text_while_another_gets_a_new_letter(text):
    for letter in "abcdefghijklmnopqrst":
        bpy.data.objects.remove(animated("Gone", intro="pop-in"))
        text.data.body = letter
        assert len(points_at(2)) and len(drawn()) == 1


def test_copy_and_paste(text):
    bpy.ops.view3d.copybuffer()
    bpy.ops.view3d.pastebuffer()
    points_at(2)
    assert len(drawn()) == 2
    assert len(bpy.context.scene.objects) == 4


def test_a_copied_scene_is_independent(text):
    first, before = bpy.context.scene, points_at(2)
    bpy.ops.scene.new(type="FULL_COPY")
    (copy,) = (one for one in bpy.context.scene.objects if one.type == "FONT")
    texturge.animate(copy, holding(translation_y=3))
    assert distance(points_at(2), before + (0, 2, 0)) < 1e-5
    bpy.context.window.scene = first
    assert distance(points_at(3), before) < 1e-5


def test_renaming_and_moving_to_a_collection(text):
    collection = bpy.data.collections.new("Titles")
    bpy.context.scene.collection.children.link(collection)
    collection.objects.link(text)
    bpy.context.scene.collection.objects.unlink(text)
    text.name = "Heading"
    assert len(points_at(2))
    assert sorted(collection.objects.keys()) == ["Heading", "Heading Letters"]
    assert not bpy.context.scene.collection.objects


def test_deleting_leaves_no_helper(text):
    bpy.ops.object.delete()
    assert not len(points_at(2))
    assert {kind for kind, names in census().items() if names} <= {"curves", "actions"}


def test_retyping_in_edit_mode(text):
    bpy.ops.object.editmode_toggle()
    bpy.ops.font.text_insert(text="II")
    bpy.ops.object.editmode_toggle()
    assert (points()[:, 1].min(), len(drawn())) == pytest.approx((1, 3), abs=1e-3)


def test_undo_and_redo(text):
    bpy.ops.ed.undo_push()
    first, before = points_at(2), census()
    text.data.body = "HH"
    second = points_at(2)
    bpy.ops.ed.undo_push()
    for _ in range(3):
        bpy.ops.ed.undo()
        assert distance(points_at(2), first) < 1e-6
        bpy.ops.ed.redo()
        assert distance(points_at(3), second) < 1e-6
    assert census() == before


def test_disabling_leaves_no_handler_and_loses_nothing(text, tmp_path):
    content, before = texturge.export_blueprint(text), points_at(2)
    texturge.unregister()
    lists = (getattr(bpy.app.handlers, name) for name in dir(bpy.app.handlers))
    assert not [one for found in lists if isinstance(found, list) for one in found if "texturge" in one.__module__]
    assert distance(points_at(9), before) < 1e-6
    bpy.ops.wm.open_mainfile(filepath=str(save(tmp_path / "a.blend")))
    texturge.register()
    assert texturge.export_blueprint(bpy.data.objects["Text"]) == content


def test_a_long_texts_own_fill_is_spared_and_given_back(scene):
    text = animated("Hi there\n" * 300, holding(opacity=1))
    assert (text.data.fill_mode, len(drawn())) == ("NONE", 2100)
    texturge.remove(text)
    assert (text.data.fill_mode, text.data.resolution_u, dict(text.data)) == ("BOTH", 12, {})
