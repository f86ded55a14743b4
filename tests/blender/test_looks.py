"""Outlines, shadows, plates, masks, blur and placement, as they render."""

import itertools

import bpy
import numpy as np
import pytest

import texturge_blender as texturge
from support import (
    animated,
    assert_plays_without_texturge,
    commonest_color,
    drawn,
    holding,
    key,
    layers,
    points_at,
    set_up_render,
    still,
    title,
)
from texturge_blender import ready
from texturge_blender.blender import compat
from texturge_blender.blender.rig.shaders import shading
from texturge_blender.core.style import Style

RED, GREEN, BLUE, WHITE = (1, 0, 0, 1), (0, 1, 0, 1), (0, 0, 1, 1), (255, 255, 255, 255)


def letter(scene, blueprint=None, body="I", engine="CYCLES", **look):
    set_up_render(scene, engine, size=(100, 100), view=2, centre=(0.12, 0.35))
    text = animated(body, blueprint or holding(opacity=1))
    text.data.offset = 0.05
    for name, value in look.items():
        setattr(text.texturge.look, name, value)
    return text


def stripes(row):
    """The solid colours along a row of pixels."""
    runs = [tuple(pixel) for pixel, following in itertools.pairwise(row) if (pixel == following).all() and pixel[3]]
    return [color for index, color in enumerate(runs) if not index or color != runs[index - 1]]


@pytest.mark.parametrize("engine", ["CYCLES", "EEVEE"])
@pytest.mark.parametrize("away", [1, 100])
def test_plate_shadow_outline_and_fill_keep_their_order(scene, engine, away):
    look = {"outline_color": RED, "outline_width": 0.1, "shadow_color": GREEN, "shadow_x": 0.12, "plate_color": BLUE}
    letter(scene, engine=engine, outline=True, shadow=True, plate=True, plate_padding_x=0.5, **look)
    camera = scene.camera
    camera.data.type, camera.location.z, camera.data.lens = "PERSP", away, 18 * away
    red, green, blue = (tuple(255 * np.array(color)) for color in (RED, GREEN, BLUE))
    pixels = still(1)
    assert all(stripes(row) == [blue, red, WHITE, red, green, blue] for row in pixels[44:58])


def test_an_outline_fades_with_its_glyph_and_shows_no_seam(scene):
    letter(scene, holding(opacity=0.5), "8", outline=True, outline_width=0.12).data.offset = 0
    alpha = still(1)[..., 3]
    assert alpha.max() <= 129
    inside = np.flatnonzero(alpha[50] > 120)
    assert len(inside) > 20 and alpha[50, inside[0] : inside[-1]].min() > 120


def test_outlines_of_letters_in_several_pieces_do_not_overlap_them(scene):
    text = letter(scene, holding(opacity=0.5), "i:=", outline=True)
    text.data.offset, text.data.space_character, scene.camera.location.x = 0, 1.5, 0.8
    assert 126 < still(1)[..., 3].max() <= 129


def test_write_on_draws_more_and_more(scene):
    letter(scene, layers({"curves": {"write_on": [[0, 0], [1, 1]], "fill": [[0, 0]], "outline_width": [[0, 0.05]]}}))
    none, half, whole = (still(frame)[..., 3].sum() for frame in (1, 13, 25))
    assert none == 0 and half / whole == pytest.approx(0.5, abs=0.1)


@pytest.mark.parametrize("bevel", [0, 0.03])
def test_a_pen_narrows_to_the_width_of_an_outline(scene, bevel):
    curves = {"fill": [[0, 0]], "outline_width": [[0, 0.16], [1, 0]]}
    text = letter(scene, layers({"curves": curves}))
    text.data.bevel_depth = bevel
    outlines = [still(frame)[..., 3].sum() for frame in (1, 13, 25)]
    texturge.animate(text, layers({"curves": {**curves, "write_on": [[0, 1]]}}))
    assert not title(text).compiled.features.stroke_widths
    assert [still(frame)[..., 3].sum() for frame in (1, 13, 25)] == pytest.approx(outlines, rel=0.04)
    assert outlines[0] > 1.5 * outlines[1] > outlines[2] == 0


@pytest.mark.parametrize("outline", [False, True])
def test_a_stroke_that_overlaps_itself_has_no_black_patches_in_eevee(scene, outline):
    curves = {"write_on": [[0, 0], [1, 1]], "fill": [[0, 0]], "outline_width": [[0, 0.12], [1, 0.06]]}
    white = (1, 1, 1, 1)
    text = letter(scene, layers({"curves": curves}), "e", outline_color=white, shadow_color=white, shadow_x=0.4)
    text.texturge.look.outline = text.texturge.look.shadow = outline
    scene.render.engine = compat.EEVEE
    for frame in (8, 16, 22):
        pixels = still(frame)
        assert pixels[pixels[..., 3] > 200, :3].min() > 180


def test_blur_spreads_the_same_ink(scene):
    text = letter(scene, layers({"curves": {"blur": [[0, 0.1], [1, 0]]}}), "O")
    text.data.offset = 0
    soft, sharp = still(1)[..., 3], still(25)[..., 3]
    assert soft.sum() == pytest.approx(sharp.sum(), rel=0.05)
    assert soft.max() < 130 and (soft > 5).sum() > 3 * (sharp > 5).sum()


def test_a_soft_shadow(scene):
    letter(scene, shadow=True, shadow_blur=0.06, shadow_x=0.5, shadow_color=(0, 0, 0, 1))
    row = still(1)[52, 62:, 3]
    assert row.max() > 100 and np.abs(np.diff(row)).max() < 45


def test_a_mask_hides_only_what_leaves_the_glyphs_own_line(scene):
    text = letter(scene, holding(mask=1, translation_y=-0.4), "I\nI")
    scene.camera.location.y = -0.2
    rows = still(1)[:, 50, 3] > 128
    assert np.count_nonzero(np.diff(rows)) == 4 and rows.sum() == pytest.approx(2 * 50 * 0.4, abs=4)
    texturge.animate(text, holding(mask=1))
    masked = still(1)
    texturge.animate(text, holding(mask=0))
    assert np.array_equal(masked, still(1))


def plates():
    return [piece for piece in drawn() if len(piece) == 4]


@pytest.mark.parametrize(("unit", "count"), [("text", 1), ("line", 2), ("word", 3)])
def test_plates_fit_the_text_and_follow_its_reveal(scene, unit, count):
    text = animated("HHH HHH\nHH", intro="typewriter")
    right = points_at(50)[:, 0].max()
    text.texturge.look.plate, text.texturge.look.plate_unit = True, unit
    assert points_at(50)[:, 0].max() == pytest.approx(right + 0.3, abs=1e-3) and len(plates()) == count
    points_at(3)
    assert len(plates()) == 1 and 1.3 < plates()[0][:, 0].max() < 1.8


def test_plate_corners_are_round(scene):
    letter(scene, plate=True, plate_radius=0.3, plate_color=BLUE)
    alpha = still(1)[..., 3]
    rows, columns = np.nonzero(alpha > 128)
    assert alpha[rows.min() + 1, columns.min() + 1] == 0 and alpha[rows.min() + 1, 50] == 255


def test_sweeps_cover_their_own_span(scene):
    animated("HHH <underline>HHH</> HHH", holding(opacity=1))
    widths = [np.ptp((points_at(frame), plates())[1][0][:, 0]) for frame in (8.2, 40)]
    assert widths[0] == pytest.approx(widths[1] / 2, abs=0.02) and widths[1] == pytest.approx(1.9, abs=0.15)


def test_a_texture_sticks_to_moving_letters(scene):
    text = letter(scene, holding(translation_x=0), "II")
    text.data.materials.append(material := shading.flat("Gradient", RED))
    tree = material.node_tree
    tree.links.new(tree.nodes.new("ShaderNodeTexCoord").outputs["Generated"], tree.nodes["Emission"].inputs[0])
    resting = still(1)
    assert resting[50, 63, 0] > resting[50, 50, 0] + 40
    texturge.animate(text, holding(translation_x=-0.4))
    assert np.abs(np.roll(still(1), 20, axis=1) - resting)[40:60, [50, 63]].max() <= 8


@pytest.mark.parametrize("pin", ["top-left", "bottom-right", "middle-center"])
@pytest.mark.parametrize("size", [(200, 100), (100, 200)])
def test_a_pinned_text_keeps_its_place_and_fits(scene, pin, size):
    set_up_render(scene, size=size)
    scene.camera.data.type, scene.camera.rotation_euler = "PERSP", (1, 0.2, 2)
    key(scene.camera.data, "lens", (1, 30), (10, 90))
    text = animated("HHHHHHHHHHHH", holding(opacity=1))
    own = text.texturge.placement
    own.pin, own.margin, own.size, own.max_width = pin, 0.1, 0.5, 0.5
    for frame in (1, 10):
        rows, columns = np.nonzero(still(frame)[..., 3] > 60)
        share = {"top-left": 0, "middle-center": 0.5, "bottom-right": 1}[pin]
        assert np.ptp(columns) == pytest.approx(0.4 * size[0], abs=2)
        for found, extent in ((columns, size[0]), (rows, size[1])):
            assert found.min() + (np.ptp(found) + 1) * share == pytest.approx(extent * (0.1 + 0.8 * share), abs=1.5)


def test_colours_stay_exact_under_a_view_transform_or_it_says_so(scene):
    text = letter(scene)
    scene.view_settings.view_transform, text.texturge.placement.exact_colors = "AgX", True
    ready.paint(text, (0.578, 0.216, 0.102, 1))
    assert commonest_color(still(1)) == pytest.approx((200, 128, 90, 255), abs=2)
    assert not title(text).remarks
    ready.paint(text, GREEN)
    points_at(2)
    assert "Use the Standard view" in title(text).remarks[0]


def test_a_title_goes_over_footage(scene):
    set_up_render(scene)
    strips = scene.sequence_editor_create().strips
    length = {"length": 200} if bpy.app.version >= (5, 0) else {"frame_end": 200}
    strips.new_effect("Footage", "COLOR", 1, 1, **length).color = (0, 0, 1)
    ready.over_footage(scene, "Hi", 50)
    pixels = still(80)
    assert commonest_color(pixels) == (0, 0, 255, 255) and (pixels > 200).all(axis=2).any()


def test_a_credits_roll(scene, tmp_path):
    set_up_render(scene, size=(320, 180))
    rows = [["Cast <wave>"], [], *([f"Role {number}", "A Name"] for number in range(200))]
    (text,) = ready.credits(scene, rows, Style(), pixels_per_frame=2)
    ready.fit_range(scene, [text])
    first, second = still(200)[..., 3], still(203)[..., 3]
    assert np.abs(first[30:100] - second[24:94]).mean() < 4 < np.abs(first[30:100] - second[25:95]).mean()
    assert not first[:, 157:163].any() and first[:, 150:156].any() and first[:, 164:170].any()
    assert not still(scene.frame_end)[..., 3].any()
    assert title(text).frames.encoder.instances < 400
    assert_plays_without_texturge(tmp_path, (20, 300, 900))
