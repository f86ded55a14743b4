"""What Blender shows, read through Blender and Texturge's API. Nothing here makes Texturge read a text again."""

import importlib

import bpy
import numpy as np

PACKAGE = "bl_ext.user_default.texturge"
texturge = importlib.import_module(PACKAGE)
api = importlib.import_module(f"{PACKAGE}.api")


def letters(text=None, depsgraph=None):
    """The matrix of each shape that is drawn for an animated text, or for any."""
    return [
        one.matrix_world.copy()
        for one in (depsgraph or bpy.context.evaluated_depsgraph_get()).object_instances
        if one.is_instance
        and one.parent.type == "MESH"
        and one.object.type == "MESH"
        and one.object.data.polygons
        and text in (None, one.parent.original.parent)
    ]


def titles():
    """Where the letters of each text in the file are, by its name. Each must have some, and show no error."""
    found = {}
    for text in (item for item in bpy.data.objects if item.type == "FONT"):
        view_layer = text.users_scene[0].view_layers[0]
        view_layer.update()
        assert not api.status.error(text), api.status.error(text)
        found[text.name] = np.array(letters(text, view_layer.depsgraph))
        assert len(found[text.name]), f'"{text.name}" has no letters'
    return found


def assert_titles_are(expected):
    found = titles()
    assert found.keys() == expected.keys(), (list(found), list(expected))
    for name, matrices in expected.items():
        assert found[name].shape == matrices.shape and np.allclose(found[name], matrices, atol=1e-4), name


def census():
    kinds = ("objects", "meshes", "curves", "materials", "node_groups", "actions")
    return {kind: len(getattr(bpy.data, kind)) for kind in kinds}


@bpy.app.handlers.persistent
def check_pointers(*_):
    """Freed memory does not always crash at once, so each pointer is compared with the blocks that exist."""
    names = (one.identifier for one in bpy.data.bl_rna.properties if one.type == "COLLECTION")
    existing = {block.as_pointer() for name in names for block in getattr(bpy.data, name)}
    targets = [material for mesh in bpy.data.meshes for material in mesh.materials]
    for item in bpy.data.objects:
        targets += [item.parent, item.data, *(getattr(one, "node_group", None) for one in item.modifiers)]
    assert {target.as_pointer() for target in targets if target} <= existing, "a pointer dangles"
