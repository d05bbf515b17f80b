"""A fight at one moment, and the step from one moment to the next."""

from typing import NamedTuple

from hiptoss.core import events
from hiptoss.core.errors import DiceError, IllegalAnswerError, TargetNeededError, UnknownAnswerError, listed
from hiptoss.core.machine import Action, FightOver, Health, Log, MoveChoice, Position, ReplyChoice, advance
from hiptoss.core.rolls import Damage, Roll, total
from hiptoss.core.text import quoted
from hiptoss.rules.board import Board
from hiptoss.rules.legality import refusal
from hiptoss.rules.machine import Rules
from hiptoss.rules.opening import Opening
from hiptoss.rules.scenes import Nudged

Asked = MoveChoice | ReplyChoice | Roll | FightOver


class Checkpoint(NamedTuple):
    """A fight between moves: all that is needed to go on from there."""

    rules: Rules
    board: Board
    healths: tuple[Health, ...]
    round: int
    rolls: int

    def resume(self) -> "State":
        return State(self.rules, self.rules.resume(self.board, []), *self[2:])


class State(NamedTuple):
    rules: Rules
    position: Position
    healths: tuple[Health, ...]
    round: int = 0
    rolls: int = 0  # made so far: the next one's dice follow from this and the seed
    shown: tuple[int, ...] = ()  # by the rolls made so far for the pending damage

    @staticmethod
    def first(opening: Opening, log: Log) -> "State":
        position = opening.begin(log)
        return State(opening.rules, position, opening.healths).settled(log)

    @property
    def board(self) -> Board:
        board: Board = self.position.board
        scene = self.position.scene
        # Until a move ends, only its scene knows which next-roll modifiers have been used.
        return board._replace(nudges=scene.nudges) if isinstance(scene, Nudged) else board

    @property
    def question(self) -> Asked:
        question = self.position.scene.ask()
        return question.rolls()[len(self.shown)] if isinstance(question, Damage) else question

    @property
    def active(self) -> int | None:
        """Whose turn it is."""
        return None if isinstance(self.question, FightOver) else self.board.turn.active

    @property
    def present(self) -> list[int]:
        """Everyone who has not been removed, in listed order."""
        return [fighter for fighter, status in enumerate(self.board.fighters) if not status.removed]

    def checkpoint(self) -> Checkpoint | None:
        return Checkpoint(self.rules, self.board, *self[2:5]) if self.rules.at_rest(self.position) else None

    def check_present(self, *fighters: int | None) -> None:
        for fighter in fighters:
            if fighter is not None and (
                not 0 <= fighter < len(self.healths) or self.board.fighters[fighter].removed
            ):
                raise UnknownAnswerError("that fighter is not in the fight")

    def legal(self, action: Action) -> Action:
        """The action in full, its only possible target filled in. Raises if the rules refuse it."""
        question, names = self.question, self.rules.names
        if not isinstance(question, MoveChoice):
            raise self.not_asked("a move")
        if action.move not in self.rules.book.moves:
            raise UnknownAnswerError(f"{self.rules.book.name} has no move {quoted(action.move)}")
        self.check_present(action.target, *action.allies)
        if reason := refusal(self.rules.context(self.board), question.fighter, action):
            raise IllegalAnswerError(reason)
        targets = next(option.targets for option in question.options if option.move == action.move)
        if action.target is None and len(targets) > 1:
            raise TargetNeededError(self.rules.book.moves[action.move].name, [names[t] for t in targets])
        target = targets[0] if action.target is None and targets else action.target
        return Action(action.move, target, action.arm, tuple(sorted(set(action.allies))))

    def moved(self, action: Action, log: Log) -> "State":
        return self._advanced(self.legal(action), log)

    def replied(self, reply: str, log: Log) -> "State":
        question = self.question
        if not isinstance(question, ReplyChoice):
            raise self.not_asked("a reply")
        offered = [option.reply for option in question.options]
        if reply not in offered:
            move = self.rules.book.moves[question.move].name
            raise IllegalAnswerError(f"{quoted(reply)} does not answer {move}: pick {listed(offered, 'or')}")
        return self._advanced(reply, log)

    def rolled(self, shown: tuple[int, ...], log: Log) -> "State":
        roll = self.question
        if not isinstance(roll, Roll):
            raise self.not_asked("a roll")
        try:
            roll.dice.check(shown)
        except DiceError as error:
            raise IllegalAnswerError(str(error)) from None
        grade, rolled = roll.grade(sum(shown)), sum(shown) + total(roll.modifiers)
        log.append(
            events.Rolled(
                roll.fighter,
                roll.purpose,
                str(roll.dice),
                shown,
                roll.modifiers,
                rolled,
                roll.against,
                grade.verdict,
            )
        )
        counted = self._replace(rolls=self.rolls + 1)
        if isinstance(self.position.scene.ask(), Damage):
            return counted._replace(shown=(*self.shown, sum(shown))).settled(log)
        return counted._advanced(grade, log)

    def not_asked(self, what: str) -> IllegalAnswerError:
        question = self.question
        if isinstance(question, FightOver):
            fix = "undo to go on with it" if self.board.called else "undo, or bring someone back into it"
            return IllegalAnswerError(f"the fight is over: {fix}")
        if isinstance(question, Roll):
            wanted = f"what {question.dice} shows"
        else:
            wanted = "a move" if isinstance(question, MoveChoice) else "a reply"
        return IllegalAnswerError(f"{self.rules.names[question.fighter]} is asked for {wanted}, not {what}")

    def with_health(self, fighter: int, health: Health) -> "State":
        return self._replace(healths=(*self.healths[:fighter], health, *self.healths[fighter + 1 :]))

    def points(self, health: Health) -> tuple[int, int | None]:
        """Hit points, and vitality in a game that has it."""
        return health.hp, health.vitality if self.rules.health.pools > 1 else None

    def harmed(self, damage: Damage, amount: int, log: Log) -> "State":
        health = self.rules.health.harmed(self.healths[damage.victim], amount, damage)
        blocked = damage.reflex is not None
        log.append(
            events.Damaged(
                damage.victim, amount, damage.lethal, damage.critical, blocked, *self.points(health)
            )
        )
        return self.with_health(damage.victim, health)

    def settled(self, log: Log) -> "State":
        """Deals any damage whose dice are all in, and fills in the log what the machine cannot know."""
        state = self
        while isinstance(damage := state.position.scene.ask(), Damage) and len(state.shown) == len(
            damage.rolls()
        ):
            state = state.harmed(damage, damage.amount(state.shown), log)
            out = state.rules.health.is_out(state.healths[damage.victim])
            state = state._replace(position=advance(state.rules, state.position, out, log), shown=())
        for at, event in enumerate(log):
            if isinstance(event, events.RoundBegan):
                state = state._replace(round=state.round + 1)
                log[at] = events.RoundBegan(state.round)
            elif isinstance(event, events.Became) and event.condition == "out":
                log[at] = event._replace(how=state.rules.health.fate(state.healths[event.fighter]) or "")
        return state

    def _advanced(self, answer: object, log: Log) -> "State":
        return self._replace(position=advance(self.rules, self.position, answer, log)).settled(log)
