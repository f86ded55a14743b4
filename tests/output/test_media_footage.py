"""Over footage, only the text is new. Each clip flashes and beeps at 0.6 s."""

import io
import struct
from fractions import Fraction

import numpy as np
import pytest
from media_support import ORANGE, WHITE, block, decode, ffmpeg, near, needs_ffmpeg, nothing, probe, write
from PIL import Image

from texturge_blender.core.model.errors import TexturgeError
from texturge_blender.output.media import Footage, Movie, encode_still

pytestmark = needs_ffmpeg
SIZE = (192, 108)
BLUE = (0x30, 0x50, 0x70, 255)
VIDEOS = [".mp4", ".webm", ".mov"]
HDR = "-c:v libx265 -pix_fmt yuv420p10le -color_primaries bt2020 -colorspace bt2020nc -x265-params log-level=none"
MASTERING = ":master-display=G(13250,34500)B(7500,3000)R(34000,16000)WP(15635,16450)L(10000000,1):max-cll=900,300"


def beep(at):
    return f"-f lavfi -i aevalsrc='sin(2*PI*880*t)*0.5*between(t,{at},{at}+0.2)':d=1:s=48000"


def picture(rate=30, size="192x108"):
    return f"-f lavfi -i color=0x305070:s={size}:r={rate}:d=1,drawbox=c=white:t=fill:enable='between(t,0.59,0.8)'"


RECIPES = {
    "plain.mp4": f"{picture()} {beep(0.6)} -g 10",
    "mute.mp4": "-i plain.mp4 -an -c copy",
    "slow.mp4": f"{picture(12.5)} {beep(0.64)}",
    "late-sound.mp4": f"-i plain.mp4 -itsoffset 0.25 {beep(0.35)} -map 0:v -map 1:a -c:v copy",
    "late-picture.mp4": "-i plain.mp4 -ss 0.1 -c copy",
    "edit-list.mp4": "-ss 0.15 -i plain.mp4 -c copy",
    "variable.mp4": "-i plain.mp4 -vf select='lt(t,0.2)+gte(t,0.59)+not(mod(n,5))' -vsync vfr -c:a copy",
    "two-tracks.mkv": f"-i plain.mp4 {beep(0.1)} -map 0 -map 1 -c copy -c:a:1 pcm_s16le -metadata:s:a:1 language=fra",
    "no-duration.webm": "-i plain.mp4 -c:v libvpx -deadline realtime -c:a libopus -live 1",
    "broadcast.ts": "-i plain.mp4 -c copy",
    "old.avi": "-i plain.mp4 -c:v mpeg4 -bf 2 -c:a pcm_s16le",
    "anamorphic.mp4": "-i plain.mp4 -vf scale=144:108,setsar=4/3 -c:a copy",
    "tagged.mov": "-i plain.mp4 -c copy -timecode 01:02:03:04 -metadata title=Été",
    "surround.mkv": "-i plain.mp4 -c:v copy -c:a ac3 -ac 6",
    "interlaced.mp4": "-i plain.mp4 -vf setfield=tff -flags +ildct+ilme -an",
    "hd.mp4": "-f lavfi -i color=gray:s=1280x720:d=0.08 -preset ultrafast",
    "full.mp4": "-i plain.mp4 -t 0.1 -an -pix_fmt yuvj420p",
    "deep.mp4": "-i plain.mp4 -t 0.1 -an -pix_fmt yuv422p10le",
    "rgb.mov": "-i plain.mp4 -t 0.1 -an -vf format=rgb24,scale=191:107 -c:v png",
    "hlg.mov": f"-i plain.mp4 -t 0.1 -color_trc arib-std-b67 {HDR}",
    "pq.mp4": f"-i plain.mp4 -t 0.1 -color_trc smpte2084 {HDR}{MASTERING}",
    "cover.mp3": f"{beep(0.6)} -f lavfi -i color=s=64x64:d=0.04 -map 0 -map 1 -c:v mjpeg -disposition:v attached_pic",
    "typing.wav": f"{beep(0.1)} -af apad=whole_dur=2 -ar 44100",
    "photo.jpg": "-i plain.mp4 -frames 1",
    "photo.exr": "-f lavfi -i color=0x373737:s=192x108,format=gbrp -frames 1 -pix_fmt gbrpf32le",
}


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    folder = tmp_path_factory.mktemp("footage")

    def made(name):
        if not (folder / name).exists():
            ffmpeg(*(made(word) if word in RECIPES else word for word in RECIPES[name].split()), folder / name)
        return folder / name

    return made


def over(folder, kind, source, size=None, color=ORANGE, **options):
    footage = Footage.of(source)
    count = 24 if footage.times is None else len(footage.times)
    pictures = [block(color=color, size=size or footage.size or SIZE)] * count
    return write(folder, kind, pictures, footage.rate or Fraction(24), footage=footage, **options)


def frame_times(path):
    found = probe(path, "-select_streams", "v", "-show_entries", "frame=best_effort_timestamp_time")
    return np.array([float(frame.get("best_effort_timestamp_time", "nan")) for frame in found["frames"]])


def beeps(path, track=0):
    """When each begins, on the file's own clock."""
    filters = "aresample=48000:async=1:first_pts=0"
    data = ffmpeg("-copyts", "-i", path, "-map", f"a:{track}", "-af", filters, "-ac", 1, "-f", "f32le", "-")
    loud = np.flatnonzero(np.abs(np.frombuffer(data, np.float32)) > 0.15) / 48000
    return loud[np.diff(loud, prepend=-1) > 0.1]


def beep_after_flash(path):
    flash = frame_times(path)[np.argmax(decode(path, SIZE)[:, 100, 180, 0] > 200)]
    return beeps(path)[-1] - flash


def packets(path):
    return ffmpeg("-i", path, "-map", "a:0", "-c", "copy", "-f", "data", "-")


TIMED = ["slow.mp4", "late-sound.mp4", "late-picture.mp4", "edit-list.mp4", "variable.mp4", "no-duration.webm"]


@pytest.mark.parametrize("kind", VIDEOS)
@pytest.mark.parametrize("name", [*TIMED, "two-tracks.mkv", "broadcast.ts"])
def test_frame_times_and_sync_are_kept(tmp_path, clip, name, kind):
    path, footage = over(tmp_path, kind, clip(name)), Footage.of(clip(name))
    before, after = frame_times(clip(name)), frame_times(path)
    assert footage.times - footage.times[0] == pytest.approx(before - before[0], abs=0.0011)
    assert after - after[0] == pytest.approx(before - before[0], abs=0.0011)
    assert after[0] == pytest.approx(footage.times[0], abs=0.01)
    # FFmpeg 5 reads Opus up to its 6.5 ms of priming off.
    assert beep_after_flash(path) == pytest.approx(beep_after_flash(clip(name)), abs=0.008)
    if kind != ".webm":
        assert float(probe(path)["streams"][0]["duration"]) == pytest.approx(footage.duration - after[0], abs=0.003)


def test_frames_without_timestamps_keep_their_order(tmp_path, clip):
    path = over(tmp_path, ".mp4", clip("old.avi"))
    assert near(decode(path, SIZE)[:, 100, 180], decode(clip("old.avi"), SIZE)[:, 100, 180], 8)
    assert abs(beep_after_flash(path)) < 0.04


def test_tracks_are_copied_where_they_can_be(tmp_path, clip):
    source = clip("two-tracks.mkv")
    path = over(tmp_path, ".mp4", source)
    video, _, second = probe(path)["streams"]
    assert packets(path) == packets(source) and video["avg_frame_rate"] == "30/1"
    assert (second["codec_name"], second["tags"]["language"]) == ("aac", "fra")
    assert beeps(path, 1) == pytest.approx(beeps(source, 1), abs=0.003)
    (remark,) = Movie(".mp4", SIZE, Fraction(30), footage=Footage.of(source)).check()
    assert "Track 3" in remark and "encoded again" in remark
    assert len(probe(over(tmp_path, ".mp4", clip("mute.mp4")))["streams"]) == 1
    assert probe(over(tmp_path, ".webm", clip("surround.mkv")))["streams"][1]["channels"] == 6


@pytest.mark.parametrize("kind", VIDEOS)
def test_the_scenes_sound_is_mixed_in_or_becomes_a_track(tmp_path, clip, kind):
    sound = clip("typing.wav")
    assert beeps(over(tmp_path, kind, clip("plain.mp4"), sound=sound)) == pytest.approx([0.1, 0.6], abs=0.008)
    for path in over(tmp_path, kind, clip("mute.mp4"), sound=sound), write(tmp_path, kind, [block()] * 24, sound=sound):
        assert beeps(path) == pytest.approx([0.1], abs=0.008)
        assert float(probe(path)["format"]["duration"]) == pytest.approx(1, abs=0.03)


def test_a_long_mov_with_sound_has_a_constant_rate(tmp_path, clip):
    path = write(tmp_path, ".mov", [block()] * 400, sound=clip("typing.wav"))
    assert probe(path)["streams"][0]["nb_frames"] == "400" and beeps(path) == pytest.approx([0.1], abs=0.002)


@pytest.mark.parametrize("kind", [".mp4", ".mov"])
def test_pixel_aspect_is_kept(tmp_path, clip, kind):
    assert Footage.of(clip("anamorphic.mp4")).pixel_aspect == Fraction(4, 3)
    stream = probe(over(tmp_path, kind, clip("anamorphic.mp4")))["streams"][0]
    assert stream["display_aspect_ratio"] == "16:9"
    with pytest.raises(TexturgeError, match="--size 192x108"):
        over(tmp_path, ".webm", clip("anamorphic.mp4"))


@pytest.mark.parametrize("kind", [".mp4", ".webm"])
@pytest.mark.parametrize("turn", [(0, 1, -1, 0), (0, -1, 1, 0), (-1, 0, 0, -1), (-1, 0, 0, 1), (0, 1, 1, 0)])
def test_text_is_upright_on_turned_footage(tmp_path, turn, kind):
    source = tmp_path / "turned.mp4"
    ffmpeg("-f", "lavfi", "-i", "testsrc2=s=192x108:d=0.08", source)
    data = bytearray(source.read_bytes())
    struct.pack_into(">2i4x2i", data, data.index(b"tkhd") + 44, *(part << 16 for part in turn))
    source.write_bytes(data)
    size, path = Footage.of(source).size, over(tmp_path, kind, source)
    expected = decode(source, size)
    expected[:, 16:48, 16:64] = ORANGE
    assert size == (SIZE if turn[0] else SIZE[::-1])
    assert np.abs(decode(path, size) - expected).mean() < 3
    assert probe(path)["streams"][0]["width"] == (192 if kind == ".mp4" else size[0])


@pytest.mark.parametrize("kind", [".mp4", ".mov"])
def test_timecode_tags_and_fields_are_kept(tmp_path, clip, kind):
    found = probe(over(tmp_path, kind, clip("tagged.mov")))
    assert found["streams"][0]["tags"]["timecode"] == "01:02:03:04" and found["format"]["tags"]["title"] == "Été"
    path = over(tmp_path, kind, clip("interlaced.mp4"))
    frame = probe(path, "-show_frames")["frames"][0]
    assert frame["interlaced_frame"] and frame["top_field_first"]


def test_untagged_hd_is_bt709_and_stays_untagged(tmp_path, clip):
    path = over(tmp_path, ".mp4", clip("hd.mp4"))
    assert "color_space" not in probe(path)["streams"][0]
    assert near(decode(path, (1280, 720), "scale=in_color_matrix=bt709,format=gbrp")[0, 32, 40], ORANGE, 4)
    assert probe(over(tmp_path, ".mp4", clip("hd.mp4"), SIZE))["streams"][0]["color_space"] == "bt709"


@pytest.mark.parametrize(
    ("name", "kind", "pixel_format"),
    [
        ("full.mp4", ".mp4", "yuvj420p"),
        ("full.mp4", ".mov", "yuv422p10le"),
        ("full.mp4", ".webm", "yuv420p"),
        ("deep.mp4", ".mp4", "yuv422p10le"),
        ("deep.mp4", ".webm", "yuv422p"),
        ("rgb.mov", ".mov", "yuv444p12le"),
        ("rgb.mov", ".webm", "yuv420p"),
        ("plain.mp4", ".gif", "bgra"),
    ],
)
def test_formats_and_colours_are_kept(tmp_path, clip, name, kind, pixel_format):
    path = over(tmp_path, kind, clip(name), color=(*ORANGE[:3], 128))
    frame = decode(path, Footage.of(clip(name)).size)[0]
    assert probe(path)["streams"][0]["pix_fmt"] == pixel_format
    assert near(frame[100, 180], BLUE, 4) and near(frame[32, 40], np.add(ORANGE, BLUE) / 2, 4)


@pytest.mark.parametrize("kind", [".mp4", ".mov"])
@pytest.mark.parametrize(
    ("name", "white", "red"), [("hlg.mov", 721, (392, 395, 715)), ("pq.mp4", 573, (392, 438, 608))]
)
def test_hdr_stays_hdr_with_reference_white(tmp_path, clip, name, white, red, kind):
    for color, expected in ((WHITE, (white, 512, 512)), ((255, 0, 0, 255), red)):
        path = over(tmp_path, kind, clip(name), color=color)
        data = ffmpeg("-i", path, "-frames", 1, "-pix_fmt", "yuv444p10le", "-f", "rawvideo", "-")
        assert near(np.frombuffer(data, np.uint16).reshape(3, 108, 192)[:, 32, 40], expected, 4)
    before, after = probe(clip(name))["streams"][0], probe(path)["streams"][0]
    assert all(before[tag] == after[tag] for tag in ("color_transfer", "color_primaries", "color_space"))
    if (name, kind) == ("pq.mp4", ".mp4"):
        found = str(probe(path, "-show_frames")["frames"])
        assert "'red_x': '34000/50000'" in found and "'max_content': 900" in found
        assert after["codec_tag_string"] == "hvc1"
    for refused in (".gif", ".webm"):
        with pytest.raises(TexturgeError, match="HDR"):
            over(tmp_path, refused, clip(name))


@pytest.mark.parametrize(("kind", "size"), [(".mp4", (96, 96)), (".webm", (97, 97)), (".mov", (97, 97))])
def test_footage_is_fitted_into_another_size(tmp_path, clip, kind, size):
    frame = decode(over(tmp_path, kind, clip("anamorphic.mp4"), size), size)[0]
    assert near(frame[[12, 26, 68, 82], 80], [(0, 0, 0, 255), BLUE, BLUE, (0, 0, 0, 255)], 5)


def test_cover_art_is_no_video(tmp_path, clip):
    footage = Footage.of(clip("cover.mp3"))
    assert (footage.kind, footage.size, footage.rate) == ("sound", None, None)
    assert footage.duration == pytest.approx(1, abs=0.05)
    path = over(tmp_path, ".mp4", clip("cover.mp3"))
    assert beeps(path) == pytest.approx([0.6], abs=0.003) and len(probe(path)["streams"]) == 2


@pytest.mark.parametrize("kind", [*VIDEOS, ".gif"])
def test_a_still_is_every_frames_background(tmp_path, clip, kind):
    footage = Footage.of(clip("photo.jpg"))
    assert (footage.kind, footage.size, footage.duration) == ("still", SIZE, None)
    frames = decode(write(tmp_path, kind, [block(size=SIZE), nothing(SIZE)], footage=footage), SIZE)
    assert near(frames[:, 32, 40], [ORANGE, BLUE], 5) and near(frames[:, 100, 180], BLUE, 5)


def test_a_png_over_a_still(tmp_path, clip):
    def shown(path, size):
        return np.array(Image.open(io.BytesIO(encode_still(block(size=size), ".png", Footage.of(path)))))

    expected = np.random.default_rng(0).integers(0, 256, (107, 191, 4), np.uint8)
    Image.fromarray(expected).save(tmp_path / "100%d.png")
    expected[16:48, 16:64] = ORANGE
    assert np.array_equal(shown(tmp_path / "100%d.png", (191, 107)), expected)
    assert near(shown(clip("photo.exr"), SIZE)[100, 180], (128, 128, 128, 255))
    exif, photo = Image.Exif(), Image.new("RGB", SIZE)
    exif[0x0112] = 6  # a quarter turn clockwise
    photo.paste("white", (0, 0, 20, 20))
    photo.save(tmp_path / "turned.jpg", exif=exif)
    assert Footage.of(tmp_path / "turned.jpg").size == SIZE[::-1]
    assert near(shown(tmp_path / "turned.jpg", SIZE[::-1])[5, -5], WHITE)


def test_what_cannot_be_read_is_named(tmp_path, clip):
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "cut.mp4").write_bytes(clip("plain.mp4").read_bytes()[:2000])
    (tmp_path / "words.srt").write_text("1\n00:00:00,000 --> 00:00:01,000\nHello\n")
    for name in ("absent.mp4", "empty.mp4", "cut.mp4", "words.srt"):
        with pytest.raises(TexturgeError, match=name):
            Footage.of(tmp_path / name)
