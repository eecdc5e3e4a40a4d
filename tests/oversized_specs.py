"""Short specs that would take forever to compile if a stage did all that they ask."""

HEAD = """\
op: Probe
inputs:
  x: {dtype: float32, shape: [n]}
  w: {dtype: float32, shape: [n]}
outputs:
  y: {dtype: float32, shape: [n]}
"""


def _repeated(template, count):
    """`@` is each number, and `#` the one after it."""
    return "".join(template.replace("@", str(k)).replace("#", str(k + 1)) for k in range(count))


def _nested(template, count, innermost):
    lines = [" " * k + template.replace("@", str(k)) for k in range(count)]
    return "\n".join([*lines, " " * count + innermost])


def _compute(code, rest=""):
    return HEAD + rest + "compute: |\n" + "".join(f"  {line}\n" for line in code.split("\n"))


def _checked(condition, rest=""):
    return f"{HEAD}{rest}checks:\n  - {condition}\n"


def _folded(template, count, first):
    for _ in range(count):
        first = template.replace("@", first)
    return first


_DOUBLING_LETS = "let:\n  a0: n\n  t0: (n,)\n" + _repeated("  a#: a@ + a@\n  t#: (*t@, *t@)\n", 60)
_VARIABLES = "dtypes:\n" + _repeated("  T@: any\n", 16)

SPECS = {
    "power in a rule": _checked("n < 9 ** 9 ** 9 ** 9"),
    "shift in a rule": _checked("n < 1 << 10 ** 18"),
    "range in a rule": _checked("sum(range(10 ** 18)) > 0"),
    "comprehensions in a rule": _checked(f"sum(1{_repeated(' for k@ in (1, 2, 3)', 40)}) > 0"),
    "doubling numbers in lets": _checked("a60 > 0", _DOUBLING_LETS),
    "doubling tuples in lets": _checked("len(t60) > 0", _DOUBLING_LETS),
    "lets in compute": _compute("y = a60 + len(t60)", _DOUBLING_LETS),
    "chained comparisons in a rule": _checked(_folded("(0 < int(@) < 2)", 40, "n")),
    "doubling functions in a rule": _checked(
        "f20(n) > 0",
        "functions: |\n  def f0(a): return a\n" + _repeated("  def f#(a): return f@(f@(a))\n", 20),
    ),
    "dtypes": _compute("y = x", _VARIABLES),
    "dtypes without a kernel": HEAD + _VARIABLES,
    "dtype attrs": _compute("y = x", "attrs:\n" + _repeated("  d@: {type: dtype}\n", 16)),
    "power": _compute("y = 9 ** 9 ** 9 ** 9"),
    "shift": _compute("y = 1 << 10 ** 18"),
    "range": _compute("y = sum(k for k in tuple(range(10 ** 18)))"),
    "doubling numbers": _compute("a = n\n" + "a = a * a + a\n" * 60 + "y[a] = 1"),
    "doubling tensors": _compute("a = x\n" + "a = a * a + a\n" * 60 + "y = a"),
    "doubling tuples": _compute("a = (n,)\n" + "a = (*a, *a)\n" * 60 + "y = sum(a)"),
    "nesting tuples": _compute("a = n\n" + "a = (a, a)\n" * 60 + "y = len(a)"),
    "doubling packs": _compute("a = x.shape\n" + "a = a * a + a\n" * 60 + "y = sum(a)"),
    "doubling calls": _compute(
        "def f0(a): return a\n" + _repeated("def f#(a): return f@(f@(a))\n", 22) + "y = f22(x)"
    ),
    "many functions": _compute(_repeated("def f@(a): return a\n", 1000) + "y = x"),
    "many statements": _compute("y += x\n" * 4000),
    "many widening locals": _compute(_repeated("a@ = 1\na@ = x[0]\n", 300) + "y = x"),
    "nested loops": _compute(_nested("for k@ in range(n):", 30, "y[k0] += x[k1]")),
    "nested whiles": _compute(_nested("while y[@] < 1:", 60, "y[0] += 1")),
    "nested unrolling": _compute(_nested("for t@ in (x, w):", 40, "y += t0")),
    "nested sums": _compute(f"y = {_folded('sum(@ for k in range(n))', 25, 'x[k]')}"),
    "nested choices": _compute(f"y = {_folded('(x if n > 1 else @)', 80, 'w')}"),
    "chained comparisons": _compute(f"y[0] = {_folded('(0 < abs(@) < 2)', 40, 'x[0]')}"),
    "forks": _compute(_repeated("a@ = x if n > @ else w\ny[0] += a@[0]\n", 40)),
    "fixed branches in a loop": _compute(
        "for k in range(n):\n" + _repeated(" if n > @:\n  y[k] += x[k]\n", 40)
    ),
}
