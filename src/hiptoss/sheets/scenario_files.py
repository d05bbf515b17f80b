"""Finds scenario files, and reads them."""

import os
from pathlib import Path

from hiptoss.core.errors import listed
from hiptoss.core.files import file_error, read_text, text_from_bytes
from hiptoss.core.limits import MAX_FILE_BYTES
from hiptoss.core.text import printable, slug
from hiptoss.core.values import suggestion
from hiptoss.sheets.includes import SheetImporter, scenario_from_text
from hiptoss.sheets.scenario import Scenario

_EXAMPLES = Path(__file__).parent / "examples"
_ORDER = (
    *("duel", "goblins", "tavern-brawl", "wrestler-vs-swordsman", "mirror", "beasts", "kobolds", "foes"),
    *("prize-fight", "sumo-bout", "main-event"),
)


def examples() -> dict[str, Path]:
    """Returns the bundled scenarios by name, in the order in which a newcomer should meet them."""
    return {name: _EXAMPLES / f"{name}.toml" for name in _ORDER}


def load_scenario(
    path_or_example_name: str | os.PathLike[str], fetch: SheetImporter | None = None
) -> Scenario:
    """Reads a TOML or JSON file or, if there is no such file, the bundled scenario of that name.

    Without `fetch`, a fighter's `from` is refused.
    """
    typed = os.fspath(path_or_example_name)
    path = _find(typed)
    text = path.read_text(encoding="utf-8") if path.parent == _EXAMPLES else read_text(path, MAX_FILE_BYTES)
    return scenario_from_text(text, printable(typed), path.parent, fetch)


def scenario_from_bytes(data: bytes, source: str = "") -> Scenario:
    """Reads an upload. `source` is only a name for mistakes: no file is opened, whatever the text names."""
    return scenario_from_text(
        text_from_bytes(data, MAX_FILE_BYTES, source), printable(source), folder=None, fetch=None
    )


def _find(typed: str) -> Path:
    path = Path(typed)
    # Unlike Path's methods, these two never raise.
    folder, exists = os.path.isdir(path), os.path.exists(path)  # noqa: PTH110, PTH112
    if exists and not folder:
        return path
    bundled = examples()
    if slug(typed) in bundled:
        return bundled[slug(typed)]
    fix = f"Name a scenario file, or one of the examples: {listed(list(bundled), 'or')}"
    if folder:
        raise file_error(typed, "it is a folder", fix)
    raise file_error(typed, "there is no such file", _nearby(path, list(bundled), fix))


def _nearby(path: Path, bundled: list[str], otherwise: str) -> str:
    try:
        # Notepad adds .txt unasked.
        files = [file.name for file in path.parent.iterdir() if file.suffix in (".toml", ".json", ".txt")]
    except (OSError, ValueError):
        files = []
    return suggestion(path.name, files + bundled, otherwise)
