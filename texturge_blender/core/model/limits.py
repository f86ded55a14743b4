"""Sizes past which input is refused. docs/limits.md explains each."""

CHARACTERS = 100_000
CUES = 20_000
CUE_CHARACTERS = 1_000_000  # of all cues together
ANIMATIONS = 256
LAYERS = 64
DETAILS = 64  # parameters of an animation; bindings, variations and selectors of a layer
KEYS = 10_000
LOOPS = 100_000
NESTING = 64
SPANS = 10_000
PATTERN_SECONDS = 1.0
ALPHABET = 256
DIGITS = 18
NUMBERS = 500  # that count, in one text
SECONDS = 86_400.0
VALUE = 1e6
FRAME = 1_048_574  # Blender's own
BLUEPRINT_BYTES = 16 * 2**20
INPUT_BYTES = 64 * 2**20  # a spreadsheet or a subtitle file
ROWS = 100_000
TABLE_BYTES = 512 * 2**20
TABLE_POSES = 400_000_000
BAKED_POSES = 10_000_000
SOUND_SECONDS = 1_800
PIXELS = 16_384
FPS = 1_000
