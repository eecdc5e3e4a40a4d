"""Hides parts of a case's inputs, and compares our inference and ONNX's with the real shapes."""

import importlib
from random import Random

import onnx


def hidden_inputs(case, rng: Random):
    """For each input of the graph, its (dtype, shape, value); and the size behind each symbol."""
    rate, symbols = rng.choice((0.0, 0.2, 0.5, 1.0)), {}

    def dimension(size):
        if rng.random() >= rate:
            return size
        symbol = rng.choice((None, f"a{size}", f"b{size}"))
        symbols[symbol] = size
        return symbol

    inputs = {}
    for value, array in zip(case.model.graph.input, case.inputs, strict=True):
        shape = None if rng.random() < rate / 4 else tuple(map(dimension, array.shape))
        shown = shape == array.shape and array.size <= 1000 and rng.random() < 0.6
        inputs[value.name] = (array.dtype, shape, array if shown else None)
    return inputs, symbols


def our_shapes(library, case, inputs):
    """The shape of each output of the node. Raises NotImplementedError as the backend does."""
    call = importlib.import_module(f"{library.__name__}.onnx._nodes").Call(case.node)
    info = library.infer.TensorInfo
    arguments = call.arguments({name: info(*known) for name, known in inputs.items()})
    arguments |= {name: info(a.dtype, a.shape, a) for name, a in call.tensor_attrs.items()}
    op = library.infer.registry[call.op](**call.attrs)
    results = op.infer(**arguments, outputs=tuple(call.outputs))
    counts = [None if isinstance(held, str) else len(held) for held in call.outputs.values()]
    # A variadic output is None while its length is unknown.
    unknown = info("bool", None)
    filled = [(unknown,) * n if r is None else r for r, n in zip(results, counts, strict=True)]
    return [result.shape for result in call.name_results(filled).values()]


def onnx_shapes(case, inputs):
    make = onnx.helper
    typed = [
        make.make_tensor_value_info(name, make.np_dtype_to_tensor_dtype(dtype), shape)
        for name, (dtype, shape, value) in inputs.items()
        if value is None
    ]
    known = [onnx.numpy_helper.from_array(v, n) for n, (_, _, v) in inputs.items() if v is not None]
    outputs = [make.make_empty_tensor_value_info(name) for name in case.node.output if name]
    graph = make.make_graph([case.node], case.name, typed, outputs, known)
    model = make.make_model(graph, opset_imports=case.model.opset_import)
    inferred = onnx.shape_inference.infer_shapes(model, data_prop=True)
    return [_shape(value.type.tensor_type) for value in inferred.graph.output]


def _shape(tensor_type):
    def dimension(dim):
        if dim.HasField("dim_value"):
            return dim.dim_value
        # ONNX makes up a fresh symbol for each dimension that it does not know.
        return dim.dim_param if dim.dim_param and not dim.dim_param.startswith("unk__") else None

    return tuple(map(dimension, tensor_type.shape.dim)) if tensor_type.HasField("shape") else None


def contradicts(shape, real, symbols):
    if shape is None:
        return False
    sizes = [symbols.get(size, -1) if isinstance(size, str) else size for size in shape]
    return len(sizes) != len(real) or any(
        s not in (None, r) for s, r in zip(sizes, real, strict=True)
    )


def knows_more(shape, other):
    """Whether `shape` has a rank, a number or a symbol where `other` has less."""
    if shape is None or other is None:
        return shape is not None
    worth = {type(None): 0, str: 1, int: 2}
    return any(worth[type(a)] > worth[type(b)] for a, b in zip(shape, other, strict=True))
