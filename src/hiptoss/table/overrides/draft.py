"""A draft is a fight in the middle of one override. It is thrown away if any part of that is refused."""

from collections.abc import Iterator

from msgspec.structs import replace

from hiptoss.core import limits
from hiptoss.core.errors import IllegalAnswerError
from hiptoss.core.events import Became
from hiptoss.core.machine import Health, Log
from hiptoss.core.text import printable, quoted
from hiptoss.rulebook.effects import Effect, save_name
from hiptoss.rules import game_master
from hiptoss.rules.effects import ApplyEffect
from hiptoss.rules.machine import Rules
from hiptoss.rules.stats import Stats
from hiptoss.rules.steps import Step
from hiptoss.sheets import Fighter
from hiptoss.table import answers
from hiptoss.table.state import State


class FightDraft:
    """The board is changed in `builder`, and the sheets and hit points in `state`."""

    def __init__(self, state: State, totals: Iterator[int], log: Log) -> None:
        self.state = state
        self.log = log
        self.builder = state.rules.builder(state.board, log)
        self.steps: list[Step] = []  # for the rules to run afterwards
        self._totals = totals

    def name(self, fighter: int) -> str:
        return self.state.rules.names[fighter]

    def check_present(self, *fighters: int) -> None:
        self.state.check_present(*fighters)
        if any(self.builder[fighter].removed for fighter in fighters):
            raise IllegalAnswerError("that fighter has just been removed: put `remove` last")

    def check_in_fight(self, fighter: int) -> None:
        if self.builder[fighter].out:
            why = self.builder.board.conditions(fighter)[0]
            fix = "heal him" if why == "out" else "clear that"
            raise IllegalAnswerError(f"{self.name(fighter)} is {why}: {fix} first")

    def total(self, amount: answers.Amount, most: int, what: str) -> int:
        """Returns what its dice have shown, or the number itself if that is within the limit."""
        if isinstance(amount, str):
            return min(most, max(0, next(self._totals)))
        if not 1 <= amount <= most:
            raise IllegalAnswerError(f"give 1 to {most:,} {what}")
        return amount

    def allow_save(self, override: answers.Hurt | answers.SetCondition, **effect: object) -> None:
        """Has each of the override's fighters save against an effect, whose dice have been rolled."""
        save, dc = save_name(override.save), override.dc
        if self.state.rules.book.host == "d20" and dc is None:
            raise IllegalAnswerError(f"the save needs its DC, as in: {save} 15")
        if dc is not None and not 1 <= dc <= limits.MAX_MODIFIER:
            raise IllegalAnswerError(f"a DC is 1 to {limits.MAX_MODIFIER}")
        user = override.fighter if self.state.active is None else self.state.active
        unchecked = Effect.model_construct(None, save=save, dc=dc, **effect)
        self.steps.append(ApplyEffect(user, unchecked, tuple(override.fighters)))

    def set_health(self, fighter: int, health: Health) -> None:
        was_out = self.builder[fighter].out
        self.state = self.state.with_health(fighter, health)
        game_master.match_health(self.builder, fighter, self.state.rules.health.absence(health))
        if was_out and self.builder[fighter].has("prone"):
            self.log.append(Became(fighter, "prone"))

    def set_sheet(self, fighter: int, sheet: Fighter) -> None:
        """Replaces his sheet, or adds one if he is the next number."""
        book, everyone = self.state.rules.book, self.state.rules.all_stats
        rules = Rules(book, (*everyone[:fighter], Stats(sheet, book), *everyone[fighter + 1 :]))
        self.state = replace(self.state, rules=rules)
        self.builder = rules.builder(self.builder.board, self.log)


def check_note(note: str) -> None:
    if len(note) > limits.MAX_NOTE_LENGTH:
        raise IllegalAnswerError(f"that note is too long: the limit is {limits.MAX_NOTE_LENGTH} characters")
    if printable(note) != note:
        raise IllegalAnswerError(f"the note {quoted(note)} has a character that cannot be shown: take it out")
