"""Follows `extends`, and merges a spec over its bases."""

import os
from pathlib import Path

from opsmith.errors import SpecError
from opsmith.load.document import Node, read_document

MAX_CHAIN = 32


def read_merged(path: Path, root: Path, chain: tuple[Path, ...] = ()) -> Node:
    """Reads the spec at `path`. Its bases must lie inside the project at `root`."""
    spec = read_document(path, Path(os.path.relpath(path, root)).as_posix())
    if not isinstance(spec.value, dict):
        raise SpecError(spec.at, "a spec is a mapping with keys such as `op` and `inputs`")
    extends = spec.value.pop("extends", None)
    if extends is None:
        return spec
    if not isinstance(extends.value, str):
        raise SpecError(extends.at, "`extends` must be one file name")
    chain = (*chain, path.resolve())
    base = Path(os.path.realpath(path.parent / extends.value))
    if not base.is_relative_to(root.resolve()):
        raise SpecError(extends.at, "`extends` must name a file inside the project")
    if not os.path.isfile(base):
        raise SpecError(extends.at, f"there is no file `{extends.value}` beside this spec")
    if base in chain:
        raise SpecError(extends.at, f"`extends` goes round in a circle through `{extends.value}`")
    if len(chain) > MAX_CHAIN:
        raise SpecError(extends.at, f"`extends` goes deeper than the limit of {MAX_CHAIN} files")
    return _merge(read_merged(base, root.resolve(), chain), spec)


def _merge(base: Node, over: Node) -> Node:
    if not (isinstance(base.value, dict) and isinstance(over.value, dict)):
        return over
    merged = dict(base.value)
    for key, node in over.value.items():
        merged[key] = _merge(merged[key], node) if key in merged else node
    return Node(merged, over.at, keys=base.keys | over.keys)
