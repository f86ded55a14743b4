"""Print the benchmark tables as Markdown: scripts/python -m scripts.bench [NAME ...]"""

import sys

import bpy

import texturge_blender as texturge
from texturge_blender.cli import console

from . import crowds, editing, features, playback, rendering

_ALL = (
    *(rendering.volume, rendering.titles),  # first, while no other process has set the peak of memory
    *(playback.playback, editing.set_up, editing.edits, editing.enabling, crowds.bystanders, crowds.crowds),
    crowds.crowd_edits,
    *(features.every_preset, features.features, features.shaping, features.long_titles),
)
TABLES = {table.__name__: table for table in _ALL}

texturge.register()
print(f"Blender {bpy.app.version_string}")
for name in sys.argv[1:] or TABLES:
    if name not in TABLES:
        sys.exit(f"There is no table {name}. Choose from: {', '.join(TABLES)}.")
    with console.quiet():
        head, *rows = TABLES[name]()
    print("", *(f"| {line} |" for line in (head, " | ".join("---" for _ in head.split("|")), *rows)), sep="\n")
