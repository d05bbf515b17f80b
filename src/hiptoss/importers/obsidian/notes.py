"""This module finds the YAML of the stat blocks in a note, and turns its values into text."""

import re
from collections.abc import Iterator
from itertools import islice

from hiptoss.importers.markdown_text import strip_markup

Note = dict[str, object]  # its keys are in lower case, with underscores; its values are text, lists or dicts

_FENCE = re.compile(r"^([> \t]{0,12})(?:```+|~~~+) ?statblock[ \t]*\n", re.MULTILINE | re.IGNORECASE)
_FENCE_END = re.compile(r"^[> \t]{0,12}(?:```|~~~)|\Z", re.MULTILINE)
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n")
_FRONT_MATTER_END = re.compile(r"^---|\Z", re.MULTILINE)
_PLUGIN_KEY = re.compile(r"^(?:layout|pf1e_stats|hit_dice|statblock):", re.MULTILINE)
_TOP_LEVEL_KEY = re.compile(r"\n(?=[^\s#-][^\n:]{0,40}:)")
_NESTING = re.compile(r"[\[{]|[-?:] ")
_MAX_NESTING = 5000  # marks that may open a list or a table: libyaml recurses on the C stack
_LONGEST_TEXT = 3000  # of one value, in characters and in pieces: aliases could make it endless
_MAX_DEPTH = 5
_MAX_ENTRIES = 100  # in one list
_ARMOR_KEYS = {"ac", "armor_class", "armour_class", "defense"}
_D20_KEYS = {"bab", "cmb", "base_attack_grapple", "grapple", "pf1e_stats", "flat_footed", "full_attack"}


def find_notes(text: str) -> Iterator[tuple[int, int, Note]]:
    """Yields the first line, the last line and the keys of each stat block, be it fenced or front matter."""
    line, counted_to = 1, 0
    for start, end, indent in _spans(text):
        line += text.count("\n", counted_to, start)
        counted_to = start
        body = "\n".join(each.removeprefix(indent) for each in text[start:end].split("\n"))
        body = body.replace("\xa0", " ").expandtabs(2)  # a paste may indent with these, and YAML may not
        note = {_key(key): value for key, value in _load(body).items()}
        if note.keys() & _ARMOR_KEYS:
            yield line, line + body.count("\n"), note


def is_d20(note: Note) -> bool:
    """Tells a D&D 3.5 or Pathfinder 1e note by the figures that other games do not have."""
    has_touch_ac = any("touch" in as_text(note.get(key)).lower() for key in _ARMOR_KEYS)
    return has_touch_ac or bool(note.keys() & _D20_KEYS)


def as_text(value: object) -> str:
    """Writes any value on one line without markup: `[{Fort: 3}, {Ref: 1}]` gives `Fort 3, Ref 1`."""
    text = ""
    for piece in islice(_pieces(value, 0), _LONGEST_TEXT):
        text += piece[: _LONGEST_TEXT - len(text)]
    return strip_markup(text).strip(" ,")


def named_entries(value: object) -> Iterator[tuple[str, str]]:
    """Yields the name and the text of each entry in `[{name: Undead, desc: ...}]` or `[[Undead, ...]]`.

    An entry that is plain text has an empty name.
    """
    for entry in (value if isinstance(value, list) else [value])[:_MAX_ENTRIES]:
        if isinstance(entry, dict) and "name" in entry:
            yield as_text(entry["name"]), as_text([each for key, each in entry.items() if key != "name"])
        elif isinstance(entry, list) and entry:
            yield as_text(entry[0]), as_text(entry[1:])
        elif entry:
            yield "", as_text(entry)


def _pieces(value: object, depth: int) -> Iterator[str]:
    if depth > _MAX_DEPTH or not isinstance(value, dict | list):
        yield value if isinstance(value, str) else ""
    elif isinstance(value, list):
        for at, item in enumerate(value):
            yield ", " if at else ""
            yield from _pieces(item, depth + 1)
    else:
        for at, (key, item) in enumerate(value.items()):
            label = "" if key in ("name", "desc") else f"{key} "
            yield (", " if at and label else " ") + label
            yield from _pieces(item, depth + 1)


def _key(key: object) -> str:
    return "_".join(re.findall(r"[a-z\d]+", str(key).lower()))


def _spans(text: str) -> Iterator[tuple[int, int, str]]:
    """Yields where each piece of YAML starts and ends, and what stands before each of its lines."""
    end = 0
    if front := _FRONT_MATTER.match(text):
        end = next(_FRONT_MATTER_END.finditer(text, front.end())).start()
        if _PLUGIN_KEY.search(text, front.end(), end):
            yield front.end(), end, ""
    while fence := _FENCE.search(text, end):
        end = next(_FENCE_END.finditer(text, fence.end())).start()
        yield fence.end(), end, fence[1]
    if not end and _PLUGIN_KEY.search(text, 0, 1000):  # pasted without its fence
        yield 0, len(text), ""


def _load(body: str) -> dict[object, object]:
    """Reads the YAML. A key whose value is not valid YAML, as with a stray colon, keeps it as plain text."""
    import yaml  # slow to import, and seldom needed

    # The base loader is the safest: it builds only text, lists and dicts, and so keeps the sign of "+1".
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        loaded = yaml.load(body, loader) if len(_NESTING.findall(body)) <= _MAX_NESTING else None
    except (yaml.YAMLError, RecursionError):
        loaded = None
    if isinstance(loaded, dict):
        return loaded
    entries = _TOP_LEVEL_KEY.split(body)
    if len(entries) == 1:
        key, _, value = body.partition(":")
        return {key: value.strip()}
    return {key: value for entry in entries for key, value in _load(entry).items()}
