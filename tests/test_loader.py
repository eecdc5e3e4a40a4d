"""A mistake in a spec is reported at its place, with advice; harmless spellings change nothing."""

import textwrap

import pytest
from support import load_op, write_project

from opsmith.errors import SpecErrors
from opsmith.generate import check

HEAD = "op: Probe\n"
INPUTS = "inputs:\n  x: {dtype: float32}\n"
OUTPUTS = "outputs:\n  y: {dtype: float32, shape: x.shape}\n"
VALID = HEAD + INPUTS + OUTPUTS

# In each spec, § stands just before the character that the error must point at.
MISTAKES = {
    "empty": ("§", "the spec is empty"),
    "not a mapping": ("§- a\n", "a spec is a mapping"),
    "two documents": (VALID + "§---\nop: B\n", "one YAML document"),
    "no-break space": ("op:\xa0Probe\ndoc§: Probes.\n", "no-break space"),
    "tab": (HEAD + "inputs:\n§\tx: {dtype: float32}\n", "not tabs"),
    "control character": (VALID + "doc: a§\x01\n", "no such character"),
    "tag": (VALID + "doc: §!!python/name:os.getcwd a\n", "no YAML tags"),
    "unclosed quote": (VALID + 'doc: "a\n§', "invalid YAML"),
    "colon in text": (VALID + "doc: Note§: this\n", "put quotes around"),
    "key twice": (VALID + "§op: Other\n", "on line 1 and line 6"),
    "tuple in braces": (
        HEAD + "inputs:\n  x: {dtype: float32, shape: §(n, 4)}\n" + OUTPUTS,
        "on a line of its own",
    ),
    "pack in a list": (
        HEAD + "inputs:\n  x:\n    dtype: float32\n    shape: [rows, §*rest]\n" + OUTPUTS,
        "shape: (rows, *rest)",
    ),
    "compute without marker": (VALID + "compute:\n  §t = x\n  y = t\n", "compute: |"),
    "loop without marker": (
        VALID + "compute:\n  §for i in range(3):\n    y[i] = x[i]\n",
        "compute: |",
    ),
    "folded compute": (VALID + "compute: >\n  t = x\n  §y = t\n", "compute: |"),
    "no op": ("§" + INPUTS + OUTPUTS, "needs `op`"),
    "op name": ("op: §my_op\n" + INPUTS + OUTPUTS, "CamelCase"),
    "no outputs": ("op: §Probe\n" + INPUTS, "needs `outputs`"),
    "misspelt key": (VALID + "§compte: y = x\n", "did you mean `compute`"),
    "misspelt inner key": (HEAD + "inputs:\n  x: {§dtyp: float32}\n" + OUTPUTS, "`dtype`"),
    "missing key": (HEAD + INPUTS + "outputs:\n  §y: {dtype: float32}\n", "needs `shape`"),
    "wrong type": (VALID + "checks: §x.ndim > 0\n", "must be a list"),
    "no value": (VALID + "§attrs:\n", "must be a mapping"),
    "misspelt dtype": (HEAD + "inputs:\n  x: {dtype: §flaot32}\n" + OUTPUTS, "`float32`"),
    "group as dtype": (HEAD + "inputs:\n  x: {dtype: §float}\n" + OUTPUTS, "T: float"),
    "dtype in a set": (VALID + "dtypes:\n  T: [int8, §int33]\n", "did you mean"),
    "rows differ": (VALID + "dtypes:\n  - {T: int8}\n  - §{U: int8}\n", "same type variables"),
    "undecided dtype": (
        HEAD + INPUTS + "dtypes: {T: float}\noutputs:\n  y: {dtype: §T, shape: []}\n",
        "attr of type dtype",
    ),
    "attr type": (VALID + "attrs:\n  a: {type: §integer}\n", "must be one of"),
    "enum without values": (VALID + "attrs:\n  §a: {type: enum}\n", "needs `values`"),
    "enum default": (
        VALID + "attrs:\n  a: {type: enum, values: [edge, wrap], default: §egde}\n",
        "did you mean `edge`",
    ),
    "int default": (VALID + "attrs:\n  a: {type: int, default: §1.5}\n", "whole number"),
    "huge default": (VALID + f"attrs:\n  a: {{type: int, default: §{2**63}}}\n", "64-bit"),
    "bool default": (VALID + "attrs:\n  a: {type: bool, default: §yes}\n", "true or false"),
    "list item": (VALID + "attrs:\n  a: {type: ints, default: [1, §b]}\n", "whole number"),
    "keyword": (VALID + "attrs:\n  §lambda: {type: float}\n", "`lambda_`"),
    "input named out": (HEAD + INPUTS + "  §out: {dtype: int8}\n" + OUTPUTS, "clashes with"),
    "attr named infer": (VALID + "attrs:\n  §infer: {type: int}\n", "clashes with"),
    "name twice": (VALID + "let:\n  §x: 1\n", "already the name of an input"),
    "not a name": (HEAD + INPUTS + "  §a-b: {dtype: int8}\n" + OUTPUTS, "is not a name"),
    "float indices": (
        HEAD + "inputs:\n  x: {dtype: float32, §index_into: 3}\n" + OUTPUTS,
        "integer dtype",
    ),
    "syntax in a check": (VALID + "checks:\n  - x.ndim > §> 0\n", "invalid Python"),
    "syntax in compute": (VALID + "compute: |\n  t = x\n\n  y = t +§* 2\n", "invalid Python"),
    "name in a quoted check": (VALID + "checks:\n  - 'x.ndim > §rnak'\n", "rnak"),
    "name on a second line": (VALID + "checks:\n  - x.ndim > 0 and\n    §rnak > 0\n", "rnak"),
    "name in a list": (HEAD + INPUTS + "outputs:\n  y: {dtype: int8, shape: [2, §m]}\n", "`m`"),
    "name in compute": (VALID + "compute: |\n  # é\n  t = x\n  y = t + §nope\n", "nope"),
    "no base": (VALID + "extends: §_none.yaml\n", "no file `_none.yaml`"),
    "own base": (VALID + "extends: §probe.yaml\n", "circle"),
    "base outside": (VALID + "extends: §../../other.yaml\n", "inside the project"),
    "grad of no input": (VALID + "grad:\n  §z: Probe(grad_y)\n", "not an input"),
    "grad of no op": (VALID + "grad:\n  x: §Prob(grad_y)\n", "did you mean `Probe`"),
    "grad argument": (VALID + "grad:\n  x: Probe(§grad_z)\n", "`grad_y`"),
    "example without result": (VALID + "examples:\n  - §inputs: {}\n", "`outputs` or `error`"),
    "example name": (
        VALID + "examples:\n  - inputs: {§z: [1]}\n    error: TypeError\n",
        "not among the op's inputs",
    ),
    "ragged example": (
        VALID + "examples:\n  - inputs: {x: §[[1], [1, 2]]}\n    error: TypeError\n",
        "differ in length",
    ),
    "deep YAML": (VALID + "doc: " + "[" * 31 + "§" + "[" * 70 + "]" * 101 + "\n", "limit of 32"),
    "deep Python": (VALID + "checks:\n  - §" + "-" * 150 + "x.ndim\n", "limit of 100"),
}


def mistakes_in(tmp_path, specs):
    with pytest.raises(SpecErrors) as caught:
        check(write_project(tmp_path, specs))
    return caught.value.errors


def load(tmp_path, text, **others):
    project = write_project(tmp_path, {"probe.yaml": text, **others})
    return load_op(project.specs / "probe.yaml", project.specs, project.root)


@pytest.mark.parametrize("kind", MISTAKES)
def test_a_mistake_is_located_and_explained(tmp_path, kind):
    marked, words = MISTAKES[kind]
    before = marked[: marked.index("§")].split("\n")
    (error,) = mistakes_in(tmp_path, {"probe.yaml": marked.replace("§", "")})
    assert str(error.at) == f"specs/probe.yaml:{len(before)}:{len(before[-1]) + 1}", error
    assert words in str(error)


def test_a_report_shows_the_line_and_a_caret(tmp_path):
    (error,) = mistakes_in(tmp_path, {"probe.yaml": VALID.replace("32}", "33}")})
    assert str(error) == textwrap.dedent("""\
        specs/probe.yaml:3:14: error: unknown dtype `float33`
          |   x: {dtype: float33}
          |              ^
          help: did you mean `float32`?""")


def test_a_mistake_in_a_base_is_reported_there_once(tmp_path):
    specs = {f"{name}.yaml": f"op: {name.upper()}\nextends: _base.yaml\n" for name in "ab"}
    specs["_base.yaml"] = INPUTS.replace("float32", "real") + OUTPUTS
    assert [str(error.at) for error in mistakes_in(tmp_path, specs)] == ["specs/_base.yaml:2:14"]


def test_aliases_cannot_expand_without_bound(tmp_path):
    lets = "".join(f"  a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))
    (error,) = mistakes_in(tmp_path, {"probe.yaml": f"{VALID}let:\n  a0: &a0 1\n{lets}"})
    assert "expands past the limit" in error.message


def test_a_long_chain_of_lets_is_no_crash(tmp_path):
    lets = "".join(f"  a{n}: a{n + 1} + 1\n" for n in range(2000))
    (error,) = mistakes_in(tmp_path, {"probe.yaml": f"{VALID}let:\n{lets}  a2000: x.ndim\n"})
    assert error.at.source.path == "specs/probe.yaml"


def test_text_that_is_not_utf8(tmp_path):
    project = write_project(tmp_path, {})
    (project.specs / "probe.yaml").write_bytes(VALID.encode("utf-16"))
    with pytest.raises(SpecErrors, match="probe.yaml:1:1: error: the file is not UTF-8"):
        check(project)


@pytest.mark.parametrize(
    ("paths", "words"),
    [
        (["MyOp.yaml"], "snake_case"),
        (["my-ops/a.yaml"], "snake_case"),
        (["and.yaml"], "rename it to `and_`"),
        (["infer.yaml"], "has its own `infer`"),
        (["testing/a.yaml"], "has its own `testing`"),
        (["set_num_threads.yaml"], "has its own `set_num_threads`"),
        (["a.yaml", "b.yaml"], "already the name of the op at specs/a.yaml:1:5"),
        (["a.yaml", "a.yml"], "would both be `a`"),
        (["nn/a.yaml", "nn_a.yaml"], "would both be `nn_a`"),
        (["nn.yaml", "nn/a.yaml"], "both this op's function and a folder"),
    ],
)
def test_names_that_clash(tmp_path, paths, words):
    (error,) = mistakes_in(tmp_path, dict.fromkeys(paths, VALID))
    assert words in str(error)


def test_scalars_follow_yaml_1_2(tmp_path):
    attrs = """
        attrs:
          eps: {type: float, default: 1e-5}
          mode: {type: enum, values: [on, no], default: no}
          octal: {type: int, default: 010}
          top: {type: float, default: -.inf}
    """
    eps, mode, octal, top = load(tmp_path, VALID + textwrap.dedent(attrs)).attrs
    assert (eps.default, octal.default, top.default) == (1e-5, 10, float("-inf"))
    assert (mode.values, mode.default) == (("on", "no"), "no")


def test_comments_anchors_and_merges_change_nothing(tmp_path):
    fancy = """
        # A comment.
        op: Probe  # Another.
        inputs:
          x: &plain {dtype: float32}
        outputs:
          y: {<<: *plain, shape: x.shape}
    """
    assert load(tmp_path, fancy).data == load(tmp_path, VALID).data


def test_extends_merges_mappings_by_name(tmp_path):
    text = HEAD + "extends: _base.yaml\ninputs:\n  w: {dtype: int8}\n  x: {doc: The data.}\n"
    op = load(tmp_path, text, **{"_base.yaml": INPUTS + OUTPUTS})
    assert [(t.name, t.dtype, t.doc) for t in op.inputs] == [
        ("x", "float32", "The data."),
        ("w", "int8", ""),
    ]


def test_bases_and_hidden_files_are_not_ops(tmp_path):
    others = dict.fromkeys(["_base.yaml", "_parts/a.yaml", ".#probe.yaml", "notes.txt"], "[")
    assert check(write_project(tmp_path, {"probe.yml": VALID, **others})) == 1
