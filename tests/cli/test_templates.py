"""What the options of a batch do to a template."""

from pathlib import Path

import bpy
import numpy as np
import pytest

from support import add_text, animated, drawn, key, save, set_up_render
from texturge_blender import ready
from texturge_blender.api import queries
from texturge_blender.blender import rna
from texturge_blender.cli.main import main
from texturge_blender.core.style import Style

BATCH = ("batch", "people.csv", "--template", "card.blend", "-o", "cards/{name}/##.png", "--save-blend")
GREEN = (0, 1, 0, 1)


@pytest.fixture(autouse=True)
def _people(scene):
    Path("people.csv").write_text("name\nAnn\n")
    set_up_render(scene, size=(64, 36))


def filled(*options):
    save(Path("card.blend").absolute())
    assert main([*BATCH, *options]) == 0
    return bpy.context.scene


def seconds(scene, frame):
    return (frame - 1) * scene.render.fps_base / scene.render.fps


@pytest.mark.parametrize("fps", ["60", "29.97", "10"])
def test_another_frame_rate_keeps_the_seconds_of_a_ready_title(scene, fps):
    ready.fit_range(scene, ready.lower_third(scene, "{name}", "Host", Style()))
    scene.timeline_markers.new("Cut", frame=49)

    def times(scene):
        ends = (frame for name in ("Name", "Role") for frame in queries.hold_range(bpy.data.objects[name]))
        return [seconds(scene, frame) for frame in (scene.frame_end + 1, scene.timeline_markers[0].frame, *ends)]

    filled()
    before = times(bpy.context.scene)
    bpy.ops.wm.open_mainfile(filepath=str(Path("card.blend").absolute()))
    assert times(filled("--fps", fps)) == pytest.approx(before, abs=(0.5 if fps == "60" else 2) / float(fps) + 1e-6)


def test_another_frame_rate_keeps_the_seconds_of_keys_strips_and_drivers(scene, capfd):
    animated("{name}")
    scene.frame_end = 48
    camera = scene.camera
    key(camera, "scale", (3, (1, 1, 1)), (9, (2, 2, 2)))
    data = camera.animation_data
    track = data.nla_tracks.new()
    for start in (5, 13):
        track.strips.new("Grow", start, data.action).blend_in = 2
    data.action = None
    key(camera, "location", (5, (0, 0, 5)), (21, (2, 1, 6)))
    for fcurve, kind in zip(rna.fcurves_of(camera), ("NOISE", "FNGENERATOR", "GENERATOR"), strict=False):
        fcurve.modifiers.new(kind)
    camera.driver_add("rotation_euler", 2).driver.expression = "frame / 10"
    bpy.ops.mesh.primitive_plane_add()
    bpy.context.object.modifiers.new("Build", "BUILD")

    def poses(scene, step):
        found = []
        for frame in range(1, 13 * step, step):
            scene.frame_set(frame)
            found.append(np.array(scene.camera.matrix_world))
        return np.array(found)

    before = poses(scene, 2)
    scene = filled("--fps", "60")
    assert scene.frame_end == 120
    assert poses(scene, 5) == pytest.approx(before, abs=1e-3)
    assert "counts frames: Plane" in capfd.readouterr().err


def test_the_accent_colours_what_it_does_in_each_ready_title(scene):
    ready.lower_third(scene, "{name}", "Host", Style())[1].name = "Job"
    ready.title_card(scene, "Big", "small", Style())
    ready.captions(scene, [(0, 1, "Hi")], Style())
    ready.credits(scene, [["Cast"], ["Host", "Ann"]], Style())
    filled("--accent", "#00FF00")
    objects = bpy.data.objects
    assert tuple(objects["Job"].texturge.look.plate_color) == GREEN != tuple(objects["Name"].texturge.look.plate_color)
    assert tuple(objects["Subheading"].data.materials[0].diffuse_color) == GREEN
    assert tuple(objects["Captions"].texturge.speech.color) == GREEN
    assert objects["Credits"].data.body.upper().startswith("<B><COLOR=#00FF00>CAST")


def test_an_accent_that_nothing_takes_is_refused(capfd):
    animated("{name}")
    save(Path("card.blend").absolute())
    assert main([*BATCH, "--accent", "#00FF00"]) == 2
    assert "takes --accent" in capfd.readouterr().err


def test_a_text_that_is_not_animated_is_shaped_if_its_script_needs_that(scene):
    Path("people.csv").write_text("name\nلا <b>\n", encoding="utf-8")
    add_text("{name}")
    scene.frame_end = 30
    result = filled()
    for frame in (1, 30):
        result.frame_set(frame)
        assert len(drawn()) == 4  # the two letters join into one, and the cell is no tag
    assert result.frame_end == 30
