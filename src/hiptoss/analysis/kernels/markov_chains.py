"""These functions solve an absorbing Markov chain exactly, by eliminating one state at a time.

Nothing is ever subtracted (the method of Grassmann, Taksar and Heyman), so a loop that is left once in
a million turns is as accurate as any other, and one that is never left shows as exactly 0.
"""

from typing import NamedTuple

from hiptoss.analysis.kernels.arrays import Floats

MAX_CHAIN_STATES = 3000


class MarkovChain(NamedTuple):
    steps: Floats  # the chance to go from i to j is at `i * count + j`
    absorbed: Floats  # by state: the chance to leave the chain
    onward: Floats  # by state, after elimination: the chance to get to a higher state or out; 0 in a trap
    values: Floats  # by state: its visits or its reward


def clear(chain: MarkovChain, count: int) -> None:
    for at in range(count * count):
        chain.steps[at] = 0.0
    for state in range(count):
        chain.absorbed[state] = chain.values[state] = 0.0


def eliminate(chain: MarkovChain, count: int) -> None:
    """Makes each state's chances count the paths through lower states too."""
    steps, absorbed, onward, _ = chain
    for state in range(count):
        onward[state] = absorbed[state]
        for later in range(state + 1, count):
            onward[state] += steps[state * count + later]
        for other in range(state + 1, count):
            into = steps[other * count + state]
            if into == 0:
                continue
            if onward[state] == 0:
                absorbed[other] += into
                continue
            into /= onward[state]
            absorbed[other] += into * absorbed[state]
            for later in range(state + 1, count):
                steps[other * count + later] += into * steps[state * count + later]


def expected_visits(chain: MarkovChain, count: int) -> None:
    """Turns the chance to start at each state into its expected visits, or that of being trapped there."""
    steps, _, onward, visits = chain
    for state in range(count):
        if visits[state] != 0 and onward[state] != 0:
            share = visits[state] / onward[state]
            for later in range(state + 1, count):
                visits[later] += share * steps[state * count + later]
    for state in range(count - 1, -1, -1):
        total = visits[state]
        for later in range(state + 1, count):
            total += visits[later] * steps[later * count + state]
        visits[state] = total / onward[state] if onward[state] != 0 else total


def expected_rewards(chain: MarkovChain, count: int) -> None:
    """Turns what each state earns by leaving the chain at once into all that it earns. None is a trap."""
    steps, _, onward, rewards = chain
    for state in range(count):
        reward = rewards[state] / onward[state]
        for other in range(state + 1, count):
            rewards[other] += steps[other * count + state] * reward
    for state in range(count - 1, -1, -1):
        total = rewards[state]
        for later in range(state + 1, count):
            total += steps[state * count + later] * rewards[later]
        rewards[state] = total / onward[state]
