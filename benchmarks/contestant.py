"""One library in a process of its own, stopped while another is timed.

Thread pools spin between calls, and would otherwise take each other's cores.
"""

import importlib
import multiprocessing
import os
import signal
import time
from multiprocessing.connection import Connection
from typing import Any

import numpy as np
from cases import cases

ROUND_SECONDS = 0.05
SAMPLE = 4096


class Contestant:
    def __init__(self, name: str) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(name, theirs), daemon=True)
        self.process.start()
        self.version: str = self.pipe.recv()
        self._signal(signal.SIGSTOP)

    def ask(self, *request: object) -> Any:
        self._signal(signal.SIGCONT)
        self.pipe.send(request)
        answer = self.pipe.recv()
        self._signal(signal.SIGSTOP)
        return answer

    def close(self) -> None:
        self.process.kill()

    def _signal(self, number: int) -> None:
        assert self.process.pid
        os.kill(self.process.pid, number)


def _serve(name: str, pipe: Connection) -> None:
    if name == "torch":
        os.environ.setdefault("OMP_PROC_BIND", "true")
    module = importlib.import_module(name)
    pipe.send(getattr(module, "__version__", ""))
    by_name = {case.name: case for case in cases()}
    while True:
        command, *arguments = pipe.recv()
        if command == "prepare":
            case = by_name[arguments[0]]
            inputs = case.make(np.random.default_rng(0), arguments[1])
            if name == "torch":
                inputs = tuple(module.from_numpy(array).clone() for array in inputs)
            run = case.ways[name](module)
            pipe.send(_sampled(run(*inputs)))
        else:
            pipe.send(_seconds_a_call(run, inputs))


def _sampled(result: Any) -> list[Any]:
    """Evenly spaced elements of each output, for checking."""
    arrays = [np.ravel(each) for each in (result if isinstance(result, tuple) else [result])]
    return [array[:: max(1, array.size // SAMPLE - 1)].copy() for array in arrays]


def _seconds_a_call(run: Any, inputs: tuple[Any, ...]) -> float:
    """Doubles the number of calls until they fill a round; the shorter batches warm up."""
    calls = 1
    run(*inputs)
    while True:
        start = time.perf_counter()
        for _ in range(calls):
            run(*inputs)
        elapsed = time.perf_counter() - start
        if elapsed >= ROUND_SECONDS / 2:
            return elapsed / calls
        calls *= 2
