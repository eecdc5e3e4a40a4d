"""Builds a few ONNX specs in a scratch project, and runs ONNX's own cases on them.

    python tests/onnx_cases.py specs/onnx/conv.yaml specs/onnx/gather.yaml --generated-tests

The project is kept, so the next run compiles only what changed.
"""

import argparse
import collections
import os
import shutil
import sys
from pathlib import Path

import support
from onnx_support import node_cases, verdict

from opsmith.errors import UserError
from opsmith.load.document import read_document
from opsmith.load.extends import base_names


def with_bases(path):
    """The text of a spec and of all that it extends, by their paths from the spec's folder."""
    found, pending = {}, [path.name]
    while pending:
        name = os.path.normpath(pending.pop())
        # A draft outside the repository may extend a base inside it.
        folders = (path.parent, support.ROOT / "specs" / "onnx")
        file = next((f / name for f in folders if (f / name).is_file()), None)
        if file is not None and name not in found:
            found[name] = support.without_grad(file.read_text(encoding="utf-8"))
            extends = read_document(file, str(file)).value.get("extends")
            pending += [os.path.join(os.path.dirname(name), b.value) for b in base_names(extends)]
    return found


def build(paths, root):
    specs = {f"onnx/{name}": text for path in paths for name, text in with_bases(path).items()}
    shutil.rmtree(root / "specs", ignore_errors=True)
    project = support.generate_project(specs, "onnxlib", root=root)
    lenient = ["-DCMAKE_COMPILE_WARNING_AS_ERROR=OFF"]
    log = support.build_project(project, "baseline", "-O1", lenient)
    for warning in sorted({line for line in log.split("\n") if "warning:" in line})[:10]:
        print(warning)
    return support.import_project(project)


def report(library, verbose):
    """Prints a line for each op and each case that did not pass. Returns the number wrong."""
    by_op = {name.removeprefix("onnx."): [] for name in library.infer.registry}
    for case in node_cases():
        if case.node.op_type in by_op:
            by_op[case.node.op_type].append((case.name, *verdict(library.onnx.backend, case)))
    by_op["all"] = [row for rows in by_op.values() for row in rows]
    for op, rows in by_op.items():
        counts = collections.Counter(outcome for _, outcome, _ in rows)
        print(f"{op}: " + ", ".join(f"{counts[o]} {o}" for o in ("passed", "refused", "wrong")))
        for name, outcome, reason in rows:
            if outcome != "passed" and op != "all":
                print(
                    f"  {outcome} {name}: {reason if verbose else ' '.join(reason.split())[:200]}"
                )
    return counts["wrong"]


def main():
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("specs", nargs="+", type=Path, metavar="SPEC_FILE")
    parser.add_argument("--root", type=Path, default=support.ROOT / "build" / "onnx-cases")
    parser.add_argument("--generated-tests", action="store_true", help="run those too")
    parser.add_argument("--verbose", "-v", action="store_true", help="show whole messages")
    arguments = parser.parse_args()
    for path in arguments.specs:
        if not path.is_file():
            parser.error(f"there is no file {path}")
    try:
        library = build(arguments.specs, arguments.root.resolve())
        wrong = report(library, arguments.verbose)
        if arguments.generated_tests:
            print(support.run_generated_tests(library, "--tb=short"))
    except (UserError, AssertionError) as error:
        return str(error)
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
