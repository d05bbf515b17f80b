"""A table as flat arrays, which is all that a compiled kernel ever sees."""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hiptoss.analysis.graph.health_states import HealthStates
from hiptoss.analysis.graph.loops import components, may_stall
from hiptoss.analysis.graph.state_graph import (
    NOBODY,
    DamageNode,
    NodeTemplate,
    Option,
    SceneNode,
    StateGraph,
    Use,
)
from hiptoss.core.machine import FightOver

Ints = NDArray[np.int32]
Floats = NDArray[np.float64]

PLAY, HARM, OVER = range(3)


class Graph(NamedTuple):
    """Each `first_...` array cuts the next level into runs: item `i` has `first[i]` up to `first[i + 1]`.

    Nodes are numbered so that, damage aside, a node leads only to lower ones or within its component.
    """

    # By node.
    kind: Ints
    mark: Ints
    subject: Ints  # its form, its distribution, or its ending
    who: Ints  # who chooses or is harmed; or NOBODY
    component: Ints
    is_rest: Ints
    first_child: Ints
    children: Ints
    # By component.
    first_node: Ints
    loops: Ints  # 0 for none, 1 for one that damage must end, 2 for one that could go on for ever
    # By form, branch, option and term.
    first_branch: Ints
    branch_chance: Floats
    first_option: Ints
    option_use: Ints  # or NOBODY
    first_term: Ints
    term_child: Ints
    term_chance: Floats
    # By distribution, then amount from 0.
    first_amount: Ints
    amount_chance: Floats
    amount_or_more: Floats
    # Only where there is more than one pool: see `ladders`. With one, an amount takes off as many rungs.
    first_fall: Ints  # by distribution: the column of `falls` for an amount of 0
    first_rung: Ints  # by fighter: the row for his rung 0
    falls: Ints
    heights: Ints


class Flat(NamedTuple):
    """A graph, and what its numbers stand for."""

    graph: Graph
    root: int
    number: list[int]  # of each node of the table
    endings: list[FightOver]
    uses: list[Use]
    tops: list[int]  # the rung that each fighter starts on


def flatten(table: StateGraph, ladders: Sequence[HealthStates]) -> Flat:
    most_damage = max(1, *table.job.endurances)  # that or more is one amount: it puts anyone out
    templates, decision_states = list(table.templates), set(table.decision_states.values())
    chances = [_chances(amounts.items(), most_damage) for amounts, _ in table.distributions]
    most = max(map(len, chances), default=1) - 1
    heights = [ladder.heights() for ladder in ladders] if table.job.machine.health.pools > 1 else []
    falls = [row for ladder in ladders for row in ladder.falls(most)] if heights else []
    harmless = [
        ()
        if isinstance(node, FightOver)
        else node.children
        if isinstance(node, SceneNode)
        else node.children[: chances[node.amounts][0] > 0]
        for node in table.nodes
    ]
    groups = components(harmless, decision_states)
    order = [old for group in groups for old in group]
    number = [0] * len(order)
    for new, old in enumerate(order):
        number[old] = new

    endings: dict[FightOver, int] = {}
    rows, children = [], []
    for old in order:
        node = table.nodes[old]
        if isinstance(node, SceneNode):
            rows.append((PLAY, node.mark, node.form, templates[node.form].chooser))
        elif isinstance(node, DamageNode):
            rows.append((HARM, 0, node.amounts, node.victim))
        else:
            rows.append((OVER, 0, endings.setdefault(node, len(endings)), NOBODY))
        children.append([] if isinstance(node, FightOver) else [number[child] for child in node.children])
    kind, mark, subject, who = (_ints(column) for column in zip(*rows, strict=True))

    uses: dict[Use, int] = {}
    branches = [branch for form in templates for branch in form.branches]
    options = [option for _, listed in branches for option in listed]
    terms = [term for option in options for term in option.terms]
    graph = Graph(
        kind,
        mark,
        subject,
        who,
        _ints(at for at, group in enumerate(groups) for _ in group),
        _ints(old in decision_states for old in order),
        _runs(children),
        _ints(child for each in children for child in each),
        _runs(groups),
        _ints(_loop(table, templates, group, harmless) for group in groups),
        _runs([form.branches for form in templates]),
        _floats(chance for chance, _ in branches),
        _runs([listed for _, listed in branches]),
        _ints(_use(option, uses) for option in options),
        _runs([option.terms for option in options]),
        _ints(child for child, _ in terms),
        _floats(chance for _, chance in terms),
        _runs(chances),
        _floats(chance for each in chances for chance in each),
        _floats(tail for each in chances for tail in reversed(list(accumulate(reversed(each))))),
        _ints(critical * (most + 1) for _, critical in table.distributions),
        _runs(heights),
        np.array(falls, np.int32).reshape(-1, 2 * (most + 1)),
        _ints(height for each in heights for height in each),
    )
    return Flat(
        graph, number[table.root], number, list(endings), list(uses), [ladder.top for ladder in ladders]
    )


def terms_of(graph: Graph, node: int) -> list[tuple[int, int, float]]:
    """Which child, by which use, and how likely, at a node where nobody chooses."""
    form = graph.subject[node]
    return [
        (
            graph.term_child[term],
            graph.option_use[option],
            graph.branch_chance[branch] * graph.term_chance[term],
        )
        for branch in range(graph.first_branch[form], graph.first_branch[form + 1])
        for option in [graph.first_option[branch]]
        for term in range(graph.first_term[option], graph.first_term[option + 1])
    ]


def _loop(
    table: StateGraph, templates: list[NodeTemplate], group: list[int], harmless: Sequence[Sequence[int]]
) -> int:
    if len(group) == 1 and group[0] not in harmless[group[0]]:
        return 0
    return 1 + may_stall(table.nodes, templates, group)


def _use(option: Option, uses: dict[Use, int]) -> int:
    return uses.setdefault(option.use, len(uses)) if option.use else NOBODY


def _chances(weights: Iterable[tuple[int, int]], most: int) -> list[float]:
    ways: dict[int, int] = {}
    for amount, weight in weights:
        ways[min(amount, most)] = ways.get(min(amount, most), 0) + weight
    whole = sum(ways.values())
    return [ways.get(amount, 0) / whole for amount in range(max(ways) + 1)]


def _runs(items: Sequence[Sequence[object]]) -> Ints:
    return _ints(accumulate(map(len, items), initial=0))


def _ints(values: Iterable[int]) -> Ints:
    return np.fromiter(values, np.int32)


def _floats(values: Iterable[float]) -> Floats:
    return np.fromiter(values, np.float64)
