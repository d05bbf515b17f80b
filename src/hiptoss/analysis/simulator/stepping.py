"""The stepper simulates by playing the machine itself. It takes any fight, and any tactic."""

from bisect import bisect
from collections.abc import Hashable, Sequence
from functools import lru_cache
from itertools import accumulate
from random import Random
from typing import Any, NamedTuple

from hiptoss.analysis import tactics
from hiptoss.analysis.job import Job, Use
from hiptoss.analysis.simulator.sample import MAX_ROUNDS, REACHED, STALEMATE, Sample
from hiptoss.core.events import RoundBegan
from hiptoss.core.game_state import GameState, chance_outcomes, deal, heal
from hiptoss.core.machine import (
    BetweenMoves,
    FightOver,
    Harm,
    Healing,
    Log,
    MoveChoice,
    Outcome,
    Position,
    ReplyChoice,
    Scene,
    TurnOrder,
)
from hiptoss.core.rolls import Damage, Roll

_MAX_KEPT = 600_000  # a board counts once for each fighter: about 150 MB in all


class _Draw(NamedTuple):
    """These are answers with their cumulative chances, ready to draw from."""

    answers: list[Any]
    bounds: list[float]

    @staticmethod
    def of(weighted: Sequence[tuple[Any, float]]) -> "_Draw":
        running = list(accumulate(weight for _, weight in weighted))
        return _Draw([answer for answer, _ in weighted], [bound / running[-1] for bound in running[:-1]])


@lru_cache(maxsize=4096)
def _dice(question: Roll | Damage) -> _Draw:
    """Many scenes ask for the same dice."""
    return _Draw.of(chance_outcomes(question))


class _SceneMemo:
    """This holds what has followed each answer to a scene, on whichever board it came up."""

    __slots__ = ("after", "dice", "kind", "question", "scene")

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.question: Any = scene.ask()
        self.kind = type(self.question)
        self.dice = _dice(self.question) if isinstance(self.question, Roll | Damage) else None
        self.after: dict[Any, tuple[_SceneMemo | int, Use | None]] = {}  # a number stands for an outcome


class _BoardMemo:
    """This holds what has followed on a board, which is kept without its turn order."""

    __slots__ = ("applied", "board", "picks", "resumed")

    def __init__(self, board: Hashable) -> None:
        self.board = board
        self.picks: dict[_SceneMemo, _Draw] = {}
        self.applied: dict[int, tuple[_BoardMemo | None, _SceneMemo | None]] = {}  # by outcome
        # The key is the places that were passed, or the whole turn order where the round ended.
        self.resumed: dict[Hashable, tuple[_BoardMemo, _SceneMemo, TurnOrder, int]] = {}


class Stepper:
    """This is `GameState.child` with every step memoized. The turn order is kept apart from the boards, so
    that fights with any initiative share them.
    """

    def __init__(self, job: Job) -> None:
        self.job = job
        self._boards: dict[Hashable, _BoardMemo] = {}
        self._scenes: dict[Scene, _SceneMemo] = {}
        self._numbers: dict[Outcome, int] = {}
        self._outcomes: list[Outcome] = []
        self._kept = 0

    def sample(self, seed: int, fights: range) -> Sample:
        sample, job = Sample(), self.job
        start = GameState(job.machine, job.position, job.healths, job.round)
        for fight in fights:
            self.play(start, Random(f"{seed}/{fight}"), sample)
        return sample

    def play(self, state: GameState, random: Random, sample: Sample) -> None:
        """Plays one fight to its end, and counts it in the sample."""
        job, model, draw, uses = self.job, self.job.machine.health, random.random, sample.uses
        healths, played, rounds = list(state.healths), 1, job.rounds_left or MAX_ROUNDS
        board, node, order = self._nodes(state.position)
        ending = STALEMATE
        fallen: set[tuple[int, Harm]] = set()
        while node.kind is not FightOver and played <= rounds:
            question, known = node.question, node.dice or board.picks.get(node)
            answer: Any
            if known:
                answer = known.answers[bisect(known.bounds, draw())]
                if node.kind is Damage:
                    healths[question.victim], answer = deal(model, healths, question, answer)
                    if answer >= Harm.OUT:
                        fallen.add((question.victim, answer))
            elif node.kind is Healing:
                healths[question.fighter], answer = heal(model, healths, question)
            elif callable(tactic := job.tactics[question.fighter]):
                position = Position(job.machine.joined(board.board, order), node.scene)
                answer = tactic(position, healths, state.round + played - 1, random)
            else:
                board.picks[node] = _Draw.of(
                    tactics.picks(job.machine, tactic, Position(board.board, node.scene))
                )
                continue
            after, use = node.after.get(answer) or self._answer(node, answer)
            if use:
                uses[use] += 1
            if isinstance(after, _SceneMemo):
                node = after
                continue
            changed, going_on = board.applied.get(after) or self._apply(board, after)
            if not changed:
                ending = REACHED
                break
            if going_on:
                board, node = changed, going_on
            else:
                board, node, order, more = self._resume(changed, order)
                played += more
        sample.endings[node.question if node.kind is FightOver else ending] += 1
        sample.lengths[min(played, rounds)] += 1
        for fighter, (before, health) in enumerate(zip(state.healths, healths, strict=True)):
            sample.lost[fighter] += model.endurance(before) - model.endurance(health)
            sample.outs[fighter] += model.is_out(health)
        sides = job.machine.sides
        sample.anyone_out.update({sides[fighter] for fighter, _ in fallen})
        sample.anyone_dead.update({sides[fighter] for fighter, harm in fallen if harm is Harm.DEAD})

    def _answer(self, node: _SceneMemo, answer: Any) -> tuple[_SceneMemo | int, Use | None]:
        after = node.scene.answer(answer, [])
        following = self._number(after) if isinstance(after, Outcome) else self._scene(after)
        use = Use.of(node.question.fighter, answer) if node.kind in (MoveChoice, ReplyChoice) else None
        node.after[answer] = following, use
        return following, use

    def _number(self, outcome: Outcome) -> int:
        """An outcome is known by a number, which is much cheaper to hash."""
        number = self._numbers.setdefault(outcome, len(self._outcomes))
        if number == len(self._outcomes):
            self._outcomes.append(outcome)
        return number

    def _apply(self, board: _BoardMemo, outcome: int) -> tuple[_BoardMemo | None, _SceneMemo | None]:
        """Returns no scene between moves, and no board either where the fight has got to what was asked."""
        machine, until, log = self.job.machine, self.job.until, Log()
        applied = machine.apply(board.board, self._outcomes[outcome], log)
        found: tuple[_BoardMemo | None, _SceneMemo | None] = None, None
        if not isinstance(applied, BetweenMoves):
            found = self._board(applied.board), self._scene(applied.scene)
        elif not (until and until.met(machine, applied.board, log)):
            found = self._board(applied.board), None
        board.applied[outcome] = found
        return found

    def _resume(self, board: _BoardMemo, order: TurnOrder) -> tuple[_BoardMemo, _SceneMemo, TurnOrder, int]:
        """Returns the next question's board, scene and turn order, and how many rounds have begun."""
        everyone, waiting = order
        if board.resumed:
            for passed in range(len(waiting) + 1):
                if found := board.resumed.get(waiting[:passed]):
                    return found[0], found[1], (everyone, waiting[passed:]), 0
            if found := board.resumed.get(order):
                return found
        machine, log = self.job.machine, Log()
        position = machine.resume(machine.joined(board.board, order), log)
        if self._kept > _MAX_KEPT:
            self._forget()
        following, scene, after = self._nodes(position)
        rounds = sum(type(event) is RoundBegan for event in log)
        found = following, scene, after, rounds
        passed = len(waiting) - len(after[1])
        goes_on = everyone and not rounds and after == (everyone, waiting[passed:])
        board.resumed[waiting[:passed] if goes_on else order] = found
        self._kept += 2
        return found

    def _nodes(self, position: Position) -> tuple[_BoardMemo, _SceneMemo, TurnOrder]:
        board, order = self.job.machine.split(position.board)
        return self._board(board), self._scene(position.scene), order

    def _board(self, board: Hashable) -> _BoardMemo:
        if (node := self._boards.get(board)) is None:
            self._kept += len(self.job.healths)
            node = self._boards[board] = _BoardMemo(board)
        return node

    def _scene(self, scene: Scene) -> _SceneMemo:
        if (node := self._scenes.get(scene)) is None:
            self._kept += 10
            node = self._scenes[scene] = _SceneMemo(scene)
        return node

    def _forget(self) -> None:
        """Empties the nodes as well, because they point to each other in circles."""
        for board in self._boards.values():
            board.applied.clear()
            board.resumed.clear()
        for scene in self._scenes.values():
            scene.after.clear()
        self._boards, self._scenes, self._numbers, self._outcomes, self._kept = {}, {}, {}, [], 0
