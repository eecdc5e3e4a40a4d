"""Writes random well-typed specs, aimed at the schedules: loops that look parallel and may not be.

Every spec takes the same inputs. Their values are small whole numbers, so a regrouped sum is exact.
"""

import math
import random
import textwrap
from typing import NamedTuple

import numpy as np

from harness.dtypes import numpy_dtype

# The dimensions of each tensor. `space` is a pack.
INPUTS = {"A": "nm", "B": "mp", "v": "n", "w": "m", "X": "nS"}
OUTPUTS = {"Y": "nm", "P": "np", "y": "n", "z": "m", "t": "", "U": "nS"}
# These have the dtype `Q`, and the others `T`.
OF_Q = ("w", "z", "X", "P")
DTYPES = ["float32", "float64", "int32"] * 3 + ["float16", "bfloat16", "int8", "uint8", "int64"]

FUNCTIONS = """\
def fold(a):
    if a < 0:
        return -a
    while a > 3 and a < 99:
        a -= 2
    return a
"""

HEADING = """\
op: {name}
dtypes: {{T: {T}, Q: {Q}}}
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
functions: |
{functions}compute: |
{body}
"""


def _declare(tensors):
    def pattern(dims):
        return "".join(f"{'*space' if dim == 'S' else dim}, " for dim in dims).strip()

    return "\n".join(
        f"  {name}:\n    dtype: {'Q' if name in OF_Q else 'T'}\n    shape: ({pattern(dims)})"
        for name, dims in tensors.items()
    )


class Writer:
    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.written = {}
        self.names = 0
        self.nests = {"nm", "nS", "mp"}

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
        elif (
            dim == "m"
            and (rows := [each for each, its in loops if its == "n"])
            and self.chance(0.15)
        ):
            source = self.rng.choice(
                ["range(picks[{}])", "range(runs[{}], m)", "range(min({}, m))"]
            )
            source = source.format(self.rng.choice(rows))
        self.nests.add("".join(its for _, its in loops) + dim)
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
            forms = ["({} + {})", "({} - {})", "maximum({}, {})", "minimum({}, {})"]
            rarer = [
                "({} + fold({}))",
                "({} * sign({}))",
                "where({0} < {1}, {0}, 1)",
                "({} + ({} > 0))",
            ]
            return self.rng.choice(rarer if self.chance(0.25) else forms).format(one, other)
        if roll < 0.65:
            return f"({one} if {self.condition(loops, values)} else {other})"
        if roll < 0.7:
            return "({} if {} else 0)".format(*self.padded(loops))
        if roll < 0.73:
            divisor = self.rng.choice(["3", f"({other} + 4)"])
            return self.rng.choice(["fmod({}, {})", "({} % {})", "({} // {})"]).format(one, divisor)
        if roll < 0.76 and len(loops) < 3:
            self.nests.add("".join(its for _, its in loops) + "m")
            return (
                f"cast({self.rng.choice(['sum', 'max', 'argmin'])}({self.row(loops, values)}), T)"
            )
        return self.reduction(loops, values, depth) if len(loops) < 3 else one

    def reduction(self, loops, values, depth):
        clause, inner = self.loop(loops)
        if self.chance(0.35):
            term = " * ".join(self.element(INPUTS, inner)[1] or "2" for _ in range(2))
            return f"cast(sum({term} {clause}), T)"
        if len(inner) < 3 and self.chance(0.15):
            second, inner = self.loop(inner)
            clause += f" {second}"
        term = self.value(inner, values, depth - 1)
        if self.chance(0.25):
            term, test = self.padded(inner)
            clause += f" if {test}"
        elif self.chance(0.2):
            clause += f" if {self.condition(inner, values)}"
        if self.chance(0.1):
            form = self.rng.choice(["any({} > 2 {})", "all({} > -3 {})", "prod(sign({}) {})"])
            return f"cast({form.format(term, clause)}, T)"
        kind = self.rng.choice(["sum", "sum", "sum", "max", "min", "argmax", "argmin"])
        return f"cast({kind}(({term} {clause}){', default=1' * (kind != 'sum')}), T)"

    def block(self, loops, values):
        lines, values = [], list(values)
        for _ in range(self.rng.choice([1, 1, 2, 3])):
            lines += self.statement(loops, values)
        return [f"    {line}" for line in lines]

    def statement(self, loops, values):
        roll = self.rng.random()
        if not loops and roll < 0.2:
            return self.whole_tensors()
        if not loops and roll < 0.44:
            forms = [self.product, self.product, self.window, self.normalised, self.moments]
            return self.rng.choice(forms)()
        if len(loops) < 2 and self.chance(0.22):
            return self.rng.choice([self.scan, self.scan, self.listed, self.rows])(loops, values)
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
            if self.chance(0.1):
                return [f"assert {self.value(loops, values, 1)} < 6"]
            if self.chance(0.2):
                return [f"if {self.element(INPUTS, loops)[1] or 'shift'} > 2:", *jump]
            return [f"if {self.condition(loops, values)}:", *self.block(loops, values)]
        return [self.store(loops, self.value(loops, values))]

    def store(self, loops, value):
        name, target = self.element(OUTPUTS, loops)
        self.written[name] = OUTPUTS[name]
        form = self.rng.choice(
            ["{0} = {1}", "{0} += {1}"] * 4 + ["{0} -= {1}", "{0} = max({0}, {1})"]
        )
        return form.format(target, value)

    def scan(self, loops, values):
        """A running value, in a local or in the element before."""
        clause, inner = self.loop(loops, "nmm")
        (index, dim), term = inner[-1], self.value(inner, values, 1)
        if self.chance(0.5):
            total = self.fresh("a")
            step = self.rng.choice(["{0} += {1}", "{0} = maximum({0}, {1})", "{0} = {1} - {0}"])
            body = self.rng.sample([step.format(total, term), self.store(inner, total)], 2)
            return [f"{total} = cast(0, T)", f"{clause}:", *(f"    {line}" for line in body)]
        across = self.subscript("m" if dim == "n" else "n", loops)
        name = "Y" if across else {"n": "y", "m": "z"}[dim]
        self.written[name] = OUTPUTS[name]

        def at(place):
            parts = [place, across][:: 1 if dim == "n" else -1]
            return f"{name}[{', '.join(filter(None, parts))}]"

        return [
            f"{clause}:",
            f"    {at(index)} = {term} + ({at(f'{index} - 1')} if {index} else 0)",
        ]

    def listed(self, loops, values):
        """A row kept in a list or in scratch, and then used."""
        name, (clause, inner) = self.fresh("r"), self.loop(loops, "m")
        own = [*loops, (self.fresh("i"), "m")]
        term, source = self.value(own, values, 1), f"for {own[-1][0]} in range(m)"
        lines = [f"{name} = [{term} {source}]"]
        if self.chance(0.4):
            place = f"{name}[{self.subscript('m', own)}]"
            lines = [f"{name} = zeros((m,), Q)", f"{source}:", f"    {place} += {term}"]
        use = f"{name}[{self.subscript('m', inner)}]{self.rng.choice(['', f' - max({name})'])}"
        self.nests.add("".join(its for _, its in inner) + "m" * ("max" in use))
        return [*lines, f"{clause}:", f"    {self.store(inner, use)}"]

    def row(self, loops, values):
        """A whole-tensor expression of length m."""
        at = self.subscript("n", loops)
        operands = [
            "w",
            "w[::-1]",
            "w[picks[0]] + w",
            "w[loose % m]",
            *["z"] * ("z" in self.written),
        ]
        operands += [f"A[{at}]"] * 4 + [f"Y[{at}]"] * ("Y" in self.written) if at else []
        form = self.rng.choice(["{0}", "{0} * sign({1})", "{0} - {2}", "maximum({0}, {1})"])
        return form.format(*self.rng.choices(operands, k=2), self.value(loops, values, 0))

    def rows(self, loops, values):
        at, value = self.subscript("n", loops), self.row(loops, values)
        name, target = ("Y", f"Y[{at}]") if at and self.chance(0.7) else ("z", "z[...]")
        self.written[name] = OUTPUTS[name]
        self.nests.add("".join(its for _, its in loops) + "m")
        return [f"{target} {self.rng.choice(['=', '+='])} {value}"]

    def product(self):
        """A sum of products over two free loops, with what may stand in the way of a BLAS."""
        rows, columns, depth = [("i", "n")], [("j", "p")], [("k", "m")]
        left = self.element({"A": "nm"}, rows + depth)[1]
        right = self.element({"B": "mp"}, columns + depth)[1]
        left = self.rng.choice([left, left, f"({left} - v[i])"])
        test = self.rng.choice(["", "", " if k <= i", " if 0 <= k + j - 2 < m", " if w[k] > 0"])
        total = f"sum({left} * {right} for k in range(m){test})"
        self.written["P"] = OUTPUTS["P"]
        self.nests.add("npm")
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

    def window(self):
        """A pooling or a convolution over the pack, with padding."""
        step, spacing = (self.rng.choice(["1", "1", "2", "shift"]) for _ in range(2))
        at = f"o * {step} + k * {spacing} - {self.rng.choice(['1', 'shift'])}"
        test = self.rng.choice([f"all({at} >= 0) and all({at} < space)"] * 5 + [f"all({at} >= 0)"])
        taps = f"for k in ndindex(space * 0 + {self.rng.choice('123')}) if {test}"
        weight = self.rng.choice(["v[c]", "v[i]", "cast((i + c + sum(k)) % 3, Q)"])
        forms = [f"sum(X[i, *({at})] {taps})", f"max((X[i, *({at})] {taps}), default=1)"]
        forms += [f"sum(X[c, *({at})] * {weight} for c in range(n) {taps})"]
        value = self.rng.choice(forms)
        self.written["U"] = OUTPUTS["U"]
        self.nests.add("nSnk" if "for c" in value else "nSk")
        store = f"U[i, *o] {self.rng.choice(['=', '=', '+='])} {value}"
        return ["for i in range(n):", "    for o in ndindex(space):", f"        {store}"]

    def normalised(self):
        """Several passes over each row, as in a softmax. `floor` keeps the values whole."""
        loops = [("i", "n"), ("j", "m")]
        peak, weights = self.fresh("a"), self.fresh("r")
        first, second = (self.element({"A": "nm"}, loops)[1] for _ in range(2))
        term = self.rng.choice([f"floor(8 * exp({second} - {peak}))", f"{second} - {peak}"])
        bias = self.rng.choice([peak, "(v[i] if flag else 1)", self.value(loops, [peak], 1)])
        use = f"{weights}[{self.subscript('m', loops)}] + {bias}"
        store = self.rng.choice([f"Y[i, j] = {use}"] * 3 + [f"Y[i, j] += {use}", f"z[j] += {use}"])
        self.written[store[0]] = OUTPUTS[store[0]]
        return [
            "for i in range(n):",
            f"    {peak} = {self.rng.choice(['max', 'max', 'min'])}({first} for j in range(m))",
            f"    {weights} = [{term} for j in range(m)]",
            *[f"    {peak} += sum({weights})"] * self.chance(0.3),
            "    for j in range(m):",
            f"        {store}",
        ]

    def moments(self):
        """Several sums over each row, up to a bound that a branch may choose. One may use another."""
        loops, names, bound = [("i", "n"), ("j", "m")], [], self.fresh("b")
        test, other = self.condition(loops[:1], []), self.rng.choice(["m - 1", "shift", "picks[i]"])
        lines = [f"{bound} = m", *[f"if {test}:", f"    {bound} = {other}"] * self.chance(0.5)]
        for _ in range(self.rng.choice([2, 3])):
            term = self.value(loops, names, 1)
            term = self.rng.choice(
                [term, term, f"(A * A)[i, j] - {term}", "cast(A, Q)[i, m - 1 - j]"]
            )
            stop = self.rng.choice([bound] * 5 + ["m"])
            names.append(self.fresh("a"))
            lines.append(f"{names[-1]} = cast(sum({term} for j in range({stop})), T)")
            if self.chance(0.2):
                lines += self.statement(loops[:1], list(names))
        lines.append(self.store(loops[:1], " - ".join(names)))
        return ["for i in range(n):", *(f"    {line}" for line in lines)]

    def whole_tensors(self):
        """Statements that broadcast over (n, m), or over (n, *space)."""
        over_pack = self.chance(0.25)
        if over_pack:
            column = "(n, *(1 for _ in space))"
            operands = [
                "X",
                "X[::-1]",
                f"reshape(v, {column})",
                "2",
                *["U"] * ("U" in self.written),
            ]
            whole, parts = "U", ["t", f"reshape(y, {column})"]
        else:
            operands = ["A", "A[::-1]", "w", "v[:, None]", "w[picks][:, None]", "A[:, :1]", "2"]
            operands += ["transpose(reshape(A, (m, n)))", *(n for n in "Yz" if n in self.written)]
            whole, parts = "Y", ["z", "t", "y[:, None]", "Y[:, ::-1]"]
        forms = ["where({} > 0, {}, {} - 1)", "{} * sign({}) + {}", "({} if {} > 1 else fold({}))"]
        forms += ["maximum({}, {}) - {}", "{} * 0 + ({} and {} > 1)", "({} if {} < 0 else sum({}))"]
        lines = []
        for _ in range(self.rng.choice([1, 2, 3])):
            # A temporary raises only where it is used, which the slow reading does not model.
            is_temporary = self.chance(0.3)
            form = self.rng.choice(forms + ["fmod({}, abs({}) + shift) + {}"] * (not is_temporary))
            value = form.format(*self.rng.choices(operands, k=3))
            if is_temporary:
                operands += [name := self.fresh("e")] * 3
                lines.append(f"{name} = {value}")
                continue
            target = self.rng.choice([whole, whole, *parts])
            name = target.removeprefix("reshape(")[0]
            self.written[name] = OUTPUTS[name]
            if target.startswith("reshape"):
                lines.append(f"{(view := self.fresh('e'))} = {target}")
                target = view
            lines.append(f"{target} {'=' if name == whole and self.chance(0.6) else '+='} {value}")
        return lines


class RandomSpec(NamedTuple):
    text: str
    dtypes: dict[str, str]
    nests: set[str]
    """The dimensions of each nest of loops. `k` is a window's taps."""

    def work(self, sizes):
        lengths = dict(zip("nmp", sizes, strict=False)) | {"S": math.prod(sizes[3])}
        lengths["k"] = 2 ** len(sizes[3])
        return max(math.prod(lengths[dim] for dim in nest) for nest in self.nests)

    def inputs(self, rng, sizes):
        """`sizes` are n, m and p, and the pack."""
        n, m, p, space = sizes
        dims = {"n": (n,), "m": (m,), "p": (p,), "S": space}
        tensors = []
        for name, its in INPUTS.items():
            dtype = self.dtypes["Q" if name in OF_Q else "T"]
            shape = sum((dims[dim] for dim in its), ())
            values = rng.integers(0 if dtype == "uint8" else -3, 4, shape)
            tensors.append(values.astype(numpy_dtype(dtype)))
        picks, runs = rng.integers(0, m, n), np.sort(rng.integers(0, m, n)).astype("int32")
        return [*tensors, picks, runs, rng.integers(-m, m, m)]


def random_spec(seed):
    """A spec for the op `Random<seed>`."""
    writer, lines = Writer(seed), []
    first, second = writer.rng.choices(DTYPES, k=2)
    dtypes = {"T": first, "Q": second if writer.chance(0.5) else first}
    while not writer.written:
        lines += writer.block([], [])
    # An output that only dead code writes would be a mistake in the spec.
    lines += ["    if shift == 99:"]
    for name, dims in writer.written.items():
        place = ", ".join("*(space * 0)" if dim == "S" else "0" for dim in dims) or "()"
        lines += [f"        {name}[{place}] = 1"]
    text = HEADING.format(
        name=f"Random{seed}",
        inputs=_declare(INPUTS),
        outputs=_declare(writer.written),
        functions=textwrap.indent(FUNCTIONS, "  "),
        body="\n".join(line[2:] for line in lines),
        **dtypes,
    )
    return RandomSpec(text, dtypes, writer.nests)
