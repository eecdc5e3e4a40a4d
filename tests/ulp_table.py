"""Prints the table in docs/testing.md: each function's worst error, on each instruction set."""

import json
import math
import sys
import tempfile

from c_builds import CC, DRIVERS, FLAGS, ISAS, can_run, run


def worst_errors(isa, bits, samples):
    with tempfile.TemporaryDirectory() as folder:
        program = f"{folder}/accuracy"
        run(
            CC,
            *FLAGS,
            *ISAS[isa],
            f"-DBITS={bits}",
            DRIVERS / "maths_accuracy.c",
            "-o",
            program,
            "-lm",
        )
        rows = map(json.loads, run(program, samples).stdout.splitlines())
    return {row["name"]: math.ceil(row["ulps"] * 100) / 100 for row in rows}


def main(samples):
    columns = {
        f"float{bits} {isa}": worst_errors(isa, bits, samples)
        for bits in (32, 64)
        for isa in filter(can_run, ISAS)
    }
    print("| Function |", " | ".join(columns), "|")
    print("| --- |" + " ---: |" * len(columns))
    for name in next(iter(columns.values())):
        print(f"| `{name}` |", " | ".join(f"{each[name]:.2f}" for each in columns.values()), "|")


if __name__ == "__main__":
    main(int(sys.argv[1]))
