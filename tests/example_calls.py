"""The calls in the specs' `examples`, ready to be made."""

from typing import Any, NamedTuple

import numpy as np
from known_cases import project_specs

from harness.calls import map_parts
from harness.examples import example_call
from harness.spec import Spec


class Example(NamedTuple):
    op: str
    inputs: list[Any]
    keywords: dict[str, Any]


def examples():
    for name, data in project_specs().items():
        spec = Spec(name, data)
        for example in spec.examples if spec.has_kernel else ():
            call = example_call(spec, example)
            inputs = [map_parts(lambda each: np.array(each.array), entry) for entry in call.inputs]
            asked = {} if call.outputs is None else {"outputs": call.outputs}
            yield Example(name, inputs, call.attrs | asked)
