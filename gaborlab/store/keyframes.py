"""Vectors that move over time, as a few coarsely rounded keyframes for each."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gaborlab.common.arrays import Array, Floats, Integers
from gaborlab.common.vectors import unit_rows


@dataclass(frozen=True, eq=False)
class Keyframes:
    """F keyframes, unit by unit and in time order within a unit.

    A keyframe's direction is `carry` × the unit's previous one + `step` × `codes`. Directions and
    lengths are interpolated linearly. A unit is zero before its first keyframe and still after
    its last.
    """

    checkpoints: int
    counts: Integers
    """For each unit, how many keyframes it has: at least one."""
    times: Integers
    """F checkpoint numbers."""
    carry: Floats
    step: Floats
    lengths: Floats
    codes: Integers
    """F × M."""

    def __len__(self) -> int:
        return self.checkpoints

    def __getitem__(self, checkpoint: int) -> Floats:
        time = range(self.checkpoints)[checkpoint]
        passed = np.add.reduceat(self.times <= time, self._firsts, dtype=int)
        before = self._firsts + np.maximum(passed - 1, 0)
        after = self._firsts + np.minimum(passed, self.counts - 1)
        start, end = self.times[before].astype(int), self.times[after].astype(int)
        share = np.clip((time - start) / np.maximum(end - start, 1), 0, 1).astype(np.float32)
        direction = self._directions[before] * (1 - share[:, None])
        direction += self._directions[after] * share[:, None]
        length = (self.lengths[before] * (1 - share) + self.lengths[after] * share) * (passed > 0)
        return np.asarray(unit_rows(direction) * length[:, None], np.float32)

    @cached_property
    def _firsts(self) -> Array:
        return np.cumsum(self.counts, dtype=int) - self.counts

    @cached_property
    def _directions(self) -> Array:
        directions: Array = np.multiply(self.codes, self.step[:, None], dtype=np.float32)
        for rank in range(1, self.counts.max()):
            rows = self._firsts[self.counts > rank] + rank
            directions[rows] += self.carry[rows, None] * directions[rows - 1]
        return directions
