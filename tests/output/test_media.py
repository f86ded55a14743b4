"""Movies and stills without footage."""

import io
import threading
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
import pytest
from media_support import CLEAR, ORANGE, SIZE, block, decode, near, needs_ffmpeg, nothing, probe, write
from PIL import Image

from texturge_blender.core.model.errors import RenderError, TexturgeError
from texturge_blender.output.media import Movie, MovieWriter, encode_still
from texturge_blender.output.picture import Picture

pytestmark = needs_ffmpeg
VIDEOS = [".mp4", ".webm", ".mov"]


@pytest.mark.parametrize("quality", ["draft", "good", "best"])
@pytest.mark.parametrize("kind", VIDEOS)
def test_a_block_moves_and_keeps_its_colour(tmp_path, kind, quality):
    first = block()
    path = write(tmp_path, kind, [nothing(), first, first, block(240, 48), nothing()], quality=quality)
    frames, empty = decode(path), (0, 0, 0, 255) if kind == ".mp4" else CLEAR
    assert len(frames) == 5
    assert near(frames[:, 32, 40], [empty, ORANGE, ORANGE, empty, empty], 5)
    assert near(frames[:, 64, 264], [empty, empty, empty, ORANGE, empty], 5)
    stream = probe(path)["streams"][0]
    assert {stream[tag] for tag in ("color_space", "color_primaries", "color_transfer")} == {"bt709"}


@pytest.mark.parametrize("rate", [Fraction(25, 2), Fraction(748, 25), Fraction(30000, 1001)])
@pytest.mark.parametrize("kind", VIDEOS)
def test_rate_and_length_are_exact(tmp_path, kind, rate):
    found = probe(write(tmp_path, kind, [block()] * 10, rate))
    assert Fraction(found["streams"][0]["avg_frame_rate"]) == rate
    assert float(found["format"]["duration"]) == pytest.approx(10 / rate, abs=0.0015)


def test_an_mp4_can_be_streamed_and_is_over_black(tmp_path):
    path = write(tmp_path, ".mp4", [block(color=(255, 255, 255, 128))])
    assert path.read_bytes().index(b"moov") < path.read_bytes().index(b"mdat")
    assert probe(path)["streams"][0]["pix_fmt"] == "yuv420p"
    assert near(decode(path)[0, 32, 40], (128, 128, 128, 255))


@pytest.mark.parametrize("kind", [".webm", ".mov"])
def test_alpha_is_straight_with_no_fringe_at_any_size(tmp_path, kind):
    size, half = (161, 75), (*ORANGE[:3], 128)
    picture = block(color=CLEAR, size=size)
    picture.pixels[1:-1, 1:-1] = half
    frames = decode(write(tmp_path, kind, [picture, block(140, 60, size=size, shape=(15, 21))]), size)
    assert near(frames[0, 17:47, 17:63, :3], half[:3], 10) and near(frames[0, 32, 40], half)
    assert near(frames[1, -1, -1], ORANGE, 5) and frames[1, -1, -1, 3] >= 254


@pytest.mark.parametrize("kind", VIDEOS)
def test_the_background_may_change(tmp_path, kind):
    colors = [(10, 120, 200, 255), (200, 200, 20, 255)]
    frames = decode(write(tmp_path, kind, [block(background=color) for color in colors], has_alpha=False))
    assert near(frames[:, 80, 300], colors)


def test_a_long_mov_stores_a_frame_once_at_a_constant_rate(tmp_path):
    rate = Fraction(748, 25)
    path = write(tmp_path, ".mov", [block()] * 1000 + [block(240, 48)] * 500, rate)
    found = probe(path, "-show_packets")
    assert {packet["duration"] for packet in found["packets"]} == {400} and len(found["packets"]) == 1500
    assert len({packet["pos"] for packet in found["packets"]}) < 250
    assert float(found["format"]["duration"]) == pytest.approx(1500 / rate, abs=0.002)
    assert near(decode(path, filters="select='between(n,999,1000)'")[:, 32, 40], [ORANGE, CLEAR])


def test_an_odd_mp4_is_refused_first():
    with pytest.raises(TexturgeError, match="--size"):
        Movie(".mp4", (321, 96), Fraction(24)).check()


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a full disk")
@pytest.mark.parametrize("kind", VIDEOS)
def test_a_full_disk_is_named(kind):
    movie = Movie(kind, SIZE, Fraction(24))
    with pytest.raises(RenderError, match="No space left"), MovieWriter(Path("/dev/full"), movie) as writer:
        for _ in range(300):
            writer.add(block())


def test_an_exception_stops_the_thread(tmp_path):
    before = threading.active_count()
    with pytest.raises(KeyboardInterrupt), MovieWriter(tmp_path / "out", Movie(".mp4", SIZE, Fraction(24))) as writer:
        writer.add(block())
        raise KeyboardInterrupt
    assert threading.active_count() == before


@pytest.mark.parametrize("shape", [(0, 0), (30, 50), (78, 300)])
def test_a_png_is_exact(shape):
    picture = block(20, 18, background=(1, 2, 3, 4), shape=shape)
    picture.pixels[:] = np.random.default_rng(0).integers(0, 256, picture.pixels.shape)
    image = Image.open(io.BytesIO(encode_still(picture, ".png")))
    assert np.array_equal(image, picture.whole()) and "srgb" in image.info


def test_an_exr_is_exact():
    pixels = np.full((4, 6, 4), (3.5, 0.25, 0.001, 0.5), np.float16)
    picture = Picture((17, 9), 2, 2, pixels, np.zeros(4, np.float16))
    frame = next(av.open(io.BytesIO(encode_still(picture, ".exr"))).decode())
    assert frame.format.name == "gbrapf16le"
    planes = [np.frombuffer(frame.planes[at], np.float16).reshape(9, -1)[:, :17] for at in (2, 0, 1, 3)]
    assert np.array_equal(np.stack(planes, -1), picture.whole())
