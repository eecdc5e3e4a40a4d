"""Runs one case among the contestants: results first, then interleaved rounds."""

import statistics
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache

import numpy as np

from .checking import difference
from .contestant import Contestant, environment
from .model import IMPORT, OURS, Case, Result, Settings, Size, Unavailable

NO_REUSE = "no reuse"
BANDWIDTH = "of copy"
# A peer this far behind the best peer after two rounds cannot decide the case.
_HOPELESS = 3
# More rounds would only delay the news.
_PLAINLY_SLOW_SECONDS = 1

Field = Mapping[str, Contestant]
Way = tuple[str, int]
"""A contestant, and one of the ways that it has of running the case."""


def race(field: Field, suite: str, case: Case, size: Size, settings: Settings) -> Result:
    result = Result(case.name, size.label)
    ways, moved = _prepare(field, suite, case, size, result)
    times: dict[Way, list[float]] = {way: [] for way in ways}
    fresh: list[float] = []
    for number in range(settings.rounds):
        for name, way in ways if number % 2 else reversed(ways):
            with _noting(result, name):
                times[name, way].append(field[name].ask("seconds", way))
                if name == OURS and size.is_large:
                    fresh += field[name].ask("each", way, settings.round_seconds, 1, False)
            if result.failed:
                return result
        if max(times.get((OURS, 0), [0])) > _PLAINLY_SLOW_SECONDS:
            break
        if number == 1 and ways:
            best = min(min(times[way]) for way in ways if way[0] != OURS)
            ways = [way for way in ways if way[0] == OURS or min(times[way]) < _HOPELESS * best]
    for (name, _), rounds in times.items():
        result.seconds[name] = min(statistics.median(rounds), result.seconds.get(name, np.inf))
    if ways:
        best = min(seconds for name, seconds in result.seconds.items() if name != OURS)
        result.figure = best / result.seconds[OURS]
        if fresh:
            result.extras[NO_REUSE] = best / statistics.median(fresh)
            result.extras[BANDWIDTH] = moved / result.seconds[OURS] / copy_speed(settings.threads)
    return result


def tail(field: Field, suite: str, case: Case, size: Size, settings: Settings) -> Result:
    result = Result(case.name, size.label)
    ways, _ = _prepare(field, suite, case, size, result)
    times: dict[str, list[float]] = {name: [] for name, way in ways if way == 0}
    with _busy_process():
        for _ in range(settings.rounds):
            for name in times:
                with _noting(result, name):
                    # A round has to span many of the scheduler's time slices.
                    times[name] += field[name].ask("each", 0, 10 * settings.round_seconds, 50, True)
                if result.failed:
                    return result
    for name, calls in times.items():
        result.seconds[name] = statistics.median(calls)
        spread = float(np.percentile(calls, 99)) / result.seconds[name]
        if name == OURS:
            result.figure = spread
        else:
            result.extras[f"{name}'s"] = spread
    return result


def interface(field: Field, suite: str, case: Case, size: Size, settings: Settings) -> Result:
    if case.recipe != IMPORT:
        return race(field, suite, case, size, settings)
    result = Result(case.name, size.label, unit=" ms")
    use = f"{settings.library}.{case.op}" if case.op else "pass"
    program = "import numpy, time; start = time.perf_counter(); "
    program += f"import {settings.library}; {use}; print(time.perf_counter() - start)"
    variables = environment(OURS, settings)
    # The first run leaves the bytecode behind, as an installer would.
    variables.pop("PYTHONDONTWRITEBYTECODE", None)
    times = []
    for _ in range(1 + settings.rounds):
        command = [sys.executable, "-c", program]
        run = subprocess.run(command, env=variables, capture_output=True, text=True)
        if run.returncode:
            result.failed[OURS] = run.stderr.strip().rpartition("\n")[2]
            return result
        times.append(float(run.stdout))
    result.seconds[OURS] = statistics.median(times[1:])
    result.figure = result.seconds[OURS] * 1e3
    return result


@cache
def copy_speed(threads: int) -> float:
    """Bytes read and written a second, by a copy between pages that are already mapped."""
    source, target = np.ones((2, threads, (128 << 20) // threads), np.uint8)
    times = []
    with ThreadPoolExecutor(threads) as pool:
        for _ in range(15):
            start = time.perf_counter()
            list(pool.map(np.copyto, target, source))
            times.append(time.perf_counter() - start)
    return float(2 * source.nbytes / statistics.median(times))


def _prepare(
    field: Field, suite: str, case: Case, size: Size, result: Result
) -> tuple[list[Way], int]:
    """The ways to time, if there is a contest and all agree, and the bytes that a call moves."""
    # Nothing is timed yet, so they may all compile at once.
    for contestant in field.values():
        contestant.send("prepare", suite, size, case.name)
    samples, moved = {}, 0
    for name, contestant in field.items():
        with _noting(result, name):
            samples[name], moved = contestant.receive()
    if OURS in result.failed and len(result.skipped) == len(field) - 1:
        # Nobody writes fitting inputs for an op that no peer has.
        del result.failed[OURS]
    if OURS not in samples or len(samples) < 2:
        return [], 0
    for name, ways in samples.items():
        for theirs in ways:
            if problem := difference(samples[OURS][0], theirs, case.tolerance):
                result.failed[name] = problem
    if result.failed:
        return [], 0
    return [(name, way) for name, ways in samples.items() for way in range(len(ways))], moved


@contextmanager
def _noting(result: Result, name: str) -> Iterator[None]:
    try:
        yield
    except Unavailable as reason:
        result.skipped[name] = str(reason)
    except RuntimeError as error:
        result.failed[name] = str(error)


@contextmanager
def _busy_process() -> Iterator[None]:
    # It ends by itself if the benchmark is killed.
    program = "import os\nparent = os.getppid()\nwhile os.getppid() == parent: sum(range(99999))"
    with subprocess.Popen([sys.executable, "-S", "-c", program]) as process:
        try:
            yield
        finally:
            process.kill()
