"""Exact answers for a loop of chances, by taking out one state at a time.

Nothing is ever subtracted (the method of Grassmann, Taksar and Heyman), so a loop that is left once in
a million turns is as accurate as any other, and one that is never left shows as exactly 0.
"""

from hiptoss.analysis.graph.arrays import Floats
from hiptoss.analysis.kernels.compiling import helper


@helper
def eliminate(steps: Floats, escapes: Floats, leaves: Floats, count: int) -> None:
    """`steps[i, j]` is the chance to go from i to j, and `escapes[i]` that of leaving the loop.

    Afterwards both count the ways through lower states too, and `leaves[i]` is the chance to get from i
    to a higher state or out: 0 if the fight stays at i for ever.
    """
    for state in range(count):
        leaves[state] = escapes[state]
        for later in range(state + 1, count):
            leaves[state] += steps[state, later]
        for other in range(state + 1, count):
            into = steps[other, state]
            if into == 0:
                continue
            if leaves[state] == 0:
                escapes[other] += into
                continue
            into /= leaves[state]
            escapes[other] += into * escapes[state]
            for later in range(state + 1, count):
                steps[other, later] += into * steps[state, later]


@helper
def count_visits(steps: Floats, leaves: Floats, visits: Floats, count: int) -> None:
    """Turns the chance to enter at each state into its expected visits. A trap's is that of being caught."""
    for state in range(count):
        if visits[state] != 0 and leaves[state] != 0:
            for later in range(state + 1, count):
                visits[later] += visits[state] / leaves[state] * steps[state, later]
    for state in range(count - 1, -1, -1):
        for later in range(state + 1, count):
            visits[state] += visits[later] * steps[later, state]
        if leaves[state] != 0:
            visits[state] /= leaves[state]


@helper
def total_gains(steps: Floats, leaves: Floats, gains: Floats, count: int) -> None:
    """Turns what each state gains on leaving the loop directly into all that it gains. No state is a trap."""
    for state in range(count):
        for other in range(state + 1, count):
            gains[other] += steps[other, state] / leaves[state] * gains[state]
    for state in range(count - 1, -1, -1):
        for later in range(state + 1, count):
            gains[state] += steps[state, later] * gains[later]
        gains[state] /= leaves[state]
