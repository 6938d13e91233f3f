"""Runs methods as compiled loops on whatever device JAX finds."""

import dataclasses
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from gaborlab.backends.base import Backend, Program, Refinement, S, Sums, Unsupported
from gaborlab.backends.pallas_kernels import ROWS, WIDEST, Kernels, padded
from gaborlab.common.arrays import Array
from wgsl import compile_objective

# Whole loops and their branches run as one CUDA graph, with no word from the host between steps.
_AS_GRAPH = {
    "xla_gpu_enable_command_buffer": "FUSION,CUBLAS,CUBLASLT,CUSTOM_CALL,CONDITIONAL,WHILE",
    "xla_gpu_graph_min_graph_size": 1,
}
# Searching for the best product kernels takes longer than most runs do.
_UNTUNED = {"xla_gpu_enable_triton_gemm": False, "xla_gpu_autotune_level": 0}

# Newton–Schulz steps from rows that are stretched by these bring singular values from ⅛ up to 1.
_STRETCHES = (1.622, 1.469, 1.225, 1.042, 1, 1)

_BLOCK_COUNTS = range(128, 63, -1)
_FEWEST_ROWS_TO_SPLIT = 4096
_MOST_UNROLLED = 25


class _OneOf(NamedTuple):
    """The objective of one run in a stack whose objectives differ."""

    expressions: tuple[str, ...]
    chosen: Array


class JaxBackend(Backend):
    name = "jax"
    xp = jnp

    def __init__(self) -> None:
        # By default JAX claims most of the GPU's memory, and a second worker would find none.
        os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
        try:
            self._device = jax.devices()[0]
        except RuntimeError as error:
            raise Unsupported(f"it cannot open its device: {str(error).splitlines()[0]}") from None
        self.on_gpu = self._device.platform == "gpu"
        # Triton needs the matrix units of an NVIDIA GPU from 2020 or later.
        capability = getattr(self._device, "compute_capability", "") if self.on_gpu else ""
        suits = re.fullmatch(r"\d+\.\d+", capability) and float(capability) >= 8
        self._kernels = Kernels(self._device.core_count) if suits else None

    def patch_mean(self, sums: Sums, *arrays: Array, slow: bool = False) -> tuple[Array, ...]:
        count, arrays = len(arrays[0]), tuple(array.astype(jnp.float32) for array in arrays)
        with jax.default_matmul_precision("tensorfloat32"):
            whole = slow or count < _FEWEST_ROWS_TO_SPLIT
            totals = sums(*arrays) if whole else _sum_in_blocks(sums, arrays)
        return tuple(total / count for total in totals)

    def evaluate(self, expression: str | _OneOf, u: Array, *orders: int) -> tuple[Array, ...]:
        if isinstance(expression, str):
            return compile_objective(expression).evaluator(jnp, *orders)(u)
        options = [self.evaluate(text, u, *orders) for text in expression.expressions]
        by_order = zip(*options, strict=True)
        return tuple(jax.lax.select_n(expression.chosen, *values) for values in by_order)

    def response_means(
        self,
        expression: str,
        w: Array,
        z: Array,
        *orders: int,
        target: Array | None = None,
        gate: tuple[Array, Array] | None = None,
    ) -> tuple[Array, ...]:
        if not (self._kernels and w.ndim == 2 and len(z) >= ROWS and z.shape[1] <= WIDEST):
            return super().response_means(expression, w, z, *orders, target=target, gate=gate)
        respond = compile_objective(expression).evaluator(jnp, *orders)
        return tuple(s / len(z) for s in self._kernels.response_sums(respond, w, z, target, gate))

    def orthonormalise(self, rows: Array) -> Array:
        if not (kernels := self._kernels) or rows.shape[1] > WIDEST:
            return super().orthonormalise(rows)

        count, dims = rows.shape

        def refine(state: Refinement, stretches: Sequence[Array] = (1, 1)) -> Refinement:
            """Several steps at once, since a loop's test costs as much as one of them."""
            moved = state.matrices
            for stretch in stretches:
                gram = kernels.gram(moved)
                moved = kernels.newton_schulz(moved, gram, stretch)
            error = jnp.linalg.norm(gram[:count, :count] - jnp.eye(count))
            return Refinement(moved, error, state.steps + len(stretches))

        # The largest absolute row sum bounds the eigenvalues.
        gram = kernels.gram(rows := padded(rows))
        first = _STRETCHES[0] / jnp.sqrt(jnp.abs(gram).sum(axis=1).max())
        state = Refinement(kernels.newton_schulz(rows, gram, first), jnp.inf, 1)
        state = self.repeat_while(Refinement.is_unfinished, refine, refine(state, _STRETCHES[1:]))
        return jnp.where(state.has_converged(), state.matrices[:count, :dims], jnp.nan)

    def repeat(self, times: int, body: Callable[[Array, S], S], state: S) -> S:
        unroll = min(_MOST_UNROLLED, max(1, times // 8))
        result: S = jax.lax.fori_loop(0, times, body, state, unroll=unroll)
        return result

    def repeat_while(self, unfinished: Callable[[S], Array], body: Callable[[S], S], state: S) -> S:
        return jax.lax.while_loop(unfinished, body, state)

    def when(self, condition: Array, change: Callable[[S], S], state: S) -> S:
        result: S = jax.lax.cond(condition, change, lambda same: same, state)
        return result

    def replace(self, array: Array, index: Array, value: Array) -> Array:
        return array.at[index].set(value)

    def hardware(self) -> str:
        return str(self._device.device_kind) if self.on_gpu else "CPU, through XLA"

    @contextmanager
    def session(self) -> Iterator[None]:
        try:
            # NVIDIA's default rounds the inputs of every product, which would ruin orthonormality.
            with jax.default_matmul_precision("highest"):
                yield
        except jax.errors.JaxRuntimeError as error:
            if "RESOURCE_EXHAUSTED" not in str(error):
                raise
            raise Unsupported("the GPU ran out of memory. Lower patches, units or batch") from None

    def load(self, data: Any, methods: Sequence[Any]) -> Any:
        light = methods[0].reads_more_than_it_computes and len(methods) == 1
        narrow = self._kernels if methods[0].is_fused else light and self.on_gpu
        loaded = jax.device_put(data)
        return loaded.astype(jnp.float16) if narrow else loaded

    def stack(self, states: Sequence[Any]) -> Any:
        return jax.device_put(jax.tree.map(lambda *leaves: np.stack(leaves), *states))

    def unstack(self, stacked: Any, count: int) -> list[Any]:
        leaves, structure = jax.tree.flatten(jax.device_get(stacked))
        return [jax.tree.unflatten(structure, [x[run] for x in leaves]) for run in range(count)]

    def compile(self, program: Program, methods: Sequence[Any]) -> Program:
        first = methods[0]
        by_knob = {knob: [getattr(method, knob) for method in methods] for knob in vars(first)}
        varied = {knob: values for knob, values in by_knob.items() if len(set(values)) > 1}
        expressions = tuple(dict.fromkeys(varied.get("contrast", ())))
        if expressions:
            varied["contrast"] = [expressions.index(text) for text in varied["contrast"]]

        def run_stack(data: Any, states: Any, *numbers: Array) -> Any:
            def run_one(knobs: dict[str, Any], state: Any) -> Any:
                if expressions:
                    knobs = knobs | {"contrast": _OneOf(expressions, knobs["contrast"])}
                return program(dataclasses.replace(first, **knobs), data, state, *numbers)

            if len(methods) > 1:
                knobs = {knob: jnp.array(values) for knob, values in varied.items()}
                return jax.vmap(run_one)(knobs, states)
            # Mapping over one run would turn each of its branches into both.
            result = run_one({}, jax.tree.map(lambda leaf: leaf[0], states))
            return jax.tree.map(lambda leaf: jnp.expand_dims(leaf, 0), result)

        options = _AS_GRAPH if first.has_many_small_products else _AS_GRAPH | _UNTUNED
        return jax.jit(run_stack, compiler_options=options if self.on_gpu else None)


def _sum_in_blocks(sums: Sums, arrays: tuple[Array, ...]) -> tuple[Array, ...]:
    """One long product with a small result leaves most of a GPU idle; many short ones fill it."""
    count = len(arrays[0])
    blocks = min(_BLOCK_COUNTS, key=lambda blocks: count % blocks)
    split = count - count % blocks
    parts = jax.vmap(sums)(*(a[:split].reshape(blocks, -1, *a.shape[1:]) for a in arrays))
    totals = tuple(part.sum(axis=0) for part in parts)
    if split == count:
        return totals
    return tuple(map(jnp.add, totals, sums(*(array[split:] for array in arrays))))
