"""Turns a fight, as it stands, into a job for the solver or the simulator."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from hiptoss.analysis.job import Job, OwnTactic
from hiptoss.analysis.tactics import BEST, FIXED, SMART, TACTICS
from hiptoss.core.dice import Dice
from hiptoss.core.errors import JobError, listed
from hiptoss.core.machine import Log, Outcome, Position, Scene
from hiptoss.core.rolls import Damage
from hiptoss.core.text import quoted
from hiptoss.table.state import State


def job_of(state: State, tactics: Sequence[str | OwnTactic] | None = None) -> Job:
    """With no tactics, everyone plays his best."""
    board, scene = state.position
    position = Position(board, _DiceFallen(scene, state.shown[0])) if state.shown else state.position
    return Job(
        state.rules, position, state.healths, tuple(tactics or [BEST] * len(state.healths)), state.round
    )


def is_duel(state: State) -> bool:
    return job_of(state).is_duel


def check_tactic(state: State, tactic: str) -> None:
    if tactic not in TACTICS:
        raise JobError(f"there is no tactic {quoted(str(tactic))}: pick {listed(TACTICS, 'or')}")
    if tactic == BEST and (sides := len(job_of(state).sides)) > 2:
        raise JobError(
            f"best play is known only for two sides, and {sides} are in this fight: "
            f"give each side another tactic ({listed((*FIXED, SMART), 'or')}), or use hiptoss rate"
        )


class _DiceFallen(NamedTuple):
    """This is damage whose dice are in, while the blocker's Reflex is still to be rolled."""

    inner: Scene
    shown: int

    def ask(self) -> Damage:
        damage = self.inner.ask()
        assert isinstance(damage, Damage)
        return damage._replace(dice=Dice((), self.shown + damage.dice.bonus))

    def answer(self, answer: Any, log: Log, /) -> Scene | Outcome:
        return self.inner.answer(answer, log)
