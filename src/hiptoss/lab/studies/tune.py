"""This study finds small changes to the moves under which best play uses every family of attacks."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from hiptoss.core import defaults
from hiptoss.core.errors import JobError, listed
from hiptoss.core.text import quoted, slug
from hiptoss.core.values import suggestion
from hiptoss.forecast.query import within
from hiptoss.lab.cells import Cell, CellResult
from hiptoss.lab.options import StudyOptions
from hiptoss.lab.results import Axis, Column, Figure, RowValue
from hiptoss.lab.rule_changes import changes_in_words, house_rule_file
from hiptoss.lab.scenario_edits import (
    check_duel,
    sheet_named,
    side_of,
    title_of,
    told_apart,
    with_rules,
)
from hiptoss.lab.studies.local_search import LocalSearch, Shifts
from hiptoss.lab.study import MAX_CELLS, Evaluate, Result, Study
from hiptoss.rulebook import Move, Rulebook
from hiptoss.rulebook.diff import changes_between
from hiptoss.rulebook.vocabulary import MAX_AMOUNT, MAX_NAME_LENGTH
from hiptoss.sheets import Scenario
from hiptoss.sheets.house_rules import rules_from_text
from hiptoss.table.fight import ScenarioLike, as_scenario

_KEYS = ("attack", "damage")
_TUNED = ", tuned"  # ends the name of the rules, by which --replace knows such a file
_IN_USE = 1e-3  # times in an average fight
_FURTHER_SOLVES = 2  # beside the tries: the rules as they are, and the file read back
_COLUMNS = (
    Column("fighter", "Fighter", "text"),
    Column("family", "Family", "text"),
    Column("before", "Before", "chance"),
    Column("after", "After", "chance"),
    Column("status", "Status", "text"),
)


class _Duelist(NamedTuple):
    scenario: Scenario
    name: str
    side: str

    def moves_made(self, result: CellResult) -> dict[str, float]:
        """Counts each move that he could ever make, in an average fight."""
        return {use.id: use.taken for use in result.usage if use.kind == "move" and use.side == self.side}


def tune(
    scenario: ScenarioLike,
    fighter: str | None = None,
    *,
    at_least: float = defaults.LEAST_SHARE,
    keep: Iterable[str] = (),
    also: Iterable[tuple[ScenarioLike, str | None]] = (),
    tries: int = defaults.TRIES,
) -> Study:
    """Searches for rules under which each family of a duelist's attacks is `at_least` percent of his moves.

    `keep` names moves, families or numbers (`"kick.damage"`) to leave alone. `also` gives further duels,
    each with a fighter, that the same rules must serve. The result's `house_rules` is the file to use.
    """
    duelists = [_duelist(*each) for each in [(scenario, fighter), *also]]
    book = duelists[0].scenario.rulebook
    for other in duelists:
        if changes_between(book, other.scenario.rulebook):
            fights = " and ".join(quoted(title_of(each.scenario)) for each in (duelists[0], other))
            raise JobError(
                f"{fights} are under different rules, and one file cannot tune both: give them the same"
            )
    if not 0 < at_least <= 100:
        raise JobError(f"the least share is {at_least:g}: give a percentage above 0 and up to 100, such as 5")
    within("tries", tries, MAX_CELLS // len(duelists) - _FURTHER_SOLVES)
    kept = {
        number
        for typed in ([keep] if isinstance(keep, str) else keep)
        for number in _numbers_named(book, typed)
    }
    names = listed(list(dict.fromkeys(each.name for each in duelists)))
    title = f"Moves tuned until each family is {at_least:g}% of the moves of {names}"

    def make_result(evaluate: Evaluate) -> Result:
        tuning = _Tuning(duelists, kept, at_least / 100, evaluate)
        batch = [tuning.search.origin]
        while batch:
            tuning.measure(batch)
            study._best_so_far = tuning.best_in_words()
            batch = tuning.search.next_batch()[: tries + 1 - len(tuning.search.shares)]
        goal = f"Under best play, each family of attacks is to be {at_least:g}% of the moves or more."
        return tuning.result(title, goal)

    study = Study(title, (tries + _FURTHER_SOLVES) * len(duelists), make_result)
    return study


def _duelist(scenario: ScenarioLike, fighter: str | None) -> _Duelist:
    fight = as_scenario(scenario)
    check_duel(fight, "tuning")
    number = sheet_named(fight, fighter)
    return _Duelist(fight, fight.cast[number].name, side_of(fight, number))


def tunable_numbers(move: Move) -> list[str]:
    """Lists the numbers of a move that bear on play."""
    rolled = move.procedure in ("attack", "grab", "pile", "break-free")
    return ["attack"] * rolled + ["damage"] * (move.deals != "nothing")


def is_attack(move: Move) -> bool:
    return move.procedure in ("attack", "grab", "check", "pile") and "escape" not in move.effects


def _numbers_named(book: Rulebook, typed: str) -> set[tuple[str, str]]:
    """`kick.damage` is one number, `kick` those of a move or a family, and `damage` that of every move."""
    parts = [slug(part) for part in typed.split(".")]
    keys = [parts.pop()] if parts[-1] in _KEYS else _KEYS
    parts = parts[1:] if parts[:1] == ["moves"] else parts
    moves = [
        key for key, move in book.moves.items() if parts in ([], [key], [move.family], [slug(move.name)])
    ]
    if not moves:
        known = [*book.moves, *book.families] if len(parts) == 1 else []
        fix = suggestion(parts[0], known, "Write it like kick, throw or kick.damage")
        raise JobError(f"{quoted(typed)} is not a move, a family or a move's attack or damage. {fix}")
    return {(move, key) for move in moves for key in keys}


class _Tuning:
    """This turns the points of a search into cells, and their results into shares."""

    def __init__(
        self, duelists: Sequence[_Duelist], kept: set[tuple[str, str]], target: float, evaluate: Evaluate
    ) -> None:
        self._duelists, self._target, self._evaluate = duelists, target, evaluate
        self._book = book = duelists[0].scenario.rulebook
        first = evaluate(_cells([each.scenario for each in duelists]))
        own = [each.moves_made(result) for each, result in zip(duelists, first, strict=True)]
        attacks = [
            (at, key)
            for at, made in enumerate(own)
            for key in book.moves
            if key in made and is_attack(book.moves[key])
        ]
        if not attacks:
            raise JobError(f"{duelists[0].name} can make no attack, so there is nothing to tune")
        self._families = list(dict.fromkeys((at, book.moves[key].family) for at, key in attacks))
        numbers = dict.fromkeys(
            (key, number) for _, key in attacks for number in tunable_numbers(book.moves[key])
        )
        self._numbers = [number for number in numbers if number not in kept]
        feeds = [  # for each number, the shares of its move's family: one for each duelist
            [at for at, (_, family) in enumerate(self._families) if family == book.moves[move].family]
            for move, _ in self._numbers
        ]
        self.search = LocalSearch(target, len(self._families), feeds)

    def measure(self, points: Sequence[Shifts]) -> None:
        cells = _cells(
            [with_rules(each.scenario, self._changes(point)) for point in points for each in self._duelists]
        )
        results = iter(self._evaluate(cells))
        for point in points:
            own = [next(results) for _ in self._duelists]
            used = {
                use.id for result in own for use in result.usage if use.kind == "move" and use.taken > _IN_USE
            }
            self.search.record(
                point, self._shares(own), {at for at, (move, _) in enumerate(self._numbers) if move in used}
            )

    def best_in_words(self) -> str:
        best = self.search.best
        share, (_, family) = min(zip(self.search.shares[best], self._families, strict=True))
        changed = sum(map(bool, best))
        return f"the rarest family is {family}, at {share:.1%}, with {changed} of the numbers changed."

    def result(self, title: str, goal: str) -> Result:
        """The shares after are those of the file's own text, read back and solved once more."""
        name = self._book.name.removesuffix(_TUNED)[: MAX_NAME_LENGTH - len(_TUNED)] + _TUNED
        tuned = with_rules(
            self._duelists[0].scenario, self._changes(self.search.best) | {"name": name, "about": goal}
        )
        text = house_rule_file(tuned)
        read_back = [each.scenario.under(rules_from_text(text, name)) for each in self._duelists]
        after = self._shares(self._evaluate(_cells(read_back)))
        fighters = told_apart([each.name for each in self._duelists])
        rows: list[dict[str, RowValue]] = [
            {
                "fighter": fighters[at],
                "family": family,
                "before": Figure(was),
                "after": Figure(now),
                "status": "reached" if now >= self._target else "short",
            }
            for (at, family), was, now in zip(
                self._families, self.search.shares[self.search.origin], after, strict=True
            )
        ]
        notes = [
            goal,
            "Both fighters have the changed moves. The shares after come from a fresh solve of the file.",
        ]
        if any(count * self._target > 1 for count in Counter(at for at, _ in self._families).values()):
            notes.append("No rules can reach that share: so many families would add up to more than 100%.")
        elif min(after) < self._target:
            notes.append("Rules that reach it may exist: allow more tries, or leave fewer numbers alone.")
        search = f"{len(self.search.shares):,} versions of the rules were solved; smaller changes may exist"
        return Result(
            "tune",
            title,
            {"Rules": self._book.name, "Tactics": "best", "Method": "exact", "Search": search},
            (
                Axis("fighter", fighters),
                Axis("family", tuple(dict.fromkeys(each for _, each in self._families))),
            ),
            _COLUMNS,
            "after",
            tuple(rows),
            tuple(notes),
            tuple(changes_in_words(self._book, tuned.rulebook)),
            text,
        )

    def _changes(self, point: Shifts) -> dict[str, Any]:
        moves: dict[str, dict[str, int]] = {}
        for (move, key), by in zip(self._numbers, point, strict=True):
            moves.setdefault(move, {})[key] = max(
                -MAX_AMOUNT, min(MAX_AMOUNT, getattr(self._book.moves[move], key) + by)
            )
        return {"moves": moves}

    def _shares(self, results: Sequence[CellResult]) -> list[float]:
        made = [each.moves_made(result) for each, result in zip(self._duelists, results, strict=True)]
        return [
            sum(times for key, times in made[at].items() if self._book.moves[key].family == family)
            / (sum(made[at].values()) or 1)
            for at, family in self._families
        ]


def _cells(scenarios: Sequence[Scenario]) -> list[Cell]:
    return [cell.but(detailed=True) for cell in StudyOptions().cells(scenarios)]
