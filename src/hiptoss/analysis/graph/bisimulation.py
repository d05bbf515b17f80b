"""This module finds nodes that always have the same score, so that only one of them need be solved.

Most are the same position under turn orders that differ only in where a round begins.
"""

import numpy as np
from numpy.typing import NDArray

from hiptoss.analysis.graph.move_graph import PASS_THROUGH
from hiptoss.analysis.kernels.arrays import Ints
from hiptoss.analysis.kernels.graph import ENDLESS_LOOP, SCENE, Graph
from hiptoss.analysis.kernels.monte_carlo import split_mix

_WORTH_MERGING = 1000  # nodes


def representatives(graph: Graph) -> Ints:
    """Returns for each node the one that is solved in its place, which may be itself.

    A component is merged whole or not at all, and only into earlier ones.
    """
    nodes = np.arange(graph.nodes, dtype=np.int32)
    if graph.nodes < _WORTH_MERGING:
        return nodes
    passes = (graph.kind == SCENE) & (graph.subject == PASS_THROUGH)
    onward = nodes.copy()
    onward[passes] = graph.children[graph.first_child[:-1][passes]]
    for _ in range(graph.nodes.bit_length()):
        onward = onward[onward]
    _, first, classes = np.unique(_hashes(graph, onward)[~passes], return_index=True, return_inverse=True)
    earliest = nodes.copy()
    earliest[~passes] = nodes[~passes][first[classes]]
    earliest = earliest[onward]
    # In an endless loop, equally good moves are safe only together.
    needed = (graph.component[earliest] >= graph.component) | (graph.loop[graph.component] == ENDLESS_LOOP)
    return np.where(np.logical_or.reduceat(needed, graph.first_node[:-1])[graph.component], nodes, earliest)


def _hashes(graph: Graph, onward: Ints) -> NDArray[np.uint64]:
    """Hashes all that can follow each node, by partition refinement (the method of Moore's algorithm)."""
    own = _mixed(np.ravel_multi_index((graph.kind, graph.fighter + 1, graph.subject), (3, 2**20, 2**31)))
    children = onward[graph.children]
    places = np.arange(len(children)) - np.repeat(graph.first_child[:-1], np.diff(graph.first_child))
    weights, sums = _mixed(places) | 1, np.zeros(len(children) + 1, np.uint64)
    hashes, classes = own, 0
    while classes < (classes := int(np.count_nonzero(np.diff(np.sort(hashes)))) + 1):
        np.cumsum(weights * hashes[children], out=sums[1:])
        hashes = _mixed(own + np.diff(sums[graph.first_child]))
    return hashes


def _mixed(values: NDArray[np.integer]) -> NDArray[np.uint64]:
    bits: NDArray[np.uint64] = split_mix(values.astype(np.uint64) + 1)  # type: ignore[arg-type, assignment]
    return bits
