"""The `opsmith` command. Each subcommand imports the compiler late, so that `generate` need not."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from opsmith.emit.text import counted
from opsmith.errors import SpecError, SpecErrors, UserError
from opsmith.generate import check, find_drift, generate
from opsmith.project import Project, find_project

MAX_DIFF_LINES = 60
MAX_DIFFS = 20
STARTERS = ("elementwise", "reduction", "row", "gather")


class _Commands(click.Group):
    """Shows what a user can mend without a traceback."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except SpecErrors as several:
            report = f"{several}\n\n{counted(len(several.errors), 'mistake')}; nothing was written"
        except SpecError as error:
            report = str(error)
        except BrokenPipeError:
            raise
        except (UserError, OSError) as error:
            report = f"error: {error}"
        click.echo(report, err=True)
        ctx.exit(1)


@click.group(cls=_Commands)
@click.version_option(package_name="opsmith")
def main() -> None:
    """Turns one YAML spec per tensor op into inference, kernels, a binding, tests and docs."""


@main.command("init")
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--name", required=True, metavar="LIBRARY", help="The Python package to generate.")
def init_command(folder: Path, name: str) -> None:
    """Start a project in DIR, with one example spec."""
    from opsmith.commands.scaffold import init_project

    _report(init_project(folder, name))
    # Editors and the hooks read what is generated.
    _generate(find_project(folder.resolve()))
    click.echo("Next, in that folder: `make test`, or `opsmith new MyOp`")


@main.command("new")
@click.argument("name")
@click.option("--like", type=click.Choice(STARTERS), default=STARTERS[0], show_default=True)
def new_command(name: str, like: str) -> None:
    """Write a working spec for the op NAME, to edit into yours."""
    from opsmith.commands.scaffold import new_spec

    _report(new_spec(_project(), name, like))
    click.echo(f"Next: edit it, then `make test OP={name}`")


@main.command("check")
def check_command() -> None:
    """Report every mistake in the specs, writing nothing."""
    click.echo(f"{counted(check(_project(), _progress), 'op')}; no mistakes")


@main.command("generate")
@click.option("--check", is_flag=True, help="Write nothing; fail if generated/ is out of date.")
def generate_command(check: bool) -> None:
    """Write generated/ from specs/."""
    project = _project()
    if not check:
        return _generate(project)
    drift = find_drift(project, _progress)
    for number, diff in enumerate(drift.values()):
        lines, most = diff.splitlines(), MAX_DIFF_LINES if number < MAX_DIFFS else 1
        click.echo("\n".join(lines[:most]))
        if len(lines) > most > 1:
            click.echo(f"... and {counted(len(lines) - most, 'more line')}")
    if drift:
        files = counted(len(drift), "file")
        raise UserError(
            f"{project.generated_folder}/ is out of date in {files}; run `opsmith generate`"
        )
    click.echo(f"{project.generated_folder}/ is up to date")


@main.command("infer", context_settings={"ignore_unknown_options": True})
@click.argument("op")
@click.argument("arguments", nargs=-1, metavar="[TENSOR | NAME=VALUE]...")
def infer_command(op: str, arguments: tuple[str, ...]) -> None:
    """Print the dtypes and shapes that OP gives, with nothing compiled.

    \b
    float32[batch,64]   a name is a symbol, and ? an unknown dimension
    float32[...]        of unknown rank
    int32[3]=0,0,4      with its values
    none                an optional input left out
    axis=1  pads=1,1    attrs; inputs may be named too
    outputs=Y,Mean      which outputs to show
    """
    from opsmith.catalogue import find_op
    from opsmith.commands.infer import infer

    project = _project()
    click.echo("\n".join(infer(project, find_op(project, op), arguments)))


@main.command("explain")
@click.argument("op")
def explain_command(op: str) -> None:
    """Say what each loop of OP became, and which checks remain."""
    from opsmith.catalogue import compile_spec, find_op
    from opsmith.commands.explain import explain

    project = _project()
    click.echo("\n".join(explain(project, compile_spec(project, find_op(project, op).spec_path))))


@main.command("test", context_settings={"ignore_unknown_options": True})
@click.argument("op")
@click.argument("pytest_arguments", nargs=-1, type=click.UNPROCESSED)
@click.option("--python", default=sys.executable, help="One with NumPy, ml_dtypes and pytest.")
def test_command(op: str, pytest_arguments: tuple[str, ...], python: str) -> None:
    """Build and test OP alone, under build/. `make test OP=...` runs this."""
    from opsmith.catalogue import find_op
    from opsmith.commands.one_op import build_and_test

    project = _project()
    sys.exit(build_and_test(project, find_op(project, op), python, pytest_arguments))


@main.command("stub")
@click.argument("op")
def stub_command(op: str) -> None:
    """Start a file in tests/ for your own cases of OP."""
    from opsmith.commands.scaffold import write_test_stub

    _report(write_test_stub(_project(), op))


@main.command("diff")
@click.argument("ref", default="HEAD")
@click.option("--format", "style", type=click.Choice(["text", "markdown"]), default="text")
@click.option("--fail-on-breaking", is_flag=True, help="Fail if a change breaks callers.")
def diff_command(ref: str, style: str, fail_on_breaking: bool) -> None:
    """Say what changed in meaning since the git commit REF."""
    from opsmith.commands.diff import compare
    from opsmith.commands.diff_formats import as_markdown, as_text, breaking_count

    sections = compare(_project(), ref, _progress)
    click.echo((as_markdown if style == "markdown" else as_text)(sections, ref))
    if fail_on_breaking and (count := breaking_count(sections)):
        raise UserError(f"{counted(count, 'change')} would break callers")


def _project() -> Project:
    return find_project(Path.cwd())


def _generate(project: Project) -> None:
    outcome = generate(project, _progress)
    click.echo(
        f"{counted(outcome.op_count, 'op')}; {counted(len(outcome.changed), 'file')} changed"
    )


@contextmanager
def _progress(count: int) -> Iterator[Callable[[int], None]]:
    if count < 10 or not sys.stderr.isatty():
        yield lambda done: None
        return
    with click.progressbar(length=count, label="Compiling", show_pos=True, file=sys.stderr) as bar:
        yield bar.update


def _report(written: dict[Path, bool]) -> None:
    for path, is_new in written.items():
        shown = os.path.relpath(path)
        click.echo(f"wrote {shown}" if is_new else f"kept {shown}, which was there already")
