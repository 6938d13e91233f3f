"""Text in, objective out: the compiler's stages in order."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

from wgsl import checks
from wgsl.algebra import unscaled
from wgsl.derivative import Break, find_breaks, first_derivative, second_derivative, smooth_slope
from wgsl.emit import javascript_source, wgsl_source
from wgsl.errors import ObjectiveError
from wgsl.evaluation import ArrayFunction, array_function, run
from wgsl.mathml import typeset
from wgsl.parser import parse
from wgsl.program import Program, lower
from wgsl.reader import Reader
from wgsl.stable import stable
from wgsl.tree import Node, constant

HEADING = 3
"""In place of an order: G′ less any constant factor, which then cannot even change its rounding."""

# Any sample of whitened patches has projections this large.
_ALWAYS_REACHED = 4.0
_MOST_FIXES = 6

_FLAT = (
    "G is at most quadratic, so it is flat on whitened data: every direction has mean 0 and "
    "variance 1, and so the same E[G]. Only unwhitened data can tell directions apart."
)


@dataclass(frozen=True)
class Objective:
    """G with its first two derivatives. An `order` of 0, 1 or 2 means G, G′ or G″."""

    text: str
    warnings: tuple[str, ...] = field(compare=False)
    is_flat: bool = field(compare=False, repr=False)
    """Whether E[G] is the same in every direction of whitened data."""
    mathml: str = field(compare=False, repr=False)
    parameters: dict[str, float] = field(compare=False, repr=False)
    """The values that follow `where`."""
    breaks: tuple[Break, ...] = field(compare=False, repr=False)
    """Where G′ jumps or has a cusp."""
    _orders: tuple[Node, ...] = field(compare=False, repr=False)

    @cached_property
    def wgsl(self) -> str:
        """Defines `fn G(u: f32) -> f32`, `dG` and `ddG`, and helpers named `objective_…`."""
        return wgsl_source(self.programs)

    @cached_property
    def javascript(self) -> str:
        """An expression whose value is an object with `G`, `dG` and `ddG`."""
        return javascript_source(self.programs)

    def evaluator(self, xp: Any, *orders: int) -> ArrayFunction:
        """A function from a float array of `xp` (NumPy or JAX) to a new one for each order."""
        return array_function(lower(*(self._orders[order] for order in orders)), xp)

    def evaluate(self, u: float, order: int = 0) -> float:
        return run(self.programs[order], [float(u)])[0][0]

    @cached_property
    def programs(self) -> list[Program]:
        return [lower(order) for order in self._orders]

    def __reduce__(self) -> tuple[Callable[[str], "Objective"], tuple[str]]:
        return compile_objective, (self.text,)


@lru_cache(maxsize=256)
def compile_objective(text: str) -> Objective:
    """Compiles an expression in u, such as "-log(cosh(u))", or raises `ObjectiveError`.

    Its evaluator gives the derivatives of the orders that are asked for, each in the shape of u.

    >>> gaborlab.compile_objective("u^3").evaluator(np, 0, 1)(np.array([1.0, 2.0]))
    (array([1., 8.]), array([ 3., 12.]))
    """
    try:
        return _compile(text)
    except ObjectiveError as error:
        raise ObjectiveError(error.message, error.span, _working(error.suggestion)) from None


def _working(suggestion: str | None) -> str | None:
    """The suggestion with its other mistakes fixed too, or None if it cannot be made to compile."""
    for _ in range(_MOST_FIXES):
        if suggestion is None:
            break
        try:
            _compile(suggestion)
        except ObjectiveError as error:
            suggestion = error.suggestion
        else:
            return suggestion
    return None


def _compile(text: str) -> Objective:
    syntax, definitions = parse(text)
    reader = Reader(text)
    try:
        g = stable(reader.read(syntax))
        dg = first_derivative(g)
        slope = smooth_slope(dg)
        breaks = find_breaks(dg, slope)
        bumps = [
            (constant(centre), constant(reach) if reach else None, constant(area))
            for centre, reach, area in breaks
        ]
        ddg = second_derivative(slope, bumps)
    except OverflowError:
        message = "A constant in G or its derivatives is too large for float32."
        raise ObjectiveError(message, syntax.span) from None
    if g.is_constant:
        raise ObjectiveError(
            "This does not depend on u, so there is nothing to climb.", syntax.span
        )

    warnings = []
    if (place := checks.overflow(g, dg, ddg)) is not None:
        message = f"G or a derivative overflows float32 at u = {place:g}"
        if abs(place) <= _ALWAYS_REACHED:
            raise ObjectiveError(f"{message}, which the data always reach.", syntax.span)
        warnings.append(f"{message}. A run diverges if any patch projects that far.")
    if checks.is_zero(dg):
        message = "G′ is 0 wherever the data lie, so there is nothing to climb."
        hint = " An indicator such as [u > 0] pushes at its edge; sign does not."
        raise ObjectiveError(message + hint * ("sign" in text.lower()), syntax.span)
    if (place := checks.pole(g, reader.singular_points)) is not None:
        where = checks.rounded(place)
        warnings.append(f"G is unbounded at u = {where}: the few patches near it will dominate.")
    if is_flat := checks.is_quadratic(g):
        warnings.append(_FLAT)
    parameters = {name: reader.read(value).value for name, value in definitions.items()}
    mathml = typeset(syntax)
    orders = (g, dg, ddg, unscaled(dg))
    return Objective(text.strip(), tuple(warnings), is_flat, mathml, parameters, breaks, orders)
