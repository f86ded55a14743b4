import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from texturge_blender.blender.rig.table import Grid, compact
from texturge_blender.core.animation import seeded
from texturge_blender.core.animation.bound_blueprint import BoundBlueprint
from texturge_blender.core.animation.sections import Section
from texturge_blender.core.animation.timeline import TimeWindow
from texturge_blender.core.drawing.features import Alternates, Features
from texturge_blender.core.formats import presets
from texturge_blender.core.model.blueprint import DIRECTIONS, Blueprint, Stage, Transitions
from texturge_blender.core.model.settings import Settings
from texturge_blender.core.text.glyph_run import GLYPH, GlyphRun
from texturge_blender.core.text.markup import Passage
from texturge_blender.core.title.compiled import CompiledTitle


def score_of(intro, default, outro, text, hold, per_glyph):
    glyphs = np.zeros(len(text), GLYPH)
    glyphs["start"] = glyphs["place"] = glyphs["origin"][:, 0] = np.arange(len(text))
    glyphs["shape"], glyphs["ink"] = [not character.isspace() for character in text], (0.1, 0.6)
    blueprint = presets.copied_into(Blueprint((), intro, default, outro, Transitions(per_glyph=per_glyph)))
    bound = BoundBlueprint(blueprint, Settings())
    features = Features(bound.animations([]), Settings(), False, False)
    tables = {name: np.ones((2, 40), np.int32) for name in ("rings", "strokes", "cards")} | {"middle": np.zeros(2)}
    alternates = Alternates(1, {f"0 {spare}": 1 for spare in features.needs.spares}, tables)
    return CompiledTitle(
        bound, [Section(GlyphRun(text, glyphs), Passage.plain(text), (), TimeWindow(hold))], features, alternates, False
    )


STAGE = st.none() | st.builds(
    Stage, st.sampled_from(presets.names()), direction=st.sampled_from(DIRECTIONS), loops=st.integers(1, 3)
)
SCORES = st.builds(
    score_of,
    STAGE,
    STAGE,
    STAGE,
    st.text("ab ", min_size=1, max_size=8),
    st.sampled_from([None, 0, 0.05, 1]),
    st.booleans(),
)


def assert_look_alike(rows, others):
    np.testing.assert_array_equal(rows["shape"] // 4, others["shape"] // 4)
    shown = rows["shape"][..., 0] > 0
    for name in rows.keys() - {"shape", "piece"}:
        np.testing.assert_allclose(rows[name][shown], others[name][shown], atol=1e-4, err_msg=name)


@given(SCORES)
def test_many_times_at_once_equal_one_at_a_time(compiled):
    times = np.linspace(-0.5, compiled.duration + 0.5, 23)
    singly = [compiled.rows(np.array([time])) for time in times]
    assert_look_alike(
        compiled.rows(times), {name: np.concatenate([rows[name] for rows in singly]) for name in compiled.columns}
    )


@given(SCORES)
def test_nothing_changes_while_it_is_not_busy(compiled):
    times = np.linspace(-2, compiled.duration + 2, 200)
    rows = compiled.rows(times)
    quiet = np.flatnonzero(
        [not any(a <= end and start <= b for a, b in compiled.busy) for start, end in itertools.pairwise(times)]
    )
    assert_look_alike(*({name: column[quiet + step] for name, column in rows.items()} for step in (0, 1)))


@given(SCORES)
def test_a_compact_table_shows_what_a_dense_one_would(compiled):
    grid = Grid(-5.0, 1.0, 300)
    table = compact(grid, compiled.slots, lambda frames: compiled.rows(frames / 24))
    sample, slot = np.mgrid[: grid.count, : compiled.slots]
    rows = sample * compiled.slots + slot
    if table.page:
        base, low, high = table.columns["directory"][sample // table.page * compiled.slots + slot].T.astype(int)
        rows = np.clip(base.T + sample, low.T, high.T)
    assert_look_alike(compiled.rows(grid.frames / 24), {name: table.columns[name][rows] for name in compiled.columns})


def test_seeds_give_the_same_numbers_everywhere():
    # The first output of SplitMix64 from state 0 is 0xE220A8397B1DCDAF.
    assert seeded.uniform(0)[0] == pytest.approx(0xE220A8397B1DCDAF / 2**64, abs=1e-15)
    assert sorted(seeded.shuffled_ranks(50, 3)) == list(range(50))
