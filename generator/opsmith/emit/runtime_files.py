"""The hand-written runtime, copied as it is under a banner."""

from opsmith.emit.origin import C_SUFFIXES, PYTHON_SUFFIXES, TEMPLATES, banner
from opsmith.project import files_under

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
        for name, path in files_under(folder).items():
            if path.suffix in _COMMENTS:
                first_line = _COMMENTS[path.suffix].format(banner("its runtime"))
                files[f"{target}/{name}"] = f"{first_line}\n{path.read_text(encoding='utf-8')}"
    return files
