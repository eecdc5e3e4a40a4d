"""The specs of specs/examples/: ops of the kind that users fuse for themselves."""

from collections.abc import Iterator

from ..inputs import normal, uniform
from ..measure import NO_REUSE
from ..model import Case, Size, Suite, Target

ADAM = {"lr": 1e-2, "beta1": 0.9, "beta2": 0.999, "epsilon": 1e-8, "step": 10}


def cases(size: Size, library: str) -> Iterator[Case]:
    x = normal(*size.shape)
    yield Case("BiasGelu", "examples.BiasGelu", (x, normal(size.columns)), "bias_gelu")
    yield Case("SwiGLU", "examples.SwiGLU", (x, x), "swiglu")
    yield Case("SwiGLUGrad", "examples.SwiGLUGrad", (x, x, x), "swiglu_gradient")
    yield Case("CosineSimilarity", "examples.CosineSimilarity", (x, x), "cosine_similarity")
    state = x, x, uniform(*size.shape), x
    yield Case("AdamStep", "examples.AdamStep", state, "adam_step", ADAM, updates=(0, 1, 2))


SUITE = Suite(
    "five fused ops, against torch.compile",
    cases,
    ("1k", "256k", "16M"),
    ("torch.compile",),
    (
        Target("geometric mean", "mean", 1.5),
        Target("geometric mean, beyond 1k", "mean", None, lambda r: r.size != "1k"),
        Target(f"geometric mean, 16M, {NO_REUSE}", "mean", extra=NO_REUSE),
        Target("worst case", "least"),
    ),
)
