"""Drops the clearing of memory that is about to be written in full."""

import dataclasses

from opsmith.analysis.effects import accesses, escapes
from opsmith.ir.nodes import (
    Accumulate,
    Block,
    Comment,
    For,
    If,
    Load,
    Map,
    Stmt,
    Store,
    Var,
    Zero,
)
from opsmith.ir.walk import blocks, map_blocks, own_parts


def remove_zeroing(block: Block) -> Block:
    result = tuple(map_blocks(statement, remove_zeroing) for statement in block)
    for at in reversed(range(len(result))):
        zero = result[at]
        if isinstance(zero, Zero):
            result = result[:at] + _sink(zero, result[at + 1 :])
    return result


def _sink(zero: Zero, block: Block) -> Block:
    """The block, with the clearing done as late as possible or not at all."""
    memory = zero.buffer.memory
    for at, statement in enumerate(block):
        if not (accesses(memory, statement) or escapes(statement)):
            continue
        replaced = _overwriting(zero, statement)
        if (
            replaced is None
            and isinstance(statement, If)
            and not accesses(memory, statement.condition)
        ):
            arms = [_sink(zero, arm) for arm in (statement.then, statement.otherwise)]
            if not all(zero in arm for arm in arms):
                replaced = If(statement.condition, *arms)
        if replaced:
            return (*block[:at], replaced, *block[at + 1 :])
        at -= at > 0 and isinstance(block[at - 1], Comment)
        return (*block[:at], zero, *block[at:])
    return (*block, zero)


def _overwriting(zero: Zero, statement: Stmt) -> Stmt | None:
    """The statement, needing no zeros, if it writes every element before it reads any."""
    if escapes(statement):
        return None
    if isinstance(statement, Map) and len(accesses(zero.buffer.memory, statement)) == 1:
        operands = [
            (
                dataclasses.replace(o, role="add_new")
                if o.role == "add" and o.memory is zero.buffer.memory
                else o
            )
            for o in statement.operands
        ]
        own = [operand for operand in operands if operand.memory is zero.buffer.memory]
        is_whole = any(operand.role != "read" and operand.covers for operand in own)
        return dataclasses.replace(statement, operands=tuple(operands)) if is_whole else None
    return _sweep(zero, statement, ())


def _sweep(zero: Zero, statement: Stmt, loops: tuple[Var, ...]) -> Stmt | None:
    memory = zero.buffer.memory

    def block(body: Block, loops: tuple[Var, ...]) -> Block | None:
        places = [at for at, each in enumerate(body) if accesses(memory, each)]
        inner = _sweep(zero, body[places[0]], loops) if len(places) == 1 else None
        return (*body[: places[0]], inner, *body[places[0] + 1 :]) if inner else None

    if isinstance(statement, Store | Accumulate) and isinstance(statement.target, Load):
        target = statement.target
        variables = {slot for slot in target.slots if isinstance(slot, Var)}
        is_alone = target.buffer is zero.buffer and len(accesses(memory, statement)) == 1
        if is_alone and target.covers and variables == set(loops):
            return Store(target, statement.value)
    if accesses(memory, *own_parts(statement)):
        return None
    if isinstance(statement, For):
        body = block(statement.body, (*loops, statement.var))
        return dataclasses.replace(statement, body=body) if body else None
    if isinstance(statement, If):
        then, otherwise = (block(arm, loops) for arm in blocks(statement))
        return If(statement.condition, then, otherwise) if then and otherwise else None
    return None
