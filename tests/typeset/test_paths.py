"""Set operations on outlines."""

import numpy as np
import pytest
import skia

from texturge_blender.core.drawing.outlines import Contour
from texturge_blender.typeset import paths


def square(corner, side):
    return Contour(corner + side * np.array([[0, 1, 1 + 1j, 1j]]))


def areas(contours):
    """Positive for one that runs counter-clockwise."""
    polygons = [contour.polygon(16) for contour in contours]
    return [(polygon.conj() * np.roll(polygon, -1)).imag.sum() / 2 for polygon in polygons]


def test_overlaps_merge():
    assert areas(paths.merged([square(0, 1), square(0.5 + 0.5j, 1)], 1)) == pytest.approx([1.75])


def test_ink_runs_one_way_and_a_hole_the_other_and_each_keeps_its_start():
    start = 0.7 + 0.7j
    outer, hole, island = (
        square(1 + 1j, -1),
        Contour(square(start, -0.4).points[:, [0, 3, 2, 1]]),
        square(0.4 + 0.4j, 0.1),
    )
    result = paths.merged([island, hole, outer], 1)
    assert areas(result) == pytest.approx([1, -0.16, 0.01])
    assert [contour.corners[0] for contour in result] == pytest.approx([1 + 1j, start, 0.4 + 0.4j])


@pytest.mark.parametrize(("by", "is_sharp", "area"), [(0.1, True, 1.44), (0.1, False, 1.4314), (-0.1, True, 0.64)])
def test_growing(by, is_sharp, area):
    path = paths.grown(paths.path_of([square(0, 1)], 1), by, is_sharp)
    assert areas(paths.contours_of(path, 1)) == pytest.approx([area], abs=1e-4)


@pytest.mark.parametrize(("shift", "overlaps"), [(0.99, True), (1, False), (2, False)])
def test_touching_is_no_overlap(shift, overlaps):
    assert paths.overlap([square(0, 1)], [square(shift, 1)], 1) == overlaps


def test_a_letter_that_skia_loses_is_tried_again(monkeypatch):
    real, lost = skia.Op, [skia.Path()]
    monkeypatch.setattr(skia, "Op", lambda *arguments: lost.pop() if lost else real(*arguments))
    assert areas(paths.merged([square(0, 1)], 1)) == pytest.approx([1])


def test_a_letter_that_skia_gives_up_on_is_left_as_it_is(monkeypatch):
    def give_up(*_):
        raise RuntimeError

    monkeypatch.setattr(skia, "Op", give_up)
    letter = [square(0, 1)]
    assert paths.merged(letter, 1, without=[square(0.5, 1)]) is letter
