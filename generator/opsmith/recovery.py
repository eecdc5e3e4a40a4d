"""Finds the mistakes that a spec's first one hides.

Each stage stops at a mistake. So the spec is mended in memory, by taking the advice or by leaving out
the faulty part with all that needs it, and tried again. A mistake that this may have caused is
never reported.
"""

import ast
import contextlib
import dataclasses
import re
from collections.abc import Callable, Iterator
from typing import Any

from opsmith.errors import Location, SpecError, SpecErrors
from opsmith.load.code import locate
from opsmith.load.document import Node
from opsmith.model import Op

_MOST_ATTEMPTS = 30
_LEAVES = ("examples", "grad")
"""The keys on which nothing else in a spec depends."""


def all_mistakes(
    spec: Node, read: Callable[[Node], Op], compile: Callable[[Op], object]
) -> list[SpecError]:
    found: list[SpecError] = []
    # A mended spec may be one that no stage was written for.
    with contextlib.suppress(Exception):
        if op := _read_past_mistakes(spec, read, found):
            _compile_past_mistakes(op, compile, found)
    return found


def _suggestion(error: SpecError) -> str | None:
    match = re.fullmatch(r"did you mean `(.+)`\?", error.advice or "")
    return match[1] if match else None


def _last_before(error: SpecError, places: list[tuple[Location, Any]]) -> tuple[Location, Any]:
    """The innermost part of the spec that holds the mistake."""
    at = error.at
    before = [
        (place, part)
        for place, part in places
        if place.source == at.source and (place.line, place.column) <= (at.line, at.column)
    ]
    return sorted(before, key=lambda each: (each[0].line, each[0].column))[-1]


def _read_past_mistakes(
    spec: Node, read: Callable[[Node], Op], found: list[SpecError]
) -> Op | None:
    for _ in range(_MOST_ATTEMPTS):
        try:
            return read(spec)
        except SpecErrors as several:
            errors = several.errors
        except SpecError as error:
            errors = [error]
        found += errors
        # From the end, so that what goes moves nothing that is still to be mended.
        if not all(_mend_document(spec, error) for error in reversed(errors)):
            break
    return None


_Path = tuple[tuple[Node, str | int], ...]


def _places(node: Node, path: _Path = ()) -> Iterator[tuple[Location, tuple[_Path, bool]]]:
    """Each key and value: its place, the way to it, and whether it is a key."""
    if path:
        yield node.at, (path, False)
    if isinstance(node.value, dict):
        for key, child in node.value.items():
            yield node.keys[key], ((*path, (node, key)), True)
            yield from _places(child, (*path, (node, key)))
    elif isinstance(node.value, list):
        for number, child in enumerate(node.value):
            yield from _places(child, (*path, (node, number)))


def _mend_document(spec: Node, error: SpecError) -> bool:
    place, (path, is_key) = _last_before(error, list(_places(spec)))
    (parent, step), section, word = path[-1], path[0][1], _suggestion(error)
    if section in _LEAVES and len(path) > 1:
        owner, entry = path[1]
        del owner.value[entry]
    elif is_key and word and word not in parent.value:
        parent.value = {word if key == step else key: n for key, n in parent.value.items()}
        parent.keys[word] = place
    elif not is_key and word and place == error.at:
        parent.value[step].value = word
    elif error.message.startswith("unknown key") or (step == "default" and not is_key):
        del parent.value[step]
        # They may rely on what went.
        spec.value.pop("examples", None)
    elif section == "compute" and "sizes" not in spec.value:
        del spec.value[section]
    else:
        return False
    return True


def _compile_past_mistakes(op: Op, compile: Callable[[Op], object], found: list[SpecError]) -> None:
    suspects: set[ast.AST] = set()
    is_whole = True
    for _ in range(_MOST_ATTEMPTS):
        try:
            compile(op)
            return
        except SpecError as caught:
            error = caught
        parts = _parts(op)
        declared = [op.at, *(attr.at for attr in op.attrs), *(tensor.at for tensor in op.tensors)]
        declarations = [(at, None) for at in declared]
        _, part = _last_before(error, [*declarations, *((locate(p), p) for p in parts)])
        word = _suggestion(error)
        if word or (part not in suspects if part else is_whole):
            found.append(error)
        if not part:
            return
        affected = _with_dependents(part, parts)
        if word and _respell(part, error, word):
            suspects |= affected
        elif any(parts[each] is None for each in affected):
            return
        else:
            op, is_whole = _without(op, affected), False


def _respell(part: ast.AST, error: SpecError, word: str) -> bool:
    """Puts the word in place of the name or the string that the message quotes."""
    for node in ast.walk(part):
        field = {ast.Name: "id", ast.Constant: "value"}.get(type(node))
        if field and f"`{getattr(node, field)}`" in error.message:
            if locate(node).line == error.at.line and locate(node).column >= error.at.column:
                setattr(node, field, word)
                return True
    return False


def _parts(op: Op) -> dict[ast.AST, set[str] | None]:
    """Each expression and statement with the names that it gives, or None if it cannot go."""
    parts: dict[ast.AST, set[str] | None] = {}
    for tensor in op.inputs:
        codes = filter(None, (tensor.shape, tensor.axis, tensor.index_into))
        parts |= dict.fromkeys(code.expression for code in codes)
    parts |= {code.expression: {name} for name, code in op.lets.items()}
    parts |= {check.that.expression: _guarded(check.that.tree) for check in op.checks}
    parts |= {t.shape.expression: {t.name} for t in op.outputs if t.shape}
    pending = list(op.compute.tree.body) if op.compute else []
    while pending:
        statement = pending.pop()
        names = (each for each in ast.walk(statement) if isinstance(each, ast.Name))
        given = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        given -= {tensor.name for tensor in op.tensors}
        if any(isinstance(n, ast.Assert | ast.Break | ast.Continue) for n in ast.walk(statement)):
            given |= _guarded(statement)
        if isinstance(statement, ast.FunctionDef):
            given = {statement.name}
        else:
            pending += [n for n in ast.iter_child_nodes(statement) if isinstance(n, ast.stmt)]
        parts[statement] = given
    return parts


def _guarded(tree: ast.AST) -> set[str]:
    """The optional names that later code may take to be there, thanks to this."""
    tests = (each for each in ast.walk(tree) if isinstance(each, ast.Compare))
    return {ast.unparse(test.left) for test in tests if isinstance(test.ops[0], ast.Is | ast.IsNot)}


def _with_dependents(part: ast.AST, parts: dict[ast.AST, set[str] | None]) -> set[ast.AST]:
    def reads(each: ast.AST) -> set[str]:
        own = (child for child in ast.iter_child_nodes(each) if child not in parts)
        nodes = [each, *(node for child in own for node in ast.walk(child))]
        return {node.id for node in nodes if isinstance(node, ast.Name)}

    affected = {part}
    while True:
        lost = {name for each in affected for name in parts[each] or ()}
        more = {each for each in parts if reads(each) & lost} - affected
        if not more:
            return affected
        affected |= more


def _without(op: Op, gone: set[ast.AST]) -> Op:
    for node in ast.walk(op.compute.tree) if op.compute else ():
        for _, block in ast.iter_fields(node):
            for at, statement in enumerate(block if isinstance(block, list) else ()):
                if statement in gone:
                    block[at] = ast.copy_location(ast.Pass(), statement)
                    vars(block[at])["written_in"] = vars(statement)["written_in"]
    return dataclasses.replace(
        op,
        lets={name: code for name, code in op.lets.items() if code.expression not in gone},
        checks=tuple(check for check in op.checks if check.that.expression not in gone),
        outputs=tuple(t for t in op.outputs if not (t.shape and t.shape.expression in gone)),
    )
