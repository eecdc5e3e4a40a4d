"""The process of one contestant: it prepares a case, then times it when asked."""

import importlib
import sys
from collections.abc import Sequence
from multiprocessing.connection import Connection
from typing import Any

from .call import Call
from .checking import Sample
from .inputs import draw_all
from .model import OURS, Settings, Size, Unavailable
from .peers.base import Peer
from .suites import SUITES

_PEERS = {
    OURS: "ours.Ours",
    "numpy": "with_numpy.NumPy",
    "torch": "with_torch.Eager",
    "torch.compile": "with_torch.Compiled",
    "torch.autograd": "on_tensors.Autograd",
    "jax.jit": "with_jax.Jit",
    "onnxruntime": "with_onnxruntime.Runtime",
    "numba": "with_numba.Numba",
    "onnx": "with_onnx.Inference",
}


class Worker:
    peer: Peer
    calls: Sequence[Call]

    def start(self, name: str, settings: Settings) -> str:
        module, kind = _PEERS[name].split(".")
        try:
            home = importlib.import_module(f".peers.{module}", __package__)
            self.peer = getattr(home, kind)(settings)
        except ModuleNotFoundError as error:
            raise Unavailable(f"{error.name} is not installed") from None
        return str(self.peer.version())

    def prepare(self, suite: str, size: Size, name: str) -> tuple[list[list[Sample]], int]:
        """Samples of each way's results, and the bytes that a call reads and writes."""
        self.calls = ()
        cases = SUITES[suite].cases(size, self.peer.settings.library)
        case = next(case for case in cases if case.name == name)
        arrays = draw_all(case.inputs)
        self.calls = self.peer.calls(case, arrays)
        samples = []
        for call in self.calls:
            outputs = [self.peer.to_numpy(each) for each in _flat(call.result())]
            # An op that returns nothing has updated its inputs.
            outputs = outputs or [self.peer.to_numpy(call.arguments[n]) for n in case.updates]
            samples.append([Sample.of(output) for output in outputs])
        return samples, sum(array.nbytes for array in (*arrays, *outputs) if array is not None)

    def seconds(self, way: int) -> float:
        return self.calls[way].seconds(self.peer.settings.round_seconds)

    def each(self, way: int, duration: float, least: int, reuse: bool) -> list[float]:
        before = (lambda: None) if reuse else self.peer.release_buffers
        return self.calls[way].each(duration, least, before)


def _flat(result: Any) -> list[Any]:
    if isinstance(result, tuple | list):
        return [leaf for part in result for leaf in _flat(part)]
    return [] if result is None else [result]


def serve(pipe: Connection) -> None:
    worker = Worker()
    while True:
        try:
            method, *arguments = pipe.recv()
        except EOFError:
            return
        try:
            pipe.send(getattr(worker, method)(*arguments))
        except Unavailable as error:
            pipe.send(error)
        except Exception as error:
            # A library's own exception could not be unpickled without importing that library.
            pipe.send(RuntimeError(f"{type(error).__name__}: {error}"))


if __name__ == "__main__":
    serve(Connection(int(sys.argv[1])))
