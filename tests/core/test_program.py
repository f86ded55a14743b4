import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from texturge_blender.core import presets, seeded
from texturge_blender.core.model import DIRECTIONS, Blueprint, Stage
from texturge_blender.core.pose import Poser
from texturge_blender.core.program import Program
from texturge_blender.core.run import GLYPH, GlyphRun
from texturge_blender.core.table import Grid, compact


def run_of(text):
    glyphs = np.zeros(len(text), GLYPH)
    glyphs["start"] = glyphs["origin"][:, 0] = np.arange(len(text))
    glyphs["shape"], glyphs["ink"] = [not character.isspace() for character in text], (0.1, 0.6)
    return GlyphRun(text, glyphs)


STAGE = st.none() | st.builds(
    Stage, st.sampled_from(presets.names()), direction=st.sampled_from(DIRECTIONS), loops=st.integers(1, 3)
)
PROGRAMS = st.builds(
    lambda intro, default, outro, text, hold: Program(
        presets.copied_into(Blueprint((), intro, default, outro)), run_of(text), hold
    ),
    *(STAGE, STAGE, STAGE, st.text("ab ", min_size=1, max_size=8), st.sampled_from([None, 0, 0.05, 1])),
)


@given(PROGRAMS)
def test_many_times_at_once_equal_one_at_a_time(program):
    times = np.linspace(-0.5, program.duration + 0.5, 23)
    for channel, values in program.evaluate(times).items():
        singly = [program.states_at(time)[channel] for time in times]
        np.testing.assert_allclose(np.broadcast_to(values, np.shape(singly)), singly, atol=1e-4)


@given(PROGRAMS)
def test_nothing_changes_outside_the_moving_span(program):
    for edge, outward in zip(program.moving, (-1, 1), strict=True):
        if np.isfinite(edge):
            np.testing.assert_equal(program.states_at(edge + 0.01 * outward), program.states_at(edge + 9 * outward))


@given(PROGRAMS)
def test_a_compact_table_shows_what_a_dense_one_would(program):
    poser, grid = Poser(program), Grid(-5.0, 1.0, 300)
    table = compact(grid, poser.slots, lambda frames: poser.rows(frames / 24))
    sample, slot = np.mgrid[: grid.count, : poser.slots]
    rows = sample * poser.slots + slot
    if table.page:
        base, low, high = table.columns["directory"][sample // table.page * poser.slots + slot].T.astype(int)
        rows = np.clip(base.T + sample, low.T, high.T)
    expected = poser.rows(grid.frames / 24)
    shown = expected["shape"][..., 0] > 0
    assert np.array_equal(table.columns["shape"][rows], expected["shape"])
    for name, column in expected.items():
        np.testing.assert_allclose(table.columns[name][rows][shown], column[shown], atol=1e-5)


def test_seeds_give_the_same_numbers_everywhere():
    # The first output of SplitMix64 from state 0 is 0xE220A8397B1DCDAF.
    assert seeded.uniform(0)[0] == pytest.approx(0xE220A8397B1DCDAF / 2**64, abs=1e-15)
    assert sorted(seeded.shuffled_ranks(50, 3)) == list(range(50))
