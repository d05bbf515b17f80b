"""This module reports what was made of a file, in words and as JSON."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, get_args

from hiptoss.core.errors import listed
from hiptoss.core.text import folded
from hiptoss.importers.model import Basis, FoundCreature, Obstacle, Remark
from hiptoss.sheets import Fighter

_MAX_LISTED = 20  # creatures whose own remarks are spelled out


def usable(creatures: Iterable[FoundCreature]) -> list[FoundCreature]:
    return [found for found in creatures if not found.obstacles]


def fighters(creatures: Iterable[FoundCreature]) -> list[Fighter]:
    """Returns the usable creatures as fighters, each with a name of his own: a second Orc is Orc 2."""
    sheets = [Fighter.from_dict(found.keys) for found in usable(creatures)]
    taken, seen = {folded(sheet.name) for sheet in sheets}, Counter[str]()
    for at, sheet in enumerate(sheets):
        name = folded(sheet.name)
        seen[name] += 1
        if seen[name] > 1:
            while f"{name} {seen[name]}" in taken:
                seen[name] += 1
            sheets[at] = sheet.edited({"name": f"{sheet.name} {seen[name]}"})
    return sheets


def some_of(names: Sequence[str], most: int = 5, joint: str = "and") -> str:
    """Lists the first few names, and says how many others there are."""
    return listed([*names[:most], f"{len(names) - most:,} others"] if len(names) > most + 1 else names, joint)


def name_of(found: FoundCreature) -> str:
    return str(found.keys.get("name") or ("A creature with no name" if found.line else found.file))[:100]


def cause(obstacle: Obstacle) -> str:
    """Returns the cause with its key in front, unless it names the key itself."""
    named = not obstacle.key or obstacle.key in folded(obstacle.cause).split()
    return obstacle.cause if named else f"{obstacle.key}: {obstacle.cause}"


def without_flags(text: str, instead: Mapping[str, str]) -> str:
    """Rewords advice that names a flag of `hiptoss import`, for places that have no flags."""
    for flag, words in instead.items():
        text = text.replace(flag, words)
    return text


def grouped(remarks: Sequence[Remark]) -> Iterator[tuple[str, str]]:
    """Yields each basis that there is a remark on, with the words of all its remarks."""
    for basis in get_args(Basis):
        if texts := [remark.text for remark in remarks if remark.basis == basis]:
            yield basis, "; ".join(texts)


def by_basis(remarks: Sequence[Remark]) -> Iterator[str]:
    """Returns a line for each basis, such as `worked out: 13 hit points, the mean of 3d8`."""
    return (f"{basis}: {words}" for basis, words in grouped(remarks))


def refusals(creatures: Iterable[FoundCreature]) -> Iterator[str]:
    for found in creatures:
        for obstacle in found.obstacles:
            fix = f". {obstacle.fix}" if obstacle.fix else ""
            yield f"{_heading(found)} is not imported: {cause(obstacle)}{fix}"


def remarks(creatures: Sequence[FoundCreature]) -> Iterator[str]:
    """Yields the remarks under each creature's name. What holds for all of them is said once."""
    counts = Counter(remark for found in creatures for remark in dict.fromkeys(found.remarks))
    shared = [remark for remark, count in counts.items() if count == len(creatures) > 1]
    remarked = [(found, its) for found in creatures if (its := _own_remarks(found, shared))]
    # Doubts come first, so that a long list cannot hide them.
    remarked.sort(key=lambda pair: all(each.basis != "doubtful" for each in pair[1]))
    for found, its in remarked[:_MAX_LISTED]:
        yield _heading(found)
        yield from (f"  {line}" for line in by_basis(its))
    if len(remarked) > _MAX_LISTED:
        yield f"{len(remarked) - _MAX_LISTED:,} more have remarks, which --json lists"
    if shared:
        yield "Both" if len(creatures) == 2 else f"All {len(creatures):,}"
        yield from (f"  {line}" for line in by_basis(shared))


def _own_remarks(found: FoundCreature, shared: Sequence[Remark]) -> list[Remark]:
    own = [each for each in found.remarks if each not in shared]
    # Over several files, what was only worked out would bury what needs a look.
    return [each for each in own if each.basis != "worked out"] if found.file else own


def as_json(creatures: Sequence[FoundCreature]) -> dict[str, Any]:
    """Returns the JSON report, whose `remarks` has an entry for each of `fighters`, in the same order."""
    ready = usable(creatures)
    return {
        "fighters": [found.keys for found in ready],
        "remarks": [
            _place(found) | {"remarks": [each._asdict() for each in found.remarks]} for found in ready
        ],
        "refused": [
            _place(found) | {"keys": found.keys, "obstacles": [each._asdict() for each in found.obstacles]}
            for found in creatures
            if found.obstacles
        ],
    }


def _place(found: FoundCreature) -> dict[str, Any]:
    return {"source": found.source, "line": found.line} | ({"file": found.file} if found.file else {})


def _heading(found: FoundCreature) -> str:
    if not found.line:
        return found.file
    return f"{name_of(found)} ({found.file or found.source}, line {found.line})"
