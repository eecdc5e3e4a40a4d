"""Brings a model to the opset that the ops are written to: the newest."""

import onnx
import onnx.inliner
import onnx.version_converter

DEFAULT_DOMAINS = ("", "ai.onnx")


def at_newest_opset(model: onnx.ModelProto) -> onnx.ModelProto:
    """The model itself, if none of its ops has changed since its opset."""
    if model.functions:
        model = onnx.inliner.inline_local_functions(model)
    newest = onnx.defs.onnx_opset_version()
    opset = next((o.version for o in model.opset_import if o.domain in DEFAULT_DOMAINS), newest)
    if opset > newest:
        raise NotImplementedError(f"opset {opset} is not implemented: the newest is {newest}")
    ops = {node.op_type for node in model.graph.node if node.domain in DEFAULT_DOMAINS}
    standard = filter(onnx.defs.has, ops)
    changed = sorted(op for op in standard if onnx.defs.get_schema(op).since_version > opset)
    if not changed:
        return model
    try:
        return onnx.version_converter.convert_version(model, newest)
    except (RuntimeError, onnx.version_converter.ConvertError) as error:
        raise NotImplementedError(
            f"opset {opset} of {', '.join(changed)} is not implemented, "
            f"and onnx cannot convert it to {newest}: {error}"
        ) from None
