"""What a reviewer sees: `opsmith diff`, small diffs, and clean merges."""

import re
import shutil

import pytest
from cli_support import DOUBLE, commit, edit, git, opsmith
from support import write_project

SPEC = """\
op: Probe
doc: Old words.
dtypes:
  T: [signed, float32, float64]
  I: [int32, int64]
attrs:
  mode: {type: enum, values: [edge, zero], default: edge}
  scale: {type: int, default: 2}
inputs:
  x: {dtype: T, shape: [n]}
  w: {dtype: I, shape: [n]}
outputs:
  y: {dtype: T, shape: [n]}
compute: |
  for k in range(n):
      y[k] = x[k] + w[k]
"""
X, W = "  x: {dtype: T, shape: [n]}\n", "  w: {dtype: I, shape: [n]}\n"
EXTRA = "  b: {dtype: T, optional: true}\n"

CHANGES = [
    (", float64]", "]", "BREAKING dtypes: removed: float64 for `x`"),
    (", float64]", ", float64, float16]", "dtypes: added: float16 for `x`"),
    ("y: {dtype: T", "y: {dtype: float64", "BREAKING dtypes: `y`: int8 -> float64"),
    ("  scale: {type: int, default: 2}\n", "", "BREAKING attrs: `scale` is removed"),
    ("default: 2", "default: 3", "BREAKING defaults: the default of `scale`: `2` -> `3`"),
    (", default: 2", "", "BREAKING defaults: the default of `scale`: `2` -> none (required)"),
    ("type: int", "type: float", "attrs: `scale`: `int` -> `float`"),
    ("[edge, zero]", "[edge]", "BREAKING attrs: `mode` loses `zero`"),
    ("[edge, zero]", "[edge, zero, wrap]", "attrs: `mode` gains `wrap`"),
    ("attrs:\n", "attrs:\n  a: {type: int}\n", "BREAKING attrs: `a` is added: `int`, required"),
    ("attrs:\n", "attrs:\n  a: {type: int, default: 0}\n", "attrs: `a` is added"),
    (X + W, W + X, "BREAKING inputs: reordered: `(x, w)` -> `(w, x)`"),
    (W, W + EXTRA, "inputs: `b` is added"),
    (W, EXTRA + W, "BREAKING inputs: `b` is added"),
    ("{dtype: I,", "{sorted: true, dtype: I,", "BREAKING inputs: `w` is now `sorted`"),
    ("y: {dtype: T, shape: [n]", "y: {dtype: T, shape: [n + 1]", "shapes: the `shape` of `y`"),
    ("outputs:", "checks: [n > 0]\noutputs:", "NOTE checks: calls must now satisfy `n > 0`"),
    ("x[k] + w[k]", "x[k] - w[k]", "maths: `compute` changes"),
    ("x[k] + w[k]", "x[k] + y[0]", "NOTE schedule: `for k in range(n)` was parallel, and is now"),
    (SPEC[SPEC.index("compute") :], "", "BREAKING op: it loses its kernel"),
    ("op: Probe", "op: Other", "BREAKING op: the op is renamed from `Probe` to `Other`"),
    ("Old words", "New words", "docs: the text changes"),
]


@pytest.fixture(scope="module")
def committed(tmp_path_factory):
    """The project lies in a folder of the repository, with a space in its name."""
    repository = tmp_path_factory.mktemp("review")
    specs = {f"{name.lower()}.yaml": DOUBLE.replace("Double", name) for name in ("Double", "Zed")}
    opsmith(write_project(repository / "my ops", {"probe.yaml": SPEC, **specs}).root, "generate")
    commit(repository)
    return repository


@pytest.fixture
def root(committed, tmp_path):
    return shutil.copytree(committed, tmp_path / "repository") / "my ops"


@pytest.mark.parametrize(("old", "new", "line"), CHANGES)
def test_a_change_in_meaning(root, old, new, line):
    edit(root / "specs/probe.yaml", old, new)
    status = int(line.startswith("BREAKING"))
    assert f"\n  {line}" in opsmith(root, "diff", "main", "--fail-on-breaking", status=status)


def test_respelling_is_no_change(root):
    (root / "specs/_base.yaml").write_text(SPEC.replace("T", "U").replace(" + ", "+  "))
    (root / "specs/probe.yaml").unlink()
    (root / "specs/probe.yml").write_text("extends: _base.yaml  # A comment.\r\n")
    assert "No change in meaning" in opsmith(root, "diff", "HEAD", "--fail-on-breaking")


def test_every_changed_file_is_accounted_for(root):
    edit(root / "specs/probe.yaml", "x[k] + w[k]", "x[k] - w[k]")
    opsmith(root, "new", "nn.Fresh")
    (root / "specs/double.yaml").unlink()
    opsmith(root, "generate")
    edit(root / "generated/ops/zed/cpu.inc", "x + x", "x * 2")
    report = opsmith(root, "diff", "HEAD")
    *sections, _ = (text.partition("\n") for text in report.split("\n\n"))
    files = {title: re.findall(r"^  > (\S+)", text, re.M) for title, _, text in sections}
    assert files.pop("Changed, and not by any spec") == ["generated/ops/zed/cpu.inc"]
    assert "generated/ops.def" in files.pop("The lists of all ops")
    assert list(files) == ["Double: removed", "Probe: changed", "nn.Fresh: added"]
    assert "generated/ops/probe/cpu.inc" in files["Probe: changed"]
    assert "generated/ops/probe/infer.c" not in files["Probe: changed"]
    assert "BREAKING op: it is removed" in report


def test_markdown(root):
    edit(root / "specs/probe.yaml", "x[k] + w[k]", "x[k] * w[k]")
    edit(root / "opsmith.toml", "testlib", "other_lib")
    report = opsmith(root, "diff", "HEAD", "--format", "markdown")
    assert "- **BREAKING** library: renamed from `testlib` to `other_lib`" in report
    assert "  ```diff\n" in report and "  +    y[k] = x[k] * w[k]\n" in report
    assert "<details>" in report


def test_mistakes_on_either_side(root):
    assert "git knows no commit `nowhere`" in opsmith(root, "diff", "nowhere", status=1)
    edit(root / "specs/probe.yaml", "+ w[k]", "+ v[k]")
    assert "specs/probe.yaml:16:21: error" in opsmith(root, "diff", "HEAD", status=1)
    commit(root.parent)
    edit(root / "specs/probe.yaml", "+ v[k]", "+ w[k]")
    assert "not compared, as it had a mistake" in opsmith(root, "diff", "HEAD")


def test_before_the_first_commit(tmp_path):
    root = write_project(tmp_path, {"double.yaml": DOUBLE}).root
    assert "needs a git repository" in opsmith(root, "diff", status=1)
    git(root, "init")
    assert "Double: added" in opsmith(root, "diff", "HEAD", "--fail-on-breaking")


def test_a_new_dtype_changes_few_lines(root):
    edit(root / "specs/probe.yaml", "[int32, int64]", "int32")
    opsmith(root, "generate")
    commit(root.parent)
    edit(root / "specs/probe.yaml", "[signed, ", "[uint8, signed, ")
    opsmith(root, "generate")
    for line in git(root, "diff", "--numstat").splitlines():
        added, removed, path = line.split("\t")
        assert int(added) <= 8 and int(removed) <= 3, path


def test_two_branches_that_add_an_op_merge(root):
    for name in ("Early", "Tardy"):
        git(root, "switch", "-c", name, "main")
        opsmith(root, "new", name)
        opsmith(root, "generate")
        commit(root.parent)
    git(root, "merge", "Early")
    opsmith(root, "generate", "--check")
