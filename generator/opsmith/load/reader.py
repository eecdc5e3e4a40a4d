"""Parses a spec's code. What later stages get has no trace of `functions`."""

import ast
import copy
import dataclasses
from typing import Any

from opsmith.load.code import Code, parse_expression, parse_statements
from opsmith.load.document import Node
from opsmith.load.functions import Functions


class CodeReader:
    def __init__(self, spec: Node) -> None:
        self.spec = spec
        self.functions = Functions(spec.value.get("functions"))
        self._rewritten: dict[int, str] = {}

    def expression(self, node: Node) -> Code:
        written = parse_expression(node)
        code = self.functions.expand(written)
        if code is not written:
            self._rewritten[id(node)] = ast.unparse(code.expression)
        return code

    def statements(self, node: Node) -> Code:
        code = parse_statements(node)
        defs = self.functions.called_by(code)
        if not defs:
            return code
        self._rewritten[id(node)] = f"{self.functions.text(defs)}\n{code.text}"
        tree = copy.copy(code.tree)
        tree.body = [*defs, *tree.body]
        return dataclasses.replace(code, tree=tree)

    def data(self) -> dict[str, Any]:
        """The spec as plain data, with its code as it was read."""
        return {k: self._plain(v) for k, v in self.spec.value.items() if k != "functions"}

    def _plain(self, node: Node) -> Any:
        if id(node) in self._rewritten:
            return self._rewritten[id(node)]
        if isinstance(node.value, dict):
            return {key: self._plain(value) for key, value in node.value.items()}
        return list(map(self._plain, node.value)) if isinstance(node.value, list) else node.value
