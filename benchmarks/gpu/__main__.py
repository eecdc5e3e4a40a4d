"""Times the CUDA kernels beside PyTorch eager and torch.compile, and against a copy."""

import argparse
import dataclasses
import functools
import json
import os
import re
import sys
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from .. import report
from ..call import Call
from ..checking import Sample, difference
from ..inputs import Input, draw_all
from ..measure import BANDWIDTH
from ..model import OURS, Case, Result, Settings, Size, Unavailable, Verdict
from ..peers.base import Recipe
from ..peers.ours import Ours
from ..peers.with_torch import Compiled, Eager
from .cases import OVER_COMPILED, OVER_EAGER, groups, is_memory_bound, targets
from .timing import copy_bandwidth, race

_PEERS = {"torch": OVER_EAGER, "torch.compile": OVER_COMPILED}
_RECIPES: dict[str, list[Recipe]] = {
    "transpose": [lambda x: x.t().contiguous()],
    "gather": [lambda x, rows: x.index_select(0, rows)],
    "max_pool": [lambda x: functional.max_pool2d(x, 2)],
    "conv": [lambda x, weights: functional.conv2d(x, weights, padding=1)],
    "product": [torch.matmul],
}


class Bench:
    def __init__(self, library: str, size: Size, with_compiled: bool) -> None:
        settings = Settings(library, os.cpu_count() or 1, 0, 0)
        self.size, self.ours, self.eager = size, Ours(settings), Eager(settings)
        self.compiled = Compiled(settings) if with_compiled else None
        # Otherwise float32 convolutions would keep just 10 bits of each factor.
        torch.backends.cudnn.allow_tf32 = False
        self.bandwidth = copy_bandwidth()
        self.tensor = functools.lru_cache(16)(self._tensor)

    def _tensor(self, each: Input, position: int) -> Tensor:
        *_, array = draw_all([*[None] * position, each])
        assert array is not None
        host = self.eager.from_numpy(array)
        return torch.empty_strided(
            host.shape, host.stride(), dtype=host.dtype, device="cuda"
        ).copy_(host)

    def calls(self, case: Case) -> dict[str, Call]:
        def tensors() -> list[Any]:
            made = [self.tensor(each, at) if each else None for at, each in enumerate(case.inputs)]
            return [
                t.clone() if t is not None and at in case.updates else t
                for at, t in enumerate(made)
            ]

        found = {OURS: self.ours.calls(case, tensors())[0]}
        # An op that is written for the compiler runs eagerly too.
        eager = {**Compiled.recipes, **Eager.recipes, **_RECIPES}[case.recipe]
        compiled = Compiled.recipes.get(case.recipe, eager)
        for name, peer, ways in (
            ("torch", self.eager, eager),
            ("torch.compile", self.compiled, compiled),
        ):
            pairs = zip(case.inputs, tensors(), strict=True)
            arguments = [t for each, t in pairs if each and each.role != "setting"]
            if peer and (peer is self.eager or case.recipe != "segment_sum"):
                found[name] = peer.bind(ways[:1], arguments)[0]
        return found

    def outputs(self, case: Case, call: Call) -> list[Tensor]:
        result = call.result()
        if case.updates:
            return [call.arguments[at] for at in case.updates]
        return list(result) if isinstance(result, tuple) else [result]

    def run(self, case: Case) -> Result:
        calls, result = self.calls(case), Result(case.name, self.size.label)
        outputs = {name: self.outputs(case, call) for name, call in calls.items()}
        moved = sum(t.nbytes for t in (*calls["torch"].arguments, *outputs[OURS]))
        samples = {name: list(map(self.sample, each)) for name, each in outputs.items()}
        for name in _PEERS.keys() & calls.keys():
            if wrong := difference(samples[OURS], samples[name], case.tolerance):
                result.failed[name] = wrong
        del outputs
        result.seconds = race({name: call.once for name, call in calls.items()})
        ours = result.seconds[OURS]
        result.extras = {
            label: result.seconds[name] / ours for name, label in _PEERS.items() if name in calls
        }
        if is_memory_bound(case):
            result.extras[BANDWIDTH] = moved / ours / self.bandwidth
        return result

    def sample(self, tensor: Tensor) -> Sample:
        """A prime step reaches every column, and little has to leave the card."""
        step = 1009 if tensor.numel() > 1 << 20 else 1
        return Sample.of(self.eager.to_numpy(tensor.flatten()[::step].cpu()))


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.gpu", description=__doc__)
    parser.add_argument("-k", default="", metavar="REGEX", help="only the cases whose names match")
    parser.add_argument("--size", type=Size.parse, default="64M", help="such as 16M or 5000x7001")
    parser.add_argument("--library", default="oplib")
    parser.add_argument("--no-compile", action="store_true", help="leave out torch.compile")
    parser.add_argument("--json", type=Path, help="write the results here too")
    options = parser.parse_args()
    if not torch.cuda.is_available():
        sys.exit("PyTorch finds no CUDA device.")

    bench = Bench(options.library, options.size, not options.no_compile)
    machine = f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}"
    print(f"{machine}. A copy moves {bench.bandwidth / 1e9:.0f} GB/s. Times are in µs.")
    names = (OURS, *_PEERS)
    results: list[Result] = []
    verdicts: dict[str, list[Verdict]] = {}
    for group, cases in groups(options.size).items():
        print(report.heading(f"{group}, {options.size.label}", names))
        own: list[Result] = []
        for case in (case for case in cases if re.search(options.k, case.name, re.IGNORECASE)):
            try:
                own.append(bench.run(case))
            except (Unavailable, KeyError):
                continue  # The op is not in this build.
            print(report.row(own[-1], names), flush=True)
        verdicts[group] = [v for target in targets(group) if (v := target.judge(own))]
        results += own
    print(report.summary(verdicts))
    if options.json:
        rows = [dataclasses.asdict(result) for result in results]
        summary = {"machine": machine, "copy": bench.bandwidth, "results": rows}
        options.json.write_text(json.dumps(summary, indent=1), encoding="utf-8")
    return int(not results or any(result.failed for result in results))


if __name__ == "__main__":
    sys.exit(main())
