"""Where Skia cannot load, a title still plays, saves and renders."""

import sys

import bpy
import numpy as np
import pytest

from support import animated, assert_plays_without_texturge, holding, layers, save, set_up_render, still, title
from texturge_blender.core import libraries

BLURRED = {"curves": {"blur": [[0, 0.1], [1, 0]]}}


@pytest.fixture
def no_skia(scene, monkeypatch):
    """Gives a function that brings it back."""

    def restore():
        monkeypatch.undo()
        libraries.why_not.cache_clear()

    set_up_render(scene, size=(60, 60), view=2, centre=(0.3, 0.35))
    monkeypatch.setitem(sys.modules, "skia", None)
    libraries.why_not.cache_clear()
    yield restore
    libraries.why_not.cache_clear()


def test_blurred_letters_are_sharp_and_one_remark_says_why(no_skia):
    text = animated("O", layers(BLURRED))
    blurred, sharp = still(1)[..., 3], still(25)[..., 3]
    assert sharp.max() == 255 and np.array_equal(blurred, sharp)
    assert title(text).remarks == [libraries.why_not("skia")] != [""]


def test_every_look_of_a_shaped_text_plays_and_saves(no_skia, tmp_path):
    text = animated("A<b>V</>e", layers({"curves": {**BLURRED["curves"], "translation.y": [[0, 0.2], [1, 0]]}}))
    look = text.texturge.look
    look.outline, look.shadow, look.shadow_blur = True, True, 0.06
    text.texturge.typography.shaping = True
    assert still(5)[..., 3].max() == 255
    assert not title(text).error and title(text).remarks == [libraries.why_not("skia")]
    assert_plays_without_texturge(tmp_path, [1, 12])


def test_a_title_that_needs_no_skia_has_no_remark(no_skia):
    assert title(animated("O", holding(opacity=1))).remarks == []


def test_a_file_saved_without_skia_is_blurred_where_it_loads(no_skia, tmp_path):
    animated("O", layers(BLURRED))
    save(tmp_path / "a.blend")
    no_skia()
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    assert 0 < still(1)[..., 3].max() < 130
