"""Hand tweaks stay with their characters while the rest of the text is retyped."""

import difflib
import itertools
import re
from dataclasses import replace

import numpy as np

from ..model.arrays import GlyphFloats, Integers
from ..model.settings import Tweak
from ..text.glyph_run import GlyphRun
from .schedule import AnimatedGlyphs

# Changes of up to this many characters are compared by characters, then by words, and beyond that by lines.
_BY_CHARACTER = 400
_BY_WORD = 20_000


def _alike(first: str, second: str) -> int:
    """How many characters they begin with in common."""
    pairs = enumerate(zip(first, second, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(first), len(second)))


def _match(old: str, new: str, found: Integers, old_at: int = 0, new_at: int = 0) -> None:
    """Note in `found` where each character of `old` is in `new`."""
    size = max(len(old), len(new))
    if size > _BY_WORD:
        token = r"[^\n]*\n|[^\n]+"
    elif size > _BY_CHARACTER:
        token = r"\w{1,40}|\s+|."
    else:
        token = r"(?s)."
    tokens = [re.findall(token, text) for text in (old, new)]
    old_starts, new_starts = ([0, *itertools.accumulate(map(len, one))] for one in tokens)
    for a, b, length in difflib.SequenceMatcher(None, tokens[0], tokens[1], size > _BY_CHARACTER).get_matching_blocks():
        count = old_starts[a + length] - old_starts[a]
        found[old_at + old_starts[a] :][:count] = new_at + new_starts[b] + np.arange(count)


def followed(tweaks: tuple[Tweak, ...], old: str, new: str) -> list[Tweak | None]:
    """Tweaks that were made on `old`, on `new`. None for one whose characters are gone."""
    if old == new or not tweaks:
        return list(tweaks)
    found = np.full(len(old), -1)
    head = tail = 0
    if max(len(old), len(new)) > _BY_CHARACTER:
        head = _alike(old, new)
        tail = _alike(old[head:][::-1], new[head:][::-1])
        found[:head] = np.arange(head)
        found[len(old) - tail :] = np.arange(len(new) - tail, len(new))
    _match(old[head : len(old) - tail], new[head : len(new) - tail], found, head, head)
    kept = (found[tweak.first : tweak.first + tweak.count] for tweak in tweaks)
    places = (indices[indices >= 0].tolist() for indices in kept)
    return [
        replace(tweak, first=place[0], count=place[-1] - place[0] + 1) if place else None
        for tweak, place in zip(tweaks, places, strict=True)
    ]


def tweaked(
    glyphs: AnimatedGlyphs, tweaks: tuple[Tweak, ...], stage: str, run: GlyphRun, source: Integers
) -> AnimatedGlyphs:
    """`source` has the typed index of each of the run's characters."""
    own = [tweak for tweak in tweaks if tweak.stage in ("all", stage)]
    if not own:
        return glyphs
    typed = source[run.starts]
    delay = np.zeros(len(run))
    skip = np.zeros(len(run), bool)
    changes: dict[str, tuple[GlyphFloats, GlyphFloats]] = {}
    for tweak in own:
        chosen = slice(*np.searchsorted(typed, (tweak.first, tweak.first + tweak.count)))
        delay[chosen] += tweak.delay
        skip[chosen] |= tweak.skip
        if tweak.add or tweak.multiply != 1:
            factor, added = changes.setdefault(tweak.channel, (np.ones_like(delay, "f4"), np.zeros_like(delay, "f4")))
            factor[chosen] *= tweak.multiply
            added[chosen] = added[chosen] * tweak.multiply + tweak.add
    return replace(glyphs, delay=delay, skip=skip, tweaks=changes)
