"""Finds one case that meets a goal: a draft that the spec accepts, and data that it computes on."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from random import Random

from .calls import Call, Operand, Undecided, Unreadable, flatten, map_parts
from .cases import Case, run_case
from .data import TAME_STYLES, fill
from .drafts import Choices, Key
from .dtype_choices import Types
from .dtypes import make_array, widen
from .examples import example_call
from .search import Attempt, Search
from .spec import Spec

_TRIES = 60
_FILLS = 8


@dataclass(frozen=True)
class Goal:
    types: Types
    style: str = "usual"
    pins: Choices = field(default_factory=dict)
    sizes: Sequence[int] = (1, 2, 2, 3, 3, 4, 5)
    # A size to give to one dimension, and a test of the tensors for whether that was the right one.
    stretch: int | None = None
    wanted: Callable[[Sequence[Operand]], bool] = lambda tensors: True
    steps: int = 20_000
    restarts: int = 4


class Finder:
    def __init__(self, spec: Spec) -> None:
        self.spec = spec
        self.problems: Counter[str] = Counter()
        # Drafts that a long search found. Shorter searches fall back on them.
        self.footholds: list[Choices] = []
        self._slack = 1

    def settle(self, types: Sequence[Types], rng: Random) -> None:
        """Searches hard for footholds, allowing larger and slower cases until there are some."""
        for self._slack in (1, 1, 4, 16, 64):
            for _ in range(8):
                goal = Goal(rng.choice(types))
                attempt = self._search(goal, rng).climb({}, {}, 5 * _TRIES)
                if attempt.accepted and attempt.call and self._fill(attempt.call, goal, rng):
                    self.footholds.append(attempt.choices)
                if len(self.footholds) == 3:
                    return
            if self.footholds:
                return

    def find(self, goal: Goal, rng: Random) -> Case | None:
        fallback = None
        for call in self._calls(goal, rng):
            case = self._fill(call, goal, rng)
            if case and (case.is_telling or not _computes(case) or goal.stretch == 0):
                return case
            if fallback and case:
                break
            fallback = fallback or case
        return fallback

    def near_misses(self, types: Types, rng: Random) -> Iterator[Call]:
        """Drafts a few choices away from valid ones. They fit the patterns, and so reach checks."""
        search = self._search(Goal(types), rng)
        for foothold in self.footholds * _TRIES:
            attempt = search.attempt(search.forget_some(Attempt(foothold)))
            if attempt.call and attempt.suspects:
                yield fill(attempt.call, rng, ["one"])

    def _search(self, goal: Goal, rng: Random) -> Search:
        most_elements = max(160, 16 * (goal.stretch or 0)) * self._slack
        empty = goal.stretch == 0
        return Search(self.spec, goal.types, rng, goal.sizes, most_elements, empty, self.problems)

    def _calls(self, goal: Goal, rng: Random) -> Iterator[Call]:
        search = self._search(goal, rng)
        for _ in range(goal.restarts if self.footholds else 0):
            attempt = search.climb({}, goal.pins, _TRIES)
            if not attempt.accepted:
                attempt = search.climb(rng.choice(self.footholds), goal.pins, _TRIES)
            if attempt.accepted and goal.stretch is not None:
                attempt = _stretched(search, attempt, goal)
            if attempt.accepted and attempt.call:
                yield attempt.call
                if goal.stretch:
                    # That one was no use, most likely for being too slow.
                    search = replace(search, sizes=(1,))
        if goal.stretch is None and not goal.pins:
            for example in self.spec.examples:
                if "outputs" in example:
                    call = example_call(self.spec, example)
                    yield from (self._retyped(call, goal, keep) for keep in (False, True))

    def _retyped(self, call: Call, goal: Goal, keep_data: bool) -> Call:
        def retyped(key: str, keep: bool, operand: Operand) -> Operand:
            dtype = goal.types.get(key, key)
            if not keep or operand.array is None:
                return Operand(dtype, operand.shape)
            values = widen(operand.array).real.ravel()
            return Operand.of(make_array(values.clip(-(2**62), 2**62), dtype, operand.shape))

        inputs = tuple(
            map_parts(partial(retyped, t.dtype, keep_data or t.inference_reads_values), argument)
            for t, argument in zip(self.spec.inputs, call.inputs, strict=True)
        )
        attrs = {name: goal.types[name] for name in self.spec.attrs if name in goal.types}
        return replace(call, inputs=inputs, attrs=call.attrs | attrs)

    def _fill(self, call: Call, goal: Goal, rng: Random) -> Case | None:
        """Tries the goal's style of data, then mixes in tamer ones until `compute` runs through."""
        steps = goal.steps * self._slack
        for attempt in range(_FILLS):
            styles = [goal.style] * max(0, 8 - 2 * attempt) + [*TAME_STYLES] * (attempt > 0)
            try:
                case = run_case(self.spec, fill(call, rng, styles), steps)
            except (Undecided, Unreadable) as error:
                self.problems[str(error)] += 1
                # Extreme integers may have been loop bounds. Otherwise the shapes are at fault.
                if goal.style == "extreme" and attempt < 2:
                    continue
                return None
            if case.rejection:
                return None
            if self.spec.compute is None or (case.outcome and not _raises(case)):
                return case
            self.problems["compute raises" if case.outcome else "a branch hangs on rounding"] += 1
        return None


def _raises(case: Case) -> bool:
    """Whether `compute` raised. A TypeError says instead that the dtypes are for inference only."""
    return case.outcome is not None and case.outcome.errors not in ((), (TypeError,))


def _computes(case: Case) -> bool:
    return case.outcome is not None and not case.outcome.errors


def _stretched(search: Search, attempt: Attempt, goal: Goal) -> Attempt:
    keys = [key for key in attempt.choices if key[1] == "size"]
    search.rng.shuffle(keys)
    numbers = [key for key, value in attempt.choices.items() if _is_number(key, value)]
    if numbers and not keys:
        # With no dimension to choose, the output's size can only come from values.
        pins = goal.pins | {search.rng.choice(numbers): goal.stretch}
        return search.climb(attempt.choices, pins, _TRIES // 4)
    for key in keys:
        pins = goal.pins | {key: goal.stretch}
        first = search.attempt(attempt.choices | pins)
        if first.call and goal.wanted(flatten(first.call.inputs)):
            tries = _TRIES // (4 if (goal.stretch or 0) < 1000 else 12)
            stretched = search.climb(first.choices, pins, tries)
            if stretched.accepted and stretched.call:
                if goal.wanted(flatten(stretched.call.inputs)):
                    return stretched
    return Attempt({})


def _is_number(key: Key, value: object) -> bool:
    return bool(key[1] == "edit" or (key[1] == "value" and type(value) in (int, float)))
