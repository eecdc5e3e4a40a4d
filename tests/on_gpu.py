"""What only a card can show. `make gpu-test` names this file; without a card it fails."""

import threading

import numpy as np
import pytest
import torch
from built_ops import is_built
from torch.nn import functional

import oplib

CROSS_ENTROPY = "SparseSoftmaxCrossEntropyWithLogits"


def needs(*ops):
    return pytest.mark.skipif(not all(map(is_built, ops)), reason="OPS leaves the op out")


def randn(*shape, dtype=torch.float32):
    return torch.randn(shape, device="cuda").to(dtype)


def randint(limit, *shape):
    return torch.randint(limit, shape, device="cuda")


def close(ours, theirs, tolerance=1e-5):
    scale = float(theirs.abs().max())
    torch.testing.assert_close(
        ours.double(), theirs.double(), rtol=tolerance, atol=tolerance * scale
    )


@needs("Mod")
@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16, torch.float32, torch.float64])
def test_tensors_stay_on_the_card(dtype):
    x, y = randn(301, 1000, dtype=dtype) * 50, randn(1000, dtype=dtype)
    result = oplib.mod(x.t(), y[:, None])
    assert (result.device, result.dtype) == (x.device, dtype)
    torch.testing.assert_close(result, torch.fmod(x, y).t(), rtol=0, atol=0, equal_nan=True)
    assert torch.equal(oplib.mod(x, 3), torch.fmod(x, 3))
    with pytest.raises((ValueError, RuntimeError), match="device"):
        oplib.mod(x, y.cpu())


@needs("Mod")
def test_work_goes_on_the_current_stream():
    x, seven = torch.zeros(1 << 20, device="cuda"), torch.tensor(7.0, device="cuda")
    oplib.mod(x, seven)
    torch.cuda.synchronize()
    with torch.cuda.stream(side := torch.cuda.Stream()):
        torch.cuda._sleep(500_000_000)
        x.fill_(10)
        result = oplib.mod(x, seven)
        assert not side.query(), "the call waited"
    side.synchronize()
    assert result.unique().tolist() == [3]


def captured_cases():
    x, images = randn(600, 5000), randn(2, 16, 30, 30)
    window = {"kernel_shape": [3, 3], "pads": [1] * 4}
    return {
        "Mod": lambda: oplib.mod(x, x[0]),
        "MaximumGrad": lambda: oplib.maximum_grad(x, x[1], x)[1],
        "onnx.Softmax": lambda: oplib.onnx.softmax(x.view(10, -1)),
        "onnx.LayerNormalization": lambda: oplib.onnx.layer_normalization(x, x[0]),
        "onnx.MatMul": lambda: oplib.onnx.mat_mul(x, x.view(5000, 600)),
        "onnx.Conv": lambda: oplib.onnx.conv(images, x[0, :2304].view(16, 16, 3, 3), **window),
        "onnx.MaxPool": lambda: oplib.onnx.max_pool(images, **window),
        "onnx.AveragePool": lambda: oplib.onnx.average_pool(images, **window),
    }, (x, images)


@pytest.mark.parametrize("op", [op for op in captured_cases()[0] if is_built(op)])
def test_a_graph_captures_the_call(op):
    calls, inputs = captured_cases()
    if op in ("onnx.Conv", "onnx.MaxPool", "onnx.AveragePool"):
        calls[op]()  # Their subscripts are checked on the device, once for these shapes.
    with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
        result = calls[op]()
    for tensor in inputs:
        tensor.normal_()
    graph.replay()
    assert torch.equal(result, calls[op]())


@needs("Mod")
def test_a_call_that_must_wait_leaves_a_capture_intact():
    x = randint(9, 100) + 1
    with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
        with pytest.raises(RuntimeError, match="graph cannot capture"):
            oplib.mod(x, x)
        doubled = x * 2
    graph.replay()
    assert torch.equal(doubled, x * 2)


@needs("Mod", "SparseSegmentSum", CROSS_ENTROPY)
def test_errors_are_those_of_the_cpu_and_leave_the_context_usable():
    x, labels, ids = randn(100_000, 10), randint(10, 100_000), randint(50, 100_000).sort().values
    wrong, unsorted = labels.clone(), ids.clone()
    wrong[[70_001, 90_000]], unsorted[60_000] = -(2**40), 0
    for function, inputs in [
        (oplib.mod, (labels, labels)),
        (oplib.sparse_softmax_cross_entropy_with_logits, (x, wrong)),
        (oplib.sparse_segment_sum, (x, wrong, ids)),
        (oplib.sparse_segment_sum, (x, labels, unsorted)),
        (oplib.sparse_segment_sum, (x, labels, ids - 1)),
    ]:
        with pytest.raises((ValueError, IndexError, ZeroDivisionError)) as on_cpu:
            function(*(tensor.cpu() for tensor in inputs))
        with pytest.raises(on_cpu.type) as on_gpu:
            function(*inputs)
        assert str(on_gpu.value) == str(on_cpu.value)
    loss = oplib.sparse_softmax_cross_entropy_with_logits(x, labels)
    close(loss[0], functional.cross_entropy(x, labels))


@needs("Mod")
def test_threads_keep_their_errors_apart():
    good, outcomes = randint(9, 50_000) + 1, {}
    torch.cuda.synchronize()

    def work(number):
        failures = 0
        with torch.cuda.stream(torch.cuda.Stream()):
            divisor = good * (number % 2)
            for _ in range(200):
                try:
                    oplib.mod(good, divisor)
                except ZeroDivisionError:
                    failures += 1
        outcomes[number] = failures

    threads = [threading.Thread(target=work, args=(number,)) for number in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert outcomes == {0: 200, 1: 0, 2: 200, 3: 0}


@needs("Mod", "MaximumGrad", "onnx.Softmax")
def test_offsets_pass_32_bits():
    if torch.cuda.mem_get_info()[0] < 40 << 30:
        pytest.skip("this needs 40 GiB of device memory")
    x = torch.empty(2**19 + 3, 2**13, dtype=torch.float16, device="cuda").normal_()
    assert torch.equal(oplib.mod(x, x[0].abs() + 1)[-9:], torch.fmod(x[-9:], x[0].abs() + 1))
    close(oplib.onnx.softmax(x)[-9:], x[-9:].float().softmax(1), 2e-3)
    never_less = torch.full_like(x[:, :1], 99)
    close(oplib.maximum_grad(x, never_less, x)[1][-9:, 0], x[-9:].double().sum(1), 2e-3)


@needs("MaximumGrad", "SparseSegmentSum", CROSS_ENTROPY)
@pytest.mark.parametrize("shape", [(3001, 4099), (1_000_000, 13), (300, 32_003), (4096, 4096)])
def test_large_results_are_right_and_repeat(shape):
    x, row, labels = randn(*shape), randn(shape[1]), randint(shape[1], shape[0])
    picks, ids = randint(shape[0], shape[0]), randint(shape[0] // 7, shape[0]).sort().values
    wide = x.double()
    summed = wide.new_zeros(int(ids[-1]) + 1, shape[1]).index_add_(0, ids, wide[picks])
    slopes = (wide.softmax(1) - functional.one_hot(labels, shape[1])) / shape[0]
    entropy = oplib.sparse_softmax_cross_entropy_with_logits
    for call, expected in [
        (
            lambda: oplib.maximum_grad(x, row, x)[1],
            (wide * (x < row) + wide * (x == row) / 2).sum(0),
        ),
        (lambda: oplib.sparse_segment_sum(x, picks, ids), summed),
        (lambda: entropy(x, labels)[0], functional.cross_entropy(wide, labels)),
        (lambda: entropy(x, labels, is_grad=True), slopes),
    ]:
        close(first := call(), expected)
        assert all(torch.equal(call(), first) for _ in range(5))


@needs(CROSS_ENTROPY, "SparseSoftmaxCrossEntropyWithLogitsGrad")
def test_autograd_runs_on_the_card():
    x, labels = randn(500, 70).requires_grad_(), randint(70, 500)
    (ours,) = torch.autograd.grad(
        oplib.sparse_softmax_cross_entropy_with_logits(x, labels).sum(), x
    )
    (theirs,) = torch.autograd.grad(functional.cross_entropy(x, labels), x)
    close(ours, theirs)


@needs("onnx.NonZero")
def test_a_size_may_be_found_on_the_card():
    x = randint(3, 40, 50)
    assert torch.equal(oplib.onnx.non_zero(x), x.nonzero().t())


@needs("Mod", "MaximumGrad")
def test_cupy_arrays_come_back_as_their_own_kind():
    cupy = pytest.importorskip("cupy")
    host = np.random.default_rng(0).standard_normal((3000, 900), np.float32)
    with cupy.cuda.Stream(non_blocking=True):
        x = cupy.asarray(host)
        remainders, (_, sums) = oplib.mod(x, 0.25), oplib.maximum_grad(x, x[0], x)
        assert isinstance(remainders, cupy.ndarray)
        np.testing.assert_array_equal(remainders.get(), np.fmod(host, np.float32(0.25)))
        np.testing.assert_allclose(
            sums.get(), oplib.maximum_grad(host, host[0], host)[1], atol=1e-2
        )
