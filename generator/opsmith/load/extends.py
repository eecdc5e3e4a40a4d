"""Follows `extends`, and merges a spec over its bases."""

import functools
import itertools
import os
from collections.abc import Iterator
from pathlib import Path

from opsmith.errors import SpecError
from opsmith.load.document import Node, read_document

MAX_CHAIN = 32
# A base that is reached in two ways counts twice, as it is merged twice.
MAX_BASES = 256


def read_merged(path: Path, root: Path) -> Node:
    """Reads the spec at `path`. Its bases must lie inside the project at `root`."""
    return _read(path, root, (), itertools.count(1))


def _read(path: Path, root: Path, chain: tuple[Path, ...], serials: Iterator[int]) -> Node:
    spec = read_document(path, Path(os.path.relpath(path, root)).as_posix())
    if not isinstance(spec.value, dict):
        raise SpecError(spec.at, "a spec is a mapping with keys such as `op` and `inputs`")
    chain = (*chain, path.resolve())
    names = base_names(spec.value.pop("extends", None))
    bases = [_read_base(name, path, root, chain, serials) for name in names]
    layers = [*bases, spec]
    merged = functools.reduce(_merge, layers)
    blocks = [layer.value["functions"] for layer in layers if "functions" in layer.value]
    if len(blocks) > 1:
        # These merge by the names of their `def`s, which only parsing finds.
        texts = [text for block in blocks for text in block.items()]
        merged.value["functions"] = Node(texts, blocks[-1].at)
    return merged


def base_names(extends: Node | None) -> list[Node]:
    """The files that `extends` names. A later one wins over an earlier."""
    names = extends.items() if extends else []
    for name in names:
        if not isinstance(name.value, str):
            raise SpecError(name.at, "`extends` must be a file name, or a list of them")
    return names


def _read_base(
    extends: Node, path: Path, root: Path, chain: tuple[Path, ...], serials: Iterator[int]
) -> Node:
    base = Path(os.path.realpath(path.parent / extends.value))
    if not base.is_relative_to(root.resolve()):
        raise SpecError(extends.at, "`extends` must name a file inside the project")
    if not os.path.isfile(base):
        raise SpecError(extends.at, f"there is no file `{extends.value}` beside this spec")
    if base in chain:
        raise SpecError(extends.at, f"`extends` goes round in a circle through `{extends.value}`")
    if len(chain) > MAX_CHAIN:
        raise SpecError(extends.at, f"`extends` goes deeper than the limit of {MAX_CHAIN} files")
    if next(serials) > MAX_BASES:
        raise SpecError(extends.at, f"`extends` brings in more than the limit of {MAX_BASES} bases")
    return _read(base, root.resolve(), chain, serials)


def _merge(base: Node, over: Node) -> Node:
    if not (isinstance(base.value, dict) and isinstance(over.value, dict)):
        return over
    merged = dict(base.value)
    for key, node in over.value.items():
        merged[key] = _merge(merged[key], node) if key in merged else node
    return Node(merged, over.at, keys=base.keys | over.keys)
