"""The processor that the figures come from."""

import os
import platform
import re
import sys
from pathlib import Path


def cpus() -> list[int]:
    if sys.platform == "linux":
        return sorted(os.sched_getaffinity(0))
    return list(range(os.cpu_count() or 1))


def confine(count: int) -> None:
    """Keeps this process and its children on that many CPUs. JAX obeys nothing else."""
    if sys.platform == "linux":
        os.sched_setaffinity(0, cpus()[:count])


def processor() -> str:
    info = Path("/proc/cpuinfo")
    found = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return found[1] if found else platform.machine()
