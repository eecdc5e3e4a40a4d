"""Recipes for input arrays. Every process draws the same values from them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Literal

import ml_dtypes
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
# Tiling a pool is far quicker than drawing 16M numbers. A prime keeps any two rows different.
_POOL = 1_000_003


@dataclass(frozen=True)
class Input:
    draw: Callable[[np.random.Generator], Array]
    role: Literal["data", "weight", "setting"] = "data"
    """A model holds weights and settings as initializers. Only ONNX takes settings as inputs."""

    def then(self, change: Callable[[Array], Array]) -> "Input":
        return replace(self, draw=lambda rng: change(self.draw(rng)))

    def astype(self, dtype: str) -> "Input":
        return self.then(lambda array: converted(array, dtype))

    @property
    def weight(self) -> "Input":
        return replace(self, role="weight")


def draw_all(inputs: Sequence[Input | None]) -> list[Array | None]:
    return [
        each.draw(np.random.default_rng(seed)) if each else None for seed, each in enumerate(inputs)
    ]


def normal(*shape: int, scale: float = 1) -> Input:
    return Input(lambda rng: _tiled(rng, _pool("standard_normal") * scale, shape))


def uniform(*shape: int, low: float = 0.5, high: float = 2) -> Input:
    return Input(lambda rng: _tiled(rng, _pool("random") * (high - low) + low, shape))


def integers(*shape: int, low: int = 0, high: int, dtype: str = "int64") -> Input:
    return Input(lambda rng: rng.integers(low, high, shape, np.dtype(dtype)))


def booleans(*shape: int) -> Input:
    return normal(*shape).then(lambda array: array > 0)


def given(values: Any, dtype: str = "int64") -> Input:
    return Input(lambda rng: np.array(values, dtype))


def setting(values: Any, dtype: str = "int64") -> Input:
    return replace(given(values, dtype), role="setting")


@cache
def _pool(distribution: str) -> Array:
    pool: Array = getattr(np.random.default_rng(0), distribution)(_POOL, np.float32)
    return pool


def _tiled(rng: np.random.Generator, pool: Array, shape: tuple[int, ...]) -> Array:
    pool = np.roll(pool, rng.integers(_POOL))[: math.prod(shape)]
    return np.resize(pool, shape).copy()


def converted(array: Array, dtype: str) -> Array:
    return array.astype(ml_dtypes.bfloat16 if dtype == "bfloat16" else dtype)
