"""Which gradients are derived, and what they say. gradcheck tests the library's own."""

import numpy as np
import pytest
from support import write_project

from harness.calls import Call, Operand
from harness.reference import run_reference
from harness.spec import Spec
from opsmith import catalogue

SPEC = """
op: Probe
dtypes: {{T: [int32, float]}}
attrs:
  flip: {{type: bool, default: false}}
inputs:
  x: {{dtype: T}}
  w: {{dtype: T}}
outputs:
  y: {{dtype: T, shape: "{shape}"}}
compute: |
  {compute}
{rest}
"""
WHOLE = "broadcast(x.shape, w.shape)"


def compiled(root, compute, shape=WHOLE, rest=""):
    text = SPEC.format(compute=compute.replace("\n", "\n  "), shape=shape, rest=rest)
    project = write_project(root, {"probe.yaml": text})
    return catalogue.with_backward(project, catalogue.compile_spec(project, "specs/probe.yaml"))


def evaluate(op, *arrays):
    call = Call(tuple(Operand.of(np.asarray(array)) for array in arrays))
    outputs = run_reference(Spec(op.name, op.data), call).outputs
    return [each.values for each in outputs.values()]


DERIVED = {
    "y = x * sigmoid(x) * w": WHOLE,
    "y = power(x, w) + x ** -2 - x % w + clip(x, w / 2, w)": WHOLE,
    "y = minimum(x, w) / (1 + tanh(x)) if flip else maximum(x, w) * erf(w)": WHOLE,
    "def soft(a):\n    return log1p(exp(a))\nt = soft(x)\nt *= soft(w * t)\ny = t": WHOLE,
    "y = where(x < 9, x * w, exp(1000 * x))": WHOLE,
    "y = floor(x) * w": WHOLE,
    "y = reshape(w, (3, 1))": "(3, 4)",
    "y = reshape(x, (3, 2))": "(3, 2)",
    "y += (x - w) ** 2 / prod(x.shape)": "()",
    # Each element of `w` is added once for each row of `x`.
    "y += x + w\ny -= sqrt(w)": "(1,)",
    "y = sum((x - w) ** 2) / x.size": "()",
    "e = x - w\ny = sqrt(sum(e * e) / e.size)": "()",
    "y = x * w / sum(x) + sum(x + w)": WHOLE,
    "t = x - max(x)\ny = exp(t) / sum(exp(t)) * min(w[1:])": WHOLE,
    "y += sum(w) * x + sum(sum(x) * w)": "()",
    "y = x * sum(x > 1) * w": WHOLE,
    "gate = x[..., :2]\ny = gate * sigmoid(gate) * x[..., 1:] * w[::2]": "(2, 2)",
    "y += x[1, ...] * w[0] + x[0, 2] + x[..., None, 0]": "()",
    "y = transpose(x) * w[:, None]": "(3, 2)",
    "y = reshape(x, (6,))[1:4] * w + window(x, (1, 0), (1, 3))": "(1, 3)",
}


@pytest.mark.parametrize("compute", DERIVED)
def test_it_is_the_derivative(compute, tmp_path):
    forward = compiled(tmp_path, compute, DERIVED[compute])
    rng = np.random.default_rng(0)
    inputs = [rng.uniform(0.5, 2, (2, 3)), rng.uniform(0.5, 2, 3)]
    incoming = rng.normal(size=evaluate(forward.op, *inputs)[0].shape)
    gradients = evaluate(forward.backward[0].op, *inputs, incoming)
    for place, gradient in enumerate(gradients):
        step = 1e-6 * rng.normal(size=inputs[place].shape)
        up, down = (
            evaluate(
                forward.op, *(a + sign * step if n == place else a for n, a in enumerate(inputs))
            )[0]
            for sign in (1, -1)
        )
        assert ((up - down) * incoming).sum() / 2 == pytest.approx(
            (gradient * step).sum(), 1e-5, 1e-13
        )


@pytest.mark.parametrize(
    "compute",
    [
        "y = x * w / prod(x)",
        "y = x * w - max(x * w)",
        "y = transpose(x * x) * w",
        "y = x[cast(w, int64)]",
        "t = zeros(w.shape, T)\nt += x\ny = t * w",
        "y = x * w\ny = y * y",
        "y = w\nfor i in ndindex(x.shape):\n    y += x[*i]",
        "y = cast(x, int32) * w",
    ],
)
def test_what_is_not_plain_has_none(compute, tmp_path):
    assert compiled(tmp_path, compute).backward is None


def test_an_empty_grad_turns_it_off(tmp_path):
    assert compiled(tmp_path, "y = x * w", rest="grad: {}").backward is None


def test_it_is_for_floats_and_shares_its_work(tmp_path):
    derived, _ = compiled(tmp_path, "y = sigmoid(x) * w").backward
    assert "int32" not in derived.text
    assert derived.text.count("sigmoid") == 1
