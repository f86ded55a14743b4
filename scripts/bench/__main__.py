"""Print the benchmark tables as Markdown: scripts/python -m scripts.bench [NAME ...]"""

import sys

import bpy

import texturge_blender as texturge
from texturge_blender.headless import console

from . import editing, playback

TABLES = {table.__name__: table for table in (playback.playback, editing.set_up, editing.edits, editing.bystanders)}

texturge.register()
print(f"Blender {bpy.app.version_string}")
for name in sys.argv[1:] or TABLES:
    if name not in TABLES:
        sys.exit(f"There is no table {name}. Choose from: {', '.join(TABLES)}.")
    with console.quiet():
        head, *rows = TABLES[name]()
    print("", *(f"| {line} |" for line in (head, " | ".join("---" for _ in head.split("|")), *rows)), sep="\n")
