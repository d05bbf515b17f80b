"""This module reads the JSON of an export, without trusting any value to have its usual type."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from hiptoss.core.text import slug
from hiptoss.importers.text_lines import normalize_text

_BETWEEN = re.compile(r"[\s,\[\]]*")
_NEXT_RECORD = re.compile(r"^\{", re.MULTILINE)
_ACTOR_KEY = re.compile(r'"(?:system|data)"\s*:\s*\{')
_WHOLE = re.compile(r"[-+]?[0-9]{1,9}")
_MAX_BROKEN = 100  # each costs a count of the lines before it


class Record(NamedTuple):
    """A record is an actor or an item, or a part of one."""

    value: object

    def at(self, path: str) -> object:
        """Returns what stands at a dotted path, or None."""
        value = self.value
        for key in path.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def text(self, path: str) -> str:
        value = self.at(path)
        return normalize_text(str(value)) if isinstance(value, str) or type(value) is int else ""

    def number(self, *paths: str) -> int | None:
        """Returns the first whole number at these paths. Sheets store some as text."""
        for path in paths:
            value = self.at(path)
            text = f"{value:g}" if isinstance(value, float) else self.text(path)
            if _WHOLE.fullmatch(text):
                return int(text)
        return None

    def hit_points(self, path: str) -> dict[str, int]:
        """Returns the sheet's keys for the `value` and the `max` at this path."""
        now, most = self.number(f"{path}.value"), self.number(f"{path}.max")
        if most and now is not None and now < most:
            return {"hp": now, "max_hp": most}
        return {"hp": full} if (full := now or most) else {}

    def each(self, path: str) -> list[object]:
        value = self.at(path)
        return value if isinstance(value, list) else []

    @property
    def system(self) -> "Record":
        """Returns the game's own part, which was called `data` before Foundry 10."""
        return Record(self.at("system") or self.at("data"))

    @property
    def is_document(self) -> bool:
        return isinstance(self.system.value, dict) and bool(self.text("name"))

    @property
    def has_only_item_ids(self) -> bool:
        return any(isinstance(item, str) for item in self.each("items"))

    def items(self, kind: str) -> list["Record"]:
        return [item for item in map(Record, self.each("items")) if slug(item.text("type")) == kind]


class BrokenRecord(NamedTuple):
    line: int
    why: str
    is_actor: bool


def records(text: str) -> Iterator[tuple[int, Record | BrokenRecord]]:
    """Yields each object with its first line. One that is broken does not lose those on later lines."""
    decoder = json.JSONDecoder(strict=False)
    start = end = broken = 0
    line = 1
    while broken < _MAX_BROKEN and (between := _BETWEEN.match(text, end)) and between.end() < len(text):
        line += text.count("\n", start, between.end())
        start = between.end()
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            following = _NEXT_RECORD.search(text, start + 1)
            end = following.start() if following else len(text)
            is_actor = bool(_ACTOR_KEY.search(text, start, end))
            broken += 1
            if isinstance(error, json.JSONDecodeError):
                yield (
                    line,
                    BrokenRecord(error.lineno if error.pos < end else line, error.msg.lower(), is_actor),
                )
            else:
                yield line, BrokenRecord(line, "it is nested too deeply, or a number is too long", is_actor)
        else:
            yield line, Record(value)
    if broken == _MAX_BROKEN:
        yield line, BrokenRecord(line, "so much is broken that the rest was not read", is_actor=False)
