"""The plan that measures units on z."""

from wgsl.plans.formulas import K, M, N
from wgsl.plans.matrices import Matrix, matrix, padded, product, transpose
from wgsl.plans.plan import Plan


def project() -> Plan:
    """A step leaves N × K `projections` on the rows of `starts`. A report reads them as K × N."""
    plan = Plan()
    samples = Matrix("samples", padded(plan, N), padded(plan, M))
    starts = Matrix("starts", padded(plan, K), samples.columns)
    weights = matrix(plan, "weights", starts.columns, starts.rows)
    projections = matrix(plan, "projections", samples.rows, starts.rows)
    by_unit = matrix(plan, "by_unit", starts.rows, samples.rows)
    plan.setup = [transpose(starts, weights)]
    plan.step = [product(samples, weights, projections)]
    plan.report = [transpose(projections, by_unit)]
    plan.readout = [by_unit.name]
    return plan
