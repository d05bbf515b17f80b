"""A session gives each question an id, so that an answer counts only for the question that it names."""

import hashlib
import json
import secrets
import time
from collections.abc import Callable, Mapping
from http import HTTPStatus
from random import Random

from hiptoss.analysis.tactics import BEST, SMART, Pick
from hiptoss.core.events import Ruled
from hiptoss.core.machine import MoveChoice, ReplyChoice
from hiptoss.table import answers
from hiptoss.table.advice.advisor import Advisor
from hiptoss.table.display import visibility
from hiptoss.table.parser import commands, newcomers
from hiptoss.table.referee import Referee
from hiptoss.table.settings import DiceMode
from hiptoss.table.state import State
from hiptoss.web.fight.viewers import Viewer
from hiptoss.web.keys import Seat
from hiptoss.web.refusals import RefusedError

NOT_YOURS = "Only the game master can do that."
_SMART_SECONDS = 0.1  # of play at a stretch, after which screens catch up and taps get their turn


class PooledAdvisor(Advisor):
    """This advisor leaves slow tactics to the room's background task, so that no tap waits for them."""

    has_solver = False  # the pool has granted this fight one
    smart_until = 0.0  # the time up to which it may play smart

    def pick(self, state: State, tactic: str, random: Random, *, waits: bool) -> Pick | None:
        in_use = self.tactic_in_use(state, tactic)
        if in_use == BEST and not self.has_solver:
            return None
        if in_use == SMART and time.monotonic() > self.smart_until:
            return None
        return super().pick(state, tactic, random, waits=waits)


class FightSession:
    """A session wraps a referee, and is used only from its room's thread."""

    def __init__(self, referee: Referee) -> None:
        referee.advisor.close()
        referee.advisor = self.advisor = PooledAdvisor(referee.header.seed)
        self.referee = referee
        self.asked = _new_id()
        self._first_latecomer = len(referee.header.scenario.cast)
        self._latecomers = self._find_latecomers()
        self._targets: dict[int | None, int | None] = {}  # each fighter's, which is no part of the journal
        self.paused = referee.paused  # why the program waits: playing on would throw the redo away

    @property
    def state(self) -> State:
        return self.referee.state

    @property
    def thinking(self) -> str | None:
        """Returns the tactic by which the program has yet to answer the pending question, if there is one."""
        question = self.state.question
        if self.paused or not isinstance(question, MoveChoice | ReplyChoice):
            return None
        tactic = self.referee.settings.auto.get(self.state.rules.sides[question.fighter])
        return self.advisor.tactic_in_use(self.state, tactic) if tactic in (BEST, SMART) else None

    @property
    def target(self) -> int | None:
        """Returns whom the fighter who is up has picked, or else the enemy whom he went for last."""
        return self._targets.get(self.state.active)

    def tactics_in_use(self) -> dict[str, str]:
        """Returns what the program really plays for each of its sides."""
        auto = self.referee.settings.auto.items()
        return {side: self.advisor.tactic_in_use(self.state, tactic) for side, tactic in auto}

    def pick_target(self, viewer: Viewer, asked: str, target: int | None) -> None:
        self.check_may_answer(viewer, asked)
        self._targets[self.state.active] = target

    def fighter_of(self, viewer: Viewer) -> int | None:
        return viewer.fighter if viewer and self.is_valid(viewer) else None

    def identity(self, fighter: int | None) -> str:
        """Tells a latecomer from another who gets his number after an undo, by the sheet he came with."""
        return self._latecomers.get(fighter, "")

    def is_valid(self, seat: Seat) -> bool:
        """Returns whether the fighter with that number is still the one whom the seat was given for."""
        if seat.fighter is None or seat.fighter < self._first_latecomer:
            return True
        if seat.identity is None:
            return seat.name in self.state.rules.names[seat.fighter : seat.fighter + 1]
        return seat.identity == self.identity(seat.fighter)

    def may_answer(self, viewer: Viewer) -> bool:
        return viewer is None or (
            visibility.is_asked(self.state, self.fighter_of(viewer)) and not self.thinking
        )

    def check(self, asked: str) -> None:
        if asked != self.asked:
            raise RefusedError(HTTPStatus.CONFLICT, "The fight has moved on, so that tap did nothing.")

    def check_may_answer(self, viewer: Viewer, asked: str) -> None:
        self.check(asked)
        if not self.may_answer(viewer):
            raise RefusedError(HTTPStatus.FORBIDDEN, "This question is not yours to answer.")

    def check_may_give(self, viewer: Viewer, asked: str, answer: answers.Answer) -> None:
        if not isinstance(answer, answers.Act):  # he comes back whoever is being asked
            self.check_may_answer(viewer, asked)
        fighter = self.fighter_of(viewer)
        if viewer and not visibility.may_give(self.state, fighter, answer):
            raise RefusedError(HTTPStatus.FORBIDDEN, NOT_YOURS)
        if viewer and isinstance(answer, answers.MoveAnswer):  # no refusal may name one who is hidden
            visibility.state_seen(self.state, visibility.for_seat(self.state, fighter)).legal(answer.action)

    def answer(self, viewer: Viewer, asked: str, answer: answers.Answer) -> None:
        self.check_may_give(viewer, asked, answer)
        actor = self.state.active
        self._step(lambda: self.referee.answer(answer))
        if isinstance(answer, answers.MoveAnswer) and actor is not None and answer.target is not None:
            sides = self.state.rules.sides
            if sides[answer.target] != sides[actor] and not answer.also:
                self._targets[actor] = answer.target
            elif self._targets.get(actor) == answer.target:
                del self._targets[actor]

    def say(self, asked: str, line: str) -> None:
        self.check(asked)
        if step := {"undo": self.undo, "redo": self.redo}.get(line.strip().casefold()):
            step(asked)
        else:
            self.answer(None, asked, commands.read(self.state, line))

    def add_one_like(self, asked: str, fighter: int) -> None:
        self.check(asked)
        self.state.check_present(fighter)
        self.answer(None, asked, answers.Add(newcomers.copy_of(self.state, fighter)))

    def undo(self, asked: str) -> None:
        self.check(asked)
        self._step(self.referee.undo)

    def redo(self, asked: str) -> None:
        self.check(asked)
        self._step(self.referee.redo)

    def configure(self, dice: DiceMode | None, auto: Mapping[str, str | None]) -> None:
        """Changes the dice or the players. A tap on its way still counts, unless the program plays on."""
        asked, state = self.asked, self.state
        self._step(lambda: self.referee.answer(answers.Configure(dice, dict(auto))))
        self.paused = None
        if self.state == state:
            self.asked = asked

    def go_on(self, asked: str) -> None:
        """Lets the program answer the question that an undo has led back to."""
        self.check(asked)
        self._step(self.referee.run_on)
        self.paused = None

    def run_on(self) -> None:
        if self.thinking:
            self.advisor.smart_until = time.monotonic() + _SMART_SECONDS
            try:
                self._step(self.referee.run_on)
            finally:
                self.advisor.smart_until = 0.0

    def _step(self, step: Callable[[], object]) -> None:
        history = self.referee.history
        last, rules = history.entries[-1], self.state.rules
        step()
        self.paused = self.referee.paused
        if history.entries[-1] is not last:
            self.asked = _new_id()
            if self.state.rules is not rules:
                self._latecomers = self._find_latecomers()

    def _find_latecomers(self) -> dict[int | None, str]:
        return {
            event.fighter: hashlib.sha256(json.dumps(added.sheet, sort_keys=True).encode()).hexdigest()[:16]
            for entry in self.referee.history.entries
            if isinstance(added := entry.answer, answers.Add)
            for event in entry.events
            if isinstance(event, Ruled) and event.what == "add"
        }


def _new_id() -> str:
    """Returns a random id rather than a count, so that no restart can use one again."""
    return secrets.token_urlsafe(9)
