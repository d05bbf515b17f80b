"""The answers to a move or a reply, ranked by the chance to win: exactly in a duel, by trial otherwise."""

from collections.abc import Sequence
from random import Random
from typing import TYPE_CHECKING, NamedTuple

from hiptoss.analysis import tactics
from hiptoss.analysis.chance_trees import Leaf
from hiptoss.analysis.job import Job, NotInTableError
from hiptoss.analysis.simulator.sample import STALEMATE, Sample
from hiptoss.analysis.simulator.stepping import Stepper
from hiptoss.analysis.tactics import BEST, Pick, float_tree
from hiptoss.core.game_state import GameState, deal
from hiptoss.core.machine import (
    BetweenMoves,
    FightOver,
    Harm,
    Health,
    MoveChoice,
    Outcome,
    Position,
    ReplyChoice,
    Scene,
)

if TYPE_CHECKING:
    from hiptoss.analysis.solver.exact import Exact

Healths = tuple[Health, ...]

TRIAL_TACTIC = "basic"
_MAX_TRIALS = 1000
_MIN_TRIALS = 4
_TRIAL_EFFORT = 15_000  # trials, times answers, times the square of the number of fighters, over 4
_TRIAL_ROUNDS = 100
_MAX_ANSWERS = 40


class Ranked(NamedTuple):
    pick: Pick
    chance: float  # to win, a stalemate counting half
    trials: int = 0  # 0 where the chance is exact


class Oracle:
    """Looks positions up in a solved duel. One in the middle of a move is walked to the next rests."""

    def __init__(self, exact: "Exact") -> None:
        self.exact = exact
        self.job = exact.job
        self._first, self._second = self.job.standing

    def ranked(self, position: Position, healths: Healths) -> list[Ranked]:
        question = position.scene.ask()
        assert isinstance(question, MoveChoice | ReplyChoice)
        sign = self._sign(question.fighter)
        found = [
            Ranked(
                pick, (1 + sign * self._score(position.board, position.scene.answer(pick, []), healths)) / 2
            )
            for pick in tactics.tries(question)
        ]
        return sorted(found, key=lambda each: -round(each.chance, 13))

    def chances(self, position: Position, healths: Healths) -> dict[str, float]:
        """Each side's, a stalemate counting half."""
        score, sides = self._at(position, healths), self.job.machine.sides
        return {sides[self._first]: (1 + score) / 2, sides[self._second]: (1 - score) / 2}

    def _sign(self, fighter: int) -> int:
        return 1 if fighter == self._first else -1

    def _at(self, position: Position, left: Healths) -> float:
        question = position.scene.ask()
        if isinstance(question, FightOver):
            first_side = self.job.machine.sides[self._first]
            return {None: 0.0, first_side: 1.0}.get(question.winner, -1.0)
        decision_states = self.exact.table.decision_states
        node = decision_states.get(
            position, decision_states.get(Position(self.job.alike(position.board), position.scene))
        )
        if node is not None:
            return self.exact.score(node, left)
        if isinstance(question, MoveChoice):
            raise NotInTableError
        return self._score(*position, left)

    def _score(self, board: object, scene: Scene | Outcome, left: Healths) -> float:
        if isinstance(scene, Outcome):
            return self._at(self._after(board, scene), left)
        tree = float_tree(scene)
        scores: dict[int, float] = {}

        def worth(leaves: dict[int, float]) -> float:
            for at in leaves.keys() - scores.keys():
                scores[at] = self._leaf(board, tree.leaves[at], left)
            return sum(chance * scores[at] for at, chance in leaves.items())

        score = 0.0
        for chance, choice, options in tree.branches:
            question = choice and choice.ask()
            if not (choice and isinstance(question, ReplyChoice)):
                score += chance * worth(options[""])
            elif isinstance(tactic := self.job.tactics[question.fighter], str) and tactic != BEST:
                picked = tactics.picks(self.job.machine, tactic, Position(board, choice))
                score += chance * sum(share * worth(options[str(reply)]) for reply, share in picked)
            else:
                sign = self._sign(question.fighter)
                score += chance * sign * max(sign * worth(leaves) for leaves in options.values())
        return score

    def _leaf(self, board: object, end: Leaf, left: Healths) -> float:
        if not end.damage:
            return self._score(board, end.outcome, left)
        victim, amounts, model = end.damage.victim, end.amounts, self.job.machine.health
        score, ways, after = 0.0, amounts.ways, self._after(board, end.outcome)
        node = self.exact.table.decision_states.get(after)
        for amount, weight in amounts.items():
            health, harm = deal(model, left, end.damage, amount)
            hurt = (*left[:victim], health, *left[victim + 1 :])
            if harm is Harm.OUT:
                later = -1.0 * self._sign(victim)
            else:
                later = self._at(after, hurt) if node is None else self.exact.score(node, hurt)
            score += weight / ways * later
        return score

    def _after(self, board: object, outcome: Outcome) -> Position:
        applied = self.job.machine.apply(board, outcome, [])
        return (
            self.job.machine.resume(self.job.alike(applied.board), [])
            if isinstance(applied, BetweenMoves)
            else applied
        )


def solved(job: Job, workers: int | None = None) -> Oracle:
    """Both playing their best, to the end of the fight."""
    from hiptoss.analysis.solver.exact import Exact  # trials need neither NumPy nor Numba

    exact = Exact(job._replace(tactics=(BEST,) * len(job.tactics), until=None, last_round=None), workers)
    exact.scores  # noqa: B018
    return Oracle(exact)


class BestPlay:
    """Best play as a tactic, against one that cannot be tabulated: it expects the best in return."""

    def __init__(self, job: Job) -> None:
        self._oracle = solved(job)
        self._known: dict[tuple[Position, Healths], Pick] = {}

    def __call__(self, position: Position, healths: Sequence[Health], round_: int, random: Random) -> Pick:
        key = position, tuple(health._replace(nonlethal=0) for health in healths)
        if key not in self._known:
            try:
                ranked = self._oracle.ranked(*key)
            except NotInTableError:  # the other passed, which best play never does
                self._oracle = solved(self._oracle.job._replace(position=position))
                ranked = self._oracle.ranked(*key)
            self._known[key] = ranked[0].pick
        return self._known[key]


def by_trial(job: Job, seed: int) -> list[Ranked]:
    """Plays the fight out after each answer, with the same dice for each, everyone then fighting plainly."""
    question, machine = job.position.scene.ask(), job.machine
    assert isinstance(question, MoveChoice | ReplyChoice)
    if isinstance(question, MoveChoice):  # in a crowd, each move at only the first few targets
        each = max(1, _MAX_ANSWERS // len(question.options))
        question = question._replace(
            options=tuple(o._replace(targets=o.targets[:each]) for o in question.options)
        )
    options = tactics.tries(question)
    trials = _TRIAL_EFFORT * 4 // (len(options) * len(job.standing) ** 2)
    trials = min(_MAX_TRIALS, max(_MIN_TRIALS, trials))
    stepper = Stepper(
        job._replace(tactics=(TRIAL_TACTIC,) * len(job.tactics), last_round=job.round + _TRIAL_ROUNDS)
    )
    found = []
    for pick in options:
        sample, after = Sample(), GameState(machine, job.position, job.healths).child(pick).position
        for trial in range(trials):
            stepper.play(after, Random(f"{seed}/{trial}"), sample)
        side = machine.sides[question.fighter]
        won = sum(
            count
            for over, count in sample.endings.items()
            if isinstance(over, FightOver) and over.winner == side
        )
        found.append(Ranked(pick, (won + sample.endings[STALEMATE] / 2) / trials, trials))
    return sorted(found, key=lambda each: -each.chance)
