"""What a movie is to be, and whether it can be."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from pathlib import Path

from av.video.reformatter import ColorRange

from ...core.model.errors import TexturgeError, unknown
from .carrying import treatments
from .coding import BT709, Coding
from .encoders import ENCODERS, QUALITIES, Encoder
from .footage import TAGGED, Footage
from .orientation import Orientation

_LONGEST_SIDE = {".mp4": 16_384, ".webm": 16_384, ".mov": 65_534, ".gif": 65_535, ".webp": 16_383}
_FASTEST_RATE = {".gif": 50, ".webp": 90}  # browsers slow down what is faster
_CHROMA = {(1, 1): "444", (2, 1): "422"}
_UNSEEN_STRETCH = Fraction(1, 100)


@dataclass(frozen=True)
class Movie:
    """Everything about an output but its pictures and its path."""

    kind: str  # ".mp4", ".webm", ".mov", ".gif" or ".webp"
    size: tuple[int, int]  # of the pictures. Footage of another size is fitted into it.
    rate: Fraction
    quality: str = "good"
    has_alpha: bool = True
    loops: bool = False  # seamlessly. GIF and WebP repeat in any case.
    sound: Path | None = None  # a WAV of the scene's own sound, from time 0
    footage: Footage | None = None
    pixel_aspect: Fraction = Fraction(1)  # where the movie has its footage's size, that has the last word

    @property
    def video(self) -> Footage | None:
        return self.footage if self.footage and self.footage.kind == "video" else None

    @property
    def still(self) -> Footage | None:
        return self.footage if self.footage and self.footage.kind == "still" else None

    @property
    def is_animation(self) -> bool:
        return self.kind in (".gif", ".webp")

    @property
    def upright_aspect(self) -> Fraction:
        return self.footage.pixel_aspect if self.footage and self.footage.size == self.size else self.pixel_aspect

    @property
    def orientation(self) -> Orientation:
        """That of the movie's stored frames. Browsers ignore a WebM's, so there the pixels are turned."""
        if self.video and self.video.size == self.size and self.kind in TAGGED:
            return self.video.picture.orientation
        return Orientation()

    @cached_property
    def keeps_alpha(self) -> bool:
        is_covered = self.video or (self.still and not self.still.picture.coding.has_alpha)
        return self.has_alpha and self.kind != ".mp4" and not is_covered

    @cached_property
    def coding(self) -> Coding:
        """Of an MP4, a WebM or a MOV."""
        is_prores = self.kind == ".mov"
        if not self.video:
            return Coding(("yuva" if self.keeps_alpha else "yuv") + ("444p10le" if is_prores else "420p"))
        source = self.video.picture.coding
        chroma = "420" if source.is_rgb or source.is_gray else _CHROMA.get(source.chroma_step, "420")
        if is_prores:
            chroma = "444" if source.is_rgb or chroma == "444" else "422"
        # The VP9 encoder in PyAV's wheels is built for 8 bits alone.
        is_deep = is_prores or (self.kind == ".mp4" and (source.is_hdr or source.depth > 8))
        coding = source._replace(format=f"yuv{chroma}p{'10le' * is_deep}")
        if source.is_rgb:
            return coding._replace(matrix=BT709, range=ColorRange.MPEG)
        if self.video.size != self.size or self.orientation != self.video.picture.orientation:
            # Players guess a missing matrix from the size, and would now guess another.
            coding = coding._replace(matrix=source.assumed(self.video.picture.size).matrix)
        return coding._replace(range=ColorRange.MPEG) if is_prores else coding

    @cached_property
    def encoder(self) -> Encoder:
        if not self.video or (self.kind == ".mov" and self.coding.chroma_step == (1, 1)):
            return ENCODERS[self.kind, "title"][self.quality]
        encoder = ENCODERS[self.kind, "hdr" if self.video.picture.coding.is_hdr else "footage"][self.quality]
        if "x265-params" in encoder.options:
            parameters = encoder.options["x265-params"] + self.video.picture.mastering
            return encoder._replace(options=encoder.options | {"x265-params": parameters})
        return encoder

    def check(self) -> list[str]:
        """Raises for what cannot be written. Returns remarks on what will be changed or left out."""
        if self.kind not in _LONGEST_SIDE:
            raise unknown("kind of movie", self.kind, _LONGEST_SIDE)
        if self.quality not in QUALITIES:
            raise unknown("quality", self.quality, QUALITIES)
        self._check_size()
        if self.footage and self.footage.stored and self.footage.stored.coding.is_hdr:
            if self.still:
                raise TexturgeError(f"{self.footage.path.name} is an HDR still. Convert it to sRGB first.")
            if self.kind not in TAGGED:
                raise TexturgeError(
                    f"{self.footage.path.name} is HDR, and the {self.kind} file would not be. Write .mp4 or .mov."
                )
        plans = treatments(self.footage, self.kind, bool(self.sound)) if self.footage else []
        return [plan.remark for plan in plans if plan.remark] + self._picture_remarks()

    def _check_size(self) -> None:
        width, height = self.size
        if max(self.size) > _LONGEST_SIDE[self.kind]:
            raise TexturgeError(
                f"A {self.kind} file has at most {_LONGEST_SIDE[self.kind]} pixels a side. Give a smaller --size."
            )
        if self.kind not in TAGGED and abs(self.upright_aspect - 1) > _UNSEEN_STRETCH:
            raise TexturgeError(
                f"The picture's pixels are not square, and would look squeezed in a {self.kind} file. "
                f"Give --size {round(width * self.upright_aspect / 2) * 2}x{height}, or write .mp4 or .mov."
            )
        if self.kind == ".mp4":
            steps = self.orientation.turned(self.coding.chroma_step)
            if width % steps[0] or height % steps[1]:
                raise TexturgeError(
                    f"An MP4 cannot be {width}x{height}: its width and height must be even. "
                    f"Give --size {width + width % 2}x{height + height % 2}, or write .webm or .mov."
                )

    def _picture_remarks(self) -> list[str]:
        remarks = []
        if self.is_animation:
            if self.sound:
                remarks.append(f"A {self.kind} file has no sound, so the scene's is left out.")
            if self.rate > _FASTEST_RATE[self.kind]:
                fastest = _FASTEST_RATE[self.kind]
                remarks.append(f"A {self.kind} file shows at most {fastest} frames a second, so some are left out.")
        if self.video:
            source, name = self.video.picture.coding, self.video.path.name
            if source.has_alpha:
                remarks.append(f"The movie is opaque: any transparency of {name} is left out.")
            if not self.is_animation and source.depth > self.coding.depth:
                remarks.append(f"The {source.depth} bits of {name} become {self.coding.depth}.")
        return remarks
