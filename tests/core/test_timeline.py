import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from texturge_blender.blender.rig.encoding import Encoder, ShapeNumbers
from texturge_blender.blender.rig.table import Grid, compact
from texturge_blender.core.animation import seeded
from texturge_blender.core.drawing.features import Alternates
from texturge_blender.core.formats import presets
from texturge_blender.core.model.blueprint import DIRECTIONS, Blueprint, Stage, Transitions
from texturge_blender.core.model.settings import Settings
from texturge_blender.core.text.content import Content
from texturge_blender.core.text.glyph_run import GLYPH, GlyphRun
from texturge_blender.core.title.compiler import compile_title
from texturge_blender.core.title.inputs import TextInputs, TitleInputs
from texturge_blender.core.title.layout import Layout
from texturge_blender.core.title.timing import Timing


def lay_out(request, _features):
    """Every letter has outline 1."""
    text = request.contents[0].body
    glyphs = np.zeros(len(text), GLYPH)
    glyphs["start"] = glyphs["place"] = glyphs["origin"][:, 0] = np.arange(len(text))
    glyphs["shape"], glyphs["ink"] = [not character.isspace() for character in text], (0.1, 0.6)
    alternates = Alternates({f"0 {spare}": 1 for spare in request.needs.spares}, np.zeros(2))
    return Layout(request.stamp, (), [GlyphRun(text, glyphs)], {}, alternates, "")


def encoder_of(intro, default, outro, text, hold, per_glyph):
    """Its frames are seconds."""
    blueprint = presets.copied_into(Blueprint((), intro, default, outro, Transitions(per_glyph=per_glyph)))
    inputs = TitleInputs(TextInputs(Content.in_style(text, 0), ""), blueprint, Settings(), Timing(0, 1, hold))
    compiled, same = compile_title(inputs, lay_out), np.arange(2)
    rings, strokes = np.ones((2, 40), int), same if compiled.features.pen_width else None
    return Encoder(compiled, ShapeNumbers(1, same, rings, strokes, same, 1))


STAGE = st.none() | st.builds(
    Stage, st.sampled_from(presets.names()), direction=st.sampled_from(DIRECTIONS), loops=st.integers(1, 3)
)
ENCODERS = st.builds(
    encoder_of,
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


@given(ENCODERS)
def test_many_times_at_once_equal_one_at_a_time(encoder):
    times = np.linspace(-0.5, encoder.motion.duration + 0.5, 23)
    singly = [encoder.columns_at(np.array([time])) for time in times]
    assert_look_alike(
        encoder.columns_at(times), {name: np.concatenate([rows[name] for rows in singly]) for name in encoder.names}
    )


@given(ENCODERS)
def test_nothing_changes_while_it_is_not_busy(encoder):
    times = np.linspace(-2, encoder.motion.duration + 2, 200)
    rows = encoder.columns_at(times)
    quiet = np.flatnonzero(
        [not any(a <= end and start <= b for a, b in encoder.motion.busy) for start, end in itertools.pairwise(times)]
    )
    assert_look_alike(*({name: column[quiet + step] for name, column in rows.items()} for step in (0, 1)))


@given(ENCODERS)
def test_a_compact_table_shows_what_a_dense_one_would(encoder):
    grid = Grid(-5.0, 1.0, 300)
    table = compact(grid, encoder.instances, lambda frames: encoder.columns_at(frames / 24))
    sample, instance = np.mgrid[: grid.count, : encoder.instances]
    rows = sample * encoder.instances + instance
    if table.page:
        base, low, high = table.columns["directory"][sample // table.page * encoder.instances + instance].T.astype(int)
        rows = np.clip(base.T + sample, low.T, high.T)
    assert_look_alike(encoder.columns_at(grid.frames / 24), {name: table.columns[name][rows] for name in encoder.names})


def test_seeds_give_the_same_numbers_everywhere():
    # The first output of SplitMix64 from state 0 is 0xE220A8397B1DCDAF.
    assert seeded.uniform(0)[0] == pytest.approx(0xE220A8397B1DCDAF / 2**64, abs=1e-15)
    assert sorted(seeded.shuffled_ranks(50, 3)) == list(range(50))
