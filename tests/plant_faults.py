"""Plants one fault at a time in a copy of opsmith, and checks that an op's generated tests fail.

Only those tests are run, so the whole suite catches at least as much.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from support import ROOT, build_project, run, write_project

RUNTIME = "templates/runtime/runtime"


class Fault(NamedTuple):
    name: str
    spec: str
    file: str
    right: str
    wrong: str


FAULTS = [
    Fault("a dropped bounds check", "take", "lower/tensors.py",
          'b.check(ok, "IndexError", text, index, size)', "pass"),
    Fault("a dropped check for zero", "divisions", "lower/arithmetic.py",
          "ok = _if_whole(divisor.type, truth(Scalar(divisor)))", "ok = build.TRUE"),
    Fault("a narrow accumulator", "wide_sum", f"{RUNTIME}/kernel/scalar/totals.h",
          "OPS_DEFINE_PLAIN_TOTAL(i64, u64)", "OPS_DEFINE_PLAIN_TOTAL(i64, u8)"),
    Fault("halves rounded after each +=", "scatter_rows", "lower/tensors.py",
          "if types.may_be(tensor.buffer.type, dtypes.HALF):", "if False:"),
    Fault("an output that is not cleared", "histogram", "schedule/zeros.py",
          "and target.covers and variables == set(loops)", ""),
    Fault("a recurrence taken for parallel", "wavefront", "analysis/dependence.py",
          'return Links(obstacle=f"two iterations may meet in `{memory.name}`")', "continue"),
    Fault("a temporary read after its input changed", "stale_temporary", "lower/statements.py",
          "learn(self.b.hints.stored, (frame.calls, name))", "pass"),
    Fault("Python inference that guesses a symbol", "gated",
          "templates/runtime/package/infer/_primitives/shapes.py",
          "merged[d] = None", "merged[d] = dim"),
    Fault("an off-by-one tail in a sum", "total", f"{RUNTIME}/cpu/per_isa/reduce_sum.h",
          "i < SHORT_COUNT - 1 && i < n", "i < SHORT_COUNT - 2 && i < n"),
    Fault("an off-by-one tail in widening halves", "half_rounding", f"{RUNTIME}/cpu/per_isa/convert.h",
          "count; at++)\n    to[at] = ops_widen_f16", "count - 1; at++)\n    to[at] = ops_widen_f16"),
    Fault("strides taken for dense", "take", f"{RUNTIME}/kernel/launch.c",
          "!tensor->strides || ops_is_dense(view)", "true"),
    Fault("a negative index wrapped one short", "take", f"{RUNTIME}/kernel/scalar/index.h",
          "(i64)((u64)i + (u64)n) : i", "(i64)((u64)i + (u64)n - 1) : i"),
    Fault("a divisor of -1 ignored", "divisions", f"{RUNTIME}/kernel/scalar/whole_division.h",
          "? OPS_FN(times)(a, b) : below", "? a : below"),
]  # fmt: skip


class Bench:
    def __init__(self, root):
        self.root, self.package = root, root / "copy" / "opsmith"
        shutil.copytree(ROOT / "generator" / "opsmith", self.package)
        shutil.copytree(ROOT / "templates", self.package / "templates")

    def passes(self, spec):
        """A fault that stops generating or building raises, as it would show nothing."""
        shutil.rmtree(self.root / "project" / "specs", ignore_errors=True)
        text = (ROOT / "tests/specs/language" / f"{spec}.yaml").read_text()
        project = write_project(self.root / "project", {f"{spec}.yaml": text})
        path = os.pathsep.join([str(self.package.parent), str(project.generated)])
        env = {"PYTHONPATH": path, "PYTHONDONTWRITEBYTECODE": "1"}
        run(sys.executable, "-m", "opsmith", "generate", cwd=project.root, env=env)
        build_project(project, "baseline", "-O1 -w")
        tests = [sys.executable, "-m", "pytest", "-qx", "generated/tests"]
        done = subprocess.run(tests, cwd=project.root, env=os.environ | env, capture_output=True)
        assert done.returncode <= 1, done.stdout.decode()
        return done.returncode == 0

    def catches(self, fault):
        path = self.package / fault.file
        text = path.read_text()
        assert text.count(fault.right) == 1, f"{fault.file} no longer has `{fault.right}`"
        path.write_text(text.replace(fault.right, fault.wrong))
        shutil.rmtree(path.parent / "__pycache__", ignore_errors=True)
        try:
            return not self.passes(fault.spec)
        finally:
            path.write_text(text)


def main(words):
    faults = [fault for fault in FAULTS if not words or any(word in fault.name for word in words)]
    with tempfile.TemporaryDirectory() as folder:
        bench, missed = Bench(Path(folder)), 0
        for spec in sorted({fault.spec for fault in faults}):
            assert bench.passes(spec), f"the tests of {spec} fail without a fault"
        for fault in faults:
            is_caught = bench.catches(fault)
            print(f"{'caught' if is_caught else 'MISSED'}: {fault.name}", flush=True)
            missed += not is_caught
    return missed


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
