"""What a blueprint holds. Immutable and hashable, so a value is its own fingerprint."""

from dataclasses import dataclass, field

from . import limits
from .easing import BACK, EASINGS
from .fields import choice, declare

FORMAT = 1
STAGES = ("intro", "default", "outro")
UNITS = ("character", "word", "line", "text")
ORDERS = ("forward", "reverse", "center", "edges", "random")
DIRECTIONS = ("forward", "reverse", "ping-pong")
BLENDS = ("override", "additive", "multiply", "crossfade")
HANDLE_TYPES = ("auto_clamped", "auto", "vector", "aligned", "free")

Point = tuple[float, float]
# An F-curve modifier as (property, value) pairs. Only Blender can evaluate one.
Modifier = tuple[tuple[str, object], ...]


@dataclass(frozen=True)
class Key:
    time: float
    value: float
    interpolation: str = "linear"
    # Handles are (seconds, value) from the key. Blender places the automatic ones, so they are not compared.
    left: Point | None = None
    right: Point | None = None
    placed: tuple[Point, Point] | None = field(default=None, compare=False)
    left_type: str = choice(HANDLE_TYPES, "How the left handle is placed")
    right_type: str = choice(HANDLE_TYPES, "How the right handle is placed")
    back: float = declare("number", BACK, "Overshoot of a back easing")
    amplitude: float | None = declare("number", None, "Swing of an elastic easing", 0)
    period: float | None = declare("number", None, "Seconds per swing of an elastic easing", 0)


@dataclass(frozen=True)
class Curve:
    channel: str
    keys: tuple[Key, ...]
    modifiers: tuple[Modifier, ...] = ()
    # Straight segments that trace the curve as Blender's modifiers and extrapolation leave it.
    traced: tuple[Key, ...] = field(default=(), compare=False, repr=False)
    mute: bool = declare("switch", False, "Leave this channel alone")
    extrapolation: str = choice(("constant", "linear"), "How the curve goes on past its keys, within its layer")
    smoothing: str = choice(("cont_accel", "none"), "How Blender places automatic handles")


@dataclass(frozen=True)
class Layer:
    curves: tuple[Curve, ...] = ()
    name: str = declare("text", "", "Name of the layer")
    blend: str = choice(BLENDS, "How this layer combines with the layers before it")
    weight: float = declare("number", 1.0, "How much of this layer's result is used")
    mute: bool = declare("switch", False, "Leave this layer out")
    solo: bool = declare("switch", False, "Play only the layers that are soloed")
    unit: str = choice(UNITS, "What takes one beat")
    count_spaces: bool = declare("switch", False, "White space takes a beat too")
    order: str = choice(ORDERS, "Which unit goes first")
    start: float = declare("number", 0.0, "Seconds before the first unit begins", -limits.SECONDS, limits.SECONDS)
    stagger: float = declare("number", 0.0, "Seconds from one unit to the next", 0, limits.SECONDS)
    spread: float | None = declare(
        "number", None, "Seconds from the first unit to the last, whatever the text", 0, limits.SECONDS, suggestion=0.5
    )
    every: int = declare("integer", 1, "Select one unit in this many", 1)
    offset: int = declare("integer", 0, "Which unit of each group is selected, counting from 0", 0)
    share: float = declare("number", 1.0, "Select this share of the units, chosen by the seed", 0, 1)
    seed: int = declare("integer", 0, "Picks the random order and selection", -(2**31), 2**31 - 1)
    speed: float = declare("number", 1.0, "How fast each unit plays the curves", 1e-4, 1e4)
    direction: str = choice(DIRECTIONS, "Which way each unit plays the curves")
    loops: int = declare("integer", 1, "Number of legs; 0 is endless", 0, limits.LOOPS)

    @property
    def length(self) -> float:
        """The time of the last key."""
        return max((curve.keys[-1].time for curve in self.curves), default=0.0)


@dataclass(frozen=True)
class Animation:
    layers: tuple[Layer, ...] = ()
    name: str = declare("text", "", "Name of the animation")
    description: str = declare("text", "", "What the animation looks like, in one line")
    hide_before_start: bool = declare("switch", False, "Hide each glyph until its turn")

    @property
    def playing(self) -> tuple[Layer, ...]:
        heard = tuple(layer for layer in self.layers if not layer.mute)
        return tuple(layer for layer in heard if layer.solo) or heard


@dataclass(frozen=True)
class Stage:
    animation: str
    cps: float | None = declare("number", None, "Glyphs per second", suggestion=12.0)
    duration: float | None = declare("number", None, "Seconds that the stage lasts", 0, limits.SECONDS, suggestion=1.0)
    direction: str = choice(DIRECTIONS, "Which way the stage plays its animation")
    loops: int = declare("integer", 1, "Number of legs; 0 is endless, in the default stage", 0, limits.LOOPS)


@dataclass(frozen=True)
class Transitions:
    intro_to_default: float = declare("number", 0.1, "Seconds of cross-fade into the default stage", 0, limits.SECONDS)
    default_to_outro: float = declare("number", 0.1, "Seconds of cross-fade into the outro", 0, limits.SECONDS)
    easing: str = choice(("linear", *EASINGS), "Easing of both cross-fades")


@dataclass(frozen=True)
class Preview:
    text: str = declare("text", "Hello Texturge", "Words shown in the asset's preview")
    font: str = declare("text", "", "Name of the preview's font")
    material: str = declare("text", "", "Name of the preview's material")
    color: tuple[float, ...] = declare("color", (1.0, 1.0, 1.0, 1.0), "Colour of the preview, if it has no material")
    spacing: float = declare("number", 1.0, "Character spacing of the preview", 0, 10)
    alignment: str = choice(("center", "left", "right", "justify", "flush"), "Alignment of the preview")
    box_width: float = declare("number", 4.0, "Width of the preview's text box, in em", 0, 1000)
    box_height: float = declare("number", 0.0, "Height of the preview's text box, in em; 0 has no limit", 0, 1000)
    wrap: bool = declare("switch", True, "Wrap the preview's lines at the box width")
    line_height: float = declare("number", 1.0, "Line spacing of the preview", 0, 10)


@dataclass(frozen=True)
class Blueprint:
    animations: tuple[Animation, ...] = ()
    intro: Stage | None = None
    default: Stage | None = None
    outro: Stage | None = None
    transitions: Transitions = Transitions()
    preview: Preview = Preview()
    name: str = declare("text", "", "Name of the blueprint")
    anchor: str = choice(UNITS, "The box that pivots are measured in")
    frame_rate: float | None = declare("number", None, "Frames per second that F-curve modifiers count in", 0.01, 1e4)

    def find(self, name: str) -> Animation | None:
        return next((item for item in self.animations if item.name.casefold() == name.casefold()), None)

    @property
    def stages(self) -> dict[str, Stage]:
        """The stages that are named."""
        return {name: stage for name in STAGES if (stage := getattr(self, name))}

    @property
    def playing(self) -> dict[str, tuple[Stage, Animation]]:
        """Each stage with its animation. If no stage is named, the first animation is the default stage."""
        stages = self.stages or ({"default": Stage(self.animations[0].name)} if self.animations else {})
        return {name: (stage, self.find(stage.animation) or Animation()) for name, stage in stages.items()}
