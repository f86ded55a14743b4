"""From state to picture: the geometry that Blender is given."""

import numpy as np
import pytest
from mathutils import Euler

import texturge_blender as texturge
from support import add_text, drawn, holding


def posed(text, anchor="character", **values):
    texturge.animate(text, {**holding(**values), "anchor": anchor})
    return drawn()


def test_transform_order(scene):
    text = add_text("H", size=2, extrude=0.1)
    (rest,) = posed(text, opacity=1)
    values = {
        "scale_x": 1.5,
        "scale_y": -0.5,
        "scale_z": 2,
        "shear_x": 0.3,
        "shear_y": -0.2,
        "pivot_x": 1,
        "pivot_y": 0.25,
    }
    turns = {"rotation_x": 20, "rotation_y": 30, "rotation_z": 40}
    (moved,) = posed(text, translation_x=1, translation_y=2, translation_z=3, **turns, **values)
    pivot = np.array([rest[:, 0].max(), rest[:, 1].max() / 4, 0])
    linear = (
        np.array(Euler(np.radians([20, 30, 40])).to_matrix()) @ [[1, 0.3, 0], [-0.2, 1, 0], [0, 0, 1]] * [1.5, -0.5, 2]
    )
    np.testing.assert_allclose(moved, (rest - pivot) @ linear.T + pivot + [2, 4, 6], atol=2e-3)


@pytest.mark.parametrize(("anchor", "groups"), [("word", [0, 0, 1, 2]), ("line", [0, 0, 0, 1]), ("text", [0, 0, 0, 0])])
def test_anchor_boxes(scene, anchor, groups):
    text = add_text("HI E\nL")
    rest = posed(text, opacity=1)
    for glyph, moved in enumerate(posed(text, anchor, scale_x=2, scale_y=2)):
        unit = np.concatenate([points for points, group in zip(rest, groups, strict=True) if group == groups[glyph]])
        centre = (unit.min(axis=0) + unit.max(axis=0)) / 2
        np.testing.assert_allclose(moved, (rest[glyph] - centre) * (2, 2, 1) + centre, atol=2e-3)


@pytest.mark.parametrize(
    ("align", "shifts"), [("LEFT", [0, 1, 2, 0]), ("CENTER", [-1, 0, 1, 0]), ("RIGHT", [-2, -1, 0, 0])]
)
def test_letter_spacing_keeps_each_lines_anchor(scene, align, shifts):
    text = add_text("ABC\nD", align_x=align, size=2)
    rest, spaced = posed(text, opacity=1), posed(text, letter_spacing=0.5)
    assert [(b - a)[0, 0] for a, b in zip(rest, spaced, strict=True)] == pytest.approx(shifts, abs=1e-5)


def test_invisible_glyphs_are_not_drawn(scene):
    assert posed(add_text("AB"), opacity=0, shadow_color_a=1) == []


def test_shadows_lie_behind_every_glyph(scene):
    text = add_text("AB", extrude=0.1)
    assert len(posed(text, shadow_color_a=0)) == 2
    a, b, shadow_a, shadow_b = posed(text, shadow_color_a=1, shadow_offset_x=0.2, rotation_y=40, rotation_z=90)
    np.testing.assert_allclose((shadow_a - a)[:, :2], [[0.2, 0]] * len(a), atol=1e-5)
    assert max(shadow_a[:, 2].max(), shadow_b[:, 2].max()) < min(a[:, 2].min(), b[:, 2].min())
