"""This module finds every position that a fight can reach. Hit points play no part."""

from collections import defaultdict

from msgspec.structs import replace

from hiptoss.analysis.chance_trees import Budget
from hiptoss.analysis.graph.move_graph import (
    PASS_THROUGH,
    STEPS_TO_APPLY,
    DamageNode,
    MoveEnd,
    MoveGraph,
    SceneNode,
)
from hiptoss.analysis.job import Job
from hiptoss.core.events import RoundBegan
from hiptoss.core.machine import FightOver, Log, Position, TurnOrder

Node = SceneNode | DamageNode | FightOver


class StateGraph:
    """This is a copy of each move for each turn order, with its ends joined to the moves that follow.

    Nodes that would do the same are one node. Every loop passes through a decision state.
    """

    def __init__(self, job: Job, budget: Budget) -> None:
        self.nodes: list[Node] = []
        self.decision_states: dict[Position, int] = {}  # the positions between moves
        self._job = job
        self._budget = budget
        self._moves = moves = MoveGraph(job, budget)
        self._numbers: dict[Node, int] = {}
        self._unexplored: list[tuple[Position, int]] = []
        copies: defaultdict[TurnOrder, dict[int, int]] = defaultdict(dict)

        self.root = self._decision_state(job.position)
        while self._unexplored:
            (board, scene), number = self._unexplored.pop()
            board, order = job.machine.split(board)
            self.nodes[number] = self._copy(moves.start(Position(board, scene)), order, copies[order])
        self.templates, self.distributions = list(moves.templates), list(moves.distributions)

    def _number(self, node: Node) -> int:
        number = self._numbers.setdefault(node, len(self.nodes))
        if number == len(self.nodes):
            self.nodes.append(node)
        return number

    def _decision_state(self, position: Position) -> int:
        if isinstance(over := position.scene.ask(), FightOver):
            return self._number(over)
        number = self.decision_states.setdefault(position, len(self.nodes))
        if number == len(self.nodes):
            self.nodes.append(FightOver(None, ""))  # keeps its place until it is explored
            self._unexplored.append((position, number))
        return number

    def _copy(self, node: SceneNode | DamageNode, order: TurnOrder, copies: dict[int, int]) -> Node:
        self._budget.spend(1)
        for child in node.children:
            if child not in copies:
                original = self._moves.nodes[child]
                if isinstance(original, MoveEnd):
                    copies[child] = self._after(original, order)
                else:
                    copies[child] = self._number(self._copy(original, order, copies))
        return replace(node, children=tuple(map(copies.__getitem__, node.children)))

    def _after(self, end: MoveEnd, order: TurnOrder) -> int:
        job, log = self._job, Log()
        if end.is_goal and not job.plays_best:
            node = self._number(FightOver(None, ""))
        else:  # best play is that of the whole fight, so what follows a goal still counts
            self._budget.spend(STEPS_TO_APPLY + len(job.healths))
            node = self._decision_state(
                job.machine.resume(job.alike(job.machine.joined(end.board, order)), log)
            )
        for event in log:
            if type(event) is RoundBegan:
                node = self._number(SceneNode(PASS_THROUGH, (node,), begins_round=True))
        return self._number(SceneNode(PASS_THROUGH, (node,), is_goal=True)) if end.is_goal else node
