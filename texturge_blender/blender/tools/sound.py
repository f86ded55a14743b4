"""Keep one sound strip for each title that has typing sounds. A strip is found by the fingerprint of what it plays."""

import tempfile
import wave
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...core.model.channels import Array
from ...core.model.errors import TexturgeError
from ...core.title import mixing
from ..rig.node_builder import MARK
from ..runtime.title import Title

_KEPT = ("volume", "mute", "pan")


def _load(name: str) -> Array:
    import aud

    try:
        sound = aud.Sound(bpy.path.abspath(name))
        # Its specs first: data() takes Blender down with a file that cannot be read.
        samples = sound.limit(0, 5).rechannel(1).resample(mixing.RATE).data() if all(sound.specs) else ()
    except aud.error:
        samples = ()
    if not len(samples):
        raise TexturgeError(f"Cannot read the sound {name}. Choose a WAV, OGG, FLAC or MP3 file.")
    return np.array(samples).ravel()


def _add(title: Title, scene: Any) -> Any:
    samples = mixing.mixed(title.compiled.events(), title.settings.sounds, _load)
    strips = scene.sequence_editor_create().strips
    with tempfile.TemporaryDirectory(prefix="texturge-") as folder:
        path = str(Path(folder, "Typing.wav"))
        with wave.open(path, "wb") as file:
            file.setparams((1, 2, mixing.RATE, 0, "NONE", ""))
            file.writeframes((np.append(samples, np.zeros(mixing.RATE // 4)) * 32767).astype("<i2").tobytes())
        channel = min(max((strip.channel for strip in strips), default=0) + 1, 128)
        strip = strips.new_sound(f"{title.text.name} Typing", path, channel, round(title.timing.start))
        strip.sound.pack()
    strip.sound[MARK], strip.sound.filepath = title.sound_stamp, "//Typing.wav"
    return strip


def is_heard(title: Title, scene: Any) -> bool:
    return bool(title.text.texturge.sounds) and scene in title.text.users_scene


def keep_in_step(scene: Any, titles: list[Title]) -> None:
    """`titles` are all of the file's."""
    sounding = [title for title in titles if is_heard(title, scene)]
    if not (sounding or scene.sequence_editor) or scene.library or any(title.stale for title in sounding):
        return
    strips = scene.sequence_editor.strips if scene.sequence_editor else ()
    present = {
        strip.sound[MARK]: strip for strip in strips if strip.type == "SOUND" and strip.sound and MARK in strip.sound
    }
    wanted = {title.sound_stamp: title for title in sounding if title.sound_stamp}
    settings = {}
    for strip in (present[stamp] for stamp in present.keys() - wanted.keys()):
        sound, settings[strip.name] = strip.sound, {name: getattr(strip, name) for name in _KEPT}
        scene.sequence_editor.strips.remove(strip)
        if not sound.users:
            bpy.data.sounds.remove(sound)
    for title in (wanted[stamp] for stamp in wanted.keys() - present.keys()):
        try:
            strip = _add(title, scene)
        except TexturgeError as error:
            title.sound_stamp = ""
            title.remarks.append(str(error))
            continue
        for name, value in settings.get(strip.name, {}).items():
            setattr(strip, name, value)
