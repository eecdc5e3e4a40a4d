"""Everything that one op is tested for."""

from collections.abc import Callable, Mapping
from random import Random
from typing import Any

from .cases import Case
from .comparison import assert_equal, describing
from .example_checks import example_cases
from .examples import example_call
from .groups import GROUPS, Groups
from .inference_checks import check_exact, check_partial
from .kernel_checks import check_kernel
from .library import Library
from .spec import Spec
from .torch_checks import TorchChecks


class Suite:
    """Tests the op `name` of the module `library` against its merged spec, given as plain data.

    Cases are made when first needed. The same seed gives the same cases.
    """

    GROUPS = GROUPS

    def __init__(self, library: str, name: str, spec: Mapping[str, Any], seed: int = 0) -> None:
        self.spec = Spec(name, spec)
        self.library = Library(library, name)
        self.cases = Groups(self.spec, seed)

    def check_all(self, cuda_library: str | None = None) -> None:
        self.check_value_depend_indices()
        for number in range(len(self.spec.examples)):
            self.check_example(number, cuda_library)
        for group in GROUPS:
            self.check_inference(group)
            self.check_partial_inference(group)
            self.check_kernel(group, cuda_library)

    def check_value_depend_indices(self) -> None:
        indices = {at for at, tensor in enumerate(self.spec.inputs) if tensor.value_dependent}
        assert_equal(self.library.infer_class.value_depend_indices, indices, "value_depend_indices")

    def check_example(self, number: int, cuda_library: str | None = None) -> None:
        example = self.spec.examples[number]
        call = example_call(self.spec, example)
        with describing(call):
            for case in example_cases(self.spec, call, example):
                check_exact(self.library, case)
                self._run(case, cuda_library, Random(number))

    def check_inference(self, group: str) -> None:
        self._for_each(group, lambda case, rng: check_exact(self.library, case))

    def check_partial_inference(self, group: str) -> None:
        self._for_each(group, lambda case, rng: check_partial(self.library, case, rng), repeats=3)

    def check_kernel(self, group: str, cuda_library: str | None = None) -> None:
        self._for_each(group, lambda case, rng: self._run(case, cuda_library, rng))

    def torch(self, cuda_library: str | None = None) -> TorchChecks:
        """Skips the test if PyTorch is not installed."""
        return TorchChecks(self.library, self.cases, cuda_library)

    def _run(self, case: Case, cuda_library: str | None, rng: Random) -> None:
        if case.outcome and self.spec.has_kernel:
            check_kernel(self.library, self.spec, case.call, case.outcome, cuda_library, rng)

    def _for_each(
        self, group: str, check: Callable[[Case, Random], None], repeats: int = 1
    ) -> None:
        rng = Random(f"{group} {self.cases.seed}")
        for case in self.cases[group] * repeats:
            with describing(case.call):
                check(case, rng)
