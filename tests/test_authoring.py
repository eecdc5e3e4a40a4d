"""What an author runs: init, new, infer and explain."""

import json
import re
import shutil
from pathlib import Path

import pytest
from cli_support import edit, opsmith
from support import ROOT, build_project, import_project, run, run_generated_tests, write_project

from opsmith.cli import STARTERS
from opsmith.project import find_project

LOOPS = """\
op: Loops
inputs:
  x: {dtype: float32, shape: [n]}
  places: {dtype: int64, shape: [n]}
outputs:
  running: {dtype: float32, shape: [n]}
  spread: {dtype: float32, shape: [n]}
  scaled: {dtype: float32, shape: [n]}
compute: |
  state = 0.0
  for a in range(n):
      state = state * 0.5 + x[a]
      running[a] = state
  for b in range(n):
      spread[places[b]] += x[b]
  total = sum(x[c] for c in range(n))
  scaled = x / total
"""


@pytest.fixture(scope="module")
def catalogue(tmp_path_factory):
    root = write_project(tmp_path_factory.mktemp("catalogue"), {"loops.yaml": LOOPS}).root
    shutil.copytree(ROOT / "specs", root / "specs", dirs_exist_ok=True)
    return root


def test_every_starter_generates_and_passes(tmp_path):
    opsmith(tmp_path, "init", ".", "--name", "starters")
    for like in STARTERS:
        opsmith(tmp_path, "new", f"nn.My{like.title()}", "--like", like)
    opsmith(tmp_path, "generate")
    project = find_project(tmp_path)
    build_project(project, isas="baseline", optimise="-O0")
    assert " passed" in run_generated_tests(import_project(project))


@pytest.mark.parametrize(
    ("name", "file"),
    [("HTTPConv2D", "http_conv2d"), ("And", "and_"), ("Infer", "infer_"), ("Null", "null")],
)
def test_new_picks_a_file_name_that_works(tmp_path, name, file):
    root = write_project(tmp_path, {}).root
    assert f"wrote specs/{file}.yaml" in opsmith(root, "new", name)
    assert "no mistakes" in opsmith(root, "check")
    assert "is there already" in opsmith(root, "new", name, status=1)
    assert "as in `MyOp`" in opsmith(root, "new", "../escape", status=1)


def test_editors_find_the_schema_and_it_describes_every_key(tmp_path):
    opsmith(tmp_path, "init", ".", "--name", "my_ops")
    opsmith(tmp_path, "new", "nn.Deep")
    (named,) = json.loads((tmp_path / ".vscode/settings.json").read_text())["yaml.schemas"]
    spec = tmp_path / "specs/nn/deep.yaml"
    assert (spec.parent / re.search(r"\$schema=(.*)", spec.read_text())[1]).samefile(
        tmp_path / named
    )
    schema = json.loads((tmp_path / named).read_text())

    def undescribed(node):
        for key, each in node.get("properties", {}).items():
            shared = schema["$defs"].get(each.get("$ref", "").rpartition("/")[2], {})
            yield from [key] * ("description" not in each | shared)
        for each in (each for each in node.values() if isinstance(each, dict)):
            yield from undescribed(each)

    assert not list(undescribed(schema))


def test_this_repository_uses_what_init_writes(tmp_path):
    opsmith(tmp_path, "init", ".", "--name", "my_ops")

    def general(path):
        return re.sub(r"OPSMITH: .*|\.venv/bin/", "", path.read_text())

    for name in (".gitattributes", ".github/workflows/opsmith.yml", ".pre-commit-config.yaml"):
        assert general(tmp_path / name) == general(ROOT / name)
    if shutil.which("actionlint"):
        run("actionlint", tmp_path / ".github/workflows/opsmith.yml")


@pytest.mark.parametrize(
    ("arguments", "printed"),
    [
        ("SparseSegmentSum float32[batch,64] int32[3] int32[3]=0,0,4", "y: float32[5,64]"),
        ("sparse_segment_sum float32[batch,w] int32[3] int32[3]", "y: float32[?,w]"),
        ("specs/mod.yaml float32[...] float32[]", "out: float32[...]"),
        ("Mod y=int8[1,3] int8[n,1]", "out: int8[n,3]"),
        ("Concat int8[2,?] int8[3,n] axis=-2", "concat_result: int8[5,n]"),
        ("onnx.Conv float32[n,3,8,8] float32[4,3,3,3] none pads=1,1,1,1", "Y: float32[n,4,8,8]"),
        ("LayerNormalization float32[n,8] float32[8] outputs=Mean", "Mean: float32[n,1]"),
    ],
)
def test_infer(catalogue, arguments, printed):
    assert opsmith(catalogue, "infer", *arguments.split()) == printed + "\n"
    assert not (catalogue / "generated").exists()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("Mod float32[2] float32[3]", "ValueError: Mod"),
        ("Mod float32[2] int32[2]", "TypeError: Mod"),
        ("Mod float32[2]", "TypeError: Mod"),
        ("Mod int8[1] int8[1] int8[2]", "`int8[2]` is one input too many"),
        ("Mod flaot32[2] float32[2]", "did you mean `float32`"),
        ("Mod float32(2) float32[2]", "write a tensor as in"),
        ("Mod float32[2.5] float32[2]", "is not a dimension"),
        ("Mod int8[2]=1,x int8[2]", "`x` is not a number"),
        ("Concat int8[2]", "add axis=VALUE"),
        ("Concat int8[2] axsi=0", "did you mean `axis`"),
    ],
)
def test_infer_refuses(catalogue, arguments, words):
    assert words in opsmith(catalogue, "infer", *arguments.split(), status=1)


def fates(report):
    """The lines under each loop, by its variable or its text."""
    found = re.findall(r"^ +(?:for (\w+) in )?(.*)\n((?: +\| .*\n)+)", report, re.M)
    return {name or text: re.findall(r"\| (.*)", lines) for name, text, lines in found}


def test_explain_says_why_a_loop_stayed_serial(catalogue):
    report = opsmith(catalogue, "explain", "Loops")
    loops = fates(report)
    assert loops["a"] == [
        "serial: `state` is carried from one iteration to the next",
        "CPU: in order, within one thread",
        "GPU: in order, within one thread",
    ]
    assert loops["b"][0].startswith("scatter: ") and "`spread`" in loops["b"][0]
    assert loops["c"][:2] == ["reduction: sum", "CPU: shared among threads, vectorised"]
    assert loops["scaled = x / total"] == [
        "parallel",
        "CPU: shared among threads, vectorised",
        "GPU: spread over the grid",
    ]
    (check,) = report.partition("Checked in the kernel\n")[2].split("\n\n")[0].splitlines()
    assert re.search(r"`spread`.*IndexError.*each iteration of `for b in range\(n\)`", check)


def test_explain_follows_loops_through_the_schedules(catalogue):
    report = opsmith(catalogue, "explain", "SparseSegmentSum")
    assert fates(report)["k"][1] == "CPU: shared among threads"
    assert "`indices` lies in `range(rows)` (IndexError)" in report
    assert "vectorised" in fates(opsmith(catalogue, "explain", "onnx.Softmax"))["i"][1]
    assert fates(opsmith(catalogue, "explain", "ArgMax"))["k"][0] == "reduction: argmax"
    assert "matrix product" in fates(opsmith(catalogue, "explain", "MatMul"))["k"][1]


def test_explain_says_where_a_gradient_comes_from(catalogue):
    def gradient(op):
        return opsmith(catalogue, "explain", op).split("\nGradient\n")[1]

    assert "SparseSegmentSumGrad(" in gradient("SparseSegmentSum")
    assert "none is derived: there is no rule for `for a in " in gradient("Loops")
    assert "| grad_input = grad_output * exp(input)" in gradient("Exp")


def test_explain_heeds_the_configuration(tmp_path):
    root = write_project(tmp_path, {"loops.yaml": LOOPS}, schedule="serial").root
    assert fates(opsmith(root, "explain", "Loops"))["c"][1] == "CPU: in order, within one thread"
    edit(root / "opsmith.toml", 'schedule = "serial"', 'targets = ["cpu"]')
    assert "GPU" not in opsmith(root, "explain", "Loops")
    assert "did you mean `Loops`" in opsmith(root, "explain", "Lops", status=1)


def test_comments_quote_the_spec_and_hold_no_line_numbers(tmp_path):
    root = write_project(tmp_path, {"loops.yaml": LOOPS}).root
    opsmith(root, "generate")
    assert (
        "/* spread[places[b]] += x[b] */" in Path(root, "generated/ops/loops/cpu.inc").read_text()
    )
    edit(root / "specs/loops.yaml", "op: Loops\n", "# A comment.\n\nop: Loops\n")
    opsmith(root, "generate", "--check")
