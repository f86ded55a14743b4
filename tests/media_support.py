"""Synthetic pictures for the media tests, and the ffmpeg and ffprobe programs to read the results."""

import json
import shutil
import subprocess
from fractions import Fraction

import numpy as np
import pytest

from texturge_blender.output.media import Movie, MovieWriter
from texturge_blender.output.picture import Picture

needs_ffmpeg = pytest.mark.skipif(not (shutil.which("ffmpeg") and shutil.which("ffprobe")), reason="needs FFmpeg")
SIZE = (320, 96)
ORANGE, WHITE, CLEAR = (232, 68, 42, 255), (255, 255, 255, 255), (0, 0, 0, 0)


def run(*words):
    done = subprocess.run([*map(str, words)], capture_output=True, timeout=60)
    assert done.returncode == 0 and not done.stderr, done.stderr.decode()
    return done.stdout


def ffmpeg(*words):
    return run("ffmpeg", "-nostdin", "-v", "error", "-y", *words)


def probe(path, *words):
    return json.loads(run("ffprobe", "-v", "error", "-of", "json", "-show_streams", "-show_format", *words, path))


def block(left=16, top=16, color=ORANGE, size=SIZE, background=CLEAR, shape=(32, 48)):
    pixels = np.full((*shape, 4), color, np.uint8)
    return Picture(size, left, top, pixels, np.array(background, np.uint8))


def nothing(size=SIZE):
    return block(0, 0, size=size, shape=(0, 0))


def write(folder, kind, pictures, rate=Fraction(24), **options):
    movie = Movie(kind, pictures[0].size, rate, **options)
    movie.check()
    with MovieWriter(folder / "out.part", movie) as writer:
        for picture in pictures:
            writer.add(picture)
    return (folder / "out.part").replace(folder / f"out{kind}")


def decode(path, size=SIZE, filters="null"):
    """Of shape (frames, height, width, 4)."""
    decoder = ["-c:v", "libvpx-vp9"] if path.name == "out.webm" else []  # FFmpeg's own drops alpha
    exact = f"{filters},scale=flags=accurate_rnd+full_chroma_int,format=rgba"
    data = ffmpeg(
        *decoder, "-i", path, "-vsync", "passthrough", "-enc_time_base", "-1", "-vf", exact, "-f", "rawvideo", "-"
    )
    return np.frombuffer(data, np.uint8).reshape(-1, size[1], size[0], 4).astype(int)


def near(pixels, color, by=3):
    return np.abs(np.asarray(pixels, int) - color).max() <= by
