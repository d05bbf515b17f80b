"""The lab's commands read their arguments, run the study and hand over its result here."""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any

from hiptoss.cli import files, inputs, streams
from hiptoss.cli.progress import ProgressDisplay
from hiptoss.cli.show import reports
from hiptoss.cli.show.screen import Screen
from hiptoss.core.errors import HiptossError, JobError
from hiptoss.core.text import quoted
from hiptoss.lab import Result, Study
from hiptoss.lab.report.findings import finding
from hiptoss.lab.report.tables import as_section, table_of
from hiptoss.lab.study import MANY_CELLS, best_so_far
from hiptoss.sheets import Scenario
from hiptoss.table.journal import saved_fights
from hiptoss.table.settings import EVERY_SIDE

_PATIENCE = " Each is a fight to work out, which may take minutes in all. Ctrl-C keeps what is done."


def _scenario(file: str) -> Scenario:
    if saved_fights.is_journal(Path(file)):
        raise JobError(f"{file} is a saved fight, and a study starts from a scenario: give one")
    return inputs.read_scenario(file)


def read_arguments(given: Mapping[str, Any]) -> dict[str, Any]:
    """Turns the arguments that several commands share into what the lab's functions take."""
    readers: dict[str, Callable[[Any], object]] = {
        "file": _scenario,
        "files": lambda names: [*map(_scenario, names)],
        "fighter": streams.as_typed,
        "until": streams.as_typed,
        "tactics": _tactics_by_side,
    }
    return {
        key: readers[key](value) if key in readers and value is not None else value
        for key, value in given.items()
    }


def _tactics_by_side(tactics: Iterable[str]) -> dict[str, str]:
    flags = (streams.as_typed(flag).rpartition("=") for flag in tactics)
    return {side or EVERY_SIDE: tactic.strip().lower() for side, _, tactic in flags}


def values_by_key(arguments: Iterable[str]) -> dict[str, str]:
    found = {}
    for argument in map(streams.as_typed, arguments):
        key, _, values = argument.rpartition("=")
        if not key:
            raise JobError(f"{quoted(argument)} is not a key with its values: write it like Ana.ac=12..18")
        if key in found:
            raise JobError(f"{quoted(key)} is given twice: list all its values once")
        found[key] = values
    return found


def duels_and_fighters(arguments: Sequence[str]) -> list[tuple[Scenario, str | None]]:
    if len(arguments) > 1 and len(arguments) % 2:
        raise JobError(
            f"no fighter follows {quoted(arguments[-1])}: give each duel with one, like duel Mei mirror Iris"
        )
    return [
        (_scenario(file), name and streams.as_typed(name))
        for file, name in zip_longest(arguments[::2], arguments[1::2])
    ]


def run(
    study: Study,
    json: bool,
    csv: Path | None,
    html: Path | None,
    out: Path | None,
    replace: bool,
    **where: Any,
) -> None:
    """`where` holds the flags that `Study.run` takes."""
    outputs = [path for path in (csv, html, out) if path]
    if len(set(outputs)) < len(outputs):
        raise HiptossError("two of the outputs name the same file: give each its own")
    for output in outputs:
        files.check_output(output, replace=replace)
    streams.warn(f"{study!r}.{_PATIENCE if study.size >= MANY_CELLS else ''}")
    wait = ProgressDisplay("Studying")

    def progress(share: float) -> None:
        wait.progress(share)
        if best := best_so_far(study):  # a warning that repeats is shown only once
            logging.getLogger("hiptoss").warning("%s", best)

    result = wait.run(lambda: study.run(progress=progress, **where))
    try:
        if json:
            streams.say_json(result.to_dict())
        else:
            _show(result)
    finally:  # a closed pipe, as with `| head`, must not lose the files
        for path, text in (
            (csv, result.to_csv),
            (html, result.to_html),
            (out, lambda: result.house_rules or ""),
        ):
            if path:
                files.write_output(path, text(), replace=replace)
                streams.warn(f"Wrote {path}.")
    if out:
        streams.warn(f'To fight under these rules, set rules = "{out.name}" in a scenario in that folder.')
    elif result.study == "tune":
        streams.warn("To write these rules to a file, give the same command with --out RULES.toml.")


def _show(result: Result) -> None:
    screen, table = Screen(), table_of(result)
    widest = 2 + max(len(entry.words) for row in table.rows for entry in row)
    screen.say(result.title, "bold")
    for line in filter(None, (*result.changes, table.caption)):
        screen.say(line)
    for part in table.in_parts(max(1, (screen.console.width - len(table.headings[0]) - 2) // widest - 1)):
        section = as_section(result, part, stacked=True)
        reports.show(screen, [section._replace(title="", note="")])
    screen.say(f"\n{section.note}")
    screen.say(f"\n{finding(result)}", "bold")
