"""A Blender without Texturge: stock_blender.py render FILE STEP, or stock_blender.py encode FILE FRAMES VIDEO."""

import sys
import time
from pathlib import Path

import bpy


def render(step: int) -> None:
    """Render every so many frames, and print the seconds that the others would have added."""
    scene = bpy.context.scene
    scene.frame_step = step
    frames = range(scene.frame_start, scene.frame_end + 1)
    written: list[float] = []
    bpy.app.handlers.render_post.append(lambda *_: written.append(time.perf_counter()))
    bpy.ops.render.render(animation=True)
    bpy.app.handlers.render_post.clear()
    # The first frame also pays for starting Cycles, which a whole render does only once.
    each = (written[-1] - written[0]) / (len(written) - 1)
    print(f"Left out: {each * (len(frames) - len(written))}")


def encode(frames: Path, video: Path) -> None:
    """Write finished frames with the file's own video settings, as its whole render would have."""
    scene = bpy.context.scene
    first, *others = sorted(frames.glob("*.png"))
    strip = scene.sequence_editor_create().strips.new_image("Frames", str(first), 1, scene.frame_start)
    for path in others:
        strip.elements.append(path.name)
    scene.view_settings.view_transform = "Standard"
    scene.render.use_sequencer, scene.render.dither_intensity, scene.render.filepath = True, 0, str(video)
    bpy.ops.render.render(animation=True)


if __name__ == "__main__":
    job, file, *arguments = sys.argv[1:]
    bpy.ops.wm.open_mainfile(filepath=file)
    if job == "render":
        render(int(arguments[0]))
    else:
        encode(*map(Path, arguments))
