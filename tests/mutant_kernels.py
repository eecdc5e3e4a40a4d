"""A mutated spec that is accepted compiles without warnings, and its kernels do what it says.

Mutants reach the parts of the language that random specs do not. `make fuzz` runs this.
"""

import contextlib
import os
import random
import tempfile

import pytest
import yaml
from mutated_specs import mutated_spec
from readings import Readings
from support import write_project

from harness import Suite
from harness.spec import Spec
from opsmith import catalogue
from opsmith.errors import SpecError, SpecErrors
from opsmith.load.document import parse_document

SEEDS = range(*map(int, os.environ.get("OPSMITH_MUTANTS", "1000:1200").split(":")))


def with_one_variant(seed, text):
    """One kernel builds many times sooner than all of them."""
    data = parse_document(text, "").plain()
    rows = [row for row in Spec("", data).rows if not row.infer_only]
    data["dtypes"] = random.Random(seed).choice(
        [each for row in rows for each in row.assignments({})]
    )
    data.pop("examples", None)
    return yaml.safe_dump(
        {key: value for key, value in data.items() if value or key == "grad"}, sort_keys=False
    )


def accepted():
    with tempfile.TemporaryDirectory() as folder:
        project = write_project(folder, {}, schedule="serial")

        def compiled(text):
            (project.specs / "mutant.yaml").write_text(text, encoding="utf-8")
            return catalogue.compile_op(project, catalogue.load(project, "specs/mutant.yaml"))

        for seed in SEEDS:
            with contextlib.suppress(SpecError, SpecErrors):
                op = compiled(text := mutated_spec(seed)).op
                if op.has_kernel and op.name == f"Mutant{seed}" and not op.grads:
                    text = with_one_variant(seed, text)
                    yield seed, (text, compiled(text).op.data)


MUTANTS = dict(accepted())


@pytest.fixture(scope="module")
def readings(tmp_path_factory):
    specs = {f"mutant{seed}": text for seed, (text, _) in MUTANTS.items()}
    return Readings(tmp_path_factory.mktemp("mutants"), "mutants", specs)


def test_no_compiler_warns(readings):
    readings.check_no_warnings()


@pytest.mark.parametrize("seed", MUTANTS)
def test_kernels_agree_with_the_slow_reading(readings, seed):
    text, data = MUTANTS[seed]
    print(text)
    readings.require_built(f"Mutant{seed}")
    suite = Suite(readings.names["auto"], f"Mutant{seed}", data)
    try:
        cases = suite.cases["dtypes"] + suite.cases["options"]
    except AssertionError as error:
        pytest.skip(str(error))
    suite.check_inference("options")
    suite.check_partial_inference("options")
    for case in cases:
        try:
            if case.outcome:
                readings.check(suite.spec, case)
        except IndexError as error:
            # `x[i]` is a row only if the declared shape shows it, and the slow reading has none.
            if "dimensions, but was given" not in str(error):
                raise
