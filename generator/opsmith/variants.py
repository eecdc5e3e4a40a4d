"""The assignments of dtypes that a kernel is compiled for."""

import itertools
import math

from opsmith import dtypes
from opsmith.errors import SpecError
from opsmith.ir import types
from opsmith.ir.nodes import Accumulate, Block, Call, Const, Fold, Load, Operand, Var
from opsmith.ir.types import INT, Type
from opsmith.ir.walk import walk
from opsmith.model import Op

MAX_VARIANTS = 1024
# Rows may overlap, so only listing them gives the exact number. Past this it is not worth knowing.
_MOST_LISTED = 100_000

Variant = dict[str, str]


def variants_of(op: Op) -> list[Variant]:
    deciding = list(op.dtype_rows)
    while deciding[-1].infer_only:
        deciding.pop()
    per_row = math.prod(len(attr.values) for attr in op.dtype_attrs)
    _limit(op, per_row * sum(row.assignment_count for row in deciding), _MOST_LISTED)
    first_match: dict[tuple[str, ...], bool] = {}
    for row in deciding:
        for each in row.assignments():
            first_match.setdefault(tuple(each[name] for name in op.type_variables), row.infer_only)
    rows = [row for row, infer_only in first_match.items() if not infer_only]
    _limit(op, per_row * len(rows), MAX_VARIANTS)
    attrs = list(itertools.product(*(attr.values for attr in op.dtype_attrs)))
    return [dict(zip(op.dtype_keys, (*r, *a), strict=True)) for r in rows for a in attrs]


def _limit(op: Op, count: int, most: int) -> None:
    if count > most:
        message = f"the dtypes make {count} kernels; the limit is {MAX_VARIANTS}"
        raise SpecError(op.at, message, "let tensors share a type variable, or narrow one")


def key_types(variants: list[Variant]) -> dict[str, Type]:
    return {key: types.derive(str, tuple(each[key] for each in variants)) for key in variants[0]}


def only_moved(body: Block, variants: list[Variant]) -> frozenset[str]:
    """The keys whose values are loaded, chosen between and stored, and never computed with."""
    by_key = key_types(variants)
    moved: set[Type] = set()
    computed: set[Type] = set()
    for node in walk(*body):
        if isinstance(node, Var | Load):
            moved.add(node.type)
        elif isinstance(node, Call) and node.name not in ("address", "data", "select", "view"):
            computed.update([node.type, *(argument.type for argument in node.args)])
        elif isinstance(node, Const | Fold):
            computed.add(node.type)
        elif isinstance(node, Accumulate):
            computed.add(node.value.type)
        elif isinstance(node, Operand):
            is_copy = node.role in ("read", "write") and isinstance(node.value, Var)
            (moved if is_copy and node.value.type == node.dtype else computed).add(node.dtype)

    alone = (key for key, own in by_key.items() if _varies_alone(own, by_key, moved | computed))
    return frozenset(key for key in alone if by_key[key] not in computed)


def unused(body: Block, variants: list[Variant]) -> frozenset[str]:
    """The keys on which nothing in the kernel depends, such as that of a shape's dtype."""
    by_key = key_types(variants)
    used = {
        node.dtype if isinstance(node, Operand) else getattr(node, "type", INT)
        for node in walk(*body)
    }

    def is_idle(own: Type) -> bool:
        rest = [other for other in by_key.values() if other != own]
        settings = {row[:-1] for row in types.variants(*rest, own)}
        is_free = len(settings) * len(set(own)) == len(variants)
        return is_free and own not in used and _varies_alone(own, by_key, used)

    return frozenset(key for key, own in by_key.items() if is_idle(own))


def _varies_alone(own: Type, by_key: dict[str, Type], used: set[Type]) -> bool:
    """Whether every other type stays the same when only this one changes."""
    rest = [other for other in by_key.values() if other != own]
    others = [each for each in used if each != own and types.is_number(each)]
    settings = {row[:-1] for row in types.variants(*rest, own)}
    outcomes = {row[:-1] for row in types.variants(*rest, *others, own)}
    return len(own) > 1 and len(outcomes) == len(settings)


def merged(
    variants: list[Variant], moved: frozenset[str], ignored: frozenset[str]
) -> list[Variant]:
    """Without those that another stands for: one of the same size, or any for an unused key."""

    def stand_in(key: str, dtype: str) -> str:
        return (
            variants[0][key]
            if key in ignored
            else dtypes.same_size(dtype) if key in moved else dtype
        )

    rows = (tuple((key, stand_in(key, d)) for key, d in variant.items()) for variant in variants)
    return [dict(row) for row in dict.fromkeys(rows)]


_RARITY = dict.fromkeys(dtypes.ALL, 4) | {"float16": 1, "bfloat16": 2, "float64": 1, "uint8": 2}
_RARITY |= {"float32": 0, "bool": 0, "int64": 1, "int32": 2, "int8": 2, "uint32": 1}


def commonest(variants: list[Variant], most: int) -> list[Variant]:
    """About that many, by how much use their dtypes get. Equals stay or go together."""
    scores = [sum(_RARITY[dtype] for dtype in set(each.values())) for each in variants]
    fitting = [score for score in scores if sum(other <= score for other in scores) <= most]
    limit = max(fitting, default=min(scores))
    return [each for each, score in zip(variants, scores, strict=True) if score <= limit]
