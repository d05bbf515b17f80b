"""The game state is a position with everyone's health. Play and search both step through these."""

from collections.abc import Sequence
from typing import Any, Self

from msgspec import Struct
from msgspec.structs import replace

from hiptoss.core import events
from hiptoss.core.machine import (
    Action,
    BetweenMoves,
    FightOver,
    Harm,
    Healing,
    Health,
    HealthModel,
    Log,
    Machine,
    MoveChoice,
    Outcome,
    Position,
    Recovery,
    ReplyChoice,
    Scene,
)
from hiptoss.core.rolls import Damage, Roll


class GameState(Struct, frozen=True):
    """A fight at one moment. A fighter answers a choice; chance answers a roll with a grade, and damage with
    an amount.
    """

    rules: Machine
    position: Position
    healths: tuple[Health, ...]
    round: int = 0

    @property
    def result(self) -> FightOver | None:
        question = self.position.scene.ask()
        return question if isinstance(question, FightOver) else None

    def legal_actions(self) -> list[Action | str]:
        """Returns the answers to the pending move or reply, or none if it is chance's turn."""
        question = self.position.scene.ask()
        if isinstance(question, ReplyChoice):
            return [option.reply for option in question.options]
        options = question.options if isinstance(question, MoveChoice) else ()
        return [action for option in options for action in option.actions()]

    def chance_outcomes(self) -> list[tuple[Any, float]]:
        """Returns each way that the pending dice can fall, with its chance, or none if there are none."""
        return chance_outcomes(self.position.scene.ask())

    def child(self, answer: Any, log: Log | None = None) -> Self:
        """Returns the state after a legal answer, and appends what happened to the log."""
        log = [] if log is None else log
        board, scene = self.position
        state, since, question = self, len(log), scene.ask()
        if isinstance(question, Damage):
            state, answer = self.damaged(question, answer, log)
        return state.run_on(board, scene.answer(answer, log), log, since)

    def run_on(self, board: Any, after: Scene | Outcome, log: Log, since: int = 0) -> Self:
        """Goes on to the next question, and fills in what the machine cannot know in the log from `since`."""
        state, position = self, self._next_position(board, after, log)
        while type(healing := position.scene.ask()) is Healing:
            state, recovery = state.healed(healing, log)
            position = self._next_position(position.board, position.scene.answer(recovery, log), log)
        round_ = self.round
        for at, event in enumerate(log[since:], since):
            if type(event) is events.RoundBegan:
                round_ += 1
                log[at] = events.RoundBegan(round_)
            elif type(event) is events.Became and event.condition == "out":
                log[at] = event._replace(how=self.rules.health.fate(self.healths[event.fighter]) or "")
        return replace(state, position=position, round=round_)

    def _next_position(self, board: Any, after: Scene | Outcome, log: Log) -> Position:
        if not isinstance(after, Outcome):
            return Position(board, after)
        applied = self.rules.apply(board, after, log)
        return self.rules.resume(applied.board, log) if isinstance(applied, BetweenMoves) else applied

    def damaged(self, damage: Damage, amount: int, log: Log) -> tuple[Self, Harm]:
        """Takes damage off the victim's health. The board has yet to learn the harm that it did."""
        health, harm = deal(self.rules.health, self.healths, damage, amount)
        told = damage.lethal, damage.critical, damage.reflex is not None, *self.points(health)
        log.append(
            events.Damaged(
                damage.victim, amount, *told, damage.kind, damage.halved, damage.defense, health.temp
            )
        )
        return self.with_health(damage.victim, health), harm

    def healed(self, healing: Healing, log: Log) -> tuple[Self, Recovery]:
        """Heals a fighter. The board has yet to learn whether he is back in the fight."""
        before = self.healths[healing.fighter]
        health, recovery = heal(self.rules.health, self.healths, healing)
        gained = health.hp + health.vitality - before.hp - before.vitality
        if gained or healing.how == "healing":
            log.append(events.Healed(healing.fighter, gained, *self.points(health), healing.how))
        return self.with_health(healing.fighter, health), recovery

    def with_health(self, fighter: int, health: Health) -> Self:
        return replace(self, healths=(*self.healths[:fighter], health, *self.healths[fighter + 1 :]))

    def points(self, health: Health) -> tuple[int, int | None]:
        """Returns hit points, and vitality in a game that has it."""
        return health.hp, health.vitality if self.rules.health.pools > 1 else None


def deal(model: HealthModel, healths: Sequence[Health], damage: Damage, amount: int) -> tuple[Health, Harm]:
    """Returns the victim's health after that much of this damage, and the harm that it did."""
    health = model.harmed(healths[damage.victim], amount, damage)
    if model.is_out(health):
        return health, Harm.DEAD if model.fate(health) == "dead" else Harm.OUT
    return health, Harm.HURT if amount else Harm.NONE


def heal(model: HealthModel, healths: Sequence[Health], healing: Healing) -> tuple[Health, Recovery]:
    """Returns the fighter's health after this healing, and what it came to."""
    health = model.healed(healths[healing.fighter], healing.amount, healing.how)
    if not model.is_out(health):
        return health, Recovery.ABOVE_ZERO
    return health, Recovery.NONE if health == healths[healing.fighter] else Recovery.SOME


def chance_outcomes(question: object) -> list[tuple[Any, float]]:
    if not isinstance(question, Roll | Damage):
        return []
    weighted = list(question.grades() if isinstance(question, Roll) else question.distribution().items())
    ways = sum([weight for _, weight in weighted])
    return [(answer, weight / ways) for answer, weight in weighted]
