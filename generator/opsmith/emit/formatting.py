"""Runs black and clang-format, and remembers their results by content."""

import contextlib
import hashlib
import importlib.metadata
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from opsmith.emit.tree import write_atomically

LINE_LENGTH = 100
C_STYLE = f"{{BasedOnStyle: LLVM, ColumnLimit: {LINE_LENGTH}, SortIncludes: Never}}"
PYTHON_SUFFIXES = (".py", ".pyi")
C_SUFFIXES = (".c", ".h", ".inc", ".cu", ".cuh")


class Formatter:
    def __init__(self, cache: Path) -> None:
        self.folder = cache / "formatted"
        versions = [importlib.metadata.version(tool) for tool in ("black", "clang-format")]
        self.settings = f"{versions} {C_STYLE}"
        self.used: set[str] = set()
        self.fresh: dict[str, str] = {}

    def format(self, files: Mapping[str, str]) -> dict[str, str]:
        """The files, formatted where their language has a formatter."""
        keys = {
            path: self._key(path, text)
            for path, text in files.items()
            if path.endswith(PYTHON_SUFFIXES + C_SUFFIXES)
        }
        self.used |= set(keys.values())
        done = {key: text for key in keys.values() if (text := self._cached(key)) is not None}
        waiting = {key: path for path, key in keys.items() if key not in done}
        self.fresh |= _format_c({k: files[p] for k, p in waiting.items() if k.endswith(C_SUFFIXES)})
        for key, path in waiting.items():
            if key.endswith(PYTHON_SUFFIXES):
                try:
                    self.fresh[key] = format_python(files[path], is_stub=key.endswith(".pyi"))
                except ValueError as bug:
                    bug.add_note(f"This is a bug in opsmith, met while formatting {path}.")
                    raise
        done |= self.fresh
        return {path: done[keys[path]] if path in keys else text for path, text in files.items()}

    def save(self) -> None:
        """Keeps what this run used and nothing else. A cache that cannot be written is no error."""
        with contextlib.suppress(OSError):
            for key, text in self.fresh.items():
                write_atomically(self.folder / key, f"{_digest(text)}\n{text}")
            for entry in self.folder.iterdir():
                if entry.name not in self.used and not entry.name.startswith("."):
                    entry.unlink()

    def _key(self, path: str, text: str) -> str:
        return _digest(f"{self.settings}\n{text}") + PurePosixPath(path).suffix

    def _cached(self, key: str) -> str | None:
        try:
            digest, _, text = (self.folder / key).read_bytes().decode().partition("\n")
        except (OSError, UnicodeDecodeError):
            return None
        return text if digest == _digest(text) else None


def format_python(text: str, is_stub: bool = False) -> str:
    import black  # Slow to import, and not needed when nothing has changed.

    versions = {black.mode.TargetVersion.PY311}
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


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]
