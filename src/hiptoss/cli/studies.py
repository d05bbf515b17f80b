"""The lab's commands read their arguments, run the study and hand over its result here."""

from collections.abc import Callable, Iterable, Mapping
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
from hiptoss.sheets import Scenario
from hiptoss.table.journal import saved_fights
from hiptoss.table.settings import EVERY_SIDE

_MANY_CELLS = 12
_PATIENCE = " Each is a fight to work out, which may take minutes in all. Ctrl-C keeps what is done."


def _scenario(file: str) -> Scenario:
    if saved_fights.is_journal(Path(file)):
        raise JobError(f"{file} is a saved fight, and a study starts from a scenario: give one")
    return inputs.read_scenario(file)


def read_arguments(given: Mapping[str, Any]) -> dict[str, Any]:
    """Turn the arguments that several commands share into what the lab's functions take."""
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


def run(study: Study, json: bool, csv: Path | None, html: Path | None, replace: bool, **where: Any) -> None:
    """`where` holds the flags that `Study.run` takes."""
    if csv and csv == html:
        raise HiptossError("--csv and --html name the same file: give each its own")
    for output in filter(None, (csv, html)):
        files.check_output(output, replace=replace)
    streams.warn(f"{study!r}.{_PATIENCE if study.size >= _MANY_CELLS else ''}")
    wait = ProgressDisplay("Studying")
    result = wait.run(lambda: study.run(progress=wait.progress, **where))
    try:
        if json:
            streams.say_json(result.to_dict())
        else:
            _show(result)
    finally:  # a closed pipe, as with `| head`, must not lose the files
        for path, text in ((csv, result.to_csv), (html, result.to_html)):
            if path:
                files.write_output(path, text(), replace=replace)
                streams.warn(f"Wrote {path}.")


def _show(result: Result) -> None:
    screen, table = Screen(), table_of(result)
    widest = 2 + max(len(entry.words) for row in table.rows for entry in row)
    screen.say(result.title, "bold")
    if table.caption:
        screen.say(table.caption)
    for part in table.in_parts(max(1, (screen.console.width - len(table.headings[0]) - 2) // widest - 1)):
        section = as_section(result, part, stacked=True)
        reports.show(screen, [section._replace(title="", note="")])
    screen.say(f"\n{section.note}")
    screen.say(f"\n{finding(result)}", "bold")
