"""The scalar arithmetic of kernels agrees with NumPy and Python, as C and as C++."""

import ctypes
import itertools
import math
import re
import shutil
from fractions import Fraction

import ml_dtypes
import numpy as np
import pytest
from c_builds import CC, CXX, DRIVERS, FLAGS, ISAS, is_gcc, require, run
from numpy.testing import assert_allclose, assert_array_equal

pytestmark = pytest.mark.filterwarnings("ignore")

INTEGERS = {
    f"{sign}{8 * size}": np.dtype(f"{sign}{size}") for sign in "iu" for size in (1, 2, 4, 8)
}
HALVES = {"f16": np.dtype("f2"), "bf16": np.dtype(ml_dtypes.bfloat16)}
FLOATS = {"f32": np.dtype("f4"), "f64": np.dtype("f8")}
COMPLEX = {"c64": np.dtype("c8"), "c128": np.dtype("c16")}
COMPUTING = {"b8": np.dtype("?"), **INTEGERS, **FLOATS, **COMPLEX}
TYPES = {**COMPUTING, **HALVES}

UNDEFINED = ["-O0", "-fno-wrapv", "-fsanitize=undefined,float-cast-overflow"]
BUILDS = {
    "avx2": [CC, "-std=c11", *FLAGS, *ISAS.get("avx2", [])],
    "checked": [CC, "-std=c11", *FLAGS, *UNDEFINED],
    "c++": [CXX, "-xc++", "-std=c++17", *FLAGS, *UNDEFINED],
}


class Loops:
    def __init__(self, path):
        self.path = path
        self.library = ctypes.CDLL(str(path))

    def call(self, name, *arguments):
        words = [a.ctypes.data if isinstance(a, np.ndarray) else a for a in arguments]
        getattr(self.library, name)(*map(ctypes.c_int64, words))

    def __call__(self, name, dtype, a, b=None):
        out = np.empty(len(a), dtype)
        self.call(name, len(a), out, a, a if b is None else b)
        return out


@pytest.fixture(scope="module", params=BUILDS)
def built(request, tmp_path_factory):
    command = BUILDS[request.param]
    path = tmp_path_factory.mktemp("scalars") / "loops.so"
    if request.param == "avx2":
        require("avx2")
        if is_gcc():
            command = [
                *command,
                "-fno-tree-loop-distribute-patterns",
                f"-fdump-tree-vect-optimized={path}.report",
            ]
    if not is_gcc():  # clang does not link its sanitizer into a shared library.
        command = [*command, "-fno-sanitize=all"]
    run(*command, "-shared", "-fPIC", DRIVERS / "scalar_loops.c", "-o", path, "-lm")
    return Loops(path)


@pytest.fixture
def loops(built, capfd):
    yield built
    assert "runtime error" not in capfd.readouterr().err


def samples(name, count=300):
    """Edges, then values of every size."""
    dtype, random = TYPES[name], np.random.default_rng(1)
    if name == "b8":
        return np.array([False, True])
    if name in COMPLEX:
        parts = np.array([0, 1, -1, 0.5, -2.5, 3, 300.25, np.nan, np.inf], dtype.char.lower())
        return np.array(list(itertools.product(parts, parts))).view(dtype).ravel()
    bits = random.integers(0, 256, count * dtype.itemsize, np.uint8).view(dtype)
    if name in INTEGERS:
        edges = [
            s * 2**p + d for s in (1, -1) for p in (0, 3, 7, 15, 31, 50, 63) for d in (-1, 0, 1)
        ]
        edges = np.array([edge % 2**64 for edge in edges], np.uint64).astype(dtype)
        shifts = random.integers(0, 8 * dtype.itemsize, count).astype(dtype)
        return np.concatenate([edges, bits >> shifts])
    edges = [0, 0.1, 0.5, 1, 1.5, 2.5, 3, 6, 1e-30, 1e30, 65519, 65520, np.inf, np.nan]
    edges += [2.0**p + d for p in (7, 8, 15, 16, 31, 32, 63, 64) for d in (-1, -0.5, 0)]
    middling = random.normal(size=count) * 10.0 ** random.integers(-8, 12, count)
    return np.concatenate([np.array([*edges, *np.negative(edges), *middling]).astype(dtype), bits])


def pairs(a, b=None):
    return [grid.ravel() for grid in np.meshgrid(samples(a, 60), samples(b or a, 60))]


def assert_same(actual, expected, what=""):
    """Equal, with the same signs of zero."""
    if actual.dtype in HALVES.values():
        actual, expected = actual.astype("f4"), expected.astype("f4")
    assert_array_equal(actual, expected, what)
    if actual.dtype.kind == "f":
        assert_array_equal(np.signbit(actual[actual == 0]), np.signbit(expected[actual == 0]), what)


def rounded_once(value, dtype):
    if not math.isfinite(value) or value == 0:
        return value
    info, exact = ml_dtypes.finfo(dtype), Fraction(value)
    exponent = abs(value).bit_length() if isinstance(value, int) else math.frexp(value)[1]
    unit = Fraction(2) ** (max(exponent - 1, info.minexp) - info.nmant)
    size = round(abs(exact) / unit) * unit
    return math.copysign(math.inf if size > float(info.max) else size, value)


def cast(values, to):
    dtype = TYPES[to]
    if values.dtype in HALVES.values():
        values = values.astype("f4")
    if to == "b8" or to in COMPLEX:
        return values.astype(dtype)
    values = values.real
    if to in HALVES:
        return np.array(
            [
                rounded_once(value + 0 if value is True else value, dtype)
                for value in values.tolist()
            ],
            "f8",
        ).astype(dtype)
    if to in INTEGERS and values.dtype.kind == "f":
        low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
        return np.array(
            [int(min(max(v, low), high)) if v == v else 0 for v in values.tolist()], dtype
        )
    return values.astype(dtype)


def test_casts(loops):
    for source, to in itertools.product(TYPES, TYPES):
        values = samples(source, 100)
        name = f"cast_{to}_{source}"
        assert_same(loops(name, TYPES[to], values), cast(values, to), name)


def test_a_stray_byte_is_true(loops):
    assert loops("cast_i32_b8", "i4", np.array([0, 1, 2, 255], "u1")).tolist() == [0, 1, 1, 1]


@pytest.mark.parametrize("half", HALVES)
def test_every_half_widens_and_every_tie_rounds_to_even(loops, half):
    dtype = HALVES[half]
    every = np.arange(2**16, dtype="u2").view(dtype)
    assert_same(loops(f"cast_f32_{half}", "f4", every), every.astype("f4"))
    assert loops(f"cast_{half}_{half}", dtype, every).tobytes() == every.tobytes()
    finite = every[: 2**15][np.isfinite(every[: 2**15])]
    below, above = finite[:-1], finite[1:]
    even = np.where(below.view("u2") % 2, above, below)
    for source, wide in FLOATS.items():
        ties = ((below.astype("f8") + above.astype("f8")) / 2).astype(wide)
        for values, expected in [
            (ties, even),
            (np.nextafter(ties, wide.type(0)), below),
            (np.nextafter(ties, wide.type(np.inf)), above),
        ]:
            assert_same(loops(f"cast_{half}_{source}", dtype, values), expected)


def test_long_integers_round_to_a_half_once(loops):
    near_ties = [2**p + 2 ** (p - 8) * k + d for p in (30, 62) for k in (1, 3) for d in (-1, 0, 1)]
    for source, signs in [("i64", (1, -1)), ("u64", (1, 2))]:
        values = np.array([sign * n for n in near_ties for sign in signs], TYPES[source])
        assert_same(loops(f"cast_bf16_{source}", TYPES["bf16"], values), cast(values, "bf16"))


def test_comparisons(loops):
    cases = [("i32", "i32"), ("f32", "f32"), ("u64", "i64"), ("i64", "u64")]
    for name in ("b8", "i8", "u32", "f64", "c64"):
        cases += [(name, "i32"), (name, "u64"), (name, "f32"), ("i64", name)]
    for names in cases:
        a, b = pairs(*names)
        inexact = [v.dtype for v in (a, b) if v.dtype.kind in "fc"]
        both = np.result_type(*inexact) if inexact else object
        x, y = a.astype(both), b.astype(both)
        assert_array_equal(loops("equal_{}_{}".format(*names), "?", a, b), x == y, str(names))
        if "c64" not in names:
            assert_array_equal(loops("less_{}_{}".format(*names), "?", a, b), x < y, str(names))


def test_exact_functions_of_one_value(loops):
    for name, dtype in {**INTEGERS, **FLOATS}.items():
        values = samples(name)
        functions = ["abs", "sign", "isnan", "isinf", "isfinite"]
        functions += ["floor", "ceil", "trunc", "rint", "sqrt"] if name in FLOATS else ["invert"]
        for function in functions:
            expected = getattr(np, function)(values)
            assert_same(loops(f"{function}_{name}", expected.dtype, values), expected, function)
        limits = np.empty(2, dtype)
        loops.call(f"limits_{name}", limits)
        ends = (-np.inf, np.inf) if name in FLOATS else (np.iinfo(dtype).min, np.iinfo(dtype).max)
        assert tuple(limits) == ends
    assert loops("invert_b8", "u1", np.array([0, 1, 2], "u1")).tolist() == [1, 0, 0]


def test_extremes_and_order(loops):
    for name, dtype in COMPUTING.items():
        a, b = pairs(name)
        assert_array_equal(loops(f"minimum_{name}", dtype, a, b), np.minimum(a, b))
        assert_array_equal(loops(f"maximum_{name}", dtype, a, b), np.maximum(a, b))
        if name in COMPLEX:
            a = a[a == a]
        else:
            assert_array_equal(loops(f"beats_max_{name}", "?", b, a), np.argmax([a, b], 0))
            assert_array_equal(loops(f"beats_min_{name}", "?", b, a), np.argmin([a, b], 0))
        for count in (0, 1, 2, 3, 8, 1000):
            values = np.random.default_rng(count).choice(a, count)
            order, spare = np.empty((2, count), "i8")
            loops.call(f"argsort_{name}", count, order, values, spare)
            assert_array_equal(order, np.argsort(values, kind="stable"))


def test_negative_zero_is_the_lesser_in_either_order(loops):
    zeros = np.tile(np.array([-0.0, 0.0], "f4"), 67)
    assert np.signbit(loops("minimum_f32", "f4", zeros, -zeros)).all()
    assert not np.signbit(loops("maximum_f32", "f4", zeros, -zeros)).any()


def assert_fast_form_agrees(loops, function, name, a, b):
    easy = loops(f"{function}_is_easy_{name}", "?", a, b)
    fast = loops(f"{function}_fast_{name}", a.dtype, a, b)
    assert_same(fast[easy], loops(f"{function}_{name}", a.dtype, a, b)[easy], function + name)
    return easy


def test_division(loops):
    for name, dtype in {**INTEGERS, **FLOATS}.items():
        a, b = pairs(name)
        for function, reference in [
            ("floor_div", np.floor_divide),
            ("mod", np.mod),
            ("fmod", np.fmod),
        ]:
            assert_same(loops(f"{function}_{name}", dtype, a, b), reference(a, b), function + name)
            easy = assert_fast_form_agrees(loops, function, name, a, b)
            if name in INTEGERS:
                assert easy.mean() == 1 if dtype.itemsize < 8 else easy.mean() > 0.3
        ceiling = a // b + (a % b != 0) if name in INTEGERS else -(-a // b)
        assert_same(loops(f"ceil_div_{name}", dtype, a, b), ceiling, name)


def test_whole_powers_and_shifts(loops):
    for name, dtype in INTEGERS.items():
        a, b = pairs(name)
        assert_fast_form_agrees(loops, "power", name, a, b)
        assert_array_equal(loops(f"power_{name}", dtype, a, b)[b >= 0], a[b >= 0] ** b[b >= 0])
        counts = np.resize([*range(-2, 67), 2**32, -(2**63)], len(a))
        capped = np.where((counts < 0) | (counts > 64), 64, counts).astype(dtype)
        assert_array_equal(loops(f"shift_left_{name}", dtype, a, counts), a << capped)
        assert_array_equal(loops(f"shift_right_{name}", dtype, a, counts), a >> capped)


def test_inexact_functions(loops):
    for name, dtype in {**FLOATS, **COMPLEX}.items():
        values = samples(name)
        values = values[np.abs(values) < 80]
        close = {"rtol": 8 * np.finfo(dtype).eps, "atol": np.finfo(dtype).tiny}
        for function in ("sqrt", "exp", "log", "abs", "sign"):
            expected = getattr(np, function)(values)
            assert_allclose(loops(f"{function}_{name}", expected.dtype, values), expected, **close)
    a, b = (values.astype("c8") for values in pairs("c64"))
    keep = (np.abs(a) < 9) & (np.abs(b) < 9) & (b != 0)
    a, b = a[keep], b[keep]
    assert_allclose(loops("times_c64", "c8", a, b), a * b, rtol=1e-6)
    assert_allclose(loops("over_c64", "c8", a, b), -a / b, rtol=1e-6)
    assert_allclose(loops("power_c64", "c8", a, b), a**b, rtol=1e-5)


def test_totals(loops):
    def total(name, terms):
        return loops(f"total_{name}", TYPES[name], np.array(terms, TYPES[name]))[0]

    assert total("f32", [2**24] + [1] * 1000) == 2**24 + 1000
    assert total("f64", [2**53] + [1] * 1000) == 2**53 + 1000
    assert total("c128", [2**53 * 1j] + [1 + 1j] * 1000) == 1000 + (2**53 + 1000) * 1j
    assert total("f64", [1, np.inf, 1, 1]) == np.inf
    assert np.isnan(total("f64", [np.inf, 1, -np.inf]))
    assert total("i64", [2**63 - 1, 0, 1]) == -(2**63)


def test_index_helpers(loops):
    most, out = 2**63 - 1, np.empty(5, "i8")
    for a, b, c in itertools.product([-most - 1, -7, -1, 0, 1, 2, 7, 2**32, most], repeat=3):
        loops.call("indices", out, a, b, c)
        assert out[0] == (min(max(0, -((a - b) // c)), most) if c else 0)
        assert out[3] == (0 <= a < b)
        if b >= 0:
            assert not c or out[1] == slice(a, None, c).indices(b)[0]
            assert a < 0 or out[2] == min(a * b, most)
            assert out[4] == (a + b if a < 0 else a)


def test_loops_vectorise(built):
    report = built.path.with_suffix(".so.report")
    if not report.exists():
        pytest.skip("promised only by gcc with AVX2")
    sections = report.read_text().split(";; Function ")[1:]
    scalar = {text.split()[0] for text in sections if "loop vectorized" not in text}
    excused = [
        r".*_c(64|128)|.*_c(64|128)_.*",
        r"(less|equal)_b8_f32",
        r"(limits|argsort|total)_.*|indices",
        r"power_[biu]\d+|(power|floor_div|mod|fmod|ceil_div)_([iu]64|f32|f64)",  # Not the fast forms.
        r"(cast|less|equal)_([iu]64_b?f\d+|b?f\d+_[iu]64)",  # Only AVX-512 converts these.
    ]
    assert len(sections) > 500
    assert not {name for name in scalar if not re.fullmatch("|".join(excused), name)}


@pytest.mark.skipif(not shutil.which("nvcc"), reason="there is no nvcc")
def test_it_compiles_for_a_device(tmp_path):
    source = tmp_path / "loops.cu"
    text = (DRIVERS / "scalar_loops.c").read_text()
    source.write_text(text.replace('extern "C"', "__global__").replace('_Pragma("omp simd")', ""))
    includes = [flag for flag in FLAGS if flag.startswith("-I")]
    run("nvcc", "-ptx", "-Werror=all-warnings", *includes, source, "-o", tmp_path / "loops.ptx")
