"""The generated tests pass a right library and fail each kind of wrong one."""

import sys
from types import SimpleNamespace

import numpy as np
import pytest

from harness import Suite
from harness.library import Known

SPEC = {
    "dtypes": {"T": "float32"},
    "inputs": {"x": {"dtype": "T", "shape": "(rows, n)"}},
    "checks": ["n > 0"],
    "outputs": {"y": {"dtype": "T", "shape": "(rows,)"}},
    "compute": "for r in range(rows):\n  y[r] = sum(x[r, k] * x[r, k] for k in range(n))",
    "examples": [{"inputs": {"x": [[1, 2], [0.1, 1 / 3]]}, "outputs": {"y": [5, 0.1211]}}],
}


def infer(x):
    if x.dtype != "float32":
        raise TypeError
    rows, n = (None, None) if x.shape is None else x.shape
    if n == 0:
        raise ValueError
    return (Known(x.dtype, (rows,)),)


def squares(x):
    with np.errstate(all="ignore"):
        return (x * x).sum(1)


def store(out, values):
    out[...] = values


@pytest.fixture
def suite_for(monkeypatch):
    """Installs a NumPy library for SPEC, in which any one part can be replaced."""

    def build(python=infer, c=infer, maths=squares, store=store, spec=SPEC):
        class Infer:
            value_depend_indices = frozenset()

            def infer(self, x, outputs):
                return python(x)

            def infer_shape(self, x, outputs):
                return (python(x)[0].shape,)

            def infer_type(self, x, outputs):
                return (x.dtype,)

        def kernel(x, *, out=None):
            (y,) = infer(Known(x.dtype.name, x.shape))
            out = np.zeros(y.shape, y.dtype) if out is None else out
            store(out, maths(x))
            return out

        modules = {
            "infer": SimpleNamespace(TensorInfo=Known, registry={"Op": Infer}),
            "testing": SimpleNamespace(
                c_infer=lambda name, inputs, attrs, outputs: c(*inputs, **attrs),
                function=lambda name, cuda_library: kernel,
            ),
        }
        for name, module in modules.items():
            monkeypatch.setitem(sys.modules, f"stand_in.{name}", module)
        return Suite("stand_in", "Op", spec)

    return build


def test_a_right_library_passes(suite_for):
    suite_for().check_all()


def guesses(x):
    return (Known(x.dtype, (2,)),) if x.shape is None else infer(x)


def refuses_symbols(x):
    if any(isinstance(size, str) for size in x.shape or ()):
        raise ValueError
    return infer(x)


def skips_the_check(x):
    return infer(Known(x.dtype, x.shape and (*x.shape[:-1], None)))


def clears_its_input(x):
    values = squares(x)
    x[...] = 0
    return values


FAULTS = {
    "slightly off": {"maths": lambda x: squares(x) * np.float32(1 + 2e-6)},
    "drops a vector's tail": {"maths": lambda x: squares(x[:, : x.shape[1] // 32 * 32 or None])},
    "stops after one block": {"maths": lambda x: squares(x[:, :1024])},
    "loses NaN": {"maths": lambda x: squares(np.where(np.isnan(x), 0, x))},
    "ignores strides": {"maths": lambda x: squares(x.ravel("K").reshape(x.shape))},
    "writes its input": {"maths": clears_its_input},
    "does not clear out": {"store": lambda out, values: np.add(out, values, out=out)},
    "guesses a size": {"python": guesses, "c": guesses},
    "refuses symbols": {"python": refuses_symbols, "c": refuses_symbols},
    "C skips a check": {"c": skips_the_check},
    "C has the wrong shape": {"c": lambda x: (Known(infer(x)[0].dtype, x.shape),)},
    "wrong example": {
        "spec": SPEC | {"examples": [{"inputs": {"x": [[2]]}, "outputs": {"y": [5]}}]}
    },
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_wrong_library_fails(suite_for, fault):
    with pytest.raises(AssertionError):
        suite_for(**FAULTS[fault]).check_all()
