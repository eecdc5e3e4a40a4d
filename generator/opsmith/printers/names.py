"""Gives a spec's names spellings that collide with nothing in the generated code."""

from collections.abc import Iterable


class Names:
    """The identifiers of one scope. A language says which it reserves."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self.taken = set(taken)

    def is_reserved(self, name: str) -> bool:
        return False

    def fresh(self, name: str) -> str:
        """The name itself if it is free, else with `_`, then `_2_`, `_3_` and so on."""
        spelling, attempt = name, 0
        while spelling in self.taken or self.is_reserved(spelling):
            attempt += 1
            spelling = f"{name}_" if attempt == 1 else f"{name}_{attempt}_"
        self.taken.add(spelling)
        return spelling

    def numbered(self, stem: str) -> str:
        """The first of `stem1`, `stem2` and so on that is free."""
        number = 1
        while f"{stem}{number}" in self.taken:
            number += 1
        return self.fresh(f"{stem}{number}")
