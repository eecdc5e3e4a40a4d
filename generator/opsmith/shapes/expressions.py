"""Type-checks a shape expression and lowers it to primitives."""

import ast
import functools

from opsmith import effort
from opsmith.errors import suggest
from opsmith.load.code import mistake
from opsmith.load.guards import proved_given
from opsmith.shapes import comprehensions, functions
from opsmith.shapes.choices import choose, is_at_hand
from opsmith.shapes.kinds import (
    ANY,
    BOOL,
    FLOAT,
    INT,
    SHAPE,
    Kind,
    Typed,
    common,
    converted,
    tuple_of,
)
from opsmith.shapes.program import END, START, Expr, Fold, Literal, Operation, Primitive, Ref, call
from opsmith.shapes.scope import Scope

OPERATORS: dict[type, str] = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.Div: "div",
    ast.FloorDiv: "floor_div",
    ast.Mod: "mod",
    ast.Pow: "power",
    ast.BitAnd: "bit_and",
    ast.BitOr: "bit_or",
    ast.BitXor: "bit_xor",
    ast.LShift: "shift_left",
    ast.RShift: "shift_right",
    ast.Lt: "lt",
    ast.LtE: "le",
    ast.Gt: "gt",
    ast.GtE: "ge",
}
_WHOLE_ONLY = {"bit_and", "bit_or", "bit_xor", "shift_left", "shift_right", "ceil_div", "wrap"}


def reject_repeated_tuple(node: ast.BinOp) -> None:
    """`(1,) * n` repeats in Python and multiplies here, so it is allowed to mean neither."""
    literals = [isinstance(side, ast.Tuple | ast.List) for side in (node.left, node.right)]
    if isinstance(node.op, ast.Mult) and literals.count(True) == 1:
        advice = "to repeat, write `tuple(1 for d in range(n))`; to multiply, name the tuple first"
        raise mistake(node, "a tuple literal times a number is ambiguous", advice)


class Expressions:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope

    def lower(self, node: ast.expr) -> Typed:
        effort.spend(10)
        match node:
            case ast.Constant(value=str(word)):
                return Typed(Literal(word), Kind("word", words=(word,)))
            case ast.Constant(value=bool() | int() | float() as number):
                return self.literal(node, number)
            case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int() | float() as number)):
                return self.literal(node, -number)
            case ast.Name():
                return self.scope.lookup(node, self.lower)
            case ast.Attribute():
                return self.attribute(node)
            case ast.UnaryOp():
                return self.unary(node)
            case ast.BinOp() if type(node.op) in OPERATORS:
                left, right = self.value(node.left), self.value(node.right)
                if not (left.kind.item and right.kind.item):
                    reject_repeated_tuple(node)
                return self.binary(node, OPERATORS[type(node.op)], left, right)
            case ast.BoolOp():
                return self.boolean(node, node.values)
            case ast.Compare():
                return self.comparison(node)
            case ast.IfExp():
                return self.conditional(node)
            case ast.Tuple() | ast.List():
                return self.display(node.elts)
            case ast.Subscript():
                return self.subscript(node)
            case ast.GeneratorExp() | ast.ListComp():
                fold, item = comprehensions.fold(self, "tuple", node)
                return Typed(fold, tuple_of(item))
            case ast.Call(func=ast.Attribute(value=owner, attr="item"), args=[], keywords=[]):
                return self.scope.values(self.lower(owner), node, as_item=True)
            case ast.Call():
                return functions.lower_call(self, node)
        raise mistake(node, "a shape expression cannot use this")

    def value(self, node: ast.expr) -> Typed:
        """Like `lower`, but a tensor stands for its values."""
        result = self.lower(node)
        return self.scope.values(result, node) if result.kind.name == "tensor" else result

    def condition(self, node: ast.expr) -> Expr:
        return self.testable(node).expr

    def testable(self, node: ast.expr) -> Typed:
        result = self.value(node)
        if not result.kind.is_number:
            advice = "use `all(...)`, `any(...)` or `len(...) > 0`" if result.kind.item else None
            raise mistake(node, f"{result.kind} cannot be a condition", advice)
        return result

    def integer(self, node: ast.expr) -> Expr:
        result = self.value(node)
        if not result.kind.is_whole:
            raise mistake(node, f"expected an int, found {result.kind}")
        return result.expr

    def sequence(self, node: ast.expr) -> tuple[Expr, Kind]:
        """A tuple, and the kind of its items."""
        result = self.value(node)
        if result.kind.item is None:
            raise mistake(node, f"expected a tuple, found {result.kind}")
        return result.expr, result.kind.item

    def shape(self, node: ast.expr) -> Expr:
        result = self.value(node)
        if not result.kind.is_shape:
            for each in node.elts if isinstance(node, ast.Tuple) else ():
                # An input as a dimension: reading it as a value says what is missing.
                self.value(each.value if isinstance(each, ast.Starred) else each)
            advice = "a tuple of one item needs its comma: `(n,)`" if result.kind.is_whole else None
            raise mistake(node, f"a shape is a tuple of ints, and this is {result.kind}", advice)
        return result.expr

    def literal(self, node: ast.expr, number: float) -> Typed:
        if isinstance(number, int) and not START <= number <= END:
            raise mistake(node, "this number does not fit in int64")
        kinds: dict[type, Kind] = {bool: BOOL, int: INT, float: FLOAT}
        return Typed(Literal(number), kinds[type(number)])

    def attribute(self, node: ast.Attribute) -> Typed:
        owner = self.lower(node.value)
        if owner.kind.name != "tensor":
            raise mistake(node, f"{owner.kind} has no `.{node.attr}`")
        shape = self.scope.shape_of(owner)
        if node.attr == "shape":
            return Typed(shape, SHAPE)
        if node.attr == "ndim":
            return Typed(call("length", shape), INT)
        if node.attr == "size":
            return Typed(comprehensions.fold_items("prod", shape), INT)
        if node.attr == "dtype" and owner.kind.tensor:
            return self.scope.dtype(owner.kind.tensor.dtype)
        advice = suggest(node.attr, ["shape", "ndim", "size", "dtype"])
        raise mistake(node, f"a tensor has no `.{node.attr}`", advice)

    def unary(self, node: ast.UnaryOp) -> Typed:
        if isinstance(node.op, ast.Not):
            return Typed(call("negate", self.condition(node.operand)), BOOL)
        name = "add" if isinstance(node.op, ast.UAdd) else "sub"
        base = Literal(-1 if isinstance(node.op, ast.Invert) else 0)
        return self.binary(node, name, Typed(base, INT), self.value(node.operand))

    def binary(self, node: ast.expr, name: str, left: Typed, right: Typed) -> Typed:
        """An operation that goes element by element over tuples."""
        items = [side.kind.item or side.kind for side in (left, right)]
        for item, side in zip(items, (left, right), strict=True):
            if not (item.is_whole if name in _WHOLE_ONLY else item.is_number):
                wanted = "ints" if name in _WHOLE_ONLY else "numbers"
                raise mistake(node, f"this needs {wanted}, and was given {side.kind}")
        if name in ("lt", "le", "gt", "ge") or (name.startswith("bit_") and items == [BOOL, BOOL]):
            kind = BOOL
        else:
            kind = FLOAT if name == "div" or FLOAT in items else INT
        operands = [side.expr if name == "div" else converted(side, kind) for side in (left, right)]
        if left.kind.item or right.kind.item:
            return Typed(call("each", Operation(name), *operands), tuple_of(kind))
        return Typed(call(name, *operands), kind)

    def boolean(self, node: ast.BoolOp, operands: list[ast.expr]) -> Typed:
        first = self.testable(operands[0])
        if len(operands) == 1:
            return first
        is_and = isinstance(node.op, ast.And)
        with self.scope.nested(proved_given(operands[0], is_and)):
            rest = self.boolean(node, operands[1:])
        early = Typed(Literal(not is_and), BOOL) if first.kind == BOOL or is_and else first
        kind = self.join(node, first.kind, rest.kind)
        arms = [converted(arm, kind) for arm in ((rest, early) if is_and else (early, rest))]
        return Typed(choose(self.scope, first.expr, *arms), kind)

    def comparison(self, node: ast.Compare) -> Typed:
        lefts = [node.left, *node.comparators]
        links = [self.link(node, *each) for each in zip(node.ops, lefts, lefts[1:], strict=False)]
        if len(links) == 1:
            return links[0]
        if any(link.kind != BOOL for link in links):
            raise mistake(node, "comparisons of tuples cannot be chained", "use `all(...)` on each")
        *earlier, result = (link.expr for link in links)
        for test in reversed(earlier):
            result = choose(self.scope, test, result, Literal(False))
        return Typed(result, BOOL)

    def link(self, node: ast.expr, test: ast.cmpop, left: ast.expr, right: ast.expr) -> Typed:
        if type(test) in OPERATORS:
            return self.binary(node, OPERATORS[type(test)], self.value(left), self.value(right))
        if isinstance(test, ast.Is | ast.IsNot):
            result = self.absent(left, right)
        elif isinstance(test, ast.Eq | ast.NotEq):
            result = self.equal(left, right, self.value(left), self.value(right))
        else:
            result = self.contains(left, right)
        negated = isinstance(test, ast.IsNot | ast.NotEq | ast.NotIn)
        return Typed(call("negate", result) if negated else result, BOOL)

    def contains(self, left: ast.expr, right: ast.expr) -> Expr:
        source, item = self.sequence(right)
        needle = self.value(left)
        with self.scope.nested():
            each = Ref("local", self.scope.fresh("item"))
        test = self.equal(left, right, needle, Typed(each, item))
        match source:
            case Primitive("pack", words) if item.name == "word" and is_at_hand(source):
                tests: list[Expr] = [call("same_word", needle.expr, word) for word in words]
                return functools.reduce(
                    lambda b, a: choose(self.scope, a, Literal(True), b), tests[::-1]
                )
            case Primitive("span", (start, stop, Literal(1))) if needle.kind.is_whole:
                # Not lazy, as an error in either bound is one whatever the answer.
                above, below = call("le", start, needle.expr), call("lt", needle.expr, stop)
                return call("select", above, below, Literal(False))
        if test.name == "same_word":
            return Fold("any", (each.name,), (source,), test)
        return call("contains", source, needle.expr)

    def absent(self, left: ast.expr, right: ast.expr) -> Expr:
        if not (isinstance(right, ast.Constant) and right.value is None):
            raise mistake(right, "`is` compares with None only", "use `==`")
        if not (isinstance(left, ast.Name) and left.id in self.scope.optional):
            raise mistake(left, "only an optional input or attr can be None")
        return call("absent", Ref("attr" if left.id in self.scope.attrs else "input", left.id))

    def equal(
        self, left_node: ast.expr, right_node: ast.expr, left: Typed, right: Typed
    ) -> Primitive:
        compared = self.join(left_node, left.kind, right.kind).innermost
        if compared.name == "tensor":
            raise mistake(left_node, "tensors cannot be compared", "compare their `.shape`")
        if compared.name != "word":
            return call("equal", left.expr, right.expr)
        for written, other in ((left_node, right), (right_node, left)):
            for word in written.elts if isinstance(written, ast.Tuple | ast.List) else [written]:
                known = other.kind.innermost.words
                if isinstance(word, ast.Constant) and word.value not in known:
                    message = f"`{word.value!s}` is not one of {', '.join(known)}"
                    raise mistake(word, message, suggest(str(word.value), known))
        return call("same_word", left.expr, right.expr)

    def conditional(self, node: ast.IfExp) -> Typed:
        condition = self.condition(node.test)
        with self.scope.nested(proved_given(node.test, True)):
            then = self.lower(node.body)
        with self.scope.nested(proved_given(node.test, False)):
            otherwise = self.lower(node.orelse)
        if common(then.kind, otherwise.kind) is None or any(
            arm.kind.tensor and arm.kind.tensor.value_dependent for arm in (then, otherwise)
        ):
            then, otherwise = (
                self.scope.values(arm, node) if arm.kind.name == "tensor" else arm
                for arm in (then, otherwise)
            )
        kind = self.join(node, then.kind, otherwise.kind)
        arms = (converted(then, kind), converted(otherwise, kind))
        return Typed(choose(self.scope, condition, *arms), kind)

    def join(self, node: ast.expr, left: Kind, right: Kind) -> Kind:
        kind = common(left, right)
        if kind is None:
            raise mistake(node, f"this mixes {left} and {right}")
        return kind

    def display(self, elements: list[ast.expr]) -> Typed:
        item, parts = ANY, list[tuple[Typed, bool]]()
        for element in elements:
            if isinstance(element, ast.Starred):
                typed = Typed(*self.sequence(element.value))
            else:
                typed = self.item(element)
            parts.append((typed, isinstance(element, ast.Starred)))
            item = self.join(element, item, typed.kind)
        items = [(converted(typed, item), spliced) for typed, spliced in parts]
        return Typed(functions.build_tuple(items), tuple_of(item))

    def item(self, node: ast.expr) -> Typed:
        """An item of a tuple: a value-dependent input gives its values, another stays a tensor."""
        typed = self.lower(node)
        read = typed.kind.tensor and typed.kind.tensor.value_dependent
        return self.scope.values(typed, node) if read else typed

    def subscript(self, node: ast.Subscript) -> Typed:
        source, item = self.sequence(node.value)
        if not isinstance(node.slice, ast.Slice):
            return Typed(call("at", source, self.integer(node.slice)), item)
        step = self.integer(node.slice.step) if node.slice.step else Literal(1)

        def bound(given: ast.expr | None, forward: int, backward: int) -> Expr:
            if given:
                return self.integer(given)
            if isinstance(step, Literal) and isinstance(step.value, int):
                return Literal(forward if step.value > 0 else backward)
            ahead = call("gt", step, Literal(0))
            return choose(self.scope, ahead, Literal(forward), Literal(backward))

        start, stop = bound(node.slice.lower, 0, -1), bound(node.slice.upper, END, START)
        return Typed(call("part", source, start, stop, step), tuple_of(item))
