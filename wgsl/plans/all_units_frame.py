"""The frame of the methods that move all their units at once.

Units are the columns of `weights`, so that no product needs its right side transposed.
"""

from wgsl.plans.formulas import Formula, K, M, N, Size, ceiling
from wgsl.plans.matrices import Matrix, by_blocks, matrix, multiply, padded, product, transpose
from wgsl.plans.plan import Plan, Stage, dispatch, repeat, spread

# A Newton–Schulz step takes each singular value s to 1.5 s − 0.5 s³. Stretching s first makes small
# ones grow 2.5 times a step, and keeps large ones above 0.14, from where the landing reaches 1.
_STRETCH = 1.68
_LANDING = [(1.5, 1.5), (1.25, 1), (1, 1)]


class Frame:
    def __init__(self) -> None:
        self.plan = plan = Plan()
        self.dims, self.units = padded(plan, M), padded(plan, K)
        self.weights = matrix(plan, "weights", self.dims, self.units)
        plan.setup = [transpose(Matrix("starts", self.units, self.dims), self.weights)]
        plan.longest = plan.setting("steps")
        plan.track_progress()

    def samples(self) -> Matrix:
        return Matrix("samples", padded(self.plan, N), self.dims)

    def batch(self) -> Matrix:
        return matrix(self.plan, "batch", padded(self.plan, self.plan.setting("batch")), self.dims)

    def square(self, name: str) -> Matrix:
        return matrix(self.plan, name, self.units, self.units)

    def like_weights(self, name: str) -> Matrix:
        return matrix(self.plan, name, self.dims, self.units)

    def responses(self, name: str, samples: Matrix) -> Matrix:
        return matrix(self.plan, name, samples.rows, self.units)

    def draw(self, batch: Matrix) -> Stage:
        size, width = self.plan.setting("batch"), self.dims / 4
        return dispatch(
            "progress random draw_samples",
            spread(size * width),
            batch=batch.name,
            SEED=self.plan.setting("seed"),
            N=N,
            BATCH=size,
            WIDTH=width,
        )

    def respond(
        self, samples: Matrix, count: Formula, slopes: Matrix, curvatures: Matrix | None = None
    ) -> Stage:
        """slopes ← G′(samples · weights), and G″ summed over each four samples if asked for."""
        return (by_blocks if curvatures else multiply)(
            "objective finish_slopes",
            samples,
            self.weights,
            slopes=slopes.name,
            curvatures=curvatures.name if curvatures else self.plan.buffer("no_curvatures", 4),
            N=count,
            K=K,
            FIXED_POINT=curvatures is not None,
        )

    def for_each_unit(self, kernel: str, source: Matrix, **arguments: Size) -> Stage:
        sizes = {"M": M, "K": K, "STRIDE": self.units, "SHARE": ceiling(M, 32), **arguments}
        return dispatch(f"progress columns {kernel}", (ceiling(K, 8),), source=source.name, **sizes)

    def orthonormalise(self, stretched_steps: int) -> Stage:
        """W ← (WWᵀ)^(−1/2) W, for singular values over 2.5 ** stretched_steps apart."""
        old, new = self.weights, self.like_weights("spare")
        gram, factor = self.square("gram"), self.square("factor")
        shrink = dispatch(
            "shrink", (ceiling(gram.vectors, 256),), WIDTH=self.units / 4, STRETCH=_STRETCH
        )

        def step(old: Matrix, new: Matrix, stretch: float) -> list[Stage]:
            return [
                product(old.T, old, factor, -0.5 * stretch**3, diagonal=1.5 * stretch),
                product(old, factor, new),
            ]

        def two_steps(first: float, second: float) -> list[Stage]:
            return step(old, new, first) + step(new, old, second)

        return repeat(
            1,
            product(old.T, old, gram),
            shrink,
            product(old, factor, new),
            *step(new, old, _STRETCH),
            repeat(stretched_steps // 2 - 1, *two_steps(_STRETCH, _STRETCH)),
            *(stage for pair in _LANDING for stage in two_steps(*pair)),
        )

    def finish(self, *step: Stage, basis: Matrix | None = None) -> Plan:
        """`basis` holds the basis functions where the weights are only the filters."""
        plan = self.plan
        plan.step = [*step, dispatch("progress tick", (1,), K=K, STEPS=plan.longest)]
        shown = {"units": basis, "filters": self.weights} if basis else {"units": self.weights}
        for name, columns in shown.items():
            plan.report.append(transpose(columns, matrix(plan, name, self.units, self.dims)))
            plan.readout.append(name)
        inspect = dispatch(
            "progress inspect", (1,), K=K, WIDTH=self.dims / 4, UNIT_LENGTH=not basis
        )
        plan.report.append(inspect)
        return plan
