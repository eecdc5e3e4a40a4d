"""One library in a process of its own, stopped while another is timed.

Thread pools spin between calls, and would otherwise take each other's cores.
"""

import os
import signal
import subprocess
import sys
from multiprocessing import Pipe
from pathlib import Path
from typing import Any

from .model import Settings

# These would tie a library to older instructions or to another number of threads.
_TUNING = ("OPENBLAS_", "MKL_", "OMP_", "GOMP_", "KMP_")
_USES_OPENMP = ("torch", "torch.compile", "torch.autograd", "numba")


def environment(name: str, settings: Settings) -> dict[str, str]:
    variables = {key: value for key, value in os.environ.items() if not key.startswith(_TUNING)}
    for library in ("OMP", "MKL", "OPENBLAS", "NUMBA", settings.library.upper()):
        variables[f"{library}_NUM_THREADS"] = str(settings.threads)
    if name in _USES_OPENMP:
        variables["OMP_PROC_BIND"] = "true"
    # Its pool of compiling processes would not stop with it.
    variables["TORCHINDUCTOR_COMPILE_THREADS"] = "1"
    variables["JAX_PLATFORMS"] = "cpu"
    paths = (variables.get("PYTHONPATH"), str(Path(__file__).parent.parent))
    return variables | {"PYTHONPATH": os.pathsep.join(filter(None, paths))}


class Contestant:
    """Raises `Unavailable` or `RuntimeError` where its worker cannot do what is asked."""

    def __init__(self, name: str, settings: Settings) -> None:
        self.name = name
        self._settings = settings
        self._start()

    def ask(self, *request: object) -> Any:
        self.send(*request)
        return self.receive()

    def send(self, *request: object) -> None:
        if (status := self._process.poll()) is not None:
            if request[0] != "prepare":
                raise RuntimeError(f"its process ended with status {status}")
            self._start()
        self._process.send_signal(signal.SIGCONT)
        self._pipe.send(request)

    def receive(self) -> Any:
        try:
            answer = self._pipe.recv()
        except (EOFError, ConnectionError):
            raise RuntimeError(f"its process ended with status {self._process.wait()}") from None
        except BaseException:
            self.close()
            raise
        self._process.send_signal(signal.SIGSTOP)
        if isinstance(answer, Exception):
            raise answer
        return answer

    def close(self) -> None:
        self._process.kill()
        self._process.wait()

    def _start(self) -> None:
        self._pipe, theirs = Pipe()
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-m", f"{__package__}.worker", str(theirs.fileno())],
                env=environment(self.name, self._settings),
                pass_fds=[theirs.fileno()],
            )
        try:
            self.version: str = self.ask("start", self.name, self._settings)
        except BaseException:
            self.close()
            raise
