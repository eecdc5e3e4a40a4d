"""The Python classes as users meet them, and specs whose names or text could break either language."""

import copy
import dataclasses
import importlib
import json
import math
import pickle
import sys

import ml_dtypes
import numpy as np
import pytest
from inference_c import Info
from inference_support import Library, run

TEXT = 'a */ b /* """ %s %n {{ {} \\ ??/ é→ \\n # type: int \\'
SPECS = {
    "rows": """
        op: Rows
        dtypes: {T: float}
        attrs:
          repeat: {type: int, default: 1}
          pads: {type: ints, default: null}
          flip: {type: bool, default: false}
          to: {type: dtype, default: int8}
        inputs:
          x: {dtype: T, shape: "(n, *_)"}
          k: {dtype: int64, shape: [], value_dependent: true, optional: true}
        outputs:
          y: {dtype: T, shape: "(n * repeat if k is None else k,)"}
          z: {dtype: to, shape: "tuple((i,) for i in range(n))", variadic: true, optional: true}
    """,
    "deep/er/rows": """
        op: Rows
        outputs: {y: {dtype: bool, shape: []}}
    """,
    "registry/only_writes": """
        op: OnlyWrites
        inputs: {x: {dtype: bool, mutable: true}}
    """,
    "names": """
        op: Names
        dtypes: {I: int32, Row: float32}
        attrs:
          int: {type: int, default: 1}
          float: {type: float, default: -inf}
          p: {type: floats, default: [nan, 1]}
          Sequence: {type: ints, default: [-9223372036854775808]}
          frozenset: {type: bool, default: true}
          errno: {type: enum, values: ['a"b', "*/"], default: "*/"}
        inputs:
          default: {dtype: Row, shape: "(f, s, *spec)"}
          inputs: {dtype: Row, shape: "(part, i1, self)", variadic: true}
          len: {dtype: I, shape: [NULL_], value_dependent: true}
          named: {dtype: Row, shape: [default_shape, __x], optional: true}
        let:
          rules: f + s
          let_rules: sum(f * rules + opsi_int for f, opsi_int in zip(spec, len))
          default_: tuple(sum1 + part for sum1 in len for part in (sum1,) if sum1 > float)
          INT64_MAX: len(len) + len(p) + int + frozenset + len(Sequence) + (errno == 'a"b')
        outputs:
          y: {dtype: I, shape: "(let_rules, *default_, INT64_MAX, part + i1 + self)"}
    """,
    "text": json.dumps(
        {
            "op": "Text",
            "doc": TEXT,
            "attrs": {"long": {"type": "bool", "default": False, "doc": TEXT}},
            "inputs": {"x": {"dtype": "float32", "shape": "(n,  # " + TEXT + "\n)"}},
            "checks": [{"that": "not long", "message": "→" * 300}, {"that": "n", "message": TEXT}],
            "outputs": {"y": {"dtype": "bool", "shape": []}},
        },
        ensure_ascii=False,
    ),
}


@pytest.fixture(scope="module")
def ops():
    return Library(SPECS)


@pytest.fixture(scope="module")
def TensorInfo(ops):
    return ops.python.TensorInfo


@pytest.fixture(scope="module")
def Rows(ops):
    return ops.python.registry["Rows"]


def test_classes_are_found_by_name_and_by_import(ops, Rows):
    registry = ops.python.registry
    assert list(registry) == ["Names", "Rows", "Text", "deep.er.Rows", "registry.OnlyWrites"]
    assert ops.python.RowsInfer is Rows and "RowsInfer" in dir(ops.python)
    assert (
        importlib.import_module(f"{ops.name}.infer.deep.er").RowsInfer is registry["deep.er.Rows"]
    )
    assert ops.python.registry_.OnlyWritesInfer.__name__ == "OnlyWritesInfer"
    assert "Row" not in registry and registry.get("Row") is None
    assert not hasattr(ops.python, "RowInfer")


def test_importing_loads_no_op_and_no_numpy(ops):
    script = (
        f"import sys, {ops.name}.infer as infer; infer.registry['Rows'];"
        "assert [m for m in sys.modules if '._ops.' in m or m == 'numpy'] == [infer.RowsInfer.__module__]"
    )
    run(sys.executable, "-c", script, cwd=ops.root)


def test_an_op_may_lack_inputs_or_outputs(ops):
    assert ops.infer("deep.er.Rows") == (Info("bool", ()),)
    assert ops.infer("registry.OnlyWrites", Info("bool", (2,))) == ()


def test_attrs_are_frozen_fields_in_a_normal_form(Rows):
    op = Rows(repeat=np.int32(2), pads=np.array([1, 2]), flip=1, to=np.float16)
    assert dataclasses.astuple(op) == (2, (1, 2), True, "float16")
    assert op == pickle.loads(pickle.dumps(op)) and hash(op) == hash(copy.copy(op))
    assert op.value_depend_indices == Rows.value_depend_indices == frozenset({1})
    with pytest.raises(dataclasses.FrozenInstanceError):
        op.repeat = 3


@pytest.mark.parametrize(
    "attrs",
    [{"repeat": 1.0}, {"repeat": True}, {"repeat": None}, {"repeat": 2**63}, {"pads": 1}]
    + [{"pads": "12"}, {"pads": [1.5]}, {"flip": 2}, {"flip": "no"}, {"to": "half"}, {"to": None}],
    ids=str,
)
def test_a_bad_attr(Rows, attrs):
    with pytest.raises(ValueError, match=f"^Rows: {next(iter(attrs))}: expected"):
        Rows(**attrs)


def test_inputs_by_name_and_outputs_in_the_order_asked(Rows, TensorInfo):
    x, k = TensorInfo("float32", (1, 5)), TensorInfo("int64", (), 7)
    y, z = TensorInfo("float32", (7,)), (TensorInfo("int8", (0,)),)
    assert Rows().infer(k=k, x=x) == Rows().infer(x, k=k) == (y,)
    assert Rows().infer(x, k, outputs=("z", "y")) == (z, y)
    for inputs, named, error in [
        ((x,), {"x": x}, TypeError),
        ((x,), {"w": x}, TypeError),
        ((None,), {}, TypeError),
        (((1, 5),), {}, TypeError),
        ((x,), {"outputs": "y"}, TypeError),
        ((x,), {"outputs": ["w"]}, ValueError),
        ((x,), {"outputs": ["y", "y"]}, ValueError),
    ]:
        with pytest.raises(error, match="^Rows: "):
            Rows().infer(*inputs, **named)


def test_each_half_alone(Rows, TensorInfo):
    op, both = Rows(repeat=3), ("y", "z")
    assert op.infer_shape(TensorInfo("bool", (2,)), outputs=both) == ((6,), ((0,), (1,)))
    assert op.infer_shape([2, -1]) == ((6,),) and op.infer_shape(None) == ((None,),)
    assert op.infer_type(TensorInfo("float16", ())) == op.infer_type(np.float16) == ("float16",)
    assert op.infer_type(TensorInfo("float16", (2,)), outputs=both) == ("float16", ("int8",) * 2)
    assert op.infer_type("float16", "int64", outputs=both) == ("float16", None)
    with pytest.raises(TypeError):
        op.infer_type("bool")
    with pytest.raises(ValueError):
        op.infer_shape(())


def test_tensor_info_normalises(TensorInfo):
    info = TensorInfo(np.dtype("int32"), [np.int64(2), -1, "n"])
    assert (info.dtype, info.shape, type(info.shape[0])) == ("int32", (2, None, "n"), int)
    assert TensorInfo(ml_dtypes.bfloat16, (-2,)) == TensorInfo("bfloat16", None)
    with_values = TensorInfo("int8", (2, 1), np.array([[1], [2]]))
    assert with_values.value == (1, 2) == pickle.loads(pickle.dumps(with_values)).value
    assert {with_values} == {TensorInfo("int8", (2, 1))}
    assert repr(TensorInfo(bool, (None,), [True])) == "TensorInfo('bool', (1,), value=[1])"


@pytest.mark.parametrize(
    "arguments, error",
    [(("float", ()), TypeError), (("int8", 3), TypeError), (("int8", "n"), TypeError)]
    + [(("int8", (2.0,)), TypeError), (("int8", (-2, 3)), ValueError)]
    + [(("int8", (2**63,)), ValueError), (("int8", (2,), [1]), ValueError)]
    + [(("int8", (), 128), ValueError), (("int8", (), 0.5), ValueError)],
    ids=str,
)
def test_tensor_info_refuses(TensorInfo, arguments, error):
    with pytest.raises(error):
        TensorInfo(*arguments)


@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "float32"])
def test_float_values_are_rounded_to_the_dtype(TensorInfo, dtype):
    rng = np.random.default_rng(0)
    values = np.ldexp(rng.integers(-(2**13), 2**13, 5000), rng.integers(-165, 120, 5000))
    values = [*values, 65519.0, 65520.0, 0.1, -0.0, math.inf, 1e308]
    with np.errstate(over="ignore"):
        expected = np.array(values).astype(dtype).astype(float)
    assert np.array(TensorInfo(dtype, None, values).value).tobytes() == expected.tobytes()


def test_names_that_a_language_or_the_generator_uses(ops):
    inputs = [(2, 3, 4, 5), [Info("float32", (1, 2, 3))], Info("int32", (2,), [6, 7]), (1, 1)]
    assert ops.shape("Names", *inputs) == (4 * 5 + 6 + 5 * 5 + 7, 12, 14, 7, 6)
    assert ops.shape("Names", *inputs, errno='a"b', float=6.5) == (58, 14, 8, 6)


def test_text_stays_text(ops):
    assert ops.python.TextInfer.__doc__ == TEXT
    with pytest.raises(ValueError) as caught:
        ops.shape("Text", (0,))
    assert str(caught.value) == f"Text: {TEXT}; given x (0,), long=False"
    with pytest.raises(ValueError, match="^Text: →+[.]*$"):
        ops.in_c("Text", [Info("float32", (1,))], {"long": True}, None)


def test_the_generated_python_is_typed(ops):
    pytest.importorskip("mypy")
    # Reading PyTorch's types takes long, and `make lint` does it.
    (ops.root / "mypy.ini").write_text(
        "[mypy]\n[mypy-torch.*]\nfollow_imports = skip\nignore_missing_imports = true\n"
    )
    run(sys.executable, "-m", "mypy", "--strict", ops.name, cwd=ops.root)
