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

    def outside(
        self, found: Array, vector_of: Callable[[Array, Array], Array], z: Array, w: Array
    ) -> Array:
        """`vector_of(z, w)`, right but for its parts along the found rows, which w has none of.

        The rows are orthonormal, then zero. A backend may drop those directions from the data.
        """
        return vector_of(z, w)

    # For the driver.

    @abstractmethod
    def hardware(self) -> str:
        """The processor, in words."""

    @abstractmethod
    def session(self) -> AbstractContextManager[object]:
        """The context that programs must run in."""

    @abstractmethod
    def load(self, data: Any, light: bool) -> Any:
        """The data where programs can read them. `light` ones mostly wait for memory."""

    @abstractmethod
    def stack(self, states: Sequence[Any]) -> Any:
        """The states of several runs as one."""

    @abstractmethod
    def unstack(self, stacked: Any, count: int) -> list[Any]:
        """A stacked result as NumPy arrays, run by run."""

    @abstractmethod
    def compile(self, program: Program, methods: Sequence[Any]) -> Program:
        """`program(method, data, state, *numbers)` as `f(data, stacked_states, *numbers)`."""
