"""This module says what a study shows, in a sentence or two of plain words.

An estimate never claims more than its interval allows.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from hiptoss.core.errors import listed
from hiptoss.lab.results import ESTIMATED, Figure, ResultData, RowValue
from hiptoss.sheets.labels import FIELD_NAMES

ABOUT = "≈\u202f"  # in small print, a tilde passes for a minus
_EVEN = 0.5

Row = Mapping[str, RowValue]


def in_plain_words(result: ResultData) -> ResultData:
    """`Mei.hp` becomes `Mei's hit points`."""
    title, columns = result.title, list(result.columns)
    for at, column in enumerate(columns):
        name, _, key = column.heading.rpartition(".")
        if name and key in FIELD_NAMES and any(axis.key == column.key for axis in result.axes):
            words = f"{name} count" if key == "count" else f"{name}'s {FIELD_NAMES[key]}"
            columns[at] = column._replace(heading=words)
            title = title.replace(column.heading, words)
    settings = {
        name: words.replace(f"marked {ESTIMATED} ", f"marked {ABOUT}")
        for name, words in result.settings.items()
    }
    notes = tuple(note.replace(f"wins {ESTIMATED}", f"wins {ABOUT}") for note in result.notes)
    return replace(result, title=title, columns=tuple(columns), settings=settings, notes=notes)


def figure(row: Row, key: str) -> Figure:
    entry = row[key]
    assert isinstance(entry, Figure)
    return entry


def said(result: ResultData, row: Row, key: str) -> str:
    """Returns a figure as it stands in a sentence, without its interval."""
    return result.column(key).shown(figure(row, key), interval=False).replace(ESTIMATED, ABOUT)


def place(result: ResultData, row: Row) -> str:
    """Says where in a sweep a row is."""
    return " and ".join(f"{result.column(axis.key).heading} at {row[axis.key]}" for axis in result.axes)


def finding(result: ResultData) -> str:
    return _FINDINGS[result.study](result)


def _might_be(found: Figure, value: float) -> bool:
    return found.interval is not None and found.interval[0] <= value <= found.interval[1]


def _points(result: ResultData, row: Row, key: str) -> str:
    doubt = ", which may be only the luck of the dice" if _might_be(figure(row, key), 0) else ""
    return f"{said(result, row, key)} points{doubt}"


def _compare(result: ResultData) -> str:
    changed = [row for row in result.rows if row["change"] is not None]
    most = max(changed, key=lambda row: abs(figure(row, "change").value))
    first = next(row for row in result.rows if row["fight"] == most["fight"])
    several = len(result.axes[0].values) > 1
    chance = f"the chance that {most['side']} wins"
    if result.measure != "win":
        chance = f"the chance that the fight {result.column(result.measure).heading.lower()}"
    before, after = (said(result, row, result.measure) for row in (first, most))
    if all(row["change"] == Figure(0.0) for row in changed):
        return (
            "It makes no difference to any of these fights."
            if several
            else f"It makes no difference: {chance} stays at {before}."
        )
    where = f"In {most['fight']}, going" if several else "Going"
    largest = " That is the largest change." * (len(changed) > 1)
    return (
        f"{where} from “{first['rules']}” to “{most['rules']}” takes {chance} from {before} to {after}: "
        f"{_points(result, most, 'change')}.{largest}"
    )


def _sweep(result: ResultData) -> str:
    key, heading = result.measure, result.column(result.measure).heading
    heading = (
        f"The chance {'of' if key.startswith('win') else 'that the fight'} {heading[0].lower()}{heading[1:]}"
    )
    ranked = sorted(result.rows, key=lambda row: figure(row, key).value)
    least, most = ranked[0], ranked[-1]
    low, high = said(result, least, key), said(result, most, key)
    if low == high:
        return f"{heading} is {low} throughout."
    crosses = figure(least, key).value < _EVEN <= figure(most, key).value
    if len(result.axes) > 1:
        nearest = min(ranked, key=lambda row: abs(figure(row, key).value - _EVEN))
        return f"{heading} runs from {low} to {high}. It is nearest to even with {place(result, nearest)}."
    swept = result.axes[0].key
    span = f"{heading} runs from {low}, with {place(result, least)}, to {high} at {most[swept]}."
    if not crosses:
        return span
    first = next(row for row in ranked if figure(row, key).value >= _EVEN)
    verb = "is about even" if _might_be(figure(first, key), _EVEN) else "reaches even odds"
    return f"{span} It {verb} at {first[swept]} ({said(result, first, key)})."


def _best(result: ResultData, rows: Sequence[Row], name: str, opening: str) -> str:
    best, *others = sorted(rows, key=lambda row: -round(figure(row, result.measure).value, 9))
    top = figure(best, result.measure)
    if top.exact and top.value <= 0:
        return "No feat that is advised improves the chance to win this fight."
    words = f"{opening} {best[name]}: {_points(result, best, result.measure)}."
    if others and ((lead := top - figure(others[0], result.measure)).value == 0 or _might_be(lead, 0)):
        words += f" {others[0][name]} {'is' if lead.exact else 'may be'} just as good."
    return words


def _feats(result: ResultData) -> str:
    if open_feats := [row for row in result.rows if row["status"] == "open"]:
        top = max(
            (row for row in result.rows if row["status"] != "taken"),
            key=lambda row: figure(row, "worth").value,
        )
        if figure(top, "worth").value <= max(0, *(figure(row, "worth").value for row in open_feats)):
            return _best(result, open_feats, "feat", "The feat that adds most to the chance to win is")
        return (
            f"{top['feat']} would add {said(result, top, 'worth')} points to the chance to win, "
            "but the rules advise against taking it. "
            + _best(result, open_feats, "feat", "The best of the rest is")
        )
    best = max(result.rows, key=lambda row: figure(row, "worth").value)
    return (
        f"No further feat is advised. The one worth most is {best['feat']}: {_points(result, best, 'worth')}."
    )


def _build(result: ResultData) -> str:
    return _best(result, result.rows, "build", "The best build found is")


def _balance(result: ResultData) -> str:
    single = [row for row in result.rows if row["kind"] != "family"]
    dearest = max(single, key=lambda row: figure(row, "cost").value)
    unused = sum(str(row["use"]).startswith("never") for row in single)
    use = f"Best play never uses {unused} of the {len(single)} moves and replies."
    if not unused:
        use = "Best play has a use for every move and reply."
    if figure(dearest, "cost").value <= 0:
        return f"{use} Any one of them could go at no cost."
    cost = said(result, dearest, "cost").removeprefix("+")
    return (
        f"{use} {dearest['name']} would be missed most: losing it costs {cost} points of the chance to win."
    )


def _tune(result: ResultData) -> str:
    def named(row: Row) -> str:
        owner = f"{row['fighter']}'s " * (len(result.axes[0].values) > 1)
        return f"{owner}{row['family']} at {said(result, row, 'after')}"

    if short := [named(row) for row in result.rows if row["status"] == "short"]:
        return f"That share was not reached. The nearest rules found leave {listed(short)}."
    rarest = named(min(result.rows, key=lambda row: figure(row, "after").value))
    rules = "With these changes" if result.changes else "Nothing needs to change:"
    return f"{rules} every family reaches that share. The rarest is {rarest}."


_FINDINGS = {
    "compare": _compare,
    "sweep": _sweep,
    "feats": _feats,
    "build": _build,
    "balance": _balance,
    "tune": _tune,
}
