"""Names a kernel's types in C: tokens such as `f32`, or macros that each variant defines."""

from collections.abc import Callable, Iterable

from opsmith import dtypes
from opsmith.ir import types
from opsmith.ir.types import Type
from opsmith.kernel import Kernel
from opsmith.printers.c_text import TOKENS, CNames

# Identifiers that kernels use for themselves, as variables or as members of the runtime's structs.
OWN_WORDS = (
    *TOKENS.values(),
    *"kernel shared captured tiles operands VARIANT run at count data size ndim shape".split(),
    *"omp simd reduction".split(),
)

_DERIVED: dict[str, Callable[[str], str]] = {
    "calc": dtypes.computing,
    "sum": dtypes.summing,
    "real": dtypes.inexact,
    "part": lambda dtype: dtypes.real_part(dtypes.computing(dtype)),
}
_STRUCTS = {
    types.INTS: "ops_ints",
    types.FLOATS: "ops_floats",
    types.DIMS: "ops_dims",
    types.VIEW: "ops_view",
    types.TENSOR: "const ops_view *",
}


class TypeNames:
    def __init__(self, kernel: Kernel, reserved: Iterable[str] = ()) -> None:
        self.kernel = kernel
        self.names = CNames((*OWN_WORDS, *reserved))
        self.per_variant: dict[Type, str] = {}
        """The macros that each variant defines before it includes the body."""
        self.derived: dict[str, str] = {}
        """The macros that the body defines from those."""
        self._known: dict[Type, tuple[str, str]] = {}
        for key, type in kernel.key_types.items():
            if len(type) > 1 and type not in self.per_variant:
                self.per_variant[type] = self.names.fresh(key)
        for suffix, rule in _DERIVED.items():
            for type, name in self.per_variant.items():
                macro = self.names.fresh(f"{name}_{suffix}"), f"OPS_{suffix.upper()}({name})"
                self._known.setdefault(types.derive(rule, type), macro)

    def __call__(self, type: Type) -> str:
        if len(type) == 1:
            return _STRUCTS.get(type) or TOKENS[type[0]]
        if type not in self.per_variant and type in self._known:
            name, definition = self._known[type]
            self.derived[name] = definition
            return name
        if type not in self.per_variant:
            self.per_variant[type] = self.names.numbered("Mixed")
        return self.per_variant[type]

    def instances(self) -> list[dict[str, object]]:
        """For each variant, what the templates need to include the body and to list it."""
        ignored = self.kernel.ignored
        return [
            {
                "suffix": "_".join(TOKENS[d] for k, d in variant.items() if k not in ignored)
                or "only",
                "tokens": ["ANY" if k in ignored else TOKENS[d] for k, d in variant.items()],
                "macros": {name: TOKENS[type[at]] for type, name in self.per_variant.items()},
            }
            for at, variant in enumerate(self.kernel.variants)
        ]
