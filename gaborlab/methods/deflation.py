"""The frame of the methods that find one unit at a time, orthogonal to those before it."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gaborlab.backends import Backend, Snapshot
from gaborlab.common.arrays import Array
from gaborlab.methods.base import OrthogonalMethod, Summary, View, mean_contrast
from gaborlab.methods.shared_knobs import steps_knob
from gaborlab.methods.sphere import deflate, normalise


class Stride(NamedTuple):
    """What a unit remembers of its last step: all zeros before the first."""

    size: Array
    heading: Array
    rate: Array


class Search(NamedTuple):
    w: Array
    """The unit that is climbing."""
    last: Stride
    age: Array
    """The steps that it has taken."""
    count: Array
    found: Array
    """`count` frozen units, then rows of zeros."""
    starts: Array
    iterations: Array
    converged: Array


@dataclass(frozen=True, kw_only=True)
class DeflationMethod(OrthogonalMethod[Search]):
    order = "discovery"
    reads_more_than_it_computes = True

    steps: int = steps_knob(1000, "The most steps for each unit.")

    @abstractmethod
    def climb(self, backend: Backend, z: Array, search: Search) -> tuple[Array, Stride, Array]:
        """The unit after one step, that step, and whether it has converged.

        A small step is not enough for that: beside a saddle steps are small too, but they grow.
        """

    def start(self, z: Array, starts: Array) -> Search:
        none, counts = np.int32(0), np.zeros(self.units, np.int32)
        last = Stride(np.float32(0), np.zeros_like(starts[0]), np.float32(0))
        return Search(
            starts[0], last, none, none, np.zeros_like(starts), starts, counts, counts > 0
        )

    def resume(self, z: Array, snapshot: Snapshot) -> Search:
        frozen = np.arange(self.units) < snapshot.found
        return self.start(z, snapshot.units)._replace(
            w=snapshot.units[min(snapshot.found, self.units - 1)],
            count=np.int32(snapshot.found),
            found=snapshot.units * frozen[:, None],
            iterations=snapshot.iterations * frozen,
            converged=snapshot.converged,
        )

    def step(self, backend: Backend, z: Array, search: Search, time: Array) -> Search:
        w, stride, converged = self.climb(backend, z, search)
        # The last unit of a complete basis has nowhere to go.
        converged = converged | (search.count == self.dims - 1)
        search = search._replace(w=w, last=stride, age=search.age + 1)
        # A unit that is not finite stays where the driver will see it.
        done = (converged | (search.age >= self.steps)) & backend.xp.isfinite(w[0])
        return backend.when(done, lambda search: self._freeze(backend, search, converged), search)

    def _freeze(self, backend: Backend, search: Search, converged: Array) -> Search:
        found, count = backend.replace(search.found, search.count, search.w), search.count + 1
        start = search.starts[backend.xp.minimum(count, self.units - 1)]
        return search._replace(
            w=backend.xp.where(count < self.units, in_complement(backend, start, found), search.w),
            last=Stride(*map(backend.xp.zeros_like, search.last)),
            age=0 * search.age,
            count=count,
            found=found,
            iterations=backend.replace(search.iterations, search.count, search.age),
            converged=backend.replace(search.converged, search.count, converged),
        )

    def view(self, backend: Backend, z: Array, search: Search) -> View:
        units = backend.replace(
            search.found, backend.xp.minimum(search.count, self.units - 1), search.w
        )
        objective = backend.gauge(lambda: mean_contrast(backend, self.contrast, z, search.w))
        return View(units, {"objective": objective, "found": search.count})

    def summary(self, backend: Backend, z: Array, search: Search) -> Summary:
        objective = mean_contrast(backend, self.contrast, z, search.found)
        return Summary(
            {"iterations": search.iterations, "converged": search.converged, "objective": objective}
        )

    @property
    def longest(self) -> int:
        return self.units * self.steps

    def share_done(self, search: Search) -> Array:
        return search.count / self.units

    def flops(self, steps: int) -> float:
        return 4.0 * self.patches * self.dims * steps


def in_complement(backend: Backend, vector: Array, found: Array) -> Array:
    """The unit vector along the part of `vector` that is orthogonal to the found units."""
    # Twice, because one pass leaves rounding errors that are large beside a small remainder.
    return normalise(backend.xp, deflate(deflate(vector, found), found))
