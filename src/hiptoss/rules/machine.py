"""The rules machine runs the queue of steps until one of them, or the next turn, asks a question."""

from collections.abc import Iterable, Sequence
from functools import partial

from msgspec.structs import replace

from hiptoss.core.events import Ended, Ruled
from hiptoss.core.machine import Action, BetweenMoves, Log, MoveChoice, Outcome, Position, Scene, TurnOrder
from hiptoss.core.rolls import Roll
from hiptoss.rulebook import Rulebook
from hiptoss.rules import d20_moves, effects, fingerprints, piles, symmetry, turns
from hiptoss.rules.board import Board, Value
from hiptoss.rules.board_builder import BoardBuilder
from hiptoss.rules.context import Cache, Context
from hiptoss.rules.exchange import Exchange
from hiptoss.rules.health import health_model
from hiptoss.rules.initiative import FighterInitiative, SideInitiative, initiative
from hiptoss.rules.legality import is_old_school_move, move_choice, refusal, with_weapon
from hiptoss.rules.morale import morale_checks
from hiptoss.rules.row_effects import bookkeeping
from hiptoss.rules.scenes import GameOver, OpposedCheck, SingleRoll, WithNextRollModifiers
from hiptoss.rules.skirmishes import RulesSkirmishes
from hiptoss.rules.stats import Stats
from hiptoss.rules.steps import EndTurn, MoveStep, Step, Steps
from hiptoss.sheets import Fighter


class Rules:
    """One rule set, with one list of fighters. `core.machine.Machine` describes its interface."""

    def __init__(self, book: Rulebook, fighters: Iterable[Fighter | Stats]) -> None:
        self.book = book
        self.all_stats = tuple(each if isinstance(each, Stats) else Stats(each, book) for each in fighters)
        self.names = tuple(stats.name for stats in self.all_stats)
        self.sides = tuple(stats.side for stats in self.all_stats)
        self.health = health_model(book)
        self._why_health_rises = next(filter(None, (stats.how_he_heals for stats in self.all_stats)), None)
        self._cache = Cache()

    def __getstate__(self) -> dict[str, object]:
        return self.__dict__ | {"_cache": Cache()}

    def context(self, board: Board) -> Context:
        return Context(self.book, self.all_stats, board, self._cache)

    def builder(self, board: Board, log: Log) -> BoardBuilder:
        builder = BoardBuilder(self.book, self.all_stats, board, self._cache)
        builder.log = log
        return builder

    def split(self, board: Board) -> tuple[Board, TurnOrder]:
        turn = board.turn
        return replace(board, turn=replace(turn, order=(), waiting=())), (turn.order, turn.waiting)

    def joined(self, board: Board, order: TurnOrder) -> Board:
        turn = board.turn
        return board if turn.order else replace(board, turn=replace(turn, order=order[0], waiting=order[1]))

    def representative(self, board: Board, watched: str | None) -> Board:
        board = symmetry.with_right_arms(self.context(board), watched)
        return board if self._why_health_rises else symmetry.without_past_of_absent(board)

    def skirmishes(self) -> RulesSkirmishes:
        return RulesSkirmishes(self.context(Board(())), partial(Rules, self.book))

    def with_fighter_up(self, board: Board, fighter: int) -> Position:
        """Returns the position in which he picks a move, with no turn started and no end looked for."""
        return Position(board, move_selection(self.context(board), fighter))

    def why_health_rises(self) -> str | None:
        return self._why_health_rises

    def without_health(self) -> object:
        return fingerprints.without_health(self.book, self.all_stats)

    def without_bonuses(self) -> object:
        return fingerprints.without_bonuses(self.book, self.all_stats)

    def conditions(self, board: Board, fighter: int) -> tuple[str, ...]:
        return board.conditions(fighter)

    def preference(self, tactic: str) -> tuple[Sequence[str], Sequence[str]]:
        preference = self.book.tactics[tactic]
        return preference.moves, preference.replies

    def apply(self, board: Board, outcome: Outcome, log: Log) -> Position | BetweenMoves:
        builder, queue = self.builder(board, log), outcome.steps + board.queue
        scene: Scene | None = None
        while queue and scene is None:
            result, queue = queue[0].run(builder), queue[1:]
            if isinstance(result, tuple):
                queue = result + queue
            else:
                scene = result
        board = builder.board if queue == board.queue else replace(builder.board, queue=queue)
        if scene is None:
            return BetweenMoves(board)
        if board.next_roll and isinstance(scene, Exchange | OpposedCheck | SingleRoll):
            scene = WithNextRollModifiers(scene, board.next_roll)
        return Position(board, scene)

    def resume(self, board: Board, log: Log) -> Position:
        builder = self.builder(board, log)
        if over := turns.result(builder):
            log.append(Ended(*over))
            return Position(board, GameOver(over))
        actor = turns.find_actor(builder)
        if isinstance(actor, tuple):
            healing = self.apply(builder.board, Outcome(actor), log)
            assert isinstance(healing, Position)
            return healing
        scene = initiative(builder) if actor is None else move_selection(builder, actor)
        return Position(builder.board, scene)

    def first_roll(self, board: Board, action: Action) -> tuple[Roll | None, bool]:
        """Returns the roll that a legal action calls for, and whether it provokes an attack first."""
        assert board.turn.active is not None
        builder = self.builder(board, [])
        step, *_ = Declare(board.turn.active, action).run(builder)
        provokes = isinstance(step, d20_moves.AttackOfOpportunity)
        scene = (d20_moves.Attempt(board.turn.active, action) if provokes else step).run(builder)
        if isinstance(scene, Exchange) and scene.plan.roll:
            scene = Exchange(scene.plan)  # past a reply that is picked first
        elif not isinstance(scene, OpposedCheck):
            return None, provokes
        question = WithNextRollModifiers(scene, board.next_roll).ask()
        return question if isinstance(question, Roll) else None, provokes

    def at_rest(self, position: Position) -> bool:
        """Says whether nothing is under way, so that `resume` rebuilds the position from its board alone."""
        board, scene = position
        return isinstance(scene, MoveSelection | GameOver) or (
            board.turn.rolling and scene == initiative(self.context(board))
        )

    def interrupt(self, scene: Scene, board: Board, steps: Steps = ()) -> tuple[Board, Outcome]:
        """Returns what to `apply` once the game master has changed the board or the fighters during a scene.

        His own steps come first. Then the scene goes on: dice that have fallen stand, and those to come use
        the new numbers. A move that has become illegal is cancelled, and spends nothing.
        """
        scene = scene.inner if isinstance(scene, WithNextRollModifiers) else scene
        return replace(board, queue=()), Outcome((*steps, _GoOnWith(scene, board.queue)))


class MoveSelection(Value, frozen=True):
    """The scene in which whoever is up picks a move."""

    choice: MoveChoice

    def ask(self) -> MoveChoice:
        return self.choice

    def answer(self, action: Action, log: Log, /) -> Outcome:
        return Outcome((Declare(self.choice.fighter, action),))


def move_selection(context: Context, actor: int) -> MoveSelection:
    """Returns his choice of moves, which is cached because a simulation meets it under many turn orders."""
    board = context.board
    key = board.fighters, board.holds, actor, board.turn.spent
    found: MoveSelection = context.cache.get(key) or context.cache.store(
        key, MoveSelection(move_choice(context, actor))
    )
    return found


class Declare(MoveStep, frozen=True):
    def run(self, builder: BoardBuilder) -> Steps:
        actor, action = self.actor, with_weapon(builder, self.actor, self.action)
        procedure, morale = builder.book.moves[action.move].procedure, morale_checks(builder)
        counted = bookkeeping(builder, actor, action.move)
        if procedure == "action":
            is_free = builder.all_stats[actor].actions[action.using or ""].free
            return effects.declare(builder, actor, action) + (() if is_free else counted) + morale
        in_pile = procedure == "bind" and builder.board.is_in_pile(actor)
        host = piles if in_pile or is_old_school_move(builder.book, action.move) else d20_moves
        steps: Steps = host.declare(builder, actor, action)
        if action.using and builder.all_stats[actor].routine:  # a weapon takes the place of the whole routine
            steps += (EndTurn(actor),)
        return steps + counted + morale


class _GoOnWith(Step, frozen=True):
    """Plans an interrupted scene again. The steps that were to follow it are dropped if it is cancelled."""

    scene: Scene
    queue: Steps

    def run(self, builder: BoardBuilder) -> Scene | Steps | None:
        scene, over = self.scene, turns.result(builder)
        if isinstance(scene, GameOver):
            return scene if scene.over == over else None
        if isinstance(scene, FighterInitiative | SideInitiative):
            going_on = builder.board.turn.rolling and not over
            return _unwrapped(scene.kept_for(initiative(builder))) if going_on else None
        if not isinstance(scene, Exchange | OpposedCheck | SingleRoll):
            return None
        if over or (isinstance(scene.step, MoveStep) and not _still_legal(builder, scene.step)):
            builder.log.append(Ruled("cancelled"))
            return None
        return (_Replan(scene), *self.queue)


class _Replan(Step, frozen=True):
    scene: Exchange | OpposedCheck | SingleRoll

    def run(self, builder: BoardBuilder) -> Scene | Steps | None:
        scene, fresh = self.scene, self.scene.step.run(builder)
        if isinstance(scene, Exchange) and isinstance(fresh, Exchange):
            return _unwrapped(scene.replanned(fresh.plan))
        if isinstance(scene, OpposedCheck) and isinstance(fresh, OpposedCheck):
            return replace(fresh, first=scene.first)
        return fresh


def _still_legal(context: Context, step: MoveStep) -> bool:
    actor, turn = step.actor, context.board.turn
    up = turn.active == actor and context.can_act(actor) and turn.spent < len(context.all_stats[actor].bases)
    return up and not refusal(context, actor, step.action)


def _unwrapped(scene: Scene | Outcome) -> Scene | Steps:
    return scene.steps if isinstance(scene, Outcome) else scene
