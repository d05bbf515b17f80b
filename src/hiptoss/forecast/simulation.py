"""This module reports what many fights came to, by name."""

from itertools import accumulate
from typing import Any

from hiptoss.analysis.job import Job
from hiptoss.analysis.simulator.sample import REACHED, Sample
from hiptoss.analysis.tactics import BY_LISTED_ORDER
from hiptoss.core.errors import listed
from hiptoss.core.machine import FightOver
from hiptoss.forecast.report import Report, Section, fight_count, percent, percent_range
from hiptoss.table.advice.hints import interval
from hiptoss.table.state import State


class Simulation(Report):
    """`wins`, `stalemates` and `reached` sum to `fights`. The other figures are means for one fight."""

    def __init__(self, state: State, job: Job, seed: int, sample: Sample) -> None:
        super().__init__(state, job)
        fights, names = sample.fights, state.rules.names
        ended = sorted(
            (over, count)
            for over, count in sample.endings.items()
            if isinstance(over, FightOver) and over.winner
        )
        uses = {use: count / fights for use, count in sample.uses.items()}

        self.fights: int = fights
        self.seed: int = seed
        self.wins: dict[str, int] = {
            side: sum(n for over, n in ended if over.winner == side) for side in self._sides
        }
        self.reached: int | None = sample.endings[REACHED] if job.until else None
        self.stalemates: int = fights - sum(self.wins.values()) - (self.reached or 0)
        self.intervals: dict[str, tuple[float, float]] = {
            side: interval(n / fights, fights) for side, n in self.wins.items()
        }
        self.endings: dict[str, dict[str, float]] = self._by_ending((over, n / fights) for over, n in ended)
        self.lengths: dict[int, int] = {
            job.round - 1 + played: n for played, n in sorted(sample.lengths.items())
        }
        self.rounds: float = sum(last * count for last, count in self.lengths.items()) / fights
        self.damage_taken: dict[str, float] = {
            names[each]: sample.lost[each] / fights for each in state.present
        }
        self.out: dict[str, float] = {names[each]: sample.outs[each] / fights for each in state.present}
        self.moves: dict[str, dict[str, float]] = self._by_fighter(uses, "move")
        self.replies: dict[str, dict[str, float]] = self._by_fighter(uses, "reply")

    def to_dict(self) -> dict[str, Any]:
        """Returns what `hiptoss simulate --json` prints."""
        return {
            "fights": self.fights,
            "wins": self.wins,
            "stalemates": self.stalemates,
            **({} if self.reached is None else {"reached": self.reached}),
            "intervals": {side: list(bounds) for side, bounds in self.intervals.items()},
            "seed": self.seed,
            "tactics": self._tactics(),
            "rounds": self.rounds,
            "lengths": {str(last): count for last, count in self.lengths.items()},
            "endings": self.endings,
            "damage_taken": self.damage_taken,
            "out": self.out,
            "moves": self.moves,
            "replies": self.replies,
        }

    def _sections(self) -> list[Section]:
        counted = [(f"Victory for {side}", count) for side, count in self.wins.items()]
        if self.reached is not None:
            counted.insert(0, (self._goal(), self.reached))
        if self.stalemates:
            counted.append((self._undecided(), self.stalemates))
        rows = [
            (what, f"{n:,}", percent(n / self.fights), percent_range(n / self.fights, self.fights))
            for what, n in counted
        ]
        length = (
            f"A fight lasts {self.rounds:.1f} rounds on average; "
            f"9 in 10 last {self._length(0.05)} to {self._length(0.95)}."
        )
        by_order = sorted({name for name in self._tactics().values() if name in BY_LISTED_ORDER})
        if by_order and len(self._job.standing) > 2:
            length += (
                f" Playing {listed(by_order, 'or')}, a fighter picks among targets by the order in "
                "which they are listed, which can decide a fight. "
                "Use --tactics smart, or hiptoss rate, for a fair figure."
            )
        title = f"Estimated from {fight_count(self.fights)}, with {self._question()} (seed {self.seed})"
        damage = [(name, f"{lost:.1f}", percent(self.out[name])) for name, lost in self.damage_taken.items()]
        return [
            Section(title, ("", "Fights", "Share", "95% interval"), rows, note=length),
            Section("Damage", ("", "Hit points lost", "Goes out"), damage),
            *self._usage("What is played", self.moves, self.replies),
        ]

    def _length(self, share: float) -> int:
        """Returns the round by which this share of the fights have ended."""
        counts = zip(self.lengths, accumulate(self.lengths.values()), strict=True)
        return next(last for last, so_far in counts if so_far >= share * self.fights)
