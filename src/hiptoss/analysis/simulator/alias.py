"""Vose's alias method: any list of chances, drawn from in one step."""

import numpy as np

from hiptoss.analysis.graph.arrays import Ints
from hiptoss.analysis.kernels.sampler import THRESHOLD_BITS


def alias_table(chances: list[float], least_slots: int = 1) -> tuple[list[int], Ints]:
    """A power of two of slots with two results each: which they are, and where the first ends."""
    width = max(least_slots, 1 << (len(chances) - 1).bit_length())
    shares = [chance * width for chance in chances] + [0.0] * (width - len(chances))
    pairs = [[min(slot, len(chances) - 1)] * 2 for slot in range(width)]
    small = [slot for slot, share in enumerate(shares) if share < 1]
    large = [slot for slot, share in enumerate(shares) if share >= 1]
    while small and large:
        short, long = small.pop(), large[-1]
        pairs[short][1] = long
        shares[long] -= 1 - shares[short]
        if shares[long] < 1:
            small.append(large.pop())
    whole = 1 << THRESHOLD_BITS
    thresholds = np.array([min(round(share * whole), whole - 1) for share in shares], np.int32)
    return [pick for pair in pairs for pick in pair], np.repeat(thresholds, 2)
