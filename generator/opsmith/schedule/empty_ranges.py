"""Makes a range that may be empty end no sooner than it starts.

Later passes take `stop - start` for its length, which far ends would wrap around to a large number.
"""

import dataclasses

from opsmith.ir import build
from opsmith.ir.linear import is_size, linear
from opsmith.ir.nodes import Block, Const, For, Stmt
from opsmith.ir.walk import expand


def close_empty_ranges(block: Block) -> Block:
    def rule(loop: Stmt) -> Block:
        if not isinstance(loop, For) or isinstance(loop.start, Const) or is_size(loop.stop):
            return (loop,)
        if linear(build.sub(loop.stop, loop.start)).value is not None:
            return (loop,)
        return (dataclasses.replace(loop, stop=build.call("maximum", loop.stop, loop.start)),)

    return expand(block, rule)
