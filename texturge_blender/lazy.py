"""The modules that need numpy, loaded on first use. Enabling the extension loads only what it registers."""

import importlib
from typing import TYPE_CHECKING, Any

__all__ = [
    "api",
    "audition",
    "bake",
    "blueprints",
    "editing",
    "fonts",
    "presets",
    "ready",
    "text_settings",
    "thumbnails",
    "timing",
    "titles",
]


class _Module:
    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, attribute: str) -> Any:
        if attribute.startswith("__"):
            raise AttributeError(attribute)
        return getattr(importlib.import_module(self._name, __package__), attribute)


if TYPE_CHECKING:
    from . import api, ready
    from .core import presets
    from .glyphs import fonts
    from .scene import audition, bake, blueprints, editing, text_settings, timing, titles
    from .ui import thumbnails
else:
    api, ready, presets, fonts, thumbnails = map(
        _Module, (".api", ".ready", ".core.presets", ".glyphs.fonts", ".ui.thumbnails")
    )
    audition, bake, blueprints, editing, text_settings, timing, titles = (
        _Module(f".scene.{name}")
        for name in ("audition", "bake", "blueprints", "editing", "text_settings", "timing", "titles")
    )
