"""Finding scenario files, and reading their text however it was saved."""

import codecs
import os
from pathlib import Path

from hiptoss.core.errors import Mistake, ScenarioError, listed
from hiptoss.core.text import printable, slug
from hiptoss.sheets.limits import MOST_FILE_BYTES
from hiptoss.sheets.scenario import Scenario
from hiptoss.sheets.sources import Fetch, resolved
from hiptoss.sheets.syntax import parse
from hiptoss.sheets.values import suggestion

# UTF-32 comes first, as one of its marks begins with one of UTF-16's.
_MARKS = {
    (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE): "utf-32",
    (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE): "utf-16",
    (codecs.BOM_UTF8,): "utf-8-sig",
}


def examples() -> dict[str, Path]:
    """The bundled scenarios, by name."""
    return {path.stem: path for path in sorted((Path(__file__).parent / "examples").glob("*.toml"))}


def load_scenario(path_or_example_name: str | os.PathLike[str], fetch: Fetch | None = None) -> Scenario:
    """Reads a TOML or JSON file or, if there is no such file, the bundled scenario of that name.

    Without `fetch`, a fighter's `from` is refused.
    """
    typed = os.fspath(path_or_example_name)
    path = _find(typed)
    return _scenario(read_text(path, MOST_FILE_BYTES), typed, path.parent, fetch)


def scenario_from_bytes(data: bytes, source: str = "") -> Scenario:
    """Reads an upload. `source` is only a name for mistakes: no file is opened, whatever the text names."""
    return _scenario(text_from_bytes(data, MOST_FILE_BYTES, source), source, Path(), fetch=None)


def _scenario(text: str, source: str, folder: Path, fetch: Fetch | None) -> Scenario:
    try:
        written = parse(text)
    except ScenarioError as error:
        raise ScenarioError(error.mistakes, printable(source)) from None
    return resolved(written, printable(source), folder, fetch)


def read_text(path: str | os.PathLike[str], most_bytes: int) -> str:
    """The text of a file in UTF-8, UTF-16 or Windows-1252, with plain line ends."""
    try:
        with Path(path).open("rb") as file:
            data = file.read(most_bytes + 1)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise _refusal(path, f"it cannot be read ({reason})", "Check the path and its permissions") from None
    return text_from_bytes(data, most_bytes, os.fspath(path))


def text_from_bytes(data: bytes, most_bytes: int, source: str = "") -> str:
    """The same for a file that has been read already."""
    if len(data) > most_bytes:
        raise _refusal(source, "the file is too large", f"The limit is {most_bytes:,} bytes")
    text = _decoded(data)
    if text is None or "\0" in text or text.startswith(("{\\rtf", "%PDF")):
        raise _refusal(
            source, "the file is not plain text", "Save it from a text editor, as plain text in UTF-8"
        )
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _decoded(data: bytes) -> str | None:
    encodings = [encoding for marks, encoding in _MARKS.items() if data.startswith(marks)][:1]
    if not encodings and 0 in data[:2]:  # UTF-16 with no mark: half of a Latin letter is zero
        encodings = ["utf-16-le" if data[0] else "utf-16-be"]
    for encoding in encodings or ["utf-8", "cp1252"]:
        try:
            return data.decode(encoding)
        except UnicodeDecodeError:
            continue
    return None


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
        raise _refusal(typed, "it is a folder", fix)
    raise _refusal(typed, "there is no such file", _nearby(path, list(bundled), fix))


def _nearby(path: Path, bundled: list[str], otherwise: str) -> str:
    try:
        # Notepad adds .txt unasked.
        files = [file.name for file in path.parent.iterdir() if file.suffix in (".toml", ".json", ".txt")]
    except (OSError, ValueError):
        files = []
    return suggestion(path.name, files + bundled, otherwise)


def _refusal(path: str | os.PathLike[str], cause: str, fix: str) -> ScenarioError:
    return ScenarioError([Mistake("", cause, fix)], printable(os.fspath(path)))
