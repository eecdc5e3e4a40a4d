"""A user's mistakes, and where in which file they stand."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Source:
    """A file's text under the name that messages show."""

    path: str
    lines: tuple[str, ...] = field(repr=False, compare=False)


@dataclass(frozen=True)
class Location:
    """A place in a file. Lines and columns count from 1."""

    source: Source
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.source.path}:{self.line}:{self.column}"


class UserError(Exception):
    """Something the user can mend. It is shown without a traceback."""


class SpecError(UserError):
    """One mistake in a spec."""

    def __init__(self, at: Location, message: str, advice: str | None = None) -> None:
        super().__init__(message)
        self.at = at
        self.message = message
        self.advice = advice

    def __reduce__(self) -> tuple[type[SpecError], tuple[Location, str, str | None]]:
        return SpecError, (self.at, self.message, self.advice)

    def __str__(self) -> str:
        report = [f"{self.at}: error: {self.message}"]
        if self.at.line <= len(self.at.source.lines):
            start = max(0, self.at.column - 100)
            line = self.at.source.lines[self.at.line - 1][start : start + 160]
            shown = "".join(char if char.isprintable() else " " for char in line)
            report += [f"  | {shown}", f"  | {' ' * (self.at.column - 1 - start)}^"]
        if self.advice:
            report.append(f"  help: {self.advice}")
        return "\n".join(report)


class SpecErrors(UserError):
    """Several mistakes, reported together."""

    def __init__(self, errors: Iterable[SpecError]) -> None:
        # A mistake in a base is found once for each op that extends it.
        distinct = {str(error): error for error in errors}.values()
        self.errors = sorted(distinct, key=lambda e: (e.at.source.path, e.at.line, e.at.column))
        super().__init__("\n\n".join(map(str, self.errors)))


def suggest(word: str, known: Iterable[str]) -> str | None:
    """Advice that names the closest known word, if one is close."""
    by_folded = {candidate.lower(): candidate for candidate in sorted(known)}
    close = difflib.get_close_matches(word.lower(), by_folded, n=1)
    return f"did you mean `{by_folded[close[0]]}`?" if close else None
