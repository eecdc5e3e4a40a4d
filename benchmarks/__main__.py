"""Times the library beside its peers, each called from Python and returning new arrays."""

import argparse
import json
import re
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path

from . import machine, measure, report
from .chart import chart
from .contestant import Contestant
from .model import OURS, PEERS, Case, Result, Settings, Size, Unavailable
from .suites import SUITES

Plan = dict[str, dict[Size, list[Case]]]


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "python -m benchmarks",
        description=__doc__,
        epilog="suites:\n" + "\n".join(f"  {name:12}{s.about}" for name, s in SUITES.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("suites", nargs="*", metavar="SUITE", help="or `all`; by default founding and core")
    add("-k", "--filter", default="", metavar="REGEX", help="only the cases whose name matches")
    add("--sizes", nargs="+", type=Size.parse, help="a suite's own, or ROWSxCOLUMNS, as in 37x1001")
    add("--peers", nargs="+", choices=PEERS, default=PEERS, help="leave out the others")
    add("--rounds", type=_positive, default=5, help="how many (default 5)")
    add("--round-ms", type=_positive, default=10, help="a round's length (default 10)")
    add("--threads", type=_positive, default=len(machine.cpus()), help="CPUs, for all contestants")
    add("--library", default=OURS, help="the package to time; PYTHONPATH may lead to it")
    add("--json", type=Path, help="write every figure to this file, with times in seconds")
    add("--svg", type=Path, help="draw the speed-ups of core, or else of the first suite")
    add("--strict", action="store_true", help="fail on a missed target, as on a wrong result")
    options = parser.parse_intermixed_args()
    for name in set(options.suites) - {*SUITES, "all"}:
        parser.error(f"there is no suite {name!r}, only {', '.join(SUITES)}")
    if options.threads > len(machine.cpus()):
        parser.error(f"--threads: there are only {len(machine.cpus())} CPUs")
    for path in filter(None, (options.json, options.svg)):
        if not path.parent.is_dir():
            parser.error(f"there is no folder {path.parent}")
    try:
        options.filter = re.compile(options.filter, re.IGNORECASE)
    except re.error as error:
        parser.error(f"--filter: {error}")
    options.suites = SUITES if "all" in options.suites else options.suites or ["founding", "core"]
    return options


def _positive(text: str) -> int:
    if not text.isdigit() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a positive whole number, found {text!r}")
    return int(text)


def plan(options: argparse.Namespace) -> Plan:
    chosen: Plan = {}
    for name in sorted(options.suites, key=list(SUITES).index):
        suite = SUITES[name]
        for size in options.sizes or map(Size.parse, suite.sizes):
            for case in suite.cases(size, options.library):
                if options.filter.search(case.name):
                    chosen.setdefault(name, {}).setdefault(size, []).append(case)
    return chosen


def enter(names: set[str], settings: Settings, stack: ExitStack) -> dict[str, Contestant]:
    field = {}
    for name in (OURS, *(peer for peer in PEERS if peer in names)):
        try:
            field[name] = Contestant(name, settings)
        except Unavailable as reason:
            print(f"{name} is skipped: {reason}")
        except RuntimeError as error:
            sys.exit(f"{name} did not start: {error}")
        else:
            stack.callback(field[name].close)
    if len(field) < 2 or OURS not in field:
        sys.exit("nothing to compare")
    return field


def run_suite(
    name: str, cases: dict[Size, list[Case]], everyone: measure.Field, settings: Settings
) -> Iterator[Result]:
    suite = SUITES[name]
    field = {each: everyone[each] for each in (OURS, *suite.peers) if each in everyone}
    method = getattr(measure, suite.method)
    print(f"\n== {name}: {suite.about}")
    start = time.perf_counter()
    for size, chosen in cases.items():
        print(report.heading(f"{size.label}, microseconds a call", list(field)))
        for case in chosen:
            result = method(field, name, case, size, settings)
            print(report.row(result, list(field)), flush=True)
            yield result
    print(f"\n{name} took {time.perf_counter() - start:.0f} s")


def draw(path: Path, results: dict[str, list[Result]], caption: str) -> None:
    for name in ("core", *results):
        timed = [result for result in results.get(name, ()) if result.figure]
        if timed and SUITES[name].method == "race":
            path.write_text(chart(timed, "Speed-up over the fastest peer", caption))
            return
    print(f"{path} is not written: no kernel was raced")


def main() -> int:
    options = parse()
    settings = Settings(options.library, options.threads, options.rounds, options.round_ms / 1e3)
    machine.confine(settings.threads)
    # Unwinding ends the workers, which would otherwise stay stopped for ever.
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda number, frame: sys.exit(128 + number))
    with ExitStack() as stack:
        peers = {peer for name in options.suites for peer in SUITES[name].peers}
        field = enter(peers & set(options.peers), settings, stack)
        chosen = plan(options)
        if not chosen:
            sys.exit(f"no case matches {options.filter.pattern!r}")
        setup = {"cpu": machine.processor(), "threads": settings.threads}
        setup |= {name: contestant.version for name, contestant in field.items()}
        if any(size.is_large for cases in chosen.values() for size in cases):
            setup["copy GB/s"] = round(measure.copy_speed(settings.threads) / 1e9, 1)
        caption = "; ".join(f"{key} {value}" for key, value in setup.items())
        print(caption)
        results = {name: list(run_suite(name, chosen[name], field, settings)) for name in chosen}

    verdicts = {
        name: [verdict for target in SUITES[name].targets if (verdict := target.judge(each))]
        for name, each in results.items()
    }
    print(report.summary(verdicts))
    if options.json:
        suites = {name: {"targets": verdicts[name], "cases": results[name]} for name in results}
        record = {"setup": setup, "settings": settings, "suites": suites}
        options.json.write_text(json.dumps(record, indent=1, default=asdict) + "\n")
    if options.svg:
        draw(options.svg, results, caption)
    failed = [result.case for each in results.values() for result in each if result.failed]
    if failed:
        print(f"\nFAILED, and left out of the figures: {'; '.join(dict.fromkeys(failed))}")
    missed = any(not verdict.met for each in verdicts.values() for verdict in each)
    return int(bool(failed) or (options.strict and missed))


if __name__ == "__main__":
    sys.exit(main())
