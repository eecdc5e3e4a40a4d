"""The statements of `compute`, run top to bottom."""

import ast
import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, cast

from .arithmetic import calculate
from .calls import Undecided, Unreadable
from .compute_expressions import (
    COMPUTE_ERRORS,
    ComputeEvaluator,
    TensorCondition,
    as_tensor,
    is_whole_tensor,
)
from .expressions import OPERATORS, Scope, Unbound
from .reductions import accumulate
from .scalars import INTEGRAL, STRONG, Number, convert, promote
from .shape_expressions import broadcast
from .static_types import StaticTypes, makes_tensor, used_whole
from .tensors import Tensor


class _Break(Exception):
    pass


class _Continue(Exception):
    pass


class _Return(Exception):
    def __init__(self, value: Any) -> None:
        self.value = value


class Interpreter(ComputeEvaluator):
    def __init__(self, body: Sequence[ast.stmt], types: StaticTypes, step_limit: int) -> None:
        super().__init__(types, step_limit)
        self.body = body
        self.errors: dict[type[Exception], None] = {}
        self._homes: dict[ast.stmt, Scope] = {}
        self._stored_by_element = {
            node.value.id
            for statement in body
            for node in ast.walk(statement)
            if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store)
            if isinstance(node.value, ast.Name)
        }

    def run(self, scope: Scope) -> None:
        try:
            for statement in self.body:
                self._run_noting_errors([statement], scope)
        except _Return:
            pass

    def _run_noting_errors(self, body: Sequence[ast.stmt], scope: Scope) -> None:
        """Goes on past an error, since a parallel kernel may meet a later one first."""
        try:
            self._block(body, scope)
        except COMPUTE_ERRORS as error:
            self.errors[next(kind for kind in COMPUTE_ERRORS if isinstance(error, kind))] = None
        except Unbound:
            if not self.errors:
                raise

    def _block(self, body: Sequence[ast.stmt], scope: Scope) -> None:
        for statement in body:
            self.spend(1)
            match statement:
                case ast.Assign(targets, source):
                    value = self._right_side(statement, source, scope)
                    for target in targets:
                        self._assign(target, source, value, scope)
                case ast.AugAssign(target, op, source):
                    value = self._right_side(statement, source, scope)
                    self._update(target, OPERATORS[type(op)], value, scope)
                case ast.For():
                    self._for(statement, scope)
                case ast.While():
                    self._while(statement, scope)
                case ast.If(test, if_true, if_false):
                    taken = if_true if self.truth(self.evaluate(test, scope)) else if_false
                    self._block(taken, scope)
                case ast.Assert(test):
                    if not all(map(self.truth, as_tensor(self.evaluate(test, scope)).numbers())):
                        raise ValueError(ast.unparse(statement))
                case ast.Expr(source):
                    self.evaluate(source, scope)
                case ast.Return(result):
                    raise _Return(result and self.evaluate(result, scope))
                case ast.Break():
                    raise _Break
                case ast.Continue():
                    raise _Continue
                case ast.FunctionDef(name):
                    scope[name], self._homes[statement] = statement, scope
                case ast.Pass():
                    pass
                case _:
                    raise Unreadable(f"cannot read `{ast.unparse(statement)}`")

    def _right_side(self, statement: ast.stmt, source: ast.expr, scope: Scope) -> Any:
        try:
            return self.evaluate(source, scope)
        except ZeroDivisionError:
            # Broadcast with an empty tensor, the division may be made for no element.
            for node in ast.walk(statement):
                with suppress(Unbound):
                    held = scope[node.id] if isinstance(node, ast.Name) else None
                    if isinstance(held, Tensor) and 0 in held.shape:
                        raise Undecided("a division in a statement that may be empty") from None
            raise

    def _for(self, loop: ast.For, scope: Scope) -> None:
        for item in self.items(self.evaluate(loop.iter, scope)):
            self.bind(loop.target, item, scope)
            try:
                self._run_noting_errors(loop.body, scope)
            except _Continue:
                continue
            except _Break:
                return
        self._block(loop.orelse, scope)

    def _while(self, loop: ast.While, scope: Scope) -> None:
        while self.truth(self.evaluate(loop.test, scope)):
            try:
                self._block(loop.body, scope)
            except _Continue:
                continue
            except _Break:
                return
        self._block(loop.orelse, scope)

    def call_function(self, node: ast.Call, scope: Scope) -> Any:
        function, _ = self.types.functions[cast(ast.Name, node.func).id]
        names = [parameter.arg for parameter in function.args.args]
        defaults = self.spread(function.args.defaults, scope)
        given = dict(zip(names[::-1], defaults[::-1], strict=False))
        given |= zip(names, self.spread(node.args, scope), strict=False)
        given |= {str(k.arg): self.evaluate(k.value, scope) for k in node.keywords}

        def inline(varying: Sequence[str], *values: Any) -> Any:
            caller, self.types = self.types, self.types.calls[node]
            local = Scope(self._homes[function])
            for name, value in (given | dict(zip(varying, values, strict=True))).items():
                local[name] = self.widen(value, self.types.names.get(name))
            try:
                self._block(function.body, local)
            except _Return as returned:
                return self.widen(returned.value, self.types.result)
            finally:
                self.types = caller
            return None

        try:
            return inline(())
        except TensorCondition:
            # The function branches on its arguments, so it is called for each element.
            tables = used_whole(function)
            tensors = [n for n in names if is_whole_tensor(given[n]) and n not in tables]
            if not tensors:
                raise
            return self._per_element(partial(inline, tensors), [given[n] for n in tensors], node)

    def _per_element(self, function: Callable[..., Any], tensors: list[Any], node: ast.Call) -> Any:
        kind = self.types.calls[node].result
        if not isinstance(kind, tuple):
            return self.apply(function, *tensors)

        def result(at: int, *numbers: Number) -> Any:
            return function(*numbers)[at]

        return tuple(self.apply(partial(result, at), *tensors) for at in range(len(kind)))

    def _storage(self, name: str, scope: Scope) -> Tensor | None:
        held = scope[name] if name in self.types.fixed else scope.get(name)
        return held if isinstance(held, Tensor) and held.is_storage else None

    def _assign(self, target: ast.expr, source: ast.expr, value: Any, scope: Scope) -> None:
        if isinstance(value, Number) and isinstance(target, (ast.Name, ast.Subscript)):
            return self._store(target, value, scope)
        if isinstance(target, ast.Name) and target.id not in self.types.fixed:
            is_passed_on = isinstance(source, ast.Subscript) or source in self.types.calls
            names_a_tensor = is_passed_on or (
                target.id in self._stored_by_element and self._storage(target.id, scope) is None
            )
            if isinstance(value, Tensor) and (makes_tensor(source) or names_a_tensor):
                if value.is_storage or self._storage(target.id, scope) is None:
                    scope[target.id] = value
                    return
            elif isinstance(value, list):
                scope[target.id] = self.widen(value, self.types.names.get(target.id))
                return
        # Everything on the right is read before anything on the left is written.
        scratch = _given_zeros(target, source)
        pairs = [
            (leaf, part.snapshot() if self._is_copied(leaf, part, scope, scratch) else part)
            for leaf, part in self.unpack(target, value)
        ]
        for leaf, part in pairs:
            self._store(leaf, part, scope)

    def _is_copied(self, target: ast.expr, value: Any, scope: Scope, scratch: set[str]) -> bool:
        """A tensor is, unless its new name is for scratch, or has elements stored through it."""
        name = getattr(target, "id", None)
        aliases = (self._stored_by_element | scratch) - self.types.fixed
        is_alias = name in aliases and name not in scope
        return isinstance(value, Tensor) and not is_alias

    def _store(self, target: ast.expr, value: Any, scope: Scope) -> None:
        if isinstance(target, ast.Subscript):
            container, index = self.evaluate(target.value, scope), self.evaluate(
                target.slice, scope
            )
            if isinstance(container, Tensor) and (view := self.view(container, index)):
                self._store_whole(view, value)
            elif isinstance(container, Tensor):
                offset = self.offset(container, index)
                container.cells[offset] = convert(self.scalar(value), container.dtype)
            elif isinstance(container, list):
                kind = self.types.name(_root_name(target))
                container[self.position(container, index)] = self.widen(value, kind)
            else:
                self._store_whole(self.element(container, index), value)
        elif isinstance(target, ast.Name):
            if (storage := self._storage(target.id, scope)) is not None:
                self._store_whole(storage, value)
            else:
                scope[target.id] = self.widen(value, self.types.names.get(target.id))
        else:
            raise Unreadable(f"cannot assign to `{ast.unparse(target)}`")

    def _store_whole(self, tensor: Tensor, value: Any) -> None:
        self.spend(tensor.offsets.size)
        numbers = as_tensor(value).broadcast_to(tensor.shape).numbers()
        for offset, number in zip(tensor.offsets.ravel().tolist(), numbers, strict=True):
            tensor.cells[offset] = convert(number, tensor.dtype)

    def _update(self, target: ast.expr, operation: str, value: Any, scope: Scope) -> None:
        if operation not in ("add", "subtract"):
            self._store(target, self.operate(operation, self.evaluate(target, scope), value), scope)
            return
        if isinstance(target, ast.Subscript):
            container, index = self.evaluate(target.value, scope), self.evaluate(
                target.slice, scope
            )
            if isinstance(container, Tensor) and self.view(container, index) is None:
                offset = self.offset(container, index)
                self._add_into(container, offset, operation, self.scalar(value))
                return
        held = self.evaluate(target, scope)
        if isinstance(held, Tensor) and held.is_storage:
            terms = as_tensor(value)
            shape = broadcast(held.shape, terms.shape)
            self.spend(2 * math.prod(shape))
            offsets = held.broadcast_to(shape).offsets.ravel().tolist()
            for offset, term in zip(offsets, terms.broadcast_to(shape).numbers(), strict=True):
                self._add_into(held, offset, operation, term)
        else:
            self._store(target, self.apply(partial(_add_to_local, operation), held, value), scope)

    def _add_into(self, tensor: Tensor, offset: int, operation: str, term: Number) -> None:
        # The cell keeps its computing type, so a half is rounded only when the run ends.
        total = tensor.cells[offset]
        term = _signed(operation, term, total.dtype)
        if total.dtype in INTEGRAL:
            term = term if term.dtype in INTEGRAL else convert(term, total.dtype)
            tensor.cells[offset] = convert(calculate("add", total, term), total.dtype)
        else:
            tensor.cells[offset] = accumulate(total, term)


def _signed(operation: str, term: Number, dtype: str) -> Number:
    if operation == "add":
        return term
    return calculate("negative", convert(term, promote(term.dtype, dtype)))


def _add_to_local(operation: str, total: Number, term: Number) -> Number:
    dtype = promote(total.dtype, term.dtype)
    if dtype in INTEGRAL or dtype in STRONG:
        return calculate(operation, total, term)
    return accumulate(convert(total, dtype), _signed(operation, term, dtype))


def _root_name(target: ast.expr) -> str:
    return _root_name(target.value) if isinstance(target, ast.Subscript) else ast.unparse(target)


def _given_zeros(target: ast.expr, source: ast.expr) -> set[str]:
    pairs = zip(getattr(target, "elts", ()), getattr(source, "elts", ()), strict=False)
    calls = [(name, item) for name, item in pairs if isinstance(item, ast.Call)]
    return {ast.unparse(name) for name, call in calls if ast.unparse(call.func) == "zeros"}
