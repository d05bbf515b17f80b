"""A study's options say how its fights are played."""

import json
import operator
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypedDict

from hiptoss.analysis.tactics import BEST, BY_LISTED_ORDER, SMART
from hiptoss.core import defaults
from hiptoss.core.errors import JobError, listed
from hiptoss.forecast.query import MAX_FIGHTS, job_asked, within
from hiptoss.lab.cells import Cell, CellResult, FightSpec, parts_of
from hiptoss.lab.results import Column
from hiptoss.lab.scenario_edits import is_solvable_duel
from hiptoss.rules.opening import Opening
from hiptoss.sheets import Scenario
from hiptoss.table.settings import EVERY_SIDE
from hiptoss.table.state import State


class PlayKeywords(TypedDict, total=False):
    tactics: str | Mapping[str, str] | None
    fights: int
    seed: int
    simulate: bool


class PlayAndStopKeywords(PlayKeywords, total=False):
    until: str | None
    rounds: int | None


class StudyOptions(NamedTuple):
    tactics: str | Mapping[str, str] | None = None
    until: str | None = None
    rounds: int | None = None
    fights: int = defaults.FIGHTS
    seed: int = defaults.SEED
    simulate: bool = False

    def cells(self, scenarios: Sequence[Scenario]) -> list[Cell]:
        """A side with no tactic plays its best only if all are solvable duels, to compare like with like."""
        within("fights", self.fights, MAX_FIGHTS)
        usual = BEST if all(map(is_solvable_duel, scenarios)) else "basic"
        return [self._cell(scenario, usual) for scenario in scenarios]

    def _cell(self, scenario: Scenario, usual: str) -> Cell:
        state = State.first(Opening.of(scenario), [])
        job = job_asked(state, self.tactics, usual, self.until, self.rounds)
        healing = state.rules.why_health_rises()
        if healing and job.plays_best:
            raise JobError(f"best play needs hit points that only fall, and {healing}: try smart")
        tactics = tuple(tactic for tactic in job.tactics if isinstance(tactic, str))
        if tactics != job.tactics:
            raise JobError(
                "a study takes tactics by name, and none written in Python: use simulate for those"
            )
        fight, points = parts_of(scenario, heals=bool(healing))
        seed, simulated = operator.index(self.seed), self.simulate or SMART in tactics
        return Cell(FightSpec(fight, tactics, job.until, self.rounds, self.fights, seed, simulated), points)

    def title(self, subject: str) -> str:
        """Adds what was asked for to a study's title, to tell it from others of the same fight."""
        tactics = self.tactics if isinstance(self.tactics, Mapping) else {EVERY_SIDE: self.tactics}
        asked = [f"{side} playing {tactic}" for side, tactic in tactics.items() if tactic]
        if self.until:
            asked.append(f"until {self.until}")
        if self.rounds:
            asked.append(f"to round {self.rounds}")
        return f"{subject} ({', '.join(asked)})" if asked else subject

    def notes(self, cells: Sequence[Cell]) -> list[str]:
        """Says where the tactics leave out something that a table would not."""
        spec = max((cell.spec for cell in cells), key=lambda each: len(each.tactics))
        played, notes = set(spec.tactics), []
        if len(spec.tactics) > 2 and (by_order := sorted(played.intersection(BY_LISTED_ORDER))):
            notes.append(
                f"Playing {listed(by_order, 'or')}, a fighter picks targets by listed order, "
                "which can decide a fight."
            )
        has_actions = any("actions" in sheet for sheet in json.loads(spec.fight)["fighters"])
        if has_actions and (plain := sorted(played & {"basic", "grappler"})):
            notes.append(f"Playing {listed(plain, 'or')}, nobody uses an action.")
        if notes:
            notes.append("The tactic smart plays more as a table would, but is slower: ask for fewer fights.")
        return notes

    def settings(self, cell: Cell, results: Iterable[CellResult]) -> dict[str, str]:
        """Puts the options in words, for a result."""
        sides = [sheet.side for sheet in cell.spec.scenario(cell.points).cast]
        played = dict(zip(sides, cell.spec.tactics, strict=True))
        each_side = ", ".join(f"{side} {tactic}" for side, tactic in played.items())
        settings = {"Tactics": cell.spec.tactics[0] if len({*played.values()}) == 1 else each_side}
        if self.until:
            settings["Until"] = self.until
        if self.rounds:
            settings["Last round"] = str(self.rounds)
        return settings | {"Method": self._method([bool(outcome.fights) for outcome in results])}

    def columns(self, results: Iterable[CellResult], *wins: Column) -> tuple[Column, ...]:
        """Returns the columns of `wins`, between those for any other way in which the fights ended."""
        undecided = any(result.stalemate for result in results)
        return (
            *[Column("reached", f"Reaches {self.until}", "chance")] * bool(self.until),
            *wins,
            *[Column("stalemate", "Still open" if self.rounds else "Stalemate", "chance")] * undecided,
        )

    def _method(self, simulated: Sequence[bool]) -> str:
        if not any(simulated):
            return "exact"
        estimates = f"estimated from {self.fights:,} fights a cell (seed {self.seed}), with 95% intervals"
        return estimates if all(simulated) else f"exact, but where marked ~ {estimates}"
