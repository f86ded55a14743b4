"""What the tests share: making texts, reading what Blender would draw, and rendering."""

import contextlib
import tempfile
from pathlib import Path

import bpy
import numpy as np
import pytest
from mathutils import kdtree
from PIL import Image

import texturge_blender as texturge
from texturge_blender.scene import compat

ROOT = Path(__file__).parent.parent
DATA = ROOT / "tests" / "data"
KINDS = ("objects", "meshes", "curves", "materials", "node_groups", "actions")


def add_text(body="Hello", name="Text", scene=None, **settings):
    curve = bpy.data.curves.new(name, "FONT")
    curve.body = body
    for setting, value in settings.items():
        setattr(curve, setting, value)
    text = bpy.data.objects.new(name, curve)
    (scene or bpy.context.scene).collection.objects.link(text)
    return text


def font_file(name):
    found = next(Path("/usr/share/fonts").rglob(name), None)
    if found is None:
        pytest.skip(f"the font {name} is not installed")
    return found


def layers(*given, **animation):
    return {"animations": [{"name": "a", "layers": list(given), **animation}]}


def holding(**values):
    """A blueprint that holds channels at these values; translation_x is translation.x."""
    channels = {name if name == "letter_spacing" else ".".join(name.rsplit("_", 1)): v for name, v in values.items()}
    return layers({"curves": {channel: [[0, value]] for channel, value in channels.items()}})


def drawn():
    """The world-space vertices of each piece of geometry in the scene."""
    pieces = []
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        item = instance.object
        if item.type == "MESH" and item.data.polygons:
            points = np.empty((len(item.data.vertices), 3), np.float32)
            item.data.vertices.foreach_get("co", points.ravel())
            matrix = np.array(instance.matrix_world)
            pieces.append(points @ matrix[:3, :3].T + matrix[:3, 3])
    return pieces


def points():
    return np.concatenate([np.empty((0, 3)), *drawn()])


def points_at(frame):
    bpy.context.scene.frame_set(int(frame // 1), subframe=frame % 1)
    return points()


def distance(first, second):
    """The farthest that a point of either set lies from the other set."""

    def one_way(these, those):
        tree = kdtree.KDTree(len(those))
        for index, point in enumerate(those):
            tree.insert(point, index)
        tree.balance()
        return max(tree.find(point)[2] for point in these)

    if not len(first) or not len(second):
        return 0 if len(first) == len(second) else np.inf
    return max(one_way(first, second), one_way(second, first))


def census():
    return {kind: sorted(block.name for block in getattr(bpy.data, kind)) for kind in KINDS}


def set_up_render(scene, engine="CYCLES", size=(96, 48), view=3.0, centre=(1.2, 0.3), samples=4):
    camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    camera.data.type, camera.data.ortho_scale, camera.location = "ORTHO", view, (*centre, 5)
    scene.collection.objects.link(camera)
    scene.camera, render = camera, scene.render
    render.engine = compat.EEVEE if engine == "EEVEE" else engine
    render.resolution_x, render.resolution_y = size
    render.film_transparent, render.dither_intensity, scene.view_settings.view_transform = True, 0, "Standard"
    scene.cycles.samples = scene.eevee.taa_render_samples = samples
    scene.cycles.use_denoising = scene.eevee.use_shadows = False
    scene.cycles.min_transparent_bounces = 8


def picture(path):
    with Image.open(path) as image:
        return np.asarray(image.convert("RGBA")).astype(int)


def still(frame=None):
    scene = bpy.context.scene
    if frame is not None:
        scene.frame_set(frame)
    with tempfile.TemporaryDirectory() as folder:
        scene.render.filepath = f"{folder}/still.png"
        bpy.ops.render.render(write_still=True)
        return picture(scene.render.filepath)


def movie(first, last):
    scene = bpy.context.scene
    scene.frame_start, scene.frame_end = first, last
    with tempfile.TemporaryDirectory() as folder:
        scene.render.filepath = f"{folder}/"
        bpy.ops.render.render(animation=True)
        return [picture(path) for path in sorted(Path(folder).iterdir())]


def commonest_color(pixels):
    colors, counts = np.unique(pixels[pixels[..., 3] > 0], axis=0, return_counts=True)
    return tuple(colors[counts.argmax()])


def save(path):
    bpy.ops.wm.save_as_mainfile(filepath=str(path), compress=False, copy=True)
    return path


@contextlib.contextmanager
def stock_blender(path):
    """Open a file as a Blender without Texturge and without script auto-run would."""
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    texturge.unregister()
    try:
        bpy.ops.wm.open_mainfile(filepath=str(path), use_scripts=False)
        yield bpy.context.scene
    finally:
        texturge.register()
