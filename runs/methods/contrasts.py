"""The objectives that have names. Each is signed so that a sparse direction is a maximum."""

NAMED = {
    "logcosh": "-log(cosh(u))",
    "kurtosis": "u^4/4",
    "gauss": "exp(-u^2/2)",
    "abs3": "abs(u)^3/3",
}
