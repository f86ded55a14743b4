"""The `texturge` command. Blender is loaded only by the commands that need it."""

import argparse
import json
import sys
from typing import NoReturn

from ..core import presets
from ..core.errors import RenderError, TexturgeError
from . import console, options
from .output import Output

DONE, FAILED, BAD_INPUT, INTERRUPTED = 0, 1, 2, 130


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise TexturgeError(f"{message.rstrip('.')}. See {self.prog} --help.")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="texturge", description="Animate text glyph by glyph, and render it with Blender.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    render = commands.add_parser("render", help="render one title")
    render.add_argument("text", type=options.typed_text, help=r"the words; \n is a line break")
    options.add_to(render)
    render.set_defaults(command=_render)

    listing = commands.add_parser("presets", help="list the presets")
    listing.add_argument("--json", action="store_true", help="as JSON")
    listing.set_defaults(command=_presets)
    return parser


def _presets(given: argparse.Namespace) -> int:
    rows = [
        {"name": item.animation.name, "stage": item.stage, "description": item.animation.description, "parameters": {}}
        for item in presets.every()
    ]
    table = (f"{row['name']:<18}{row['stage']:<9}{row['description']}" for row in rows)
    print(json.dumps(rows, indent=2) if given.json else "\n".join(table))
    return DONE


def _render(given: argparse.Namespace) -> int:
    output = Output(options.path(given.output))
    output.check_writable()
    with console.quiet():
        from .. import api
        from . import rendering, studio

        blueprint = api.compose(given.blueprint, options.stages(given))
        scene = studio.new_scene(given, output)
        text = studio.add_text(scene, given)
        studio.set_words(scene, text, given.text)
        api.animate(text, blueprint, hold=given.hold)
        studio.frame_title(scene, text)
        made = (rendering.save_blend if given.save_blend else rendering.render)(scene, output)
    console.say(f"Wrote {made[0]}" if len(made) == 1 else f"Wrote {len(made)} frames to {output.path}")
    return DONE


def main(arguments: list[str]) -> int:
    try:
        given = _parser().parse_args(arguments)
        return int(given.command(given))
    except SystemExit:  # after --help
        return DONE
    except TexturgeError as error:
        console.say(f"texturge: {error}")
        return FAILED if isinstance(error, RenderError) else BAD_INPUT
    except ImportError as error:
        console.say(f"texturge: Blender does not load: {error}. The README lists the system libraries that it needs.")
        return FAILED
    except KeyboardInterrupt:
        return INTERRUPTED


def run() -> NoReturn:
    sys.exit(main(sys.argv[1:]))
