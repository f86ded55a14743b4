"""The colour that was asked for is the colour in the picture, under any view and in any working space."""

import os
import shutil
import subprocess
import sys

import bpy
import numpy as np
import pytest

import texturge_blender as texturge
from support import (
    ROOT,
    add_text,
    census,
    commonest_color,
    decoded,
    holding,
    key,
    layers,
    movie,
    save,
    set_up_render,
    still,
    stock_blender,
    title,
)
from texturge_blender import ready
from texturge_blender.blender.data import stored
from texturge_blender.blender.read.materials import read_materials
from texturge_blender.blender.read.view import color_management, read_view
from texturge_blender.core.model.colors import parse_color

RED, CLAY = "#E8442A", "#C8805A"  # AgX cannot quite show the first in Rec.709
ACES = "ocio://cg-config-v2.1.0_aces-v1.3_ocio-v2.3"  # built into OpenColorIO; it has no Standard view
WARM = {"use_white_balance": True, "white_balance_temperature": 5000, "white_balance_tint": 20}
needs_working_spaces = pytest.mark.skipif(bpy.app.version < (5, 0, 0), reason="Blender 5 added working spaces")


def as_asked(typed, within=2):
    return pytest.approx((*bytes.fromhex(typed[1:]), 255), abs=within)


def letter(scene, typed, engine="CYCLES", as_tint=False, **view):
    set_up_render(scene, engine, size=(16, 16), view=1, centre=(0.35, 0.35), samples=1)
    for name, value in view.items():
        setattr(scene.view_settings, name, value)
    text = add_text("H", offset=0.08)
    red, green, blue, _ = parse_color(typed)
    ready.paint(text, parse_color("blue" if as_tint else typed))
    text.texturge.placement.exact_colors = True
    tint = {"color_r": red, "color_g": green, "color_b": blue, "color_a": 1} if as_tint else {}
    texturge.animate(text, holding(opacity=1, **tint))
    return text


def use_working_space(name):
    bpy.ops.wm.set_working_color_space(working_space=name)
    return bpy.context.scene


@pytest.mark.parametrize(
    ("typed", "view"),
    [
        (RED, WARM),
        (RED, {"exposure": -1.5, "gamma": 1.4}),
        (RED, {"look": "High Contrast"}),
        (RED, {"view_transform": "Filmic"}),
        (CLAY, {"view_transform": "Filmic", **WARM}),
        ("#FFFFFF", {"view_transform": "AgX"}),
        (CLAY, {"view_transform": "AgX", "look": "AgX - Punchy", "exposure": 1, "gamma": 0.8}),
    ],
)
@pytest.mark.parametrize("as_tint", [False, True])
def test_exact_colors_undo_the_view(scene, typed, view, as_tint):
    text = letter(scene, typed, as_tint=as_tint, **view)
    assert commonest_color(still(1)) == as_asked(typed)
    assert as_tint or not title(text).remarks


def test_exact_colors_undo_the_views_curves(scene):
    letter(scene, CLAY, use_curve_mapping=True, exposure=0.5)
    mapping = scene.view_settings.curve_mapping
    mapping.curves[3].points.new(0.3, 0.5)
    mapping.white_level = (1, 0.8, 0.9)
    mapping.update()
    assert commonest_color(still(1)) == as_asked(CLAY)


def test_sampling_the_view_leaves_the_file_alone_and_the_identity_costs_nothing(scene):
    scene.view_settings.look = "AgX - High Contrast"
    colors, before = np.full((2, 5, 3), 0.25, np.float32), (census(), len(bpy.data.scenes), len(bpy.data.images))
    exact = color_management(read_view(scene), True)
    assert not exact.is_identity and exact.to_scene(colors).shape == colors.shape
    assert exact.to_scene(colors[:0]).shape == (0, 5, 3)
    assert (census(), len(bpy.data.scenes), len(bpy.data.images)) == before
    assert color_management(read_view(scene), False).to_scene(colors) is colors
    scene.view_settings.view_transform = "Standard"
    scene.view_settings.look = "None"
    assert color_management(read_view(scene), True).to_scene(colors) is colors


@pytest.mark.parametrize(
    ("engine", "transform", "as_tint", "is_driven"),
    [("CYCLES", "AgX", False, False), ("CYCLES", "Standard", True, True), ("EEVEE", "AgX", True, False)],
)
def test_an_animated_exposure_gives_one_picture(scene, tmp_path, engine, transform, as_tint, is_driven):
    if is_driven:
        scene.view_settings.driver_add("exposure").driver.expression = "2 * frame - 3"
    else:
        key(scene.view_settings, "exposure", (1, -1), (2, 1.5))
    letter(scene, CLAY, engine, as_tint, view_transform=transform)
    pictures = [still(2), *movie(1, 2)]
    view = read_view(scene)
    scene.frame_set(1)
    assert read_view(scene) == view
    with stock_blender(save(tmp_path / "a.blend")):
        pictures += movie(1, 2)
    assert [commonest_color(one) for one in pictures] == [as_asked(CLAY)] * len(pictures)


@pytest.mark.parametrize(("name", "values"), [("gamma", (0.7, 1.5)), ("white_balance_temperature", (4000, 9000))])
def test_other_animated_settings_give_one_picture_and_a_remark(scene, tmp_path, name, values):
    key(scene.view_settings, name, *enumerate(values, 1))
    text = letter(scene, CLAY, view_transform="AgX", use_white_balance=True)
    stills = np.array([still(1), still(2)])
    assert "cannot follow an animated" in title(text).remarks[0]
    assert np.abs(movie(1, 2) - stills).max() <= 1
    with stock_blender(save(tmp_path / "a.blend")):
        assert np.abs(movie(1, 2) - stills).max() <= 1


@needs_working_spaces
@pytest.mark.parametrize(
    ("space", "transform", "as_tint", "engine"),
    [
        ("ACEScg", "Standard", False, "CYCLES"),
        ("ACEScg", "Standard", True, "EEVEE"),
        ("ACEScg", "AgX", False, "CYCLES"),
        ("Linear Rec.2020", "ACES 2.0", True, "CYCLES"),
    ],
)
def test_colours_hold_in_other_working_spaces(scene, tmp_path, space, transform, as_tint, engine):
    text = letter(use_working_space(space), RED, engine, as_tint, view_transform=transform)
    text.texturge.placement.exact_colors = transform != "Standard"
    assert commonest_color(still(1)) == as_asked(RED)
    assert as_tint or read_materials(text)[0].color == pytest.approx(parse_color(RED), abs=1e-5)
    with stock_blender(save(tmp_path / "a.blend")):
        assert commonest_color(still(1)) == as_asked(RED)


@needs_working_spaces
def test_a_texts_colour_properties_are_in_the_working_space(scene):
    text = letter(use_working_space("ACEScg"), RED)
    in_working_space = text.data.materials[0].diffuse_color[:]
    stored.update(text, "look", {"plate_color": RED})
    assert text.texturge.look.plate_color[:] == pytest.approx(in_working_space)
    assert title(text).compiled.inputs.settings.look.plate_color == pytest.approx(parse_color(RED), abs=1e-5)

    layer = {"curves": {f"color.{part}": [[0, 1]] for part in "rgba"}, "bind": {"color": "ink"}}
    tinted = layers(layer, parameters={"ink": {"kind": "color", "default": CLAY}})
    texturge.animate(text, tinted)
    assert commonest_color(still(1)) == as_asked(CLAY)
    key(text.texturge.parameters[0], "color", (1, (0, 0, 0, 1)), (3, in_working_space))
    assert commonest_color(still(3)) == as_asked(RED)


def run(*arguments, **environment):
    done = subprocess.run(
        [sys.executable, *map(str, arguments)],
        cwd=ROOT,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(map(str, (ROOT, ROOT / "tests"))), **environment},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == 0, done.stdout + done.stderr


def test_an_aces_view_is_undone():
    script = """
import texturge_blender
from blender.test_colors import *
bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
texturge_blender.register()
try:
    letter(bpy.context.scene, RED, view_transform="ACES 1.0 - SDR Video")
    assert commonest_color(still(1)) == as_asked(RED)
finally:
    texturge_blender.unregister()
"""
    run("-c", script, OCIO=ACES)


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="ffmpeg is not installed")
def test_the_command_makes_a_video_under_an_aces_configuration(tmp_path):
    options = ("--color", RED, "--background", CLAY, "--size", "96x64", "--fps", 2, "--samples", 1)
    run("-m", "texturge_blender", "render", "██", *options, "-o", tmp_path / "a.mov", OCIO=ACES)
    frames = decoded(tmp_path / "a.mov", (96, 64))
    middle = frames[len(frames) // 2]
    assert tuple(middle[2, 2]) == as_asked(CLAY)
    assert np.abs(middle - as_asked(RED).expected).max(axis=2).min() <= 2
