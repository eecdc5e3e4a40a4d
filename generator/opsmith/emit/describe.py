"""An op in words, for its docstring and its page."""

import itertools
from collections.abc import Iterable, Iterator

from opsmith import dtypes
from opsmith.emit.text import python_literal
from opsmith.model import Attr, DtypeRow, Op, Tensor

_TENSOR_FLAGS = {
    "optional": "optional",
    "variadic": "a sequence",
    "mutable": "written in place",
    "sorted": "sorted",
    "value_dependent": "its values decide a shape",
}


def parameters(op: Op) -> list[tuple[Tensor | Attr, str | None]]:
    """The function's inputs, then its attrs, each with the text of its default if it has one."""
    trailing = list(itertools.takewhile(lambda tensor: tensor.optional, reversed(op.inputs)))
    inputs = [(tensor, "None" if tensor in trailing else None) for tensor in op.inputs]
    return [*inputs, *((a, None if a.required else python_literal(a.default)) for a in op.attrs)]


def signature(op: Op) -> str:
    written = [f"{p.name}={default}" if default else p.name for p, default in parameters(op)]
    keywords = written[len(op.inputs) :]
    if op.takes_out:
        keywords.append("out=None")
    if any(tensor.optional for tensor in op.results):
        keywords.append("outputs=None")
    return ", ".join(written[: len(op.inputs)] + (["*", *keywords] if keywords else []))


def tensor_facts(tensor: Tensor) -> str:
    facts = [f"`{tensor.dtype}`"]
    if tensor.shape:
        facts.append(f"shape `{tensor.shape.one_line}`")
    if tensor.axis:
        facts.append(f"split at `{tensor.axis.one_line}`")
    if tensor.index_into:
        facts.append(f"values in `range({tensor.index_into.one_line})`")
    return ", ".join(facts + [word for flag, word in _TENSOR_FLAGS.items() if vars(tensor)[flag]])


def attr_facts(attr: Attr) -> str:
    if attr.type == "dtype":
        kind = f"the dtype `{attr.binds}`" if attr.binds else f"a dtype: {_dtype_set(attr.values)}"
    elif attr.type == "enum":
        kind = _either(f"`{value!r}`" for value in attr.values)
    else:
        kind = f"`{attr.type}`"
    if attr.required or attr.optional:
        return f"{kind}, {'required' if attr.required else 'optional'}"
    return f"{kind}, default `{attr.default!r}`"


def call_errors(op: Op) -> Iterator[tuple[str, str, str]]:
    """What inference requires beyond dtypes and shapes: the rule, the error, and its message."""
    for tensor in op.inputs:
        if tensor.sorted:
            yield f"`{tensor.name}` never decreases", "ValueError", ""
        if limit := tensor.index_into:
            yield f"`{tensor.name}` lies in `range({limit.one_line})`", "IndexError", ""
    for check in op.checks:
        is_own = check.message != f"expected {check.that.one_line}"
        yield f"`{check.that.one_line}`", "ValueError", check.message * is_own


def check_text(text: str) -> str:
    """A kernel's message, without the numbers that it would show."""
    return text.replace("{{", "\0").replace("{}", "_").replace("\0", "{")


def row_facts(row: DtypeRow) -> str:
    facts = [
        f"`{name}` is " + (f"`{choice}`" if isinstance(choice, str) else _dtype_set(choice))
        for name, choice in row.choices.items()
    ]
    return "; ".join(facts) + (" (inference only)" if row.infer_only else "")


def dtype_groups(chosen: tuple[str, ...]) -> str:
    """As short a list as the groups allow."""
    words, left = [], set(chosen)
    for group, members in sorted(dtypes.GROUPS.items(), key=lambda item: -len(item[1])):
        if left.issuperset(members):
            words.append(group)
            left -= set(members)
    return ", ".join(words + [dtype for dtype in dtypes.ALL if dtype in left])


def _dtype_set(chosen: tuple[str, ...]) -> str:
    if set(chosen) == set(dtypes.ALL):
        return "any"
    return _either(dtype for dtype in dtypes.ALL if dtype in chosen)


def _either(words: Iterable[str]) -> str:
    *others, last = words
    return f"{', '.join(others)} or {last}" if others else last
