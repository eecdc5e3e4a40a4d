"""What every op's inference class does around its own shape rules."""

import contextlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

from ._primitives.core import MAX_RANK, RuleError, show
from ._signature import Signature
from ._tensor_info import TensorInfo, read_shape, unchecked

_NO_DTYPES: Mapping[str, str] = {}


class Inference:
    """An op with its attrs set. They are checked when it is made.

    Inputs are given by position or by name. A variadic one is a sequence, and an optional one may
    be None or left off. Each method returns a tuple, with an entry for each name in `outputs` or
    else for each output that is not optional. The entry of a variadic output is itself a tuple, or
    None while its length is unknown.
    """

    op_signature: ClassVar[Signature]
    value_depend_indices: ClassVar[frozenset[int]]
    """The inputs whose values the shapes depend on."""

    def __post_init__(self) -> None:
        for attr in self.op_signature.attrs:
            try:
                vars(self)[attr.name] = attr.read(getattr(self, attr.name))
            except ValueError as error:
                raise ValueError(f"{self.op_signature.name}: {error}") from None

    def infer(
        self, *inputs: Any, outputs: Sequence[str] | None = None, **named: Any
    ) -> tuple[Any, ...]:
        """A `TensorInfo` for each output, from one for each input."""
        signature = self.op_signature
        key = None if named or len(inputs) != signature.plain_count else _plain_dtypes(inputs)
        if key is None:
            inputs = self._read(inputs, named, None)
            dtypes = self._dtypes(inputs, None)
            self._check_ranks(inputs)
        else:
            dtypes = self._dtypes(inputs, key)
        asked = signature.required_outputs if outputs is None else signature.choose_outputs(outputs)
        shapes = self._run(inputs, dtypes, outputs)
        results: list[Any] = []
        for number in asked:
            tensor, shape = signature.outputs[number], shapes[number]
            dtype = dtypes[tensor.dtype]
            if not tensor.variadic:
                results.append(unchecked(dtype, shape))
            else:
                results.append(shape and tuple([unchecked(dtype, part) for part in shape]))
        return tuple(results)

    def infer_shape(
        self, *inputs: Any, outputs: Sequence[str] | None = None, **named: Any
    ) -> tuple[Any, ...]:
        """The outputs' shapes. Dtypes are not checked, and a bare shape may stand for an input."""
        inputs = self._read(inputs, named, lambda shape: unchecked("", read_shape(shape)))
        asked = self.op_signature.choose_outputs(outputs)
        dtypes = _NO_DTYPES
        if self.op_signature.rules_read_dtypes:
            with contextlib.suppress(TypeError):
                dtypes = self._dtypes(inputs, None)
        self._check_ranks(inputs)
        shapes = self._run(inputs, dtypes, outputs)
        return tuple(shapes[number] for number in asked)

    def infer_type(
        self, *inputs: Any, outputs: Sequence[str] | None = None, **named: Any
    ) -> tuple[Any, ...]:
        """The outputs' dtypes. Shapes are not checked, and a bare dtype may stand for an input."""
        signature = self.op_signature
        inputs = self._read(inputs, named, lambda dtype: TensorInfo(dtype, None))
        dtypes = self._dtypes(inputs, None)
        asked = signature.choose_outputs(outputs)
        shapes = [None] * len(signature.outputs)
        if any(signature.outputs[number].variadic for number in asked):
            # Only the shape rules know how many tensors there are.
            with contextlib.suppress(ValueError, IndexError):
                shapes = self._run(inputs, dtypes, outputs)
        results: list[Any] = []
        for number in asked:
            tensor, shape = signature.outputs[number], shapes[number]
            dtype = dtypes[tensor.dtype]
            results.append(shape and (dtype,) * len(shape) if tensor.variadic else dtype)
        return tuple(results)

    def _shapes(self, inputs: Any, dtypes: Any, wanted: Any, /) -> Any:
        """The op's rules. They give a shape for each declared output."""
        raise NotImplementedError

    def _read(
        self,
        inputs: tuple[Any, ...],
        named: Mapping[str, Any],
        from_bare: Callable[[Any], TensorInfo] | None,
    ) -> tuple[Any, ...]:
        signature = self.op_signature

        def info(name: str, given: Any) -> TensorInfo:
            if isinstance(given, TensorInfo):
                return given
            if from_bare is None:
                raise signature.type_error(f"{name}: expected a TensorInfo, found {given!r}")
            try:
                return from_bare(given)
            except (TypeError, ValueError) as error:
                raise type(error)(f"{signature.name}: {name}: {error}") from None

        entries = signature.arrange(inputs, named)
        for number, tensor in enumerate(signature.inputs):
            if (entry := entries[number]) is None and tensor.optional:
                continue
            if tensor.variadic:
                entries[number] = tuple([info(tensor.name, part) for part in entry])
            else:
                entries[number] = info(tensor.name, entry)
        return tuple(entries)

    def _dtypes(self, inputs: tuple[Any, ...], key: tuple[Any, ...] | None) -> Mapping[str, str]:
        """`key` is the inputs' dtypes, if they are at hand."""
        signature = self.op_signature
        if key is None:
            pairs = zip(signature.inputs, inputs, strict=True)
            key = tuple([frozenset([part.dtype for part in t.parts(e)]) for t, e in pairs])
        for name in signature.dtype_attrs:
            key += (getattr(self, name),)
        dtypes = signature.known_dtypes.get(key)
        if dtypes is None:
            attrs = {name: getattr(self, name) for name in signature.dtype_attrs}
            dtypes = signature.known_dtypes[key] = signature.match_dtypes(inputs, attrs)
        return dtypes

    def _check_ranks(self, inputs: tuple[Any, ...]) -> None:
        for tensor, entry in zip(self.op_signature.inputs, inputs, strict=True):
            for part in tensor.parts(entry):
                if (rank := len(part.shape or ())) > MAX_RANK:
                    problem = f"{tensor.name} has rank {rank}, and the limit is {MAX_RANK}"
                    raise ValueError(f"{self.op_signature.name}: {problem}")

    def _run(self, inputs: tuple[Any, ...], dtypes: Any, outputs: Sequence[str] | None) -> Any:
        try:
            return self._shapes(inputs, dtypes, outputs or ())
        except RuleError as error:
            failure: Exception = ValueError(
                f"{self.op_signature.name}: {error}{self._given(inputs)}"
            )
        except (ValueError, IndexError, MemoryError) as error:
            failure = type(error)(f"{self.op_signature.name}: {error}")
        raise failure

    def _given(self, inputs: tuple[Any, ...]) -> str:
        said = []
        for tensor, entry in zip(self.op_signature.inputs, inputs, strict=True):
            if entry is None:
                continue
            said.append(f"{tensor.name} {show(entry)}")
            if tensor.value_dependent and not tensor.variadic and entry.value is not None:
                said[-1] += f" holding {show(entry.value[0] if entry.shape == () else entry.value)}"
        for attr in self.op_signature.attrs:
            if (value := getattr(self, attr.name)) is not None:
                said.append(f"{attr.name}={value if attr.type == 'bool' else show(value)}")
        return f"; given {', '.join(said)}" if said else ""


def _plain_dtypes(inputs: tuple[Any, ...]) -> tuple[str, ...] | None:
    """The dtypes of the usual call, each of whose inputs is one valid tensor."""
    dtypes: tuple[str, ...] = ()
    for info in inputs:
        if type(info) is not TensorInfo or len(info.shape or ()) > MAX_RANK:
            return None
        dtypes += (info.dtype,)
    return dtypes
