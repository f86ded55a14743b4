"""Spans, rhythm, pages, events, sound, scramble and counters."""

import wave

import bpy
import numpy as np
import pytest

import texturge_blender as texturge
from support import (
    add_text,
    animated,
    assert_plays_without_texturge,
    distance,
    drawn,
    heard,
    holding,
    key,
    points,
    points_at,
    set_up_render,
    states,
    title,
)
from texturge_blender.blender import compat
from texturge_blender.blender.runtime.runtime import runtime
from texturge_blender.core.drawing import things
from texturge_blender.core.drawing.rows import KINDS

TYPED = {"name": "type", "hide_before_start": True, "layers": [{"stagger": 0.1, "count_spaces": True}]}


def typed(body, *others, **more):
    return animated(body, {"animations": [TYPED, *others], "stages": {"intro": "type"}, **more})


def reveals(text):
    return [event.seconds for event in texturge.events(text) if event.kind == "glyph"]


def test_tags_take_no_room_and_keep_the_formatting(scene):
    plain = add_text("one two")
    plain.data.body_format[6].use_underline = True
    expected = points()
    plain.hide_viewport = True
    text = animated("one <tint>tw</>o", holding(opacity=1))
    text.data.body_format[15].use_underline = True
    assert distance(points_at(2), expected) < 1e-3
    text.texturge.flow.tags = False
    assert len(states(text, 0)["opacity"]) == 16


def test_tags_work_on_a_curve_and_in_bold(scene):
    bpy.ops.curve.primitive_bezier_circle_add(radius=2)
    text = add_text("one two", follow_curve=bpy.context.object)
    expected = points()
    text.data.body = "one <color=red>two</>"
    texturge.animate(text, holding(opacity=1))
    assert distance(points_at(2), expected) < 1e-3
    assert states(text, 0)["color.r"].tolist() == [0, 0, 0, 0, 1, 1, 1]
    text.data.body = "one <b><i>two"
    assert 0.01 < distance(points_at(2), expected) < 0.15


def test_spans_are_laid_over_the_stage(scene):
    stage = {
        "name": "stage",
        "layers": [
            {
                "curves": {
                    "scale.x": [[0, 2]],
                    "translation.x": [[0, 1]],
                    "opacity": [[0, 0.5]],
                    "color.b": [[0, 1]],
                    "color.a": [[0, 1]],
                }
            }
        ],
    }
    span = {
        "name": "Span",
        "layers": [
            {
                "stagger": 1,
                "curves": {
                    "scale.x": [[0, 3]],
                    "translation.x": [[0, 0], [4, 4]],
                    "opacity": [[0, 0.5]],
                    "color.r": [[0, 1]],
                    "color.a": [[0, 0.5]],
                },
            }
        ],
    }
    now = states(animated("a<span>b<SPAN>cd</></>e", {"animations": [stage, span]}), 3)
    assert now["scale.x"].tolist() == [2, 6, 18, 18, 2]
    assert now["translation.x"].tolist() == [1, 4, 6, 4, 1]
    assert now["opacity"].tolist() == [0.5, 0.25, 0.125, 0.125, 0.5]
    assert now["color.r"].tolist() == [0, 0.5, 0.75, 0.75, 0]


def test_a_span_starts_at_its_reveal_or_in_turn(scene):
    text = typed(
        "ab<up>c</>d<up>e</><pulse>f", {"name": "up", "layers": [{"curves": {"translation.y": [[0, 0], [1, 1]]}}]}
    )
    assert states(text, 0.45)["opacity"].tolist() == [1, 1, 1, 1, 1, 0]
    assert states(text, 0.7)["translation.y"][[2, 4]] == pytest.approx([0.5, 0.3])
    text.texturge.flow.spans_in_turn = True
    assert states(text, 1.7)["translation.y"][[2, 4]] == pytest.approx([1, 0.5])


def test_waits_speed_and_events(scene):
    text = typed("a<wait=0.5>b<speed=2>cd</><event=boom>ef")
    assert reveals(text) == pytest.approx([0, 0.6, 0.7, 0.75, 0.8, 0.9])
    others = [(one.name, round(one.seconds, 6)) for one in texturge.events(text) if one.kind != "glyph"]
    assert others == [("intro", 0), ("boom", 0.8), ("default", 0.9), ("end", 2.9)]
    texturge.add_markers(text)
    assert {marker.name: marker.frame for marker in texturge.add_markers(text)}["Text: boom"] == 21
    assert len(scene.timeline_markers) == 4


def test_rhythm(scene):
    body = "Pi, e.g. 3.14 says Dr. No! Ok 好。好"
    text = animated(body, intro="typewriter", parameters={"pause": 1, "stagger": 0})
    assert {index: gap for index, gap in enumerate(np.diff(reveals(text))) if gap} == {2: 0.5, 25: 1, 31: 1}
    texturge.set_parameters(text, {"pause": 0, "stagger": 0.1, "unevenness": 0.5})
    gaps = np.diff(reveals(text))
    assert 0.05 <= gaps.min() < 0.07 < 0.13 < gaps.max() <= 0.15


def test_the_cursor_follows_the_typing_and_blinks(scene, tmp_path):
    animated("HHHH", intro="dialogue", outro="backspace", parameters={"stagger": 0.25, "unevenness": 0}, hold=2)
    for frame, letters in ((2, 1), (14, 3), (92, 2)):
        points_at(frame)
        *shown, cursor = drawn()
        assert len(shown) == letters and 0 < cursor[:, 0].min() - shown[-1][:, 0].max() < 0.1
    assert [len(points_at(frame)) - 48 for frame in (30, 42, 54)] == [4, 0, 4]
    assert_plays_without_texturge(tmp_path, (2, 14, 42, 92))


def test_each_glyph_can_enter_the_default_stage_on_its_own(scene):
    up = {"name": "up", "layers": [{"curves": {"translation.y": [[0, 1]]}}]}
    text = typed("abcdefgh", up, stages={"intro": "type", "default": "up"}, transitions={"per_glyph": True})
    assert states(text, 0.25)["translation.y"][:4] == pytest.approx([1, 1, 0.5, 0])


def test_long_dialogue_turns_pages(scene, tmp_path):
    text = typed("HHH HHH\nIII\nIII\nLLL")
    text.data.text_boxes[0].width, text.data.text_boxes[0].height = 2.2, 2
    text.texturge.flow.mode = "pages"
    tops = [(len(points_at(frame)), round(float(points()[:, 1].max()), 2)) for frame in (40, 100, 400)]
    assert tops == [(72, 0.68), (24, 0.68), (18, 0.68)]
    assert_plays_without_texturge(tmp_path, (3, 40, 70, 100, 240))


@pytest.mark.parametrize("hidden", [False, True])
def test_sound_follows_retiming_and_is_heard(scene, tmp_path, hidden):
    text = typed("a<wait=0.4>b <wait=0.2>c")
    text.texturge.sounds.add().volume, text.hide_viewport = 1, hidden
    points_at(2)
    text.texturge.start_frame = 7
    set_up_render(scene, size=(16, 16), samples=1)
    compat.set_file_format(scene.render.image_settings, "FFMPEG")
    scene.render.ffmpeg.format, scene.render.ffmpeg.audio_codec = "MKV", "PCM"
    scene.render.filepath, scene.frame_end = str(tmp_path / "a.mkv"), 36
    bpy.ops.render.render(animation=True)
    loud = np.flatnonzero(np.abs(heard(tmp_path / "a.mkv")) > 0.05)
    assert loud[np.diff(loud, prepend=-9999) > 4000] / 48000 == pytest.approx([0.25, 0.75, 1.15], abs=1 / 24)
    assert len(scene.sequence_editor.strips) == len(bpy.data.sounds) == 1
    texturge.remove(text)
    assert not scene.sequence_editor.strips and not bpy.data.sounds


def reading(text, frame):
    """The characters that are drawn."""
    compiled = title(text).compiled
    run = compiled.motion.sections[0].run
    names = dict(zip(run.glyphs["shape"].tolist(), run.clusters, strict=True))
    names |= {number: key[-1] for key, number in compiled.layout.alternates.spares.items()}
    (now,) = compiled.things(np.array([float(frame)]))
    visible = things.drawn(now)
    outlines = visible["outline"][visible["kind"] == KINDS.index("letter")]
    return "".join(names[outline] for outline in outlines.tolist() if outline)


def test_scramble_keeps_case_digits_and_layout(scene, tmp_path):
    text = animated("Ab-12", intro="decode", parameters={"stagger": 0, "alphabet": "xyz"})
    seen = {reading(text, frame) for frame in range(1, 14)}
    assert len(seen) > 5 and reading(text, 30) == "Ab-12"
    assert all(one[0] in "XYZ" and one[1] in "xyz" and one[2] == "-" and one[3:].isdigit() for one in seen)
    centres = [
        [(piece[:, 0].min() + piece[:, 0].max()) / 2 for piece in (points_at(frame), drawn())[1]] for frame in (3, 30)
    ]
    assert centres[0] == pytest.approx(centres[1], abs=1e-4)
    assert_plays_without_texturge(tmp_path, (2, 6, 30))


@pytest.mark.parametrize(
    ("body", "start", "readings"),
    [
        ("$1,250,000 won", "0", ["$0won", "$625,000won", "$1,250,000won"]),
        ("1.250,50€", "0", ["0,00€", "625,25€", "1.250,50€"]),
        ("0100", "0", ["0000", "0050", "0100"]),
        ("1:00:10", "0", ["0:00:00", "0:30:05", "1:00:10"]),
        ("0:00", "1:30", ["1:30", "0:45", "0:00"]),
        ("4", "-1000", ["-1000", "-498", "4"]),
        ("16,777,219", "16777215", ["16,777,215", "16,777,217", "16,777,219"]),
        (
            "123456789012345679",
            "123456789012345671",
            ["123456789012345671", "123456789012345675", "123456789012345679"],
        ),
    ],
)
def test_counters(scene, body, start, readings):
    text = animated(body, holding(opacity=1))
    text.texturge.counter.enabled, text.texturge.counter.start = True, start
    key(text.texturge.counter, "progress", (1, 0), (11, 1))
    assert [reading(text, frame) for frame in (1, 6, 11)] == readings


@pytest.mark.parametrize("rolling", [False, True])
def test_a_counter_follows_a_value_and_nothing_shifts(scene, tmp_path, rolling):
    text = animated("0 I", holding(opacity=1))
    text.texturge.counter.enabled, text.texturge.counter.rolling = True, rolling
    key(text.texturge.counter, "value", (1, 0), (101, 200))
    assert [reading(text, frame) for frame in (1, 7, 57)] == ["0I", "12I", "112I"]
    assert len({round(float(points_at(frame)[:, 0].max()), 5) for frame in (1, 7, 57)}) == 1
    points_at(5.75)
    assert len(drawn()) == (4 if rolling else 3)
    assert_plays_without_texturge(tmp_path, (1, 7, 57))


def test_sound_files_are_chosen_by_character_and_class(scene, tmp_path):
    for name, level in (("low", 3000), ("high", 12000)):
        with wave.open(str(tmp_path / f"{name}.wav"), "wb") as file:
            file.setparams((1, 2, 48000, 0, "NONE", ""))
            file.writeframes(np.full(960, level, "<i2").tobytes())
    text = typed("a1!b")
    for name, characters in (("low", "letters"), ("high", "listed")):
        rule = text.texturge.sounds.add()
        rule.file, rule.characters, rule.listed, rule.variation, rule.volume = (
            str(tmp_path / f"{name}.wav"),
            characters,
            "b!",
            0,
            1,
        )
    points_at(2)
    samples = np.frombuffer(bpy.data.sounds[0].packed_file.data[44:], "<i2")
    assert samples[480::4800][:4] == pytest.approx([3000, 0, 12000, 12000], abs=60)
    rule.file = "gone.wav"
    assert len(points_at(20)) and "gone.wav" in runtime.titles[text.session_uid].remarks[0]
