"""Runs the opsmith command, and git, on small projects."""

import contextlib
import re

from click.testing import CliRunner
from support import ROOT, run

from opsmith.cli import main

GIT_IDENTITY = {
    f"GIT_{role}_{field}": value
    for role in ("AUTHOR", "COMMITTER")
    for field, value in (("NAME", "test"), ("EMAIL", "test@example.invalid"))
} | {"GIT_CONFIG_GLOBAL": "/dev/null"}

DOUBLE = """\
op: Double
inputs:
  x: {dtype: float32}
outputs:
  y: {dtype: float32, shape: x.shape}
compute: |
  t = x + x
  y = t
"""
HALVE = DOUBLE.replace("Double", "Halve").replace("x + x", "x / 2")


def opsmith(folder, *arguments, status=0):
    with contextlib.chdir(folder):
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def git(folder, *arguments):
    return run("git", *arguments, cwd=folder, env=GIT_IDENTITY)


def commit(folder):
    if not (folder / ".git").exists():
        git(folder, "init", "-b", "main")
    git(folder, "add", ".")
    git(folder, "commit", "-m", "Change")


def contents(folder):
    """Every file's bytes, and None for each folder."""
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() if path.is_file() else None
        for path in folder.rglob("*")
    }


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))


def code_blocks(page):
    """The language and the text of each block in a page of the manual."""
    return re.findall(r"^```(\w+)\n(.*?)^```$", (ROOT / "docs" / page).read_text(), re.M | re.S)
