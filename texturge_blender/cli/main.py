"""The `texturge` command. Blender is loaded only once the arguments have been read."""

import argparse
import json
import sys
from typing import Any, NoReturn

from ..core.model.errors import RenderError, TexturgeError
from . import console, options

DONE, FAILED, BAD_INPUT, INTERRUPTED = 0, 1, 2, 130


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise TexturgeError(f"{message.rstrip('.')}. See {self.prog} --help.")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="texturge", description="Animate text glyph by glyph, and render it with Blender.")
    commands = parser.add_subparsers(required=True, dest="command", metavar="COMMAND")

    def command(name: str, about: str, /, **words: str) -> argparse.ArgumentParser:
        one = commands.add_parser(name, help=about, description=about)
        for (label, description), place in zip(words.items(), ("text", "second"), strict=False):
            if label == "file":
                one.add_argument("file", type=options.path, help=description)
                one.add_argument("--encoding", help="of a file that is not Unicode, such as cp1252")
            else:
                one.add_argument(place, metavar=label, type=options.typed_text, help=description)
        if name != "batch":
            one.add_argument(
                "--over", type=options.path, metavar="VIDEO", help="render over this video, with its sound"
            )
        options.add_to(one)
        return one

    command(
        "render",
        "render one title; with no stages given it pops in, waves and fades out",
        text=r"the words; \n is a line break",
    )
    command(
        "title-card", "render a heading with a line below it", heading="the large words", subheading="the small ones"
    )
    command("lower-third", "render a name and a role on plates", name="the upper line", role="the lower line")
    credits = command("credits", "render a credits roll", file="a CSV or TSV file of headings, and of roles with names")
    credits.add_argument("--speed", type=options.count, metavar="PIXELS", help="per frame (4 at 1080p)")
    captions = command("captions", "render captions", file="an SRT, WebVTT or ASS file")
    captions.add_argument("--social", action="store_true", help="large words that pop in as they are spoken")
    captions.add_argument("--dry-run", action="store_true", help="print the cues; do not render")

    batch = command("batch", "render one title for each row", file="a CSV, TSV or JSON Lines file")
    source = batch.add_mutually_exclusive_group(required=True)
    source.add_argument(
        "--text", type=options.typed_text, help=r"the words, with {column} for a cell; \n is a line break"
    )
    source.add_argument("--template", type=options.path, metavar="BLEND", help="a scene whose texts hold {column}")
    batch.add_argument("--rows", type=options.ranges, metavar="RANGES", help="only these, such as 5-20,137")
    batch.add_argument("--overwrite", action="store_true", help="also replace files that no batch made")
    batch.add_argument("--dry-run", action="store_true", help="print each row's text and output; do not render")

    listing = commands.add_parser("presets", help="list the presets")
    listing.add_argument("search", nargs="?", default="", help="only those with this in their name or description")
    listing.add_argument("--json", action="store_true", help="as JSON")
    return parser


def _presets(given: argparse.Namespace) -> None:
    from ..core.formats import blueprint_dump, presets
    from ..core.model.blueprint import STAGES

    with console.quiet():
        from ..blender.data import blueprints  # noqa: F401 (finds the user's own presets)
    rows: list[dict[str, Any]] = [
        {
            "name": one.animation.name,
            "stage": one.stage,
            "description": one.animation.description,
            "parameters": blueprint_dump.described(one.animation),
        }
        for one in sorted(presets.every(), key=lambda preset: STAGES.index(preset.stage))
        if given.search.casefold() in f"{one.animation.name} {one.animation.description}".casefold()
    ]
    table = (
        f"{row['name']:<16}{row['stage']:<9}{row['description']}\n{'':25}({', '.join(row['parameters'])})"
        for row in rows
    )
    print(json.dumps(rows, indent=2) if given.json else "\n".join(table))


def _dispatch(given: argparse.Namespace, arguments: list[str]) -> int:
    if given.command == "presets":
        _presets(given)
        return DONE
    is_listing = given.command == "captions" and given.dry_run
    if not given.output and not is_listing:
        raise TexturgeError(f"Name the output with -o, as in -o title.mp4. See texturge {given.command} --help.")
    with console.quiet() as emit:
        from . import batch, commands

        if given.command == "batch":
            return DONE if batch.run(given, arguments, emit) else FAILED
        if is_listing:
            commands.list_cues(given, emit)
        else:
            commands.make(given, arguments)
    return DONE


def main(arguments: list[str]) -> int:
    try:
        return _dispatch(_parser().parse_args(arguments), arguments)
    except SystemExit:  # after --help
        return DONE
    except TexturgeError as error:
        console.say(f"texturge: {error}")
        return FAILED if isinstance(error, RenderError) else BAD_INPUT
    except ImportError as error:
        console.say(f"texturge: Blender does not load: {error}. The README lists the system libraries that it needs.")
        return FAILED
    except OSError as error:
        console.say(f"texturge: {error.strerror}: {error.filename or 'check the disk and the paths'}.")
        return FAILED
    except KeyboardInterrupt:
        return INTERRUPTED


def run() -> NoReturn:
    sys.exit(main(sys.argv[1:]))
