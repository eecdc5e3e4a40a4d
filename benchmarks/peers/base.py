"""What a contestant must provide."""

from collections.abc import Callable, Mapping, Sequence
from importlib import metadata
from typing import Any, ClassVar

import numpy as np

from ..call import Call
from ..inputs import Array
from ..model import Case, Settings, Unavailable

Recipe = Callable[..., Any]


class Peer:
    distribution: ClassVar[str]
    recipes: ClassVar[Mapping[str, Sequence[Recipe]]]
    """Where a user might write a case in several ways, all are timed and the fastest counts."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    def version(self) -> str:
        return metadata.version(self.distribution)

    def calls(self, case: Case, arrays: Sequence[Array | None]) -> list[Call]:
        if case.recipe not in self.recipes:
            raise Unavailable("has no such op")
        pairs = zip(case.inputs, arrays, strict=True)
        kept = [array for each, array in pairs if each and each.role != "setting"]
        arguments = [self.from_numpy(array) for array in kept if array is not None]
        return self.bind(self.recipes[case.recipe], arguments)

    def bind(self, ways: Sequence[Recipe], arguments: list[Any]) -> list[Call]:
        return [Call(way, arguments) for way in ways]

    def from_numpy(self, array: Array) -> Any:
        return array

    def to_numpy(self, value: Any) -> Array:
        return np.asarray(value)

    def release_buffers(self) -> None:
        raise NotImplementedError
