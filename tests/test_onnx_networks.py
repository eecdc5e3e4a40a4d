"""Whole networks, against ONNX Runtime."""

import io
import warnings

import huggingface_hub
import numpy as np
import onnx
import pytest
from onnx_support import by_onnx_runtime

import oplib


def assert_agrees(model, inputs):
    wanted = by_onnx_runtime(model, inputs)
    results = oplib.onnx.backend.prepare(model).run(inputs)
    for found, expected in zip(results, wanted, strict=True):
        np.testing.assert_allclose(found, expected, rtol=1e-4, atol=2e-5, strict=True)


def test_a_published_sentence_encoder():
    """Six pretrained BERT layers, in opset 11."""
    try:
        path = huggingface_hub.hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx")
    except OSError as error:
        pytest.skip(f"the model cannot be downloaded: {error}")
    tokens = np.random.default_rng(0).integers(1000, 30000, (2, 17))
    mask = (np.arange(17) < np.array([[17], [9]])).astype(np.int64)
    inputs = {"input_ids": tokens, "attention_mask": mask, "token_type_ids": 0 * tokens}
    assert_agrees(onnx.load(path), inputs)


def _convolutional(nn):
    layers = [
        *(nn.Conv2d(3, 8, 3, padding=1), nn.BatchNorm2d(8), nn.ReLU(), nn.MaxPool2d(2)),
        *(nn.Conv2d(8, 8, 3, stride=2, groups=4), nn.Hardswish()),
        *(nn.Upsample(scale_factor=2, mode="bilinear"), nn.ConvTranspose2d(8, 4, 2), nn.SiLU()),
        *(nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(4, 10), nn.LogSoftmax(1)),
    ]
    return nn.Sequential(*layers), (2, 3, 16, 16)


def _transformer(nn):
    layer = nn.TransformerEncoderLayer(32, 4, 64, activation="gelu", batch_first=True)
    return nn.TransformerEncoder(layer, 2), (2, 7, 32)


@pytest.mark.parametrize("opset", [14, 20])
@pytest.mark.parametrize("make", [_convolutional, _transformer])
def test_a_network_exported_from_torch(make, opset):
    torch = pytest.importorskip("torch")
    torch.manual_seed(0)
    network, shape = make(torch.nn)
    x, file = torch.randn(shape), io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        options = {"input_names": ["x"], "opset_version": opset, "dynamo": False}
        torch.onnx.export(network.eval(), (x,), file, **options)
    assert_agrees(onnx.load_from_string(file.getvalue()), {"x": x.numpy()})
