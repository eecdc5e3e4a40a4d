"""Joins neighbouring whole-tensor statements into one pass over memory."""

from opsmith.ir import build
from opsmith.ir.nodes import (
    Block,
    Call,
    Check,
    Comment,
    Expr,
    Let,
    Load,
    Map,
    Node,
    Operand,
    Stmt,
    Var,
)
from opsmith.ir.walk import find, map_blocks, substitute
from opsmith.load.spec import MAX_TENSORS


def fuse_maps(block: Block) -> Block:
    result: list[Stmt] = []
    last = -1
    for statement in block:
        if not isinstance(statement, Map):
            result.append(map_blocks(statement, fuse_maps))
            continue
        first, between = result[last] if last >= 0 else None, result[last + 1 :]
        if isinstance(first, Map) and all(_may_pass(each, first) for each in between):
            quotes = [each for each in between if isinstance(each, Comment)]
            if fused := _fuse(first, statement):
                lets = [each for each in between if isinstance(each, Let)]
                heading = [each for each in result[:last][-1:] if isinstance(each, Comment)]
                heading = [Comment("; ".join(each.text for each in heading + quotes))]
                start = last - (last > 0 and isinstance(result[last - 1], Comment))
                result[start:] = [*lets, *heading]
                statement = fused
        result.append(statement)
        last = len(result) - 1
    return tuple(result)


def _may_pass(statement: Stmt, earlier: Map) -> bool:
    changed = {operand.memory for operand in earlier.operands if operand.role != "read"}
    if isinstance(statement, Let):
        return not any(load.buffer.memory in changed for load in find(Load, statement))
    return isinstance(statement, Comment)


def _is_formula(whole: Map) -> bool:
    """Whether it touches memory that may change only through its operands, with no control flow."""
    is_flat = all(isinstance(step, Let | Check | Comment) for step in whole.body)
    is_fixed = not any(let.var.mutable for let in find(Let, whole))
    return (
        is_flat and is_fixed and not any(each.buffer.memory.writable for each in find(Load, whole))
    )


def _fuse(first: Map, second: Map) -> Map | None:
    if not (_is_formula(first) and _is_formula(second)):
        return None
    if first.space != second.space or len(first.operands + second.operands) > MAX_TENSORS:
        return None
    operands, body = list(first.operands), list(first.body)
    shared: dict[Var, Node] = {}
    for operand in second.operands:
        same = [other for other in first.operands if other.memory is operand.memory]
        roles = {other.role for other in same} | {operand.role}
        if same and roles != {"read"}:
            if roles - {"read", "write"} or any(other.view != operand.view for other in same):
                return None
        write = next((other for other in same if other.role == "write"), None)
        twin = next((other for other in same if _is_twin(other, operand)), None)
        if operand.role == "read" and write:
            assert isinstance(operand.value, Var)
            result = _named(write, operands, body)
            kept = build.cast(build.cast(result, write.dtype), operand.value.type)
            body.append(Let(operand.value, kept))
        elif operand.role == "read" and twin:
            assert isinstance(operand.value, Var)
            shared[operand.value] = twin.value
        else:
            overwritten = operand.role == "write"
            operands = [o for o in operands if not (overwritten and _writes(o, operand))]
            operands.append(operand)
    whole = Map(tuple(operands), (*body, *second.body), first.space)
    return _share_temporaries(substitute(whole, shared))


def _is_twin(one: Operand, other: Operand) -> bool:
    return (one.role, one.view, one.value.type) == (other.role, other.view, other.value.type)


def _writes(one: Operand, other: Operand) -> bool:
    return one.role == "write" and one.memory is other.memory


def _named(write: Operand, operands: list[Operand], body: list[Stmt]) -> Expr:
    """The value that an operand receives, as a variable, so that it is computed once."""
    at = next(at for at, operand in enumerate(operands) if _writes(operand, write))
    value = operands[at].value
    if not isinstance(value, Call):
        return value
    body.append(Let(var := Var(f"new_{write.memory.name}", value.type), value))
    operands[at] = Operand("write", write.view, var, write.memory, write.dtype, write.covers)
    return var


def _share_temporaries(whole: Map) -> Map:
    seen: dict[Expr, Var] = {}
    shared: dict[Var, Node] = {}
    body: list[Stmt] = []
    for step in whole.body:
        step = substitute(step, shared)
        if isinstance(step, Let) and seen.setdefault(step.value, step.var) is not step.var:
            shared[step.var] = seen[step.value]
        elif step not in body:
            body.append(step)
    operands = tuple(substitute(operand, shared) for operand in whole.operands)
    return Map(operands, tuple(body), whole.space)
