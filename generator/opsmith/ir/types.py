"""Types that hold for all of a kernel's variants at once.

A kernel's body is written once and compiled for each assignment of its type variables. A type is
therefore a tuple with one dtype for each variant, or with just one if it is the same in all.
"""

from collections.abc import Callable, Iterator

from opsmith import dtypes

Type = tuple[str, ...]

BOOL: Type = ("bool",)
INT: Type = ("int64",)
FLOAT: Type = ("float64",)

# What a kernel handles besides numbers.
INTS: Type = ("ints",)
FLOATS: Type = ("floats",)
DIMS: Type = ("dims",)
TENSOR: Type = ("tensor",)
VIEW: Type = ("view",)
NOTHING: Type = ("nothing",)

MAX_ITEMS = 16
"""How many items a value of type DIMS holds."""


def variants(*types: Type) -> Iterator[tuple[str, ...]]:
    """The dtypes that the types have together, in each variant."""
    count = max(map(len, types))
    return zip(*(each * count if len(each) == 1 else each for each in types), strict=True)


def derive(rule: Callable[..., str], *types: Type) -> Type:
    result = tuple(rule(*each) for each in variants(*types))
    return result[:1] if len(set(result)) == 1 else result


def computing(type: Type) -> Type:
    return derive(dtypes.computing, type)


def is_number(type: Type) -> bool:
    return type[0] in dtypes.ALL


def is_whole(type: Type) -> bool:
    return all(map(dtypes.is_whole, type))


def may_be(type: Type, group: tuple[str, ...]) -> bool:
    return any(dtype in group for dtype in type)
