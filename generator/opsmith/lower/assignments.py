"""`=` and `+=`: which store into a tensor, and which bind a name."""

import ast
from collections.abc import Sequence

from opsmith import dtypes
from opsmith.ir import build, types
from opsmith.ir.nodes import Var
from opsmith.lower import calls, fields, sequences, subscripts, tensors, tuples
from opsmith.lower.expressions import Expressions
from opsmith.lower.frames import detached, snapshot, snapshot_tuple
from opsmith.lower.values import Scalar, Tensor, Tuple, Value
from opsmith.shapes.expressions import OPERATORS


def assign(e: Expressions, targets: list[ast.expr], node: ast.expr) -> None:
    name = targets[0].id if isinstance(targets[0], ast.Name) else "value"
    with e.b.located(node):
        value = _right_side(e, node, name)
        if len(targets) > 1:
            value = detached(e.b, value, name)
    for target in targets:
        put(e, target, value, _given_scratch(e, target, node))


def _is_zeros(e: Expressions, node: ast.expr) -> bool:
    is_named = isinstance(node, ast.Call) and ast.unparse(node.func) == "zeros"
    return is_named and not e.frame.owner("zeros")


def _given_scratch(e: Expressions, target: ast.expr, node: ast.expr) -> list[ast.expr]:
    """The targets of `a, b = zeros(...), ...` that get new memory, which needs no copy."""
    if not (isinstance(target, ast.Tuple) and isinstance(node, ast.Tuple)):
        return []
    if any(isinstance(each, ast.Starred) for each in (*target.elts, *node.elts)):
        return []
    return [each for each, item in zip(target.elts, node.elts, strict=False) if _is_zeros(e, item)]


def _right_side(e: Expressions, node: ast.expr, name: str) -> Value:
    function = ast.unparse(node.func) if isinstance(node, ast.Call) else None
    if isinstance(node, ast.ListComp):
        return sequences.as_list(e, node, name)
    if isinstance(node, ast.Call) and _is_zeros(e, node):
        return calls.zeros(e, node, name)
    value = e.lower(node)
    is_stored_to = name in e.liveness.subscripted
    is_list = isinstance(node, ast.List) or function == "list"
    if is_list and isinstance(value, Tuple) and is_stored_to and tuples.is_numeric(value):
        return sequences.written_list(e, node, value, name)
    if _only_names(node) and isinstance(value, Tensor) and not is_stored_to:
        # No view was asked for, so this keeps the values as they are now.
        return fields.of_tensor(e.b, value) if value.writable else value
    return value


def _only_names(node: ast.expr) -> bool:
    if isinstance(node, ast.IfExp):
        return _only_names(node.body) and _only_names(node.orelse)
    return isinstance(node, ast.Name)


def put(e: Expressions, target: ast.expr, value: Value, uncopied: Sequence[ast.expr] = ()) -> None:
    b = e.b
    with b.located(target):
        if isinstance(target, ast.Name):
            if into := _stored_into(e, target, value):
                return _store_whole(e, into, value)
            return bind(e, target.id, value)
        if isinstance(target, ast.Subscript):
            place = subscripts.target(e, target)
            if isinstance(place, Tensor):
                return _store_whole(e, place, value)
            return tensors.store(b, *place, _noted(e, place[0], e.as_number(value)))
        if not isinstance(target, ast.Tuple | ast.List):
            raise b.error("this cannot be assigned to")
        shares = []
        for each, share in sequences.unpack(e, target.elts, value):
            name = each.id if isinstance(each, ast.Name) else "value"
            is_part = isinstance(each, ast.Name) and name in e.liveness.subscripted
            is_alias = (is_part or each in uncopied) and name not in e.frame.names
            if isinstance(share, Tensor) and share.writable and not is_alias:
                share = fields.of_tensor(b, share)
            shares.append((each, detached(b, share, name)))
        for each, share in shares:
            put(e, each, share)
    return None


def _noted(e: Expressions, tensor: Tensor, value: Scalar) -> Scalar:
    """A list is as wide as whatever is stored in it."""
    if (origin := e.b.origins.get(tensor.buffer.memory)) in e.local_types.lists:
        e.local_types.of(origin, value)
    return value


def _stored_into(e: Expressions, target: ast.Name, value: Value | None) -> Tensor | None:
    """The tensor that assigning to this name stores into, if it does not rebind it."""
    name = target.id
    if name in e.frame.names or name in e.frame.cells:
        current = e.frame.names.get(name)
        is_view = isinstance(value, Tensor) and value.writable
        return current if isinstance(current, Tensor) and current.sticky and not is_view else None
    if name in e.interface.tensors and not e.frame.owner(name):
        tensor = e.interface.lookup(target)
        if not isinstance(tensor, Tensor):
            raise e.b.error(f"`{name}` is several tensors", f"assign to `{name}[k]`")
        return tensor
    return None


def _store_whole(e: Expressions, target: Tensor, value: Value, *, adding: bool = False) -> None:
    source = value if isinstance(value, Tensor) else e.as_field(value)
    fields.store(e.b, target, source, adding=adding)


def bind(e: Expressions, name: str, value: Value, *, is_target: bool = False) -> None:
    """Binds a local. A loop's target or a parameter keeps its own type."""
    b, frame = e.b, e.frame
    local = (frame.calls, name)
    if cell := frame.cells.get(name) or frame.pinned.get(name):
        return cell.write(value)
    if isinstance(value, Scalar) and not is_target:
        type, weak = e.local_types.of(local, value)
        value = Scalar(build.cast(value.expr, type), weak)
    if isinstance(value, Scalar) and value.is_field and local in b.hints.stored:
        value = fields.stored(b, value, name)
    elif isinstance(value, Scalar) and isinstance(value.expr, Var) and value.expr.mutable:
        value = Scalar(b.let(value.expr, name), value.weak)
    frame.names[name] = snapshot(b, value, name)
    return None


def _negated(e: Expressions, value: Value, into: Tensor) -> Value:
    """In a type as wide as the tensor's, since a narrower integer would wrap around."""
    term = e.as_field(value)
    if not term.weak:
        wide = types.derive(dtypes.promote, term.type, types.computing(into.dtype))
        term = Scalar(build.cast(term.expr, wide))
    return e.apply("neg", term)


def augment(e: Expressions, statement: ast.AugAssign) -> None:
    b, target = e.b, statement.target
    if type(statement.op) not in OPERATORS:
        raise b.error("`compute` cannot use this operator")
    op = OPERATORS[type(statement.op)]

    def term(into: Tensor) -> Value:
        value = e.lower(statement.value)
        return _negated(e, value, into) if op == "sub" else value

    whole = None
    with b.located(target):
        if isinstance(target, ast.Name):
            whole = _stored_into(e, target, None)
        elif not isinstance(target, ast.Subscript):
            raise b.error("this cannot be assigned to")
        elif isinstance(place := subscripts.target(e, target), Tensor):
            whole = place
        else:
            tensor, index = place[0], snapshot_tuple(b, place[1], "index")
            if op in ("add", "sub"):
                number = _noted(e, tensor, e.as_number(term(tensor)))
                return tensors.add_to(b, tensor, index, number)
            new = e.apply(op, tensors.load(b, tensor, index), e.number(statement.value))
            return tensors.store(b, tensor, index, _noted(e, tensor, e.as_number(new)))
    if whole and op in ("add", "sub"):
        return _store_whole(e, whole, term(whole), adding=True)
    if whole:
        return _store_whole(e, whole, e.apply(op, whole, e.lower(statement.value)))
    assert isinstance(target, ast.Name)
    with b.located(target):
        current = e.name(target)
    return bind(e, target.id, e.apply(op, current, e.lower(statement.value)))
