"""GIF and WebP, read back with Pillow."""

from fractions import Fraction

import numpy as np
import pytest
from media_support import CLEAR, ORANGE, SIZE, WHITE, block, decode, near, needs_ffmpeg, nothing, write
from PIL import Image, ImageSequence

KINDS = [".gif", ".webp"]


def read(path):
    """The frames and their milliseconds."""
    with Image.open(path) as image:
        assert image.size == SIZE and image.info["loop"] == 0
        shown = [(np.array(one.convert("RGBA"), int), one.info["duration"]) for one in ImageSequence.Iterator(image)]
    return np.array([frame for frame, _ in shown]), [length for _, length in shown]


@pytest.mark.parametrize("kind", KINDS)
def test_a_block_leaves_no_trail_and_a_repeat_lengthens_its_frame(tmp_path, kind):
    pictures = [nothing(), *[block()] * 3, block(240, 48, WHITE), nothing()]
    frames, lengths = read(write(tmp_path, kind, pictures, Fraction(25)))
    assert lengths == [40, 120, 40, 40]
    assert frames[:, 32, 40, 3].tolist() == [0, 255, 0, 0] and frames[:, 64, 264, 3].tolist() == [0, 0, 255, 0]
    assert near(frames[1, 32, 40], ORANGE, 0) and near(frames[2, 64, 264], WHITE, 0)
    assert (frames[..., 3] > 0).sum(axis=(1, 2)).tolist() == [0, 32 * 48, 32 * 48, 0]


@needs_ffmpeg
def test_ffmpeg_sees_no_trail_in_a_gif_either(tmp_path):
    frames = decode(write(tmp_path, ".gif", [block(), block(240, 48), nothing()]))
    assert (frames[..., 3] > 0).sum(axis=(1, 2)).tolist() == [32 * 48, 32 * 48, 0]


@pytest.mark.parametrize("kind", KINDS)
def test_opaque_frames_are_exact(tmp_path, kind):
    pictures = [block(left, background=(10, 20, 90, 255)) for left in (16, 30, 200)]
    frames, _ = read(write(tmp_path, kind, pictures, has_alpha=False))
    assert np.array_equal(frames, [picture.whole() for picture in pictures])


@pytest.mark.parametrize("rate", [24, 60, 120])
@pytest.mark.parametrize(("kind", "shortest"), [(".gif", 20), (".webp", 11)])
def test_the_length_is_exact_and_no_frame_is_too_short_for_a_browser(tmp_path, kind, shortest, rate):
    pictures = [block(2 * index) for index in range(rate // 2)]
    _, lengths = read(write(tmp_path, kind, pictures, Fraction(rate)))
    assert sum(lengths) == 500 and min(lengths) >= shortest


def test_a_gif_splits_a_frame_that_is_too_long(tmp_path):
    assert sum(read(write(tmp_path, ".gif", [block()] * 700, Fraction(1)))[1]) == 700_000


@pytest.mark.parametrize("quality", ["draft", "good", "best"])
def test_a_webp_keeps_partial_alpha(tmp_path, quality):
    half = (*ORANGE[:3], 100)
    frames, _ = read(write(tmp_path, ".webp", [block(color=half), block(18, color=half)], quality=quality))
    assert near(frames[:, 32, 40], half, 4) and frames[1, 32, 16, 3] == CLEAR[3]


def test_a_gradient_stays_near_in_a_gif(tmp_path):
    picture = block(0, 0, shape=(96, 320))
    picture.pixels[..., 0], picture.pixels[..., 2] = np.linspace(0, 255, 320), np.linspace(0, 255, 96)[:, None]
    frames, _ = read(write(tmp_path, ".gif", [picture]))
    assert np.abs(frames[0] - picture.pixels).mean() < 3
