"""Features in combination: each plays, is saved and is baked."""

import bpy
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import texturge_blender as texturge
from support import add_text, animated, assert_plays_without_texturge, drawn, points_at, states, title
from texturge_blender import ready
from texturge_blender.core.style import Style


def tags_in_arabic():
    return animated("قال <wave>مرحبا</> <color=red>يا</> <b>صديقي</> 25", intro="typewriter")


def outlined_scramble():
    text = animated("Secret 42", intro="decode", outro="encode")
    text.texturge.look.outline = text.texturge.look.shadow = True
    return text


def cues_on_plates():
    text = animated("", intro="mask-reveal", outro="blur-out")
    texturge.set_cues(text, [(0, 1, "One <i>two</i>"), (0.5, 2, "नमस्ते <count-up>120</>")])
    text.texturge.look.plate, text.texturge.look.plate_unit = True, "line"
    return text


@pytest.mark.parametrize("make", [tags_in_arabic, outlined_scramble, cues_on_plates])
def test_it_is_saved_and_baked(scene, tmp_path, make):
    name = make().name
    assert_plays_without_texturge(tmp_path, (4, 10, 20, 40))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "saved.blend"))
    text = bpy.data.objects[name]
    shown = points_at(21 if make is cues_on_plates else 40)
    assert len(texturge.bake_to_objects(text)) >= 8
    baked = np.concatenate([piece for piece in drawn() if np.ptp(piece, axis=0).max() > 1e-6])
    assert np.abs(baked[:, :2].min(axis=0) - shown[:, :2].min(axis=0)).max() < 0.5


def test_one_promo_in_five_languages_ends_on_one_frame(scene):
    for words in (
        "Coming this winter",
        "Demnächst in diesem Winter",
        "قريبا هذا الشتاء",
        "इस सर्दी में आ रहा है",
        "この冬、公開",
    ):
        (text,) = ready.title(scene, words, Style(stages={"intro": "word-cascade", "outro": "fade-out"}))
        text.texturge.hold_mode, text.texturge.end_frame = "FRAME", 97
        assert texturge.duration(text) == pytest.approx(4) and not title(text).remarks
        assert texturge.glyph_states(text, 96)["opacity"].any() and not texturge.glyph_states(text, 97)["opacity"].any()


PIECES = [
    "a",
    "Wi",
    " ",
    "\n",
    "\t",
    "\r\n",
    "12",
    "1:30",
    "-3,5",
    ". ",
    "سل",
    "שם",
    "क्षि",
    "น้ำ",
    "世",
    "\u0301",
    "\u200d",
    "\u2067",
    "\u202e",
    "(",
    ")",
]
TAGS = [
    "<b>",
    "<i>",
    "<wave>",
    "<count-up>",
    "<underline>",
    "<decode>",
    "</>",
    "<wait=1>",
    "<speed=3>",
    "<event=x>",
    "<at=1>",
    "<color=red>",
    "&amp;",
]
WORDS = st.lists(st.sampled_from(PIECES + TAGS), max_size=9).map("".join)
STAGES = st.sampled_from(
    ["dialogue", "write-on", "count-up", "weight-in", "tracking-in", "plate-in", "blur-in", "decode", "highlight"]
)


@settings(max_examples=40, suppress_health_check=list(HealthCheck))
@given(
    WORDS,
    STAGES,
    st.sampled_from(["whole", "pages", "roll", "cues"]),
    st.sampled_from(["text", "line", "word", "spoken"]),
    st.lists(st.booleans(), min_size=5, max_size=5),
)
def test_any_words_play_with_any_settings(scene, words, intro, mode, plate, switches):
    bpy.data.batch_remove(list(bpy.data.objects))
    text = add_text(words, resolution_u=1)
    own = text.texturge
    own.look.plate, own.look.outline, own.typography.shaping, own.counter.rolling, text.data.text_boxes[0].width = (
        switches
    )
    own.look.plate_unit, own.flow.mode, own.flow.page_lines = plate, mode.replace("cues", "whole"), 1
    texturge.animate(text, intro=intro, outro="backspace")
    if mode == "cues":
        texturge.set_cues(text, [(0, 1, words), (0.5, 0.5, ""), (0.6, 2, words[::-1])])
    sections = title(text).compiled.motion.sections
    rows = title(text).frames.encoder.columns_at(np.arange(0.0, 120, 7))
    assert all(np.isfinite(column).all() for column in rows.values())
    *happenings, _ = texturge.events(text)
    assert all(-1e-6 <= event.seconds <= texturge.duration(text) + 1e-6 for event in happenings)
    typed = "".join(section.run.text[section.run.starts[0] :] for section in sections if len(section.run))
    assert sorted("".join(event.name for event in happenings if event.kind == "glyph")) == sorted(typed)
    assert np.isfinite(points_at(9)).all() and np.isfinite(states(text, 0.3)["opacity"]).all()
