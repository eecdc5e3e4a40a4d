"""The one scope that a spec's names share."""

import keyword
import re

from opsmith import dtypes
from opsmith.errors import Location, SpecError

# Keywords of every generated function, and members of every inference class.
_CALL_KEYWORDS = {"self", "out", "outputs"}
_CLASS_MEMBERS = {"infer", "infer_shape", "infer_type", "value_depend_indices", "op_signature"}


class Scope:
    """Declares names, refusing those that clash or that Python cannot spell."""

    def __init__(self) -> None:
        self.declared: dict[str, tuple[str, Location]] = {}

    def declare(self, name: str, at: Location, what: str) -> None:
        if not re.fullmatch(r"_?[A-Za-z]\w*", name, re.ASCII):
            raise SpecError(at, f"`{name}` is not a name", "use ASCII letters, digits and `_`")
        if keyword.iskeyword(name):
            raise SpecError(at, f"`{name}` is a Python keyword", f"call it `{name}_`")
        if name in self.declared:
            other, where = self.declared[name]
            raise SpecError(at, f"`{name}` is already the name of {other}, at {where}")
        if what in ("an input", "an attr") and name in _CALL_KEYWORDS:
            message = f"`{name}` clashes with the `{name}` parameter of the generated Python"
            raise SpecError(at, message, f"call it `{name}_`")
        if what == "an attr" and (name in _CLASS_MEMBERS or name.startswith("_")):
            raise SpecError(at, f"`{name}` clashes with the members of the inference class")
        if what == "a type variable" and (name in dtypes.ALL or name in dtypes.GROUPS):
            raise SpecError(at, f"`{name}` is a dtype or a group, so it cannot be a type variable")
        self.declared[name] = (what, at)
