"""Prints the expressions that CUDA spells differently from C."""

from opsmith.analysis.effects import dependents
from opsmith.ir import types
from opsmith.ir.nodes import Block, Call, Const, Expr, Load, Node, Operand, Var
from opsmith.ir.types import INT
from opsmith.ir.walk import find, walk
from opsmith.kernel import Kernel
from opsmith.printers.kernel_expressions import ATOM, UNARY, Expressions, Text
from opsmith.printers.kernel_types import TypeNames
from opsmith.schedule.gpu.terms import ITEM, TEAM, Chunk

ITEM_SUBSCRIPT = f"[{ITEM.name}]"

# The members of the runtime's structs, which no type's macro may hide.
_MEMBERS = """
    lane width leads sync put fail has_failed combine combine_totals take find status
    elements terms locate of broadcasts fits is_strided
    first load store present advance of_lane has reaches row chunk quotient remainder spread unravel each_position suits add finish
""".split()
_FORMS = {
    "size": "{0}.size",
    "tensor": "*ops_tensor_at(kernel, {0}, {1})",
    "sort": "ops_sort(kernel, {0}, {1}, {2}, {3})",
    "share_parts": "ops_share_parts(kernel, {0})",
}
_UNTYPED = """
    grid_for team_width copies_for sweep_of run_start run_end span_length
    suits_copies slice_for cut_of divisor_of radices_of is_even even_step
""".split()
_SYMBOLS = {"add": "+", "sub": "-", "mul": "*"}
# C multiplies two uint16 in `int`.
_MAY_OVERFLOW = ("int32", "int64", "uint16")


def _may_be_huge(node: Node) -> bool:
    return isinstance(node, Load) or (isinstance(node, Const) and abs(node.value) >= 2**31)


class CudaExpressions(Expressions):
    def __init__(self, kernel: Kernel, body: Block) -> None:
        super().__init__(kernel)
        self.type = TypeNames(kernel, (*_MEMBERS, TEAM.name, ITEM.name))
        self.type.names.taken -= set(_MEMBERS)
        items = {operand.value for operand in find(Operand, *body)}
        self.huge = dependents(
            body, lambda n: _may_be_huge(n) or (isinstance(n, Var) and n in items)
        )
        self.in_offset = False

    def text(self, expr: Expr) -> Text:
        saved, self.in_offset = self.in_offset, self.in_offset or isinstance(expr, Load)
        text = super().text(expr)
        self.in_offset = saved
        return text

    def call(self, call: Call) -> Text:
        name, args = call.name, call.args
        if name.startswith("."):
            rest = f"({', '.join(map(self, args[1:]))})" if name.endswith("()") else ""
            return f"{self(args[0], ATOM)}{name.removesuffix('()')}{rest}", ATOM
        if name in _FORMS:
            return _FORMS[name].format(*map(self, args)), UNARY
        if name in _UNTYPED:
            return f"ops_{name}({', '.join(map(self, args))})", ATOM
        if special := self.templated(call):
            return special, ATOM
        if name == "data":
            return f"({self.type(call.type)} *){self(args[0])}.data", UNARY
        if name in (*_SYMBOLS, "neg") and self.may_overflow(call):
            type = self.type(call.type)
            first = f"ops_ring({type}, {self(args[0])})"
            if name == "neg":
                return f"({type})-{first}", UNARY
            return f"({type})({first} {_SYMBOLS[name]} {self(args[1], UNARY)})", UNARY
        return super().call(call)

    def templated(self, call: Call) -> str | None:
        match call.name, call.args:
            case "room_for", (sample, count):
                return f"ops_room_for<{self.type(sample.type)}>({self(count)})"
            case "products", (sample, *sizes):
                return (
                    f"{{kernel, OPS_TYPE({self.type(sample.type)}), {', '.join(map(self, sizes))}}}"
                )
            case "chunked_width", (Chunk() as chunk, *rest):
                return f"ops_chunked_width<{self.chunk_type(chunk)}>({', '.join(map(self, rest))})"
            case "items_in", (Chunk() as chunk,):
                return f"{self.chunk_type(chunk)}::size"
            case "chunk_of", (cut, number, Chunk() as chunk):
                return f"{self(cut)}.chunk<{self.chunk_type(chunk)}::size>({self(number)})"
            case "all_items", (items,):
                return self(items).removesuffix(ITEM_SUBSCRIPT)
        return None

    def chunk_type(self, chunk: Chunk) -> str:
        elements = ", ".join(map(self.type, chunk.elements))
        if chunk.most:
            return f"ops_row_chunk<{chunk.most}, {elements}>"
        return f"ops_vector_chunk<{elements}>"

    def may_overflow(self, call: Call) -> bool:
        """Signed overflow is undefined on the device. Sizes and checked subscripts have none."""
        if call.type != INT:
            return types.may_be(call.type, _MAY_OVERFLOW)
        nodes = () if self.in_offset else walk(call)
        return any(_may_be_huge(n) or (isinstance(n, Var) and n in self.huge) for n in nodes)
