"""The built library under bad, countless and simultaneous calls."""

import ctypes
import gc
import json
import random
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest
from example_calls import examples
from support import ROOT, run

import oplib.testing
from harness.calls import flatten
from harness.comparison import DOCUMENTED_ERRORS


def test_invalid_calls_give_errors():
    counts = json.loads(run(sys.executable, ROOT / "tests/invalid_calls.py", 30).splitlines()[-1])
    assert counts["crashes"] == 0
    assert counts["calls"] / 4 < counts["errors"] < counts["calls"] - 20 * counts["endless"]


def outcome(call):
    try:
        return call()
    except DOCUMENTED_ERRORS as error:
        return type(error)


@pytest.fixture(scope="module")
def small_calls():
    """Each example; with copies to make; and with a shape, a dtype or an argument that is wrong."""
    calls = []
    for op, inputs, keywords in examples():
        call = partial(oplib.testing.function(op), **keywords)
        calls += [partial(call, *inputs), partial(call, *inputs, out=np.zeros(77))]
        if inputs and isinstance(first := inputs[0], np.ndarray):
            others = [first.T.copy().T, first.tolist(), np.resize(first, 5), first.astype(str)]
            calls += [partial(call, other, *inputs[1:]) for other in others]
    return calls


class MallocInfo(ctypes.Structure):
    _fields_ = [(name, ctypes.c_size_t) for name in "a b c d mapped e f used g h".split()]


def test_a_million_calls_leak_nothing(small_calls):
    if not (mallinfo := getattr(ctypes.CDLL(None), "mallinfo2", None)):
        pytest.skip("only glibc tells how much of the heap is in use")
    mallinfo.restype = MallocInfo
    arguments = [each for call in small_calls for each in call.args if isinstance(each, np.ndarray)]

    def use(rounds):
        for call in small_calls * rounds:
            outcome(call)
        gc.collect()
        heap = mallinfo()
        return (
            heap.used + heap.mapped,
            sys.getallocatedblocks(),
            sum(map(sys.getrefcount, arguments)),
        )

    failing = sum(isinstance(outcome(call), type) for call in small_calls)
    assert len(small_calls) / 4 < failing < len(small_calls) * 3 / 4
    rounds = 10**6 // len(small_calls) + 1
    before, after = use(20), use(rounds)
    # The least leak is one block of 32 bytes, or one object, in each round.
    assert after[0] - before[0] < 32 * rounds and after[1] - before[1] < rounds
    assert after[2] == before[2]


def test_calls_from_many_threads_give_what_they_give_alone(small_calls):
    rng = np.random.default_rng(0)
    x, ids = rng.standard_normal((500, 500), np.float32), np.sort(rng.integers(0, 500, 5000))
    large = [
        partial(oplib.onnx.mat_mul, x, x),
        partial(oplib.onnx.softmax, x.T),
        partial(oplib.onnx.reduce_sum, x.astype(np.float16), [0]),
        partial(oplib.sparse_segment_sum, x, ids[::-1], ids),
        partial(oplib.maximum_grad, x, x[0], x),
        partial(oplib.mod, np.arange(10**6), np.arange(10**6)[::-1]),
    ]

    def digest(call):
        result = outcome(call)
        return (
            result
            if isinstance(result, type)
            else [a.tobytes() for a in flatten(flatten([result]))]
        )

    alone = {call: digest(call) for call in large + small_calls}
    # One that writes its inputs gives something else each time.
    calls = [call for call in small_calls if digest(call) == alone[call]] + large * 20
    random.Random(0).shuffle(calls)
    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(lambda call: digest(call) == alone[call], calls))
