"""How each ONNX op is called, by family. An op that takes only float matrices needs no row."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..inputs import Input, booleans, given, integers, normal, setting, uniform
from ..model import Case, Size

Cases = Iterator[Case]
_REDUCE = "L1 L2 LogSum LogSumExp Max Mean Min Prod Sum SumSquare"


def nodes(size: Size) -> Cases:
    for family in (_elementwise, _reductions, _shapes, _indexing, _products, _images, _sequences):
        yield from family(size)
    yield from _quantised(size)
    yield from _sources(size)


def each(
    ops: str,
    *inputs: Input | None,
    note: str = "",
    outputs: int = 1,
    tolerance: float | None = None,
    **attrs: Any,
) -> Cases:
    for op in ops.split():
        name = f"{op}, {note}" if note else op
        yield Case(name, f"onnx.{op}", inputs, "", attrs, outputs, tolerance=tolerance)


def _pick(size: Size, small: tuple[int, ...], realistic: tuple[int, ...]) -> tuple[int, ...]:
    return small if size.elements < 1 << 15 else realistic


def _image(size: Size) -> tuple[int, ...]:
    return _pick(size, (1, 8, 12, 12), (4, 64, 56, 56))


def _scalar(value: float, dtype: str = "float32") -> Input:
    return setting(value, dtype)


def _elementwise(size: Size) -> Cases:
    shape = size.shape
    x, positive, flags = normal(*shape), uniform(*shape), booleans(*shape)
    bits = integers(*shape, high=1 << 30, dtype="int32")
    yield from each("Acos Asin Atanh", uniform(*shape, low=-0.95, high=0.95))
    yield from each("Acosh", uniform(*shape, low=1.1, high=9))
    yield from each("Log Log1p Reciprocal Sqrt", positive)
    yield from each("Tan", uniform(*shape, low=-1.4, high=1.4))
    yield from each("Div", x, positive)
    yield from each("Pow", positive, x)
    yield from each("Mod", normal(*shape, scale=100), positive, fmod=1)
    yield from each("Not", flags)
    yield from each("And Or Xor", flags, flags)
    yield from each("BitwiseNot", bits)
    yield from each("BitwiseAnd BitwiseOr BitwiseXor", bits, bits)
    shifts = integers(*shape, high=32, dtype="uint32")
    yield from each("BitShift", bits.astype("uint32"), shifts, direction="RIGHT")
    yield from each("Where", flags, x, x)
    yield from each("Clip", x, _scalar(-1), _scalar(1))
    yield from each("PRelu", x, uniform(size.columns).weight)
    yield from each("Cast", x, to=np.dtype("float16"))
    yield from each("CastLike", x, setting([0], "float16"))
    yield from each("BitCast", x, to=np.dtype("int32"))


def _reductions(size: Size) -> Cases:
    rows, columns = size.shape
    x, near_one = normal(rows, columns), uniform(rows, columns, low=0.99, high=1.01)
    row, labels = normal(columns).weight, integers(rows, high=columns)
    for kind in _REDUCE.split():
        yield from each(
            f"Reduce{kind}", near_one if kind in ("LogSum", "Prod") else x, setting([1])
        )
    yield from each("ArgMax ArgMin", x, axis=1)
    yield from each("CumSum", x, setting(1))
    yield from each("CumProd", near_one, setting(1))
    yield from each("TopK", x, setting([min(5, columns)]), outputs=2)
    yield from each("LayerNormalization", x, row, row)
    yield from each("RMSNormalization", x, row)
    yield from each("NegativeLogLikelihoodLoss SoftmaxCrossEntropyLoss", x, labels)
    yield from each("Det", normal(rows, 4, 4))


def _shapes(size: Size) -> Cases:
    rows, columns = size.shape
    x, image = normal(rows, columns), normal(*_image(size))
    yield from each("Reshape", x, setting([columns, rows]))
    yield from each("Flatten", image)
    yield from each("Squeeze", normal(rows, 1, columns), setting([1]))
    yield from each("Unsqueeze", x, setting([1]))
    yield from each("Expand", normal(1, columns), setting([rows, columns]))
    yield from each("Tile", normal(rows // 2, columns // 2), setting([2, 2]))
    yield from each("Concat", x, x, axis=1)
    yield from each("Split", x, axis=1, num_outputs=2, outputs=2)
    yield from each("Slice", x, setting([1, 1]), setting([-1, -1]))
    yield from each("Pad", image, setting([0, 0, 1, 1] * 2))
    yield from each("CenterCropPad", x, setting([rows - 2, columns + 2]))
    yield from each("Transpose", x)
    yield from each("Transpose", image, perm=(0, 2, 3, 1), note="to channels last")
    yield from each("DepthToSpace SpaceToDepth", image, blocksize=2)
    lengths = integers(rows, low=1, high=9)
    yield from each("ReverseSequence", normal(8, rows, columns // 8), lengths)


def _indexing(size: Size) -> Cases:
    rows, columns = size.shape
    x, picks = normal(rows, columns), integers(rows, high=rows)
    # Where a scatter's indices repeat, ONNX leaves the result open.
    orders = x.then(np.argsort)
    some_rows = normal(rows).then(lambda keys: np.argsort(keys)[: rows // 2, None].copy())
    yield from each("Gather", x.weight, picks)
    yield from each("GatherElements", x, orders, axis=1)
    yield from each("GatherND", x, integers(rows, 1, high=rows))
    yield from each("ScatterElements", x, orders, x, axis=1)
    yield from each("ScatterND", x, some_rows, normal(rows // 2, columns))
    cache, step = normal(2, 4, rows // 2, columns // 4), normal(2, 4, 1, columns // 4)
    yield from each("TensorScatter", cache, step, integers(2, high=rows // 2))
    yield from each("OneHot", integers(rows, high=columns), setting(columns), setting([0, 1], "f4"))
    yield from each("Compress", x, booleans(rows), axis=0)
    yield from each("NonZero", booleans(rows, columns))
    yield from each("Unique", integers(size.elements // 16, high=columns))


def _products(size: Size) -> Cases:
    m, k, n = _pick(size, (16, 64, 32), (512, 768, 768))
    a, weights = normal(m, k), normal(k, n).weight
    yield from each("MatMul", a, weights)
    yield from each("MatMul", normal(1, k), weights, note="one row")
    heads, length, depth = _pick(size, (2, 16, 16), (12, 256, 64))
    queries, keys = normal(heads, length, depth), normal(heads, depth, length)
    yield from each("MatMul", queries, keys, note="batched")
    yield from each("Gemm", a, normal(n, k).weight, normal(n).weight, transB=1)
    yield from each("Einsum", queries, keys, equation="bij,bjk->bik")
    states = normal(1, heads, length, depth)
    yield from each("Attention", states, states, states)
    angles, positions = normal(length, depth // 2).weight, given([range(length)])
    yield from each("RotaryEmbedding", states, angles, angles, positions)


def _images(size: Size) -> Cases:
    n, c, h, w = _image(size)
    x, channel = normal(n, c, h, w), uniform(c).weight
    kernel, same = normal(c, c, 3, 3).weight, (1, 1, 1, 1)
    yield from each("Conv", x, kernel, channel, pads=same)
    yield from each("Conv", x, normal(c, c, 1, 1).weight, channel, note="1x1")
    depthwise = normal(c, 1, 3, 3).weight
    yield from each("Conv", x, depthwise, channel, pads=same, group=c, note="depthwise")
    half = normal(n, c, h // 2, w // 2)
    yield from each("ConvTranspose", half, normal(c, c, 4, 4).weight, strides=(2, 2), pads=same)
    yield from each("DeformConv", half, kernel, normal(n, 18, h // 2, w // 2), pads=same)
    window: dict[str, Any] = {"kernel_shape": (3, 3), "strides": (2, 2), "pads": same}
    yield from each("AveragePool LpPool MaxPool", x, **window)
    yield from each("GlobalAveragePool GlobalLpPool GlobalMaxPool MeanVarianceNormalization", x)
    corners = Input(lambda rng: np.arange(n * c * h * w).reshape(n, c, h, w)[..., ::2, ::2].copy())
    yield from each("MaxUnpool", half, corners, kernel_shape=(2, 2), strides=(2, 2))
    yield from each("BatchNormalization", x, channel, channel, channel, channel)
    yield from each("InstanceNormalization", x, channel, channel)
    yield from each("GroupNormalization", x, channel, channel, num_groups=4)
    yield from each("LRN", x, size=5)
    for mode in ("nearest", "linear"):
        yield from each("Resize", half, None, setting([1, 1, 2, 2], "f4"), mode=mode, note=mode)
    yield from each("GridSample", x, uniform(n, h, w, 2, low=-1, high=1))
    yield from each("AffineGrid", normal(n, 2, 3), setting([n, c, 4 * h, 4 * w]))
    columns = normal(n, c // 4 * 9, (h - 2) * (w - 2))
    yield from each("Col2Im", columns, setting([h, w]), setting([3, 3]))
    boxes = uniform(c, 4, low=0, high=h / 2 - 1).then(
        lambda b: b + np.array([0, 0, h, h], "f4") / 2
    )
    cells: dict[str, Any] = {"output_height": 7, "output_width": 7, "sampling_ratio": 2}
    yield from each("RoiAlign", x, boxes, integers(c, high=n), **cells)
    regions = boxes.then(lambda b: np.pad(b, ((0, 0), (1, 0))))
    yield from each("MaxRoiPool", x, regions, pooled_shape=(3, 3))
    candidates, scores = uniform(1, size.rows, 4), uniform(1, 2, size.rows)
    yield from each("NonMaxSuppression", candidates, scores, setting([100]), setting([0.5], "f4"))


def _sequences(size: Size) -> Cases:
    steps, batch, width = _pick(size, (4, 2, 16), (32, 16, 256))
    x = normal(steps, batch, width)
    for op, gates in (("RNN", 1), ("GRU", 3), ("LSTM", 4)):
        weights = normal(1, gates * width, width, scale=0.5 / math.sqrt(width)).weight
        yield from each(op, x, weights, weights, hidden_size=width, outputs=2)
    yield from each("CausalConvWithState", x, normal(batch, 1, 4).weight, outputs=2)
    states = normal(batch, steps, width, scale=0.1)
    heads: dict[str, Any] = {"q_num_heads": 4, "kv_num_heads": 4, "update_rule": "linear"}
    yield from each("LinearAttention", states, states, states, outputs=2, **heads)
    frames, length = _pick(size, (4, 32), (128, 512))
    yield from each("DFT", normal(frames, length, 1), tolerance=1e-3)
    signal, window = normal(1, frames * length // 2, 1), uniform(length).weight
    yield from each("STFT", signal, setting(length // 2), window, tolerance=1e-3)


def _quantised(size: Size) -> Cases:
    def bytes_(*shape: int) -> Input:
        return integers(*shape, high=256, dtype="uint8")

    def weights(*shape: int) -> Input:
        # Seven bits, as ONNX Runtime advises: with eight its AVX2 sums saturate.
        return integers(*shape, low=-64, high=64, dtype="int8").weight

    x = normal(*size.shape)
    unsigned = _scalar(0.02), _scalar(128, "uint8")
    signed = _scalar(0.002), _scalar(0, "int8")
    result = _scalar(0.1), unsigned[1]
    one_step = 0.01
    yield from each("QuantizeLinear", x, *unsigned, tolerance=one_step)
    yield from each("DequantizeLinear", bytes_(*size.shape), *unsigned)
    yield from each("DynamicQuantizeLinear", x, outputs=3, tolerance=one_step)
    m, k, n = _pick(size, (16, 64, 32), (128, 768, 768))
    _, c, h, w = _image(size)
    for ops, a, b in (
        (("MatMulInteger", "QLinearMatMul"), bytes_(m, k), weights(k, n)),
        (("ConvInteger", "QLinearConv"), bytes_(1, c, h, w), weights(c, c, 3, 3)),
    ):
        yield from each(ops[0], a, b, unsigned[1])
        yield from each(ops[1], a, *unsigned, b, *signed, *result, tolerance=one_step)


def _sources(size: Size) -> Cases:
    """Their inputs are fed: as initializers, they would be folded when the session is made."""
    x, (length,) = normal(*size.shape), _pick(size, (64,), (4096,))
    yield from each("ConstantOfShape", given(size.shape))
    yield from each("Range", given(0), given(size.elements), given(1))
    yield from each("BlackmanWindow HannWindow", given(length))
    # ONNX Runtime has the older opset, where the level is 25/46 and not 0.54.
    yield from each("HammingWindow", given(length), tolerance=0.01)
    counts = given(length // 32), given(length), given(16000)
    yield from each("MelWeightMatrix", *counts, given(0, "f4"), given(8000, "f4"))
    # Two generators agree only on the shape and the dtype.
    yield from each("RandomNormalLike RandomUniformLike", x, tolerance=math.inf)
    yield from each("RandomNormal RandomUniform", shape=size.shape, tolerance=math.inf)
    yield from each(
        "Bernoulli Multinomial", uniform(*size.shape, low=0, high=1), tolerance=math.inf
    )
