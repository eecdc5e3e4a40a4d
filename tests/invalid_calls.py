"""Damages each example's call at random. The library must answer or raise, and never crash.

Usage: invalid_calls.py ROUNDS [DAMAGING_LIBRARY], where the library is c/damaged_calls.c and does
the damage in C. Prints a line for each crash, and then the counts as JSON.

Calls are made in child processes. A damaged call may be valid and ask for years of work, such as a
loop over a dimension of 2^40 in an empty tensor; those are stopped, and counted as `endless`.
"""

import ctypes
import json
import mmap
import os
import random
import signal
import sys
import traceback

import conftest  # noqa: F401  (puts the harness on the path)
import numpy as np
from example_calls import examples
from known_cases import project_specs

import oplib.testing
from harness.comparison import DOCUMENTED_ERRORS
from harness.dtypes import ALL, numpy_dtype

# None is between what is quick to allocate and what is sure to be refused.
SIZES = [0, 1, -1, 2, -2, 3, 8, 9, -9, 17, 2**40, -(2**40), 2**62, 2**63 - 1, -(2**63), 2**63 - 2]
REALS = [0.0, -0.0, -1.0, 0.5, 1e-40, 1e30, -1e30, 1e300, np.inf, -np.inf, np.nan]
JUNK = [None, "", "é\0", b"x", 2**64, 1j, [], [[1], [1, 2]], [None], {}, object(), np.array(["a"])]
JUNK += [np.array([None]), np.zeros((1,) * 9), np.zeros(2, "M8[s]"), np.zeros(2, "i4,i4"), int]
CPU_SECONDS = 0.25


def damaged_array(rng, x):
    roll, axis = rng.random(), rng.randrange(x.ndim or 1)
    if roll < 0.45 and x.size:
        x, values = x.copy(), SIZES if x.dtype.kind in "iub" else REALS
        for _ in range(rng.choice([1, 1, x.size])):
            x.flat[rng.randrange(x.size)] = np.array(rng.choice(values)).astype(x.dtype)
        return x
    if roll < 0.55:
        return x.real.astype(numpy_dtype(rng.choice(ALL)))
    shape = list(x.shape)
    shape[axis : axis + rng.choice([0, 1, 1, 1])] = rng.choice([[], [0], [1], [2], [5], [33]])
    if roll < 0.6 and len(shape) > 1:
        shape[:2] = rng.sample([0, 2**40], 2)
        return np.zeros(shape, x.dtype)
    return np.resize(x, shape)


def damaged(rng, value):
    if rng.random() < 0.06:
        return rng.choice(JUNK)
    if isinstance(value, np.ndarray) and value.dtype.name in ALL and max((0, *value.shape)) < 2**40:
        return damaged_array(rng, value)
    if isinstance(value, list | tuple) and value:
        items, at = list(value), rng.randrange(len(value))
        changed = [damaged(rng, items[at])]
        items[at : at + 1] = rng.choice([changed, changed, changed, [], [items[at]] * 2])
        return items
    return rng.choice(REALS if isinstance(value, float) else SIZES)


def any_value(rng, attr, like):
    """For an attr that the example leaves out. A list is as long as `like` might make it."""
    if attr["type"] in ("ints", "floats"):
        count = rng.choice([max(like - 2, 1), 2 * max(like - 2, 1), like])
        return damaged(rng, [1.0 if attr["type"] == "floats" else 1] * count)
    choices = {"bool": [False, True], "int": SIZES, "float": REALS, "enum": attr.get("values")}
    return rng.choice(choices.get(attr["type"], ALL))


def damaged_call(rng, example):
    inputs, keywords = list(example.inputs), dict(example.keywords)
    attrs = project_specs()[example.op].get("attrs", {})
    rank = getattr(inputs[0], "ndim", 1) if inputs else 1
    for _ in range(rng.choice([1, 1, 2, 3])):
        at = rng.choice([*range(len(inputs)), *attrs])
        if isinstance(at, int):
            inputs[at] = damaged(rng, inputs[at])
        elif at in keywords and rng.random() < 0.8:
            keywords[at] = damaged(rng, keywords[at])
        else:
            keywords[at] = any_value(rng, attrs[at], rank)
    if rng.random() < 0.05:
        keywords[rng.choice(["out", "outputs", "unknown"])] = damaged(rng, rng.choice([*inputs, 0]))
    return inputs, keywords


class Run:
    def __init__(self, rounds, library):
        self.examples, self.library = list(examples()), library
        self.count = rounds * len(self.examples)
        # Shared with the children: the call under way, and how many have raised.
        self.state = (ctypes.c_int64 * 2).from_buffer(mmap.mmap(-1, 16))

    def call(self, number):
        example = self.examples[number % len(self.examples)]
        if self.library:
            return example
        with np.errstate(all="ignore"):
            return example.op, *damaged_call(random.Random(number), example)

    def in_child(self):
        for number in range(self.state[0], self.count):
            self.state[0] = number
            op, inputs, keywords = self.call(number)
            function = oplib.testing.function(op, self.library)
            os.environ["DAMAGE_SEED"] = str(number)
            signal.setitimer(signal.ITIMER_VIRTUAL, CPU_SECONDS)
            try:
                function(*inputs, **keywords)
            except DOCUMENTED_ERRORS:
                self.state[1] += 1
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)

    def make_calls(self):
        counts = {"calls": self.count, "endless": 0, "crashes": 0}
        while self.state[0] < self.count:
            if not (child := os.fork()):
                try:
                    self.in_child()
                    os._exit(0)
                finally:
                    traceback.print_exc()
                    os._exit(1)
            status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
            if status == -signal.SIGVTALRM:
                counts["endless"] += 1
            elif status:
                counts["crashes"] += 1
                print(
                    f"call {self.state[0]} ended with {status}: {self.call(self.state[0])}",
                    flush=True,
                )
            self.state[0] += 1
        return counts | {"errors": self.state[1]}


if __name__ == "__main__":
    counts = Run(int(sys.argv[1]), sys.argv[2] if sys.argv[2:] else None).make_calls()
    print(json.dumps(counts))
    sys.exit(counts["crashes"] > 0)
