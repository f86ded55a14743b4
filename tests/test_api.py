import shutil

import bpy
import numpy as np
import pytest

import texturge_blender as texturge
from support import add_text, census, distance, drawn, font_file, holding, layers, points, points_at
from texturge_blender.blender.runtime.runtime import runtime


def test_remove_leaves_nothing_behind(scene):
    text = add_text()
    before, plain = census(), points()
    texturge.animate(text)
    texturge.animate(text, intro="typewriter")
    assert len(bpy.data.actions) == 1
    texturge.remove(text)
    assert census() == before
    assert not text.modifiers and not text.is_property_set("texturge")
    assert np.array_equal(points(), plain)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"intro": "popin"}, 'Did you mean "pop-in"'),
        ({"intro": 3}, "intro: expected text"),
        ({"hold": -1}, "hold: expected a number"),
        ({"hold": float("nan")}, "hold: expected a number"),
        ({"start_frame": "1"}, "start_frame: expected a whole number"),
        ({"blueprint": "no/such.json"}, "Cannot read the blueprint"),
        ({"blueprint": 7}, "expected a dict"),
        ({"blueprint": layers({"stager": 1})}, r'layers\[0\]: unknown field "stager". Did you mean "stagger"'),
        (
            {"blueprint": layers({"curves": {"opacity": {"keys": [[0, 1]], "modifiers": [{"type": "X"}]}}})},
            "not accept",
        ),
    ],
)
def test_bad_input_changes_nothing(scene, arguments, message):
    text = add_text()
    texturge.animate(text, holding(translation_x=1), start_frame=3)
    before = census(), points_at(2)
    with pytest.raises(texturge.TexturgeError, match=message):
        texturge.animate(text, **arguments)
    assert census() == before[0] and text.texturge.start_frame == 3
    assert np.array_equal(points_at(2), before[1])


def test_only_texts_are_animated(scene):
    for wrong in (bpy.data.objects.new("Cube", bpy.data.meshes.new("Cube")), "Text", None):
        with pytest.raises(texturge.TexturgeError, match="not a text object"):
            texturge.animate(wrong)
    with pytest.raises(texturge.TexturgeError, match="not animated"):
        texturge.duration(add_text())


def test_a_missing_font_is_refused(scene, tmp_path):
    text = add_text(font=bpy.data.fonts.load(str(shutil.copy(font_file("DejaVuSans.ttf"), tmp_path))))
    (tmp_path / "DejaVuSans.ttf").unlink()
    with pytest.raises(texturge.TexturgeError, match="DejaVuSans"):
        texturge.animate(text)
    assert len(bpy.data.objects) == 1


def test_an_error_stays_with_its_text(scene, capsys):
    broken, fine = add_text("I", "Broken"), add_text("I", "Fine")
    for text in (broken, fine):
        texturge.animate(text, layers({"curves": {"translation.x": [[0, 0], [1, 24]]}}))
    broken.texturge.hold_mode, broken.texturge.end_marker = "MARKER", "gone"
    for frame in (5, 6):
        scene.frame_set(frame)
        assert sorted(int(piece[:, 0].min()) for piece in drawn()) == [0, frame - 1]
    assert "gone" in runtime.titles[broken.session_uid].error
    assert capsys.readouterr().err.count("gone") == 1
    scene.timeline_markers.new("gone", frame=90)
    scene.frame_set(7)
    assert [int(piece[:, 0].min()) for piece in drawn()] == [6, 6]


def test_settings_reach_the_next_frame(scene):
    text = add_text()
    texturge.animate(text)
    expected = points_at(7)
    text.texturge.start_frame = 11
    assert distance(points_at(17), expected) < 1e-5
    scene.render.fps = 48
    assert distance(points_at(23), expected) < 1e-5


def test_another_handler_may_retype_the_text(scene):
    text = add_text()
    texturge.animate(text, holding(opacity=1))

    def retype(scene, _):
        text.data.body = "I" * scene.frame_current

    bpy.app.handlers.frame_change_pre.append(retype)
    try:
        for frame in (2, 3, 4):
            scene.frame_set(frame)
            assert len(drawn()) == frame
    finally:
        bpy.app.handlers.frame_change_pre.remove(retype)
