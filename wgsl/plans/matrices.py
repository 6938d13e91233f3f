"""Matrix algebra as dispatches. Matrices are row-major, with both sides padded with zeros."""

from dataclasses import dataclass

from wgsl.plans.formulas import SOFTWARE, Formula, Size, ceiling, choose, clamp
from wgsl.plans.plan import Plan, Stage, dispatch, repeat, spread

PADDING = 8

# A large GPU is busy with about this many threads. A software adapter needs few.
_THREADS_WANTED = choose(SOFTWARE, 512, 65_536)


@dataclass(frozen=True)
class Matrix:
    name: str
    rows: Size
    columns: Size
    transposed: bool = False
    """Whether, on the left of a product, it stands for the transpose of what is stored."""

    @property
    def T(self) -> "Matrix":
        return Matrix(self.name, self.columns, self.rows, not self.transposed)

    @property
    def vectors(self) -> Size:
        """Its length in vec4f."""
        return self.rows * self.columns / 4


def padded(plan: Plan, size: Formula) -> Formula:
    return plan.size(f"padded_{size.data}", ceiling(size, PADDING) * PADDING)


def matrix(plan: Plan, name: str, rows: Size, columns: Size) -> Matrix:
    return Matrix(plan.buffer(name, rows * columns), rows, columns)


def product(
    left: Matrix,
    right: Matrix,
    result: Matrix,
    scale: Size = 1,
    keep: Size = 0,
    diagonal: Size = 0,
) -> Stage:
    """result ← scale · left · right + keep · result + diagonal · I."""
    ending = {"SCALE": scale, "KEEP": keep, "DIAGONAL": diagonal}
    return multiply("product finish_linear", left, right, result=result.name, **ending)


def long_product(
    plan: Plan, left: Matrix, right: Matrix, result: Matrix, scale: Size = 1, keep: Size = 0
) -> Stage:
    """The same for a sum over many samples, which is cut into slices to occupy more threads."""
    wanted = _THREADS_WANTED * 16 // result.vectors
    count = plan.size(f"{result.name}_slices", clamp(wanted, 1, ceiling(right.rows, 64)))
    parts = matrix(plan, f"{result.name}_parts", count * result.rows, result.columns)
    ending: dict[str, Size] = {"SCALE": 1, "KEEP": 0, "DIAGONAL": 0}
    return repeat(
        1,
        multiply("product finish_linear", left, right, count, result=parts.name, **ending),
        add_up(parts, result, scale, keep),
    )


def multiply(
    kernels: str, left: Matrix, right: Matrix, slices: Size = 1, /, **ending: Size | str
) -> Stage:
    """A product with the ending that `kernels` names."""
    enough = _THREADS_WANTED / 4
    quarters = enough <= left.rows * right.columns * slices / 64
    side = 32 + 32 * quarters
    return dispatch(
        kernels,
        (ceiling(right.columns, side), ceiling(left.rows, side), slices),
        left=left.name,
        right=right.name,
        HEIGHT=left.rows / 4,
        WIDTH=right.columns / 4,
        DEPTH=right.rows / 4,
        TRANSPOSED=left.transposed,
        QUARTERS=quarters,
        SLICE=ceiling(right.rows / 4, slices),
        **ending,
    )


def add_up(parts: Matrix, result: Matrix, scale: Size = 1, keep: Size = 0) -> Stage:
    """result ← scale · Σ parts + keep · result, where the parts are stacked."""
    return dispatch(
        "sum",
        spread(result.vectors),
        parts=parts.name,
        result=result.name,
        LENGTH=result.vectors,
        TOTAL=parts.vectors,
        SCALE=scale,
        KEEP=keep,
    )


def transpose(source: Matrix, result: Matrix, run: int = 1) -> Stage:
    """`run` neighbouring values of a row move together, as one entry."""
    return dispatch(
        "transpose",
        spread(source.rows * source.columns / run),
        source=source.name,
        result=result.name,
        ROWS=source.rows,
        COLUMNS=source.columns / run,
        RUN=run,
    )
