"""Show a layer's keys in Blender's animation editors.

Those show only what animates a selected object, and the text may have keys of its own. So the player takes the
blueprint as its Action, with the layer's slot.
"""

from bpy.types import Object

from ...core.model.channels import TRACK_OF
from . import blueprints
from .fcurves import ADDRESS

_KEPT_OF_NAME = 50  # characters; Blender shortens a slot's name, and numbers one that repeats


def is_on(player: Object | None) -> bool:
    return bool(player and player.animation_data and player.animation_data.action)


def begin(text: Object) -> None:
    text.texturge.player.animation_data_create().action = text.texturge.blueprint
    follow(text)


def end(text: Object) -> None:
    player = text.texturge.player
    if is_on(player):
        player.animation_data.action = None
        player.property_unset("texturge")


def follow(text: Object) -> None:
    """Keep the player on the active layer's curves, and new curves in their track's group."""
    action, player = text.texturge.blueprint, text.texturge.player
    layer = blueprints.active_layer(action)
    slot = blueprints.slot_of(layer) if layer else None
    if player.animation_data.action != action or layer is None or slot is None:
        end(text)
        return
    if player.animation_data.action_slot != slot:
        player.animation_data.action_slot = slot
    if layer.name and not slot.name_display.startswith(layer.name[:_KEPT_OF_NAME]):
        slot.name_display = layer.name
    if player.texturge.tracks.name != layer.name:  # the animation editors show it beside each channel
        player.texturge.tracks.name = layer.name
    bag = blueprints.bag_of(layer)
    if bag is None:
        return
    labels = {path: TRACK_OF[channel].label for channel, (path, _) in ADDRESS.items()}
    for fcurve in list(bag.fcurves):
        label = labels.get(fcurve.data_path)
        if label and getattr(fcurve.group, "name", "") != label:
            fcurve.group = bag.groups.get(label) or bag.groups.new(label)
