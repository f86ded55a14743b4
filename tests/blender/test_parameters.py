"""Parameters, variation, selectors and tweaks."""

import bpy
import numpy as np
import pytest

import texturge_blender as texturge
from support import (
    add_text,
    animated,
    assert_plays_without_texturge,
    census,
    holding,
    key,
    layers,
    movie,
    points,
    points_at,
    set_up_render,
    states,
)

ONE = {"translation.y": [[0, 1]]}


def heights(body, seconds=0.0, **layer):
    return states(animated(body, layers({"curves": ONE, **layer})), seconds)["translation.y"]


def test_parameters_drive_timing_and_curves(scene):
    text = animated(
        "abcd", intro="slide-in", hold=0, parameters={"duration": 1, "stagger": 0.5, "intro.angle": 0, "distance": 2}
    )
    assert texturge.duration(text) == pytest.approx(2.5)
    assert (states(text, 0)["translation.x"][0], states(text, 0)["translation.y"][0]) == (2, 0)
    texturge.set_parameters(text, {"unit": "Word", "angle": None, "intensity": "2"})
    assert texturge.duration(text) == pytest.approx(1)
    assert states(text, 0)["translation.y"][0] == pytest.approx(-4)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"intensty": 1}, 'Did you mean "intensity".*Valid: duration, stagger'),
        ({"intro.height": 1}, "Valid: intro.duration"),
        ({"intensity": 99}, "from 0 to 4"),
        ({"order": "sideways"}, "Valid: forward, reverse"),
        ({"duration": float("nan")}, "expected a number"),
        ("intensity", "expected a dict"),
    ],
)
def test_bad_parameters_list_the_valid_ones(scene, given, message):
    with pytest.raises(texturge.TexturgeError, match=message):
        texturge.animate(add_text(), intro="pop-in", parameters=given)
    assert not bpy.data.actions


@pytest.mark.parametrize("way", ["keyed", "driven"])
def test_amounts_follow_keys_and_drivers(scene, tmp_path, way):
    scene.frame_end = 12
    parameters = {"lift": {"default": 0}, "ink": {"kind": "color", "default": "#FFFFFF"}}
    layer = {
        "bind": {"translation": "lift", "color": "ink"},
        "curves": {**ONE, "color.r": [[0, 1]], "color.a": [[0, 1]]},
    }
    text = animated("I", layers(layer, parameters=parameters))
    item = text.texturge.parameters["default.lift"]
    if way == "keyed":
        key(item, "number", (1, 1), (11, 11))
    else:
        item.driver_add("number").driver.expression = "frame"
    key(text.texturge.parameters["default.ink"], "color", (1, (0, 0, 0, 1)), (11, (1, 0, 0, 1)))
    now = texturge.glyph_states(text, 6)
    assert (now["translation.y"][0], now["color.r"][0]) == pytest.approx((6, 0.5))
    assert points_at(4)[:, 1].min() == pytest.approx(4, abs=1e-3)
    set_up_render(scene, size=(16, 16), view=0.5, centre=(0.1, 3.3))
    assert [bool(frame[..., 3].any()) for frame in movie(2, 4)] == [False, True, False]
    scene.frame_end = 12
    assert_plays_without_texturge(tmp_path, (2, 7, 11))


def test_variation(scene):
    def varied(by, seconds=0.0, seed=0, **more):
        return heights("abcde" * 8, seconds, seed=seed, loops=0, vary=[{"channel": "translation", "by": by, **more}])

    assert varied("alternate")[:3].tolist() == [1, -1, 1]
    np.testing.assert_allclose(varied("ramp", low=0, high=39), np.arange(40), atol=1e-5)
    random = varied("random", low=2, high=3)
    assert 2 <= random.min() < 2.2 < 2.8 < random.max() <= 3
    assert np.array_equal(random, varied("random", 5, low=2, high=3))
    assert not np.array_equal(random, varied("random", seed=1, low=2, high=3))
    assert (
        np.abs(varied("noise", 1.21) - varied("noise", 1.2)).max()
        < 0.07
        < np.abs(varied("noise", 2) - varied("noise", 1.2)).max()
    )
    roughness = [np.abs(np.diff(varied("noise", correlation=alike))).mean() for alike in (0, 0.8, 1)]
    assert roughness[0] > 3 * roughness[1] > roughness[2] == 0


def test_stagger_easing_limits_and_trimming(scene):
    ramp = {"translation.y": [[0, 0], [1, 1]]}
    assert heights("abc", 1, curves=ramp, spread=1, stagger_easing="quad-in") == pytest.approx([1, 0.75, 0])
    assert heights("abcde", 1, curves=ramp, stagger=0.5, max_beats=2) == pytest.approx([1, 0.75, 0.5, 0.25, 0])
    trimmed = [heights("a", time, curves=ramp, trim_start=0.2, trim_end=0.3)[0] for time in (0, 0.1, 5)]
    assert trimmed == pytest.approx([0.2, 0.3, 0.7])


@pytest.mark.parametrize(
    ("selectors", "expected"),
    [
        ([{"start": 0.25, "end": 0.5}], "..##....."),
        ([{"end": 0.25, "offset": 0.75}], ".......##"),
        ([{"by": "words", "text": "AB, cd"}], "##......."),
        ([{"by": "pattern", "text": r"\d+!"}], "...###..."),
        ([{"by": "class", "characters": "cjk"}], ".......##"),
        ([{"by": "class", "characters": "punctuation", "invert": True}], "#####.###"),
        ([{"by": "class"}, {"by": "class", "characters": "cjk", "combine": "subtract"}], "##......."),
        ([{"by": "words", "text": "ab"}, {"by": "class", "characters": "digits", "combine": "add"}], "##.##...."),
    ],
)
def test_selectors(scene, selectors, expected):
    weights = heights("ab 12! 日本", select=selectors, count_spaces=True)
    assert "".join(".#"[int(weight > 0.7)] for weight in weights) == expected


@pytest.mark.parametrize(
    ("shape", "expected"),
    [("ramp", [0.125, 0.375]), ("triangle", [0.25, 0.75]), ("round", [0.6614, 0.9682]), ("smooth", [0.15625, 0.84375])],
)
def test_range_shapes(scene, shape, expected):
    assert heights("abcd", select=[{"shape": shape}])[:2] == pytest.approx(expected, abs=1e-3)


def test_a_range_is_keyed_through_a_parameter(scene):
    layer = {"curves": ONE, "select": [{"end": 0.25}], "bind": {"select.0.offset": "sweep"}}
    text = animated("abcd", layers(layer, parameters={"sweep": {}}))
    key(text.texturge.parameters["default.sweep"], "number", (1, 0), (4, 0.75))
    assert [texturge.glyph_states(text, frame)["translation.y"].argmax() for frame in (1, 2, 3, 4)] == [0, 1, 2, 3]


@pytest.mark.parametrize("hidden", [False, True])
def test_nearness_to_an_object(scene, tmp_path, hidden):
    scene.frame_end = 10
    text = animated("I        I", layers({"curves": ONE, "select": [{"by": "near", "radius": 1, "shape": "smooth"}]}))
    text.texturge.effector = effector = bpy.data.objects.new("Effector", None)
    scene.collection.objects.link(effector)
    key(effector, "location", (1, (0.1, 0.3, 0)), (10, (points()[:, 0].max(), 0.3, 0)))
    effector.hide_viewport = effector.hide_render = hidden
    ends = [texturge.glyph_states(text, frame)["translation.y"][[0, -1]] for frame in (1, 10)]
    np.testing.assert_allclose(ends, [[1, 0], [0, 1]], atol=0.02)
    assert_plays_without_texturge(tmp_path, (1, 3, 10))


@pytest.mark.parametrize("pattern", ["(a|aa)+$", "(", "(a{9999}){9999}"])
def test_a_bad_or_costly_pattern_is_refused_and_changes_nothing(scene, pattern):
    text = animated("a" * 60 + "!", holding(translation_x=1), start_frame=4)
    before = census(), points_at(2)
    with pytest.raises(texturge.TexturgeError, match=r"pattern|regular expression"):
        texturge.animate(text, layers({"curves": ONE, "select": [{"by": "pattern", "text": pattern}]}))
    assert (census(), text.texturge.start_frame) == (before[0], 4)
    assert np.array_equal(points_at(2), before[1])


@pytest.mark.parametrize("padding", ["", "Many more words. " * 40])
def test_tweaks_stay_with_their_glyphs(scene, padding):
    text = animated(padding + "big red dog", layers({"curves": {"scale.x": [[0, 0], [1, 2]]}}))
    at = len(padding)
    texturge.tweak(text, at + 4, channel="scale.x", multiply=3, add=1)
    texturge.tweak(text, at + 5, delay=0.25)
    texturge.tweak(text, at + 6, skip=True)
    assert states(text, 0.75)["scale.x"][at + 3 : at + 8] == pytest.approx([1.5, 5.5, 1, 1, 1.5])
    text.data.body = "A " + padding + "very big red cat"
    assert states(text, 0.75)["scale.x"][at + 10 : at + 15] == pytest.approx([1.5, 5.5, 1, 1, 1.5])
    text.data.body = "xyz"
    assert states(text, 0.75)["scale.x"] == pytest.approx(1.5)
