"""Generates and builds the inference of a few specs alone, and runs Python and C side by side."""

import atexit
import ctypes
import functools
import importlib
import itertools
import os
import shutil
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

import inference_c as c
from inference_c import Call, Info
from support import load_op

from opsmith.emit.inference_files import inference_files, inference_registry_files
from opsmith.emit.origin import TEMPLATES
from opsmith.emit.render import renderer
from opsmith.emit.runtime_files import runtime_files
from opsmith.project import Project
from opsmith.shapes.rules import lower_rules

TESTS = Path(__file__).resolve().parent
RUNTIME = TEMPLATES / "runtime"
INCLUDES = (f"-I{RUNTIME / 'include'}", f"-I{RUNTIME / 'runtime'}")
STRICT = ("-std=c11", "-Wall", "-Wextra", "-Werror")
# Undefined behaviour stops the test run, with no sanitiser library to load.
_CHECKED = ("-O1", "-fPIC", "-fsanitize=undefined", "-fsanitize-undefined-trap-on-error")
_numbers = itertools.count()


def run(*command, cwd=None):
    result = subprocess.run([*map(str, command)], cwd=cwd, capture_output=True, text=True)
    assert result.returncode == 0, (result.stdout + result.stderr)[-6000:]


def _folder():
    folder = tempfile.mkdtemp(prefix="opsmith-inference-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


def _compile(*arguments, cwd):
    run(os.environ.get("CC", "cc"), *STRICT, *_CHECKED, *INCLUDES, *arguments, cwd=cwd)


@functools.cache
def _runtime_objects():
    folder = _folder()
    sources = [*(RUNTIME / "runtime" / "infer").glob("*.c"), TESTS / "c" / "inference_shim.c"]
    _compile("-c", *sources, cwd=folder)
    return list(folder.glob("*.o"))


def load_spec(root, name, text):
    path = root / "specs" / f"{name}.yaml"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
    return load_op(path, root / "specs", root)


class Library:
    """`specs` maps a file's name to its text. `exports` gives an op's exports from its rules."""

    def __init__(self, specs, exports=lambda rules: ()):
        self.root, self.name = _folder(), f"inferlib{next(_numbers)}"
        self.ops = {op.name: op for op in (load_spec(self.root, *spec) for spec in specs.items())}
        project, copied = Project(self.root, self.name), runtime_files(self.name)
        files = {path: copied[path] for path in copied if path.startswith(f"{self.name}/infer/")}
        files[f"{self.name}/__init__.py"] = ""
        files |= inference_registry_files([*self.ops.values()], self.name, renderer(project))
        for op in self.ops.values():
            rules = lower_rules(op)
            files |= inference_files(op, rules, exports(rules), self.name, renderer(project, op))
        for path, text in files.items():
            (self.root / path).parent.mkdir(parents=True, exist_ok=True)
            (self.root / path).write_text(text, encoding="utf-8")
        self.sources = sorted(self.root.glob("ops/*/infer.c"))
        _compile("-shared", *self.sources, *_runtime_objects(), "-lm", "-olib.so", cwd=self.root)
        self.c = ctypes.CDLL(str(self.root / "lib.so"))
        sys.path.append(str(self.root))
        self.python = importlib.import_module(f"{self.name}.infer")

    def tensor_info(self, entry):
        if isinstance(entry, Info):
            return self.python.TensorInfo(*entry)
        return entry and [self.tensor_info(part) for part in entry]

    def in_python(self, name, inputs, attrs, outputs):
        def plain(entry):
            if isinstance(entry, self.python.TensorInfo):
                return Info(entry.dtype, entry.shape)
            return entry and tuple(map(plain, entry))

        op = self.python.registry[name](**attrs)
        return plain(op.infer(*map(self.tensor_info, inputs), outputs=outputs))

    def status(self, name, call):
        return getattr(self.c, f"ops_{self.ops[name].id}_infer")(ctypes.byref(call.raw))

    def status_for_kernel(self, name, call):
        signature = ctypes.c_char.in_dll(self.c, f"ops_{self.ops[name].id}_signature")
        return self.c.shim_run_for_kernel(ctypes.byref(signature), ctypes.byref(call.raw))

    def in_c(self, name, inputs, attrs, outputs):
        declared = self.ops[name].outputs
        asked = [t.name for t in declared if not t.optional] if outputs is None else outputs
        room, scratch = [int(t.name in asked or not t.optional) for t in declared], 0
        while True:
            call = Call(inputs, attrs, room, scratch)
            status = self.status(name, call)
            if status == c.MORE_SCRATCH:
                scratch = 4 * scratch + 8192
            elif status == c.MORE_OUTPUTS:
                room = [max(n, call.raw.outputs[o].count) for o, n in enumerate(room)]
            elif status in c.ERRORS:
                raise c.ERRORS[status](call.message)
            else:
                break
        found = {t.name: call.output(o) for o, t in enumerate(declared) if room[o]}
        assert (status, call.message) == (c.OK if _all_known(found.values()) else c.UNKNOWN, "")
        single = {t.name for t in declared if not t.variadic}
        return tuple(found[n][0] if n in single else found[n] for n in asked)

    def infer(self, name, *inputs, outputs=None, same_message=True, **attrs):
        """What both give, or the error that both raise."""
        python, native = (
            outcome(run_in, name, inputs, attrs, outputs) for run_in in (self.in_python, self.in_c)
        )
        if isinstance(python, Exception):
            assert type(native) is type(python), (python, native)
            assert str(native) == str(python) or not same_message
            raise python
        assert native == python
        return python

    def shape(self, name, *inputs, **options):
        """The shape of the one output. A bare shape stands for a float32 input."""
        given = [Info("float32", e) if type(e) is tuple else e for e in inputs]
        (result,) = self.infer(name, *given, **options)
        return result.shape


def _all_known(outputs):
    def known(shape):
        return shape is not None and all(isinstance(dim, int) for dim in shape)

    return all(parts is not None and all(known(p.shape) for p in parts) for parts in outputs)


def outcome(function, *arguments, **options):
    try:
        return function(*arguments, **options)
    except tuple(c.ERRORS.values()) as error:
        return error


def hidden(rng, info, rate):
    """The tensor with parts forgotten. The symbols `s<2n>` and `s<2n+1>` stand for the size n."""

    def dim(size):
        return (
            rng.choice((None, f"s{2 * size}", f"s{2 * size + 1}")) if rng.random() < rate else size
        )

    if not isinstance(info, Info):
        return info and [hidden(rng, part, rate) for part in info]
    shape = None if rng.random() < rate / 3 else tuple(map(dim, info.shape))
    return Info(
        info.dtype, shape, info.value if shape == info.shape and rng.random() > rate else None
    )


def allows(known, truth):
    """Whether a result from `hidden` inputs says nothing false of the true one."""
    if isinstance(known, Info):
        return known.dtype == truth.dtype and allows(known.shape, truth.shape)
    if isinstance(known, tuple):
        return len(known) == len(truth) and all(map(allows, known, truth))
    return known is None or truth == (int(known[1:]) // 2 if isinstance(known, str) else known)
