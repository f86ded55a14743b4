"""What a movie is to be, and whether it can be."""

from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from ...core.model.errors import TexturgeError, unknown
from .coding import Coding
from .encoders import ENCODERS, QUALITIES, Encoder
from .footage import Footage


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
    pixel_aspect: Fraction = Fraction(1)

    @property
    def keeps_alpha(self) -> bool:
        return self.has_alpha and self.kind != ".mp4"

    @property
    def encoder(self) -> Encoder:
        return ENCODERS[self.kind, "title"][self.quality]

    @property
    def coding(self) -> Coding:
        return Coding(("yuva" if self.keeps_alpha else "yuv") + ("444p10le" if self.kind == ".mov" else "420p"))

    def check(self) -> list[str]:
        """Raises for what cannot be written. Returns remarks on what will be changed or left out."""
        if self.quality not in QUALITIES:
            raise unknown("quality", self.quality, QUALITIES)
        if self.kind == ".mp4" and (self.size[0] % 2 or self.size[1] % 2):
            raise TexturgeError("An MP4 needs an even width and height. Change --size.")
        return []
