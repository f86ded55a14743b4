"""What an output's name asks for: a video, numbered frames or one still."""

import re
from dataclasses import dataclass
from pathlib import Path

from ..core.formats.files import check_writable
from ..core.model.errors import TexturgeError

_VIDEOS, _IMAGES = (".mp4", ".webm", ".mov"), (".png", ".exr")
_NUMBER = re.compile(r"#+(?=[^#]*$)")


@dataclass(frozen=True)
class Output:
    path: Path

    def __post_init__(self) -> None:
        if self.kind not in (*_VIDEOS, *_IMAGES):
            raise TexturgeError(
                f"Cannot tell what to write to {self.path}. End its name in {', '.join((*_VIDEOS, *_IMAGES))}; "
                "for frames, use a name such as frames/####.png."
            )

    @property
    def kind(self) -> str:
        return self.path.suffix.lower()

    @property
    def is_video(self) -> bool:
        return self.kind in _VIDEOS

    @property
    def is_still(self) -> bool:
        return not self.is_video and "#" not in self.path.name

    @property
    def has_alpha(self) -> bool:
        return self.kind != ".mp4"

    def frame(self, number: int) -> Path:
        return self.path.with_name(_NUMBER.sub(lambda marks: f"{number:0{len(marks[0])}}", self.path.name))

    def files(self, frames: range) -> list[Path]:
        return [self.path] if self.is_video else [self.frame(number) for number in frames]

    @property
    def blend(self) -> Path:
        """Where --save-blend puts the scene."""
        stem = self.path.stem if self.is_video else _NUMBER.sub("", self.path.stem).strip("_-. ")
        return self.path.with_name(f"{stem or self.path.absolute().parent.name or 'title'}.blend")

    def check_writable(self) -> None:
        """Fail before the work, not after it, and leave nothing behind."""
        check_writable(self.path)

    def check_size(self, width: int, height: int) -> None:
        if self.kind in (".mp4", ".webm") and (width % 2 or height % 2):
            raise TexturgeError(f"{self.kind} needs an even width and height, not {width}x{height}. Change --size.")
