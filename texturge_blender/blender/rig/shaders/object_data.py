"""Give an object that draws a text's letters whatever the text's materials read from the text itself.

An Attribute node looks for a custom property of its name before it takes the name for a path. So one custom property
stands in for whatever the name means on the text, and a driver keeps it current, with or without the add-on.
"""

from typing import NamedTuple

from bpy.types import Object

from ... import compat, rna
from ...read.materials import object_reads

# A custom property: the text's location, and then its random number.
OBJECT_INFO = "texturge_object_info"
# A custom property: the names of those that were shared, one on each line.
_SHARED = "texturge_shared"
_LONGEST_NAME = 63  # bytes, for a custom property
_MOST_PARTS = 4  # of an attribute
# The setting behind each output of Object Info that instances take from their object.
_SETTINGS = {"Color": "color", "Alpha": "color", "Object Index": "pass_index"}
_WORD = 0xFFFFFFFF


class _Shared(NamedTuple):
    """A number or a few, and where drivers read them on the text."""

    values: tuple[float, ...]
    paths: tuple[str, ...]  # for the first of the values; any others are constant


def share_object_data(text: Object, target: Object) -> None:
    """Writes only what differs, and takes away what no material reads any longer."""
    if target.library:
        return
    reads = object_reads(text)
    wanted = {name: shared for name in sorted(reads.attributes) if (shared := _attribute(text, name))}
    if reads.info & {"Location", "Random"}:
        wanted[OBJECT_INFO] = _object_info(text, "Location" in reads.info)

    before = target.get(_SHARED, "")
    for name in set(before.splitlines()) - wanted.keys():
        _remove(target, name)
    for name, shared in wanted.items():
        _share(text, target, name, shared)
    if not wanted:
        target.pop(_SHARED, None)
    elif before != "\n".join(wanted):
        target[_SHARED] = "\n".join(wanted)

    # The player has these anyway, as it has all of the text's visibility settings.
    if target.parent != text:
        for setting in {_SETTINGS[output] for output in reads.info & _SETTINGS.keys()}:
            _share_setting(text, target, setting)


def _attribute(text: Object, name: str) -> _Shared | None:
    """What an Attribute node finds by that name. It cannot see a text's data, since Blender draws a mesh."""
    if not 0 < len(name.encode()) <= _LONGEST_NAME:
        return None
    for path in (rna.custom_path(name), name):
        if path.startswith(("data.", "data[")):
            continue
        try:
            value = rna.plain(text.path_resolve(path))
        except ValueError:
            continue
        if isinstance(value, int | float):
            return _Shared((float(value),), (path,))
        if isinstance(value, tuple) and 1 < len(value) <= _MOST_PARTS and isinstance(value[0], int | float):
            return _Shared(tuple(map(float, value)), tuple(f"{path}[{index}]" for index in range(len(value))))
    return None


def _object_info(text: Object, with_location: bool) -> _Shared:
    if not with_location:
        return _Shared((0.0, 0.0, 0.0, _random_of(text)), ())
    paths = tuple(f"matrix_world[3][{axis}]" for axis in range(3))
    return _Shared((*text.matrix_world.translation, _random_of(text)), paths)


def _share(text: Object, target: Object, name: str, shared: _Shared) -> None:
    path, count = rna.custom_path(name), len(shared.paths)
    present = rna.plain(target.get(name, ()))
    values = present if isinstance(present, tuple) else (present,)
    drivers = [(text, read) for read in shared.paths]
    is_current = len(values) == len(shared.values) and values[count:] == shared.values[count:]
    if is_current and rna.driver_sources(target, path) == drivers:
        return
    _remove(target, name)
    is_array = len(shared.values) > 1
    target[name] = shared.values if is_array else shared.values[0]
    for index, read in enumerate(shared.paths):
        rna.follow(target, path, index if is_array else -1, text, read, is_array=False)
    # A script's new property is not on the evaluated text yet, and a driver that misses it once stays off.
    text.update_tag(refresh={"OBJECT"})
    target.update_tag()


def _remove(target: Object, name: str) -> None:
    path = rna.custom_path(name)
    drivers = target.animation_data.drivers if target.animation_data else ()
    for fcurve in [one for one in drivers if one.data_path == path]:
        target.animation_data.drivers.remove(fcurve)
    if target.pop(name, None) is not None:
        target.update_tag()


def _share_setting(text: Object, target: Object, name: str) -> None:
    value = rna.plain(getattr(text, name))
    rna.assign(target, name, value)
    if rna.animated_among(text, (name,)) and rna.followed(target).get(name) != text:
        for index in range(len(value)) if isinstance(value, tuple) else (-1,):
            rna.follow(target, name, index, text, name)


def _random_of(text: Object) -> float:
    """The Random output of Object Info on a plain text, which Blender derives from its name."""
    number = 0
    for byte in text.name.encode():
        number = (number * 37 + byte) & _WORD  # BLI_hash_string
    for step in compat.TEXT_INSTANCE_PATH:
        number = _hash_pair(number, step)
    return float(rna.as_stored(number / _WORD))


def _hash_pair(first: int, second: int) -> int:
    """Blender's BLI_hash_int_2d: the last round of Bob Jenkins' lookup3, with its constants."""
    seed = 0xDEADBEEF + (2 << 2) + 13
    words = [(seed + first) & _WORD, (seed + second) & _WORD, seed]
    for step, bits in enumerate((14, 11, 25, 16, 4, 14, 24)):
        changed, other = (step + 2) % 3, words[(step + 1) % 3]
        rotated = (other << bits | other >> (32 - bits)) & _WORD
        words[changed] = ((words[changed] ^ other) - rotated) & _WORD
    return words[2]
