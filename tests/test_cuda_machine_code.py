"""What nvcc makes of the founding ops, and what the catalogue leaves to one thread."""

import re
import shutil

import pytest
from support import ROOT, run

GENERATED = ROOT / "generated"
FOUNDING = [
    "maximum_grad",
    "minimum_grad",
    "mod",
    "sigmoid_cross_entropy_with_logits_grad",
    "sparse_segment_sum",
    "sparse_softmax_cross_entropy_with_logits",
]


@pytest.mark.skipif(not shutil.which("nvcc"), reason="nvcc is not installed")
@pytest.mark.parametrize("op", FOUNDING)
def test_kernels_have_wide_loads_and_no_spills(op, tmp_path):
    report = run(
        *("nvcc", "-std=c++20", "-arch=sm_90", "--extended-lambda", "--fmad=false", "-cubin"),
        *("--keep", "-Xptxas", "-v", f"-I{GENERATED}/runtime", f"-I{GENERATED}/include"),
        GENERATED / "ops" / op / "cuda.cu",
        cwd=tmp_path,
    )
    assert set(re.findall(r"(\d+) bytes spill", report)) == {"0"}
    _, *kernels = (tmp_path / "cuda.ptx").read_text().split(".entry ")
    # The shortest only pass on one number, and sums of narrow integers take four at a time.
    kernels = [text for text in kernels if text.count("\n") > 150]
    wide = [text for text in kernels if not re.match(r"\w*run_[iu](8|16)", text)]
    assert wide
    for text in wide:
        assert re.search(r"ld(\.global)?\.v4\.[ub]32", text), text.partition("(")[0]


def test_only_compactions_and_the_like_run_on_one_thread():
    table = (GENERATED / "docs" / "README.md").read_text().partition("one GPU thread")[2]
    listed = set(re.findall(r"\[onnx\.(\w+)\]", table))
    assert "NonZero" in listed and len(listed) == table.count("](")
    assert listed <= {"Compress", "LSTM", "NonMaxSuppression", "NonZero", "Resize", "Unique"}
