"""Runs methods as compiled loops on whatever device JAX finds."""

import dataclasses
import os
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from runs.arrays import Array
from runs.backends.base import Backend, Program, S, Sums
from wgsl import compile_objective

GPU_OPTIONS: dict[str, Any] = {}
UNROLL = 1
SELECT = False
HALF = True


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
        self._device = jax.devices()[0]
        self._on_gpu = self._device.platform == "gpu"

    def patch_mean(self, sums: Sums, *arrays: Array, slow: bool = False) -> tuple[Array, ...]:
        with jax.default_matmul_precision("tensorfloat32"):
            totals = sums(*(array.astype(jnp.float32) for array in arrays))
        return tuple(total / len(arrays[0]) for total in totals)

    def evaluate(self, expression: str | _OneOf, u: Array, *orders: int) -> tuple[Array, ...]:
        if isinstance(expression, str):
            return compile_objective(expression).evaluator(jnp, *orders)(u)
        options = [self.evaluate(text, u, *orders) for text in expression.expressions]
        by_order = zip(*options, strict=True)
        return tuple(jax.lax.select_n(expression.chosen, *values) for values in by_order)

    def repeat(self, times: int, body: Callable[[Array, S], S], state: S) -> S:
        result: S = jax.lax.fori_loop(0, times, body, state, unroll=max(1, min(times, UNROLL)))
        return result

    def repeat_while(self, unfinished: Callable[[S], Array], body: Callable[[S], S], state: S) -> S:
        return jax.lax.while_loop(unfinished, body, state)

    def when(self, condition: Array, change: Callable[[S], S], state: S) -> S:
        if SELECT:
            return jax.tree.map(lambda a, b: jnp.where(condition, a, b), change(state), state)
        result: S = jax.lax.cond(condition, change, lambda same: same, state)
        return result

    def replace(self, array: Array, index: Array, value: Array) -> Array:
        return array.at[index].set(value)

    def hardware(self) -> str:
        return str(self._device.device_kind) if self._on_gpu else "CPU, through XLA"

    def session(self) -> AbstractContextManager[object]:
        # NVIDIA's default rounds the inputs of every product, which would ruin orthonormality.
        precision: AbstractContextManager[object] = jax.default_matmul_precision("highest")
        return precision

    def load(self, data: Any, compact: bool) -> Any:
        loaded = jax.device_put(data)
        return loaded.astype(jnp.float16) if compact and self._on_gpu and HALF else loaded

    def stack(self, states: Sequence[Any]) -> Any:
        return jax.device_put(jax.tree.map(lambda *leaves: np.stack(leaves), *states))

    def unstack(self, stacked: Any, count: int) -> list[Any]:
        leaves, structure = jax.tree.flatten(jax.device_get(stacked))
        return [structure.unflatten(leaf[run] for leaf in leaves) for run in range(count)]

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

        return jax.jit(run_stack, compiler_options=GPU_OPTIONS if self._on_gpu else None)
