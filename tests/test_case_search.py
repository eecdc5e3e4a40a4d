"""The generated tests find valid and varied inputs for any spec, or fail."""

from functools import cache

import pytest
import yaml
from known_cases import CASES, project_specs

from harness.calls import flatten
from harness.groups import GROUPS, VECTOR_SIZES, Groups
from harness.spec import Spec

DEMANDING = yaml.safe_load((CASES / "demanding_specs.yaml").read_text())


@cache
def groups_of(name):
    return Groups(Spec(name, DEMANDING.get(name) or project_specs()[name]))


def shapes(cases):
    return [operand.shape for case in cases for operand in flatten(case.call.inputs)]


def copy_spec(**changes):
    tensor = {"dtype": "T", "shape": "(n,)"}
    data = {"dtypes": {"T": "signed"}, "inputs": {"x": tensor}, "outputs": {"y": tensor}}
    return Spec("Copy", data | {"compute": "y = x"} | changes)


@pytest.mark.parametrize("name", DEMANDING)
def test_valid_and_varied_inputs_are_found(name):
    groups = groups_of(name)
    cases = groups["dtypes"] + groups["options"]
    assert len({str(case.call) for case in cases}) > 5
    assert not any(case.rejection for case in cases)
    if groups.spec.compute:
        assert sum(case.is_telling for case in cases) > len(cases) / 2


@pytest.mark.parametrize("name", ["Slice", "Split", "Squeeze", "SparseSegmentSum", "onnx.Conv"])
def test_each_check_is_broken_by_some_case(name):
    groups = groups_of(name)
    broken = {case.rejection.rule for case in groups["rejections"] if case.rejection}
    assert broken >= {f"check {number + 1}" for number in range(len(groups.spec.checks))}


def test_every_kind_of_error_is_tried():
    def errors(name):
        return {error for case in groups_of(name)["rejections"] for error in case.outcome.errors}

    assert errors("Mod") == {TypeError, ValueError, ZeroDivisionError}
    assert (
        errors("SparseSegmentSum") == errors("onnx.Gather") == {TypeError, ValueError, IndexError}
    )


def test_dtypes_ranks_and_sizes_are_covered():
    groups = groups_of("Maximum")
    assert len({case.call.inputs[0].dtype for case in groups["dtypes"]}) == 12
    assert {len(shape) for shape in shapes(groups["ranks"])} >= {0, 1, 2, 3, 4, 8}
    assert any(len(set(shapes([case]))) > 1 for case in groups["ranks"])
    assert any(0 in shape for shape in shapes(groups["empty"]))
    assert {size for shape in shapes(groups["vectors"]) for size in shape} >= set(VECTOR_SIZES)
    assert any(shape[-1:] > (1024,) for shape in shapes(groups["long"]))


def test_each_option_is_covered():
    calls = [case.call for case in groups_of("onnx.Conv")["options"]]
    assert {call.attrs.get("auto_pad") for call in calls} >= {"SAME_UPPER", "SAME_LOWER", "VALID"}
    assert {call.inputs[2] is None for call in calls} == {False, True}
    assert {case.call.outputs for case in groups_of("TopK")["options"]} == {
        None,
        ("values", "places"),
    }


def test_cases_do_not_depend_on_the_order_in_which_groups_are_made():
    def calls(order):
        groups = Groups(copy_spec())
        return {group: [str(case.call) for case in groups[group]] for group in order}

    assert calls(GROUPS) == calls(GROUPS[::-1])


@pytest.mark.parametrize("changes", [{"checks": ["n < 0"]}, {"compute": "assert n < 0, 'no'"}])
@pytest.mark.parametrize("group", ["dtypes", "empty"])
def test_an_op_without_valid_inputs_fails(changes, group):
    with pytest.raises(AssertionError, match="no valid input"):
        Groups(copy_spec(**changes))[group]


def test_an_example_stands_in_for_a_search_that_cannot_succeed():
    example = {"inputs": {"x": [1, 2]}, "attrs": {"key": 771}, "outputs": {"y": [1, 2]}}
    needle = {"attrs": {"key": {"type": "int"}}, "checks": ["key * key == 594441"]}
    cases = Groups(copy_spec(**needle, examples=[example]))["dtypes"]
    assert len({case.call.inputs[0].dtype for case in cases}) == 4
