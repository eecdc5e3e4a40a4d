"""What is measured, what it must reach, and what came of it."""

import statistics
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from .inputs import Input

OURS = "oplib"
KERNEL_PEERS = ("numpy", "torch", "torch.compile", "jax.jit", "onnxruntime", "numba")
PEERS = (*KERNEL_PEERS, "onnx", "torch.autograd")
# Recipes for cases that run no kernel.
INFERENCE, IMPORT = "inference", "import"

_SHAPES = {
    "1k": (32, 32),
    "256k": (512, 512),
    "4M": (2048, 2048),
    "16M": (4096, 4096),
    "64M": (8192, 8192),
    "small": (16, 64),
    "realistic": (2048, 768),
}


class Unavailable(Exception):
    """A contestant does not have the op. That is reported, but is no failure."""


@dataclass(frozen=True)
class Size:
    label: str
    rows: int
    columns: int

    @classmethod
    def parse(cls, label: str) -> "Size":
        rows, columns = _SHAPES.get(label) or map(int, label.split("x"))
        if min(rows, columns) < 1:
            raise ValueError(label)
        return cls(label, rows, columns)

    @property
    def shape(self) -> tuple[int, int]:
        return self.rows, self.columns

    @property
    def elements(self) -> int:
        return self.rows * self.columns

    @property
    def is_large(self) -> bool:
        """Whether a float32 matrix is beyond the caches, so that memory decides the time."""
        return self.elements >= 10_000_000


@dataclass(frozen=True)
class Case:
    name: str
    op: str
    """Our op's name in the registry."""
    inputs: Sequence[Input | None]
    recipe: str = ""
    """The name under which each module of peers/ has its version, if it has one."""
    attrs: Mapping[str, Any] = field(default_factory=dict)
    outputs: int = 1
    """How many an ONNX node has."""
    updates: Sequence[int] = ()
    """The positions of the inputs that it writes."""
    tolerance: float | None = None
    """Replaces the dtype's own, as a share of the largest value."""


@dataclass(frozen=True)
class Settings:
    library: str
    threads: int
    rounds: int
    round_seconds: float


@dataclass
class Result:
    case: str
    size: str
    seconds: dict[str, float] = field(default_factory=dict)
    """Each contestant's median for one call."""
    figure: float | None = None
    """What the targets judge. In most suites it is the speed-up over the fastest peer."""
    unit: str = "x"
    extras: dict[str, float] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)
    failed: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Target:
    label: str
    kind: Literal["mean", "least", "most"]
    bound: float | None = None
    covers: Callable[[Result], bool] = lambda result: True
    extra: str | None = None
    """Judges this one of the extras in place of the figure."""

    def judge(self, results: Iterable[Result]) -> "Verdict | None":
        figures = [
            (figure, result)
            for result in filter(self.covers, results)
            if (figure := result.extras.get(self.extra) if self.extra else result.figure)
            is not None
        ]
        if not figures:
            return None
        figures.sort(key=lambda pair: pair[0], reverse=self.kind == "most")
        figure, worst = figures[0]
        if self.kind == "mean":
            figure = statistics.geometric_mean(figure for figure, _ in figures)
        named = figures if self.kind != "mean" else []
        cases = {f"{each.case} ({each.size})": value for value, each in named}
        misses = {name: value for name, value in cases.items() if not self._allows(value)}
        return Verdict(
            self.label,
            self.kind,
            figure,
            worst.unit,
            self.bound,
            self._allows(figure),
            len(figures),
            misses or dict(list(cases.items())[:1]),
        )

    def _allows(self, figure: float) -> bool:
        if self.bound is None:
            return True
        return figure <= self.bound if self.kind == "most" else figure >= self.bound


@dataclass(frozen=True)
class Verdict:
    label: str
    kind: str
    figure: float
    unit: str
    bound: float | None
    met: bool
    count: int
    worst: dict[str, float]
    """The cases that miss the bound, or else the nearest to doing so."""


@dataclass(frozen=True)
class Suite:
    about: str
    cases: Callable[[Size, str], Iterable[Case]]
    """Given a size and the library's name."""
    sizes: Sequence[str]
    peers: Sequence[str]
    targets: Sequence[Target]
    method: Literal["race", "tail", "interface"] = "race"
