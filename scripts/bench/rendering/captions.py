"""Captions over footage and with alpha, beside FFmpeg with libass."""

from collections.abc import Iterator
from pathlib import Path

from . import libass
from .measure import COLUMNS, EXACT_RGB, FRAME_NAMES, H264_FOOTAGE, Result, ffmpeg, result, run, texturge, timed
from .workshop import FPS, Workshop

_CLIP_SECONDS = 10
_GRAIN = 3
_SMALL = (640, 360)
_MINUTE = 60
# PSNR is of the opening, since lossless frames take several times as long as the job itself.
_COMPARED_SECONDS = 2
_PRORES = ("-c:v", "prores_aw", "-profile:v", "4")
_OWN, _PEER = "Texturge", "FFmpeg with libass"


def _opening(seconds: int) -> tuple[str, str]:
    """The options that render only the first frames, and at least those that are compared."""
    return "--shard", f"1/{max(seconds // (2 * _COMPARED_SECONDS), 1)}"


class _Over:
    """One job of captions over footage, which either tool can be given."""

    def __init__(self, shop: Workshop, size: tuple[int, int], seconds: int, look: libass.Look, grain: int) -> None:
        self._room = room = shop.room(f"over-{size[1]}-{seconds}")
        self._footage, self._size = room / "footage.mp4", size
        clip = shop.footage(size, shop.amount(_CLIP_SECONDS, 2), grain)
        run(ffmpeg("-stream_loop", -1, "-i", clip, "-t", seconds, "-c", "copy", self._footage))
        self._compared = FPS * shop.amount(_COMPARED_SECONDS, 1)
        cues = libass.speech(seconds, look)
        self._cues, self._opening = libass.write_vtt(room / "all.vtt", cues), _opening(seconds)
        self._filter = libass.captions(shop, room / "all.ass", size, cues, look)
        self._options = look.options

    def _paths(self, name: str) -> tuple[Path, Path]:
        frames = self._room / f"{name}-frames"
        frames.mkdir()
        return self._room / name / "captioned.mp4", frames

    def _write_lossless(self, frames: Path, graph: str, *inputs: object) -> None:
        png = ("-frames:v", self._compared, "-pix_fmt", "rgb24", "-compression_level", 1, frames / "%04d.png")
        run(ffmpeg("-i", self._footage, *inputs, "-filter_complex", f"{graph},{EXACT_RGB}", *png))

    def by_texturge(self, memory: list[int] | None = None) -> Result:
        video, frames = self._paths("own")
        command = texturge("captions", self._cues, *self._options, "--over", self._footage, "-o", video)
        seconds = timed(video.parent, command, memory=memory)
        # --over writes only video. So its lossless frames are its PNG captions, laid over the footage as by an editor.
        clear, size = self._room / "clear", "{}x{}".format(*self._size)
        run(texturge("captions", self._cues, *self._options, *self._opening, "--size", size, "-o", clear / "####.png"))
        graph = "[1:v]scale=out_color_matrix=bt709:flags=accurate_rnd,format=yuva420p[text];[0:v][text]overlay"
        self._write_lossless(frames, graph, "-framerate", FPS, "-pattern_type", "glob", "-i", clear / FRAME_NAMES)
        return result(seconds, video, frames, self._compared)

    def by_ffmpeg(self, memory: list[int] | None = None) -> Result:
        video, frames = self._paths("peer")
        output = (*H264_FOOTAGE.arguments, "-c:a", "copy", "-movflags", "+faststart", video)
        seconds = timed(video.parent, ffmpeg("-i", self._footage, "-vf", self._filter, *output), memory=memory)
        self._write_lossless(frames, self._filter)
        return result(seconds, video, frames, self._compared)


def captions_over(shop: Workshop) -> Iterator[str]:
    seconds = shop.amount(_CLIP_SECONDS, 2)
    job = _Over(shop, shop.size, seconds, libass.SOCIAL, _GRAIN)
    own, peer = job.by_texturge(), job.by_ffmpeg()
    yield f"Social captions over {seconds} s of footage; PSNR of the first {_COMPARED_SECONDS} s | {COLUMNS}"
    yield f"{_OWN} | {own.cells(own)}"
    yield f"{_PEER} | {peer.cells(own)}"


def captions_alpha(shop: Workshop) -> Iterator[str]:
    room, look, seconds = shop.room("alpha"), libass.PLAIN, shop.amount(_MINUTE, 2)
    cues, compared = libass.speech(seconds, look), FPS * shop.amount(_COMPARED_SECONDS, 1)

    video, frames = room / "own" / "captions.mov", shop.room("alpha/own-frames")
    options = (*look.options, *shop.size_option)
    took = timed(video.parent, texturge("captions", libass.write_vtt(room / "all.vtt", cues), *options, "-o", video))
    run(texturge("captions", room / "all.vtt", *options, *_opening(seconds), "-o", frames / "####.png"))
    own = result(took, video, frames, compared)

    video, frames = room / "peer" / "captions.mov", shop.room("alpha/peer-frames")
    # Drawing in the encoder's own pixel format spares FFmpeg a conversion of every frame.
    clear = f"color=black@0:s={shop.size_option[1]}:r={FPS}:d={cues[-1][-1].end}"
    drawn = libass.captions(shop, room / "all.ass", shop.size, cues, look) + ":alpha=1"
    took = timed(video.parent, ffmpeg("-f", "lavfi", "-i", f"{clear},format=yuva444p10le,{drawn}", *_PRORES, video))
    run(ffmpeg("-f", "lavfi", "-i", f"{clear},format=rgba,{drawn}", "-frames:v", compared, frames / "%04d.png"))
    peer = result(took, video, frames, compared)

    yield f"{seconds} s of captions as ProRes 4444 with alpha; PSNR of the first {_COMPARED_SECONDS} s | {COLUMNS}"
    yield f"{_OWN} | {own.cells(own)}"
    yield f"{_PEER} | {peer.cells(own)}"


def long_footage(shop: Workshop) -> Iterator[str]:
    yield (
        f"Captions over footage; PSNR of the first {_COMPARED_SECONDS} s | By | {COLUMNS}"
        " | Seconds a minute | Peak memory, MB"
    )
    small = shop.size if shop.is_tiny else _SMALL
    # FFmpeg is spared the hour, which would only repeat its six minutes.
    for size, seconds, grain, has_peer in (
        (shop.size, shop.amount(_MINUTE, 2), _GRAIN, True),
        (small, shop.amount(6 * _MINUTE, 3), 0, True),
        (small, shop.amount(60 * _MINUTE, 5), 0, False),
    ):
        job = _Over(shop, size, seconds, libass.PLAIN, grain)
        memory: dict[str, list[int]] = {_OWN: [], _PEER: []}
        results = {_OWN: job.by_texturge(memory[_OWN])}
        if has_peer:
            results[_PEER] = job.by_ffmpeg(memory[_PEER])
        minutes = seconds / _MINUTE
        for tool, found in results.items():
            yield (
                f"{minutes:.2g} min at {size[0]}x{size[1]} | {tool} | {found.cells(results[_OWN])}"
                f" | {found.seconds / minutes:.2f} | {max(memory[tool], default=0) / 1e6:.0f}"
            )
