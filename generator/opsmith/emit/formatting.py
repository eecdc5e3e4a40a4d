"""Runs black and clang-format."""

import importlib.metadata
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from opsmith.cache import digest, tool_versions
from opsmith.emit.origin import C_SUFFIXES, PYTHON_SUFFIXES
from opsmith.errors import UserError

LINE_LENGTH = 100
C_STYLE = f"{{BasedOnStyle: LLVM, ColumnLimit: {LINE_LENGTH}, SortIncludes: Never}}"


def draft_names(files: Mapping[str, str]) -> dict[str, str]:
    """For each file that has a formatter, a name that stands for all that decides the result."""
    return {
        path: digest(tool_versions(), C_STYLE, text) + PurePosixPath(path).suffix
        for path, text in files.items()
        if path.endswith(PYTHON_SUFFIXES + C_SUFFIXES)
    }


def format_drafts(drafts: Mapping[str, tuple[str, str]]) -> dict[str, str]:
    """`drafts` has a path and its text for each of the names above."""
    done = _format_c({name: d[1] for name, d in drafts.items() if name.endswith(C_SUFFIXES)})
    for name, (path, text) in drafts.items():
        if name not in done:
            try:
                done[name] = format_python(text, is_stub=name.endswith(".pyi"))
            except ValueError as error:
                raise UserError(f"the template of {path} gave invalid Python: {error}") from None
    return done


def format_python(text: str, is_stub: bool = False) -> str:
    import black  # Slow to import, and not needed when nothing has changed.

    versions = {black.mode.TargetVersion.PY312}
    return black.format_str(text, mode=black.Mode(versions, LINE_LENGTH, is_pyi=is_stub))


def _format_c(files: Mapping[str, str]) -> dict[str, str]:
    """Starting clang-format costs more than a file does, so all go through one process."""
    if not files:
        return {}
    program = importlib.metadata.distribution("clang-format").locate_file(
        "clang_format/data/bin/clang-format"
    )
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).write_bytes(text.encode())
        Path(folder, "list").write_text("\n".join(files))
        command = [str(program), "-i", f"--style={C_STYLE}", "--files=list"]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        return {name: Path(folder, name).read_bytes().decode() for name in files}
