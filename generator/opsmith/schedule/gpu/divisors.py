"""Has the host prepare what a launch's index arithmetic needs, so that the device never divides."""

from opsmith.analysis.effects import Changes
from opsmith.ir.nodes import Block, Call, Const, Expr, Launch, Let, Load, Node, Stmt, Var
from opsmith.ir.walk import contains, expand, find, map_blocks, rewrite
from opsmith.schedule.gpu.terms import TEAM, method

_PREPARED = {
    "quotient": "divisor",
    "remainder": "divisor",
    "unravel": "radices",
    "spread": "radices",
}
_FOR_THE_HOST = ("is_even", "even_step", "span_length")


def prepare_divisors(block: Block) -> Block:
    return expand(block, lambda step: _prepared(step) if isinstance(step, Launch) else (step,))


def _prepared(launch: Launch) -> Block:
    changes = Changes.of(launch)
    named: dict[Expr, Var] = {}

    def on_host(value: Call, about: Expr, suffix: str) -> Var:
        stem = next((var.name for var in find(Var, about)), "the")
        return named.setdefault(value, Var(f"{stem}_{suffix}", value.type))

    def rule(node: Node) -> Node:
        if isinstance(node, Call) and node.name in _FOR_THE_HOST and changes.spares(node):
            return on_host(node, node.args[-1], node.name)
        if not (isinstance(node, Call) and node.name in _PREPARED):
            return node
        flat, by, *rest = node.args
        if isinstance(by, Const) or contains(Load, by) or not changes.spares(by):
            return node
        kind = _PREPARED[node.name]
        prepared = on_host(Call(f"{kind}_of", (by,), (f"ops_{kind}",)), by, kind)
        if node.name == "unravel":
            return method(TEAM, "unravel", flat, prepared, type=node.type)
        return method(prepared, node.name, flat, *rest, type=node.type)

    step: Stmt = map_blocks(launch, lambda body: (rewrite(each, rule) for each in body))
    return (*(Let(var, value) for value, var in named.items()), step)
