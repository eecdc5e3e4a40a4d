"""What one attempt at lowering learns for the next.

Some choices depend on code that comes later: a local's type, or whether a temporary must be
stored before its inputs change. Lowering guesses, notes what it finds, and starts again.
"""

import ast
from dataclasses import dataclass, field
from typing import NoReturn

from opsmith.ir.types import Type

Local = tuple[tuple[ast.AST, ...], str]
"""A name, with the calls that lead to its function."""
Kind = tuple[Type, bool]
"""A type, and whether it is weak."""


class Retry(Exception):
    """A hint was added that makes this attempt worthless."""


class Split(Exception):
    """A dtype test holds in only some variants, so each side must be lowered by itself."""

    def __init__(self, holds: tuple[bool, ...]) -> None:
        self.holds = holds


@dataclass
class Hints:
    types: dict[Local, Kind] = field(default_factory=dict)
    """The widest type assigned to each local."""
    likely_types: dict[Local, Kind] = field(default_factory=dict)
    """What a void attempt found, which saves one for each reduction."""
    stored: set[Local] = field(default_factory=set)
    """Per-element temporaries that need memory."""
    copied: set[tuple[ast.AST, Local]] = field(default_factory=set)
    """Names that a loop binds to one tensor after another."""
    resized: set[tuple[ast.AST, Local]] = field(default_factory=set)
    """Names that a loop or a branch binds to tuples of different lengths."""
    forked: set[ast.AST] = field(default_factory=set)
    """Conditions that choose between tensors: what follows is lowered once for each answer."""
    widened: set[object] = field(default_factory=set)
    """Half tensors that are added to, and so are held in float32."""
    per_element: set[ast.AST] = field(default_factory=set)
    """Calls of a `def` that needs numbers and is given whole tensors."""
    unguarded: set[ast.AST] = field(default_factory=set)
    """Calls in an arm of a whole-tensor conditional that reduce or rearrange what they compute."""
    whole_terms: set[ast.AST] = field(default_factory=set)
    """Reductions whose terms are whole tensors."""

    def afresh(self) -> Hints:
        """Without what was learnt from taking a number for a tensor."""
        return Hints(widened=self.widened, per_element=self.per_element)


def learn[K](hints: set[K], fact: K) -> NoReturn:
    assert fact not in hints, "a hint had no effect"
    hints.add(fact)
    raise Retry
