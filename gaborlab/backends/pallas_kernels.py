"""Fused kernels for NVIDIA's matrix units. Products read 16 bits, and sums keep 32."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import jax
import jax.numpy as jnp
from jax.experimental import pallas
from jax.experimental.pallas import triton

from gaborlab.common.arrays import Array

WIDEST = 256
"""More columns than this would not stay in a thread block's registers."""
ROWS = 64

_NARROWEST = 16
_BLOCKS_FOR_EACH_CORE = 2
_NEAR_THE_TOP_OF_16_BITS = 2.0**14


@dataclass(frozen=True)
class Kernels:
    cores: int
    interpret: bool = False

    def response_sums(
        self,
        respond: Callable[[Array], tuple[Array, ...]],
        w: Array,
        z: Array,
        target: Array | None,
        gate: tuple[Array, Array] | None,
    ) -> tuple[Array, ...]:
        """As `Backend.response_means`, not yet divided. The responses never leave the registers."""
        count, units = len(z), _NARROWEST if len(w) <= _NARROWEST else 64
        width = (z if target is None else target).shape[1]
        blocks = pallas.cdiv(len(w), units)
        tiles = pallas.cdiv(count, ROWS * max(1, _BLOCKS_FOR_EACH_CORE * self.cores // blocks))
        groups = pallas.cdiv(count, ROWS * tiles)
        others = len(jax.eval_shape(respond, w)) - 1
        inputs = {"w": _halves(w, units), "z": _halves(z)}
        if target is not None:
            inputs["target"] = _halves(target)
        if gate:
            gains = jnp.maximum(jnp.abs(gate[0]).max(axis=1, keepdims=True), 1e-30)
            inputs |= {"outputs": _halves(gate[0] / gains, units), "residual": _halves(gate[1])}
        pieces = _pieces(inputs.get("target", inputs["z"]))

        def kernel(refs: dict[str, Any], weighted: Any, *plain: Any) -> None:
            first, group = pallas.program_id(0) * units, pallas.program_id(1)
            mine = _load(refs["w"], first, units)
            outputs = gate and _load(refs["outputs"], first, units)

            def add_tile(tile: Array, sums: Any) -> Any:
                totals, peak, rest = sums
                # The last tile is moved back to fit, and must not count its overlap again.
                row = (group * tiles + tile) * ROWS
                start = jnp.minimum(row, count - ROWS)
                is_new = (start + jnp.arange(ROWS) >= row)[None]
                rows = _load(refs["z"], start, ROWS)
                first_order, *higher = (jnp.where(is_new, g, 0) for g in respond(_dots(mine, rows)))
                if outputs:
                    first_order *= _dots(outputs, _load(refs["residual"], start, ROWS))
                # G′ may have any size, so each unit's sums are kept relative to its largest yet.
                new_peak = jnp.maximum(peak, jnp.abs(first_order).max(axis=1))
                scaled = first_order * (_NEAR_THE_TOP_OF_16_BITS / new_peak)[:, None]
                onto = rows if target is None else _load(refs["target"], start, ROWS)
                totals = [
                    total * (peak / new_peak)[:, None] + _dot(scaled.astype(jnp.float16), part)
                    for total, part in zip(totals, onto, strict=True)
                ]
                return (
                    totals,
                    new_peak,
                    [s + g.sum(axis=1) for s, g in zip(rest, higher, strict=True)],
                )

            zeros = jnp.zeros(units)
            empty = [jnp.zeros((units, piece.size)) for piece in pieces]
            totals, peak, rest = jax.lax.fori_loop(
                0, tiles, add_tile, (empty, zeros + 1e-30, [zeros] * others)
            )
            scale = (peak / _NEAR_THE_TOP_OF_16_BITS)[:, None]
            for piece, total in zip(pieces, totals, strict=True):
                weighted[group, pallas.ds(first, units), piece] = total * scale
            for ref, total in zip(plain, rest, strict=True):
                ref[group, pallas.ds(first, units)] = total

        each = (groups, blocks * units)
        shapes = [(*each, sum(piece.size for piece in pieces)), *[each] * others]
        weighted, *plain = self._call(kernel, (blocks, groups), shapes, warps=4, stages=3)(inputs)
        weighted = weighted.sum(axis=0)[: len(w), :width]
        plain = [sums.sum(axis=0)[: len(w), None] for sums in plain]
        return weighted * gains if gate else weighted, *plain

    def gram(self, rows: Array) -> Array:
        """Of padded rows. Each value is read as two 16-bit numbers, since every digit counts."""

        def kernel(source: Any, result: Any) -> None:
            firsts = [pallas.program_id(axis) * _NARROWEST for axis in (0, 1)]
            (high, low), (other, remainder) = (
                _split(_load(source, at, _NARROWEST)) for at in firsts
            )
            tile = tuple(pallas.ds(first, _NARROWEST) for first in firsts)
            result[tile] = _dots(high, other) + _dots(high, remainder) + _dots(low, other)

        grid, shape = (len(rows) // _NARROWEST,) * 2, (len(rows),) * 2
        return self._call(kernel, grid, [shape], warps=2, stages=1)(rows)[0]

    def newton_schulz(self, rows: Array, gram: Array, stretch: Array) -> Array:
        """One step from `stretch` times the rows. Only the correction is rounded to 16 bits."""

        def kernel(source: Any, gram: Any, stretch: Any, result: Any) -> None:
            first = pallas.program_id(0) * _NARROWEST
            mine = pallas.ds(first, _NARROWEST)
            columns = pallas.ds(pallas.program_id(1) * _NARROWEST, _NARROWEST)
            own, scale = first + jnp.arange(_NARROWEST)[:, None], stretch[0]
            moved = scale * source[mine, columns]
            for others in _pieces(gram):
                identity = jnp.where(own == others.start + jnp.arange(others.size), 1.0, 0.0)
                lack = (0.5 * (identity - scale * scale * gram[mine, others])).astype(jnp.float16)
                moved += _dot(lack, (scale * source[others, columns]).astype(jnp.float16))
            result[mine, columns] = moved

        grid = tuple(side // _NARROWEST for side in rows.shape)
        call = self._call(kernel, grid, [rows.shape], warps=2, stages=1)
        return call(rows, gram, jnp.full(1, stretch, jnp.float32))[0]

    def _call(
        self,
        kernel: Callable[..., None],
        grid: tuple[int, ...],
        shapes: list[Any],
        warps: int,
        stages: int,
    ) -> Any:
        return pallas.pallas_call(
            kernel,
            grid=grid,
            out_shape=[jax.ShapeDtypeStruct(shape, jnp.float32) for shape in shapes],  # type: ignore[no-untyped-call]
            compiler_params=triton.CompilerParams(num_warps=warps, num_stages=stages),
            interpret=self.interpret,
        )


def padded(matrix: Array, rows: int = _NARROWEST) -> Array:
    """With zeros, to whole blocks of so many rows, and to columns that the matrix units take."""
    return jnp.pad(matrix, [(0, -len(matrix) % rows), (0, -matrix.shape[1] % _NARROWEST)])


def _halves(matrix: Array, rows: int = 1) -> Array:
    return padded(matrix.astype(jnp.float16), rows)


def _split(parts: list[Array]) -> tuple[list[Array], list[Array]]:
    high = [part.astype(jnp.float16) for part in parts]
    return high, [(x - y).astype(jnp.float16) for x, y in zip(parts, high, strict=True)]


def _pieces(matrix: Any) -> list[Any]:
    """Its columns as slices whose lengths are powers of two, which is all that Triton loads."""
    width = matrix.shape[1]
    sizes = [2**bit for bit in reversed(range(width.bit_length())) if width & 2**bit]
    return [pallas.ds(sum(sizes[:index]), size) for index, size in enumerate(sizes)]


def _load(ref: Any, first: Array, rows: int) -> list[Array]:
    return [ref[pallas.ds(first, rows), piece] for piece in _pieces(ref)]


def _dot(left: Array, right: Array) -> Array:
    return jnp.dot(left, right, precision="default", preferred_element_type=jnp.float32)


def _dots(left: list[Array], right: list[Array]) -> Array:
    """Each row of one matrix with each of another."""
    first, *rest = (_dot(a, b.T) for a, b in zip(left, right, strict=True))
    return sum(rest, first)
