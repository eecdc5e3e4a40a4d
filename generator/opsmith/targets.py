"""The parts of generated/ that a project may do without. Inference in C is always there."""

from collections.abc import Collection, Mapping
from fnmatch import fnmatchcase

# Each target's files. Without `cpu`, ops have no kernels at all.
_FILES = {
    "cpu": (),
    "cuda": ("ops/*/cuda.*", "runtime/cuda/*"),
    "python": ("{library}/*", "runtime/python/*", "pyproject.toml"),
    "tests": ("tests/*",),
    "docs": ("docs/*",),
}
BUILT_IN = tuple(_FILES)
NEEDS = {"cuda": "cpu", "tests": "python"}


def only_chosen(files: Mapping[str, str], targets: Collection[str], library: str) -> dict[str, str]:
    left_out = [
        pattern.format(library=library)
        for target, patterns in _FILES.items()
        if target not in targets
        for pattern in patterns
    ]
    return {
        path: text
        for path, text in files.items()
        if not any(fnmatchcase(path, pattern) for pattern in left_out)
    }
