"""What the generator says of an op, for PyTorch."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple


class Declared(NamedTuple):
    name: str
    id: str
    schema: str
    """The arguments and results."""
    schema_by_name: str | None = None
    """The same for the overload that takes `outputs`, if some are optional."""
    gradients: Mapping[tuple[str, ...], Callable[..., Any]] = {}
    """For some inputs, what gives their gradients, or None if these attrs have none. Its first
    parameter calls an op by name, and the others name what it needs of the forward call."""
