"""What only the C interface has: layouts, scratch, bad pointers, and the frame that kernels use."""

import ast
import ctypes
import shutil

import inference_c as c
import numpy as np
import pytest
from inference_c import Call, Info
from inference_support import INCLUDES, RUNTIME, STRICT, Library, run

from opsmith import dtypes
from opsmith.shapes.expressions import Expressions
from opsmith.shapes.program import Export

SPECS = {
    "scan": """
        op: Scan
        dtypes: {S: [bool, integer, float], I: integer}
        attrs: {limit: {type: int, default: 100}}
        inputs:
          order: {dtype: S, sorted: true, optional: true}
          picks: {dtype: I, index_into: limit, variadic: true, optional: true}
        outputs: {y: {dtype: bool, shape: []}}
    """,
    "long": """
        op: Long
        inputs:
          ids: {dtype: int32, shape: [n], value_dependent: true}
          parts: {dtype: float32, shape: "(_, *rest)", variadic: true}
        let: {wide: "broadcast(*(part.shape[1:] for part in parts))"}
        checks:
          - all(ids >= 0) and all(ids < 2 * n)
          - all(a <= b for a, b in zip(ids, ids[1:]))
          - all(part.shape[1:] + 0 == wide for part in parts)
        outputs:
          y:
            dtype: bool
            shape: (max(i for i in ids if i % 2), sum(p.shape[0] for p in parts), *wide, len(ids))
          z: {dtype: bool, shape: "(len(ids * 2),)", optional: true}
          w: {dtype: bool, shape: "tuple(1 for _ in range(ids[-1] << 20))", optional: true}
    """,
    "handed": """
        op: Handed
        dtypes: [{T: float32}, {T: complex64, infer_only: true}]
        attrs:
          pads: {type: ints, default: null}
          gains: {type: floats, default: [0.5, 2]}
        inputs:
          x: {dtype: T, shape: "(n, *rest)"}
          sizes: {dtype: int16, shape: [_], value_dependent: true}
          b: {dtype: T, shape: [m], optional: true}
        let:
          broken: 1 // (n - 2)
          half: n / 4
          tail: rest
          mixed: (n, 0.5)
          ones: (1, 1) if n else gains
          copied: sizes[::-1]
          padded: pads
          width: m
          scaled: gains * n
        outputs:
          y: {dtype: T, shape: "(sizes[0],)"}
          each: {dtype: T, shape: "tuple((s,) for s in sizes)", variadic: true, optional: true}
    """,
}


def every_let(rules):
    if rules.scope.op.name != "Handed":
        return []
    with rules.scope.nested(frozenset(["pads", "b"])):
        lower = Expressions(rules.scope).lower
        return [Export(name, lower(ast.Name(name)).expr) for name in rules.scope.op.lets]


@pytest.fixture(scope="module")
def ops():
    library = Library(SPECS, every_let)
    library.c.shim_export.restype = ctypes.POINTER(c.Export)
    library.c.shim_pending.restype = library.c.shim_frame.restype = ctypes.c_void_p
    return library


def info(values):
    return Info(values.dtype.name, values.shape, values)


def layouts(values):
    yield values
    yield np.repeat(values, 2)[::2]
    yield values[::-1].copy()[::-1]
    yield np.frombuffer(b"\0" + values.tobytes(), values.dtype, offset=1)
    if len(values) % 2 == 0:
        yield values.reshape(2, 1, -1)
        yield np.asfortranarray(values.reshape(2, -1))


def places(size):
    return sorted({1, size // 2, 63, 64, 65, size - 1} & set(range(1, size)))


SIZES = (2, 63, 64, 65, 66, 128, 129, 200)


@pytest.mark.parametrize("dtype", ["bool", *dtypes.INTEGER, *dtypes.FLOAT])
def test_sorted_finds_the_first_fault_in_any_layout(ops, dtype):
    least, greatest = dtypes.limits(dtype) if dtypes.is_whole(dtype) else (-np.inf, 2.0**-20)
    for size in SIZES:
        for place in places(size):
            rising = np.array([least] * place + [greatest] * (size - place), dtype)
            falling = np.array([greatest] * place + [least] * (size - place), dtype)
            for good, bad in zip(layouts(rising), layouts(falling), strict=True):
                ops.infer("Scan", info(good))
                with pytest.raises(ValueError, match=f"position {place}$"):
                    ops.infer("Scan", info(bad))


@pytest.mark.parametrize("dtype", dtypes.INTEGER)
def test_index_into_finds_the_first_fault_in_any_layout(ops, dtype):
    least, greatest = dtypes.limits(dtype)
    for size in SIZES:
        good = np.full(size, 99, dtype)
        for place in (0, *places(size)):
            bad = good.copy()
            bad[place:] = (100, greatest, least or 101)[place % 3]
            for clean, faulty in zip(layouts(good), layouts(bad), strict=True):
                with pytest.raises(IndexError, match=f"{bad[place]} at position {place}$"):
                    ops.infer("Scan", None, [info(clean), info(faulty)])
    ops.infer("Scan", None, [info(np.full(99, min(greatest, 2**62), dtype))], limit=2**63 - 1)
    ops.infer("Scan", None, [info(np.zeros(0, dtype))], limit=0)
    for value, limit in ((0, 0), (0, -5), (least or greatest, 2**63 - 1 if least else 1)):
        with pytest.raises(IndexError):
            ops.infer("Scan", None, [info(np.full(99, value, dtype))], limit=limit)


def test_checks_of_values_on_a_device_are_left_pending(ops):
    bad = info(np.array([500, 0], np.int32))
    call = Call([bad, [info(np.zeros(2, np.int32)), bad]], {"limit": 9}, [1])
    call.raw.inputs[0].tensors[0].device = call.raw.inputs[1].tensors[1].device = c.CUDA
    assert ops.status("Scan", call) == ops.status_for_kernel("Scan", call) == c.OK
    first = c.Pending.from_address(ops.c.shim_pending())
    second = c.Pending.from_address(first.next)
    assert (first.input, first.part, first.sorted) == (0, 0, True)
    assert (second.input, second.part, second.sorted, second.limit) == (1, 1, False, 9)
    assert second.next is None
    frame = ctypes.c_void_p(ops.c.shim_frame())
    status = ops.c.ops_frame_check_failed(frame, ctypes.byref(second), c.i64(0), c.i64(500))
    assert status == c.INDEX_ERROR
    assert call.message == "Scan: picks must lie in range(9), but holds 500 at position 0"


def long_inputs(rest=(3, 4)):
    ids = np.arange(100_000, dtype=np.int32)[::-1].copy()[::-1]
    return [info(ids), [Info("float32", (2, *rest))] * 5000]


@pytest.mark.parametrize("rest", [(3, 4), ("s0", None)])
def test_long_inputs_need_no_scratch(ops, rest):
    call = Call(long_inputs(rest), room=[1])
    assert ops.status("Long", call) in (c.OK, c.UNKNOWN)
    assert call.output(0) == (Info("bool", (99_999, 10_000, *rest, 100_000)),)


def test_a_long_tuple_asks_for_scratch_and_an_absurd_one_does_not(ops):
    assert ops.status("Long", Call(long_inputs(), room=[1, 1])) == c.MORE_SCRATCH
    assert ops.shape("Long", *long_inputs(), outputs=["z"]) == (100_000,)
    with pytest.raises(MemoryError, match="too long"):
        ops.infer("Long", *long_inputs(), outputs=["w"])


def handed(x=(2, 5, 6), dtype="float32", room=(1,), **options):
    x = info(np.zeros(x, dtype))
    return Call([x, info(np.array([3, 4], np.int16))], room=room, **options)


def test_exports(ops):
    call = handed()
    assert (ops.status_for_kernel("Handed", call), call.message) == (c.OK, "")
    found = {name: ops.c.shim_export(n)[0] for n, name in enumerate(ops.ops["Handed"].lets)}
    assert [name for name, export in found.items() if export.failed] == ["broken"]
    assert (found["half"].real, found["width"].integer, found["padded"].count) == (0.5, 0, 0)
    for name, items in {"tail": [5, 6], "copied": [4, 3]}.items():
        assert found[name].integers[: found[name].count] == items
    for name, items in {"mixed": [2, 0.5], "ones": [1, 1], "scaled": [1, 4]}.items():
        assert found[name].reals[: found[name].count] == items


def test_a_kernel_needs_a_row_with_a_kernel(ops):
    call = handed(dtype="complex64")
    assert ops.status("Handed", call) == c.OK
    assert ops.status_for_kernel("Handed", call) == c.TYPE_ERROR
    assert call.message.endswith("no kernel, for x complex64; expected x float32")


def test_a_variadic_output_says_how_much_room_it_needs(ops):
    call = handed(room=[1, 1])
    assert (ops.status("Handed", call), call.raw.outputs[1].count) == (c.MORE_OUTPUTS, 2)
    call = handed(room=[1, 5])
    assert ops.status("Handed", call) == c.OK
    assert call.output(1) == (Info("float32", (3,)), Info("float32", (4,)))


def test_aligned_shapes(ops):
    call = handed()
    call.raw.aligned = aligned = (c.Shape * 2)()
    assert ops.status("Handed", call) == c.OK
    assert [shape.dims[: shape.ndim] for shape in aligned] == [[2, 5, 6], [1, 1, 2]]
    call.raw.inputs[0].tensors[0].ndim = -1
    ops.status("Handed", call)
    assert [shape.ndim for shape in aligned] == [-1, -1]


@pytest.mark.parametrize(
    "damage, inference, kernel",
    [
        ("raw.inputs = None", c.TYPE_ERROR, c.TYPE_ERROR),
        ("raw.input_count = -1", c.TYPE_ERROR, c.TYPE_ERROR),
        ("raw.inputs[0].tensors = None", c.TYPE_ERROR, c.TYPE_ERROR),
        ("raw.inputs[0].count = 2", c.TYPE_ERROR, c.TYPE_ERROR),
        ("raw.inputs[0].count = -1", c.TYPE_ERROR, c.TYPE_ERROR),
        ("x.lanes = 2", c.TYPE_ERROR, c.TYPE_ERROR),
        ("x.code = 200", c.TYPE_ERROR, c.TYPE_ERROR),
        ("x.shape = None", c.VALUE_ERROR, c.VALUE_ERROR),
        ("x.ndim = 9", c.VALUE_ERROR, c.VALUE_ERROR),
        ("x.ndim = -2", c.VALUE_ERROR, c.VALUE_ERROR),
        ("x.shape[1] = -2", c.VALUE_ERROR, c.VALUE_ERROR),
        ("x.ndim = -1", c.OK, c.VALUE_ERROR),
        ("x.shape[1] = -1", c.OK, c.VALUE_ERROR),
        ("x.shape[1] = x.shape[2] = 2**40", c.OK, c.VALUE_ERROR),
        ("x.data = None", c.OK, c.VALUE_ERROR),
        ("x.data = None; x.shape[1] = 0", c.OK, c.OK),
        ("raw.inputs[1].tensors[0].device = 2", c.UNKNOWN, c.VALUE_ERROR),
        ("raw.attrs = None", c.TYPE_ERROR, c.TYPE_ERROR),
        ("raw.attrs[0].name = None", c.TYPE_ERROR, c.TYPE_ERROR),
        ("raw.attrs[0].name = b'gains'", c.TYPE_ERROR, c.TYPE_ERROR),
        ("raw.attrs[0].kind = 77", c.VALUE_ERROR, c.VALUE_ERROR),
        ("raw.attrs[0].count = -1", c.VALUE_ERROR, c.VALUE_ERROR),
        ("raw.attrs[0].payload = 0", c.VALUE_ERROR, c.VALUE_ERROR),
        ("raw.outputs = None", c.TYPE_ERROR, c.TYPE_ERROR),
        ("raw.output_count = 3", c.TYPE_ERROR, c.TYPE_ERROR),
        ("raw.output_count = 0", c.TYPE_ERROR, c.OK),
        ("raw.outputs[0].tensors[0].shape = None", c.VALUE_ERROR, c.OK),
    ],
)
def test_a_malformed_call_is_an_error(ops, damage, inference, kernel):
    for status_of, expected in ((ops.status, inference), (ops.status_for_kernel, kernel)):
        call = handed(attrs={"pads": (1,), "gains": (2,)})
        exec(damage, {"raw": call.raw, "x": call.raw.inputs[0].tensors[0]})
        assert status_of("Handed", call) == expected
        assert call.message.startswith("Handed: ") == (expected in c.ERRORS)
    assert ops.c.ops_handed_infer(None) == c.VALUE_ERROR


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_it_compiles_without_warnings(ops, compiler):
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    runtime = RUNTIME / "runtime" / "infer"
    options = (*INCLUDES, "-fsyntax-only")
    run(compiler, *STRICT, "-pedantic", *options, *runtime.glob("*.c"), *ops.sources)
    run(compiler, "-xc++", *STRICT[1:], *options, "-include", runtime / "rules.h", "/dev/null")
