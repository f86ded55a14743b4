import bpy
from bpy.types import Scene

import texturge_blender as texturge
from studio import main, new_scene
from texturge_blender import ready
from texturge_blender.blender import compat

# Place, size, watts and colour of each soft box.
LIGHTS = [
    ((-3.6, 2.6, 3.6), 3.0, 75, (1.0, 0.95, 0.88)),
    ((4.0, -2.0, 1.0), 3.0, 70, (1.0, 0.8, 0.6)),
    ((1.0, 4.0, 0.5), 3.0, 70, (1.0, 1.0, 1.0)),
    ((0.0, -4.0, -1.0), 4.0, 40, (1.0, 0.6, 0.3)),
]


def build(size: tuple[int, int]) -> Scene:
    """An ordinary extruded, bevelled text object in an ordinary metal, tumbling in with motion blur."""
    scene = new_scene(size, (0.006, 0.006, 0.01))
    scene.cycles.max_bounces = 4
    scene.cycles.samples = 48
    scene.cycles.scrambling_distance = 1
    scene.render.use_motion_blur = scene.cycles.use_denoising = True
    bpy.ops.object.camera_add(location=(0, -1, 5), rotation=(0.197, 0, 0))
    scene.camera = bpy.context.object
    for place, extent, watts, color in LIGHTS:
        bpy.ops.object.light_add(type="AREA", location=place)
        light = bpy.context.object
        light.rotation_euler = light.location.to_track_quat("Z", "Y").to_euler()
        light.data.size = extent
        light.data.energy = watts
        light.data.color = color

    gold = bpy.data.materials.new("Gold")
    inputs = compat.node_tree_of(gold).nodes["Principled BSDF"].inputs
    inputs["Base Color"].default_value = (1.0, 0.62, 0.2, 1.0)
    inputs["Metallic"].default_value = 1.0
    inputs["Roughness"].default_value = 0.33

    bpy.ops.object.text_add(rotation=(0, -0.32, 0))
    text = bpy.context.object
    text.data.body = "GOLD"
    text.data.align_x = text.data.align_y = "CENTER"
    text.data.space_character = 1.06
    text.data.size = 1.45
    text.data.extrude = 0.12
    text.data.bevel_depth = 0.02
    text.data.materials.append(gold)
    ready.set_font(text, None)
    text.texturge.typography.axes = "wght=800"
    texturge.animate(
        text,
        intro="tumble-in",
        default="float",
        outro="flip-out",
        hold=0.8,
        parameters={"intro.distance": 2.5, "default.intensity": 0.5},
    )
    ready.fit_range(scene, [text])
    return scene


if __name__ == "__main__":
    main(build)
