"""This module turns a state graph into the flat arrays that the kernels see. Hit points play no part."""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hiptoss.analysis.graph.bisimulation import representatives
from hiptoss.analysis.graph.components import components, may_stall
from hiptoss.analysis.graph.move_graph import NOBODY, DamageNode, SceneNode
from hiptoss.analysis.graph.state_graph import StateGraph
from hiptoss.analysis.job import Use
from hiptoss.analysis.kernels.arrays import Floats, Ints
from hiptoss.analysis.kernels.graph import DAMAGE, ENDING, ENDLESS_LOOP, LOOP, NO_LOOP, SCENE, Graph
from hiptoss.core.dice import Distribution
from hiptoss.core.machine import FightOver, Position


class FlatGraph(NamedTuple):
    """This is a graph's arrays, with what their numbers stand for."""

    graph: Graph
    representatives: Ints  # by node: the one that is solved in its place
    root: int
    decision_states: dict[Position, int]
    endings: list[FightOver]
    uses: list[Use | None]  # by option
    distributions: list[tuple[Distribution, bool]]  # each with whether it is critical

    @property
    def merged(self) -> Graph:
        """Returns the graph with every edge leading to a representative."""
        return self.graph._replace(children=self.representatives[self.graph.children])

    def by_use(self, by_option: NDArray[np.float64 | np.int64]) -> dict[Use, float]:
        """Adds up a count of each option into one of each move or reply. Zeros are left out."""
        totals: dict[Use, float] = {}
        for use, count in zip(self.uses, by_option.tolist(), strict=True):
            if use and count:
                totals[use] = totals.get(use, 0) + count
        return totals


def flatten(states: StateGraph) -> FlatGraph:
    """Renumbers the nodes by component, each after all that it leads to without damage, and lays them out."""
    templates, decisions = states.templates, set(states.decision_states.values())
    unhurt = [dict(amounts.items()).get(0, 0) / amounts.ways for amounts, _ in states.distributions]
    endings: dict[FightOver, int] = {}
    rows, children = [], list[Sequence[int]]()
    harmless = list[Sequence[int]]()  # by node: the children that it can lead to with nobody hurt
    for node in states.nodes:
        if isinstance(node, SceneNode):
            rows.append(
                (SCENE, node.template, templates[node.template].chooser, node.begins_round, node.is_goal)
            )
            children.append(node.children)
            harmless.append(node.children)
        elif isinstance(node, DamageNode):
            rows.append((DAMAGE, node.distribution, node.victim, False, False))
            children.append(node.children)
            harmless.append(node.children[: unhurt[node.distribution] > 0])
        else:
            rows.append((ENDING, endings.setdefault(node, len(endings)), NOBODY, False, False))
            children.append(())
            harmless.append(())

    def loop(group: list[int]) -> int:
        if len(group) == 1 and group[0] not in harmless[group[0]]:
            return NO_LOOP
        return ENDLESS_LOOP if may_stall(states.nodes, templates, group) else LOOP

    def pivot(group: list[int]) -> tuple[int, float]:
        """Returns a loop's pivot and its visits, as `Graph` describes them."""
        nodes = [states.nodes[old] for old in group]
        if any(isinstance(node, SceneNode) and templates[node.template].chooser != NOBODY for node in nodes):
            return NOBODY, 0.0
        rank = {old: at for at, old in enumerate(group)}
        pivots = {child for old in group for child in harmless[old] if rank.get(child, -1) >= rank[old]}
        if len(pivots) != 1:
            return NOBODY, 0.0
        leaves = dict.fromkeys(pivots, 0.0)  # the chance to leave the loop before getting to the pivot
        for old, node in zip(group, nodes, strict=True):
            if isinstance(node, SceneNode):
                leaves[old] = sum(
                    chance * share * leaves.get(node.children[at], 1.0)
                    for chance, (option,) in templates[node.template].branches
                    for at, share in option.terms
                )
            elif isinstance(node, DamageNode):
                leaves[old] = 1.0 - unhurt[node.distribution] * (1.0 - leaves[node.children[0]])
        return int(number[min(pivots)]), 1 / leaves[min(pivots)]

    groups = components(harmless, decisions)
    loops = [loop(group) for group in groups]
    order = [old for group in groups for old in group]
    number = np.argsort(order).astype(np.int32)
    kind, subject, fighter, begins_round, is_goal = np.array(rows, np.int32)[order].T.copy()
    pivots = [
        pivot(group) if each == LOOP else (NOBODY, 0.0) for group, each in zip(groups, loops, strict=True)
    ]
    branches = [branch for template in templates for branch in template.branches]
    options = [option for _, listed in branches for option in listed]
    terms = [term for option in options for term in option.terms]
    graph = Graph(
        nodes=len(order),
        kind=kind,
        subject=subject,
        fighter=fighter,
        component=ints(at for at, group in enumerate(groups) for _ in group),
        is_decision=ints(old in decisions for old in order),
        begins_round=begins_round,
        is_goal=is_goal,
        first_child=offsets([children[old] for old in order]),
        children=number[[child for old in order for child in children[old]]],
        first_node=offsets(groups),
        loop=ints(loops),
        pivot=ints(node for node, _ in pivots),
        pivot_visits=floats(visits for _, visits in pivots),
        first_branch=offsets([template.branches for template in templates]),
        branch_chance=floats(chance for chance, _ in branches),
        first_option=offsets([listed for _, listed in branches]),
        first_term=offsets([option.terms for option in options]),
        term_child=ints(child for child, _ in terms),
        term_chance=floats(chance for _, chance in terms),
        unhurt_chance=floats(unhurt),
    )
    uses = [option.use for option in options]
    decision_states = {position: int(number[old]) for position, old in states.decision_states.items()}
    return FlatGraph(
        graph,
        representatives(graph),
        int(number[states.root]),
        decision_states,
        list(endings),
        uses,
        states.distributions,
    )


def offsets(rows: Sequence[Sequence[object]]) -> Ints:
    """Returns where each row begins when all are laid end to end, and where the last one ends."""
    return ints(accumulate(map(len, rows), initial=0))


def ints(values: Iterable[int]) -> Ints:
    return np.fromiter(values, np.int32)


def floats(values: Iterable[float]) -> Floats:
    return np.fromiter(values, np.float64)
