"""The worked cases, through the stored blueprint and Blender's own layout."""

import json

import numpy as np
import pytest

import texturge_blender as texturge
from support import DATA, add_text

CASES = json.loads((DATA / "semantics.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
@pytest.mark.parametrize("fps", [24, 50])
def test_case(scene, case, fps):
    scene.render.fps = fps
    text = add_text(case["text"])
    texturge.animate(text, case["blueprint"], hold=case["hold"], start_frame=7)
    assert texturge.duration(text) == pytest.approx(case["duration"], abs=1e-6)
    for sample in case["samples"]:
        states = texturge.glyph_states(text, 7 + sample["seconds"] * fps)
        assert len(states) == 25
        for channel, expected in sample["expect"].items():
            np.testing.assert_allclose(
                states[channel], expected, atol=1e-4, err_msg=f"{channel} at {sample['seconds']}"
            )
