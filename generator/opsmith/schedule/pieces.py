"""Cuts an independent loop into tiles, for a schedule that prepares each tile in scratch."""

import dataclasses

from opsmith.ir import build, types
from opsmith.ir.nodes import Block, Buffer, Call, Expr, For, Let, Memory, Var
from opsmith.ir.types import INT


@dataclasses.dataclass(frozen=True)
class Piece:
    loop: For
    number: Var
    first: Var
    count: Var
    length: Expr

    @classmethod
    def of(cls, loop: For, name: str, length: Expr) -> Piece:
        number, first, count = (Var(n, INT) for n in (f"{name}_tile", f"first_{name}", f"{name}s"))
        return cls(loop, number, first, count, length)

    @property
    def position(self) -> Expr:
        return build.sub(self.loop.var, self.first)

    def each(self, body: Block) -> For:
        stop = build.add(self.first, self.count)
        return For(self.loop.var, self.first, stop, body, "independent")

    def all(self, body: Block) -> For:
        edges = (
            Let(self.first, build.mul(self.number, self.length)),
            Let(
                self.count,
                build.call("minimum", self.length, build.sub(self.loop.stop, self.first)),
            ),
        )
        tiles = Call("pieces", (self.loop.stop, self.length), INT)
        return For(self.number, build.ZERO, tiles, (*edges, *body), "independent")


def scratch(name: str, type: types.Type) -> Buffer:
    return Buffer(name, type, memory=Memory(name, writable=True))
