"""What of the footage each container can carry beside the picture: tracks, tags, timecode and chapters."""

from enum import Enum, auto
from typing import NamedTuple

from av.container import OutputContainer
from av.stream import Disposition, Stream

from .encoders import SOUND_CODECS
from .footage import Footage, fraction, open_input

# Beginnings of codecs' names. FFmpeg would put more into each, which players then refuse.
_HELD = {
    ".mp4": ("aac", "mp3", "ac3", "eac3", "alac", "flac", "opus", "mov_text"),
    ".mov": ("aac", "mp3", "ac3", "eac3", "alac", "mov_text", "pcm_s16le", "pcm_s16be", "pcm_s24", "pcm_s32", "pcm_f"),
    ".webm": ("opus", "vorbis", "webvtt"),
}
_NOT_HELD = ("aac_latm", "mp3adu", "mp3on4")
# Beginnings of tags that describe the old encoding.
_STALE_TAGS = ("encoder", "major_brand", "minor_version", "compatible_brands", "duration", "bps", "number_of_", "_stat")


class Treatment(Enum):
    """What becomes of a track."""

    COPY = auto()
    ENCODE = auto()
    LEAVE_OUT = auto()


class Plan(NamedTuple):
    """A stream of the footage, its treatment, and what the user should hear of that."""

    stream: int
    treatment: Treatment
    remark: str = ""


def treatments(footage: Footage, kind: str, mixes: bool) -> list[Plan]:
    """For each track but the picture. With `mixes`, the scene's own sound joins the first sound track."""
    plans, picture = [], footage.stored.index if footage.stored else None
    with open_input(footage.path) as source:
        # The muxer makes these again, from the tag and from the list of chapters.
        remade = [one.index for one in source.streams.data if "timecode" in one.metadata or source.chapters()]
        for stream in source.streams:
            if stream.index in (picture, *remade) or stream.disposition & Disposition.attached_pic:
                continue
            codec = stream.codec_context.codec.canonical_name if stream.codec_context else "unknown"
            name = f"Track {stream.index + 1} of {footage.path.name} ({stream.type}, {codec})"
            is_sound = stream.type == "audio" and bool(stream.codec_context) and kind in SOUND_CODECS
            if is_sound and mixes:
                mixes = False
                plan = Treatment.ENCODE, f"{name} is encoded again, to mix in the scene's sound."
            elif codec.startswith(_HELD.get(kind, ())) and codec not in _NOT_HELD:
                plan = Treatment.COPY, ""
            elif is_sound:
                plan = Treatment.ENCODE, f"{name} is encoded again, since a {kind} file cannot hold it."
            else:
                plan = Treatment.LEAVE_OUT, f"{name} is left out, since it cannot be carried into a {kind} file."
            plans.append(Plan(stream.index, *plan))
    return plans


def _lasting(tags: dict[str, str]) -> dict[str, str]:
    return {name: value for name, value in tags.items() if not name.lower().startswith(_STALE_TAGS)}


def copy_tags(source: Stream, target: Stream) -> None:
    target.metadata.update(_lasting(source.metadata))
    target.disposition = source.disposition


def copy_description(footage: Footage, target: OutputContainer, picture: Stream) -> None:
    """The file's tags and chapters, and the picture's tags and timecode."""
    with open_input(footage.path) as source:
        target.metadata.update(_lasting(source.metadata))
        if footage.kind == "video":
            copy_tags(source.streams[footage.picture.index], picture)
        for stream in source.streams.data:
            if "timecode" in stream.metadata:
                picture.metadata.setdefault("timecode", stream.metadata["timecode"])
        chapters = source.chapters()
    for chapter in chapters:
        shift = round(footage.origin / fraction(chapter["time_base"]))
        chapter["start"], chapter["end"] = max(chapter["start"] - shift, 0), max(chapter["end"] - shift, 0)
    if chapters:
        target.set_chapters(chapters)
    if any(name.startswith("com.") for name in target.metadata):
        # A phone's place, make and date have no atoms of their own.
        target.container_options["movflags"] = target.container_options.get("movflags", "") + "+use_metadata_tags"
