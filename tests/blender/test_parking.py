"""Among many titles, those at rest are parked. Nothing that is drawn may tell."""

import random

import bpy
import numpy as np
import pytest

import texturge_blender as texturge
from support import animated, assert_plays_without_texturge, drawn, key, layers, movie, points_at, save, set_up_render
from texturge_blender.blender.rig import objects
from texturge_blender.blender.runtime.title import Title

LEFT = 0.099  # of the built-in font's I


def slide(speed=1):
    return layers({"curves": {"translation.x": [[0, 0], [0.5, 12 * speed]]}})


@pytest.fixture
def texts(scene):
    """Each slides for 12 frames, in a row of its own."""
    made = [animated("I", slide(), start_frame=10 + 8 * number) for number in range(8)]
    for number, text in enumerate(made):
        text.location.y = 2 * number
    scene.frame_end = 100
    points_at(2)
    assert all(map(is_parked, made))
    return made


def is_parked(text):
    return "parked" in objects.words_of(text.texturge.player)


def travelled(frame):
    points_at(frame)
    lefts = {round(piece[:, 1].min() / 2): piece[:, 0].min() - LEFT for piece in drawn()}
    return pytest.approx([lefts[row] for row in sorted(lefts)], abs=0.03)


def test_they_move_in_turn_with_no_rebuild_and_no_rereading(texts, monkeypatch):
    bpy.context.window.view_layer = bpy.context.scene.view_layers.new("Second")
    points_at(3)
    points_at(4)
    work = []
    monkeypatch.setattr(Title, "update", lambda *arguments, **_: work.append(arguments))
    for frame in (*range(5, 90), 30.5, 12, 70):
        assert travelled(frame) == np.clip(frame - 10 - 8 * np.arange(8), 0, 12).tolist()
        assert all(map(is_parked, texts))
    assert not work


def test_a_title_that_mostly_moves_is_not_parked(texts):
    text = animated("I", default="wave")
    points_at(5)
    assert not is_parked(text) and is_parked(texts[0])


def test_a_parked_title_takes_a_modifier(texts):
    points_at(15)
    texts[0].modifiers.new("Array", "ARRAY")
    texturge.duration(texts[0])
    assert len(points_at(16)) == 4 * 9 and not is_parked(texts[0])


def test_a_render_and_a_saved_file_follow_the_time(texts, tmp_path):
    scene = bpy.context.scene
    set_up_render(scene, view=1, centre=(11, 0.3))
    points_at(2)
    assert [bool(frame[..., 3].any()) for frame in movie(20, 21)] == [False, True]
    scene.frame_start, scene.frame_end = 1, 100
    points_at(15)
    assert_plays_without_texturge(tmp_path, (15, 20, 90, 3))


def test_a_title_that_is_keyed_while_parked_and_hidden_is_saved_moving(texts, tmp_path):
    texts[0].hide_viewport = True
    points_at(3)
    key(texts[0].data, "offset_x", (1, 0), (50, 1))
    save(tmp_path / "a.blend")
    assert not any(map(is_parked, texts))


def test_unreported_changes_reach_a_parked_title(texts):
    scene, first = bpy.context.scene, texts[0].texturge
    texturge.animate(texts[0], {"animations": slide()["animations"], "stages": {"outro": "a"}}, start_frame=1)
    marker = scene.timeline_markers.new("End", frame=90)
    first.hold_mode, first.end_marker = "MARKER", "End"
    assert travelled(4) == [0] * 8 and travelled(5) == [0] * 8
    marker.frame = 15
    assert travelled(6) == [3] + [0] * 7
    first.blueprint, first.start_frame = texts[1].texturge.blueprint, 10
    assert travelled(95) == [12] * 8
    texts[3].texturge.blueprint = texturge.import_blueprint(slide(2))
    assert travelled(96) == [12] * 3 + [24] + [12] * 4
    scene.render.fps = 240
    assert travelled(97) == [8.7, 7.9, 7.1, 12.6, 5.5, 4.7, 3.9, 3.1]


def test_a_parked_title_whose_blueprint_or_shapes_are_deleted(texts):
    bpy.data.actions.remove(texts[0].texturge.blueprint)
    bpy.data.objects.remove(objects.shapes_of(texts[1].texturge.player))
    assert travelled(24) == [0, 6, 0, 0, 0, 0, 0, 0]
    assert not texts[0].modifiers


@pytest.mark.parametrize("seed", range(3))
def test_any_mix_of_playing_editing_saving_and_undoing(texts, tmp_path, seed):
    chance, frame = random.Random(seed), 2
    names = [text.name for text in texts]
    for _ in range(120):
        text, scene = bpy.data.objects[chance.choice(names)], bpy.context.scene
        match chance.randrange(14):
            case 0:
                text.texturge.start_frame = chance.randrange(80)
            case 1:
                texturge.animate(text, slide(), start_frame=chance.randrange(80))
            case 2:
                text.data.body = chance.choice(("I", "I "))
            case 3:
                save(tmp_path / "a.blend")
            case 4:
                bpy.ops.ed.undo_push()
                scene.frame_set(chance.randrange(100))
                bpy.ops.ed.undo_push()
                bpy.ops.ed.undo()
            case 5:
                scene.frame_current = chance.randrange(100)
                bpy.context.view_layer.update()
            case 6 | 7:
                frame = chance.randrange(200) / 2
        frame += 1
        starts = np.array([bpy.data.objects[name].texturge.start_frame for name in names])
        assert travelled(frame) == np.clip(frame - starts, 0, 12).tolist()
