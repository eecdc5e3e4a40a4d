"""Random shape expressions mean what Python says, and stay right when inputs are partly hidden."""

import json
import math
import operator
import random
import re

import numpy as np
import pytest
from inference_c import Info
from inference_support import Library, allows, hidden, outcome

OPS, OUTPUTS = 4, 50

# `{I}`, `{B}`, `{F}` and `{T}` are an int, a bool, a float and a tuple; `{I:$}` may use the loop
# variable `$`. A pair is the spec's spelling, and Python's where that differs.
GRAMMAR = {
    "I": [
        *(f"({{I}} {op} {{I}})" for op in "+ - * // % & | ^".split()),
        *(f"{fold}({{T}})" for fold in ("len", "sum", "prod", "min", "max")),
        *(f"{fold}({{I:$}} for $ in {{T}} if {{B:$}})" for fold in ("sum", "prod", "min", "max")),
        "max(({I:$} for $ in {T} for $$ in {T:$} if $$ != $), default={I})",
        "sum([{I:$} * $$ for $, $$ in zip({T}, {T})], {I})",
        "max({I}, {I})", "min(*{T}, {I}, 9)", "ceil_div({I}, {I})", "wrap({I}, {I})", "abs({I})",
        "(-{I})", "(~{I})", "({I} << k)", "({I} >> k)", "({I} ** k)", "{T}[{I}]", "{T}[-1]",
        "({I} if {B} else {I})", "({I} or {I})", "({I} and {I})", "({B} + {B})",
        "floor({F})", "ceil({F})", "int({F})", "(0 if b is None else b.ndim)",
        "sum(part.ndim for part in parts)", "({I} if pads is None else len(pads))",
        ("sum({T} > {I})", "sum(each(operator.gt, {T}, {I}))"),
    ],
    "F": ["({F} * {I})", "({I} / {I})", "({F} + {F})", "({F} // {I})", "({I} % {F})"]
    + ["float({I})", "max({F}, {I})", "({I} if {B} else {F})", "sum($ * scale for $ in {T})"],
    "B": [
        *(f"({{I}} {op} {{I}})" for op in "< <= > >= == !=".split()),
        *(f"{fold}({{B:$}} for $ in {{T}})" for fold in ("all", "any")),
        "any([{B:$} for $ in {T} if {B:$}])", "({I} <= {I} < {I})", "({F} < {I})",
        "({B} and {B})", "({B} or {B})", "(not {B})", "({T} == {T})", "({T} != {T})",
        "({I} in {T})", "({I} not in range({I}, {I}))", "(b is not None and b.shape == {T})",
        "(('up' if {B} else mode) == 'up')", "((mode, 'up') == ('up', mode))",
        ("all({T} >= {I})", "all(each(operator.ge, {T}, {I}))"),
        ("any({I} < {T})", "any(each(operator.lt, {I}, {T}))"),
        ("all({T} <= {T})", "all(each(operator.le, {T}, {T}))"),
    ],
    "T": [
        "({I}, {I})", "(*{T}, {I})", "(*{T}, *{T})", "{T}[{I}:]", "{T}[:{I}]", "{T}[::-1]",
        "{T}[{I}:{I}:{I}]", "{T}[::k - 1]", "tuple(reversed({T}))", "tuple(range({I} % 5))",
        "({T} if {B} else {T})", "tuple({I:$} for $ in {T})", "tuple($ for $ in {T} if {B:$})",
        "tuple($$ for $ in {T} for $$ in {T:$})", "tuple({I:$} + $$ for $$, $ in enumerate({T}))",
        "tuple($ * $$ for _, ($, $$) in enumerate(zip({T}, {T}), 1))",
        "tuple($[0] + $[1] for $ in enumerate({T}, k))", "tuple(max($) for $ in zip(*({T}, {T})))",
        "tuple($ - $$ for $, $$ in tuple(({I}, $) for $ in {T}))", "broadcast({T}, {T})",
        "broadcast(*(part.shape for part in parts))", "parts[{I}].shape", "(x if {B} else y).shape",
        ("({T} + {I})", "each(operator.add, {T}, {I})"),
        ("({I} - {T})", "each(operator.sub, {I}, {T})"),
        ("({T} // {I})", "each(operator.floordiv, {T}, {I})"),
        ("({T} % {T})", "each(operator.mod, {T}, {T})"),
        ("(x.shape * {I})", "each(operator.mul, x.shape, {I})"),
        ("ceil_div({T}, {I})", "each(ceil_div, {T}, {I})"),
    ],
}  # fmt: skip
LEAVES = {
    "I": "0 1 2 3 (-1) k n x.ndim x.shape[0] y.shape[-1] v[0] len(v) ratio".split(),
    "F": ["0.5", "2.0", "scale"],
    "B": ["flag", "(n > 1)", "(mode == 'up')", "(mode in ('up', 'flat'))", "(b is None)"],
    "T": ["x.shape", "y.shape", "x.shape", "v[:]", "(2, 1)", "tail"],
}
LETS = {"ratio": "len(v) // n + v[-1]", "tail": "(*x.shape[1:], y.shape[0])"}
SPEC = """
op: Random{number}
attrs:
  k: {{type: int}}
  flag: {{type: bool}}
  scale: {{type: float}}
  mode: {{type: enum, values: [up, down, flat]}}
  pads: {{type: ints, default: null}}
inputs:
  x: {{dtype: float32}}
  y: {{dtype: float32}}
  v: {{dtype: int32, shape: [_], value_dependent: true}}
  n: {{dtype: int64, shape: [], value_dependent: true}}
  parts: {{dtype: float32, variadic: true}}
  b: {{dtype: float32, optional: true}}
let: {lets}
outputs: {outputs}
"""


def expression(rng, kind, depth, variables=()):
    """The spec's text and Python's."""
    if depth == 0 or rng.random() < 0.15:
        return (rng.choice([*LEAVES[kind], *variables * 6 * (kind == "I")]),) * 2
    rule = rng.choice(GRAMMAR[kind])
    texts = [rule, rule] if isinstance(rule, str) else list(rule)
    name = f"i{depth}"
    for hole in re.findall(r"\{[IBFT](?::\$)?\}", texts[0]):
        inner = expression(rng, hole[1], depth - 1, (*variables, *[name] * ("$" in hole)))
        texts = [text.replace(hole, part, 1) for text, part in zip(texts, inner, strict=True)]
    return tuple(text.replace("$$", f"j{depth}").replace("$", name) for text in texts)


def shape_expressions(number):
    rng = random.Random(number)
    forms = [("T", "{}"), ("I", "({},)"), ("I", "({} % 101,)"), ("B", "({},)")]
    forms.append(("T", "tuple(item % 101 for item in {})"))
    for _ in range(OUTPUTS):
        kind, form = rng.choice(forms)
        yield [form.format(text) for text in expression(rng, kind, rng.choice((1, 2, 2, 3)))]


def spec(number):
    shapes = (text for text, _ in shape_expressions(number))
    outputs = {f"o{n}": dict(dtype="bool", optional=True, shape=s) for n, s in enumerate(shapes)}
    return SPEC.format(number=number, lets=json.dumps(LETS), outputs=json.dumps(outputs))


@pytest.fixture(scope="module")
def library():
    return Library({f"random{number}": spec(number) for number in range(OPS)})


def each(operation, a, b):
    a = a if isinstance(a, tuple) else (a,) * len(b)
    b = b if isinstance(b, tuple) else (b,) * len(a)
    return tuple(operation(*pair) for pair in zip(a, b, strict=True))


FUNCTIONS = {
    "operator": operator,
    "each": each,
    "prod": math.prod,
    "floor": math.floor,
    "ceil": math.ceil,
    "ceil_div": lambda a, b: math.ceil(a / b),
    "wrap": lambda i, n: range(n)[i],
    "broadcast": np.broadcast_shapes,
}


def in_plain_python(text, inputs, attrs):
    """The shape, or None if the spec refuses the call."""
    x, y, v, n, parts, b = inputs
    names = dict(x=np.empty(x.shape), y=np.empty(y.shape), v=tuple(v.value), n=n.value)
    names |= dict(parts=[np.empty(part.shape) for part in parts], b=b and np.empty(b.shape))
    for name, let in LETS.items():
        text = text.replace(name, f"({let})")
    try:
        shape = eval(text, {"pads": None} | FUNCTIONS | names | attrs)
    except (ValueError, ZeroDivisionError, IndexError):
        return None
    return shape if len(shape) <= 8 and min(shape, default=0) >= 0 else None


def some_call(rng):
    def tensor():
        return Info(
            "float32", tuple(rng.choices((0, 1, 1, 2, 3, 3), k=rng.choice((0, 1, 2, 2, 3))))
        )

    values = rng.choices(range(-2, 5), k=rng.choice((0, 2, 2, 3)))
    v, n = Info("int32", (len(values),), values), Info("int64", (), rng.randint(-1, 3))
    parts = [tensor() for _ in range(rng.randint(1, 3))]
    attrs = dict(k=rng.randrange(4), flag=rng.random() < 0.5, scale=rng.choice((0.0, 0.75, -2.5)))
    attrs |= {"mode": rng.choice(("up", "down", "flat"))} | rng.choice(({}, {"pads": (1, 2)}))
    return [tensor(), tensor(), v, n, parts, rng.choice((None, tensor()))], attrs


@pytest.mark.parametrize("number", range(OPS))
def test_random_expressions(library, number):
    rng, accepted = random.Random(number), 0
    for output, (text, python) in enumerate(shape_expressions(number)):
        # C may meet either of two errors first.
        options = {"outputs": (f"o{output}",), "same_message": False}
        for _ in range(8):
            inputs, attrs = some_call(rng)
            truth = in_plain_python(python, inputs, attrs)
            found = outcome(library.shape, f"Random{number}", *inputs, **options, **attrs)
            told = (text, inputs, attrs)
            assert isinstance(found, ValueError) if truth is None else found == truth, told
            accepted += truth is not None
            for rate in (0.15, 0.5):
                vague = [hidden(rng, entry, rate) for entry in inputs]
                known = outcome(library.shape, f"Random{number}", *vague, **options, **attrs)
                assert truth is None or allows(known, truth), (*told, vague)
    assert accepted > 2 * OUTPUTS
