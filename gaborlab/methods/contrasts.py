"""The objectives that have names. Each is largest on heavy-tailed projections."""

NAMED = {
    "logcosh": "-log(cosh(u))",
    "kurtosis": "u^4/4",
    "gauss": "exp(-u^2/2)",
    "abs3": "abs(u)^3/3",
}
