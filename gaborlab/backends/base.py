"""The few things that a method cannot say in the same way to NumPy and to JAX."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Any, ClassVar, NamedTuple, TypeAlias, TypeVar

from numpy.linalg import LinAlgError

from gaborlab.common.arrays import Array, Namespace
from gaborlab.common.refusal import Refusal

S = TypeVar("S")

Sums: TypeAlias = Callable[..., tuple[Array, ...]]
Program: TypeAlias = Callable[..., Any]


class Unsupported(Refusal):
    """Why a backend cannot do a job, as a clause. Another may still be able to."""


class Snapshot(NamedTuple):
    """Where a plan's run stands."""

    step: int
    found: int
    diverged: bool
    iterations: Array
    converged: Array
    units: Array
    filters: Array
    """The same as `units`, for a method whose filters are its basis functions."""
    gauged: Array | None
    """The answer to `Backend.gauge`, if the plan works it out."""


class Refinement(NamedTuple):
    """Where Newton–Schulz steps stand."""

    matrices: Any
    error: Array
    steps: Array

    def has_converged(self) -> Array:
        """Convergence is quadratic, so one step from this error reaches float32's precision."""
        return self.error <= 1e-3

    def is_unfinished(self) -> Array:
        return (self.error > 1e-3) & (self.steps < 60)


class Backend(ABC):
    name: ClassVar[str]
    xp: Namespace
    on_gpu = False

    # For methods.

    @abstractmethod
    def patch_mean(self, sums: Sums, *arrays: Array, slow: bool = False) -> tuple[Array, ...]:
        """Means over patches. `sums` adds up any block of rows of the `arrays`.

        Products inside it may round their inputs to ten bits, which the mean averages away.
        `slow` says that each row is so much work that even a few are worth sharing out.
        """

    @abstractmethod
    def evaluate(self, expression: str, u: Array, *orders: int) -> tuple[Array, ...]:
        """The derivatives of these orders of an objective, at each u."""

    @abstractmethod
    def repeat(self, times: int, body: Callable[[Array, S], S], state: S) -> S:
        """Applies `body(index, state)` a fixed number of times."""

    @abstractmethod
    def repeat_while(self, unfinished: Callable[[S], Array], body: Callable[[S], S], state: S) -> S:
        """Applies `body` for as long as the state is `unfinished`."""

    @abstractmethod
    def when(self, condition: Array, change: Callable[[S], S], state: S) -> S:
        """The state, changed if the condition holds."""

    @abstractmethod
    def replace(self, array: Array, index: Array, value: Array) -> Array:
        """A copy of the array with a new value at one index."""

    def solve(self, matrix: Array, right: Array) -> Array:
        """matrix⁻¹ right. Not finite if the matrix is singular, so the run counts as diverged."""
        try:
            return self.xp.linalg.solve(matrix, right)
        except LinAlgError:
            return right * self.xp.nan

    def response_means(
        self,
        expression: str,
        w: Array,
        z: Array,
        *orders: int,
        target: Array | None = None,
        gate: tuple[Array, Array] | None = None,
    ) -> tuple[Array, ...]:
        """E[g(w·z) z] for each unit, with g the objective's derivative of the first of `orders`.

        Each further order gives a column of E[g(w·z)]. A `target` takes the place of the last z.
        A `gate` of output vectors a and a residual r multiplies each response by a·r.
        """

        def sums(z: Array, *beside: Array) -> tuple[Array, ...]:
            first, *higher = self.evaluate(expression, w @ z.T, *orders)
            if gate:
                first *= gate[0] @ beside[-1].T
            weighted = first @ (z if target is None else beside[0])
            return weighted, *(each.sum(axis=-1, keepdims=True) for each in higher)

        return self.patch_mean(sums, z, *[target] * (target is not None), *(gate or ())[1:])

    def orthonormalise(self, rows: Array) -> Array:
        """(WWᵀ)^(−1/2) W by Newton–Schulz steps, which need only products. NaN if they fail."""
        xp = self.xp
        identity = xp.eye(len(rows), dtype=rows.dtype)

        def distance(gram: Array) -> Array:
            return xp.sqrt(((gram - identity) ** 2).sum())

        def refine(rows: Array, gram: Array) -> Array:
            return (1.5 * identity - 0.5 * gram) @ rows

        def step(state: Refinement) -> Refinement:
            rows = refine(*state.matrices)
            gram = rows @ rows.T
            return Refinement((rows, gram), distance(gram), state.steps + 1)

        # The steps converge for eigenvalues of WWᵀ under 3. This scale puts them under 2, and
        # leaves a matrix that is nearly orthonormal as it is.
        gram = rows @ rows.T
        scale = xp.trace(gram) / len(rows)
        scale = scale * xp.maximum(1, (1 + distance(gram / scale)) / 2)
        state = Refinement((rows / xp.sqrt(scale), gram / scale), distance(gram / scale), 0)
        state = self.repeat_while(Refinement.is_unfinished, step, state)
        return xp.where(state.has_converged(), refine(*state.matrices), xp.nan)

    def outside(
        self, found: Array, vector_of: Callable[[Array, Array], Array], z: Array, w: Array
    ) -> Array:
        """`vector_of(z, w)`, right but for its parts along the found rows, which w has none of.

        The rows are orthonormal, then zero. A backend may drop those directions from the data.
        """
        return vector_of(z, w)

    def gauge(self, measure: Callable[[], Array]) -> Array:
        """The one costly number in a method's `view`. A plan works it out on the GPU instead."""
        return measure()

    # For the driver.

    @abstractmethod
    def hardware(self) -> str:
        """The processor, in words."""

    @abstractmethod
    def session(self) -> AbstractContextManager[object]:
        """The context that programs must run in."""

    @abstractmethod
    def load(self, data: Any, methods: Sequence[Any]) -> Any:
        """The data, where and as these methods' programs read them best."""

    @abstractmethod
    def stack(self, states: Sequence[Any]) -> Any:
        """The states of several runs as one."""

    @abstractmethod
    def unstack(self, stacked: Any, count: int) -> list[Any]:
        """A stacked result as NumPy arrays, run by run."""

    @abstractmethod
    def compile(self, program: Program, methods: Sequence[Any]) -> Program:
        """`program(method, data, state, *numbers)` as `f(data, stacked_states, *numbers)`."""
