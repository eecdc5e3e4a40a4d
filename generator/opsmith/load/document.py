"""YAML as a tree of nodes that remember their places."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from opsmith.errors import Location, Source, SpecError

MAX_BYTES = 1 << 20
MAX_DEPTH = 32
MAX_NODES = 200_000

# YAML 1.2's core schema. PyYAML's own resolver follows 1.1, where `no` is false and `1e-5` a word.
_WORDS: dict[str, Any] = {
    **dict.fromkeys(["", "~", "null", "Null", "NULL"]),
    **dict.fromkeys(["true", "True", "TRUE"], True),
    **dict.fromkeys(["false", "False", "FALSE"], False),
}
_DECIMAL = re.compile(r"[-+]?[0-9]{1,400}")
_BASED = re.compile(r"0o[0-7]{1,400}|0x[0-9a-fA-F]{1,400}")
_FLOAT = re.compile(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?")
_NOT_FINITE = re.compile(r"[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN)")

_COMPUTE_ADVICE = "write `compute: |` and indent the statements under it"
_TUPLE_ADVICE = "write the shape as a tuple on a line of its own: `shape: (rows, *rest)`"


@dataclass
class Node:
    """A scalar, a list of nodes, or a mapping of text keys to nodes."""

    value: Any
    at: Location
    style: str = ""
    keys: dict[str, Location] = field(default_factory=dict)
    size: int = 1
    depth: int = 0

    def get(self, key: str, default: Any = None) -> Any:
        """The plain data under a key of a mapping."""
        return self.value[key].plain() if key in self.value else default

    def entries(self, key: str) -> Iterator[tuple[str, Location, Node]]:
        """The name, its place, and the value, for each entry of the mapping under a key."""
        if key in self.value:
            mapping = self.value[key]
            yield from ((name, mapping.keys[name], node) for name, node in mapping.value.items())

    def items(self) -> list[Node]:
        """A list's items; anything else as a list of one."""
        return self.value if isinstance(self.value, list) else [self]

    def plain(self) -> Any:
        if isinstance(self.value, dict):
            return {key: node.plain() for key, node in self.value.items()}
        if isinstance(self.value, list):
            return [node.plain() for node in self.value]
        return self.value


def read_document(path: Path, shown_as: str) -> Node:
    return parse_document(read_text(path, shown_as), shown_as)


def read_text(path: Path, shown_as: str) -> str:
    start = Location(Source(shown_as, ()), 1, 1)
    try:
        if path.exists() and not path.is_file():
            raise SpecError(start, "this is not a regular file")
        if path.stat().st_size > MAX_BYTES:
            raise SpecError(start, f"the file is larger than the limit of {MAX_BYTES} bytes")
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise SpecError(start, "the file is not UTF-8 text", "save it as UTF-8") from None
    except OSError as error:
        raise SpecError(start, f"cannot read the file: {error.strerror}") from None


def parse_document(text: str, shown_as: str) -> Node:
    return _Composer(text, Source(shown_as, tuple(text.split("\n")))).document()


def _scalar(text: str) -> Any:
    if text in _WORDS:
        return _WORDS[text]
    if _DECIMAL.fullmatch(text):
        return int(text)
    if _BASED.fullmatch(text):
        return int(text, 0)
    if _FLOAT.fullmatch(text):
        return float(text)
    return float(text.replace(".", "")) if _NOT_FINITE.fullmatch(text) else text


class _Composer:
    """Builds nodes from PyYAML's events, so that limits hold before anything is expanded."""

    def __init__(self, text: str, source: Source) -> None:
        self.text = text
        self.source = source
        self.events = yaml.parse(text, Loader=yaml.SafeLoader)
        self.anchors: dict[str, Node] = {}

    def document(self) -> Node:
        try:
            next(self.events)
            if isinstance(next(self.events), yaml.StreamEndEvent):
                raise SpecError(Location(self.source, 1, 1), "the spec is empty")
            root = self.node(next(self.events), depth=0, in_flow=False)
            next(self.events)
            after = next(self.events)
        except yaml.MarkedYAMLError as error:
            at = self.place(error.problem_mark)
            raise SpecError(at, f"invalid YAML: {error.problem}", self.advice(at)) from None
        except yaml.reader.ReaderError as error:
            before = self.text[: error.position].split("\n")
            at = Location(self.source, len(before), len(before[-1]) + 1)
            raise SpecError(at, "YAML allows no such character", "save it as UTF-8") from None
        if not isinstance(after, yaml.StreamEndEvent):
            raise SpecError(self.place(after.start_mark), "a spec file holds one YAML document")
        return root

    def place(self, mark: Any) -> Location:
        return Location(self.source, mark.line + 1, mark.column + 1)

    def advice(self, at: Location) -> str | None:
        """How to write it, for the syntax errors that specs tend to have."""
        lines = self.source.lines[: at.line]
        section = next((line for line in reversed(lines) if re.match(r"\w+:", line)), "")
        if "\t" in lines[-1]:
            return "indent with spaces, not tabs"
        if any("\N{NO-BREAK SPACE}" in line for line in lines[-2:]):
            return "this line or the one above has a no-break space: use a plain one"
        if re.match(r"compute:(?!\s*\|)", section):
            return _COMPUTE_ADVICE
        if re.search(r"shape:.*\*|\{.*shape: *\(", lines[-1]):
            return _TUPLE_ADVICE
        return "put quotes around text that holds `: `, or starts with a bracket or a sign"

    def node(self, event: Any, depth: int, in_flow: bool) -> Node:
        at = self.place(event.start_mark)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                message = f"YAML reads `*{event.anchor}` as an alias, and there is no such anchor"
                raise SpecError(at, message, _TUPLE_ADVICE)
            return self.anchors[event.anchor]
        if event.tag not in (None, "!", "tag:yaml.org,2002:str"):
            raise SpecError(
                at, "specs use no YAML tags", "put quotes around text that starts with !"
            )
        if isinstance(event, yaml.ScalarEvent):
            node = self.scalar(event, at, in_flow)
        elif depth < MAX_DEPTH:
            is_list = isinstance(event, yaml.SequenceStartEvent)
            node = (self.sequence if is_list else self.mapping)(at, depth + 1, event.flow_style)
            children = node.value if is_list else node.value.values()
            node.size += sum(child.size for child in children)
            node.depth = 1 + max((child.depth for child in children), default=0)
        if depth >= MAX_DEPTH or node.depth > MAX_DEPTH:
            raise SpecError(at, f"the YAML nests deeper than the limit of {MAX_DEPTH}")
        if node.size > MAX_NODES:
            raise SpecError(at, f"the YAML expands past the limit of {MAX_NODES} values")
        if event.anchor:
            self.anchors[event.anchor] = node
        return node

    def scalar(self, event: Any, at: Location, in_flow: bool) -> Node:
        if re.search("[\ud800-\udfff\0]", event.value):
            raise SpecError(at, "this escape is not a character that text can hold")
        if event.style or event.tag:
            return Node(event.value, at, event.style or "")
        if in_flow and event.value.count("(") > event.value.count(")"):
            message = (
                f"inside `{{}}` or `[]`, YAML ends the text at a comma: it read `{event.value}`"
            )
            raise SpecError(at, message, f"put it in quotes, or {_TUPLE_ADVICE}")
        folded = event.end_mark.line > event.start_mark.line
        return Node(_scalar(event.value), at, "folded" if folded else "")

    def sequence(self, at: Location, depth: int, in_flow: bool) -> Node:
        items = []
        while not isinstance(event := next(self.events), yaml.SequenceEndEvent):
            items.append(self.node(event, depth, in_flow))
        return Node(items, at)

    def mapping(self, at: Location, depth: int, in_flow: bool) -> Node:
        node = Node({}, at)
        written: dict[str, Location] = {}
        while not isinstance(event := next(self.events), yaml.MappingEndEvent):
            key_at = self.place(event.start_mark)
            if not isinstance(event, yaml.ScalarEvent):
                raise SpecError(key_at, "a key must be a name")
            key = event.value
            if key in written:
                message = (
                    f"`{key}` is given twice: on line {written[key].line} and line {key_at.line}"
                )
                raise SpecError(key_at, message)
            written[key] = key_at
            value = self.node(next(self.events), depth, in_flow)
            if key == "<<":
                self.merge(node, value)
                continue
            if key == "compute" and depth == 1:
                self.require_line_breaks(value)
            node.value[key], node.keys[key] = value, key_at
        return node

    def merge(self, node: Node, merged: Node) -> None:
        for other in merged.items():
            if not isinstance(other.value, dict):
                raise SpecError(other.at, "`<<` merges mappings only")
            for key, value in other.value.items():
                node.value.setdefault(key, value)
                node.keys.setdefault(key, other.keys[key])

    def require_line_breaks(self, compute: Node) -> None:
        if compute.style == "folded" or isinstance(compute.value, dict | list):
            message = "without the block marker, YAML does not keep the lines of `compute`"
            raise SpecError(compute.at, message, _COMPUTE_ADVICE)
