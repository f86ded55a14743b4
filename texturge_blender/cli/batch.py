"""One output for each row of a spreadsheet."""

import json
import os
from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from .. import api, ready
from ..core.formats import spreadsheets, templates
from ..core.formats.spreadsheets import Row
from ..core.model import fingerprint, parameters
from ..core.model.blueprint import STAGES
from ..core.model.errors import TexturgeError
from ..core.model.fields import TEXT
from ..core.text import markup
from ..output import rendering
from ..output.target import Output
from . import console, jobs, options, studio
from .ledger import Record, digest
from .template import Template

# The options that decide what a row's output looks like, besides its style.
_LOOK = ("size", "fps", "engine", "samples", "background", "length", "save_blend")


class Batch:
    def __init__(self, given: Namespace) -> None:
        self._given, self._template = given, Template(given.template) if given.template else None
        self._bodies = self._template.bodies if self._template else [given.text]
        pattern = os.path.expanduser(given.output)
        fields = templates.fields_in([*self._bodies, pattern, *options.templates_in(given)])
        rows = spreadsheets.load(given.file, fields, given.encoding)
        # Options with no field in them are checked once, before any row.
        common = options.resolved(given, lambda typed: "" if templates.fields_in([typed]) else typed).style
        if not self._template and not templates.fields_in(filter(None, (getattr(given, stage) for stage in STAGES))):
            blueprint = api.compose(common.blueprint, common.stages)
            parameters.overrides(blueprint, common.parameters)
        if common.font:
            ready.font_files(common.font)
        Output(Path(pattern)).check_size(*given.size or (2, 2))
        if not given.dry_run:
            Output(Path(pattern.partition("{")[0] + "x").with_suffix(".png")).check_writable()

        named = zip(rows, templates.file_names(pattern, rows), strict=True)
        self.rows = [pair for pair in named if not given.rows or any(pair[0].number in part for part in given.rows)]
        if not self.rows:
            raise TexturgeError(f"--rows names none of the {len(rows)} rows of {given.file}. Count them from 1.")
        for index, count in (given.shard, given.job):
            self.rows = self.rows[index - 1 :: count]

    def _options(self, row: Row) -> Namespace:
        if row.problem:
            raise TexturgeError(row.problem)
        own = options.resolved(self._given, lambda typed: templates.fill(typed, row))
        # A column such as intro.duration sets that parameter.
        staged = {
            key.replace(" ", "_"): cell
            for key, cell in row.cells.items()
            if cell and "." in key and key.partition(".")[0] in STAGES
        }
        own.style = replace(own.style, parameters={**own.style.parameters, **staged})
        return own

    def text_of(self, row: Row) -> str:
        """As it is shown."""
        self._options(row)
        return TEXT.check("\n".join(templates.fill(body, row) for body in self._bodies), "the text")

    def make(self, row: Row, path: Path) -> str:
        own, output = self._options(row), Output(path)
        files = (own.style.font, *own.style.fallbacks, own.style.blueprint, own.style.sound)
        motion = not self._template and api.compose(own.style.blueprint, own.style.stages)
        look = [getattr(own, name) for name in _LOOK]
        sources = (
            self._template and self._template.stamp,
            self._bodies,
            [digest(Path(one)) for one in files if one],
            motion,
        )
        stamp, record = (
            fingerprint.of(self.text_of(row), own.style, look, sources),
            Record(output.blend if own.save_blend else path),
        )
        if record.is_done(stamp):
            return "kept"
        if self._template:
            scene = self._template.filled(row, own, output)
        else:
            scene = studio.new_scene(own, output)
            ready.fit_range(scene, ready.title(scene, templates.fill(own.text, row, markup.escape), own.style))
        studio.apply_length(scene, own)
        rendering.check(scene)
        paths = [output.blend] if own.save_blend else output.files(rendering.frames_of(scene, output))
        record.claim(paths, own.overwrite)
        if own.save_blend:
            rendering.save_blend(scene, output)
        else:
            rendering.render(scene, output, rendering.Work(shows_progress=False))
        record.finish(paths, stamp)
        return "made"


def run(given: Namespace, arguments: list[str], emit: Callable[[object], object]) -> bool:
    """Whether every row went well."""
    batch = Batch(given)
    progress, counts = console.Progress("Row", len(batch.rows)), {"made": 0, "kept": 0, "failed": 0}

    def report(result: dict[str, Any]) -> None:
        counts[result["status"]] += 1
        if not given.dry_run:
            emit(result)
        if given.job[1] == 1 and (result["status"] == "failed" or not given.dry_run):
            outcome = result.get("error") or f"{result['status']} {result['output']}"
            console.say(f"{progress.advance()}: row {result['row']}: {outcome}")

    if (given.jobs or 1) > 1 and given.job[1] == 1 and not given.dry_run:
        jobs.run(
            arguments, given.jobs, on_line=lambda line: report(json.loads(line)) if line.startswith('{"row"') else None
        )
    else:
        for row, path in batch.rows:
            result: dict[str, Any] = {"row": row.number, "output": path and str(path), "status": "made"}
            try:
                text = batch.text_of(row)
                if path is None:
                    raise TexturgeError("It lacks a field of the output's name. Add that to the row.")
                if given.dry_run:
                    emit({"text": text, "output": str(Output(path).blend if given.save_blend else path)})
                else:
                    result["status"] = batch.make(row, path)
            except TexturgeError as error:
                result |= {"status": "failed", "error": str(error)}
            report(result)
    counts["failed"] = len(batch.rows) - counts["made"] - counts["kept"]  # a job that died reports nothing
    if given.job[1] == 1 and not given.dry_run:
        console.say("{made} made, {kept} already there, {failed} failed".format(**counts))
    return not counts["failed"]
