"""The generated Python functions: what they take, give and raise."""

import gc
import inspect
import pickle
import pydoc
import sys
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import ml_dtypes
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from support import ROOT, build_library, project_of, run

SPECS = ROOT / "tests/specs/binding"
AWKWARD_TEXT = 'Ends */ """ %s {{ x }} \\n \\ | é "'


@pytest.fixture(scope="module")
def lib():
    paths = SPECS.rglob("*.yaml")
    specs = {path.relative_to(SPECS): path.read_text(encoding="utf-8") for path in paths}
    return build_library(specs, "bindlib", isas="baseline", optimise="-O1")


def f32(*values):
    return np.array(values, np.float32)


def i32(*values):
    return np.array(values, np.int32)


def assert_same(actual, expected):
    assert type(actual) is np.ndarray
    assert_array_equal(actual, expected, strict=True)


def python(lib, program, *options, **env):
    env["PYTHONPATH"] = str(project_of(lib).generated)
    return run(sys.executable, *options, "-c", program, env=env).strip()


def with_layout(layout, values):
    """An array of the same values, laid out oddly."""
    if layout == "transposed":
        array = np.empty(values.shape[::-1], values.dtype).T
    elif layout == "sliced":
        array = np.empty([2 * size for size in values.shape], values.dtype)[::2, ::2]
    elif layout == "reversed":
        array = np.empty_like(values)[::-1, ::-1]
    elif layout == "unaligned":
        array = np.empty(values.nbytes + 1, np.uint8)[1:].view(values.dtype).reshape(values.shape)
    elif layout == "field":
        array = np.empty(values.shape, [("value", values.dtype), ("pad", np.uint8)])["value"]
    else:
        array = np.empty(values.shape, values.dtype.newbyteorder())
    array[...] = values
    return array


@pytest.mark.parametrize("shape", [(3, 5), (130, 70)])
@pytest.mark.parametrize(
    "layout", ["transposed", "sliced", "reversed", "unaligned", "field", "big-endian"]
)
def test_any_layout_is_read_and_written(lib, layout, shape):
    x = np.arange(np.prod(shape), dtype=np.float32).reshape(shape)
    odd, out = with_layout(layout, x), with_layout(layout, 0 * x)
    assert_same(lib.add(odd, x), 2 * x)
    assert lib.add(x, odd, out=out) is out
    assert_array_equal(out, 2 * x)
    assert lib.bump(odd) is None
    assert_array_equal(odd, x + 1)


def test_read_only_arrays_and_subclasses(lib):
    x = f32(1, 2)
    assert_same(lib.add(np.broadcast_to(x, (3, 2)), x), np.tile(2 * x, (3, 1)))
    assert_same(lib.add(x.view(np.recarray), x), 2 * x)
    assert_same(lib.add(np.ones(1, np.longlong), np.ones(1, np.int64)), np.array([2]))


def test_bfloat16(lib):
    x = np.array([1, 2.5], ml_dtypes.bfloat16)
    assert_same(lib.add(x, 1), x + x.dtype.type(1))
    program = "import sys, bindlib; bindlib.add(1, 2.5); print('ml_dtypes' in sys.modules)"
    program += "; print(bindlib.fill(shape=[], to='bfloat16').dtype)"
    assert python(lib, program) == "False\nbfloat16"


@pytest.mark.parametrize(
    ("x", "y", "expected"),
    [
        (f32(1), 3, f32(4)),
        (0.5, f32(1), f32(1.5)),
        (f32(1), [[1], [2.5]], f32([2], [3.5])),
        (f32(1), 10**30, f32(1e30)),
        (i32(1), True, i32(2)),
        (i32(1), range(2), i32(1, 2)),
        (i32(1), [], i32()),
        (np.uint8(1), 254, np.array(255, np.uint8)),
        ([np.float32(1)], [np.float32(2)], f32(3)),
        (1, 2, np.array(3)),
        (1, 2.5, np.array(3.5)),
        (memoryview(f32(1)), 1, f32(2)),
    ],
)
def test_scalars_and_lists_take_their_partners_dtype(lib, x, y, expected):
    assert_same(lib.add(x, y), expected)


def test_lists_take_a_dtype_that_the_op_has(lib):
    assert_same(lib.take(f32(5, 6), [1, 0]), f32(6, 5))
    assert_same(lib.take([5, 6], []), np.array([], np.float64))
    assert_same(lib.divide([7], [2])[0], i32(3))
    assert_same(lib.nn.copies([[1], f32(2)])[0], f32(1))


MASKED = np.ma.masked_array(f32(1), [True])
READ_ONLY = np.broadcast_to(f32(1), (1,))
BAD_CALLS = [
    ("add(i32(1), 2.0)", TypeError, "float"),
    ("add(f32(1), 1j)", TypeError, "complex"),
    ("add(f32(1), np.float64(1))", TypeError, "float64"),
    ("take(f32(1), [0.0])", TypeError, "float"),
    ("add(np.uint8(1), 256)", ValueError, "y.*uint8"),
    ("add(np.uint8(1), [np.int64(-1)])", ValueError, "y.*uint8"),
    ("add(1, [1, 2**63])", ValueError, "y.*int64"),
    ("add(1, 2**64)", ValueError, "y.*int64"),
    ("add(1.0, 10**400)", ValueError, "y.*float64"),
    ("add(1, [[1], [1, 2]])", ValueError, "y"),
    ("add(1, 'a')", TypeError, "y"),
    ("add(1, [None])", TypeError, "y"),
    ("add(1, object())", TypeError, "y"),
    ("add(np.ones(1, 'M8[s]'), 1)", TypeError, "x has dtype"),
    ("add(MASKED, 1)", TypeError, "x is a masked"),
    ("add(np.ones([1] * 9), 1)", ValueError, "rank 9"),
    ("add(f32(1, 2), f32(1, 2, 3))", ValueError, "broadcast"),
    ("add(1)", TypeError, "y is missing"),
    ("add(1, None)", TypeError, "y is missing"),
    ("add(1, 2, 3)", TypeError, "at most 2"),
    ("add(1, 2, x=3)", TypeError, "given twice"),
    ("add(1, 2, z=3)", TypeError, "'z'"),
    ("add(f32(1), 1, out=[[0]])", TypeError, "must be an array"),
    ("add(f32(1), 1, out=MASKED)", TypeError, "masked"),
    ("add(f32(1), 1, out=READ_ONLY)", ValueError, "read-only"),
    ("bump([1.0])", TypeError, "must be an array"),
    ("bump(READ_ONLY)", ValueError, "read-only"),
    ("take(f32(1), [1])", IndexError, "indices"),
    ("divide([1], [0])", ZeroDivisionError, ""),
    ("divide([1], [1], out=i32(0))", TypeError, "tuple of 2"),
    ("divide([1], [1], out=[i32(0)])", ValueError, "2, found 1"),
    ("divide([1], [1], outputs='negated')", TypeError, "tuple of names"),
    ("divide([1], [1], outputs=['nope'])", ValueError, "no output 'nope'"),
    ("divide([1], [1], outputs=['negated'] * 2)", ValueError, "twice"),
    ("nn.copies(f32(1))", TypeError, "list or tuple"),
    ("nn.copies([f32(1), None])", TypeError, "parts"),
    ("nn.copies([f32(1)], out=f32(0))", TypeError, "tuple of arrays"),
    ("nn.copies([f32(1)], out=[])", ValueError, "1 tensors"),
    ("fill()", TypeError, "shape"),
    ("fill(shape=3)", ValueError, "shape"),
    ("fill(shape=[1.0])", ValueError, "shape"),
    ("fill(shape=[], offset=2**63)", ValueError, "offset"),
    ("fill(shape=[], scale='1')", ValueError, "scale"),
    ("fill(shape=[], scale=None)", ValueError, "scale"),
    ("fill(shape=[], twice=2)", ValueError, "twice"),
    ("fill(shape=[], mode='times')", ValueError, "mode"),
    ("fill(shape=[], mode='plus\\0')", ValueError, "mode"),
    ("fill(shape=[], to=np.int8)", ValueError, "to"),
    ("fill(shape=[], to=None)", ValueError, "to"),
    ("fill(shape=[2**40, 64])", MemoryError, ""),
    ("fill(shape=[2**62, 2**62])", (MemoryError, ValueError), ""),
    ("testing.function('ShapeOnly')(1, [1])", TypeError, "inference only"),
]


@pytest.mark.parametrize(("call", "error", "words"), BAD_CALLS)
def test_a_bad_call_names_the_op_and_the_fault(lib, call, error, words):
    with pytest.raises(error, match=rf"^[\w.]+: .*{words}"):
        eval(f"lib.{call}", globals(), {"lib": lib})


def test_inputs_by_name_and_optional_inputs(lib):
    assert_same(lib.add(y=f32(1), x=2), f32(3))
    x = f32(1)
    lib.bump(x, None)
    lib.bump(x, by=10)
    assert_same(x, f32(12))


def test_attrs(lib):
    assert_same(lib.fill(shape=()), np.array(1, np.float32))
    attrs = {"terms": np.array([1, 2]), "scale": 2, "offset": np.int8(3), "twice": np.True_}
    for to in ("int32", np.int32, np.dtype("int32")):
        assert_same(lib.fill(shape=i32(2), to=to, mode="minus", **attrs), i32(-15, -15))
    assert_same(lib.fill(shape=[1], terms=[0.5] * 5000, offset=None), f32(2500))


def test_several_outputs(lib):
    x, y, out = i32(7), i32(2), i32(0)
    assert [a.item() for a in lib.divide(x, y)] == [3, 1]
    assert [a.item() for a in lib.divide(x, y, outputs=("negated", "quotient"))] == [-7, 3]
    assert lib.divide(x, y, outputs=()) == ()
    assert lib.divide(x, y, out=[None, out])[1] is out and out == 1
    assert lib.divide(x, y, outputs=["negated"], out=out)[0] is out and out == -7


@pytest.mark.parametrize("count", [1, 8, 9, 3000])
def test_variadic_inputs_and_outputs(lib, count):
    parts = [np.full(k % 3, k, np.float32) for k in range(count)]
    out = [np.empty_like(part) for part in parts]
    fresh, given = lib.nn.copies(parts), lib.nn.copies(parts, out=out)
    assert type(fresh) is type(given) is tuple
    for part, a, b, target in zip(parts, fresh, given, out, strict=True):
        assert a.tolist() == b.tolist() == part.tolist() and b is target


@pytest.mark.parametrize(
    ("bad", "error"),
    [(f32(0), TypeError), (i32(0, 0), ValueError), (np.broadcast_to(i32(0), 1), ValueError)],
)
def test_a_bad_out_leaves_everything_unwritten(lib, bad, error):
    good = i32(0)
    with pytest.raises(error):
        lib.divide([7], [2], out=(good, bad))
    assert not good.any() and not bad.any()


def test_out_may_overlap_an_input(lib):
    x = np.arange(100, dtype=np.float32)
    expected = x[:-1] + x[:0:-1]
    assert_same(lib.add(x[:-1], x[:0:-1], out=(x[1:],)), expected)


def test_large_outputs_are_ordinary_arrays_on_reused_memory(lib):
    x = np.ones(1 << 20, np.float32)
    address = lib.add(x, x).ctypes.data
    y = lib.add(x, x)
    assert y.ctypes.data == address and y.flags.owndata
    y.resize(1 << 21, refcheck=False)
    assert y.sum() == 2 << 20
    assert np._core.multiarray.get_handler_name() == "default_allocator"
    lib.release_buffers()


def test_large_work_lets_other_threads_run(lib):
    x, ran, go = np.ones(1 << 22, np.float32), [], threading.Event()
    other = threading.Thread(target=lambda: ran.append(go.wait()))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        other.start()
        go.set()
        assert any(lib.add(x, x) is not None and ran for _ in range(500))
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_calls_from_many_threads(lib):
    def work(k):
        x = np.full(100 << k % 12, k, np.float32)
        with pytest.raises(ZeroDivisionError):
            lib.divide(x.astype(np.int32), np.zeros(x.size, np.int32))
        return (lib.add(x, 1) == k + 1).all()

    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(work, range(200)))


def test_no_call_leaks(lib):
    x = f32(1, 2)
    swapped = x.astype(">f4")
    bad_calls = [(compile(f"lib.{call}", "", "eval"), error) for call, error, _ in BAD_CALLS]

    def round_of_calls():
        lib.add(x, [1, 2], out=swapped)
        lib.nn.copies([x] * 50)
        lib.fill(shape=[2], to=np.float32, terms=x)
        lib.testing.c_infer("nn.Copies", [[lib.infer.TensorInfo("float32", ("n",))] * 20], {})
        for call, error in bad_calls:
            with pytest.raises(error):
                eval(call, globals(), {"lib": lib})

    def use(rounds):
        for _ in range(rounds):
            round_of_calls()
        gc.collect()
        # Python's cache of attribute lookups keeps thousands of names alive.
        getattr(sys, "_clear_internal_caches", sys._clear_type_cache)()
        counts = map(sys.getrefcount, (x, swapped, x.dtype, MASKED, READ_ONLY))
        return tracemalloc.get_traced_memory()[0], list(counts)

    tracemalloc.start()
    try:
        (before, counts), (after, later_counts) = use(50), use(200)
    finally:
        tracemalloc.stop()
    assert after - before < 200 * 24 and later_counts == counts


def test_functions_look_like_functions(lib):
    assert str(inspect.signature(lib.divide)) == "(x, y, *, out=None, outputs=None)"
    assert str(inspect.signature(lib.bump)) == "(x, by=None)"
    assert "add(x, y, *, out=None)\n    Adds `x`" in pydoc.plain(pydoc.render_doc(lib.add))
    assert pickle.loads(pickle.dumps(lib.nn.copies)) is lib.nn.copies
    assert {"add", "nn", "infer", "set_num_threads"} <= set(dir(lib))
    assert not hasattr(lib, "shape_only") and not hasattr(lib.nn, "add")


def test_a_users_names_and_text_stay_as_they_are(lib):
    assert_same(lib.tuple(int=None, doc=[1, 5], float=2, name="a\\b"), f32(1, 2))
    assert lib.tuple.__doc__.startswith(AWKWARD_TEXT)
    with pytest.raises(ValueError) as caught:
        lib.tuple(None, 1)
    assert AWKWARD_TEXT in str(caught.value)


def test_importing_is_lazy_and_inference_needs_no_numpy(lib):
    program = "import sys, bindlib; print([name for name in sys.modules if 'bindlib.' in name])"
    assert python(lib, program) == "['bindlib._lazy']"
    program = "from bindlib.infer import registry; print(registry['Add'].__name__)"
    assert python(lib, program, "-S") == "AddInfer"
    assert python(lib, "from bindlib.nn import copies; print(copies)") == "<bindlib op nn.Copies>"


def test_the_number_of_threads(lib):
    program = "import bindlib; print(bindlib.get_num_threads())"
    assert python(lib, program, BINDLIB_NUM_THREADS="3") == "3"
    lib.set_num_threads(5)
    assert lib.get_num_threads() == 5
    lib.set_num_threads(None)
    with pytest.raises(ValueError):
        lib.set_num_threads(0)


def test_two_libraries_live_in_one_process(lib):
    spec = (SPECS / "shape_only.yaml").read_text().replace("ShapeOnly", "Add")
    other = build_library({"add.yaml": spec}, "otherlib", isas="baseline", optimise="-O0")
    other.set_num_threads(lib.get_num_threads() + 1)
    assert other.get_num_threads() != lib.get_num_threads()
    with pytest.raises(TypeError, match="inference only"):
        other.testing.function("Add")(1, 2)
    assert lib.testing.function("Add")(1, 2) == 3


@pytest.mark.skipif(sys.platform != "linux", reason="reads an ELF file")
def test_the_extension_exports_only_its_entry(lib):
    (path,) = project_of(lib).generated.glob("bindlib/_native*.so")
    symbols = run("nm", "-D", "--defined-only", path)
    assert [line.split()[-1] for line in symbols.splitlines()] == ["PyInit__native"]


def test_c_inference_takes_what_the_python_one_does(lib):
    info = lib.infer.TensorInfo
    for x in (info("float32", ("rows", None, 2)), info("float32", None)):
        for sizes in (info("int64", (9000,), value=[1] * 9000), info("int64", ("k",))):
            expected = lib.infer.registry["ShapeOnly"]().infer(x, sizes)
            assert lib.testing.c_infer("ShapeOnly", [x, sizes], {}) == expected


def test_a_cuda_library_replaces_the_kernel(lib, tmp_path):
    source = tmp_path / "stand_in.c"
    source.write_text("""
        #include <stdio.h>
        #include "ops_api.h"
        ops_status ops_cuda_round_trip(const char *name, ops_call *call) {
          sprintf(call->message, "%s got %d inputs", name, call->input_count);
          return OPS_DEVICE_ERROR;
        }
    """)
    include = project_of(lib).generated / "include"
    run("cc", "-shared", "-fPIC", "-I", include, source, "-o", tmp_path / "stand_in.so")
    with pytest.raises(RuntimeError, match="Add got 2 inputs"):
        lib.testing.function("Add", cuda_library=tmp_path / "stand_in.so")(1, 2)
    with pytest.raises(OSError, match="cannot load"):
        lib.testing.function("Add", cuda_library=tmp_path / "none.so")
