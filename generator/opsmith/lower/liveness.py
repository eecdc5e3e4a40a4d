"""Which names may still be read, at each statement of `compute`."""

import ast
from collections.abc import Iterable

from opsmith import effort

Names = frozenset[str]

_VIEWS = ("zeros", "reshape", "transpose", "window")
_COMPREHENSIONS = (ast.GeneratorExp, ast.ListComp)


def assigned(*nodes: ast.AST) -> list[str]:
    """The names that the statements bind, in order."""
    found: list[str] = []
    for node in nodes:
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            found.append(node.id)
        elif isinstance(node, ast.FunctionDef):
            found.append(node.name)
        elif not isinstance(node, _COMPREHENSIONS):
            found += assigned(*ast.iter_child_nodes(node))
    return list(dict.fromkeys(found))


def is_view(value: ast.expr) -> bool:
    if isinstance(value, ast.IfExp):
        return is_view(value.body) or is_view(value.orelse)
    return isinstance(value, ast.Call) and ast.unparse(value.func) in _VIEWS


def _stores(function: ast.FunctionDef, tensors: set[str]) -> bool:
    parameters = {arg.arg for arg in ast.walk(function.args) if isinstance(arg, ast.arg)}
    return not tensors.isdisjoint(set(assigned(*function.body)) - parameters) or any(
        (isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store))
        or (isinstance(node, ast.AugAssign) and ast.unparse(node.target) in parameters)
        for node in ast.walk(function)
    )


def may_fall_through(body: list[ast.stmt]) -> bool:
    """Whether control may pass the last statement, going by the text alone."""
    match body[-1:]:
        case [ast.Return() | ast.Assert(test=ast.Constant(value=False))]:
            return False
        case [ast.If() as last]:
            return may_fall_through(last.body) or may_fall_through(last.orelse)
        case [ast.While(test=ast.Constant(value=True)) as last]:
            return _breaks(last.body)
        case [ast.For() | ast.While() as last]:
            return _breaks(last.body) or may_fall_through(last.orelse)
    return True


def _breaks(body: list[ast.stmt]) -> bool:
    """Whether it holds a `break` of the loop that it is the body of."""
    return any(
        isinstance(each, ast.Break)
        or (isinstance(each, ast.If) and _breaks(each.body))
        or _breaks(getattr(each, "orelse", []))
        for each in body
    )


class Liveness:
    def __init__(self, tree: ast.Module, tensors: Iterable[str]) -> None:
        self.after: dict[ast.stmt, Names] = {}
        self.carried: dict[ast.stmt, Names] = {}
        """For a loop, what a later iteration or the code after it may read."""
        nodes = list(ast.walk(tree))
        self.subscripted = frozenset(
            node.value.id
            for node in nodes
            if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store)
            if isinstance(node.value, ast.Name)
        )
        """The names through which an element is stored."""
        views = [node for node in nodes if isinstance(node, ast.Assign) and is_view(node.value)]
        self._views = frozenset(assigned(*views))
        self._captured: dict[str, Names] = {}
        functions = [node for node in nodes if isinstance(node, ast.FunctionDef)]
        self.functions_store = any(_stores(each, set(tensors)) for each in functions)
        """Whether any `def` may store into a tensor."""
        # A chain of calls needs a pass for each link.
        for _ in functions:
            before = dict(self._captured)
            for function in functions:
                own = {arg.arg for arg in ast.walk(function.args) if isinstance(arg, ast.arg)}
                reads = self._block(function.body, Names(), Names(), Names()) - own
                self._captured[function.name] = self._captured.get(function.name, Names()) | reads
            if self._captured == before:
                break
        self._block(tree.body, Names(), Names(), Names())

    def reads(self, *nodes: ast.AST | None) -> Names:
        return Names().union(*(self._reads(node) for node in nodes if node))

    def _reads(self, node: ast.AST) -> Names:
        effort.spend()
        if isinstance(node, ast.Name):
            is_read = isinstance(node.ctx, ast.Load)
            return self._captured.get(node.id, Names()) | {node.id} if is_read else Names()
        if isinstance(node, _COMPREHENSIONS):
            names = self.reads(node.elt)
            for clause in reversed(node.generators):
                inner = (names | self.reads(*clause.ifs)) - set(assigned(clause.target))
                names = inner | self.reads(clause.iter)
            return names
        return self.reads(*ast.iter_child_nodes(node))

    def _block(self, body: Iterable[ast.stmt], live: Names, out: Names, again: Names) -> Names:
        """`out` and `again` are what is live where a `break` and a `continue` lead."""
        for statement in reversed(list(body)):
            self.after[statement] = live
            live = self._before(statement, live, out, again)
        return live

    def _before(self, statement: ast.stmt, live: Names, out: Names, again: Names) -> Names:
        match statement:
            case ast.If():
                arms = (
                    self._block(a, live, out, again) for a in (statement.body, statement.orelse)
                )
                return self.reads(statement.test).union(*arms)
            case ast.For() | ast.While():
                return self._loop(statement, live, self._block(statement.orelse, live, out, again))
            case ast.Break():
                return out
            case ast.Continue():
                return again
            case ast.Return():
                return self.reads(statement.value)
            case ast.FunctionDef():
                return (live - {statement.name}) | self.reads(statement.args)
            case ast.AugAssign():
                return live | self.reads(statement) | set(assigned(statement))
        bound = Names(assigned(statement))
        if isinstance(statement, ast.Assign) and not is_view(statement.value):
            # Assigning to a view's name stores through it, which needs the view.
            return (live - bound) | (bound & self._views) | self.reads(statement)
        return (live - bound) | self.reads(statement)

    def _loop(self, loop: ast.For | ast.While, live: Names, at_end: Names) -> Names:
        targets = set(assigned(loop.target)) if isinstance(loop, ast.For) else set()
        head = at_end | self.reads(loop.test if isinstance(loop, ast.While) else None)
        while not (more := self._block(loop.body, head, live, head) - targets) <= head:
            head |= more
        self.carried[loop] = head | live
        return head | self.reads(loop.iter if isinstance(loop, ast.For) else None)
