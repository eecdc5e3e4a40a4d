"""The static types of shape expressions."""

from dataclasses import dataclass

from opsmith.model import Attr, Tensor
from opsmith.shapes.program import Expr, Literal, call


@dataclass(frozen=True)
class Kind:
    name: str
    """One of bool, int, float, word, tensor, tuple; or `any`, for the items of `()`."""
    item: Kind | None = None
    words: tuple[str, ...] = ()
    tensor: Tensor | None = None

    @property
    def is_number(self) -> bool:
        return self.name in ("bool", "int", "float", "any")

    @property
    def is_whole(self) -> bool:
        return self.name in ("bool", "int", "any")

    @property
    def innermost(self) -> Kind:
        return self.item.innermost if self.item else self

    @property
    def is_shape(self) -> bool:
        return self.item is not None and self.item.is_whole

    def __str__(self) -> str:
        if self.item:
            return f"a tuple of {'numbers' if self.item == ANY else self.item.name + 's'}"
        return "an int" if self.name in ("int", "any") else f"a {self.name}"


BOOL, INT, FLOAT, ANY = Kind("bool"), Kind("int"), Kind("float"), Kind("any")


def tuple_of(item: Kind) -> Kind:
    return Kind("tuple", item)


SHAPE = tuple_of(INT)


@dataclass(frozen=True)
class Typed:
    expr: Expr
    kind: Kind


def converted(value: Typed, kind: Kind) -> Expr:
    """The value as a wider kind. What is typed as a float is one when the rules run."""
    if kind.innermost != FLOAT or value.kind.innermost in (FLOAT, ANY):
        return value.expr
    if isinstance(value.expr, Literal) and isinstance(value.expr.value, int):
        return Literal(float(value.expr.value))
    return call("to_float", value.expr)


def attr_kind(attr: Attr) -> Kind:
    if attr.values:
        return Kind("word", words=attr.values)
    kinds = {"bool": BOOL, "int": INT, "float": FLOAT, "ints": SHAPE, "floats": tuple_of(FLOAT)}
    return kinds[attr.type]


def common(left: Kind, right: Kind) -> Kind | None:
    """The kind that can hold either, if there is one."""
    if left == right or right == ANY:
        return left
    if left == ANY:
        return right
    if left.item and right.item:
        item = common(left.item, right.item)
        return item and tuple_of(item)
    if left.is_number and right.is_number:
        return FLOAT if FLOAT in (left, right) else INT
    if left.name == right.name and not left.item:
        return Kind(left.name, words=tuple(dict.fromkeys(left.words + right.words)))
    return None
