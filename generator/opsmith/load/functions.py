"""Reads `functions`, the `def`s that specs share, and writes them into the code that calls them."""

import ast
import copy
import dataclasses
import itertools
from collections.abc import Iterator, Mapping
from typing import Any

from opsmith.errors import SpecError
from opsmith.load.code import MAX_NESTING, Code, mistake, parse_statements
from opsmith.load.document import Node

MAX_EXPANDED_NODES = 20_000

_Names = Mapping[str, ast.expr]


class Functions:
    """One op's functions. A later `def` replaces an earlier one of the same name."""

    def __init__(self, node: Node | None) -> None:
        self._defs: dict[str, ast.FunctionDef] = {}
        self._texts: dict[str, str] = {}
        self._used: set[str] = set()
        self._serials = itertools.count(1)
        self._open: list[str] = []
        self._budget = 0
        for block in node.items() if node else []:
            code = parse_statements(block)
            for statement in code.tree.body:
                if not isinstance(statement, ast.FunctionDef):
                    raise mistake(statement, "`functions` holds only `def`s")
                arguments = statement.args
                if statement.decorator_list or arguments.vararg or arguments.kwarg:
                    raise mistake(statement, "a `def` takes plain parameters, and no decorators")
                self._defs[statement.name] = statement
                self._texts[statement.name] = ast.get_source_segment(code.text, statement) or ""

    @property
    def used(self) -> list[ast.FunctionDef]:
        return [each for name, each in self._defs.items() if name in self._used]

    def text(self, defs: list[ast.FunctionDef]) -> str:
        return "\n".join(self._texts[each.name] for each in defs)

    def called_by(self, code: Code) -> list[ast.FunctionDef]:
        """Those that statements need, unless they have their own."""
        own = {each.name for each in code.tree.body if isinstance(each, ast.FunctionDef)}
        found: set[str] = set()
        pending: list[ast.AST] = [code.tree]
        while pending:
            new = set(self._calls(pending.pop())) - own - found
            found |= new
            pending += [self._defs[name] for name in new]
        self._used |= found
        return [each for name, each in self._defs.items() if name in found]

    def expand(self, code: Code) -> Code:
        """A shape expression with each call replaced by the formula that it returns."""
        if not any(self._calls(code.tree)):
            return code
        self._budget = MAX_EXPANDED_NODES
        tree = self._rewrite(code.tree, {})
        if _depth(tree) > MAX_NESTING:
            raise SpecError(code.origin.at, f"this nests deeper than the limit of {MAX_NESTING}")
        return dataclasses.replace(code, tree=tree)

    def _calls(self, tree: ast.AST) -> Iterator[str]:
        for node in ast.walk(tree):
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
                if node.func.id in self._defs:
                    yield node.func.id

    def _rewrite(self, node: Any, names: _Names) -> Any:
        """A copy, with `names` replaced and calls expanded."""
        if isinstance(node, list):
            return [self._rewrite(item, names) for item in node]
        if not isinstance(node, ast.AST):
            return node
        if isinstance(node, ast.Name) and node.id in names:
            self._spend(node, sum(1 for _ in ast.walk(names[node.id])))
            return names[node.id]
        self._spend(node, 1)
        if isinstance(node, ast.GeneratorExp | ast.ListComp):
            return self._comprehension(node, names)
        result = copy.copy(node)
        for field, value in ast.iter_fields(node):
            if not (field == "func" and isinstance(value, ast.Name)):
                setattr(result, field, self._rewrite(value, names))
        if isinstance(result, ast.Call) and ast.unparse(result.func) in self._defs:
            return self._inline(self._defs[ast.unparse(result.func)], result)
        return result

    def _spend(self, node: ast.AST, count: int) -> None:
        self._budget -= count
        if self._budget < 0:
            advice = "name the larger arguments in a `let`"
            raise mistake(node, "these functions expand to too long a formula", advice)

    def _comprehension(self, node: ast.GeneratorExp | ast.ListComp, names: _Names) -> ast.expr:
        """Its variables are renamed, so that they capture no name that is moved into it."""
        result, names = copy.copy(node), dict(names)
        result.generators = []
        for written in node.generators:
            clause = copy.copy(written)
            clause.iter = self._rewrite(written.iter, names)
            for name in ast.walk(written.target):
                if isinstance(name, ast.Name):
                    names[name.id] = fresh = copy.copy(name)
                    fresh.id, fresh.ctx = f"{name.id}_{next(self._serials)}_", ast.Load()
            clause.target = self._rewrite(written.target, names)
            clause.ifs = self._rewrite(written.ifs, names)
            result.generators.append(clause)
        result.elt = self._rewrite(node.elt, names)
        return result

    def _inline(self, function: ast.FunctionDef, call: ast.Call) -> ast.expr:
        if function.name in self._open:
            raise mistake(call, f"`{function.name}` calls itself")
        self._used.add(function.name)
        self._open.append(function.name)
        formula = self._formula(function, function.body, match_arguments(function, call))
        self._open.pop()
        return formula

    def _formula(self, function: ast.FunctionDef, body: list[ast.stmt], names: _Names) -> ast.expr:
        names = dict(names)
        for position, statement in enumerate(body):
            match statement:
                case ast.Expr(value=ast.Constant()):
                    pass
                case ast.Assign(targets=[ast.Name(id=name)]):
                    names[name] = self._rewrite(statement.value, names)
                case ast.Return(value=ast.expr() as value):
                    result: ast.expr = self._rewrite(value, names)
                    return result
                case ast.If():
                    arms = (statement.body, statement.orelse)
                    rest = body[position + 1 :]
                    then, otherwise = (self._formula(function, arm + rest, names) for arm in arms)
                    choice = ast.IfExp(self._rewrite(statement.test, names), then, otherwise)
                    vars(choice)["written_in"] = vars(statement)["written_in"]
                    return ast.copy_location(choice, statement)
                case _:
                    message = f"a shape expression calls `{function.name}`, so it cannot use this"
                    raise mistake(statement, message, "use only `name = ...`, `if` and `return`")
        raise mistake(function, f"`{function.name}` does not always return a value")


def match_arguments(function: ast.FunctionDef, call: ast.Call) -> dict[str, ast.expr]:
    """The expression that a call gives for each parameter, in their order."""
    spec = function.args
    positional = [parameter.arg for parameter in (*spec.posonlyargs, *spec.args)]
    names = positional + [parameter.arg for parameter in spec.kwonlyargs]
    defaults = dict(zip(reversed(positional), reversed(spec.defaults), strict=False))
    defaults |= {p.arg: d for p, d in zip(spec.kwonlyargs, spec.kw_defaults, strict=True) if d}
    given = dict(zip(positional, call.args, strict=False))
    keywords = {keyword.arg or "": keyword.value for keyword in call.keywords}
    merged = defaults | given | keywords
    if len(call.args) > len(given) or given.keys() & keywords or set(merged) != set(names):
        raise mistake(call, f"these arguments do not fit `{function.name}({', '.join(names)})`")
    return {name: merged[name] for name in names}


def _depth(node: ast.AST) -> int:
    return 1 + max(map(_depth, ast.iter_child_nodes(node)), default=0)
