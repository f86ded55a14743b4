"""Step a scene through frames, for a title that depends on what only Blender can evaluate, and leave it as it was."""

import contextlib
from collections.abc import Iterator

import bpy
from bpy.types import ID, Depsgraph, Object, Scene

from .. import rna
from ..read.scene import stretch_of


def go_to(scene: Scene, frame: float) -> None:
    whole, part = divmod(frame / stretch_of(scene), 1)
    scene.frame_set(int(whole), subframe=part)


@contextlib.contextmanager
def returning(text: Object | None, scene: Scene, depsgraph: Depsgraph) -> Iterator[None]:
    """Afterwards the scene is on its frame again, with every pose that the user had not keyed yet."""
    frame, subframe, camera = scene.frame_current, scene.frame_subframe, scene.camera
    values = _keyed_values()
    # Blender evaluates a hidden text only while something that shows depends on it.
    observer = None
    if text and not (scene.library or text.visible_get(view_layer=depsgraph.view_layer)):
        observer = bpy.data.objects.new(".Texturge Observer", None)
        rna.follow(observer, "location", 0, text, "dimensions")
        scene.collection.objects.link(observer)
    try:
        yield
    finally:
        if observer:
            bpy.data.objects.remove(observer)
        scene.frame_set(frame, subframe=subframe)
        rna.assign(scene, "camera", camera)
        for block, path, value in values:
            if rna.plain(block.path_resolve(path)) != value:
                _set(block, path, value)
        depsgraph.update()


def _keyed_values() -> list[tuple[ID, str, object]]:
    """What each property that has keys holds now. A change of frame overwrites it."""
    lists = (getattr(bpy.data, one.identifier) for one in bpy.data.bl_rna.properties if one.type == "COLLECTION")
    blocks = [block for blocks in lists for block in blocks if isinstance(block, ID)]
    blocks += [tree for block in blocks if (tree := getattr(block, "node_tree", None))]
    values = []
    for block in (block for block in blocks if getattr(block, "animation_data", None)):
        for path in {fcurve.data_path for fcurve in rna.fcurves_of(block) if not fcurve.driver}:
            with contextlib.suppress(ValueError):  # keys of something that is gone
                values.append((block, path, rna.plain(block.path_resolve(path))))
    return values


def _set(block: ID, path: str, value: object) -> None:
    if path.endswith('"]'):
        owner, _, name = path.removesuffix('"]').rpartition('["')
        struct = block.path_resolve(owner) if owner else block
        struct[bpy.utils.unescape_identifier(name)] = value
        block.update_tag()
    else:
        owner, _, name = path.rpartition(".")
        setattr(block.path_resolve(owner) if owner else block, name, value)
