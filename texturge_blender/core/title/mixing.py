"""Mix a sound for each glyph into one track."""

from collections.abc import Callable

import numpy as np

from ..animation import seeded
from ..model import limits
from ..model.arrays import Samples
from ..model.errors import TexturgeError
from ..model.settings import Sound
from ..text import characters
from .motion import Event

RATE = 48_000
_LONGEST = 5 * RATE  # of one glyph's sound
_STARTS_PER_SECOND = 200  # glyphs that appear closer together make one sound
_BLIP_HERTZ = 660
_BLIP_ATTACK = 2000  # per second
_BLIP_DECAY = 110  # per second


def blip() -> Samples:
    time = np.arange(RATE // 20) / RATE
    return np.sin(2 * np.pi * _BLIP_HERTZ * time) * np.exp(-time * _BLIP_DECAY) * np.minimum(time * _BLIP_ATTACK, 1)


def _chosen(sounds: tuple[Sound, ...], cluster: str) -> list[Sound]:
    """The sounds that fit a glyph most closely: one that lists it, else one for its class, else one for all."""
    listing = [one for one in sounds if one.characters == "listed" and cluster in one.listed]
    by_class = [
        one for one in sounds if one.characters in characters.CLASSES and characters.is_in(one.characters, cluster)
    ]
    return listing or by_class or [one for one in sounds if one.characters == "all" and not cluster.isspace()]


def mixed(events: list[Event], sounds: tuple[Sound, ...], load: Callable[[str], Samples]) -> Samples:
    """Mono samples at RATE from time 0. Of several sounds that fit a glyph, the seed picks one."""
    sounding = {
        round(one.seconds * _STARTS_PER_SECOND): one
        for one in events
        if one.kind == "glyph" and _chosen(sounds, one.name)
    }
    last = max((event.seconds for event in sounding.values()), default=0)
    if last > limits.SOUND_SECONDS:
        raise TexturgeError(f"The typing sound would last over {limits.SOUND_SECONDS // 60} minutes. Split the text.")
    samples = {one.file: (load(one.file) if one.file else blip())[:_LONGEST] for one in sounds}
    track = np.zeros(int(last * RATE) + 2 * _LONGEST + 2, np.float32)
    end = 1
    draws = seeded.uniform(sum(one.seed for one in sounds), np.arange(len(sounding))[:, None], np.arange(3))
    for event, (pick, pitch, loudness) in zip(sounding.values(), draws, strict=True):
        fitting = _chosen(sounds, event.name)
        sound = fitting[int(pick * len(fitting))]
        source = samples[sound.file]
        start = max(round(event.seconds * RATE), 0)
        speed = 1 + sound.variation * (2 * pitch - 1)
        played = np.interp(np.arange(0, len(source), speed), np.arange(len(source)), source)
        track[start : start + len(played)] += played * sound.volume * (1 - sound.variation * loudness)
        end = max(end, start + len(played))
    return track[:end] / max(np.abs(track).max(), 1)
