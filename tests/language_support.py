"""The corpus in specs/language/, built once with the schedules and once without."""

import functools

import support

from opsmith.load.spec import load_op

FOLDER = support.ROOT / "tests" / "specs" / "language"
NAMES = sorted(path.stem for path in FOLDER.glob("*.yaml"))
SCHEDULES = ("auto", "serial")


@functools.cache
def library(schedule):
    specs = {f"{name}.yaml": (FOLDER / f"{name}.yaml").read_text("utf-8") for name in NAMES}
    name = f"language_{schedule}"
    return support.build_library(specs, name, schedule, isas="baseline", optimise="-O1")


def load(name):
    return load_op(FOLDER / f"{name}.yaml", FOLDER, support.ROOT)
