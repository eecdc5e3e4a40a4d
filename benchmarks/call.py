"""A call written out as a user would write it, so that no wrapper is timed with it."""

import timeit
from collections.abc import Callable, Mapping, Sequence
from time import perf_counter
from typing import Any


class Call:
    def __init__(
        self,
        function: Callable[..., Any],
        arguments: Sequence[Any],
        keywords: Mapping[str, Any] | None = None,
        suffix: str = "",
    ) -> None:
        keywords = keywords or {}
        self.arguments = arguments
        positional = {f"_{n}": value for n, value in enumerate(arguments)}
        self._names = {"_function": function, **positional, **keywords}
        words = [*positional, *(f"{name}={name}" for name in keywords)]
        self._source = f"_function({', '.join(words)})"
        self._timer = timeit.Timer(self._source + suffix, globals=self._names)
        self._batch = 1
        self.once: Callable[[], Any] = eval(f"lambda: {self._source}", self._names)

    def result(self) -> Any:
        return self.once()

    def seconds(self, duration: float) -> float:
        """The mean time of a call in one round."""
        # A process that was stopped wakes with cold caches and sleeping threads.
        warm_until = perf_counter() + duration / 3
        while perf_counter() < warm_until:
            elapsed = self._timer.timeit(self._batch)
            if elapsed > 5 * duration and self._batch == 1:
                return elapsed
            self._batch = max(1, int(self._batch * duration / 4 / elapsed))
        calls, elapsed = 0, 0.0
        while elapsed < duration:
            elapsed += self._timer.timeit(self._batch)
            calls += self._batch
        return elapsed / calls

    def each(self, duration: float, least: int, before: Callable[[], object]) -> list[float]:
        """The times of single calls. `before` runs ahead of each, and is not timed."""
        times: list[float] = []
        end = perf_counter() + duration
        while len(times) < least or perf_counter() < end:
            before()
            times.append(self._timer.timeit(1))
        return times
