import pytest

from texturge_blender.core.model.errors import TexturgeError
from texturge_blender.core.model.times import parse_time

NTSC = 30000 / 1001


@pytest.mark.parametrize(
    ("typed", "rate", "seconds"),
    [
        (2.5, 24, 2.5),
        (" -.5 ", 24, -0.5),
        ("+1:02.5", 24, 62.5),
        ("90:00", 24, 5400),
        ("-1:00:02.5", 24, -3602.5),
        ("00:01:02:12", 24, 62.5),
        ("00:00:02:05", 12.5, 2.4),
        ("01:00:00:00", 2, 3600),
        ("01:00:00:00", NTSC, 3603.6),
        ("00:01:00;02", NTSC, 1800 / NTSC),
        ("00;10;00;00", NTSC, 17982 / NTSC),
        ("01:00:00;00", 2 * NTSC, 107892 / NTSC),
    ],
)
def test_a_time_is_read(typed, rate, seconds):
    assert parse_time(typed, rate, "--start") == pytest.approx(seconds, abs=1e-9)


@pytest.mark.parametrize(
    "typed",
    ["", "soon", "nan", "--1", "1:60", "1:60:00", "25:00:00", "00:00:00:30", "00:01:00;01", float("nan"), True, None],
)
def test_a_bad_time_gets_a_good_one(typed):
    with pytest.raises(TexturgeError, match=r"^--start: .* (such as|as in) \d"):
        parse_time(typed, NTSC, "--start")


def test_only_broadcast_rates_drop_frames():
    with pytest.raises(TexturgeError, match="drops frames"):
        parse_time("00:01:02;00", 25, "--start")
