"""The corpus in specs/language/, built once with the schedules and once without.

The scheduled build has the CUDA emulator too, and the specs that its tests add.
"""

import fcntl
import functools
import os
import shutil
from pathlib import Path

import support

FOLDER = support.ROOT / "tests" / "specs" / "language"
NAMES = sorted(path.stem for path in FOLDER.glob("*.yaml"))
SCHEDULES = ("auto", "serial")
CUDA_SPECS = sorted(FOLDER.with_name("cuda").glob("*.yaml"))
EMULATOR_OPTIONS = ["-DOPS_CUDA_EMULATOR=ON", "-DOPS_CUDA_GROUPS=4"]
_CATALOGUE = [
    "_max_min_grad",
    "maximum_grad",
    "minimum_grad",
    "mod",
    "sigmoid_cross_entropy_with_logits_grad",
    "sparse_segment_sum",
    "sparse_segment_sum_grad",
    "sparse_softmax_cross_entropy_with_logits",
    "sparse_softmax_cross_entropy_with_logits_grad",
]


@functools.cache
def library(schedule):
    paths, options = sorted(FOLDER.glob("*.yaml")), []
    if schedule == "auto":
        paths += [*CUDA_SPECS, *(support.ROOT / "specs" / f"{name}.yaml" for name in _CATALOGUE)]
        options = EMULATOR_OPTIONS
    specs = {path.name: path.read_text("utf-8") for path in paths}
    name = f"language_{schedule}"
    # In a fixed place, so that pytest's workers share one build.
    root = support.ROOT / "build" / name
    root.mkdir(parents=True, exist_ok=True)
    with open(root / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        shutil.rmtree(root / "specs", ignore_errors=True)
        built = support.build_library(
            specs, name, schedule, root=root, isas="baseline", optimise="-O1", cmake_options=options
        )
        if options:
            build_target(root / "build", "cuda_emulated")
        return built


def build_target(build, target):
    support.run("cmake", "--build", build, "--target", target, "--parallel", os.cpu_count())
    return build / f"{target}.so"


def emulator_of(built):
    return Path(built.__file__).with_name("cuda_emulated.so")


def load(name):
    return support.load_op(FOLDER / f"{name}.yaml", FOLDER, support.ROOT)
