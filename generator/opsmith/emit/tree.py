"""Compares generated/ with what it should hold, and brings it up to date."""

import contextlib
import difflib
import os
import shutil
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from opsmith.emit.origin import MARK
from opsmith.errors import UserError

MANIFEST = ".opsmith-files"
_PARTIAL = ".opsmith-partial-"
_MANIFEST_HEADER = "# The files that opsmith wrote here, and so may remove. Do not edit.\n"


class Tree:
    """`groups` are the manifest's lines. An op's files share one, which keeps merges simple."""

    def __init__(
        self, root: Path, files: Mapping[str, str], groups: Iterable[Sequence[str]], shown_as: str
    ) -> None:
        self.root = root
        self.shown_as = shown_as
        self.files = {**files, MANIFEST: _manifest(groups)}

    def diffs(self) -> dict[str, str]:
        return {path: self._diff(path) for path in sorted(self._stale() + self._orphans())}

    def write(self) -> list[str]:
        """Returns the paths that it wrote or removed."""
        stale, orphans = self._stale(), self._orphans()
        self._refuse_to_overwrite(set(stale) - self._listed() - {MANIFEST})
        for left_by_a_killed_run in self.root.glob(f"{_PARTIAL}*"):
            left_by_a_killed_run.unlink(missing_ok=True)
        if MANIFEST in stale:
            # Claim the new files first, so that the run after an interrupted one knows them all.
            claimed = ([path] for path in (*self.files, *orphans) if path != MANIFEST)
            write_atomically(self.root / MANIFEST, _manifest(claimed))
        for path in orphans:
            self._remove(self.root / path)
        for path in stale:
            write_atomically(self.root / path, self.files[path], through=self.root)
        return sorted(stale + orphans)

    def _refuse_to_overwrite(self, unlisted: set[str]) -> None:
        for path in sorted(unlisted):
            text = self._on_disk(path)
            if text is not None and MARK not in text:
                raise UserError(
                    f"{self.shown_as}/{path} is in the way, and opsmith did not write it; "
                    "move it, or choose another `generated` folder"
                )

    def _on_disk(self, path: str) -> str | None:
        try:
            with open(os.path.join(self.root, path), "rb") as file:
                return file.read().decode(errors="replace")
        except (FileNotFoundError, NotADirectoryError):
            return None

    def _stale(self) -> list[str]:
        return [path for path, text in self.files.items() if self._on_disk(path) != text]

    def _listed(self) -> set[str]:
        lines = (self._on_disk(MANIFEST) or "").splitlines()
        return {path for line in lines if not line.startswith("#") for path in line.split()}

    def _orphans(self) -> list[str]:
        inside = self.root.resolve()
        return [
            path
            for path in sorted(self._listed() - self.files.keys())
            if os.path.isfile(self.root / path)
            and (self.root / path).resolve().is_relative_to(inside)
        ]

    def _diff(self, path: str) -> str:
        old, new = self._on_disk(path), self.files.get(path)
        shown = f"{self.shown_as}/{path}"
        if old is None:
            return f"missing: {shown}"
        if new is None:
            return f"orphaned: {shown}"
        if old.splitlines() == new.splitlines():
            return f"other line endings: {shown}"
        labels = (f"{shown} (on disk)", f"{shown} (from the specs)")
        return "\n".join(
            difflib.unified_diff(old.splitlines(), new.splitlines(), *labels, lineterm="")
        )

    def _remove(self, file: Path) -> None:
        """Also removes the file's bytecode, and the folders that this leaves empty."""
        file.unlink()
        for bytecode in file.parent.glob(f"__pycache__/{file.stem}.*.pyc"):
            bytecode.unlink()
        for folder in file.parents:
            if folder == self.root or set(os.listdir(folder)) - {"__pycache__"}:
                break
            shutil.rmtree(folder)


def write_atomically(path: Path, text: str, through: Path | None = None) -> None:
    """The text first goes to a file in the folder `through`, or else beside the path."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = (through or path.parent) / f"{_PARTIAL}{os.getpid()}"
    try:
        partial.write_bytes(text.encode())
        partial.replace(path)
    finally:
        with contextlib.suppress(OSError):
            partial.unlink()


def _manifest(groups: Iterable[Sequence[str]]) -> str:
    return _MANIFEST_HEADER + "".join(" ".join(group) + "\n" for group in groups)
