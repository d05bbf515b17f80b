"""Solving a duel: what is kept of it, and how that lies in memory."""

import numpy as np

from hiptoss.analysis import threads
from hiptoss.analysis.graph.arrays import HARM, PLAY, Flat, Floats, Graph, Ints, terms_of
from hiptoss.analysis.job import Job, Progress
from hiptoss.analysis.kernels.lanes import WIDTH
from hiptoss.analysis.kernels.scores import Scores
from hiptoss.analysis.solver.schedules import Levels, Strips
from hiptoss.core.errors import TooLargeError

MAX_BYTES = 2_000_000_000

_SMALL_LOOP = 24  # rests


def solve_duel(job: Job, flat: Flat, workers: int | None = None, progress: Progress | None = None) -> Scores:
    """Scores and best moves for every pair of hit points up to the job's."""
    solved = _laid_out(job, flat)
    (Levels if solved.rows else Strips)(flat.graph, solved).run(workers or threads.cores(), progress)
    return solved


def unsolved() -> Scores:
    """For kernels to be given when nobody chooses."""
    ints, floats = np.zeros(0, np.int32), np.zeros(0)
    kept, picked = (ints, ints, floats), (ints, ints, np.zeros(0, np.uint8))
    return Scores(0, 0, 0, 0, 0, 0, np.zeros(0, np.int64), floats, ints, *kept, *picked, ints, floats)


def _laid_out(job: Job, flat: Flat) -> Scores:
    graph, (first, second) = flat.graph, job.standing
    most_a, most_b = flat.tops[first], flat.tops[second]
    sums = np.arange(most_a + most_b + 1)
    least = np.maximum(1, sums - most_b)
    lengths = np.maximum(0, np.minimum(most_a, sums - 1) - least + 1) + 2 * WIDTH
    ends = np.cumsum(lengths, dtype=np.int64)

    chooses = (graph.kind == PLAY) & (graph.who >= 0)
    harms, picks = _where(graph.kind == HARM), chooses & _picks_a_child(graph, flat)
    parents = np.repeat(np.arange(len(graph.kind)), np.diff(graph.first_child))
    kept = graph.is_rest.astype(bool)
    kept[graph.children[(chooses & ~picks)[parents]]] = True  # replies are worked out again from these
    kept &= graph.kind == PLAY
    kept[graph.children[graph.first_child[harms]]] = True
    scored, picking = _where(kept), _where(picks)

    side_by_side = -(-len(scored) // WIDTH) * WIDTH if len(graph.falls) else 0
    cells, room = (most_a + 1) * (most_b + 1) if side_by_side else int(ends[-1]), side_by_side or len(scored)
    size = cells * (8 * room + len(picking))
    try:
        if size > MAX_BYTES:
            raise MemoryError
        scores, moves = np.zeros(cells * room), np.zeros(cells * len(picking), np.uint8)
    except MemoryError:
        limit = (
            f"the limit is {MAX_BYTES / 1e9:g} GB"
            if size > MAX_BYTES
            else "this computer has not that much free"
        )
        raise TooLargeError(
            f"solving {job.endurances[first]:,} against {job.endurances[second]:,} hit points "
            f"takes {size / 1e9:,.1f} GB of memory, and {limit}"
        ) from None
    side = job.machine.sides[first]
    payoff = np.array(
        [0.0 if over.winner is None else 1.0 if over.winner == side else -1.0 for over in flat.endings]
    )
    diagonal = ends - lengths + WIDTH - least
    rows = _rows(scored, len(kept)), _rows(picking, len(kept))
    return Scores(
        first,
        second,
        most_a,
        most_b,
        cells,
        side_by_side,
        diagonal,
        payoff,
        harms[np.lexsort((graph.subject[harms], graph.who[harms]))] if side_by_side else harms,
        scored,
        rows[0],
        scores,
        picking,
        rows[1],
        moves,
        *_shortcuts(graph),
    )


def _picks_a_child(graph: Graph, flat: Flat) -> Ints:
    """By node: whether its options are moves, which are its children in order."""
    is_move = np.array([use.kind == "move" for use in flat.uses] + [False])
    form = np.where(graph.kind == PLAY, graph.subject, 0)
    found: Ints = is_move[graph.option_use[graph.first_option[graph.first_branch[form]]]]
    return found


def _shortcuts(graph: Graph) -> tuple[Ints, Floats]:
    """For each small loop with no choice in it: the matrix that turns a first sweep into the last."""
    firsts, matrices = np.full(len(graph.loops), -1, np.int32), [np.zeros(0)]
    for component in np.flatnonzero(graph.loops == 1):
        nodes = range(graph.first_node[component], graph.first_node[component + 1])
        decision_states = [node for node in nodes if graph.is_rest[node]]
        if len(decision_states) > _SMALL_LOOP or any(
            graph.kind[node] == PLAY and graph.who[node] >= 0 for node in nodes
        ):
            continue
        # How much of each rest's score, before a sweep, is in each node's after it.
        shares = dict(zip(decision_states, np.eye(len(decision_states)), strict=True))
        for node in nodes:
            ways = _harmless_ways(graph, node)
            shares[node] = sum(
                (chance * shares[child] for child, chance in ways if child in nodes),
                np.zeros(len(decision_states)),
            )
        firsts[component] = sum(map(len, matrices))
        matrices.append(
            np.linalg.inv(np.eye(len(decision_states)) - [shares[rest] for rest in decision_states])
            .ravel()
            .astype(np.float64)
        )
    return firsts, np.concatenate(matrices)


def _harmless_ways(graph: Graph, node: int) -> list[tuple[int, float]]:
    children = graph.children[graph.first_child[node] :]
    if graph.kind[node] == HARM:
        return [(int(children[0]), graph.amount_chance[graph.first_amount[graph.subject[node]]])]
    return [(int(children[at]), chance) for at, _, chance in terms_of(graph, node)]


def _where(flags: Ints) -> Ints:
    return np.flatnonzero(flags).astype(np.int32)


def _rows(nodes: Ints, count: int) -> Ints:
    rows = np.full(count, -1, np.int32)
    rows[nodes] = np.arange(len(nodes))
    return rows
