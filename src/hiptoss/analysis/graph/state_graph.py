"""Walks the machine, once, through every position that a fight can reach. Hit points play no part."""

import gc
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from operator import truediv
from typing import NamedTuple

from hiptoss.analysis import tactics
from hiptoss.analysis.chance_trees import Budget, Leaf, chance_tree
from hiptoss.analysis.job import Job
from hiptoss.core.dice import Distribution
from hiptoss.core.errors import TooLargeError
from hiptoss.core.events import RoundBegan
from hiptoss.core.machine import (
    Action,
    BetweenMoves,
    FightOver,
    Log,
    MoveChoice,
    Outcome,
    Position,
    ReplyChoice,
    Scene,
)

NOBODY = -1
PLAIN, NEW_ROUND, REACHED = range(3)

# Laying an outcome on a board costs about this many steps inside a scene.
_STEPS_TO_LAY = 6


class Use(NamedTuple):
    """A move or a reply that a fighter picks."""

    fighter: int
    kind: str  # "move" or "reply"
    id: str


class Option(NamedTuple):
    use: Use | None
    terms: tuple[tuple[int, float], ...]  # which of a node's children, and the chance


class NodeTemplate(NamedTuple):
    """The arithmetic of a scene, shared by every node that plays it: by chance a branch, then an option."""

    chooser: int  # NOBODY where each branch has one option
    branches: tuple[tuple[float, tuple[Option, ...]], ...]


class SceneNode(NamedTuple):
    form: int
    children: tuple[int, ...]
    mark: int = PLAIN


class DamageNode(NamedTuple):
    victim: int
    amounts: int  # which distribution
    children: tuple[int, int]  # if he stays in the fight, and if he is out


Node = SceneNode | DamageNode | FightOver

_PASS = NodeTemplate(NOBODY, ((1.0, (Option(None, ((0, 1.0),)),)),))


class StateGraph:
    """Nodes that would do the same are one node. Every loop among them passes through one of `rests`."""

    def __init__(self, job: Job, budget: Budget) -> None:
        if reason := job.machine.why_health_rises():
            raise TooLargeError(f"exact chances need hit points that only fall, and {reason}")
        self.job = job
        self.nodes: list[Node] = []
        self.templates: dict[NodeTemplate, int] = {_PASS: 0}
        self.distributions: dict[tuple[Distribution, bool], int] = {}  # each with whether it is critical
        self.decision_states: dict[Position, int] = {}  # the positions between moves
        self._budget = budget
        self._endurances = job.endurances
        self._numbers: dict[Node, int] = {}
        self._unexplored: list[tuple[Position, int]] = []
        self._scenes: dict[Scene, tuple[int, list[_Way]]] = {}
        self._outcomes: dict[Outcome, int] = {}
        self._applied: dict[Hashable, dict[int, int]] = {}  # for each board, the node after each outcome
        self._resumed: dict[Hashable, int] = {}

        with _no_collecting():
            self.root = self._rest(job.position)
            while self._unexplored:
                position, number = self._unexplored.pop()
                self.nodes[number] = self._node(position)
        del self._numbers, self._scenes, self._outcomes, self._applied, self._resumed

    def _number(self, node: Node) -> int:
        number = self._numbers.setdefault(node, len(self.nodes))
        if number == len(self.nodes):
            self.nodes.append(node)
        return number

    def _rest(self, position: Position) -> int:
        if isinstance(over := position.scene.ask(), FightOver):
            return self._number(over)
        number = self.decision_states.setdefault(position, len(self.nodes))
        if number == len(self.nodes):
            self.nodes.append(FightOver(None, ""))  # keeps its place until it is explored
            self._unexplored.append((position, number))
        return number

    def _node(self, position: Position) -> SceneNode:
        board, scene = position
        question = scene.ask()
        if isinstance(question, MoveChoice):
            return self._choice(position, question)
        known = self._scenes.get(scene)
        if known is None:
            known = self._scenes[scene] = self._form(position)
        form, ways = known
        applied, children = self._applied.setdefault(board, {}), []
        for way in ways:
            child = self._after(board, applied, way.hurt, way.exit.outcome)
            if way.exit.damage and way.exit.if_out:
                out = self._after(board, applied, way.out, way.exit.if_out)
                child = self._number(DamageNode(way.exit.damage.victim, way.amounts, (child, out)))
            children.append(child)
        return SceneNode(form, tuple(children))

    def _choice(self, position: Position, question: MoveChoice) -> SceneNode:
        picked = self._picks(position, question.fighter)
        actions = [pick for pick, _ in picked] if picked else tactics.tries(question)
        children, options = [], []
        for at, action in enumerate(actions):
            outcome = position.scene.answer(action, [])
            assert isinstance(action, Action)
            assert isinstance(outcome, Outcome)
            children.append(self._apply(position.board, outcome))
            options.append(Option(Use(question.fighter, "move", action.move), ((at, 1.0),)))
        if picked:
            branches = tuple((chance, (option,)) for (_, chance), option in zip(picked, options, strict=True))
            form = NodeTemplate(NOBODY, branches)
        else:
            form = NodeTemplate(question.fighter, ((1.0, tuple(options)),))
        return SceneNode(self.templates.setdefault(form, len(self.templates)), tuple(children))

    def _picks(self, position: Position, fighter: int) -> tactics.Picks | None:
        """None for a fighter who plays his best: that is for the solver to find."""
        tactic = self.job.tactics[fighter]
        assert isinstance(tactic, str)
        return None if tactic == tactics.BEST else tactics.picks(self.job.machine, tactic, position)

    def _form(self, position: Position) -> tuple[int, list["_Way"]]:
        tree = chance_tree(position.scene, truediv, self._budget)
        used: dict[int, int] = {}  # only the exits that the tactics can reach are followed

        def option(use: Use | None, leaves: dict[int, float]) -> Option:
            return Option(
                use, tuple((used.setdefault(at, len(used)), chance) for at, chance in leaves.items())
            )

        chooser, branches = NOBODY, []
        settled: dict[Use | None, dict[int, float]] = {}
        for chance, choice, options in tree.branches:
            question = choice and choice.ask()
            if not (choice and isinstance(question, ReplyChoice)):
                settled[None] = options[""]
                continue
            uses = {reply: Use(question.fighter, "reply", reply) for reply in options}
            if picked := self._picks(Position(position.board, choice), question.fighter):
                for reply, share in picked:
                    merged = settled.setdefault(uses[str(reply)], {})
                    for at, later in options[str(reply)].items():
                        merged[at] = merged.get(at, 0.0) + chance * share * later
            else:
                chooser = question.fighter
                branches.append((chance, tuple(option(uses[reply], options[reply]) for reply in options)))
        for use, leaves in settled.items():
            whole = sum(leaves.values())
            branches.append((whole, (option(use, {at: chance / whole for at, chance in leaves.items()}),)))
        form = self.templates.setdefault(NodeTemplate(chooser, tuple(branches)), len(self.templates))
        return form, [self._way(tree.leaves[at]) for at in used]

    def _way(self, end: Leaf) -> "_Way":
        hurt = self._outcomes.setdefault(end.outcome, len(self._outcomes))
        if not (end.damage and end.if_out):
            return _Way(end, hurt)
        out = self._outcomes.setdefault(end.if_out, len(self._outcomes))
        dealt = end.amounts, end.damage.critical and self.job.machine.health.pools > 1
        return _Way(end, hurt, out, self.distributions.setdefault(dealt, len(self.distributions)))

    def _after(self, board: Hashable, applied: dict[int, int], number: int, outcome: Outcome) -> int:
        node = applied.get(number)
        if node is None:
            node = applied[number] = self._apply(board, outcome)
        return node

    def _apply(self, board: Hashable, outcome: Outcome) -> int:
        self._budget.spend(_STEPS_TO_LAY + len(self._endurances))
        job, log = self.job, Log()
        applied = job.machine.apply(board, outcome, log)
        if not isinstance(applied, BetweenMoves):
            return self._number(self._node(applied))
        if job.until and job.until.met(job.machine, applied.board, log):
            # Best play is that of the whole fight, so what would have followed still counts.
            later = self._resume(applied.board) if job.plays_best else self._number(FightOver(None, ""))
            return self._number(SceneNode(0, (later,), REACHED))
        return self._resume(applied.board)

    def _resume(self, board: Hashable) -> int:
        node = self._resumed.get(board)
        if node is None:
            machine, log = self.job.machine, Log()
            node = self._rest(machine.resume(self.job.alike(board), log))
            for _ in range(sum(isinstance(event, RoundBegan) for event in log)):
                node = self._number(SceneNode(0, (node,), NEW_ROUND))
            self._resumed[board] = node
        return node


@contextmanager
def _no_collecting() -> Iterator[None]:
    """The walk makes a million tuples and no cycles, and looking for some takes a fifth of its time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


class _Way(NamedTuple):
    """An exit with numbers for its parts, which are cheaper to look up by than the parts."""

    exit: Leaf
    hurt: int
    out: int = 0
    amounts: int = 0
