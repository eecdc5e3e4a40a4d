"""The tables that a run prints."""

from collections.abc import Sequence

from .measure import BANDWIDTH
from .model import Result, Verdict

_NAME = 44
_WORST_SHOWN = 12


def heading(size: str, contestants: Sequence[str]) -> str:
    return f"\n{size:{_NAME}}" + "".join(f"{name:>16}" for name in contestants)


def row(result: Result, contestants: Sequence[str]) -> str:
    line = f"{result.case:{_NAME}}"
    for name in contestants:
        line += f"{result.seconds[name] * 1e6:16.2f}" if name in result.seconds else f"{'-':>16}"
    if result.figure is not None:
        line += f"{result.figure:9.2f}{result.unit}"
    for name, value in result.extras.items():
        line += f"  {value:4.0%} {name}" if name == BANDWIDTH else f"  {name} {value:5.2f}x"
    if result.figure is None:
        line += "".join(f"  {name} {reason}" for name, reason in result.skipped.items())
    return line + "".join(f"\n    FAILED {name}: {why}" for name, why in result.failed.items())


def summary(verdicts: dict[str, list[Verdict]]) -> str:
    lines = [f"\n{'':64}{'cases':>6}{'measured':>12}{'target':>14}"]
    for suite, each in verdicts.items():
        for verdict in each:
            line = f"{suite + ': ' + verdict.label:64}{verdict.count:6}"
            line += f"{verdict.figure:.2f}{verdict.unit}".rjust(12)
            if verdict.bound is not None:
                sign = "<=" if verdict.kind == "most" else ">="
                line += f"{sign} {verdict.bound:g}{verdict.unit}".rjust(14)
                line += "  met" if verdict.met else "  MISSED"
            lines.append(line)
            worst = [f"    {value:.2f}  {case}" for case, value in verdict.worst.items()]
            lines += worst[:_WORST_SHOWN] if verdict.count > 1 else []
            if len(worst) > _WORST_SHOWN:
                lines.append(f"    and {len(worst) - _WORST_SHOWN} more")
    return "\n".join(lines)
