"""Climbs from a random draft to one that the spec accepts."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from random import Random

from .calls import Call, Rejection, Undecided, Unreadable, flatten
from .drafts import FRAME, Choices, Draft
from .inference import OUTPUTS_REACHED, infer
from .shape_expressions import ShapeEvaluator
from .spec import Spec

_ACCEPTED = OUTPUTS_REACHED + 2
_names_behind = cache(Spec.names_behind)


@dataclass(frozen=True)
class Attempt:
    choices: Choices
    # How far through the spec's rules the call got.
    score: float = -1
    call: Call | None = None
    hints: Sequence[int] = ()
    suspects: frozenset[str] = frozenset()
    is_empty: bool = False

    @property
    def accepted(self) -> bool:
        return self.score == _ACCEPTED


@dataclass(frozen=True)
class Search:
    spec: Spec
    # The dtype of each type variable and dtype attr.
    types: Mapping[str, str]
    rng: Random
    sizes: Sequence[int]
    most_elements: int
    # Otherwise a call with an empty tensor, which tests little, is only a last resort.
    allows_empty: bool
    # Why drafts were no use, for the report when none is.
    problems: Counter[str]

    def attempt(self, kept: Choices, hints: Sequence[int] = ()) -> Attempt:
        evaluator = ShapeEvaluator()
        choices = kept
        try:
            draft = Draft(self.spec, self.types, self.rng, kept, self.sizes, hints)
            choices = draft.choices
            outputs = infer(self.spec, draft.call, evaluator).outputs
        except (Undecided, Unreadable) as error:
            self.problems[str(error)] += 1
            return Attempt(choices)
        except Rejection as rejection:
            compared = [value for value in flatten(evaluator.compared[-6:]) if type(value) is int]
            suspects = frozenset((FRAME, *_names_behind(self.spec, evaluator.latest)))
            self.problems[f"refused by {rejection.rule}"] += 1
            return Attempt(choices, rejection.progress, draft.call, compared, suspects)
        tensors = flatten([*draft.call.inputs, *outputs.values()])
        largest = max((tensor.size for tensor in tensors), default=0)
        if largest > self.most_elements:
            score = _ACCEPTED - 1 + self.most_elements / (largest + 1)
            self.problems["the tensors are too large"] += 1
            return Attempt(choices, score, draft.call)
        is_empty = any(tensor.size == 0 for tensor in tensors)
        return Attempt(choices, _ACCEPTED, draft.call, is_empty=is_empty)

    def climb(self, start: Choices, pins: Choices, tries: int) -> Attempt:
        """Redraws a few choices at a time, never the pinned ones, and keeps what is no worse."""
        best = self.attempt(start | pins)
        for _ in range(tries):
            if best.accepted and (self.allows_empty or not best.is_empty):
                break
            attempt = self.attempt(self.forget_some(best) | pins, best.hints)
            if attempt.score >= best.score:
                best = attempt
        return best

    def forget_some(self, attempt: Attempt) -> Choices:
        keys = list(attempt.choices)
        suspected = [key for key in keys if key[0] in attempt.suspects]
        if suspected and self.rng.random() < 0.8:
            keys = suspected
        if not keys:
            return {}
        if self.rng.random() < 0.3:
            owner = self.rng.choice(keys)[0]
            forgotten = [key for key in keys if key[0] == owner]
        else:
            forgotten = self.rng.choices(keys, k=self.rng.choice((1, 1, 2, 3)))
        return {key: value for key, value in attempt.choices.items() if key not in forgotten}
