"""Writes random well-typed specs, aimed at the schedules: loops that look parallel and may not be.

Every spec takes the same inputs. Their values are small whole numbers, so a regrouped sum is exact.
"""

import random

import numpy as np

# The dimensions of each tensor. `space` is a pack.
INPUTS = {"A": "nm", "B": "mp", "v": "n", "w": "m", "X": "nS"}
OUTPUTS = {"Y": "nm", "P": "np", "y": "n", "z": "m", "t": "", "U": "nS"}

HEADING = """\
op: {name}
dtypes:
  T: [int32, float64]
attrs:
  shift: {{type: int, default: 1}}
  flag: {{type: bool, default: false}}
inputs:
{inputs}
  picks: {{dtype: int64, shape: [n], index_into: m}}
  runs: {{dtype: int32, shape: [n], sorted: true}}
  loose: {{dtype: int64, shape: [m]}}
outputs:
{outputs}
compute: |
{body}
"""


def _declare(tensors):
    def pattern(dims):
        return "".join(f"{'*space' if dim == 'S' else dim}, " for dim in dims).strip()

    return "\n".join(f"  {n}:\n    dtype: T\n    shape: ({pattern(d)})" for n, d in tensors.items())


class Writer:
    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.written = {}
        self.names = 0

    def chance(self, probability):
        return self.rng.random() < probability

    def fresh(self, stem):
        self.names += 1
        return f"{stem}{self.names}"

    def loop(self, loops, dims="nmpS"):
        """A `for` clause, and the loops with its own."""
        dim = self.rng.choice(dims)
        name = self.fresh("o" if dim == "S" else "i")
        source = "ndindex(space)" if dim == "S" else f"range({dim})"
        if dim != "S" and self.chance(0.2):
            source = self.rng.choice(
                [f"range(1, {dim})", f"range({dim} - 1, -1, -1)", f"range(0, {dim}, 2)"]
            )
        return f"for {name} in {source}", [*loops, (name, dim)]

    def subscript(self, dim, loops):
        own = [name for name, its in loops if its == dim]
        rows = [name for name, its in loops if its == "n"]
        if dim == "S":
            if not own:
                return None
            index = self.rng.choice(own)
            odd = [f"*(space - 1 - {index})", f"*(({index} + shift) % space)", f"*({index} // 2)"]
            return self.rng.choice(odd) if self.chance(0.25) else f"*{index}"
        if dim == "m" and rows and self.chance(0.15 if own else 0.7):
            return self.rng.choice(["picks[{}]", "runs[{}]"]).format(self.rng.choice(rows))
        if not own:
            return "0" if self.chance(0.1) else None
        index = self.rng.choice(own)
        odd = [
            f"{dim} - 1 - {index}",
            f"({index} + shift) % {dim}",
            f"{index} // 2",
            f"max({index} - 1, 0)",
        ]
        odd += [f"wrap(loose[{index}], m)"] * (dim == "m") + [f"{index} + shift - 1"]
        return self.rng.choice(odd) if self.chance(0.15) else index

    def element(self, tensors, loops):
        """One that uses the innermost loop, if any can."""
        found = []
        for name, dims in tensors.items():
            parts = [self.subscript(dim, loops) for dim in dims]
            if None not in parts:
                found.append((name, f"{name}[{', '.join(parts) or '()'}]"))
        moving = [each for each in found if loops and loops[-1][0] in each[1]]
        return self.rng.choice(moving if moving and self.chance(0.75) else found or [(None, None)])

    def padded(self, loops):
        """An element at a shifted index, and the test that keeps it in range."""
        rows = [name for name, dim in loops if dim == "n"]
        packs = [name for name, dim in loops if dim == "S"]
        if rows and packs:
            at = f"{packs[-1]} * {self.rng.choice(['1', 'shift', '-1'])} + {self.rng.choice([*packs[:-1], 'shift', '-1'])}"
            return f"X[{rows[-1]}, *({at})]", f"all({at} >= 0) and all({at} < space)"
        index, dim = self.rng.choice([loop for loop in loops if loop[1] != "S"] or [("0", "n")])
        at = f"{self.rng.choice(['', '2 * ', 'shift * ', '-'])}{index} + {self.rng.choice(['shift', '-1', dim])}"
        return (
            (f"v[{at}]", f"0 <= {at} < n") if self.chance(0.5) else (f"w[{at}]", f"0 <= {at} < m")
        )

    def condition(self, loops, values):
        plain = [name for name, dim in loops if dim != "S"]
        options = ["flag", f"{self.value(loops, values, 0)} > 0"]
        options += [f"{self.rng.choice(plain)} {test}" for test in ("% 2 == 0", "> shift") if plain]
        return self.rng.choice(options)

    def value(self, loops, values, depth=2):
        roll = self.rng.random()
        if depth == 0 or roll < 0.3:
            if values and self.chance(0.4):
                return self.rng.choice(values)
            tensors = INPUTS | self.written if self.chance(0.15) else INPUTS
            return self.element(tensors, loops)[1] or "cast(2, T)"
        one, other = (self.value(loops, values, depth - 1) for _ in range(2))
        if roll < 0.55:
            return self.rng.choice(["({} + {})", "({} - {})", "maximum({}, {})"]).format(one, other)
        if roll < 0.65:
            return f"({one} if {self.condition(loops, values)} else {other})"
        if roll < 0.7:
            return "({} if {} else 0)".format(*self.padded(loops))
        if roll < 0.73:
            return f"fmod({one}, {self.rng.choice(['3', f'({other} + 4)'])})"
        return self.reduction(loops, values, depth) if len(loops) < 3 else one

    def reduction(self, loops, values, depth):
        clause, inner = self.loop(loops)
        if self.chance(0.35):
            term = " * ".join(self.element(INPUTS, inner)[1] or "2" for _ in range(2))
            return f"cast(sum({term} {clause}), T)"
        term = self.value(inner, values, depth - 1)
        if self.chance(0.25):
            term, test = self.padded(inner)
            clause += f" if {test}"
        elif self.chance(0.2):
            clause += f" if {self.condition(inner, values)}"
        kind = self.rng.choice(["sum", "sum", "max", "min", "argmax"])
        return f"cast({kind}(({term} {clause}){', default=1' * (kind != 'sum')}), T)"

    def block(self, loops, values):
        lines, values = [], list(values)
        for _ in range(self.rng.choice([1, 1, 2, 3])):
            lines += self.statement(loops, values)
        return [f"    {line}" for line in lines]

    def statement(self, loops, values):
        roll = self.rng.random()
        if not loops and roll < 0.2:
            return [self.whole_tensors()]
        if not loops and roll < 0.32:
            return self.product()
        if roll < (0.95, 0.55, 0.15, 0)[len(loops)]:
            clause, inner = self.loop(loops, "nnmS" if not loops else "nmmpS")
            return [f"{clause}:", *self.block(inner, values)]
        roll = self.rng.random()
        if roll < 0.15 or not loops:
            line = f"{self.fresh('a')} = cast({self.value(loops, values)}, T)"
            values.append(line.partition(" ")[0])
            return [line]
        if roll < 0.25 and values:
            return [f"{self.rng.choice(values)} += {self.value(loops, [], 1)}"]
        if roll < 0.35:
            jump = [f"    {self.rng.choice(['break', 'continue'])}"]
            if self.chance(0.2):
                return [f"if {self.element(INPUTS, loops)[1] or 'shift'} > 2:", *jump]
            return [f"if {self.condition(loops, values)}:", *self.block(loops, values)]
        name, target = self.element(OUTPUTS, loops)
        line = f"{target} {self.rng.choice(['=', '+='])} {self.value(loops, values)}"
        self.written[name] = OUTPUTS[name]
        return [line]

    def product(self):
        """A sum of products over two free loops, with what may stand in the way of a BLAS."""
        rows, columns, depth = [("i", "n")], [("j", "p")], [("k", "m")]
        left = self.element({"A": "nm"}, rows + depth)[1]
        right = self.element({"B": "mp"}, columns + depth)[1]
        left = self.rng.choice([left, left, f"({left} - v[i])"])
        test = self.rng.choice(["", "", " if k <= i", " if 0 <= k + j - 2 < m", " if w[k] > 0"])
        total = f"sum({left} * {right} for k in range(m){test})"
        self.written["P"] = OUTPUTS["P"]
        inner = self.rng.choice(
            [
                [f"    P[i, j] = {total}"],
                [f"    P[i, j] += {total} + v[i]"],
                ["    for k in range(m):", f"        P[i, j] += {left} * {right}"],
            ]
        )
        before, after = (self.block(rows, []) if self.chance(0.25) else [] for _ in range(2))
        return [
            "for i in range(n):",
            *before,
            "    for j in range(p):",
            *(f"    {s}" for s in inner),
            *after,
        ]

    def whole_tensors(self):
        name = self.rng.choice("YYzt")
        operands = [
            "A",
            "w",
            "reshape(v, (n, 1))",
            "2",
            *(each for each in "Yz" if each in self.written),
        ]
        value = "where({} > 0, {}, {} - 1)".format(*(self.rng.choice(operands) for _ in range(3)))
        self.written[name] = OUTPUTS[name]
        return f"{name} {'=' if name == 'Y' and self.chance(0.6) else '+='} {value}"


def random_spec(seed):
    """The text of a spec for the op `Random<seed>`."""
    writer, lines = Writer(seed), []
    while not writer.written:
        lines += writer.block([], [])
    # An output that only dead code writes would be a mistake in the spec.
    for name in writer.written:
        lines += ["    if shift == 99:", f"        {name} += 1"]
    outputs = _declare(writer.written)
    body = "\n".join(line[2:] for line in lines)
    return HEADING.format(name=f"Random{seed}", inputs=_declare(INPUTS), outputs=outputs, body=body)


def random_call(rng, sizes, dtype):
    """Inputs for any of the specs, given the sizes n, m and p, and the pack."""
    n, m, p, space = sizes
    dims = {"n": (n,), "m": (m,), "p": (p,), "S": space}
    shapes = [sum((dims[dim] for dim in each), ()) for each in INPUTS.values()]
    tensors = [rng.integers(-3, 4, shape).astype(dtype) for shape in shapes]
    picks, runs = rng.integers(0, m, n), np.sort(rng.integers(0, m, n)).astype("int32")
    return [*tensors, picks, runs, rng.integers(-m, m, m)]
