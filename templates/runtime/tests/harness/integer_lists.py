"""The kinds of integer list that ops ask for: axes, permutations, shapes, splits, offsets."""

import math
from collections.abc import Callable
from itertools import accumulate, pairwise
from random import Random

from .calls import Shape

# Each makes a list of the given length that suits a tensor of the given shape.
Recipe = Callable[[Random, int, Shape], list[int]]


def _between(low: int, high: int) -> Recipe:
    return lambda rng, length, shape: [rng.randint(low, high) for _ in range(length)]


def _ids(rng: Random, length: int, shape: Shape) -> list[int]:
    return [rng.randint(0, length // 2 + 1) for _ in range(length)]


def _permutation(rng: Random, length: int, shape: Shape) -> list[int]:
    return rng.sample(range(length), length)


def _axes(rng: Random, length: int, shape: Shape) -> list[int]:
    return rng.sample(range(max(len(shape), length)), length)


def _signed_axes(rng: Random, length: int, shape: Shape) -> list[int]:
    return [axis - rng.choice((0, len(shape))) for axis in _axes(rng, length, shape)]


def _unit_axes(rng: Random, length: int, shape: Shape) -> list[int]:
    return sorted(range(max(len(shape), length)), key=lambda d: shape[d : d + 1] != (1,))[:length]


def _last_dimensions(rng: Random, length: int, shape: Shape) -> list[int]:
    return [*_between(1, 3)(rng, length, shape), *shape][len(shape) :]


def _extents(rng: Random, length: int, shape: Shape) -> list[int]:
    return [rng.randint(min(size, 1), size) for size in _last_dimensions(rng, length, shape)]


def _positions(rng: Random, length: int, shape: Shape) -> list[int]:
    return [rng.randint(-size - 1, size + 1) for size in _last_dimensions(rng, length, shape)]


def _factors(rng: Random, length: int, shape: Shape) -> list[int]:
    factors = [1] * length
    for size in shape if length else ():
        factors[rng.randrange(length)] *= size
    return factors


def _factors_with_a_blank(rng: Random, length: int, shape: Shape) -> list[int]:
    blank = rng.randrange(length or 1)
    return [-1 if at == blank else f for at, f in enumerate(_factors(rng, length, shape))]


def _parts(rng: Random, length: int, shape: Shape) -> list[int]:
    total = rng.choice((*shape, math.prod(shape)))
    cuts = sorted(rng.randint(0, total) for _ in range(length - 1))
    return [end - start for start, end in pairwise([0, *cuts, total])][:length]


def _offsets(rng: Random, length: int, shape: Shape) -> list[int]:
    return [0, *accumulate(_parts(rng, max(length - 1, 0), shape))][:length]


RECIPES: tuple[Recipe, ...] = (
    *(_between(*ends) for ends in ((0, 0), (1, 1), (0, 1), (0, 2), (1, 2), (1, 3), (-2, 3))),
    _ids,
    _permutation,
    _axes,
    _signed_axes,
    _unit_axes,
    _last_dimensions,
    _extents,
    _positions,
    _factors,
    _factors_with_a_blank,
    _parts,
    _offsets,
)
