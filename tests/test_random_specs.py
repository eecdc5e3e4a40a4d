"""Random specs: scheduled and serial kernels agree, and so does the slow reading of the spec.

OPSMITH_SEEDS=100:200 tries others.
"""

import os

import numpy as np
import pytest
import support
import yaml
from random_specs import random_call, random_spec

from harness import Suite

SEEDS = range(*map(int, os.environ.get("OPSMITH_SEEDS", "0:24").split(":")))
SPECS = {f"random{seed}.yaml": random_spec(seed) for seed in SEEDS}
# Empty, single, short rows, past a strip, past a tile, and enough for threads.
SIZES = [
    (0, 3, 2, (2,)),
    (3, 1, 0, (0, 2)),
    (1, 1, 1, ()),
    (5, 4, 3, (3, 2)),
    (70, 9, 7, (5,)),
    (9, 270, 5, (2, 1, 7)),
    (3, 1100, 2, (1,)),
    (1100, 3, 2, (1, 3)),
    (64, 65, 33, (4, 9)),
]
ERRORS = (IndexError, ValueError, ZeroDivisionError)


@pytest.fixture(scope="module")
def libraries():
    return [
        support.build_library(
            SPECS, f"random_{schedule}", schedule, isas="baseline", optimise="-O1"
        )
        for schedule in ("auto", "serial")
    ]


def outcome(library, seed, inputs, attrs):
    try:
        results = getattr(library, f"random{seed}")(*inputs, **attrs)
    except ERRORS as error:
        return error
    return results if isinstance(results, tuple) else (results,)


@pytest.mark.parametrize("seed", SEEDS)
def test_schedules_change_no_result(libraries, seed):
    rng, spec = np.random.default_rng(seed), SPECS[f"random{seed}.yaml"]
    nesting = max(
        line.count("for ") + (len(line) - len(line.lstrip())) // 4 for line in spec.split("\n")
    )
    for sizes in SIZES:
        if nesting > 2 and max(sizes[:3]) > 300:
            continue
        for dtype in ("int32", "float64"):
            inputs = random_call(rng, sizes, dtype)
            attrs = {"shift": int(rng.choice([1, 1, 0, 2, -1])), "flag": bool(rng.integers(2))}
            fast, plain = (outcome(library, seed, inputs, attrs) for library in libraries)
            context = f"{sizes} {dtype} {attrs}\n{spec[spec.index('compute'):]}"
            assert isinstance(fast, ERRORS) == isinstance(
                plain, ERRORS
            ), f"{fast!r} {plain!r} {context}"
            for ours, expected in zip(fast, plain, strict=True) if isinstance(fast, tuple) else ():
                np.testing.assert_allclose(ours, expected, rtol=1e-9, err_msg=context)


@pytest.mark.parametrize("seed", SEEDS)
def test_kernels_agree_with_the_slow_reading(libraries, seed):
    spec = yaml.safe_load(SPECS[f"random{seed}.yaml"])
    suite = Suite("random_auto", f"Random{seed}", spec)
    try:
        suite.cases["dtypes"]
    except AssertionError:
        pytest.skip("this spec raises on every input")
    suite.check_kernel("dtypes")
