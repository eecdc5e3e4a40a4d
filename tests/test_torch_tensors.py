"""The library's own functions, called on PyTorch's tensors."""

import sys
from pathlib import Path

import numpy as np
import pytest
from support import ROOT, run

import oplib

torch = pytest.importorskip("torch", reason="PyTorch is not installed")
same = torch.testing.assert_close


def test_numpy_alone_never_imports_torch():
    run(
        sys.executable,
        "-c",
        "import sys, oplib; oplib.mod([5.0], 3); assert 'torch' not in sys.modules",
    )


def test_our_layouts_are_dlpacks(tmp_path):
    pairs = {
        (
            "dl_owned",
            "DLManagedTensorVersioned",
        ): "version:version context:manager_ctx release:deleter flags:flags tensor:dl_tensor",
        (
            "ops_tensor",
            "DLTensor",
        ): "data:data device:device ndim:ndim dtype:dtype shape:shape strides:strides byte_offset:byte_offset",
        (
            "dl_exchange",
            "DLPackExchangeAPI",
        ): "version:header.version older:header.prev_api allocate:managed_tensor_allocator from_python:managed_tensor_from_py_object_no_sync to_python:managed_tensor_to_py_object_no_sync view:dltensor_from_py_object_no_sync current_stream:current_work_stream",
    }
    facts = [
        "DL_MAJOR_VERSION == DLPACK_MAJOR_VERSION",
        "offsetof(DLManagedTensor, dl_tensor) == 0",
    ]
    for word in "Int UInt Float Bfloat Complex Bool CPU CUDA".split():
        facts.append(f"(int)OPS_{word.upper()} == (int)kDL{word}")
    for (ours, theirs), fields in pairs.items():
        facts.append(f"sizeof({ours}) == sizeof({theirs})")
        for own, their in (field.split(":") for field in fields.split()):
            facts.append(f"offsetof({ours}, {own}) == offsetof({theirs}, {their})")
    lines = ['#include "python/exchange.h"', "#include <ATen/dlpack.h>"]
    (tmp_path / "t.c").write_text("\n".join(lines + [f'_Static_assert({f}, "");' for f in facts]))
    runtime = ROOT / "templates" / "runtime"
    folders = runtime / "include", runtime / "runtime", Path(torch.__file__).parent / "include"
    run("cc", "-std=c11", "-fsyntax-only", *(f"-I{each}" for each in folders), tmp_path / "t.c")


@pytest.mark.parametrize("name", ["float16", "bfloat16", "float32", "float64", "int8", "int64"])
def test_tensors_of_any_layout_come_back_as_tensors(name):
    x = torch.arange(-12, 12).reshape(4, 6).to(getattr(torch, name))
    for a in (x, x.T, x[1:, ::2], x[0].expand(3, 6), x[:0], x[1, 1], x.repeat(64, 64)):
        for b in (torch.full((), 5, dtype=x.dtype), 5):
            result = oplib.mod(a, b)
            assert type(result) is torch.Tensor and result.is_contiguous()
            same(result, torch.fmod(a, b))


def test_groups_of_tensors_and_attrs():
    x = torch.randn(4, 6)
    same(oplib.onnx.concat([x, x[:, :2]], axis=1), torch.cat([x, x[:, :2]], 1))
    same(oplib.onnx.cast(x, to=torch.float16), x.half())
    same(oplib.onnx.reshape(x, [3, 8]), x.reshape(3, 8))
    same(oplib.onnx.non_zero(x > 0), (x > 0).nonzero().T)
    for given in (x, x.clone().requires_grad_()):
        same(oplib.onnx.split(given, num_outputs=2), x.chunk(2))
        mean, y = oplib.onnx.layer_normalization(given, x[0], outputs=("Mean", "Y"))
        same((mean, y), (x.mean(1, keepdim=True), torch.layer_norm(x, (6,), x[0])))
        [again] = oplib.maximum(x1=given, x2=x, outputs=("y",))
        same(again, x)


def test_writes_go_to_the_tensors_own_memory_and_are_noticed():
    weight, x = torch.ones(3, requires_grad=True), torch.tensor([4.0, 5, 6])
    product = (weight * x).sum()
    assert oplib.mod(x, 3, out=x) is x
    same(x, torch.tensor([1.0, 2, 0]))
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        product.backward()

    state = torch.zeros(3), torch.zeros(3)
    with pytest.raises(RuntimeError, match="no gradient"):
        oplib.examples.adam_step(weight, *state, x)
    with torch.no_grad():
        oplib.examples.adam_step(weight, *state, x, lr=0.5)
    same(weight.detach(), torch.tensor([0.5, 0.5, 1]))
    assert weight._version > 0


def test_lazy_negatives_and_conjugates_have_their_values():
    z = torch.tensor([1 + 2j, 3 - 4j])
    negated = z.conj().imag
    assert negated.is_neg() and z.conj().is_conj()
    same(oplib.maximum(negated, negated), torch.tensor([-2.0, 4]))
    same(oplib.maximum(negated, negated, out=torch.empty(2)), torch.tensor([-2.0, 4]))
    same(oplib.onnx.concat([z.conj(), z], axis=0), torch.cat([z.conj(), z]))
    with pytest.raises(ValueError, match="lazily"):
        oplib.maximum(z.real.clone(), 0, out=negated)


def test_tracers_see_a_direct_call():
    from torch.fx.experimental.proxy_tensor import make_fx

    x = torch.tensor([4.0, 5])
    oplib.mod(x, x)
    traced = make_fx(lambda a, b: oplib.mod(a, b))(x, x.clone())
    same(traced(x, x - 1), torch.ones(2))
    assert oplib.mod(x.to("meta"), x.to("meta")).is_meta


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_forward_mode_tangent_is_not_dropped():
    from torch.autograd import forward_ad

    with forward_ad.dual_level(), pytest.raises(NotImplementedError, match="forward mode"):
        dual = forward_ad.make_dual(torch.ones(2), torch.ones(2))
        oplib.maximum(dual, dual)


MISTAKES = {
    "dtypes": (lambda x: oplib.mod(x, x.double()), TypeError, "Mod"),
    "odd dtype": (lambda x: oplib.mod(x.to(torch.float8_e5m2), x), TypeError, "no op takes"),
    "shapes": (lambda x: oplib.mod(x, x[:2]), ValueError, "Mod"),
    "zero": (lambda x: oplib.mod(x.int(), 0), ZeroDivisionError, "Mod"),
    "devices": (lambda x: oplib.mod(x, x.to("meta")), ValueError, "one device"),
    "libraries": (lambda x: oplib.mod(x, np.ones(3, "float32")), TypeError, "cannot mix"),
    "missing": (lambda x: oplib.mod(x.requires_grad_()), TypeError, "y is missing"),
    "attr": (lambda x: oplib.onnx.softmax(x.requires_grad_(), axis="a"), ValueError, "axis"),
    "keyword": (lambda x: oplib.mod(x.requires_grad_(), x, z=1), TypeError, "no input or attr"),
    "out's shape": (lambda x: oplib.mod(x, x, out=torch.ones(4)), ValueError, "shape"),
    "out's dtype": (lambda x: oplib.mod(x, x, out=x.double()), TypeError, "dtype"),
    "out's gradient": (
        lambda x: oplib.mod(x.requires_grad_(), x, out=torch.ones(3)),
        RuntimeError,
        "no gradient",
    ),
    "sparse": (lambda x: oplib.mod(x.to_sparse(), x), RuntimeError, None),
    "room": (lambda x: oplib.mod(x[0].expand(2**55), x[0]), MemoryError, "no room"),
}


@pytest.mark.parametrize("name", MISTAKES)
def test_mistakes(name):
    call, error, words = MISTAKES[name]
    with pytest.raises(error, match=words):
        call(torch.ones(3))


def test_results_are_the_same_on_pytorchs_threads_and_after_a_fork():
    program = """if True:
        import os, oplib, torch
        torch.set_num_threads(3), oplib.set_num_threads(2)
        x = torch.randn(512, 1024)
        def agrees():
            return (oplib.onnx.softmax(x).numpy() == oplib.onnx.softmax(x.numpy())).all()
        assert agrees()
        if not (child := os.fork()):
            os._exit(not agrees())
        assert os.waitpid(child, 0)[1] == 0
    """
    run("timeout", "120", sys.executable, "-c", program)
