"""The gradient of a maximum or a minimum, in operations that NumPy, PyTorch and JAX share."""

from typing import Any

from .base import Recipe


def routing(module: Any) -> dict[str, list[Recipe]]:
    def recipe(wins: Recipe, row: bool) -> list[Recipe]:
        def run(x1: Any, x2: Any, dy: Any) -> tuple[Any, Any]:
            dx1 = module.where(x1 == x2, dy * 0.5, dy * wins(x1, x2))
            dx2 = dy - dx1
            return dx1, dx2.sum(0) if row else dx2

        return [run]

    return {
        "maximum_gradient": recipe(module.greater, False),
        "maximum_gradient_row": recipe(module.greater, True),
        "minimum_gradient_row": recipe(module.less, True),
    }
