"""A vector holds sixteen floats, so that one SIMD instruction works on sixteen states of health.

The compiler puts LLVM's vector instructions in place of these functions, and of `+`, `-` and `*`.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

WIDTH = 16

Vector = NDArray[Any]


def splat(value: float) -> Vector:
    return np.full(WIDTH, float(value))


def lane_numbers() -> Vector:
    return np.arange(float(WIDTH))


def load(array: NDArray[np.float64], index: int) -> Vector:
    return array[index : index + WIDTH].copy()


def store(array: NDArray[np.float64], index: int, vector: Vector) -> None:
    array[index : index + WIDTH] = vector


def store_bytes(array: NDArray[np.uint8], index: int, vector: Vector) -> None:
    array[index : index + WIDTH] = vector


def if_above(one: Vector, other: Vector, then: Vector, otherwise: Vector) -> Vector:
    return np.where(one > other, then, otherwise)


def any_above(one: Vector, other: Vector) -> bool:
    return bool(np.any(one > other))
