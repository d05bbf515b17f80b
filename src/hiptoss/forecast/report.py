"""A report is a result as titled tables of text, which a terminal, a notebook and `print` each lay out."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import NamedTuple

from hiptoss.analysis.job import Job, Use
from hiptoss.core.machine import NO_REPLY, FightOver
from hiptoss.core.text import printable
from hiptoss.table.advice.hints import interval
from hiptoss.table.display import views
from hiptoss.table.state import State

_RELIED_ON = 0.02  # of a fighter's moves, or of his replies
_MAX_FIGHTERS_SHOWN = 8


class Section(NamedTuple):
    title: str
    headings: tuple[str, ...]
    rows: Sequence[tuple[str, ...]]
    words: int = 1  # how many of the columns hold words; the rest hold numbers
    note: str = ""


class Report(ABC):
    """This is what a solution and a simulation have in common."""

    def __init__(self, state: State, job: Job) -> None:
        self._state = state
        self._job = job
        self._sides = list(dict.fromkeys(state.rules.sides[fighter] for fighter in state.present))

    @abstractmethod
    def _sections(self) -> list[Section]: ...

    def __repr__(self) -> str:
        return "\n\n".join(map(as_text, sections_of(self)))

    def _repr_html_(self) -> str:
        return "".join(map(as_html, sections_of(self)))

    def _tactics(self) -> dict[str, str]:
        played = dict(zip(self._state.rules.sides, self._job.tactics, strict=True))
        return {side: str(getattr(played[side], "name", played[side])) for side in self._sides}

    def _question(self) -> str:
        """Says how the fight was played, for a title."""
        tactics, job = self._tactics(), self._job
        if len(kinds := set(tactics.values())) == 1:
            text = "best play" if kinds == {"best"} else f"{kinds.pop()} tactics"
        else:
            text = ", ".join(f"{side} playing {tactic}" for side, tactic in tactics.items())
        return text + (f", to the end of round {job.last_round}" if job.last_round else "")

    def _goal(self) -> str:
        if not (until := self._job.until):
            return ""
        is_, are = ("has", "have") if until.condition in ("fled", "surrendered") else ("is", "are")
        if isinstance(until.who, str):
            return f"All of {until.who} {are} {until.condition}"
        return f"{self._state.rules.names[until.who]} {is_} {until.condition}"

    def _undecided(self) -> str:
        return "Still open" if self._job.last_round else "Stalemate"

    def _by_ending(self, endings: Iterable[tuple[FightOver, float]]) -> dict[str, dict[str, float]]:
        found: dict[str, dict[str, float]] = {side: {} for side in self._sides}
        for over, share in endings:
            if over.winner in found:
                found[over.winner][over.how] = share
        return found

    def _by_fighter(self, uses: Mapping[Use, float], kind: str) -> dict[str, dict[str, float]]:
        names = self._state.rules.names
        found: dict[str, dict[str, float]] = {names[fighter]: {} for fighter in self._state.present}
        for use, times in sorted(uses.items(), key=lambda item: (-item[1], item[0])):
            if use.kind == kind:
                found[names[use.fighter]][f"{use.id} {use.using}".strip()] = times
        return found

    def _usage(
        self, title: str, moves: Mapping[str, Mapping[str, float]], replies: Mapping[str, Mapping[str, float]]
    ) -> list[Section]:
        """Returns a table of the moves and replies that each fighter makes most, if there are any."""
        book, rules = self._state.rules.book, self._state.rules
        move_names = {name: move.name for name, move in book.moves.items()}
        reply_names = {NO_REPLY: "no reply"} | {name: counter.name for name, counter in book.counters.items()}
        # In a crowd, a side is shown as one.
        crowd = len(moves) > _MAX_FIGHTERS_SHOWN or len(self._sides) < len(moves) - 2
        owner = dict(zip(rules.names, rules.sides if crowd else rules.names, strict=True))
        rows = []
        for who in dict.fromkeys(owner[name] for name in moves):
            for kind, used, labels in (("moves", moves, move_names), ("replies", replies, reply_names)):
                if shares := _shares([used[name] for name in used if owner[name] == who], labels):
                    rows.append((who if kind == "moves" or not moves.get(who, True) else "", kind, shares))
        return [Section(title, (), rows, words=3)] if rows else []


def _shares(counts: Iterable[Mapping[str, float]], labels: Mapping[str, str]) -> str:
    """Adds up these counts of uses, and lists each use that is relied on with its share, largest first."""
    times = defaultdict[str, float](float)
    for each in counts:
        for use, count in each.items():
            times[use] += count
    whole = sum(times.values())
    return ", ".join(
        f"{labels.get(use) or _label(use)} {times[use] / whole:.0%}"
        for use in sorted(times, key=lambda use: (-times[use], use))
        if times[use] >= _RELIED_ON * whole
    )


def _label(use: str) -> str:
    """Calls a move that is made with a weapon or an action by the name of that."""
    return use.partition(" ")[2] or use.title()


def sections_of(report: Report) -> list[Section]:
    """Returns a report's tables. As a method, this would be public."""
    state = report._state
    if isinstance(state.question, FightOver):
        return [Section(views.heading(state), (), (), note="Nothing is left to chance.")]
    return report._sections()


def percent(share: float) -> str:
    """Formats a chance. Nothing possible is shown as 0%, and nothing uncertain as 100%."""
    if 0 < share < 0.0005:
        return "<0.1%"
    return ">99.9%" if 0.9995 < share < 1 - 1e-12 else f"{share:.1%}"


def percent_range(share: float, fights: int) -> str:
    """Formats the 95% interval of a share of these fights."""
    return " to ".join(map(percent, interval(share, fights)))


def fight_count(fights: int) -> str:
    return "1 fight" if fights == 1 else f"{fights:,} fights"


def as_text(section: Section) -> str:
    rows = [[printable(cell) for cell in row] for row in (section.headings, *section.rows) if row]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        "  ".join(
            cell.ljust(widths[at]) if at < section.words else cell.rjust(widths[at])
            for at, cell in enumerate(row)
        )
        for row in rows
    ]
    return "\n".join(filter(None, [section.title, *(f"  {line}".rstrip() for line in lines), section.note]))


def as_html(section: Section) -> str:
    def row(cells: Sequence[str], tag: str) -> str:
        aligned = (
            f'<{tag} style="text-align:{"left" if at < section.words else "right"}">{escape(cell)}</{tag}>'
            for at, cell in enumerate(cells)
        )
        return f"<tr>{''.join(aligned)}</tr>"

    head = f"<thead>{row(section.headings, 'th')}</thead>" if section.headings else ""
    body = "".join(row(cells, "td") for cells in section.rows)
    note = f"<p>{escape(section.note)}</p>" if section.note else ""
    return f"<p><strong>{escape(section.title)}</strong></p><table>{head}<tbody>{body}</tbody></table>{note}"
