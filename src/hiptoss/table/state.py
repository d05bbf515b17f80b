"""The referee's state is the game state, with the dice that have been rolled. It checks every answer."""

from typing import NamedTuple, Self

from msgspec.structs import replace

from hiptoss.core import events
from hiptoss.core.errors import (
    AmbiguousAnswerError,
    DiceError,
    IllegalAnswerError,
    TargetNeededError,
    UnknownAnswerError,
    listed,
)
from hiptoss.core.game_state import GameState
from hiptoss.core.machine import Action, FightOver, Healing, Health, Log, MoveChoice, ReplyChoice
from hiptoss.core.rolls import Damage, Roll, total
from hiptoss.core.text import quoted
from hiptoss.rules.board import Board
from hiptoss.rules.legality import refusal
from hiptoss.rules.machine import Rules
from hiptoss.rules.opening import Opening
from hiptoss.rules.scenes import WithNextRollModifiers
from hiptoss.table.answers import Override

Asked = MoveChoice | ReplyChoice | Roll | FightOver


class Checkpoint(NamedTuple):
    """A checkpoint is all that is needed to go on with a fight from between two moves."""

    rules: Rules
    board: Board
    healths: tuple[Health, ...]
    round: int
    rolls: int
    hidden: frozenset[int] = frozenset()

    def resume(self) -> "State":
        position = self.rules.resume(self.board, [])
        return State(self.rules, position, self.healths, self.round, self.rolls, hidden=self.hidden)


class PendingOverride(NamedTuple):
    """An override waits for its dice, and the fight stands still meanwhile."""

    override: Override
    rolls: tuple[Roll, ...]
    totals: tuple[int, ...] = ()  # of those made so far


class State(GameState, frozen=True):
    rules: Rules
    rolls: int = 0  # made so far: the next one's dice follow from this and the seed
    shown: tuple[int, ...] = ()  # by the rolls made so far for the pending damage
    hidden: frozenset[int] = frozenset()  # from the seats and the shared screen. The rules know nothing of it
    pending: PendingOverride | None = None

    @staticmethod
    def first(opening: Opening, log: Log) -> "State":
        position = opening.begin(log)
        return State(opening.rules, position, opening.healths).run_on(*position, log).settled(log)

    @property
    def board(self) -> Board:
        board: Board = self.position.board
        scene = self.position.scene
        # Until a scene ends, only it knows which next-roll modifiers have been used.
        return replace(board, next_roll=scene.unused) if isinstance(scene, WithNextRollModifiers) else board

    @property
    def question(self) -> Asked:
        if self.pending:
            return self.pending.rolls[len(self.pending.totals)]
        question = self.position.scene.ask()
        assert not isinstance(question, Healing)
        return question.rolls()[len(self.shown)] if isinstance(question, Damage) else question

    @property
    def active(self) -> int | None:
        """Returns whose turn it is."""
        return None if self.result else self.board.turn.active

    @property
    def present(self) -> list[int]:
        """Returns everyone who has not been removed, in listed order."""
        return [fighter for fighter, status in enumerate(self.board.fighters) if not status.removed]

    @property
    def delaying(self) -> list[int]:
        return [fighter for fighter, status in enumerate(self.board.fighters) if "delaying" in status.flags]

    @property
    def unseen(self) -> frozenset[int]:
        """Returns those whom this state leaves out, if it is one for a viewer."""
        return frozenset()

    @property
    def withheld(self) -> bool:
        """Says whether the pending question is for someone whom the viewer must not know of."""
        return False

    def in_fight(self, fighter: int) -> bool:
        return not self.board.fighters[fighter].absence

    def checkpoint(self) -> Checkpoint | None:
        if self.pending or not self.rules.at_rest(self.position):
            return None
        return Checkpoint(self.rules, self.board, self.healths, self.round, self.rolls, self.hidden)

    def check_present(self, *fighters: int | None) -> None:
        for fighter in fighters:
            if fighter is not None and (
                not 0 <= fighter < len(self.healths) or self.board.fighters[fighter].removed
            ):
                raise UnknownAnswerError("that fighter is not in the fight")

    def legal(self, action: Action) -> Action:
        """Returns the action in full, its only possible target filled in. Raises if the rules refuse it."""
        question, names = self.question, self.rules.names
        if not isinstance(question, MoveChoice):
            raise self.not_asked("a move")
        if action.move not in self.rules.book.moves:
            raise UnknownAnswerError(f"{self.rules.book.name} has no move {quoted(action.move)}")
        self.check_present(*action.targets, *action.allies)
        offered = [option.using for option in question.options if option.move == action.move]
        if action.using is None and len(offered) == 1:
            action = action._replace(using=offered[0])
        if reason := refusal(self.rules.context(self.board), question.fighter, action):
            raise IllegalAnswerError(reason)
        options = [o for o in question.options if o.move == action.move and action.using in (None, o.using)]
        if len(options) > 1 and self.rules.book.moves[action.move].procedure == "action":
            raise AmbiguousAnswerError(action.move, [f"{action.move} {option.using}" for option in options])
        option, targets = options[0], action.targets or options[0].targets
        if len(targets) > option.max_targets:
            move = self.rules.book.moves[action.move]
            name = option.using if option.using and move.procedure == "action" else move.name
            raise TargetNeededError(name, [names[target] for target in targets])
        targets, allies = tuple(sorted(targets)), tuple(sorted(set(action.allies)))
        return Action(action.move, next(iter(targets), None), action.arm, allies, option.using, targets[1:])

    def moved(self, action: Action, log: Log) -> Self:
        return self.child(self.legal(action), log).settled(log)

    def replied(self, reply: str, log: Log) -> Self:
        question = self.question
        if not isinstance(question, ReplyChoice):
            raise self.not_asked("a reply")
        offered = [option.reply for option in question.options]
        if reply not in offered:
            move = self.rules.book.moves[question.move].name
            raise IllegalAnswerError(f"{quoted(reply)} does not answer {move}: pick {listed(offered, 'or')}")
        return self.child(reply, log).settled(log)

    def roll_event(self, shown: tuple[int, ...]) -> events.Rolled:
        """Checks what the pending dice are said to show, and returns that for the log."""
        roll = self.question
        if not isinstance(roll, Roll):
            raise self.not_asked("a roll")
        try:
            roll.dice.check(shown)
        except DiceError as error:
            raise IllegalAnswerError(str(error)) from None
        grade, rolled = roll.grade(sum(shown)), sum(shown) + total(roll.modifiers)
        told = str(roll.dice), shown, roll.modifiers, rolled, roll.against, grade.verdict, roll.name
        return events.Rolled(roll.fighter, roll.purpose, *told)

    def rolled(self, shown: tuple[int, ...], log: Log) -> Self:
        log.append(self.roll_event(shown))
        counted = replace(self, rolls=self.rolls + 1)
        if not isinstance(roll := self.position.scene.ask(), Roll):  # it is one of the rolls of some damage
            return replace(counted, shown=(*self.shown, sum(shown))).settled(log)
        return counted.child(roll.grade(sum(shown)), log).settled(log)

    def not_asked(self, what: str) -> IllegalAnswerError:
        """Returns the error for an answer of the wrong kind."""
        question = self.question
        if isinstance(question, FightOver):
            fix = "undo to go on with it" if self.board.called else "undo, or bring someone back into it"
            return IllegalAnswerError(f"the fight is over: {fix}")
        if isinstance(question, Roll):
            wanted = f"what {question.dice} shows"
        else:
            wanted = "a move" if isinstance(question, MoveChoice) else "a reply"
        return IllegalAnswerError(f"{self.rules.names[question.fighter]} is asked for {wanted}, not {what}")

    def settled(self, log: Log) -> Self:
        """Deals any damage whose dice are all in."""
        state = self
        while isinstance(damage := state.position.scene.ask(), Damage):
            if len(state.shown) != len(damage.rolls()):
                break
            state = replace(state, shown=()).child(damage.amount(state.shown), log)
        return state
