"""The hand-written runtime, copied as it is under a banner."""

from opsmith.emit.formatting import C_SUFFIXES, PYTHON_SUFFIXES
from opsmith.emit.render import TEMPLATES, banner

_COMMENTS = {
    **dict.fromkeys((*C_SUFFIXES, ".cpp"), "/* {} */"),
    **dict.fromkeys((*PYTHON_SUFFIXES, ".cmake", ".typed"), "# {}"),
}


def runtime_files(library: str, with_onnx: bool = False) -> dict[str, str]:
    folders = {"include": "include", "runtime": "runtime", "tests": "tests", "package": library}
    if with_onnx:
        folders["onnx"] = f"{library}/onnx"
    files = {}
    for source, target in folders.items():
        folder = TEMPLATES / "runtime" / source
        for path in sorted(folder.rglob("*")):
            name = path.relative_to(folder).as_posix()
            if path.suffix in _COMMENTS and "/." not in f"/{name}":
                first_line = _COMMENTS[path.suffix].format(banner("its runtime"))
                files[f"{target}/{name}"] = f"{first_line}\n{path.read_text(encoding='utf-8')}"
    return files
