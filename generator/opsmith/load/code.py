"""The Python text inside a spec, parsed but never run."""

import ast
import re
import warnings
from dataclasses import dataclass

from opsmith.errors import Location, SpecError
from opsmith.load.document import Node

MAX_NESTING = 100


@dataclass(frozen=True, eq=False)
class Code:
    """An expression, or the statements of `compute`."""

    text: str
    tree: ast.Module
    origin: Node

    @property
    def expression(self) -> ast.expr:
        statement = self.tree.body[0]
        assert isinstance(statement, ast.Expr)
        return statement.value

    @property
    def one_line(self) -> str:
        return " ".join(self.text.split())


def parse_expression(node: Node) -> Code:
    """Reads a scalar as an expression, and a YAML list as the tuple of its items."""
    text = _as_python(node)
    if not text.strip():
        raise SpecError(node.at, "the expression is empty")
    # Brackets let it span lines; on a line of their own they leave the columns alone.
    return _parse(node, text, f"(\n{text}\n)", first_line=2)


def parse_statements(node: Node) -> Code:
    return _parse(node, node.value, node.value, first_line=1)


def locate(node: ast.AST) -> Location:
    """Where a part of any parsed tree stands in its spec file."""
    origin, text, first_line = vars(node)["written_in"]
    line = getattr(node, "lineno", first_line) - first_line
    lines = text.split("\n")
    if not 0 <= line < len(lines):
        return _find(origin, text, 0, 0)
    column = len(lines[line].encode()[: getattr(node, "col_offset", 0)].decode(errors="ignore"))
    return _find(origin, text, line, column)


def mistake(node: ast.AST, message: str, advice: str | None = None) -> SpecError:
    return SpecError(locate(node), message, advice)


def _as_python(node: Node) -> str:
    if not isinstance(node.value, list):
        return str(node.value)
    items = [_as_python(item) for item in node.value]
    return f"({items[0]},)" if len(items) == 1 else f"({', '.join(items)})"


def _parse(node: Node, text: str, wrapped: str, first_line: int) -> Code:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(wrapped, feature_version=(3, 11))
    except SyntaxError as error:
        line = min(max((error.lineno or 1) - first_line, 0), text.count("\n"))
        at = _find(node, text, line, (error.offset or 1) - 1)
        advice = None
        if "starred" in error.msg:
            advice = "a tuple of one item needs its comma: `(*dims,)`"
        elif node.style == ">" and first_line == 1:
            advice = "`>` joins the lines; write `compute: |`"
        problem = re.sub(r" \(detected at line \d+\)| on line \d+", "", error.msg)
        raise SpecError(at, f"invalid Python: {problem}", advice) from None
    except (RecursionError, MemoryError, ValueError):
        raise SpecError(node.at, "this is too large or too deeply nested to read") from None
    if first_line == 2 and not (len(tree.body) == 1 and isinstance(tree.body[0], ast.Expr)):
        raise SpecError(node.at, "expected one expression")
    pending: list[tuple[ast.AST, int]] = [(tree, 0)]
    while pending:
        part, depth = pending.pop()
        vars(part)["written_in"] = (node, text, first_line)
        if depth > MAX_NESTING:
            raise SpecError(node.at, f"this nests deeper than the limit of {MAX_NESTING}")
        if isinstance(part, ast.Name) and not part.id.isascii():
            raise mistake(part, "names are written in ASCII")
        pending += [(child, depth + 1) for child in ast.iter_child_nodes(part)]
    return Code(text, tree, node)


def _find(origin: Node, text: str, line: int, column: int) -> Location:
    """Follows the text through the file, whatever YAML quoting, folding and indenting did to it."""
    lines = text.split("\n")
    wanted = re.sub(r"\s", "", "".join(lines[:line]) + lines[line][: column + 1])
    source = origin.at.source
    row, start = origin.at.line - 1, origin.at.column - 1
    if origin.style in ("|", ">"):
        row, start = row + 1, 0
    elif lead := re.match(
        r"(&\S+\s*)?" + re.escape(origin.style[:1] * (origin.style in "'\"")),
        source.lines[row][start:],
    ):
        start += lead.end()
    written = [
        (char, Location(source, number + 1, offset + 1))
        for number in range(row, min(len(source.lines), row + len(text) + 2))
        for offset, char in enumerate(source.lines[number])
        if not char.isspace() and (number > row or offset >= start)
    ]
    at, cursor = origin.at, 0
    for char in wanted:
        while char.isalnum() and cursor < len(written) and written[cursor][0] != char:
            cursor += 1
        if cursor == len(written):
            break
        at = written[cursor][1]
        cursor += written[cursor][0] == char
    return at
