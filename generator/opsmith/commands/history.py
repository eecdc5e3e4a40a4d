"""Reads a project as git has it."""

import io
import subprocess
from pathlib import Path, PurePosixPath

from opsmith.errors import UserError
from opsmith.project import CONFIGURATION, Project, find_project, folders_named_in


class Revision:
    def __init__(self, project: Project, ref: str) -> None:
        self.project = project
        self._git("rev-parse", "--git-dir", problem="`opsmith diff` needs a git repository")
        found = self._git("rev-parse", "-q", "--verify", "--end-of-options", f"{ref}^{{commit}}")
        if not found and ref != "HEAD":
            raise UserError(f"git knows no commit `{ref}`; in a shallow clone, fetch it first")
        self.commit = found.decode().strip()
        """Empty before the repository's first commit."""
        listing = self._git("ls-tree", "-r", "-z", self.commit) if self.commit else b""
        entries = (e.partition("\t") for e in listing.decode(errors="surrogateescape").split("\0"))
        self._entries = {path: about.split() for about, _, path in entries if " blob " in about}

    def checked_out(self, root: Path) -> Project | None:
        """Writes what generating reads, and nothing else of what may be a large tree."""
        if CONFIGURATION not in self._entries:
            return None
        self._write(root, [CONFIGURATION])
        folders = folders_named_in(root / CONFIGURATION)
        read = tuple(f"{folder}/" for key, folder in folders.items() if key != "generated")
        wanted = [p for p in self._entries if p.endswith((".yaml", ".yml")) or p.startswith(read)]
        self._write(root, wanted)
        for folder in read:
            (root / folder).mkdir(parents=True, exist_ok=True)
        return find_project(root)

    def changed_under(self, folder: str) -> set[str]:
        """The files there that differ from this revision's, by their paths from the project."""
        listings: list[tuple[str, ...]] = [("ls-files", "-z", "--others", "--exclude-standard")]
        if self.commit:
            listings.append(
                ("diff", "-z", "--name-only", "--no-renames", "--relative", self.commit)
            )
        names = b"".join(self._git(*listing, "--", folder) for listing in listings)
        return set(names.decode(errors="replace").split("\0")) - {""}

    def _write(self, root: Path, paths: list[str]) -> None:
        objects = "".join(f"{self._entries[path][2]}\n" for path in paths)
        contents = io.BytesIO(self._git("cat-file", "--batch", stdin=objects.encode()))
        for path in paths:
            data = contents.read(int(contents.readline().split()[2]) + 1)[:-1]
            if ".." in PurePosixPath(path).parts:
                continue
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            if self._entries[path][0] == "120000":
                (root / path).symlink_to(data.decode(errors="surrogateescape"))
            else:
                (root / path).write_bytes(data)

    def _git(self, *arguments: str, stdin: bytes = b"", problem: str | None = None) -> bytes:
        command = ["git", *arguments]
        done = subprocess.run(command, cwd=self.project.root, input=stdin, capture_output=True)
        if done.returncode and (problem or done.stderr):
            said = done.stderr.decode(errors="replace").strip()
            raise UserError(f"{problem or 'git failed'}: {said}")
        return done.stdout
