"""Draws a suite's speed-ups: a row for each case, a panel for each size, on a log scale."""

import math
import textwrap
from collections.abc import Iterator, Sequence
from html import escape

from .model import OURS, Result

_NAMES, _PANEL, _ROW, _TOP, _MARGIN = 320, 220, 20, 62, 16
# Room in a panel, right of the longest bar, for its figure and the peer's name.
_NOTE = 118
_AHEAD, _BEHIND, _INK, _FAINT = "#2a78c2", "#d9730d", "#1f2328", "#656d76"


def chart(results: Sequence[Result], title: str, caption: str) -> str:
    """Every result must have a figure."""
    cases = list(dict.fromkeys(result.case for result in results))
    sizes = list(dict.fromkeys(result.size for result in results))
    logs = [0.0, *(math.log(result.figure or 1) for result in results)]
    scale = (_PANEL - _NOTE) / max(max(logs) - min(logs), math.log(2))
    width, bottom = max(640, _NAMES + _PANEL * len(sizes) + _MARGIN), _TOP + _ROW * len(cases)

    parts = [_text(_MARGIN, 26, title, 'font-size="15" font-weight="600"')]
    for number, case in enumerate(cases):
        top = _TOP + _ROW * number
        if number % 2 == 0:
            parts.append(_box(0, top, width, _ROW, "#f6f8fa"))
        parts.append(_text(_NAMES - 12, top + 14, case, 'text-anchor="end"'))
    for number, size in enumerate(sizes):
        level = _NAMES + _PANEL * number - min(logs) * scale
        parts.append(_text(level, _TOP - 8, size, 'font-weight="600"'))
        for result in results:
            if result.size == size:
                parts += _bar(result, level, _TOP + _ROW * cases.index(result.case), scale)
        parts.append(_box(level, _TOP, 1, bottom - _TOP, _FAINT))
    note = f"Log scale; the line is 1x, and the fastest peer is named. {caption}"
    for line in textwrap.wrap(note, int((width - 2 * _MARGIN) / 6)):
        bottom += 16
        parts.append(_text(_MARGIN, bottom + 4, line, f'font-size="11" fill="{_FAINT}"'))
    height = bottom + _MARGIN
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" role="img" '
        f'viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12" fill="{_INK}">'
    )
    paper = _box(0, 0, width, height, "white")
    return "\n".join([head, f"<title>{escape(title)}</title>", paper, *parts, "</svg>\n"])


def _bar(result: Result, level: float, top: int, scale: float) -> Iterator[str]:
    length = math.log(result.figure or 1) * scale
    colour = _AHEAD if length >= 0 else _BEHIND
    yield _box(level + min(length, 0), top + 4, abs(length), _ROW - 8, colour)
    end = level + max(length, 0) + 5
    yield _text(end, top + 14, f"{result.figure:.{2 if length < 0 else 1}f}x")
    _, peer = min((seconds, name) for name, seconds in result.seconds.items() if name != OURS)
    yield _text(end + 38, top + 14, peer, f'font-size="10" fill="{_FAINT}"')


def _box(x: float, y: float, width: float, height: float, fill: str) -> str:
    return f'<rect x="{x:.1f}" y="{y}" width="{width:.1f}" height="{height}" fill="{fill}"/>'


def _text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y}" {style}>{escape(words)}</text>'
