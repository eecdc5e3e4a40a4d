"""gcc says nothing when a loop stops vectorising, so this asks it about each marked loop."""

import platform
import re
import subprocess

import pytest
import support

GENERATED = support.ROOT / "generated"
OPS = [
    *("mod", "maximum_grad", "sigmoid_cross_entropy_with_logits_grad", "sparse_segment_sum"),
    "sparse_softmax_cross_entropy_with_logits",
    *(f"onnx_{name}" for name in "add gelu softmax layer_normalization concat gather".split()),
    *(f"onnx_{name}" for name in "arg_max reduce_max tanh sin where gru".split()),
]


def cmake_flags():
    text = (GENERATED / "runtime/cpu/cpu.cmake").read_text()
    groups = re.findall(r"(?:set\(|list\(APPEND )flags (-[Of][^)]*)\)", text)
    return " ".join(groups).split()


def has_gcc():
    return (
        "Free Software"
        in subprocess.run("gcc --version", shell=True, capture_output=True, text=True).stdout
    )


@pytest.mark.skipif(
    platform.machine() != "x86_64" or not has_gcc(), reason="it needs gcc on x86-64"
)
@pytest.mark.parametrize("op", OPS)
def test_marked_loops_vectorise_for_32_bit_elements(op, tmp_path):
    folder = GENERATED / "ops" / op
    instances = re.findall(r'(?:#define .*\n)+#include "cpu.inc"', (folder / "cpu.c").read_text())
    instance = next(
        text for text in instances if re.search(r"name##_(f32(_[fi]32)*|u32(_i32)?)$", text, re.M)
    )
    suffix = re.search(r"name##(\w+)", instance)[1]
    source = tmp_path / "one.c"
    source.write_text(f'#include "cpu/loops.h"\n{instance}\nvoid *kept = (void *)run{suffix};\n')
    paths = (f"-I{path}" for path in (folder, GENERATED / "runtime", GENERATED / "include"))
    options = (*cmake_flags(), "-march=x86-64-v3", "-fopt-info-vec-optimized", *paths)
    report = support.run("gcc", *options, "-c", source, "-o", tmp_path / "one.o")
    vectorised = {int(n) for n in re.findall(r"cpu\.inc:(\d+):.*loop vectorized", report)}

    lines = (folder / "cpu.inc").read_text().split("\n")
    marked = [at for at, line in enumerate(lines) if line.startswith("#pragma omp simd")]
    assert marked
    missed = []
    for at in marked:
        indent = lines[at + 1][: -len(lines[at + 1].lstrip())]
        end = lines.index(f"{indent}}}", at)
        body = re.sub(r"(?s)/\*.*?\*/", "", "\n".join(lines[at : end + 1]))
        # A loop that only copies or fills may become a call of memcpy or memset instead.
        computes = re.search(r"ops_(?!cast|lowest|highest|no_total)|\+= |\] [-+*/] ", body)
        if computes and not vectorised.intersection(range(at + 1, end + 2)):
            missed.append(body)
    assert not missed, "\n\n".join(missed)
