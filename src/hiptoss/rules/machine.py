"""The rules machine: it lays each scene's outcome on the board, and sets the next scene."""

from collections.abc import Iterable, Sequence

from hiptoss.core.events import Ended, OrderSet, Ruled, Settled
from hiptoss.core.machine import Action, BetweenMoves, Log, Outcome, Position, Scene
from hiptoss.core.rolls import Roll
from hiptoss.rulebook import Rulebook
from hiptoss.rules import d20_moves, effects, group_grapple, symmetry, turns
from hiptoss.rules.board import Board, Turn
from hiptoss.rules.board_builder import BoardBuilder
from hiptoss.rules.effects import Aftermath, Intent
from hiptoss.rules.exchange import Exchange
from hiptoss.rules.health import health_model
from hiptoss.rules.initiative import ByFighter, BySide, Order, initiative
from hiptoss.rules.legality import Context, is_mob_move, move_choice, refusal
from hiptoss.rules.scenes import Choosing, Contest, Dozing, Finished, Nudged
from hiptoss.rules.stats import Stats
from hiptoss.sheets import Fighter

Queue = tuple[tuple[int, ...], tuple[int, ...]]  # the order, and those of it who are still to come

_MAX_REMEMBERED = 100_000  # choices of move, times the number of fighters


class Rules:
    """One rule set and one cast of fighters. See `core.machine` for the interface."""

    def __init__(self, book: Rulebook, all_stats: Iterable[Fighter | Stats]) -> None:
        self.book = book
        self.all_stats = tuple(each if isinstance(each, Stats) else Stats(each, book) for each in all_stats)
        self.names = tuple(stats.name for stats in self.all_stats)
        self.sides = tuple(stats.side for stats in self.all_stats)
        self.health = health_model(book)
        self._choices: dict[object, Choosing] = {}

    def context(self, board: Board) -> Context:
        return Context(self.book, self.all_stats, board)

    def split(self, board: Board) -> tuple[Board, Queue]:
        fighters, holds, (order, fixed, rolling, active, spent, waiting), nudges, called = board
        turn = Turn((), fixed, rolling, active, spent)
        return Board(fighters, holds, turn, nudges, called), (order, waiting)

    def joined(self, board: Board, order: Queue) -> Board:
        fighters, holds, (own, fixed, rolling, active, spent, _), nudges, called = board
        turn = Turn(order[0], fixed, rolling, active, spent, order[1])
        return board if own else Board(fighters, holds, turn, nudges, called)

    def representative(self, board: Board, watched: str | None) -> Board:
        return symmetry.representative(self.context(board), watched)

    def conditions(self, board: Board, fighter: int) -> tuple[str, ...]:
        return board.conditions(fighter)

    def preference(self, tactic: str) -> tuple[Sequence[str], Sequence[str]]:
        preference = self.book.tactics[tactic]
        return preference.moves, preference.replies

    def apply(self, board: Board, outcome: Outcome, log: Log) -> Position | BetweenMoves:
        return self._set(BoardBuilder(board, log), outcome)

    def resume(self, board: Board, log: Log) -> Position:
        if over := turns.verdict(self.all_stats, board):
            log.append(Ended(*over))
            return Position(board, Finished(over))
        builder = BoardBuilder(board, log)
        actor = turns.find_actor(self.book, self.all_stats, builder)
        board = builder.board
        return Position(
            board, initiative(self.context(board)) if actor is None else self.choice(board, actor)
        )

    def choice(self, board: Board, actor: int) -> Choosing:
        """Remembered, as a simulation meets the same one under many turn orders."""
        key = board.fighters, board.holds, actor, board.turn.spent
        if (choice := self._choices.get(key)) is None:
            if len(self._choices) * len(self.all_stats) > _MAX_REMEMBERED:
                self._choices.clear()
            choice = self._choices[key] = Choosing(move_choice(self.context(board), actor))
        return choice

    def __getstate__(self) -> dict[str, object]:
        return self.__dict__ | {"_choices": {}}

    def first_roll(self, board: Board, action: Action) -> tuple[Roll | None, bool]:
        """The roll that a legal action calls for, and whether an attack of opportunity comes before it."""
        assert board.turn.active is not None
        context = self.context(board)
        intent = _declare(context, BoardBuilder(board, []), board.turn.active, action)
        scene = _stage(context, intent._replace(phase=""))
        if isinstance(scene, Exchange) and scene.plan.roll:
            scene = Exchange(scene.plan)  # past a reply that is picked first
        question = None if isinstance(scene, Outcome) else Nudged(scene, board.nudges).ask()
        return question if isinstance(question, Roll) else None, bool(intent.phase)

    def at_rest(self, position: Position) -> bool:
        """Whether nothing is under way, so that `resume` rebuilds the position from its board alone."""
        board, scene = position
        return isinstance(scene, Choosing | Finished) or (
            board.turn.rolling and scene == initiative(self.context(board))
        )

    def carry_on(self, scene: Scene, board: Board, log: Log) -> Position:
        """The position after the game master has changed the board or the cast during `scene`.

        Dice that have fallen stand, and those to come use the new numbers. A move that can no longer
        be made is cancelled, and spends nothing.
        """
        scene = scene.inner if isinstance(scene, Nudged) else scene
        builder = BoardBuilder(board, log)
        if isinstance(scene, Finished) and scene.over == turns.verdict(self.all_stats, board):
            return Position(board, scene)
        if not turns.verdict(self.all_stats, board) and (going_on := self._replanned(scene, board)):
            applied = self._set(builder, going_on)
            return self.resume(applied.board, log) if isinstance(applied, BetweenMoves) else applied
        if isinstance(scene, Exchange | Contest | Dozing):
            log.append(Ruled("cancelled"))
        return self.resume(board, log)

    def _replanned(self, scene: Scene, board: Board) -> Scene | Outcome | None:
        context = self.context(board)
        if isinstance(scene, ByFighter | BySide):
            return scene.kept_for(initiative(context)) if board.turn.rolling else None
        if not isinstance(scene, Exchange | Contest | Dozing):
            return None
        intent = scene.plan.intent if isinstance(scene, Exchange) else scene.intent
        actor, turn = intent.actor, board.turn
        up = (
            turn.active == actor
            and board.fighters[actor].awake
            and turn.spent < len(self.all_stats[actor].bases)
        )
        if up and isinstance(scene, Dozing):  # the blow has landed, and may itself have made the move illegal
            return None if any(board.fighters[each].out for each in (scene.roller, scene.victim)) else scene
        if not up or refusal(context, actor, intent.action):
            return None
        fresh = _stage(context, intent)
        if isinstance(scene, Exchange) and isinstance(fresh, Exchange):
            return scene.replanned(fresh.plan)
        if isinstance(scene, Contest) and isinstance(fresh, Contest):
            return fresh._replace(first=scene.first)
        return fresh

    def _set(self, builder: BoardBuilder, scene: Scene | Outcome | None) -> Position | BetweenMoves:
        while isinstance(scene, Outcome):
            scene = self._apply(builder, scene.result)
        if scene is None:
            return BetweenMoves(builder.board)
        if builder.board.nudges and isinstance(scene, Exchange | Contest):
            scene = Nudged(scene, builder.board.nudges)
        return Position(builder.board, scene)

    def _apply(self, builder: BoardBuilder, result: object) -> Scene | Outcome | None:
        match result:
            case Aftermath():
                return self._follow_up(builder, result)
            case Intent(actor, action):
                intent = _declare(self.context(builder.board), builder, actor, action)
                return _stage(self.context(builder.board), intent)
            case Order(order, fixed):
                builder.set_turn(order=order, fixed=fixed, rolling=False, waiting=order)
                builder.log.append(OrderSet(order))
                return None
            case Nudged(outcome, nudges):
                builder.board = builder.board._replace(nudges=nudges)
                return self._apply(builder, outcome.result)
        raise AssertionError(result)

    def _follow_up(self, builder: BoardBuilder, aftermath: Aftermath) -> Scene | Outcome | None:
        actor, spent = builder.board.turn.active, builder.board.turn.spent
        assert actor is not None
        for change in aftermath.changes:
            effects.apply(builder, change)
        if intent := aftermath.then:
            assert intent.action.target is not None
            if not (builder[actor].out or builder[intent.action.target].out):
                return _stage(self.context(builder.board), intent)
            for change in aftermath.otherwise:
                effects.apply(builder, change)
        builder.log.append(Settled(actor, aftermath.landed))
        if builder[actor].may_wait:
            builder.set(actor, may_wait=False)
        if aftermath.spends and builder.board.turn.active is not None:
            builder.set_turn(spent=spent + 1)
        return None


def _declare(context: Context, builder: BoardBuilder, actor: int, action: Action) -> Intent:
    declare = group_grapple.declare if is_mob_move(context.book, action.move) else d20_moves.declare
    return declare(context, builder, actor, action)


def _stage(context: Context, intent: Intent) -> Scene | Outcome:
    stage = group_grapple.stage if is_mob_move(context.book, intent.action.move) else d20_moves.stage
    return stage(context, intent)
