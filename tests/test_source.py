"""Limits on the shape of the source. The import linter, in pyproject.toml, holds the layers."""

import ast
import subprocess
import sys
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parent.parent
SOURCES = sorted((ROOT / "texturge_blender").rglob("*.py"))


def says_any(annotation):
    return any(getattr(node, "id", getattr(node, "attr", None)) == "Any" for node in ast.walk(annotation))


def share_of_any(paths):
    """Among the parameters that have an annotation, which mypy demands of all but `self`, `cls` and a lambda's."""
    nodes = (node for path in paths for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
    annotations = [node.annotation for node in nodes if isinstance(node, ast.arg) and node.annotation]
    return sum(map(says_any, annotations)) / len(annotations)


def test_no_folder_holds_over_20_files():
    counts = Counter(path.parent for path in SOURCES)
    assert not {folder: count for folder, count in counts.items() if count > 20}


def test_few_parameters_are_any():
    assert share_of_any(SOURCES) < 0.08


def test_help_needs_no_blender():
    code = "import sys; from texturge_blender.cli.main import main; main(['--help']); sys.exit('bpy' in sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True, timeout=60)
    assert done.returncode == 0 and "usage: texturge" in done.stdout, done.stderr
