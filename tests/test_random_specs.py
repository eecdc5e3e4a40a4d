"""Random specs: serial, scheduled and emulated CUDA kernels agree with the slow reading of the spec.

OPSMITH_SEEDS=100:200 tries others. Those that once failed are in specs/language/.
"""

import contextlib
import math
import os

import numpy as np
import pytest
import yaml
from random_specs import random_spec
from readings import Readings

from harness.calls import Call, Operand, Undecided, parts
from harness.cases import run_case
from harness.dtypes import widen
from harness.spec import Spec

SEEDS = range(*map(int, os.environ.get("OPSMITH_SEEDS", "0:24").split(":")))
SMALL_SIZES = [
    (0, 3, 2, (2,)),
    (3, 1, 0, (0, 2)),
    (1, 1, 1, ()),
    (3, 4, 2, (2, 2)),
    (4, 3, 3, (3,)),
]
# Past a strip, past a tile, and enough for threads.
LARGE_SIZES = [
    (17, 18, 9, (3, 6)),
    (70, 9, 7, (5,)),
    (9, 270, 5, (2, 1, 7)),
    (3, 1100, 2, (600,)),
    (1100, 3, 2, (1, 3)),
    (64, 65, 33, (4, 9)),
    (300, 260, 2, (70, 3)),
]
MOST_WORK = {"CPU": 150_000, "CUDA": 5000}
ERRORS = (IndexError, ValueError, ZeroDivisionError)


@pytest.fixture(scope="module")
def readings(tmp_path_factory):
    specs = {f"random{seed}": random_spec(seed).text for seed in SEEDS}
    return Readings(tmp_path_factory.mktemp("random"), "random", specs)


@pytest.fixture(autouse=True)
def threads_in_both_orders(monkeypatch):
    monkeypatch.setenv("OPS_EMULATOR_ORDER", "alternate")


def calls(seed, all_sizes, most_work=math.inf):
    rng, spec = np.random.default_rng(seed), random_spec(seed)
    print(spec.dtypes, spec.text[spec.text.index("compute") :])
    for sizes in all_sizes:
        if spec.work(sizes) <= most_work:
            attrs = {"shift": int(rng.choice([1, 1, 1, 0, 2, -1])), "flag": bool(rng.integers(2))}
            yield Call(tuple(map(Operand.of, spec.inputs(rng, sizes))), attrs)


def test_no_compiler_warns(readings):
    readings.check_no_warnings()


@pytest.mark.parametrize("seed", SEEDS)
def test_kernels_agree_with_the_slow_reading(readings, seed):
    data = yaml.load(random_spec(seed).text, yaml.CSafeLoader)
    spec = Spec(f"Random{seed}", data | {"compute": data["functions"] + data["compute"]})
    checked = 0
    for call in calls(seed, SMALL_SIZES):
        with contextlib.suppress(Undecided):
            if (case := run_case(spec, call, step_limit=30_000)).outcome:
                readings.check(spec, case)
                checked += 1
    assert checked


def outcome(library, device, call):
    try:
        return list(
            map(widen, parts(library.run([each.array for each in call.inputs], call, device)))
        )
    except ERRORS as error:
        return error


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("way", MOST_WORK)
def test_schedules_change_no_result(readings, seed, way):
    ways = readings.of(f"Random{seed}")
    for call in calls(seed, LARGE_SIZES, MOST_WORK[way]):
        actual, expected = (outcome(*ways[each], call) for each in (way, "serial"))
        if isinstance(actual, ERRORS) or isinstance(expected, ERRORS):
            # Of several errors in one call, any may be the one raised.
            assert isinstance(actual, ERRORS) and isinstance(expected, ERRORS), call
            continue
        for ours, theirs in zip(actual, expected, strict=True):
            # Past 2^24, a float32 sum is no longer exact in any order.
            if theirs.dtype.kind != "f" or not (np.abs(theirs) >= 2**24).any():
                np.testing.assert_array_equal(ours, theirs, str(call))
