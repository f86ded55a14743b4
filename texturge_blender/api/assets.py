"""Blueprints as assets."""

import bpy
from bpy.types import Action, AssetRepresentation

from ..blender.data.properties import is_blueprint
from ..core.model.errors import TexturgeError
from . import blueprint_editor

TAG = "Texturge"


def mark(action: Action) -> None:
    """Make a blueprint an asset. One that is an asset already keeps its description and its tags."""
    if action.asset_data:
        return
    stages = blueprint_editor.read(action).stages
    action.asset_mark()
    action.asset_data.tags.new(TAG, skip_if_exists=True)
    action.asset_data.description = ", ".join(stage.animation for stage in stages.values())


def blueprint_of(asset: AssetRepresentation) -> Action:
    """The asset's blueprint, appended if it is in another file."""
    action = asset.local_id
    if action is None:
        with bpy.data.libraries.load(asset.full_library_path, assets_only=True, clear_asset_data=True) as (_, wanted):
            wanted.actions = [asset.name]
        action = wanted.actions[0]
    if not is_blueprint(action):
        if action and not asset.local_id:
            bpy.data.actions.remove(action)
        raise TexturgeError(f'"{asset.name}" is an ordinary Action. Choose a Texturge blueprint.')
    return action
