"""Spells a user's text and data so that they stay text and data."""

import math
import re
from collections.abc import Mapping
from typing import Any

_CODE_SPAN = re.compile(r"(`[^`\n]+`)")


def python_literal(value: Any) -> str:
    if isinstance(value, float) and not math.isfinite(value):
        return f'float("{value}")'
    if isinstance(value, Mapping):
        pairs = (f"{python_literal(key)}: {python_literal(item)}" for key, item in value.items())
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(python_literal, value))}]"
    if isinstance(value, tuple):
        return f"({', '.join(map(python_literal, value))}{',' * (len(value) == 1)})"
    return repr(value)


def docstring(text: str, indent: int = 4) -> str:
    """A triple-quoted string, with the lines after its first indented."""

    def escaped(line: str) -> str:
        line = "".join(c if c.isprintable() and c != "\\" else ascii(c)[1:-1] for c in line)
        return re.sub(r'^"|"(?=""|$)', r'\\"', line)

    first, *rest = (escaped(line.rstrip()) for line in text.strip().split("\n"))
    margin = " " * indent
    lines = [first, *(margin + line if line else "" for line in rest), *([margin] if rest else [])]
    return '"""' + "\n".join(lines) + '"""'


def markdown(text: str) -> str:
    """Plain text in which only `code` has a meaning."""

    def escaped(plain: str) -> str:
        return re.sub(r"[\\`*_\[\]<>|&~#$]", r"\\\g<0>", plain)

    parts = _CODE_SPAN.split(text)
    return "".join(part if n % 2 else escaped(part) for n, part in enumerate(parts))


def markdown_cell(text: str) -> str:
    """The same on one line. A pipe ends a table's cell even inside code."""
    parts = _CODE_SPAN.split(" ".join(text.split()))
    return "".join(p.replace("|", r"\|") if n % 2 else markdown(p) for n, p in enumerate(parts))


def fenced(text: str, language: str) -> str:
    """A code block whose fence is longer than any run of backticks in the text."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text.rstrip()}\n{fence}"


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
