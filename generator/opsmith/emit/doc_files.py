"""An op's reference page."""

from collections.abc import Mapping
from typing import Any

from opsmith.emit import describe
from opsmith.emit.render import Render
from opsmith.emit.text import fenced
from opsmith.ir.nodes import Check
from opsmith.ir.walk import find
from opsmith.kernel import Kernel
from opsmith.model import Op


def doc_files(op: Op, kernel: Kernel | None, render: Render) -> dict[str, str]:
    checks = find(Check, *kernel.body) if kernel else []
    errors = dict.fromkeys((check.error, describe.check_text(check.text)) for check in checks)
    page = render(
        "docs/op.md.j2",
        describe=describe,
        example_lines=_example_lines,
        fenced=fenced,
        kernel_errors=errors,
    )
    return {f"docs/{op.id}.md": page}


def _example_lines(example: Mapping[str, Any]) -> str:
    lines = [f"{name} = {_tensor(value)}" for name, value in example.get("inputs", {}).items()]
    lines += [f"{name} = {value!r}" for name, value in example.get("attrs", {}).items()]
    lines += [f"-> {name} = {_tensor(value)}" for name, value in example.get("outputs", {}).items()]
    return "\n".join(lines + ([f"-> {example['error']}"] if "error" in example else []))


def _tensor(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_tensor, value))}]"
    if not isinstance(value, dict):
        return str(value)
    shape = f"of shape {tuple(value['shape'])}" if value.get("shape") is not None else ""
    data = _tensor(value["data"]) if "data" in value else ""
    return " ".join(filter(None, (value.get("dtype"), data, shape)))
