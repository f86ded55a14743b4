"""Sizes past which input is refused. docs/limits.md explains each."""

CHARACTERS = 100_000
ANIMATIONS = 256
LAYERS = 64
KEYS = 10_000
LOOPS = 100_000
SECONDS = 86_400.0
VALUE = 1e6
FRAME = 1_048_574  # Blender's own
BLUEPRINT_BYTES = 16 * 2**20
TABLE_BYTES = 512 * 2**20
TABLE_POSES = 400_000_000
PIXELS = 16_384
FPS = 1_000
