"""Prints the expressions that CUDA spells differently from C."""

from opsmith.analysis.effects import dependents
from opsmith.ir import types
from opsmith.ir.nodes import Block, Call, Const, Expr, Load, Node, Var
from opsmith.ir.types import INT
from opsmith.ir.walk import walk
from opsmith.kernel import Kernel
from opsmith.printers.kernel_expressions import ATOM, UNARY, Expressions, Text
from opsmith.printers.kernel_types import TypeNames

# The members of the runtime's structs, which no type's macro may hide.
_MEMBERS = """
    team lane width number leads sync put fail has_failed combine teams take find status
    elements terms locate of broadcasts fits is_strided
""".split()
_FORMS = {
    "size": "{0}.size",
    "tensor": "*ops_tensor_at(kernel, {0}, {1})",
    "share_parts": "ops_share_parts(kernel, {0})",
}
_UNTYPED = ("grid_for", "team_width", "copies_for", "sweep_of", "run_end")
_SYMBOLS = {"add": "+", "sub": "-", "mul": "*"}
# C multiplies two uint16 in `int`.
_MAY_OVERFLOW = ("int32", "int64", "uint16")


def _may_be_huge(node: Node) -> bool:
    return isinstance(node, Load) or (isinstance(node, Const) and abs(node.value) >= 2**31)


class CudaExpressions(Expressions):
    def __init__(self, kernel: Kernel, body: Block) -> None:
        super().__init__(kernel)
        self.type = TypeNames(kernel, _MEMBERS)
        self.huge = dependents(body, _may_be_huge)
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
        if name == "data":
            return f"({self.type(call.type)} *){self(args[0])}.data", UNARY
        if name in (*_SYMBOLS, "neg") and self.may_overflow(call):
            type = self.type(call.type)
            first = f"ops_ring({type}, {self(args[0])})"
            if name == "neg":
                return f"({type})-{first}", UNARY
            return f"({type})({first} {_SYMBOLS[name]} {self(args[1], UNARY)})", UNARY
        return super().call(call)

    def may_overflow(self, call: Call) -> bool:
        """Signed overflow is undefined on the device. Sizes and checked subscripts have none."""
        if call.type != INT:
            return types.may_be(call.type, _MAY_OVERFLOW)
        nodes = () if self.in_offset else walk(call)
        return any(_may_be_huge(n) or (isinstance(n, Var) and n in self.huge) for n in nodes)
