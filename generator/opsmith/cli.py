"""The `opsmith` command."""

import os
from pathlib import Path
from typing import Any

import click

from opsmith.errors import SpecError, SpecErrors, UserError
from opsmith.generate import check, find_drift, generate
from opsmith.project import find_project

MAX_DIFF_LINES = 60


class _Commands(click.Group):
    """Shows what a user can mend without a traceback."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except SpecErrors as several:
            report = f"{several}\n\n{_count(len(several.errors), 'mistake')}; nothing was written"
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


@main.command("generate")
@click.option("--check", is_flag=True, help="Write nothing; fail if generated/ is out of date.")
def generate_command(check: bool) -> None:
    """Write generated/ from specs/."""
    project = find_project(Path.cwd())
    if not check:
        outcome = generate(project)
        changed = _count(len(outcome.changed), "file")
        click.echo(f"{_count(outcome.op_count, 'op')}; {changed} changed")
        return
    drift = find_drift(project)
    for diff in drift.values():
        lines = diff.splitlines()
        click.echo("\n".join(lines[:MAX_DIFF_LINES]))
        if len(lines) > MAX_DIFF_LINES:
            click.echo(f"... and {_count(len(lines) - MAX_DIFF_LINES, 'more line')}")
    if drift:
        files = _count(len(drift), "file")
        raise UserError(f"generated/ is out of date in {files}; run `opsmith generate`")
    click.echo("generated/ is up to date")


@main.command("check")
def check_command() -> None:
    """Report every mistake in specs/, writing nothing."""
    count = check(find_project(Path.cwd()))
    click.echo(f"{_count(count, 'op')}; no mistakes")


@main.command("init")
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--name", required=True, metavar="LIBRARY", help="The Python package to generate.")
def init_command(folder: Path, name: str) -> None:
    """Start a project in DIR, with one example spec."""
    from opsmith.scaffold import init_project

    _report(init_project(folder, name))
    click.echo("Next, in that folder: `opsmith generate`, then `pip install ./generated`")


@main.command("stub")
@click.argument("op")
def stub_command(op: str) -> None:
    """Start a file in tests/ for your own cases of OP."""
    from opsmith.scaffold import write_test_stub

    _report(write_test_stub(find_project(Path.cwd()), op))


def _report(written: dict[Path, bool]) -> None:
    for path, is_new in written.items():
        shown = os.path.relpath(path)
        click.echo(f"wrote {shown}" if is_new else f"kept {shown}, which was there already")


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
