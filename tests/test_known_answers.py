"""The built library gives the recorded answers in cases/."""

from functools import partial

import pytest
from built_ops import is_built
from known_cases import array_of, assert_known_outputs, case_id, error_of, read_cases

from oplib import testing
from oplib.infer import TensorInfo, registry


def only_built(cases):
    return [case for case in cases if is_built(case["op"])]


def python_infer(name, inputs, attrs):
    return registry[name](**attrs).infer(*inputs)


def info_of(tensor):
    shape = None if tensor["shape"] is None else tuple(tensor["shape"])
    return TensorInfo(tensor["dtype"], shape, tensor.get("value"))


@pytest.mark.parametrize("case", only_built(read_cases("kernels")), ids=case_id)
def test_kernel(case, cuda_library):
    function = testing.function(case["op"], cuda_library=cuda_library)
    call = partial(function, *map(array_of, case["inputs"]), **case["attrs"])
    if "error" in case:
        with pytest.raises(error_of(case)):
            call()
    else:
        results = call()
        assert_known_outputs(case, results if isinstance(results, tuple) else [results])


@pytest.mark.parametrize("infer", [python_infer, testing.c_infer], ids=["python", "c"])
@pytest.mark.parametrize("case", read_cases("inference"), ids=case_id)
def test_inference(case, infer):
    call = partial(infer, case["op"], [info_of(t) for t in case["inputs"]], case["attrs"])
    if "error" in case:
        with pytest.raises(error_of(case)):
            call()
    else:
        assert call() == tuple(map(info_of, case["outputs"]))
