"""The combinations of dtypes that an op is tested on."""

import itertools
from random import Random

from .calls import Operand
from .inference import match_dtypes
from .spec import Spec

MOST_COMBINATIONS = 64
_MOST_CONSIDERED = 5_000

# The dtype of each type variable and dtype attr.
Types = dict[str, str]


def combinations(spec: Spec, infer_only: bool) -> list[Types]:
    """All of them, or where they are many a sample in which each name takes each of its dtypes."""
    attrs = {a.name: a.values for a in spec.attrs.values() if a.type == "dtype" and not a.binds}
    binding = {a.name: a.binds for a in spec.attrs.values() if a.binds}
    found: list[Types] = []
    for row in spec.rows:
        every = (
            variables
            | dict(zip(attrs, picked, strict=True))
            | {name: variables[variable] for name, variable in binding.items()}
            for variables in row.assignments({})
            for picked in itertools.product(*attrs.values())
        )
        found += itertools.islice(every, _MOST_CONSIDERED)
    found = [types for types in found if _is_infer_only(spec, types) == infer_only]
    if len(found) <= MOST_COMBINATIONS:
        return found
    Random(spec.name).shuffle(found)
    first_with = {pair: at for at, types in reversed([*enumerate(found)]) for pair in types.items()}
    return [found[at] for at in sorted({*range(MOST_COMBINATIONS), *first_with.values()})]


def _is_infer_only(spec: Spec, types: Types) -> bool:
    inputs = {t.name: Operand(types.get(t.dtype, t.dtype), ()) for t in spec.inputs}
    return spec.compute is None or match_dtypes(spec, inputs, types)[1]
