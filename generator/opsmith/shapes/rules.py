"""Lowers all of an op's shape rules to one program."""

import ast
import itertools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from opsmith import effort
from opsmith.errors import SpecError
from opsmith.load.code import mistake
from opsmith.load.guards import proved_given
from opsmith.model import Op, Tensor
from opsmith.shapes.comprehensions import fold_items
from opsmith.shapes.equations import Equations
from opsmith.shapes.expressions import Expressions
from opsmith.shapes.patterns import Patterns, pattern_items
from opsmith.shapes.program import (
    Bind,
    Choose,
    Do,
    Export,
    Expr,
    ForEach,
    IfGiven,
    Literal,
    Note,
    Plain,
    Primitive,
    Program,
    Ref,
    Step,
    call,
    refs,
)
from opsmith.shapes.scope import Scope

MAX_RANK_GUESSES = 256


@dataclass(frozen=True)
class Rules:
    """The lowered rules, with the scope in which the kernel looks up their names."""

    scope: Scope
    steps: tuple[Step, ...]
    outputs: tuple[Expr, ...]

    def program(self, exports: Iterable[Export] = ()) -> Program:
        """The program that also hands over `exports`, without what nothing uses."""
        exports = tuple(exports)
        steps = self.steps
        while True:
            used = refs(*steps, *self.outputs, *(export.value for export in exports))
            lets: list[tuple[str, Expr]] = []
            for name, let in reversed(self.scope.lets.items()):
                if Ref("let", name) in used:
                    lets.insert(0, (name, let.value.expr))
                    used |= refs(let.value.expr)
            later = refs(*self.outputs, *(e.value for e in exports), *(value for _, value in lets))
            pruned = _prune(steps, later)
            if pruned == steps:
                return Program(tuple(lets), steps, self.outputs, exports)
            steps = pruned


def _prune(steps: tuple[Step, ...], later: set[Ref]) -> tuple[Step, ...]:
    """Drops bindings that nothing reads, keeping the checks that they made."""
    kept: list[Step] = []
    later = set(later)
    for step in reversed(steps):
        if isinstance(step, IfGiven):
            step = IfGiven(step.input, _prune(step.body, later))
        elif isinstance(step, ForEach):
            carried = {ref for ref in refs(*step.body) if "." not in ref.name}
            step = ForEach(step.name, step.input, _prune(step.body, later | carried))
        elif isinstance(step, Bind) and Ref("bound", step.name) not in later:
            value = step.value
            if not (isinstance(value, Primitive) and value.name in ("ranked", "unify", "axis_at")):
                continue
            step = Do(value)
        if not isinstance(step, IfGiven | ForEach) or step.body:
            kept.append(step)
            later |= refs(step)
    return tuple(reversed(kept))


def lower_rules(op: Op) -> Rules:
    """A value-dependent input whose pattern leaves its rank open has the rank its use needs."""
    singles = _read_as_items(op)
    readable = [t for t in op.inputs if t.value_dependent and t.name not in singles]
    choices = [_possible_ranks(op, tensor) for tensor in readable]
    failures = []
    with effort.limited(op.at):
        for ranks in itertools.islice(itertools.product(*choices), MAX_RANK_GUESSES):
            try:
                return _lower(op, {t.name: rank for t, rank in zip(readable, ranks, strict=True)})
            except SpecError as failure:
                failures.append(failure)
    raise failures[0]


def _read_as_items(op: Op) -> set[str]:
    """The inputs read with `.item()`, which hold one value at any rank."""
    found = set()
    for code in (*op.shape_code, *(tensor.shape for tensor in op.outputs if tensor.shape)):
        for node in ast.walk(code.tree):
            match node:
                case ast.Attribute(value=ast.Name(id=name), attr="item"):
                    found.add(name)
    return found


def _fixed_rank(op: Op, tensor: Tensor) -> int | None:
    items = pattern_items(tensor, Scope(op, {}))
    return None if items is None or any(item.is_pack for item in items) else len(items)


def _possible_ranks(op: Op, tensor: Tensor) -> tuple[int, ...]:
    rank = _fixed_rank(op, tensor)
    if rank is not None and rank > 1:
        raise SpecError(tensor.at, "a value-dependent input has rank 0 or 1")
    return (1, 0) if rank is None else (rank,)


def _lower(op: Op, value_ranks: Mapping[str, int]) -> Rules:
    scope = Scope(op, value_ranks)
    lowerer = Expressions(scope)
    patterns = Patterns(lowerer)
    steps: list[Step] = []
    for tensor in op.inputs:
        if tensor.value_dependent and "uint64" in op.possible_dtypes(tensor):
            fits = call("require_int64", patterns.subject(tensor), Plain(tensor.name))
            steps += patterns.for_input(tensor, [Do(fits)])
    steps += patterns.steps()
    for tensor in op.inputs:
        with scope.nested(frozenset([tensor.name])):
            if checks := _value_checks(lowerer, tensor, patterns.subject(tensor)):
                steps += patterns.for_input(tensor, checks)
    equations = Equations(lowerer)
    for tensor, node, dimension in patterns.computed_dimensions():
        equations.add_dimension(tensor, node, dimension)
    for check in op.checks:
        steps.append(Note(check.that.one_line))
        for part in _conjuncts(check.that.expression):
            steps.append(Do(call("require", lowerer.condition(part), Plain(check.message))))
            equations.add_check(part)
            scope.given |= proved_given(part, True)
    steps += equations.steps
    with scope.nested():
        scope.locals |= equations.sizes
        outputs = tuple(_output_shape(lowerer, tensor) for tensor in op.outputs)
    for name, code in op.lets.items():
        scope.let(name, code.expression, lowerer.lower)
    for tensor in op.inputs:
        if tensor.value_dependent and tensor.name not in scope.values_read:
            message = (
                f"`{tensor.name}` is value-dependent, but no shape expression reads its values"
            )
            raise SpecError(tensor.at, message, "remove `value_dependent`; `compute` needs none")
    return Rules(scope, tuple(steps), outputs)


def _conjuncts(node: ast.expr) -> list[ast.expr]:
    """Each side of an `and` must hold, so each can be required on its own."""
    if isinstance(node, ast.BoolOp) and isinstance(node.op, ast.And):
        return [part for value in node.values for part in _conjuncts(value)]
    return [node]


def _value_checks(lowerer: Expressions, tensor: Tensor, subject: Ref) -> list[Step]:
    checks: list[Step] = []
    name = Plain(tensor.name)
    if tensor.value_dependent and tensor.name not in lowerer.scope.value_ranks:
        is_single = call("equal", fold_items("prod", call("shape", subject)), Literal(1))
        checks.append(Do(call("require", is_single, Plain(f"{tensor.name} must hold one value"))))
    elif tensor.value_dependent and _fixed_rank(lowerer.scope.op, tensor) is None:
        rank = lowerer.scope.value_ranks[tensor.name]
        pattern = Plain("(_,)" if rank else "()")
        checks.append(Do(call("ranked", subject, Literal(rank), Plain(True), name, pattern)))
    if tensor.sorted:
        checks.append(Do(call("require_sorted", subject, name)))
    if tensor.index_into:
        limit = lowerer.integer(tensor.index_into.expression)
        checks.append(Do(call("require_indices", subject, limit, name)))
    return checks


def _output_shape(lowerer: Expressions, tensor: Tensor) -> Expr:
    assert tensor.shape
    node: ast.expr = tensor.shape.expression
    if tensor.variadic:
        shape, item = lowerer.sequence(node)
        if not item.is_shape:
            raise mistake(node, "a variadic output's shape is a tuple of shapes")
    else:
        shape = lowerer.shape(node)
    wanted = Ref("wanted", tensor.name)
    return Choose(wanted, shape, Literal(None), certain=True) if tensor.optional else shape
