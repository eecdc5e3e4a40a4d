"""Gives each local the widest type that is assigned to it anywhere."""

from opsmith.ir.types import INT, Type
from opsmith.lower import arithmetic
from opsmith.lower.hints import Hints, Kind, Local
from opsmith.lower.values import Scalar


class LocalTypes:
    """Types only widen, and each time one that is already in use does, the attempt is void.

    Nothing that follows from the narrower type may be kept: an integer over an integer is float64,
    which would stay even after the integer has turned out to be a float32.
    """

    def __init__(self, hints: Hints) -> None:
        self.known, self.likely = hints.types, hints.likely_types
        self.variables: set[Local] = set()
        """The locals that pass through a loop or a branch."""
        self.lists: set[Local] = set()
        self.is_void = False
        self._used: dict[Local, tuple[Kind, int]] = {}
        self._changes: list[tuple[Local, Kind | None]] = []

    def of(self, local: Local, value: Scalar) -> Kind:
        """The local's type, given that the value is assigned to it."""
        kind, before = (value.type, value.weak), self.known.get(local)
        wider = arithmetic.widest([before or kind, kind])
        self.likely[local] = wider
        if self.is_void:
            return wider
        used, since = self._used.setdefault(local, (wider, len(self._changes)))
        if used != wider:
            self.is_void = True
            self._undo(since)
        if wider != before:
            self._changes.append((local, before))
        self.known[local] = wider
        return wider

    def before_assignment(self, local: Local) -> Kind:
        return self._use(local, (INT, True))

    def of_items(self, local: Local) -> Type:
        """The type of a list or of a reduction's terms, which is needed before they are seen."""
        return self._use(local, self.likely.get(local, (INT, False)))[0]

    def _use(self, local: Local, fallback: Kind) -> Kind:
        kind = self.known.get(local, fallback)
        self._used.setdefault(local, (kind, len(self._changes)))
        return kind

    def _undo(self, since: int) -> None:
        for local, before in reversed(self._changes[since:]):
            if before:
                self.known[local] = before
            else:
                del self.known[local]

    def settle(self) -> bool:
        """Whether the attempt that has just ended used the right types."""
        if self.is_void:
            return False
        # Left weak, a count would wrap around at the width of whatever it met.
        counts = [local for local in self.variables if self.known[local] == (INT, True)]
        self.known.update(dict.fromkeys(counts, (INT, False)))
        return not counts
