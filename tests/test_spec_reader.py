"""Whatever a spec holds, the answer is an op or a located error, and nothing else happens.

OPSMITH_MUTANTS=1000:9000 tries other mutated specs.
"""

import ast
import contextlib
import os

import pytest
from mutated_specs import mutated_spec
from oversized_specs import HEAD, SPECS
from support import write_project

from opsmith import catalogue, effort
from opsmith.emit.layout import op_files
from opsmith.errors import SpecErrors
from opsmith.generate import check, generate

SEEDS = range(*map(int, os.environ.get("OPSMITH_MUTANTS", "0:250").split(":")))


def only_mistake(project):
    with pytest.raises(SpecErrors) as caught:
        check(project)
    (error,) = caught.value.errors
    return error


@pytest.mark.parametrize("first", SEEDS[::50])
def test_a_mutated_spec_compiles_or_gets_a_located_error(tmp_path, first):
    for seed in range(first, first + 50):
        project, mistakes = write_project(tmp_path, {}), []
        (project.specs / "mutant.yaml").write_text(text := mutated_spec(seed), encoding="utf-8")
        print(seed, text, sep="\n")
        with catalogue.gathering(mistakes, "specs/mutant.yaml"):
            op = catalogue.with_backward(
                project, catalogue.compile_spec(project, "specs/mutant.yaml")
            )
            for path, code in op_files(project, op).items():
                if path.endswith((".py", ".pyi")):
                    ast.parse(code)
        for error in mistakes:
            assert str(error).startswith(f"specs/mutant.yaml:{error.at.line}:")
            assert 1 <= error.at.line <= len(text.splitlines()) + 1 and error.at.column >= 1


@pytest.mark.parametrize("name", SPECS)
def test_a_spec_that_explodes_is_compiled_or_refused(tmp_path, monkeypatch, name):
    monkeypatch.setattr(effort, "MAX_STEPS", 50_000)
    project = write_project(tmp_path, {"probe.yaml": SPECS[name]})
    try:
        assert check(project) == 1
    except SpecErrors as refusal:
        (error,) = refusal.errors
        assert any(words in error.message for words in ("limit", "too long", "too deeply"))


def test_a_file_past_the_limit(tmp_path):
    project = write_project(tmp_path, {"probe.yaml": HEAD + "#" * 2**20})
    assert "larger than the limit" in only_mistake(project).message


def test_a_pipe_is_not_waited_for(tmp_path):
    project = write_project(tmp_path, {})
    os.mkfifo(project.specs / "probe.yaml")
    assert "not a regular file" in only_mistake(project).message


@pytest.mark.parametrize(
    "count, ways, words", [(40, 1, "limit of 32 files"), (30, 2, "limit of 256 bases")]
)
def test_too_many_bases(tmp_path, count, ways, words):
    bases = {f"_{n}.yaml": f"extends: {[f'_{n + 1}.yaml'] * ways}\n" for n in range(count)}
    bases[f"_{count}.yaml"] = HEAD
    project = write_project(tmp_path, {"probe.yaml": "extends: _0.yaml\n", **bases})
    assert words in only_mistake(project).message


@pytest.mark.parametrize("name", ["../../base.yaml", "{}/base.yaml", "_link.yaml", "_up/base.yaml"])
def test_no_base_is_read_from_outside_the_project(tmp_path, name):
    (tmp_path / "base.yaml").write_text(HEAD)
    project = write_project(
        tmp_path / "project", {"probe.yaml": f"extends: {name.format(tmp_path)}"}
    )
    (project.specs / "_link.yaml").symlink_to(tmp_path / "base.yaml")
    (project.specs / "_up").symlink_to(tmp_path)
    assert "inside the project" in only_mistake(project).message


def test_text_in_a_spec_is_never_run_and_names_no_file(tmp_path):
    code = f"__import__('pathlib').Path('{tmp_path / 'ran'}').touch()"
    template = "{{ cycler.__init__.__globals__.os.mkdir('" + str(tmp_path / "ran") + "') }}"
    specs = [
        f"{HEAD}compute: y = {code}\n",
        f"{HEAD}checks:\n  - {code}\n",
        f"{HEAD}functions: |\n  def f(a={code}): return a\ncompute: y = f()\n",
        f"{HEAD}grad:\n  x: {code}\n",
        f"{HEAD}doc: !!python/object/apply:os.mkdir ['{tmp_path / 'ran'}']\n",
        f'{HEAD}doc: "{template}"\ncompute: y = x\n',
        HEAD.replace("Probe", "../../../../Probe"),
    ]
    for text in specs:
        with contextlib.suppress(SpecErrors):
            generate(write_project(tmp_path / "project", {"probe.yaml": text}))
        assert os.listdir(tmp_path) == ["project"]
    assert "cycler" in (tmp_path / "project/generated/docs/probe.md").read_text()
