"""Matrix algebra as dispatches. Matrices are row-major, with both sides padded with zeros."""

from dataclasses import dataclass

from wgsl.plans.formulas import SOFTWARE, Formula, Size, at_most, ceiling, choose, clamp
from wgsl.plans.plan import Plan, Stage, dispatch, either, repeat, spread

PADDING = 8

# A large GPU runs about this many of a product's threads at once, and a few more would have to
# wait for them all. A software adapter needs few.
_THREADS_WANTED = choose(SOFTWARE, 512, 33_792)
_SHORT_SUM = 512
_SMALL_RESULT = 2**17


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
    factors = {"SCALE": scale, "KEEP": keep, "DIAGONAL": diagonal}
    return multiply("finish_linear", left, right, result=result.name, **factors)


def long_product(
    plan: Plan, left: Matrix, right: Matrix, result: Matrix, scale: Size = 1, keep: Size = 0
) -> Stage:
    """The same for a sum over samples. A long one is cut into slices, to occupy more threads."""
    wanted = _THREADS_WANTED * 16 // result.vectors
    count = plan.size(f"{result.name}_slices", clamp(wanted, 1, ceiling(right.rows, 32)))
    parts = matrix(plan, f"{result.name}_parts", count * result.rows, result.columns)
    return either(
        (1 - SOFTWARE) * at_most(right.rows, _SHORT_SUM),
        product(left, right, result, scale, keep),
        repeat(1, sliced_product(left, right, parts, count), add_up(parts, result, scale, keep)),
    )


def sliced_product(left: Matrix, right: Matrix, parts: Matrix, slices: Size) -> Stage:
    """The product's sum in equal slices, which are stacked in `parts`."""
    factors = {"SCALE": 1, "KEEP": 0, "DIAGONAL": 0}
    return by_blocks("finish_linear", left, right, slices, result=parts.name, **factors)


def multiply(ending: str, left: Matrix, right: Matrix, /, **arguments: Size | str) -> Stage:
    """A product, finished by the kernels that `ending` names."""
    small = dispatch(
        f"product product_small {ending}",
        (ceiling(right.columns, 32), left.rows / 8),
        left.rows * right.rows * right.columns,
        SHARERS=clamp(ceiling(right.rows, 16), 4, 16),
        **_operands(left, right) | arguments,
    )
    is_small = (1 - SOFTWARE) * at_most(left.rows * right.columns, _SMALL_RESULT)
    return either(is_small, small, by_blocks(ending, left, right, **arguments))


def by_blocks(
    ending: str, left: Matrix, right: Matrix, slices: Size = 1, /, **arguments: Size | str
) -> Stage:
    """The same, by a kernel that suits large products and finishes four rows at once."""
    threads, tiles = (
        dispatch(
            f"piece product {kernel} {ending}",
            (ceiling(right.columns, 64), ceiling(left.rows, 64), slices),
            left.rows * right.rows * right.columns,
            SLICE=4 * ceiling(right.rows, 16 * slices),
            **_operands(left, right) | arguments,
        )
        for kernel in ("product_threads", "product_tiles")
    )
    return either(SOFTWARE, threads, tiles)


def _operands(left: Matrix, right: Matrix) -> dict[str, Size | str]:
    return {
        "left": left.name,
        "right": right.name,
        "HEIGHT": left.rows / 4,
        "WIDTH": right.columns / 4,
        "DEPTH": right.rows / 4,
        "TRANSPOSED": left.transposed,
    }


def add_up(parts: Matrix, result: Matrix, scale: Size = 1, keep: Size = 0) -> Stage:
    """result ← scale · Σ parts + keep · result, where the parts are stacked."""
    return dispatch(
        "sum",
        spread(result.vectors),
        parts=parts.name,
        result=result.name,
        LENGTH=result.vectors,
        TOTAL=parts.vectors,
        AT_ONCE=clamp(ceiling(parts.rows, result.rows), 1, 16),
        SCALE=scale,
        KEEP=keep,
    )


def add_rows(plan: Plan, rows: Matrix, result: Matrix, scale: Size) -> Stage:
    """The same for many parts of one row each, in two rounds so as to occupy more threads."""
    shares = matrix(plan, f"{result.name}_shares", 128, result.columns)
    return repeat(1, add_up(rows, shares), add_up(shares, result, scale))


def transpose(source: Matrix, result: Matrix) -> Stage:
    return dispatch(
        "transpose",
        spread(source.rows * source.columns),
        source=source.name,
        result=result.name,
        ROWS=source.rows,
        COLUMNS=source.columns,
    )
