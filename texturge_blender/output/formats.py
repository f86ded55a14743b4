"""Blender's settings for each kind of output."""

from bpy.types import Scene

from ..blender import compat
from . import still_name
from .target import Output

# Container, video codec and audio codec.
_VIDEO = {".mp4": ("MPEG4", "H264", "AAC"), ".webm": ("WEBM", "WEBM", "OPUS"), ".mov": ("QUICKTIME", "PRORES", "PCM")}


def for_pictures(scene: Scene, output: Output, temporary: bool = False) -> None:
    settings = scene.render.image_settings
    compat.set_file_format(settings, "OPEN_EXR" if output.kind == ".exr" else "PNG")
    settings.color_mode, settings.color_depth = "RGBA", "16" if output.kind == ".exr" else "8"
    settings.compression = 12 if temporary else 15


def for_video(scene: Scene, output: Output, with_sound: bool = False) -> None:
    settings, ffmpeg = scene.render.image_settings, scene.render.ffmpeg
    compat.set_file_format(settings, "FFMPEG")
    ffmpeg.format, ffmpeg.codec, audio = _VIDEO[output.kind]
    ffmpeg.audio_codec = audio if with_sound else "NONE"
    if output.kind == ".mov":
        ffmpeg.ffmpeg_prores_profile = "4444"
    else:
        ffmpeg.constant_rate_factor, ffmpeg.ffmpeg_preset, ffmpeg.gopsize = "PERC_LOSSLESS", "GOOD", 48
    settings.color_mode = "RGBA" if output.has_alpha else "RGB"


def literal(path: str) -> str:
    """Blender reads braces in an output path as variables."""
    return path.replace("{", "{{").replace("}", "}}")


def for_stock_render(scene: Scene, output: Output, with_sound: bool) -> None:
    if output.is_video:
        for_video(scene, output, with_sound)
    else:
        for_pictures(scene, output)
    if output.is_still:
        still_name.set_path(scene, literal(output.path.stem), output.path.suffix)
    else:
        scene.render.filepath = "//" + literal(output.path.name)
