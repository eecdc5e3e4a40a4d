"""ONNX's own node cases, on the installed library. `pytest -s` shows the counts."""

import collections
from random import Random

import onnx
import pytest
from onnx_precision import contradicts, hidden_inputs, knows_more, onnx_shapes, our_shapes
from onnx_support import node_cases, verdict

import oplib

LEAST_PASSED = 1347
TRIALS = 8
# onnx.shape_inference takes Col2Im's image to be 2-D, and no dimension of Einsum's to broadcast.
GUESSED_BY_ONNX = {"Col2Im", "Einsum"}


@pytest.fixture(scope="module")
def verdicts():
    return [(case, *verdict(oplib.onnx.backend, case)) for case in node_cases()]


def test_no_case_is_wrong(verdicts):
    assert not {case.name: reason for case, outcome, reason in verdicts if outcome == "wrong"}


def test_enough_cases_pass(verdicts):
    counts = collections.Counter(outcome for _, outcome, _ in verdicts)
    refused = collections.Counter(c.node.op_type for c, o, _ in verdicts if o == "refused")
    print(f"\nOf {len(verdicts)} cases: {dict(counts)}. Refused: {dict(refused.most_common())}")
    assert counts["passed"] >= LEAST_PASSED


def _is_current(case):
    """Whether its node means today what it did in its model's opset."""
    (opset,) = (entry.version for entry in case.model.opset_import if not entry.domain)
    return onnx.defs.get_schema(case.node.op_type).since_version <= opset


def test_inference_with_unknowns_is_never_wrong(verdicts):
    total, wrong = 0, {}
    more, less = collections.Counter(), collections.Counter()
    for case, outcome, _ in verdicts:
        op = case.node.op_type
        if outcome != "passed" or f"onnx.{op}" not in oplib.infer.registry or not _is_current(case):
            continue
        rng = Random(case.name)
        for _ in range(TRIALS):
            inputs, symbols = hidden_inputs(case, rng)
            shapes = our_shapes(oplib, case, inputs), onnx_shapes(case, inputs), case.outputs
            for ours, theirs, real in zip(*shapes, strict=True):
                total += 1
                if contradicts(ours, real.shape, symbols):
                    wrong[case.name] = f"{ours} for {real.shape}, given {inputs}"
                elif not contradicts(theirs, real.shape, symbols):
                    more[op] += knows_more(ours, theirs)
                    less[op] += knows_more(theirs, ours)
    print(f"\nOf {total} shapes, {more.total()} say more than ONNX's inference.")
    print(f"{less.total()} say less: {dict((+less).most_common())}")
    assert not wrong
    assert set(+less) <= GUESSED_BY_ONNX
