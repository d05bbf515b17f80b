"""This package reads rosters in CSV, TSV and xlsx: a row of headings, and under it one fighter a row."""

from collections.abc import Iterable
from itertools import islice

from hiptoss.core.files import file_error
from hiptoss.core.text import quoted
from hiptoss.importers.document import Document
from hiptoss.importers.model import FoundCreature, ImportOptions, Remark
from hiptoss.importers.reports import some_of
from hiptoss.importers.rosters.cells import SEPARATORS, RosterRow, delimited_rows
from hiptoss.importers.rosters.headings import Headings, headings_in
from hiptoss.importers.rosters.rows import RosterEntry, is_a_note, read_entries

MAX_ROWS = 50_000
_TOP = 20_000  # characters in which to look for headings
_ABOVE_HEADINGS = 50  # rows of titles and notes


def read(document: Document, options: ImportOptions) -> list[FoundCreature]:
    """Returns the roster's fighters, or nobody if the document has no roster's headings."""
    creatures: list[FoundCreature] = []
    hidden: list[Remark] = []
    for source, rows in _sheets(document):
        entries, notes = _entries(rows, MAX_ROWS - len(creatures), document)
        found = read_entries([entry for entry in entries if not entry.row.is_hidden], source, options)
        if names := [quoted(entry.under("name")) for entry in entries if entry.row.is_hidden]:
            text = f"{some_of(names)}, hidden on {source.removeprefix('roster, ')}"
            hidden.append(Remark("left out", "", text))
        _add_remarks(found, notes)
        creatures += found
    if hidden and not creatures:
        raise file_error(document.source, "all its fighters are hidden", "Unhide their sheet or their rows")
    _add_remarks(creatures, hidden)
    return creatures


def _add_remarks(creatures: list[FoundCreature], remarks: list[Remark]) -> None:
    """Gives remarks on a whole table to its first usable fighter, so that they are said once."""
    if creatures:
        next((found for found in creatures if not found.obstacles), creatures[0]).remarks += remarks


def _sheets(document: Document) -> Iterable[tuple[str, Iterable[RosterRow]]]:
    if document.data and not document.text:
        from hiptoss.importers.rosters import workbooks  # openpyxl is slow to import

        return ((f"roster, sheet {quoted(title)}", rows) for title, rows in workbooks.sheets(document))
    top = document.text[:_TOP]
    for separator in SEPARATORS:
        rows = islice(delimited_rows(top, separator), _ABOVE_HEADINGS) if separator in top else ()
        if any(headings_in(row) for row in rows if len(row.cells) > 1):
            return [("roster", delimited_rows(document.text, separator))]
    return []


def _entries(
    rows: Iterable[RosterRow], most: int, document: Document
) -> tuple[list[RosterEntry], list[Remark]]:
    """Returns each row with the headings above it, and a remark for each row that is no fighter."""
    entries: list[RosterEntry] = []
    notes: list[Remark] = []
    headings: Headings | None = None
    for count, row in enumerate(rows):
        if count > most:
            raise file_error(
                document.source, "there are too many rows", f"The limit is {MAX_ROWS:,}: split it"
            )
        if fresh := headings_in(row):
            headings = fresh
        elif headings is None:
            if count >= _ABOVE_HEADINGS:
                break
        elif is_a_note(entry := RosterEntry(row, headings)):
            words = quoted(next(filter(None, row.cells)))
            notes.append(Remark("left out", "", f"line {row.line}, {words}, which is not a fighter"))
        else:
            entries.append(entry)
    return entries, notes
