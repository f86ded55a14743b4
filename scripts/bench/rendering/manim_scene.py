"""Texturge's pop-in, wave and fade-out, as a Manim user would write them. It runs in Manim's own environment.

Its settings are in title.json, in the media folder's parent. Lengths are shares of the frame's height.
"""

import json
import math
from pathlib import Path

import manim

_POP, _POP_STAGGER = 0.48, 0.045  # seconds
_FADE, _FADE_STAGGER = 0.4, 0.03
_WAVE_PERIOD, _WAVE_STAGGER, _WAVE_BLEND = 1.5, 0.1, 0.2
_WAVE_HEIGHT, _SINK = 0.06, 0.04  # em


class Title(manim.Scene):
    def construct(self) -> None:
        given = json.loads(Path(manim.config.media_dir).with_name("title.json").read_text(encoding="utf-8"))
        em = given["size"] * manim.config.frame_height
        self.camera.background_color = given["background"]
        with manim.register_font(given["font"]):
            text = manim.Text(given["words"], font=given["family"], color=given["color"])
        text.scale(given["cap_height"] * em / text[0].height)  # the words begin with a flat capital
        text.shift(manim.DOWN * text[0].get_y())
        rests = [letter.get_y() for letter in text]
        gaps = len(text) - 1
        intro, outro = _POP + gaps * _POP_STAGGER, _FADE + gaps * _FADE_STAGGER
        hold = given["seconds"] - intro - outro

        def wave(letters: manim.Mobject, share: float) -> None:
            seconds = share * hold
            height = _WAVE_HEIGHT * em * min(seconds / _WAVE_BLEND, (hold - seconds) / _WAVE_BLEND, 1)
            for index, (letter, rest) in enumerate(zip(letters, rests, strict=True)):
                letter.set_y(rest - height * math.cos(math.tau * (seconds - index * _WAVE_STAGGER) / _WAVE_PERIOD))

        pops = (manim.GrowFromCenter(letter, rate_func=manim.rate_functions.ease_out_back) for letter in text)
        self.play(manim.LaggedStart(*pops, lag_ratio=_POP_STAGGER / _POP, run_time=intro))
        self.play(manim.UpdateFromAlphaFunc(text, wave), run_time=hold, rate_func=manim.linear)
        fades = (manim.FadeOut(letter, shift=manim.DOWN * _SINK * em) for letter in text)
        self.play(manim.LaggedStart(*fades, lag_ratio=_FADE_STAGGER / _FADE, run_time=outro))
