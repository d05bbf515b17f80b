"""This module reports exact chances, by name."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from hiptoss.analysis.chance_trees import TooManyPositionsError
from hiptoss.analysis.job import Job, Progress
from hiptoss.analysis.solver.best_play import Oracle
from hiptoss.analysis.tactics import BEST, float_tree
from hiptoss.core.errors import TooLargeError
from hiptoss.core.machine import BetweenMoves, MoveChoice, Position, ReplyChoice
from hiptoss.core.rolls import Roll
from hiptoss.forecast.report import Report, Section, percent
from hiptoss.table.advice.hints import Hint, hints
from hiptoss.table.state import State

if TYPE_CHECKING:
    from hiptoss.analysis.solver.exact import Averages


_MAX_IN_A_FIXED_ORDER = 7  # with more fighters than this, fixing the order is no help


@contextmanager
def suggesting_estimates(job: Job) -> Iterator[None]:
    """Adds to the refusal of an exact answer what to do instead."""
    try:
        yield
    except (TooLargeError, MemoryError) as error:
        why = str(error) if isinstance(error, TooLargeError) else "this fight needs more memory than is free"
        fix = "simulate with fixed tactics or smart, or hiptoss rate," if job.plays_best else "simulate"
        message = f"{why}, so it is not solved exactly: use {fix} for an estimate."
        is_small_group = 2 < len(job.standing) <= _MAX_IN_A_FIXED_ORDER
        if isinstance(error, TooManyPositionsError) and is_small_group and job.initiative_results > 1:
            message += " A fixed order under [start] may bring it within the limit."
        raise TooLargeError(message) from None


class Solution(Report):
    """`win`, `stalemate` and `reached` sum to 1. The rest is worked out when it is first read."""

    def __init__(self, state: State, job: Job, workers: int | None, progress: Progress | None) -> None:
        from hiptoss.analysis.solver.exact import Exact  # loads NumPy

        super().__init__(state, job)
        with suggesting_estimates(job):
            self._exact = Exact(job, workers, progress)
            win, stalemate, reached = self._exact.chances()
        self.win: dict[str, float] = {side: win[side] for side in self._sides}
        self.stalemate: float = stalemate
        self.reached: float | None = reached if job.until else None

    @property
    def rounds(self) -> float | None:
        """This is the round in which the fight ends, on average; None if it may never end."""
        rounds = self._averages.rounds
        return None if rounds is None else self._job.round - 1 + rounds

    @property
    def endings(self) -> dict[str, dict[str, float]]:
        """Each side has its chance to win in each way, such as by "knockout" or by "flight"."""
        return self._by_ending(self._averages.endings.items())

    @property
    def moves(self) -> dict[str, dict[str, float]]:
        """This says how often each fighter makes each move in an average fight."""
        return self._by_fighter(self._exact.flat.by_use(self._averages.options), "move")

    @property
    def replies(self) -> dict[str, dict[str, float]]:
        return self._by_fighter(self._exact.flat.by_use(self._averages.options), "reply")

    @cached_property
    def openings(self) -> dict[str, list[Hint]]:
        """This ranks the answers of each fighter who plays his best and may be the first to choose."""
        job, firsts = self._job, defaultdict[int, list[Position]](list)
        for position in self._first_choices() if job.plays_best else ():
            question = position.scene.ask()
            if isinstance(question, MoveChoice | ReplyChoice) and job.tactics[question.fighter] == BEST:
                firsts[question.fighter].append(position)
        return {
            job.machine.names[fighter]: hints(
                replace(self._state, position=position), Oracle(self._exact).ranked(position, job.healths)
            )
            for fighter, (position, *others) in firsts.items()
            if not others  # in a group, his best move would depend on the order of the rest
        }

    def to_dict(self) -> dict[str, Any]:
        """Returns what `hiptoss solve --json` prints."""
        return {
            "win": self.win,
            "stalemate": self.stalemate,
            **({} if self.reached is None else {"reached": self.reached}),
            "tactics": self._tactics(),
            "rounds": self.rounds,
            "endings": self.endings,
            "openings": {
                name: [{"answer": hint.answer, "chance": hint.chance} for hint in ranked]
                for name, ranked in self.openings.items()
            },
            "moves": self.moves,
            "replies": self.replies,
        }

    @property
    def _averages(self) -> "Averages":
        with suggesting_estimates(self._job):
            return self._exact.averages

    def _first_choices(self) -> list[Position]:
        """Returns the position of the first choice, for each way that any initiative can go."""
        machine, position = self._job.machine, self._job.position
        if not (isinstance(position.scene.ask(), Roll) and position.board.turn.rolling):
            return [position]
        applied = [
            machine.apply(position.board, end.outcome, []) for end in float_tree(position.scene).leaves
        ]
        return [machine.resume(each.board, []) for each in applied if isinstance(each, BetweenMoves)]

    def _sections(self) -> list[Section]:
        endings = self.endings
        hows = sorted({how for each in endings.values() for how in each})
        hows = hows if hows != ["knockout"] else []
        rows = [
            (f"Victory for {side}", percent(chance), *(percent(endings[side].get(how, 0)) for how in hows))
            for side, chance in self.win.items()
        ]
        if self.reached is not None:
            rows.insert(0, (self._goal(), percent(self.reached), *[""] * len(hows)))
        if self.stalemate:
            rows.append((self._undecided(), percent(self.stalemate), *[""] * len(hows)))
        headings = ("", "Chance", *(f"By {how}" for how in hows)) if hows else ()
        length = (
            "It may never end." if self.rounds is None else f"It lasts {self.rounds:.1f} rounds on average."
        )
        sections = [Section(f"Exact chances, with {self._question()}", headings, rows, note=length)]
        for name, ranked in self.openings.items():
            title = f"{name}'s chance to win after each answer"
            if self._state.board.turn.rolling:
                title += ", going first"
            if self._job.until or self._job.last_round:
                title += ", in the whole fight"
            sections.append(Section(title, (), [(hint.name, percent(hint.chance)) for hint in ranked]))
        title = "What best play relies on" if self._job.plays_best else "What is played"
        return sections + self._usage(title, self.moves, self.replies)
