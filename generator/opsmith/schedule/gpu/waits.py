"""Which checks a launch makes on the device, since the call must wait for their verdict."""

import functools

from opsmith.analysis.affine import conjuncts
from opsmith.analysis.effects import Changes, assigned, dependents
from opsmith.ir import build
from opsmith.ir.nodes import Block, Call, Check, Expr, If, Launch, Load, Node, Scope, Stmt, Var
from opsmith.ir.walk import blocks, contains, declared, own_parts, statements, walk


def checks_of(launch: Launch) -> tuple[Expr, Expr]:
    """Conditions for the host: that it has checks which data decides, and others."""
    changes, from_data = Changes.of(launch), _from_data(launch.body)
    found: dict[bool, list[Expr]] = {True: [], False: []}

    def known(condition: Expr) -> list[Expr]:
        tests = conjuncts(condition)
        return [
            t for t in tests if is_type_test(t) or (changes.spares(t) and not contains(Load, t))
        ]

    def visit(body: Block, guards: list[Expr], is_steered: bool) -> None:
        for step in body:
            by_data = is_steered or _is_steered(step, from_data)
            if isinstance(step, Check):
                found[by_data].append(build.both(*guards, *known(build.negate(step.ok))))
            elif isinstance(step, If):
                visit(step.then, guards + known(step.condition), by_data)
                visit(step.otherwise, guards + known(build.negate(step.condition)), by_data)
            else:
                for inner in blocks(step):
                    visit(inner, guards, by_data)

    visit(launch.body, [], False)
    return _any(found[True]), _any(found[False])


def _any(conditions: list[Expr]) -> Expr:
    """Leaves out those that another implies."""
    parts = {each: set(conjuncts(each)) - {build.TRUE} for each in conditions}
    return build.either(
        *(c for c, own in parts.items() if not any(p < own for p in parts.values()))
    )


def is_type_test(test: Expr) -> bool:
    return any(isinstance(t, Call) and t.name == "is_whole" for t in (test, build.negate(test)))


def _is_steered(step: Stmt, from_data: set[Var]) -> bool:
    """Whether data decides how much of the statement runs, or what a check says."""
    if isinstance(step, Scope):
        return any(_is_steered(each, from_data) for each in statements(step.body) if blocks(each))
    parts = [step.ok] if isinstance(step, Check) else own_parts(step)
    return any(_is_data(node, from_data) for node in walk(*parts))


def _is_data(node: Node, from_data: set[Var]) -> bool:
    is_read = isinstance(node, Load) or (isinstance(node, Call) and node.name.startswith("run_"))
    return is_read or (isinstance(node, Var) and node in from_data)


def _from_data(body: Block) -> set[Var]:
    found: set[Var] = set()
    while True:
        more = dependents(body, functools.partial(_is_data, from_data=found))
        for step in statements(body):
            if blocks(step) and _is_steered(step, found):
                more.update(assigned(step), declared(step))
        if more <= found:
            return found
        found |= more
