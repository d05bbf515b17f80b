"""These are the kinds of array that a kernel can take."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]
Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Floats = NDArray[np.float64]


def item_type(annotation: Any) -> np.dtype[Any]:
    """Returns the `x` of `NDArray[x]`."""
    inner = annotation.__args__[-1]
    return item_type(inner) if hasattr(inner, "__args__") else np.dtype(inner)


class IntList(NamedTuple):
    size: int
    items: Ints
