"""What a framework's maintainer changes: folders, targets, templates and kernels."""

import shutil

import numpy as np
import pytest
from cli_support import DOUBLE, HALVE, code_blocks, edit, opsmith
from support import ROOT, build_project, import_project, run, run_generated_tests, write_project

from opsmith.project import find_project

MANUAL = dict(code_blocks("customising.md"))

# Its kernel below disagrees with `compute`, so that a test can tell which ran.
ATTRS = """\
op: Attrs
attrs:
  mode: {type: enum, values: [a, b, c], default: a}
  steps: {type: ints, default: [1, 2]}
  limit: {type: int, default: null}
  flag: {type: bool, default: false}
inputs:
  parts: {dtype: float16, variadic: true}
  bias: {dtype: float16, optional: true}
outputs:
  y: {dtype: float16, shape: [6]}
compute: y[0] += 1
"""
ATTRS_KERNEL = """\
static ops_status VARIANT(run)(ops_kernel *kernel) {
  i64 seen[] = {ATTR_mode, ATTR_steps.at[ATTR_steps.count - 1], HAS_limit ? ATTR_limit : -1,
                ATTR_flag, VIEW_parts(COUNT_parts - 1)->size, HAS_bias};
  for (int at = 0; at < 6; at++)
    ((TYPE_y *)VIEW_y->data)[at] = ops_cast(TYPE_y, i64, seen[at]);
  return OPS_OK;
}
"""


def project_with(root, configuration, files=()):
    write_project(root, {"double.yaml": DOUBLE, "halve.yaml": HALVE})
    (root / "opsmith.toml").write_text(f'library = "lib"\n{configuration}\n')
    for name, text in dict(files).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return root


def test_folders(tmp_path):
    files = {"core/yaml/halve.yaml": HALVE, "core/auto/mine.c": "", "core/auto/README.md": "mine"}
    root = project_with(tmp_path, 'specs = "core/yaml"\ngenerated = "core/auto/"', files)
    assert "core/auto/README.md is in the way" in opsmith(root, "generate", status=1)
    (root / "core/auto/README.md").unlink()
    assert "1 op" in opsmith(root, "generate")
    assert "from core/yaml/halve.yaml" in (root / "core/auto/ops/halve/cpu.c").read_text()
    assert (root / "core/auto/mine.c").exists() and not (root / "generated").exists()


def test_a_target_that_is_left_out_leaves_no_files(tmp_path):
    root = project_with(tmp_path, "")
    opsmith(root, "generate")
    project_with(root, 'targets = ["cpu"]')
    opsmith(root, "generate")
    assert {path.name for path in root.glob("generated/*/")} == {"include", "ops", "runtime"}
    assert {path.name for path in root.glob("generated/ops/halve/*")} == {
        "cpu.c",
        "cpu.inc",
        "infer.c",
    }


@pytest.mark.parametrize(
    ("configuration", "files", "words"),
    [
        ('targets = ["pyhton"]', {}, "opsmith.toml:2:1: error: unknown target"),
        ('targets = ["cuda"]', {}, "needs `cpu`"),
        ('targets = "cpu"', {}, "is a list"),
        ('generated = "../out"', {}, "inside the project"),
        ('generated = "."', {}, "inside the project"),
        ('generated = "specs/out"', {}, "lies within"),
        ('templates = "own"', {}, "there is no folder `own`"),
        ('templates = "t"', {"t/doc/op.md.j2": ""}, "did you mean `docs/op.md.j2`"),
        ('templates = "t"', {"t/docs/op.md.j2": "\n{{ op.nmae }}"}, "t/docs/op.md.j2:2:1: error"),
        ('templates = "t"', {"t/docs/op.md.j2": "\n\n{% if %}"}, "t/docs/op.md.j2:3:1: error"),
        ('templates = "t"', {"t/tests/op_test.py.j2": "def ("}, "gave invalid Python"),
        ('templates = "t"\ntargets = ["ops"]', {"t/targets/ops/a": ""}, "has its own `ops`"),
        ('kernels = "k"', {"k/doubel.c": ""}, "did you mean `double.c`"),
    ],
)
def test_mistakes(tmp_path, configuration, files, words):
    assert words in opsmith(project_with(tmp_path, configuration, files), "generate", status=1)


def test_an_override_may_include_the_original(tmp_path):
    root = project_with(tmp_path, 'templates = "t"', {"t/docs/op.md.j2": MANUAL["jinja"]})
    opsmith(root, "generate")
    page = (root / "generated/docs/halve.md").read_text()
    assert "## Errors" in page and page.endswith("with Halve to the kernels team.\n")


def test_a_target_of_one_s_own(tmp_path):
    files = {
        "t/targets/mine/{id}/a.h.j2": "{% if op.name == 'Halve' %}int   {{ op.id }};{% endif %}",
        "t/targets/mine/all.txt.j2": "{{ ops | map(attribute='name') | join(' ') }}",
        "t/targets/mine/plain.txt": "{{ as it is }}",
        "t/targets/unchosen/b.txt": "",
    }
    root = project_with(tmp_path, 'templates = "t"\ntargets = ["mine"]', files)
    opsmith(root, "generate")
    folder = root / "generated/mine"
    assert {str(p.relative_to(folder)): p.read_text() for p in folder.rglob("*.*")} == {
        "halve/a.h": "int   halve;",
        "all.txt": "Double Halve",
        "plain.txt": "{{ as it is }}",
    }
    edit(root / "opsmith.toml", '"mine"', "")
    opsmith(root, "generate")
    assert not folder.exists() and not (root / "generated/unchosen").exists()


def test_kernels_kept_by_hand(tmp_path):
    opsmith(tmp_path, "init", ".", "--name", "by_hand")
    edit(tmp_path / "opsmith.toml", "# kernels", "kernels")
    (tmp_path / "specs/attrs.yaml").write_text(ATTRS)
    (tmp_path / "kernels").mkdir()
    (tmp_path / "kernels/scaled_add.c").write_text(MANUAL["c"])
    (tmp_path / "kernels/attrs.c").write_text(ATTRS_KERNEL)
    opsmith(tmp_path, "generate")
    assert "written by hand, in kernels/attrs.c" in opsmith(tmp_path, "explain", "Attrs")
    build_project(find_project(tmp_path), isas="baseline", optimise="-O0")
    library = import_project(find_project(tmp_path))
    assert " passed" in run_generated_tests(library, "-k", "scaled_add")
    parts = [np.ones(2, "float16"), np.ones(7, "float16")]
    assert library.attrs(parts).tolist() == [0, 2, -1, 0, 7, 0]
    given = library.attrs(parts, parts[0], mode="c", steps=[9], limit=4, flag=True)
    assert given.tolist() == [2, 9, 4, 1, 7, 1]


def test_the_example_of_infer_classes_in_cpp(tmp_path):
    ignored = shutil.ignore_patterns("build", "generated")
    root = shutil.copytree(ROOT / "examples/mindspore", tmp_path / "example", ignore=ignored)
    opsmith(root, "generate")
    run("cmake", "-GNinja", "-B", "build", "-DCMAKE_COMPILE_WARNING_AS_ERROR=ON", cwd=root)
    run("cmake", "--build", "build", cwd=root)
    *lines, refusal = run(root / "build/func_impls").splitlines()
    assert lines == [
        "BucketSum reads the values of input 1",
        "BucketSum: type 5, shape 5 64",
        "BucketSum: type 5, shape -1 64",
        "BucketSum: type 5, shape -2",
        "TopRows: type 5, shape -1 5",
        "TopRows: type 3, shape -1 5",
    ]
    assert refusal.startswith("refused: TopRows: k must lie between 0 and the axis's length")
