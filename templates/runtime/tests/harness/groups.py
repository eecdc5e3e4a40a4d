"""The groups of seeded cases that every op is tested on."""

import itertools
import warnings
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from random import Random

from .calls import Operand
from .cases import Case
from .drafts import FRAME_RANK, Choices
from .dtype_choices import Types, combinations
from .finder import Finder, Goal
from .patterns import MAX_RANK
from .rejections import rejected_cases
from .spec import Spec

GROUPS = ("dtypes", "ranks", "options", "empty", "vectors", "long", "extremes", "rejections")

# Below, at and above whole vectors of 4 to 64 lanes.
VECTOR_SIZES = (7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 129)
# Past the blocks in which kernels sum and stage their data.
LONG_SIZES = (1025, 1031, 1100, 2051)
_STYLES = ("usual", "ties", "positive")
_TINY = (1, 2, 2)


class Groups:
    def __init__(self, spec: Spec, seed: int = 0) -> None:
        self.spec = spec
        self.seed = seed
        self._inference_only = combinations(spec, infer_only=True)
        self._runnable = combinations(spec, infer_only=False)
        self._cases: dict[str, list[Case]] = {}

    def _rng(self, *purpose: object) -> Random:
        # A seed for each purpose keeps a case the same whichever tests are selected.
        return Random(f"{self.spec.name} {self.seed} {purpose}")

    @cached_property
    def _finder(self) -> Finder:
        finder = Finder(self.spec)
        finder.settle(self._runnable or self._inference_only, self._rng("footholds"))
        return finder

    def __getitem__(self, group: str) -> list[Case]:
        if group not in self._cases:
            # The first group fails if no input can be made, and so must every other.
            valid = self._over_dtypes() if group == "dtypes" else self["dtypes"]
            if group == "rejections":
                rng = self._rng(group)
                misses = self._finder.near_misses((self._runnable or self._inference_only)[0], rng)
                valid = rejected_cases(self.spec, valid, misses, rng)
            elif group != "dtypes":
                valid = [case for _, case in self._find(group) if case]
            self._cases[group] = valid
        return self._cases[group]

    def _find(self, group: str) -> Iterator[tuple[Goal, Case | None]]:
        for number, goal in enumerate(self._goals(group)):
            yield goal, self._finder.find(goal, self._rng(group, number))

    def _over_dtypes(self) -> list[Case]:
        found = list(self._find("dtypes"))
        cases = [case for _, case in found if case]
        computed = [case for case in cases if case.outcome and not case.outcome.errors]
        if not (computed if self._runnable else cases):
            problems = [text for text, _ in self._finder.problems.most_common(3)]
            raise AssertionError(
                f"no valid input was found for {self.spec.name} ({'; '.join(problems)}). "
                "If there is one, add it to the spec's `examples`: cases are then made from it."
            )
        if missed := [goal.types for goal, case in found if case is None]:
            warnings.warn(f"{self.spec.name}: no valid input was found for {missed}", stacklevel=1)
        return cases

    def _goals(self, group: str) -> list[Goal]:
        rng = self._rng(group)
        every = self._runnable or self._inference_only
        shuffled = itertools.cycle(rng.sample(every, len(every)))
        styles = itertools.cycle(_STYLES)

        def goal(pins: Choices | None = None, sizes: Sequence[int] = Goal.sizes) -> Goal:
            return Goal(next(shuffled), next(styles), pins or {}, sizes)

        if group == "dtypes":
            return [Goal(types, restarts=8) for types in self._runnable + self._inference_only]
        if group == "ranks":
            ranks = (0, 0, 1, 1, 2, 2, 3, 3, 3, 4, 4, 5, 6, MAX_RANK)
            return [goal({FRAME_RANK: rank}, Goal.sizes if rank < 4 else _TINY) for rank in ranks]
        if group == "options":
            return [goal(pins) for pins in (*self._options(), *[None] * 12)]
        if group == "empty":
            return [Goal(next(shuffled), stretch=0, restarts=2) for _ in range(8)]
        if group == "extremes":
            return [Goal(next(shuffled), "extreme") for _ in range(max(8, min(len(every), 24)))]
        if group == "vectors":
            # Each dtype has a vector loop of its own, so each gets a row that fills one.
            rows = [(rng.choice((33, 65, 67)), True) for _ in every[:24]]
            places = [*rows, *((size, rng.random() < 0.5) for size in VECTOR_SIZES)]
            return [_stretch(next(shuffled), next(styles), *place, 30_000) for place in places]
        floats = [types for types in every if "float32" in types.values()] or every
        return [
            _stretch(next(shuffled) if at > 1 else rng.choice(floats), "ties", size, at % 2 == 0)
            for at, size in enumerate(LONG_SIZES)
        ]

    def _options(self) -> Iterator[Choices]:
        """Each word of an enum, each side of a bool, and each optional thing given and not."""
        for attr in self.spec.attrs.values():
            for value in {"bool": (False, True), "enum": attr.values}.get(attr.type, ()):
                yield {(attr.name, "given"): True, (attr.name, "value"): value}
        optional = [t.name for t in (*self.spec.inputs, *self.spec.outputs) if t.optional]
        optional += [a.name for a in self.spec.attrs.values() if not a.required]
        for name, given in itertools.product(optional, (False, True)):
            yield {(name, "given"): given}


def _stretch(types: Types, style: str, size: int, is_last: bool, steps: int = 150_000) -> Goal:
    wanted = partial(_is_stretched, size, is_last)
    sizes = _TINY if size < min(LONG_SIZES) else (1, 1, 2)
    return Goal(types, style, sizes=sizes, stretch=size, wanted=wanted, steps=steps)


def _is_stretched(size: int, is_last: bool, inputs: Sequence[Operand]) -> bool:
    """Whether the last dimension of an input is that long, or else an earlier one."""
    is_last = is_last or all(len(operand.shape) < 2 for operand in inputs)
    shapes = [operand.shape[-1:] if is_last else operand.shape[:-1] for operand in inputs]
    return any(max(shape, default=0) >= size for shape in shapes)
