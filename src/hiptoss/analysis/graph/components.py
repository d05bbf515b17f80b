"""This module finds the loops of a state graph. Health only falls, so no edge of a loop deals damage."""

from collections.abc import Collection, Iterator, Sequence

from hiptoss.analysis.graph.move_graph import NodeTemplate, SceneNode
from hiptoss.analysis.graph.state_graph import Node

Edges = Sequence[Sequence[int]]


def components(edges: Edges, decision_states: Collection[int]) -> list[list[int]]:
    """Returns the strongly connected components, each after all that it leads to (Tarjan's algorithm)."""
    count = len(edges)
    clock, done, stack = 0, count + 1, list[int]()
    found = [[node] for node in range(count) if not edges[node]]  # most nodes, which need no search
    seen = [0 if children else done for children in edges]
    low = seen.copy()
    for start in range(count):
        if seen[start]:
            continue
        seen[start] = low[start] = clock = clock + 1
        stack.append(start)
        path = [(start, iter(edges[start]), len(stack) - 1)]
        while path:
            node, children, depth = path[-1]
            for child in children:
                if not seen[child]:
                    seen[child] = low[child] = clock = clock + 1
                    stack.append(child)
                    path.append((child, iter(edges[child]), len(stack) - 1))
                    break
                if low[child] < low[node]:
                    low[node] = low[child]
            else:
                path.pop()
                if low[node] == seen[node]:
                    group = stack[depth:]
                    del stack[depth:]
                    for member in group:
                        low[member] = done
                    found.append(group if len(group) == 1 else _sweep_order(group, edges, decision_states))
                elif path:
                    low[path[-1][0]] = min(low[path[-1][0]], low[node])
    return found


def _sweep_order(group: list[int], edges: Edges, decision_states: Collection[int]) -> list[int]:
    """Puts later play first, and each decision after its moves, so that one sweep does the most."""
    left = set(group)

    def moves(node: int) -> Iterator[int]:
        left.discard(node)
        for child in edges[node]:
            if child in left and child not in decision_states:
                yield from moves(child)
        yield node

    return [node for state in reversed(group) if state in decision_states for node in moves(state)]


def may_stall(nodes: Sequence[Node], templates: Sequence[NodeTemplate], group: list[int]) -> bool:
    """Returns whether some choices keep the fight among these nodes for ever."""
    inside = {number: node for number in group if isinstance(node := nodes[number], SceneNode)}

    def can_stay(node: SceneNode) -> bool:
        return all(
            any(all(node.children[at] in inside for at, _ in option.terms) for option in options)
            for _, options in templates[node.template].branches
        )

    while leaving := [number for number, node in inside.items() if not can_stay(node)]:
        for number in leaving:
            del inside[number]
    return bool(inside)
