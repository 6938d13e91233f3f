"""From samples to a model's responses, and back."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from gaborlab.backends import open_backend
from gaborlab.common.arrays import Floats
from gaborlab.common.refusal import Refusal
from gaborlab.common.threads import threads_for_short_calls
from gaborlab.data.samples import as_numbers, as_samples
from gaborlab.data.whitening import Space
from gaborlab.methods.base import Method, Role
from gaborlab.methods.knobs import knobs_of

_ROWS_AT_ONCE = 500
# Units that differ by less than this are one direction, found twice.
_REPEATED = 1e-6


@dataclass(frozen=True, eq=False)
class Coder:
    method: Method[Any] | None
    """None where the responses are known to be linear, though the method is not at hand."""
    space: Space
    units: Floats
    """K × M, in that space, as are the filters and the outputs."""
    filters: Floats
    outputs: Floats | None
    patch_shape: tuple[int, ...] | None

    def encode(self, samples: object, knobs: Mapping[str, object]) -> Floats:
        rows = _rows(samples, "X", len(self.space.mean), self.patch_shape)
        return self._with(knobs).responses(self.space.project(rows))

    def responses(self, z: Floats, threads: int | None = None) -> Floats:
        """To samples that are already in the space."""
        method = self.method
        if method is None or method.is_linear():
            return z @ self.filters.T
        backend = open_backend("numpy", threads=1)
        blocks = np.split(z, range(_ROWS_AT_ONCE, len(z), _ROWS_AT_ONCE))

        def encode(block: Floats) -> Floats:
            with np.errstate(all="ignore"):
                return np.asarray(method.encode(backend, block, self.filters), np.float32)

        with backend.session(), ThreadPoolExecutor(threads or threads_for_short_calls()) as pool:
            return np.concatenate(list(pool.map(encode, blocks)))

    def decode(self, codes: object) -> Floats:
        rows = _rows(codes, "codes", len(self.units))
        samples: Floats = rows @ self._synthesis + self.space.mean
        return samples

    @cached_property
    def _synthesis(self) -> Floats:
        """K × D: what a response of one adds to a sample."""
        if self.outputs is not None:
            return self.space.basis_functions(self.outputs)
        if self.method and self.method.role is Role.NONLINEARITY:
            raise Refusal(
                f"This {self.method.name} run has no output weights, so its responses cannot be "
                "turned back into samples. agf-residual and agf-iterated learn them."
            )
        basis = self.space.basis_functions(self.units)
        if self.method and not self.method.is_linear():
            return basis
        # Units that are not orthogonal answer to each other's basis functions too.
        overlaps = basis.astype(np.float64) @ self.space.filters(self.filters).T
        return np.asarray(np.linalg.pinv(overlaps, _REPEATED) @ basis, np.float32)

    def _with(self, given: Mapping[str, object]) -> "Coder":
        if not given:
            return self
        allowed = self.method.encoding_knobs if self.method else ()
        if not self.method or not given.keys() <= set(allowed):
            takes = f"only {', '.join(allowed)}" if allowed else "no knobs"
            raise Refusal(f"This model's transform takes {takes}, not {', '.join(given)}.")
        knobs = {knob.name: knob for knob in knobs_of(self.method)}
        values: dict[str, Any] = {name: knobs[name].read(value) for name, value in given.items()}
        return replace(self, method=replace(self.method, **values))


def _rows(data: object, name: str, length: int, shape: tuple[int, ...] | None = None) -> Floats:
    array = as_numbers(data, name)
    is_tiles = array.shape[1:] == shape
    if not is_tiles and array.shape[1:] != (length,):
        hint = f" For a single one, pass {name}[None]." * (array.shape in [(length,), shape])
        raise Refusal(f"{name} must be rows of {length} values, not of shape {array.shape}.{hint}")
    return as_samples(array.reshape(len(array), length), name)
