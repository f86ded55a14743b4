"""The ten tracks and their 25 channels."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
# Channel name to values that broadcast to (times, glyphs). A channel that is missing is at rest.
States = dict[str, Any]

# A time this close to a key, a leg or a start has reached it.
EPSILON = 1e-6


@dataclass(frozen=True)
class Track:
    name: str
    components: str
    rest: float
    description: str

    @property
    def label(self) -> str:
        return self.name.replace("_", " ").title()

    @property
    def channels(self) -> tuple[str, ...]:
        return tuple(f"{self.name}.{part}" for part in self.components) or (self.name,)

    @property
    def is_color(self) -> bool:
        return self.components == "rgba"

    def new_key(self, blend: str) -> float:
        """The value of the first key when this track is added to a layer."""
        if blend == "additive":
            return 0.0
        if blend == "multiply":
            return 0.0 if self.is_color else 1.0
        return 1.0 if self.name == "color" else self.rest


TRACKS = {
    track.name: track
    for track in (
        Track("opacity", "", 1.0, "How solid the glyph is, from 0 to 1"),
        Track("letter_spacing", "", 0.0, "Gap after the glyph, in em"),
        Track("rotation", "xyz", 0.0, "Turn about the pivot, in degrees counter-clockwise"),
        Track("translation", "xyz", 0.0, "Offset from the resting place, in em"),
        Track("scale", "xyz", 1.0, "Size about the pivot"),
        Track("shear", "xy", 0.0, "Slant about the pivot"),
        Track("pivot", "xy", 0.5, "Centre of scale, shear and rotation, as a share of the anchor box"),
        Track("shadow_offset", "xy", 0.0, "Offset of the drop shadow, in em"),
        Track("color", "rgba", 0.0, "Tint; its alpha is the tint's share of the colour"),
        Track("shadow_color", "rgba", 0.0, "Colour and alpha of the drop shadow"),
    )
}
TRACK_OF = {channel: track for track in TRACKS.values() for channel in track.channels}
REST = {channel: track.rest for channel, track in TRACK_OF.items()}
COLOR_CHANNELS = frozenset(channel for channel, track in TRACK_OF.items() if track.is_color)


def value(states: States, channel: str) -> Any:
    return states.get(channel, REST[channel])
