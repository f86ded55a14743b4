import bpy
import numpy as np
import pytest

import texturge_blender as texturge
from support import add_text, commonest_color, holding, layers, movie, set_up_render, still
from texturge_blender.blender import compat
from texturge_blender.blender.rig.shaders import shading

ENGINES = pytest.mark.parametrize("engine", ["CYCLES", "EEVEE"])


def big_letter(scene, engine="CYCLES", body="H", **settings):
    set_up_render(scene, engine, size=(64, 64), view=1, centre=(0.35, 0.35))
    return add_text(body, offset=0.03, **settings)


@ENGINES
def test_animation_frames_equal_stills(scene, engine):
    set_up_render(scene, engine)
    texturge.animate(add_text(), intro="pop-in")
    frames = movie(4, 6)
    assert not np.array_equal(frames[0], frames[2])
    for number in (6, 4):
        assert np.abs(still(number) - frames[number - 4]).max() <= 1


@ENGINES
def test_tint_opacity_and_shadow(scene, engine):
    text = big_letter(scene, engine)
    texturge.animate(text, holding(opacity=0.5, color_r=1, color_a=0.75))
    pixels = still(1)
    assert commonest_color(pixels) == pytest.approx((255, 137, 137, 128), abs=1)
    stem = pixels[20, :, 3].argmax() + 2
    inside = pixels[18:46, stem : stem + 2]
    assert np.ptp(inside[..., 3]) <= 1 < inside[..., 3].min(), "half-transparent glyphs are smooth"
    texturge.animate(text, holding(translation_x=5, shadow_offset_x=-5, shadow_color_b=1, shadow_color_a=0.25))
    assert commonest_color(still(1)) == pytest.approx((0, 0, 255, 64), abs=1)


@ENGINES
def test_overlapping_glyphs_keep_their_order(scene, engine):
    text = big_letter(scene, engine, "HH", space_character=0)
    tinted = {
        "every": 2,
        "offset": 1,
        "curves": {"color.g": [[0, 1]], "color.a": [[0, 1]], "translation.x": [[0, -0.15]]},
    }
    texturge.animate(text, layers(tinted, {"curves": {"shadow_color.a": [[0, 1]], "shadow_color.b": [[0, 1]]}}))
    pixels = still(1)
    assert not ((pixels[..., 3] == 255) & (pixels[..., 2] > pixels[..., 1] + 60)).any(), "a shadow shows through"
    assert commonest_color(pixels[30:33]) == (0, 255, 0, 255)


def textured():
    material = bpy.data.materials.new("Checks")
    tree = compat.node_tree_of(material)
    checks = tree.nodes.new("ShaderNodeTexChecker")
    checks.inputs["Color1"].default_value, checks.inputs["Scale"].default_value = (1, 0.1, 0, 1), 3.3
    tree.links.new(checks.outputs[0], tree.nodes["Principled BSDF"].inputs["Base Color"])
    return material


def test_the_users_material_keeps_its_look_and_is_not_changed(scene):
    set_up_render(scene, size=(160, 64), samples=8)
    scene.collection.objects.link(bpy.data.objects.new("Sun", bpy.data.lights.new("Sun", "SUN")))
    text, material = add_text("Hollo", offset=0.03), textured()  # Blender 4.5 itself breaks an "e" at this offset
    text.data.materials.append(material)
    plain, nodes = still(1), len(material.node_tree.nodes)
    texturge.animate(text, holding(opacity=1, color_a=0))
    assert (np.abs(still(1) - plain).max(axis=2) > 8).mean() < 0.002
    assert len(material.node_tree.nodes) == nodes
    assert list(text.data.materials) == [material]


def test_edits_of_the_material_and_the_text_reach_the_next_render(scene):
    text = big_letter(scene)
    text.data.materials.append(shading.flat("Paint", (1, 0, 0, 1)))
    texturge.animate(text, holding(opacity=1))
    assert commonest_color(still(1)) == (255, 0, 0, 255)
    count = len(bpy.data.materials)
    text.data.materials[0].node_tree.nodes["Emission"].inputs[0].default_value = (0, 1, 0, 1)
    assert commonest_color(still()) == (0, 255, 0, 255)
    assert len(bpy.data.materials) == count
    text.data.body = " "
    assert not still()[..., 3].any()


def test_a_keyed_material_goes_on_animating(scene):
    text = big_letter(scene)
    text.data.materials.append(shading.flat("Paint", (1, 0, 0, 1)))
    color = text.data.materials[0].node_tree.nodes["Emission"].inputs[0]
    color.keyframe_insert("default_value", frame=1)
    color.default_value = (0, 0, 1, 1)
    color.keyframe_insert("default_value", frame=2)
    texturge.animate(text, holding(opacity=1))
    assert [commonest_color(frame) for frame in movie(1, 2)] == [(255, 0, 0, 255), (0, 0, 255, 255)]
