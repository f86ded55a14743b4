"""Every encoder's settings, in FFmpeg's own names, so that a benchmark can give a peer the same."""

from typing import NamedTuple

import av


class Encoder(NamedTuple):
    """A codec and its options."""

    codec: str
    options: dict[str, str]

    @property
    def arguments(self) -> list[str]:
        """As the ffmpeg program takes them."""
        return ["-c:v", self.codec, *(word for name, value in self.options.items() for word in (f"-{name}:v", value))]


def _x264_flat(quantizer: int) -> Encoder:
    # Most of a title's frame is plain and still, so looking ahead and searching for motion cost much and gain little.
    tools = "cabac=1:partitions=i4x4:subme=1:deblock=0,0"
    return Encoder("libx264", {"preset": "ultrafast", "qp": str(quantizer), "x264-params": tools})


def _x264(preset: str, crf: int) -> Encoder:
    return Encoder("libx264", {"preset": preset, "crf": str(crf)})


def _x265(preset: str, crf: int) -> Encoder:
    return Encoder("libx265", {"preset": preset, "crf": str(crf), "x265-params": "log-level=none"})


def _vp9(deadline: str, speed: int, crf: int) -> Encoder:
    options = {"deadline": deadline, "cpu-used": str(speed), "crf": str(crf), "b": "0", "row-mt": "1"}
    # Looking ahead takes hundreds of megabytes at 1080p, and the quick mode makes little use of it.
    return Encoder("libvpx-vp9", options | ({"lag-in-frames": "0"} if deadline == "realtime" else {}))


def _webp(lossless: bool, quality: int, effort: int) -> Encoder:
    return Encoder(
        "libwebp", {"lossless": str(int(lossless)), "quality": str(quality), "compression_level": str(effort)}
    )


QUALITIES = ("draft", "good", "best")
_VP9 = (_vp9("realtime", 8, 30), _vp9("realtime", 7, 16), _vp9("good", 3, 12))
_PRORES_4444 = (Encoder("prores_aw", {"profile": "4", "vendor": "apl0"}),) * 3
_PRORES_422_HQ = (Encoder("prores_aw", {"profile": "3", "vendor": "apl0"}),) * 3
_GIF = (Encoder("gif", {"gifflags": "0", "global_palette": "0"}),) * 3

# By the output's suffix and what it shows, and then by quality. "footage" is video, and "hdr" is HDR video.
ENCODERS: dict[tuple[str, str], dict[str, Encoder]] = {
    use: dict(zip(QUALITIES, encoders, strict=True))
    for use, encoders in {
        (".mp4", "title"): (_x264_flat(28), _x264_flat(18), _x264("medium", 12)),
        (".mp4", "footage"): (_x264("ultrafast", 23), _x264("veryfast", 18), _x264("medium", 15)),
        (".mp4", "hdr"): (_x265("ultrafast", 24), _x265("superfast", 18), _x265("medium", 15)),
        (".webm", "title"): _VP9,
        (".webm", "footage"): _VP9,
        (".mov", "title"): _PRORES_4444,
        (".mov", "footage"): _PRORES_422_HQ,
        (".mov", "hdr"): _PRORES_422_HQ,
        (".gif", "title"): _GIF,
        (".gif", "footage"): _GIF,
        (".webp", "title"): (_webp(False, 75, 0), _webp(True, 20, 1), _webp(True, 75, 4)),
        (".webp", "footage"): (_webp(False, 70, 0), _webp(False, 88, 2), _webp(False, 96, 4)),
    }.items()
}
SOUND_CODECS = {".mp4": "aac", ".webm": "libopus", ".mov": "pcm_s24le"}
SOUND_BITS_PER_CHANNEL = 96_000  # a second


def encode_alone(frame: av.VideoFrame, encoder: Encoder) -> bytes:
    """A frame of any size, with an encoder of its own."""
    context = av.CodecContext.create(encoder.codec, "w")
    assert isinstance(context, av.VideoCodecContext)
    context.width, context.height, context.pix_fmt = frame.width, frame.height, frame.format.name
    context.options, context.thread_count = dict(encoder.options), 1
    return bytes((context.encode(frame) + context.encode(None))[0])
