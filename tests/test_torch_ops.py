"""The registered operators: their gradients, and tracing them. Each op's generated tests also run
opcheck and gradcheck."""

import runpy

import pytest
from support import ROOT

import oplib

torch = pytest.importorskip("torch", reason="PyTorch is not installed")
pytest.importorskip("oplib.torch")
functional, ops, same = torch.nn.functional, torch.ops.oplib, torch.testing.assert_close
LABELS = torch.tensor([0, 4, 2])


def segment_sum(x):
    return torch.stack([x[0] + x[2], x[0] * 0, x[2]])


# Ours, PyTorch's, and the shapes of the inputs.
GRADIENTS = {
    "maximum": (ops.maximum, torch.maximum, [(3, 5), (5,)]),
    "minimum": (ops.minimum, torch.minimum, [(3, 1), (5,)]),
    "ties": (lambda x: ops.maximum(x, x.detach()), lambda x: x.maximum(x.detach()), [(5,)]),
    "sigmoid loss": (
        ops.sigmoid_cross_entropy_with_logits,
        lambda x, y: functional.binary_cross_entropy_with_logits(x, y, reduction="none"),
        [(3, 5), (3, 5)],
    ),
    "segment sum": (
        lambda x: ops.sparse_segment_sum(x, torch.tensor([0, 2, 2]), torch.tensor([0, 0, 2])),
        segment_sum,
        [(4, 5)],
    ),
    "softmax loss": (
        lambda x: ops.sparse_softmax_cross_entropy_with_logits(x, LABELS),
        lambda x: functional.cross_entropy(x, LABELS)[None],
        [(3, 5)],
    ),
    "softmax": (lambda x: ops.onnx_softmax(x, axis=1), lambda x: x.softmax(1), [(3, 5, 2)]),
    "norm": (
        ops.onnx_layer_normalization,
        lambda x, w, b: torch.layer_norm(x, (5,), w, b),
        [(3, 5), (5,), (5,)],
    ),
    "swiglu": (ops.examples_swiglu, lambda a, b: functional.silu(a) * b, [(3, 5), (3, 5)]),
    "bias gelu": (ops.examples_bias_gelu, lambda x, b: functional.gelu(x + b), [(3, 5), (5,)]),
    "cosine": (ops.examples_cosine_similarity, functional.cosine_similarity, [(3, 5), (3, 5)]),
    "mod": (ops.mod, torch.fmod, [(3, 5), (3, 1)]),
}


@pytest.mark.parametrize("name", GRADIENTS)
@pytest.mark.parametrize(("dtype", "slack"), [(torch.float32, 1e-5), (torch.float16, 1e-2)])
def test_gradients_are_pytorchs(name, dtype, slack):
    ours, theirs, shapes = GRADIENTS[name]
    torch.manual_seed(0)
    inputs = [torch.randn(shape).to(dtype).requires_grad_() for shape in shapes]
    result, expected = ours(*inputs), theirs(*(each.double() for each in inputs)).to(dtype)
    incoming = torch.randn_like(result)
    found, wanted = (torch.autograd.grad(each, inputs, incoming) for each in (result, expected))
    same((result, *found), (expected, *wanted), rtol=slack, atol=slack)


REFUSALS = {
    "for inputs": lambda x: oplib.onnx.concat([x, x], axis=0),
    "with these attrs": lambda x: ops.sparse_softmax_cross_entropy_with_logits(
        x, LABELS, is_grad=True
    ),
    "through its output Mean": lambda x: sum(
        oplib.onnx.layer_normalization(x, x[0], outputs=("Y", "Mean"))
    ),
    "SoftmaxGrad has no": lambda x: torch.autograd.grad(
        ops.onnx_softmax(x)[0, 0], x, create_graph=True
    )[0],
}


@pytest.mark.parametrize("words", REFUSALS)
def test_a_missing_gradient_is_an_error_at_backward(words):
    total = REFUSALS[words](torch.randn(3, 5, requires_grad=True)).sum()
    with pytest.raises(NotImplementedError, match=words):
        total.backward()


def test_the_schema_marks_what_is_written():
    arguments = ops.examples_adam_step.default._schema.arguments
    assert [each.name for each in arguments if each.is_write] == ["param", "m", "v"]


class Model(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.scale = torch.nn.Parameter(torch.randn(6))

    def forward(self, x, labels):
        hidden = ops.examples_bias_gelu(ops.onnx_layer_normalization(x, self.scale), self.scale)
        twice = ops.onnx_concat([x, x], axis=0)
        loss = oplib.sparse_softmax_cross_entropy_with_logits(hidden, labels)
        return loss, oplib.onnx.softmax(oplib.maximum(twice, 0), axis=0) + 1


def batch(size):
    return torch.randn(size, 6), torch.randint(6, (size,))


def test_two_batch_sizes_take_one_compilation():
    from torch._dynamo.testing import CompileCounterWithBackend

    model, counter = Model(), CompileCounterWithBackend("aot_eager")
    compiled = torch.compile(model, fullgraph=True, dynamic=True, backend=counter)
    for inputs in (batch(4), batch(9)):
        found, wanted = compiled(*inputs), model(*inputs)
        same(found, wanted)
        same(*(torch.autograd.grad(each[0], model.scale) for each in (found, wanted)))
    assert counter.frame_count == 1


def test_compiled_code_tells_our_functions_apart():
    compiled = torch.compile(lambda op, x: op(x, 3), fullgraph=True, backend="aot_eager")
    x = torch.tensor([2.0, 7])
    for op in (oplib.maximum, oplib.minimum, oplib.mod):
        same(compiled(op, x), op(x, 3))


def test_the_default_backend_runs_dynamic_sizes_and_writes(tmp_path, monkeypatch):
    monkeypatch.setenv("TORCHINDUCTOR_CACHE_DIR", str(tmp_path))

    def step(table, m, v, rows, ids):
        ops.examples_adam_step(table, m, v, ops.mod(table, table), lr=0.5)
        return ops.onnx_softmax(ops.sparse_segment_sum(table, rows, ids))

    compiled = torch.compile(step, fullgraph=True, dynamic=True)
    for last in (2, 6):
        given = *torch.rand(3, 5, 4), torch.tensor([0, 3, 1]), torch.tensor([0, 0, last])
        ours, plain = ([each.clone() for each in given] for _ in range(2))
        same((compiled(*ours), ours), (step(*plain), plain))


def test_export_keeps_the_batch_symbolic():
    model, size = Model(), torch.export.Dim("size", min=2)
    program = torch.export.export(model, batch(4), dynamic_shapes=({0: size}, {0: size}))
    assert "oplib.onnx_softmax" in program.graph_module.code
    inputs = batch(11)
    same(program.module()(*inputs), model(*inputs))


def test_the_example_trains_as_plain_pytorch_does():
    names = runpy.run_path(str(ROOT / "examples" / "embedding_bag.py"), run_name="__main__")
    assert names["ours"][-1] < names["ours"][0] / 10
