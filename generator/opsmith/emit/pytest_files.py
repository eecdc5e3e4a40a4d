"""An op's generated test file."""

from collections.abc import Mapping
from typing import Any

from opsmith.emit.render import Render
from opsmith.model import Op


def pytest_files(op: Op, render: Render) -> dict[str, str]:
    return {f"tests/test_{op.id}.py": render("tests/op_test.py.j2", spec=_without_docs(op.data))}


def _without_docs(data: Mapping[str, Any]) -> dict[str, Any]:
    """Only where the schema has a `doc`: an input may be called `doc` too."""

    def bare(entry: Mapping[str, Any]) -> dict[str, Any]:
        return {key: value for key, value in entry.items() if key != "doc"}

    spec = bare(data)
    for section in spec.keys() & {"attrs", "inputs", "outputs"}:
        spec[section] = {name: bare(entry) for name, entry in spec[section].items()}
    if "examples" in spec:
        spec["examples"] = list(map(bare, spec["examples"]))
    return spec
