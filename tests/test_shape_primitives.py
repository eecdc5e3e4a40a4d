"""Each primitive gives the same in Python and C, is exact on known values and never wrong."""

import ctypes
import importlib
import itertools
import math
import operator
import random

import inference_c as c
import numpy as np
import pytest
from inference_support import Library, allows

Value = c.struct(head=ctypes.c_uint64, payload=c.i64)
UNKNOWN, INT, FLOAT, SYMBOL = range(4)
MIN, MAX = -(2**63), 2**63 - 1
INTS = [MIN, MIN + 1, -(2**32), -3037000500, -7, -2, -1, 0, 1, 2, 3, 7, 62, 63, 64, 65]
INTS += [2**31, 3037000499, 3037000500, 2**53 + 1, 2**62, MAX]
FLOATS = [-math.inf, -(2.0**63), -1e200, -7.0, -2.5, -1.0, -0.0, 0.0, 0.1, 1.0, 3.0, 2.0**53]
FLOATS += [2.0**63, 1e300, math.inf, math.nan]
VAGUE = [None, "s0", "s6", "s7"]


def int_power(a, b):
    if b < 0 or (abs(a) > 1 and b > 64):
        raise ValueError
    return a**b


ARITHMETIC = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "floor_div": operator.floordiv,
    "mod": operator.mod,
    "power": int_power,
    "div": lambda a, b: float(a) / float(b),
}
WHOLE = {
    "ceil_div": lambda a, b: (a + b - (1 if b > 0 else -1)) // b,
    "wrap": lambda i, n: range(n)[i],
    "bit_and": operator.and_,
    "bit_or": operator.or_,
    "bit_xor": operator.xor,
    "shift_left": lambda a, b: a << min(b, 200),
    "shift_right": operator.rshift,
}
COMPARISONS = {name: getattr(operator, name) for name in ("lt", "le", "gt", "ge")}
COMPARISONS["equal"] = operator.eq
UNARY = {"absolute": abs, "floor": math.floor, "ceil": math.ceil, "to_int": int, "to_float": float}
UNARY["negate"] = operator.not_
BINARY = ARITHMETIC | WHOLE | COMPARISONS


class Failed(str):
    """The message of a ValueError."""


def plain(value):
    if isinstance(value, tuple | range):
        return tuple(map(plain, value))
    return int(value) if isinstance(value, bool) else value


class Primitives:
    def __init__(self):
        library = Library({})
        self.c = library.c
        self.python = importlib.import_module(f"{library.name}.infer._primitives")
        self.c.shim_begin.restype = ctypes.c_void_p
        self.c.shim_count.restype = c.i64

    def function(self, name):
        function = getattr(self.c, f"shim_{name}", None) or getattr(self.c, f"opsi_{name}")
        function.restype = Value
        return function

    def encode(self, frame, value):
        if isinstance(value, bytes):
            return value
        if isinstance(value, range):
            bounds = [Value(INT, n) for n in (value.start, value.stop, value.step)]
            return self.function("span")(frame, *bounds)
        if isinstance(value, tuple):
            items = c.array(Value, [self.encode(frame, item) for item in value])
            return self.function("pack")(frame, c.i64(len(value)), items)
        if isinstance(value, float):
            return Value(FLOAT, c.float_bits(value))
        if isinstance(value, str):
            return Value(SYMBOL, c.encode_dim(value))
        return Value() if value is None else Value(INT, value)

    def decode(self, value):
        if (count := self.c.shim_count(value)) >= 0:
            return tuple(self.decode(self.function("item")(value, c.i64(i))) for i in range(count))
        if value.head == FLOAT:
            return float(np.int64(value.payload).view(np.float64))
        if value.head == SYMBOL:
            return c.decode_dim(value.payload)
        return None if value.head == UNKNOWN else value.payload

    def __call__(self, name, *arguments):
        """What both give. Bytes stand for text in a message."""
        try:
            given = [a.decode() if isinstance(a, bytes) else a for a in arguments]
            expected = plain(getattr(self.python, name)(*given))
        except self.python.core.RuleError as error:
            expected = Failed(f"Op: {error}")
        call = c.Call()
        frame = ctypes.c_void_p(self.c.shim_begin(ctypes.byref(call.raw)))
        found = self.function(name)(frame, *(self.encode(frame, a) for a in arguments))
        found = Failed(call.message) if self.c.shim_status() else self.decode(found)
        assert repr(found) == repr(expected), (name, arguments)
        return expected


@pytest.fixture(scope="module")
def primitive():
    return Primitives()


def assert_exact(found, oracle, *arguments):
    try:
        expected = plain(oracle(*arguments))
    except (ArithmeticError, ValueError, IndexError):
        expected = Failed()
    if isinstance(expected, Failed) or (isinstance(expected, int) and not MIN <= expected <= MAX):
        assert isinstance(found, Failed), arguments
    else:
        assert repr(found) == repr(expected), arguments


def assert_never_wrong(primitive, name, vague, concrete):
    """`concrete` is one of the calls that `vague` may turn out to be."""
    truth, known = primitive(name, *concrete), primitive(name, *vague)
    if not isinstance(truth, Failed):
        assert not isinstance(known, Failed) and allows(known, truth), (vague, concrete, known)


def forget(rng, value):
    if rng.random() < 0.15:
        return None
    if isinstance(value, tuple | range):
        return tuple(forget(rng, item) for item in value)
    is_symbol = isinstance(value, int) and value >= 0 and rng.random() < 0.25
    return f"s{2 * value + rng.randrange(2)}" if is_symbol else value


@pytest.mark.parametrize("name", BINARY)
def test_binary_on_ints(primitive, name):
    for a, b in itertools.product(INTS, INTS):
        assert_exact(primitive(name, a, b), BINARY[name], a, b)


@pytest.mark.parametrize("name", ARITHMETIC | COMPARISONS)
def test_binary_on_floats(primitive, name):
    numbers = FLOATS + INTS * (name in COMPARISONS)
    for a, b in itertools.product(numbers, numbers):
        found = primitive(name, a, b)
        if name != "power":
            assert_exact(found, BINARY[name], a, b)
    for a, b in itertools.product(FLOATS, VAGUE if name in COMPARISONS else [None]):
        primitive(name, a, b), primitive(name, b, a)


@pytest.mark.parametrize("name", BINARY)
def test_binary_on_unknowns(primitive, name):
    small = range(-2, 5)
    meanings = [(None, n) for n in small] + [("s0", 0), ("s2", 1), ("s6", 3), ("s7", 3)]
    for a, b in itertools.product(meanings + [(n, n) for n in small], repeat=2):
        assert_never_wrong(primitive, name, *zip(a, b, strict=True))


@pytest.mark.parametrize("name", UNARY)
def test_unary(primitive, name):
    for a in INTS + FLOATS:
        assert_exact(primitive(name, a), UNARY[name], a)
    for vague, concrete in ((None, -2), ("s0", 0), ("s6", 3)):
        assert_never_wrong(primitive, name, [vague], [concrete])


def test_a_symbol_survives_what_leaves_it_alone(primitive):
    for name, neutral in dict(add=0, sub=0, mul=1, floor_div=1, ceil_div=1, power=1).items():
        assert primitive(name, "s0", neutral) == "s0"
    assert primitive("add", 0, "s0") == primitive("mul", 1, "s0") == "s0"
    assert primitive("sub", "s0", "s0") == primitive("mul", "s0", 0) == 0
    assert (primitive("ge", "s0", 0), primitive("equal", "s0", -1)) == (1, 0)
    assert primitive("equal", "s0", "s1") is primitive("gt", "s0", 0) is None


def some_tuple(rng):
    if rng.random() < 0.3:
        return range(rng.randint(-3, 3), rng.randint(-5, 5), rng.choice((1, 1, 2, -1, -3)))
    return tuple(rng.choice((0, 1, 1, 2, 3)) for _ in range(rng.randrange(5)))


def some_bound(rng):
    return rng.choice((MIN, MAX)) if rng.random() < 0.15 else rng.randint(-6, 6)


def some_small(rng):
    return rng.randint(-6, 6)


def some_shapes(rng):
    return tuple(some_tuple(rng) for _ in range(rng.randrange(4)))


TUPLES = {
    "at": (operator.getitem, some_tuple, some_bound),
    "part": (lambda t, *s: t[slice(*s)], some_tuple, some_bound, some_bound, some_bound),
    "span": (range, some_small, some_small, some_bound),
    "contains": (operator.contains, some_tuple, some_small),
    "equal": (lambda a, b: tuple(a) == tuple(b), some_tuple, some_tuple),
    "select": (lambda c, a, b: a if c else b, some_small, some_tuple, some_tuple),
    "broadcast": (lambda s: np.broadcast_shapes(*map(tuple, s)), some_shapes),
}


@pytest.mark.parametrize("name", TUPLES)
def test_tuples(primitive, name):
    rng = random.Random(name)
    oracle, *makers = TUPLES[name]
    for _ in range(600):
        arguments = [make(rng) for make in makers]
        assert_exact(primitive(name, *arguments), oracle, *arguments)
        vague = [a if a in (MIN, MAX) else forget(rng, a) for a in arguments]
        assert_never_wrong(primitive, name, vague, arguments)


def test_unify(primitive):
    rng = random.Random(0)
    for _ in range(600):
        shape, other = some_tuple(rng), some_tuple(rng)
        texts = (b"x", b"dims")
        conflicts = isinstance(primitive("unify", shape, other, *texts), Failed)
        assert conflicts == (tuple(shape) != tuple(other))
        a, b = forget(rng, shape), forget(rng, shape)
        merged = primitive("unify", a, b, *texts)
        assert allows(merged, tuple(shape)) and primitive("refine", a, b) == merged
        for told in (a, b):
            assert all(merged[d] == dim for d, dim in enumerate(told or ()) if type(dim) is int)


def test_a_range_is_limited_by_its_length_only(primitive):
    assert primitive("at", range(0, 2**55), -1) == 2**55 - 1
    assert primitive("part", range(MAX, MIN, -(2**62)), -1, MIN, -2) == (MAX - 3 * 2**62, 2**62 - 1)
    assert "too long" in primitive("span", MIN, MAX, 1)
