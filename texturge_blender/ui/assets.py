"""Blueprints in the Asset Browser."""

from typing import Any

import bpy

from ..blender.data import blueprints
from ..blender.data.properties import is_blueprint
from ..core.model.errors import TexturgeError
from . import thumbnails
from .base import needs_blueprint, operator
from .blueprint_operators import apply_to_selected


@operator("Mark as Asset", needs_blueprint)
def mark_asset(self: Any, context: Any) -> None:
    """Offer the blueprint in the Asset Browser, with a picture drawn from its preview settings"""
    action = context.object.texturge.blueprint
    blueprint = blueprints.read(action)
    pixels = thumbnails.of_blueprint(blueprint)
    is_new = action.asset_data is None
    if is_new:
        action.asset_mark()
        action.asset_data.tags.new("Texturge", skip_if_exists=True)
        action.asset_data.description = ", ".join(stage.animation for stage in blueprint.stages.values())
    thumbnails.set_preview(action.preview_ensure(), pixels)


def _needs_asset(context: Any) -> str | None:
    asset = getattr(context, "asset", None)
    if asset is None or asset.id_type != "ACTION":
        return "Choose a blueprint in the Asset Browser"
    return None if any(item.type == "FONT" for item in context.view_layer.objects.selected) else "Select a text object"


def action_of(asset: Any) -> Any:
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


@operator("Apply Blueprint to Text", _needs_asset)
def apply_asset(self: Any, context: Any) -> None:
    """Animate the selected texts with this blueprint"""
    apply_to_selected(context, action_of(context.asset))
