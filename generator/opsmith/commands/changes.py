"""How two versions of an op differ in meaning, and whether that breaks its callers."""

import ast
import difflib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from opsmith import dtypes
from opsmith.commands.loops import KINDS, Loop
from opsmith.emit import describe
from opsmith.load.code import Code
from opsmith.model import Attr, Op, Tensor

# For each flag of an input, the values that break callers when it takes them.
_BREAKING_FLAGS = {
    "optional": (False,),
    "variadic": (False, True),
    "mutable": (False, True),
    "sorted": (True,),
    "value_dependent": (),
}


@dataclass(frozen=True)
class Change:
    topic: str
    text: str
    is_breaking: bool = False
    is_worse: bool = False
    """It breaks nothing, and still deserves a look."""
    details: tuple[str, ...] = ()
    """The lines of a diff."""


def op_changes(old: Op, new: Op) -> list[Change]:
    parts = (_identity, _inputs, _outputs, _attrs, _dtypes, _rules, _maths, _prose)
    return [change for part in parts for change in part(old, new)]


def _identity(old: Op, new: Op) -> Iterator[Change]:
    for field, what in (("name", "the op"), ("function_path", "its function")):
        before, after = getattr(old, field), getattr(new, field)
        if before != after:
            yield Change("op", f"{what} is renamed from `{before}` to `{after}`", True)
    if old.has_kernel != new.has_kernel:
        yield Change(
            "op", f"it {'gains a' if new.has_kernel else 'loses its'} kernel", old.has_kernel
        )


def _inputs(old: Op, new: Op) -> Iterator[Change]:
    before, after = _by_name(old.inputs), _by_name(new.inputs)
    yield from _removed("inputs", before, after)
    for at, tensor in enumerate(new.inputs):
        if tensor.name not in before:
            is_harmless = tensor.optional and not before.keys() & list(after)[at:]
            text = f"`{tensor.name}` is added: {describe.tensor_facts(tensor)}"
            yield Change("inputs", text, not is_harmless)
    yield from _reordered("inputs", before, after)
    for name in (name for name in after if name in before):
        for flag, breaking in _BREAKING_FLAGS.items():
            if (now := getattr(after[name], flag)) != getattr(before[name], flag):
                text = f"`{name}` is {'now' if now else 'no longer'} `{flag}`"
                yield Change("inputs", text, now in breaking)
        for key in ("shape", "axis", "index_into"):
            codes = (getattr(each[name], key) for each in (before, after))
            yield from _rewritten("shapes", f"the `{key}` of `{name}`", *codes)


def _outputs(old: Op, new: Op) -> Iterator[Change]:
    before, after = _by_name(old.results), _by_name(new.results)
    yield from _removed("outputs", before, after)
    yield from _reordered("outputs", before, after)
    for name, tensor in after.items():
        if name not in before:
            # Callers unpack the outputs that are not optional.
            text = f"`{name}` is added: {describe.tensor_facts(tensor)}"
            yield Change("outputs", text, not tensor.optional)
            continue
        for flag in ("optional", "variadic"):
            if (now := getattr(tensor, flag)) != getattr(before[name], flag):
                yield Change(
                    "outputs", f"`{name}` is {'now' if now else 'no longer'} `{flag}`", True
                )
        yield from _rewritten(
            "shapes", f"the `shape` of `{name}`", before[name].shape, tensor.shape
        )


def _attrs(old: Op, new: Op) -> Iterator[Change]:
    before = {attr.name: attr for attr in old.attrs}
    yield from _removed("attrs", before, {attr.name: attr for attr in new.attrs})
    for attr in new.attrs:
        name, earlier = attr.name, before.get(attr.name)
        if not earlier:
            yield Change("attrs", f"`{name}` is added: {describe.attr_facts(attr)}", attr.required)
            continue
        if earlier.type != attr.type:
            is_wider = (earlier.type, attr.type) in (("int", "float"), ("ints", "floats"))
            yield Change("attrs", f"`{name}`: `{earlier.type}` -> `{attr.type}`", not is_wider)
        else:
            for one, other, verb in ((earlier, attr, "loses"), (attr, earlier, "gains")):
                if words := [f"`{word}`" for word in one.values if word not in other.values]:
                    yield Change("attrs", f"`{name}` {verb} {', '.join(words)}", verb == "loses")
        if _default(earlier) != _default(attr) and (
            attr.required or earlier.default != attr.default
        ):
            text = f"the default of `{name}`: {_default(earlier)} -> {_default(attr)}"
            yield Change("defaults", text, not earlier.required)
        elif earlier.required and not attr.required:
            yield Change("defaults", f"`{name}` may now be left out")


def _default(attr: Attr) -> str:
    return "none (required)" if attr.required else f"`{attr.default!r}`"


_Call = tuple[str, ...]


def _dtypes(old: Op, new: Op) -> Iterator[Change]:
    """It compares the calls that are accepted, so that respelling the rows changes nothing."""
    inputs = [t.name for t in new.inputs if t.name in _by_name(old.inputs)]
    outputs = [t.name for t in new.results if t.name in _by_name(old.results)]
    before, after = (_accepted(op, inputs, outputs) for op in (old, new))
    for one, other, verb in ((before, after, "removed"), (after, before, "added")):
        if calls := [call for call in one if call not in other]:
            yield Change("dtypes", f"{verb}: {_calls(calls, inputs, list(other))}", one is before)
    both = [call for call in before if call in after]
    for at, name in enumerate(outputs):
        pairs = {call: (before[call][0][at], after[call][0][at]) for call in both}
        for pair in dict.fromkeys(pair for pair in pairs.values() if pair[0] != pair[1]):
            yield Change("dtypes", f"`{name}`: {pair[0]} -> {pair[1]}", True)
    for had, verb in ((True, "lose their"), (False, "gain a")):
        if calls := [call for call in both if (before[call][1], after[call][1]) == (had, not had)]:
            others = [call for call in both if call not in calls]
            yield Change("dtypes", f"these {verb} kernel: {_calls(calls, inputs, others)}", had)


def _accepted(op: Op, inputs: list[str], outputs: list[str]) -> dict[_Call, tuple[_Call, bool]]:
    """For the dtypes of the inputs: those of the outputs, and whether there is a kernel."""
    tensors = _by_name(op.tensors)
    found: dict[_Call, tuple[_Call, bool]] = {}
    for row in op.dtype_rows:
        for chosen in row.assignments():
            given, results = (
                tuple(chosen.get(tensors[name].dtype, tensors[name].dtype) for name in names)
                for names in (inputs, outputs)
            )
            found.setdefault(given, (results, not row.infer_only))
    return found


def _calls(calls: list[_Call], inputs: list[str], others: list[_Call]) -> str:
    """By the dtypes that set these calls apart from the others, where some do."""
    groups: dict[tuple[str, ...], list[str]] = {}
    for at, name in enumerate(inputs):
        own = {call[at] for call in calls} - {call[at] for call in others}
        if own:
            groups.setdefault(tuple(sorted(own, key=_dtype_order)), []).append(f"`{name}`")
    said = [f"{', '.join(own)} for {' and '.join(names)}" for own, names in groups.items()]
    seen = [{call[at] for call in others} for at in range(len(inputs))]
    mixes = [call for call in calls if all(map(set.__contains__, seen, call, strict=False))]
    said += [f"({', '.join(call)})" for call in mixes[:6]]
    return "; ".join(said + [f"and {len(mixes) - 6} more"] * (len(mixes) > 6))


def _dtype_order(dtype: str) -> tuple[int, str]:
    return dtypes.ALL.index(dtype) if dtype in dtypes.ALL else -1, dtype


def _rules(old: Op, new: Op) -> Iterator[Change]:
    for name in dict.fromkeys([*old.lets, *new.lets]):
        yield from _rewritten("shapes", f"`{name}`", old.lets.get(name), new.lets.get(name))
    before, after = ({_normal(c.that): c.message for c in op.checks} for op in (old, new))
    for that in dict.fromkeys([*before, *after]):
        if that not in before:
            yield Change("checks", f"calls must now satisfy `{that}`", is_worse=True)
        elif that not in after:
            yield Change("checks", f"`{that}` is no longer checked")
        elif before[that] != after[that]:
            yield Change("checks", f"`{that}` has another message")


def _maths(old: Op, new: Op) -> Iterator[Change]:
    before, after = (_normal(op.compute).splitlines() for op in (old, new))
    if before != after:
        lines = difflib.unified_diff(before, after, n=2, lineterm="")
        details = tuple("  ..." if line[0] == "@" else line for line in list(lines)[3:])
        yield Change("maths", "`compute` changes", details=details)
    for names in dict.fromkeys([*old.grads, *new.grads]):
        what = f"the gradient of `{', '.join(names)}`"
        for change in _rewritten("grad", what, old.grads.get(names), new.grads.get(names)):
            kept = {name for group in new.grads for name in group}
            yield Change(change.topic, change.text, not kept.issuperset(names))


def _prose(old: Op, new: Op) -> Iterator[Change]:
    def docs(op: Op) -> dict[str, str]:
        return (
            {"": op.doc} | {a.name: a.doc for a in op.attrs} | {t.name: t.doc for t in op.tensors}
        )

    if any(docs(old).get(name, doc) != doc for name, doc in docs(new).items()):
        yield Change("docs", "the text changes")
    before, after = (list(map(repr, op.data.get("examples", []))) for op in (old, new))
    counts = {"added": len({*after} - {*before}), "removed": len({*before} - {*after})}
    if any(counts.values()):
        yield Change("examples", ", ".join(f"{n} {verb}" for verb, n in counts.items() if n))


def loop_changes(old: Sequence[Loop], new: Sequence[Loop]) -> Iterator[Change]:
    """Loops pair up by their text, and else by their place among those that changed."""
    matcher = difflib.SequenceMatcher(
        None, [each.text for each in old], [each.text for each in new]
    )
    for _, start, stop, first, last in matcher.get_opcodes():
        earlier = list(old[start:stop])
        for loop in new[first:last]:
            was = next((each for each in earlier if each.name == loop.name), None)
            was = was or next(iter(earlier), None)
            if was:
                earlier.remove(was)
            is_worse = KINDS.index(loop.kind) > KINDS.index(was.kind if was else "sorted scatter")
            if was and was.kind != loop.kind:
                text = f"`{loop.text}` was {was.kind}, and is now {loop.verdict}"
                yield Change("schedule", text, is_worse=is_worse)
            elif not was and is_worse:
                yield Change("schedule", f"the new `{loop.text}` is {loop.verdict}", is_worse=True)


def _by_name(tensors: Sequence[Tensor]) -> dict[str, Tensor]:
    return {tensor.name: tensor for tensor in tensors}


def _removed(topic: str, before: Mapping[str, object], after: Mapping[str, object]) -> list[Change]:
    return [Change(topic, f"`{name}` is removed", True) for name in before if name not in after]


def _reordered(topic: str, old: Mapping[str, Tensor], new: Mapping[str, Tensor]) -> list[Change]:
    if [name for name in old if name in new] == [name for name in new if name in old]:
        return []
    return [Change(topic, f"reordered: `({', '.join(old)})` -> `({', '.join(new)})`", True)]


def _normal(code: Code | None) -> str:
    """Without comments, spacing or needless brackets."""
    return ast.unparse(code.tree) if code else ""


def _rewritten(topic: str, what: str, old: Code | None, new: Code | None) -> Iterator[Change]:
    before, after = (f"`{_normal(code)}`" if code else "none" for code in (old, new))
    if before != after:
        yield Change(topic, f"{what}: {before} -> {after}")
