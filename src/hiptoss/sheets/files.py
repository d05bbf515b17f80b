"""Finding scenario files, and reading them."""

import os
from pathlib import Path

from hiptoss.core.errors import ScenarioError, listed
from hiptoss.core.text import printable, slug
from hiptoss.sheets.limits import MAX_FILE_BYTES
from hiptoss.sheets.scenario import Scenario
from hiptoss.sheets.sources import Fetch, resolved
from hiptoss.sheets.syntax import parse
from hiptoss.sheets.text_files import file_refusal, read_text, text_from_bytes
from hiptoss.sheets.values import suggestion


def examples() -> dict[str, Path]:
    """The bundled scenarios, by name."""
    return {path.stem: path for path in sorted((Path(__file__).parent / "examples").glob("*.toml"))}


def load_scenario(path_or_example_name: str | os.PathLike[str], fetch: Fetch | None = None) -> Scenario:
    """Reads a TOML or JSON file or, if there is no such file, the bundled scenario of that name.

    Without `fetch`, a fighter's `from` is refused.
    """
    typed = os.fspath(path_or_example_name)
    path = _find(typed)
    return _scenario(read_text(path, MAX_FILE_BYTES), typed, path.parent, fetch)


def scenario_from_bytes(data: bytes, source: str = "") -> Scenario:
    """Reads an upload. `source` is only a name for mistakes: no file is opened, whatever the text names."""
    return _scenario(text_from_bytes(data, MAX_FILE_BYTES, source), source, folder=None, fetch=None)


def _scenario(text: str, source: str, folder: Path | None, fetch: Fetch | None) -> Scenario:
    try:
        written = parse(text)
    except ScenarioError as error:
        raise ScenarioError(error.mistakes, printable(source)) from None
    return resolved(written, printable(source), folder, fetch)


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
        raise file_refusal(typed, "it is a folder", fix)
    raise file_refusal(typed, "there is no such file", _nearby(path, list(bundled), fix))


def _nearby(path: Path, bundled: list[str], otherwise: str) -> str:
    try:
        # Notepad adds .txt unasked.
        files = [file.name for file in path.parent.iterdir() if file.suffix in (".toml", ".json", ".txt")]
    except (OSError, ValueError):
        files = []
    return suggestion(path.name, files + bundled, otherwise)
