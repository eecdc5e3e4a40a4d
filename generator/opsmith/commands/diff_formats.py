"""The report of `opsmith diff`, for a terminal or for a pull request."""

from collections.abc import Sequence

from opsmith.commands.changes import Change
from opsmith.commands.diff import Section
from opsmith.emit.text import counted, fenced, markdown

_MOST_FILES = 20


def breaking_count(sections: Sequence[Section]) -> int:
    return sum(change.is_breaking for section in sections for change in section.changes)


def as_text(sections: Sequence[Section], ref: str) -> str:
    lines = []
    for section in sections:
        lines.append(_heading(section))
        for change in section.changes:
            lines.append(f"  {_mark(change, '{} ')}{change.topic}: {change.text}")
            lines += [f"      {line}" for line in change.details]
        lines += [*(f"  > {line}" for line in _files(section)), ""]
    return "\n".join([*lines, _total(sections, ref)])


def as_markdown(sections: Sequence[Section], ref: str) -> str:
    lines = [f"**{markdown(_total(sections, ref))}**"]
    for section in sections:
        lines += ["", f"### {markdown(_heading(section))}", *[""] * bool(section.changes)]
        for change in section.changes:
            lines.append(f"- {_mark(change, '**{}** ')}{change.topic}: {markdown(change.text)}")
            if change.details:
                lines += [
                    f"  {line}" for line in fenced("\n".join(change.details), "diff").split("\n")
                ]
        if section.files:
            summary = counted(len(section.files), "generated file")
            listing = fenced("\n".join(_files(section)), "text")
            lines += ["", f"<details><summary>{summary}</summary>", "", listing, "", "</details>"]
    return "\n".join(lines)


def _heading(section: Section) -> str:
    return f"{section.title}: {section.status}" if section.status else section.title


def _mark(change: Change, style: str) -> str:
    if change.is_breaking or change.is_worse:
        return style.format("BREAKING" if change.is_breaking else "NOTE")
    return ""


def _files(section: Section) -> list[str]:
    lines = [f"{path} ({how})" if how else path for path, how in section.files.items()]
    more = len(lines) - _MOST_FILES
    return lines[:_MOST_FILES] + [f"and {more} more"] * (more > 0)


def _total(sections: Sequence[Section], ref: str) -> str:
    count = sum(len(section.changes) for section in sections)
    if not count:
        return f"No change in meaning since {ref}."
    return f"{counted(count, 'change')} since {ref}; {breaking_count(sections)} breaking."
