"""Which tuples have the same length whenever inference succeeds, so kernels need not check."""

from opsmith.shapes.program import Choose, Do, Expr, Fold, Literal, Primitive, Ref, call
from opsmith.shapes.rules import Rules

_MAKES_TUPLES = ("codes", "each", "pack", "join", "part", "span", "shape", "values_of")


class Lengths:
    def __init__(self, rules: Rules) -> None:
        self.scope = rules.scope
        self.groups: dict[Expr, list[Expr]] = {}
        self.seen: set[Expr] = set()
        for step in rules.steps:
            if isinstance(step, Do) and step.call.name == "require":
                self.required(step.call.args[0])
        for output in rules.outputs:
            self.evaluated(output)

    def leader(self, name: Expr) -> Expr:
        """The tuple that stands for all of its length: a pack or a shape, if one is among them."""
        scope = self.scope
        packs = [Ref("bound", each) for each in scope.bound if each not in scope.binders]
        shapes = [call("shape", Ref("input", t.name)) for t in scope.op.inputs if not t.shape]
        lets = [Ref("let", each) for each in scope.op.lets]
        group = self.groups.get(name, [])
        return next((each for each in (*packs, *shapes, *lets) if each in group), name)

    def join(self, *tuples: Expr) -> None:
        group = list(dict.fromkeys(each for t in tuples for each in self.groups.get(t, [t])))
        self.groups.update(dict.fromkeys(group, group))

    def is_tuple(self, expr: Expr) -> bool:
        match expr:
            case Ref(scope="let"):
                return self.scope.lets[expr.name].value.kind.item is not None
            case Ref(scope="bound"):
                kind = self.scope.bound.get(expr.name)
                return kind is not None and kind.item is not None
            case Ref(scope="attr"):
                return self.scope.attrs[expr.name].type in ("ints", "floats")
            case Choose():
                return self.is_tuple(expr.then)
            case Fold():
                return expr.kind in ("tuple", "chain", "broadcast")
        return isinstance(expr, Primitive) and expr.name in _MAKES_TUPLES

    def measured(self, count: Expr) -> Expr | None:
        """The tuple whose length this is."""
        if isinstance(count, Ref) and count.scope == "let":
            return self.measured(self.scope.lets[count.name].value.expr)
        return count.args[0] if isinstance(count, Primitive) and count.name == "length" else None

    def required(self, condition: Expr) -> None:
        self.evaluated(condition)
        if isinstance(condition, Choose) and condition.otherwise == Literal(False):
            self.required(condition.condition)
            self.required(condition.then)
        elif isinstance(condition, Primitive) and condition.name == "equal":
            sides = [self.measured(side) for side in condition.args]
            if sides[0] and sides[1]:
                self.join(sides[0], sides[1])

    def evaluated(self, expr: Expr) -> None:
        """Learns from an expression that was computed without an error."""
        if expr in self.seen:
            return
        self.seen.add(expr)
        parts: tuple[Expr, ...] = ()
        match expr:
            case Ref(scope="let"):
                parts = (self.scope.lets[expr.name].value.expr,)
                self.join(expr, *parts)
            case Choose():
                parts = (expr.condition,)
            case Fold():
                parts = expr.sources
                if expr.kind == "tuple" and len(parts) == 1:
                    self.join(expr, *parts)
            case Primitive(name="span", args=(start, stop, step)):
                parts = expr.args
                if (start, step) == (Literal(0), Literal(1)) and (source := self.measured(stop)):
                    self.join(expr, source)
            case Primitive():
                parts = expr.args
                if expr.name == "each":
                    self.join(expr, *filter(self.is_tuple, parts))
        for part in parts:
            self.evaluated(part)
