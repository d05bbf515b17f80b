"""This module reads the rows of each sheet of an xlsx workbook as text."""

import re
import warnings
from bisect import bisect_right
from collections.abc import Iterator
from datetime import date
from io import BytesIO
from itertools import islice, repeat
from typing import Any
from zipfile import ZipFile

from openpyxl import load_workbook
from openpyxl.utils import column_index_from_string

from hiptoss.core.errors import ScenarioError
from hiptoss.core.files import file_error
from hiptoss.importers.document import Document
from hiptoss.importers.rosters.cells import MAX_COLUMNS, UNCALCULATED, RosterRow, unescape_cell

MAX_UNPACKED_BYTES = 50_000_000
_LAST_ROW = 1_048_576  # Excel's own; a damaged file may claim any number
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >]")
_ESCAPED = re.compile(r"_x00(?:0[^D]|1\w)_")  # a control character, such as a tab
_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})"')
_HIDDEN_ROW = re.compile(rb'<(?:\w+:)?row (?=[^<>]*hidden="(?:1|true)")[^<>]*')
_ROW_NUMBER = re.compile(rb' r="(\d{1,7})"')
_SAVE_AGAIN = "Save it from the spreadsheet as .xlsx or as CSV"


def sheets(document: Document) -> list[tuple[str, list[RosterRow]]]:
    """Returns each sheet's title, and its rows that hold anything."""
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and validation, which are not read
            return list(_sheets(document))
    except ScenarioError:
        raise
    except Exception:  # openpyxl lets out whatever its zip, XML and number parsers raise
        raise file_error(document.source, "it is not a workbook that can be read", _SAVE_AGAIN) from None


def _sheets(document: Document) -> Iterator[tuple[str, list[RosterRow]]]:
    with ZipFile(BytesIO(document.data)) as archive:
        # ZipFile never unpacks more of a part than the size that is declared for it.
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            limit = f"The limit is {MAX_UNPACKED_BYTES:,} bytes: save the roster's sheet by itself"
            raise file_error(document.source, "the workbook is too large once unpacked", limit)
        parts = {name: archive.read(name) for name in archive.namelist() if "worksheets/" in name}
    results = load_workbook(BytesIO(document.data), read_only=True, data_only=True, keep_links=False)
    # Without its formula, a result that was never saved looks like an empty cell.
    has_formulas = any(map(_FORMULA.search, parts.values()))
    formulas = load_workbook(BytesIO(document.data), read_only=True) if has_formulas else None
    for sheet in results.worksheets:
        twins = _cells(formulas[sheet.title]) if formulas else repeat(())
        rows = {}
        for line, (cells, written) in enumerate(zip(_cells(sheet), twins, strict=False), 1):
            texts = [_text(*pair) for pair in zip(cells[:MAX_COLUMNS], written or cells, strict=False)]
            if any(texts):
                rows[line] = texts
        # Unlike in CSV, no cell can slip into the next column, so a note beside the table is harmless.
        width = max(map(len, rows.values()), default=0)
        rows = {line: texts + [""] * (width - len(texts)) for line, texts in rows.items()}
        # In its quick, read-only mode, openpyxl tells of neither merged cells nor hidden rows.
        xml = parts.get(getattr(sheet, "_worksheet_path", ""), b"")
        _fill_merged(rows, xml)
        hidden = {int(line) for tag in _HIDDEN_ROW.findall(xml) for line in _ROW_NUMBER.findall(tag)}
        is_hidden = sheet.sheet_state != "visible"
        yield (
            sheet.title,
            [RosterRow(line, texts, is_hidden or line in hidden) for line, texts in rows.items()],
        )


def _fill_merged(rows: dict[int, list[str]], xml: bytes) -> None:
    """Copies each merged cell down to the other rows that it covers."""
    lines, done = list(rows), set[tuple[int, int]]()
    for letters, top, bottom in _MERGED.findall(xml):
        column, above = column_index_from_string(letters.decode()) - 1, rows.get(int(top), [])
        for at in range(bisect_right(lines, int(top)), bisect_right(lines, int(bottom))):
            if column >= len(above) or (at, column) in done:  # only in a damaged file do they overlap
                break
            done.add((at, column))
            rows[lines[at]][column] = above[column]


def _cells(sheet: Any) -> Iterator[Any]:
    sheet.reset_dimensions()  # some programs declare a sheet smaller than it is
    return islice(sheet.iter_rows(), _LAST_ROW)


def _text(cell: Any, written: Any) -> str:
    match cell.value:
        case None:
            return UNCALCULATED if written.data_type == "f" and cell.data_type == "n" else ""
        case date() as day:
            return f"{day.year}-{day.month:02}-{day.day:02}"
        case float() as number if number.is_integer():
            return str(int(number))
        case value:
            return unescape_cell(_ESCAPED.sub(" ", str(value).replace("\r", "")))
