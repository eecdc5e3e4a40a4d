"""The cache saves work, and never hides a change."""

import os
import pty
import shutil
import subprocess
import sys

import pytest
from cli_support import DOUBLE, HALVE, contents, edit, opsmith
from support import ROOT, run, write_project

from opsmith import produce

BASE = DOUBLE.replace("op: Double\n", "doc: Old words.\n")
SPECS = {
    "_base.yaml": BASE,
    "_middle.yaml": "extends: _base.yaml\n",
    "double.yaml": "op: Double\nextends: _middle.yaml\ngrad:\n  x: Halve(grad_y)\n",
    "halve.yaml": HALVE,
}


@pytest.fixture(scope="module")
def generated_once(tmp_path_factory):
    root = write_project(tmp_path_factory.mktemp("cached"), SPECS).root
    (root / "own/docs").mkdir(parents=True)
    (root / "own/docs/op.md.j2").write_text("{{ banner }} old {{ op.doc }}\n")
    with (root / "opsmith.toml").open("a") as configuration:
        configuration.write('templates = "own"\n')
    opsmith(root, "generate")
    return root


@pytest.fixture
def root(generated_once, tmp_path):
    return shutil.copytree(generated_once, tmp_path / "project")


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("specs/halve.yaml", "x / 2", "x / 3"),
        ("specs/_base.yaml", "Old", "New"),
        ("own/docs/op.md.j2", "old", "new"),
        ("opsmith.toml", "testlib", "restlib"),
    ],
)
def test_an_edit_shows_though_its_size_and_time_are_the_same(root, path, old, new):
    stamp = (root / path).stat()
    edit(root / path, old, new)
    os.utime(root / path, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
    opsmith(root, "generate", "--check", status=1)
    opsmith(root, "generate")
    shutil.rmtree(root / ".opsmith-cache")
    opsmith(root, "generate", "--check")


def test_a_base_that_is_a_link_may_be_pointed_elsewhere(root):
    (root / "specs/_base.yaml").rename(root / "specs/_old.yaml")
    (root / "specs/_new.yaml").write_text(BASE.replace("Old", "New"))
    for name in ("Old", "New"):
        (root / "specs/_base.yaml").unlink(missing_ok=True)
        (root / "specs/_base.yaml").symlink_to(f"_{name.lower()}.yaml")
        opsmith(root, "generate")
        assert name in (root / "generated/docs/double.md").read_text()
    (root / "specs/_new.yaml").unlink()
    assert "there is no file `_base.yaml`" in opsmith(root, "generate", status=1)


def test_an_edit_of_generated_is_undone(root):
    expected = contents(root / "generated")
    edit(root / "generated/ops/halve/cpu.inc", "x / 2", "x / 3")
    edit(root / "generated/runtime/registry.c", "strcmp", "strcpy")
    assert "2 files changed" in opsmith(root, "generate")
    assert contents(root / "generated") == expected


def test_a_gradient_is_checked_again_when_only_its_callee_changes(root):
    edit(root / "specs/halve.yaml", "inputs:\n", "inputs:\n  w: {dtype: float32}\n")
    for _ in range(2):
        assert "`Halve` also needs `x`" in opsmith(root, "generate", status=1)
    (root / "specs/halve.yaml").unlink()
    assert "there is no op `Halve`" in opsmith(root, "generate", status=1)


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("emit/origin.py", "Do not edit.", "Do not amend."),
        ("templates/infer/infer.c.j2", "#include <math.h>", "#include <float.h>"),
        ("templates/runtime/runtime/registry.c", "strcmp", "strcoll"),
    ],
)
def test_an_edit_of_opsmith_itself_shows(root, tmp_path, path, old, new):
    package = shutil.copytree(ROOT / "generator/opsmith", tmp_path / "copy/opsmith")
    shutil.copytree(ROOT / "templates", package / "templates")
    edit(package / path, old, new)
    command = (sys.executable, "-m", "opsmith", "generate")
    assert "; 0 files" not in run(*command, cwd=root, env={"PYTHONPATH": str(package.parent)})


def test_only_what_changed_is_compiled(root, monkeypatch):
    compiled, compile_spec = [], produce.catalogue.compile_spec

    def noting(project, spec):
        compiled.append(spec)
        return compile_spec(project, spec)

    monkeypatch.setattr(produce.catalogue, "compile_spec", noting)
    edit(root / "specs/_middle.yaml", "\n", "\ndoc: Other words.\n")
    opsmith(root, "generate")
    assert compiled == ["specs/double.yaml"]


def test_with_nothing_changed_the_compiler_is_not_even_imported(root):
    report = run(sys.executable, "-X", "importtime", "-m", "opsmith", "generate", cwd=root)
    assert "0 files changed" in report
    imported = {line.split()[-1] for line in report.splitlines()}
    assert not imported & {"black", "jinja2", "jsonschema", "yaml", "opsmith.kernel"}


def test_many_ops_on_several_processes_with_a_progress_bar(tmp_path):
    specs = {f"op{n}.yaml": DOUBLE.replace("Double", f"Op{n}") for n in range(2 * produce.BATCH)}
    root = write_project(tmp_path, specs | {"z.yaml": HALVE.replace("= t", "= u")}).root
    terminal, screen = pty.openpty()
    subprocess.run([sys.executable, "-m", "opsmith", "generate"], cwd=root, stderr=screen)
    shown = os.read(terminal, 1 << 16).decode()
    os.close(terminal), os.close(screen)
    assert "13/13" in shown and "specs/z.yaml:8:7: error" in shown
    (root / "specs/z.yaml").unlink()
    opsmith(root, "generate")
    shutil.rmtree(root / ".opsmith-cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(produce, "BATCH", 100)
        assert "Compiling" not in opsmith(root, "generate", "--check")
