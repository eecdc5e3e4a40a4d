"""Reads the cases in cases/, and the specs that they are for."""

import builtins
import json
from functools import cache
from pathlib import Path

import numpy as np
from support import load_op

from harness.dtypes import widen
from harness.examples import read_operand

ROOT = Path(__file__).resolve().parent.parent
CASES = ROOT / "tests" / "cases"

# rtol and atol, for the ops whose answers are not exact.
TOLERANCES = {"float16": (2e-3, 2e-3), "float32": (1e-5, 2e-6), "float64": (1e-12, 1e-14)}


def read_cases(name):
    return [json.loads(line) for line in (CASES / f"{name}.jsonl").read_text().splitlines()]


def case_id(case):
    return case["id"]


def error_of(case):
    return getattr(builtins, case["error"])


def array_of(tensor):
    return read_operand(tensor, tensor["dtype"]).array


def assert_known_outputs(case, results):
    for result, output in zip(results, case["outputs"], strict=True):
        assert (result.dtype.name, list(result.shape)) == (output["dtype"], output["shape"])
        actual, expected = widen(result), widen(array_of(output))
        if "CrossEntropy" in case["op"]:
            np.testing.assert_allclose(actual, expected, *TOLERANCES[output["dtype"]])
        else:
            np.testing.assert_array_equal(actual, expected)


@cache
def project_specs():
    """Each op's merged spec as plain data, by the op's name."""
    folder = ROOT / "specs"
    ops = [load_op(path, folder, ROOT) for path in sorted(folder.rglob("[!_]*.yaml"))]
    return {op.name: op.data for op in ops}
