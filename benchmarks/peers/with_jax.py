"""jax.jit, on arrays that are already on its device."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp

from ..call import Call
from ..inputs import Array
from .base import Peer, Recipe
from .routing import routing

# Each result is waited for, so handing the call to another thread would only add latency.
jax.config.update("jax_cpu_enable_async_dispatch", False)


def segment_sum(x: Any, indices: Any, ids: Any, count: int) -> Any:
    rows = x.at[indices].get(mode="promise_in_bounds")
    return jax.ops.segment_sum(rows, ids, count, indices_are_sorted=True)


def loss(logits: Any, labels: Any) -> Any:
    picked = jnp.take_along_axis(logits, labels[:, None], 1)[:, 0]
    return (jax.nn.logsumexp(logits, 1) - picked).mean()


def loss_gradient(logits: Any, labels: Any) -> Any:
    return (jax.nn.softmax(logits) - jax.nn.one_hot(labels, logits.shape[1])) / len(labels)


class Jit(Peer):
    distribution = "jax"
    recipes = {
        "add": [jax.lax.add],
        "mod": [jnp.fmod],
        "sigmoid_gradient": [lambda x, y, dout: (jax.nn.sigmoid(x) - y) * dout],
        **routing(jnp),
        "segment_sum": [segment_sum],
        "loss": [loss],
        "loss_gradient": [loss_gradient, jax.grad(loss)],
        "softmax": [jax.nn.softmax],
        "norm": [lambda x, scale, bias: jax.nn.standardize(x, epsilon=1e-5) * scale + bias],
        "gelu": [partial(jax.nn.gelu, approximate=False)],
        "sum_0": [lambda x: x.sum(0)],
        "sum_1": [lambda x: x.sum(1)],
    }

    def bind(self, ways: Sequence[Recipe], arguments: list[Any]) -> list[Call]:
        calls = []
        for way in ways:
            if way is segment_sum:
                way = partial(way, count=int(arguments[2][-1]) + 1)
            # The outputs of one program are ready together.
            first = "[0]" if isinstance(jax.eval_shape(way, *arguments), tuple) else ""
            calls.append(Call(jax.jit(way), arguments, suffix=f"{first}.block_until_ready()"))
        return calls

    def from_numpy(self, array: Array) -> Any:
        return jnp.array(array)
