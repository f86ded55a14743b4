import pytest
from hypothesis import given
from hypothesis import strategies as st

from texturge_blender.core.formats import presets
from texturge_blender.core.model.errors import TexturgeError
from texturge_blender.core.text import markup

PIECES = st.sampled_from(
    [
        "<",
        ">",
        "/",
        "</>",
        "<b>",
        "<wave>",
        "</wave>",
        "<wait=",
        "1",
        "&",
        "lt;",
        "amp;",
        "=",
        '"',
        " ",
        "\n",
        "<anim id=",
        "é",
    ]
)
TEXTS = st.lists(PIECES | st.text(max_size=3), max_size=25).map("".join)


def parse(typed):
    return markup.parse(typed, lambda name: getattr(presets.find(name), "animation", None), presets.names)


@pytest.mark.parametrize(
    ("typed", "shown", "marks"),
    [
        ("a <SHAKE>b</shake> c", "a b c", [("anim", 2, 3)]),
        ('<anim id="wave" height=1>ab</> <b>c<i>d</b>e', "ab cde", [("anim", 0, 2), ("b", 3, 5), ("i", 4, 6)]),
        ("a<wait=0.5>b<event=boom>", "ab", [("wait", 1, 1), ("event", 2, 2)]),
        ("&lt;b&gt; &amp;lt; &quot;&apos; &copy;", "<b> &lt; \"' &copy;", []),
        ("a < b <3 > </> </b> <x &amp; y>", "a < b <3 > </> </b> <x & y>", []),
    ],
)
def test_tags(typed, shown, marks):
    passage = parse(typed)
    assert (passage.text, [(mark.kind, mark.start, mark.end) for mark in passage.marks], passage.hints) == (
        shown,
        marks,
        (),
    )


@pytest.mark.parametrize(
    ("tag", "hint"),
    [("<shaek>", '"shake"'), ("<wave hieght=2>", '"height"'), ("<wait=soon>", "number"), ("<color>", "color=")],
)
def test_a_near_miss_is_shown_and_pointed_out(tag, hint):
    passage = parse(f"{tag}a")
    assert passage.text == f"{tag}a" and hint in passage.hints[0]


def test_deep_nesting_and_too_many_tags_are_refused():
    with pytest.raises(TexturgeError, match="over 10,000 tags"):
        parse("<b></>" * 10_001)
    with pytest.raises(TexturgeError, match="nested over 64"):
        parse("<b>" * 1000)


@given(TEXTS)
def test_no_string_raises_or_loses_a_character(typed):
    passage = parse(typed)
    assert all(typed[index] in (shown, "&") for shown, index in zip(passage.text, passage.source, strict=True))
    kept = iter(passage.text)
    outside_tags = markup._TOKEN.sub("", typed)
    assert all(character in kept for character in outside_tags)


@given(TEXTS, TEXTS)
def test_escaped_text_is_never_a_tag(first, second):
    passage = parse(markup.escape(first) + markup.escape(second))
    assert (passage.text, passage.marks) == (first + second, ())
