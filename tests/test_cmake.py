"""A C program links the library through CMake, with no Python, and rebuilds only what changed."""

import re

import pytest
from support import ROOT, generate_project, run, without_grad

USERS = ("run_kernel.c", "own_pool.c")
SHAPE_ONLY = """
    op: Bool
    inputs:
      x: {dtype: float32}
    outputs:
      y:
        dtype: bool
        shape: (*x.shape, 2)
"""


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("with spaces")
    name = "sparse_segment_sum.yaml"
    specs = {name: without_grad((ROOT / "specs" / name).read_text()), "nn/bool.yaml": SHAPE_ONLY}
    project = generate_project(specs, "testlib", root=root)
    run(
        *("cmake", "-G", "Ninja", "-S", ROOT / "tests/c/consumer", "-B", root / "build"),
        f"-DGENERATED={project.generated}",
        "-DOPS_ISAS=baseline",
        "-DCMAKE_COMPILE_WARNING_AS_ERROR=ON",
        "-DCMAKE_DISABLE_FIND_PACKAGE_Python=ON",
    )
    compiled(root)
    return root


def compiled(root):
    """Builds, and gives the sources that had to be compiled."""
    output = run("cmake", "--build", root / "build")
    return set(re.findall(r"Building C object .*?\.dir/(\S+)\.o", output))


def test_a_kernel_runs(root):
    result, message = run(root / "build/run_kernel").splitlines()
    assert result == "2x2: 6 8 3 4"
    assert "SparseSegmentSum" in message and "indices" in message


def test_a_host_supplies_its_own_threads(root):
    assert run(root / "build/own_pool") == f"used {3 * 4096}\n"


def test_inference_needs_no_heap_and_no_threads(root):
    assert run(root / "build/infer_only") == "2: -3 2\n"
    needed = run("nm", "-u", root / "build/generated/libtestlib_infer.a")
    assert not re.findall(r"\b_?(?:malloc|calloc|realloc|free|pthread_\w+|abort)\b", needed)


def test_only_what_changed_is_compiled_again(root):
    generate_project({}, "testlib", root=root)
    assert compiled(root) == set()
    # C's headers have a macro of this op's name.
    spec = SHAPE_ONLY.replace("(*x.shape, 2)", "x.shape") + "    compute: y = x != 0\n"
    generate_project({"bool.yaml": spec}, "testlib", root=root)
    expected = {"ops/bool/infer.c", "ops/bool/cpu.c", "runtime/registry.c", *USERS}
    assert compiled(root) == expected
    (root / "specs/bool.yaml").unlink()
    generate_project({}, "testlib", root=root)
    assert compiled(root) == {"runtime/registry.c", *USERS}
