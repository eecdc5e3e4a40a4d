"""Trains a small bag-of-words classifier twice: on oplib's ops, and on PyTorch's own.

Run `make build`, then `.venv/bin/python examples/embedding_bag.py`.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

import oplib

WORDS, WIDTH, CLASSES, TEXTS, STEPS = 200, 16, 4, 64, 40

Loss = Callable[[Tensor, Tensor, Tensor, Tensor, Tensor], Any]


def our_loss(table: Tensor, head: Tensor, words: Tensor, texts: Tensor, labels: Tensor) -> Any:
    bags = oplib.sparse_segment_sum(table, words, texts)
    logits = oplib.maximum(bags, 0) @ head
    return oplib.sparse_softmax_cross_entropy_with_logits(logits, labels)


def plain_loss(table: Tensor, head: Tensor, words: Tensor, texts: Tensor, labels: Tensor) -> Any:
    starts = torch.searchsorted(texts, torch.arange(TEXTS))
    bags = functional.embedding_bag(words, table, starts, mode="sum")
    return functional.cross_entropy(bags.relu() @ head, labels)


def train(loss_of: Loss) -> list[float]:
    torch.manual_seed(0)
    labels = torch.randint(CLASSES, (TEXTS,))
    # Each text has a few words, all from its class's share of the vocabulary.
    texts = torch.arange(TEXTS).repeat_interleave(torch.randint(3, 9, (TEXTS,)))
    words = torch.randint(WORDS // CLASSES, texts.shape) * CLASSES + labels[texts]
    table = (0.1 * torch.randn(WORDS, WIDTH)).requires_grad_()
    head = (0.1 * torch.randn(WIDTH, CLASSES)).requires_grad_()
    optimiser = torch.optim.SGD([table, head], lr=1.0)
    losses = []
    for _ in range(STEPS):
        optimiser.zero_grad()
        loss = loss_of(table, head, words, texts, labels)
        loss.backward()
        optimiser.step()
        losses.append(loss.item())
    return losses


if __name__ == "__main__":
    ours, plain = train(our_loss), train(plain_loss)
    print("step     oplib   PyTorch")
    for step in range(0, STEPS, 5):
        print(f"{step:4} {ours[step]:9.6f} {plain[step]:9.6f}")
    torch.testing.assert_close(ours, plain, rtol=1e-4, atol=1e-6)
