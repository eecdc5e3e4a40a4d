"""Times calls with CUDA events, so that a call's launches and waits count as the card sees them."""

import statistics
from collections.abc import Callable, Mapping

import torch

_ROUNDS, _ROUND_SECONDS, _MOST_CALLS = 5, 0.01, 200

Work = Callable[[], object]


def _seconds(work: Work, calls: int) -> float:
    start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))  # type: ignore[no-untyped-call]
    work()
    start.record()
    for _ in range(calls):
        work()
    end.record()
    end.synchronize()
    return float(start.elapsed_time(end)) / 1000 / calls


def race(contestants: Mapping[str, Work]) -> dict[str, float]:
    """Each one's median time for a call, over interleaved rounds of calls made back to back."""
    calls = {
        name: max(1, min(_MOST_CALLS, round(_ROUND_SECONDS / _seconds(work, 1))))
        for name, work in contestants.items()
    }
    rounds = [
        {name: _seconds(work, calls[name]) for name, work in contestants.items()}
        for _ in range(_ROUNDS)
    ]
    return {name: statistics.median(each[name] for each in rounds) for name in contestants}


def copy_bandwidth() -> float:
    """The bytes that a device-to-device copy of 1 GiB reads and writes in a second."""
    source = torch.randn(1 << 28, device="cuda")
    target = torch.empty_like(source)
    return 2 * source.nbytes / race({"copy": lambda: target.copy_(source)})["copy"]
