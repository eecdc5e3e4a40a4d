"""Times oplib beside NumPy and PyTorch eager, called from Python and returning new arrays."""

import argparse
import json
import os
import statistics
from pathlib import Path

import numpy as np
from cases import SIZES, cases
from contestant import Contestant

NAMES = ("oplib", "numpy", "torch")


def measure(field: dict[str, Contestant], case: str, size: int, rounds: int) -> dict[str, float]:
    """The median of interleaved rounds, in seconds, once the results are known to agree."""
    results = {name: each.ask("prepare", case, size) for name, each in field.items()}
    for name, theirs in results.items():
        for ours, expected in zip(results["oplib"], theirs, strict=True):
            scale = float(np.abs(expected).max())
            np.testing.assert_allclose(
                ours, expected, 1e-4, 1e-4 * scale, err_msg=f"{case}, {name}"
            )
    times = [{name: each.ask("time") for name, each in field.items()} for _ in range(rounds)]
    return {name: statistics.median(each[name] for each in times) for name in field}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("filter", nargs="?", default="", help="only cases whose name holds this")
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=list(SIZES))
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--json", type=Path, help="also write the times, in seconds, to this file")
    options = parser.parse_args()
    chosen = [case.name for case in cases() if options.filter.lower() in case.name.lower()]
    if not chosen:
        parser.error(f"no case has {options.filter!r} in its name")

    field: dict[str, Contestant] = {}
    records = []
    try:
        for name in NAMES:
            field[name] = Contestant(name)
        versions = ", ".join(f"{name} {field[name].version}" for name in NAMES[1:])
        print(f"float32, microseconds a call; {os.cpu_count()} cores; {versions}")
        for label in options.sizes:
            print(f"\n{label + ' elements':38}", *(f"{name:>10}" for name in NAMES), "  speed-up")
            ratios = []
            for case in chosen:
                times = measure(field, case, SIZES[label], options.rounds)
                ratios.append(min(times[name] for name in NAMES[1:]) / times["oplib"])
                cells = (f"{times[name] * 1e6:10.2f}" for name in NAMES)
                print(f"{case:38}", *cells, f"{ratios[-1]:9.2f}x", flush=True)
                records.append({"case": case, "size": label, **times})
            print(f"{'geometric mean':71} {statistics.geometric_mean(ratios):9.2f}x")
    finally:
        for contestant in field.values():
            contestant.close()
    if options.json:
        options.json.write_text(json.dumps(records, indent=1) + "\n")


if __name__ == "__main__":
    main()
