"""The corpus in specs/language/, built once with the schedules and once without."""

import fcntl
import functools
import shutil

import support

FOLDER = support.ROOT / "tests" / "specs" / "language"
NAMES = sorted(path.stem for path in FOLDER.glob("*.yaml"))
SCHEDULES = ("auto", "serial")


@functools.cache
def library(schedule):
    specs = {f"{name}.yaml": (FOLDER / f"{name}.yaml").read_text("utf-8") for name in NAMES}
    name = f"language_{schedule}"
    # In a fixed place, so that pytest's workers share one build.
    root = support.ROOT / "build" / name
    root.mkdir(parents=True, exist_ok=True)
    with open(root / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        shutil.rmtree(root / "specs", ignore_errors=True)
        return support.build_library(
            specs, name, schedule, root=root, isas="baseline", optimise="-O1"
        )


def load(name):
    return support.load_op(FOLDER / f"{name}.yaml", FOLDER, support.ROOT)
