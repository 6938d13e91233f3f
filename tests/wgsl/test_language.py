"""What people type and paste, and what they are told when it is wrong."""

import re
from xml.etree import ElementTree

import pytest

from wgsl import ObjectiveError, compile_objective
from wgsl.grammar import MAX_NESTING
from wgsl.tokens import MAX_LENGTH

SPELLINGS = {
    "-log(cosh(u))": [
        "−ln(cosh(u))",
        "–LOG(COSH(U))",
        "-log cosh u",
        "-logcosh(u)",
        "-Log[Cosh[u]]",
        r"$-\log\cosh\left(u\right)$",
        "G(u) = -math.log(np.cosh(u))",
        "lambda u: -jnp.log(jnp.cosh(u))",
        '"-log(cosh(u))"',
        "“-log(cosh(u))”",
        "-log(cosh(u)).",
        "\ufeff-log(cosh(u))\r\n",
        "-\u00a0log\u2061(cosh(𝑢))\u200b",
        "－ｌｏｇ（ｃｏｓｈ（ｕ））",
        "-log(cosh(u))  # the default",
    ],
    "u^4/4": ["u**4/4", "u⁴÷4", "¼u⁴", r"\frac{u^{4}}{4}", "@(u) u.^4./4;", "pow(u, 4)/4"],
    "2*pi*u^3": ["2πu³", "2 × π · u^3", r"2\pi \cdot u^3", "2np.pi*u^3", "2u²u pi", "u^3(2pi)"],
    "abs(u)^2.5": ["|u|^2.5", "∣u∣²·⁵", "np.fabs(u)**(5/2)", "u^2√|u|", r"\lvert u\rvert^{2.5}"],
    "abs(u)^3": ["sqrt(u^2)^3", "(u^2)^1.5", "sqrt(u^6)", "(u*u)^(3/2)"],
    "abs(abs(u) - 1)": ["||u| - 1|"],
    "abs(u)*abs(u - 1)": ["|u||u - 1|"],
    "exp(-(u^2)/2)": ["exp(-u^2/2)", "e^(-½u²)", "e^{-u^2/2}", "exp(-.5u^2)", "exp(-5E-1*u^2)"],
    "log(1 + u^2)": ["np.log1p(np.square(u))", "log[1 + u²]"],
    "1/cosh(u)^2": ["1/cosh²(u)", "1/cosh^2 u", "sech(u)^2", "cosh(u)⁻²"],
    "[1 < u]*[u <= 2]": ["[1 < u ≤ 2]", "[2 ≥ u > 1]", r"[1 < u \le 2]"],
    "u^(2^3)": ["u^2^3"],
    "(2*e) - u^3": ["2e-u^3"],
    "relu(u-2)^1.5": ["relu(u-t)^a where t=2, a=1.5", "relu(u+θ)^Alpha WHERE alpha = 3/2, θ = −2"],
    "(-2)^2*u^3": ["a^2 u^3 where a=-2"],
    "sech(u)": [r"\operatorname{sech}(u)", r"\text{sech}(u)", r"\mathrm{sech}\,u"],
    "log(1+u^2)/log(2)": [
        *(r"\log_2(1+u^2)", r"\log_{2}\bigl(1+u^2\bigr)", "log₂(1+u²)", "log_2(1+u^2)"),
        *("Log[2,1+u^2]", "math.log(1+u**2, 2)"),
    ],
    "-(1+u^4)^0.25": [r"-\sqrt[4]{1+u^4}", r"-\sqrt[n]{1+u^4} \quad \text{where } n=4"],
    "sign(u)*abs(u)^(1/3)": [r"\sqrt[3]{u}", r"\sqrt[3]u"],
    "sqrt(2)*u^3": ["Sqrt[2] u^3", r"\sqrt{2}u^3"],
    "u^4/2": [r"\frac12 u^4", r"\frac{u^4}2", r"\(\tfrac1{2}u^4\)", r"\[ G(u) = \frac12u^4. \]"],
    "softplus(u)": ["F.softplus(u)", r"\operatorname{softplus}\left\{u\right\}"],
    "erf(u) + atan(u) + asinh(u)": ["scipy.special.erf(u) + ArcTan[u] + np.arcsinh(u)"],
    "max(u,0)^3": ["Max[u,0]^3", r"\max\{u,0\}^3", r"\mathrm{ReLU}(u)^3"],
    "relu(u)^3": ["np.maximum(u, 0)**3", "torch.nn.functional.relu(u)**3"],
}

# Text, what is underlined, part of the message, suggestion.
MISTAKES = [
    ("", "", "Type an objective", None),
    ("log(cosh(u)", "(", "never closed", "log(cosh(u))"),
    ("u^3)", ")", "closes nothing", "u^3"),
    ("cosh(u]", "]", "does not match", "cosh(u)"),
    ("x^4 - exp(x)", "x", "variable is u", "u^4 - exp(u)"),
    ("a*u^4", "a", "can be a parameter", "a*u^4 where a=1"),
    ("relu(u-t)^a # b", "t", "can be a parameter", "relu(u-t)^a where t=1, a=3 # b"),
    ("a*|x|^p", "x", "variable is u", "a*|u|^p where a=1, p=3"),
    ("au^3 where a=2", "au", "not a known name", "a*u^3 where a=2"),
    ("cosh(au)", "au", "not a known name", "cosh(a*u) where a=1"),
    ("x4", "x4", "variable is u", None),
    ("H(u)", "H", "The functions are", None),
    ("u^a where a=2.5", "u^a", "undefined for u < 0", "abs(u)^a where a=2.5"),
    ("u^2a where a=2", "2a", "ambiguous", "u^2*a where a=2"),
    ("|u|^a where a=2,5", "2,5", "with a point", "|u|^a where a=2.5"),
    ("u^3 where a=2", "a", "does not use it", None),
    ("u^a where a=3, A=4", "A", "has a value already", None),
    ("u^e where e=3", "e", "another name", None),
    ("u^a where a=u", "u", "give each parameter a number", None),
    ("t*u^a where a=3 t=1", "t", "give each parameter a number", None),
    ("u^a where", "where", "give each parameter a number", None),
    ("u^a where a", "where", "give each parameter a number", None),
    ("u^a where a=", "=", "must follow", None),
    ("u^3/a where a=0", "/a", "undefined", None),
    ("1 + coshh(u)", "coshh", "not a known name", "1 + cosh(u)"),
    ("acosh(u)", "acosh", "The functions are", None),
    ("erfc(u)", "erfc", "The functions are", None),
    ("relu6(u)", "relu6", "The functions are", None),
    ("sigmod(u)", "sigmod", "not a known name", "sigmoid(u)"),
    ("1/upi", "upi", "The functions are", None),
    ("u + 1)^3", ")", "closes nothing", None),
    ("log(1+u^2,2)", "log(1+u^2,2)", "If 2,2 is a decimal", None),
    ("log(2, 1+u^2)", "log(2, 1+u^2)", "log_2", None),
    ("max(u,1,2)", "max(u,1,2)", "two arguments", None),
    ("sqrt[4](1+u^4)", "sqrt[4]", "root or a product", None),
    (r"\sqrt[4]{u}", r"\sqrt[4]{u}", "undefined for u < 0", r"\sqrt[4]{abs(u)}"),
    (r"\frac{u}{2}^{0.5}", r"\frac{u}{2}^{0.5}", "undefined", r"abs(\frac{u}{2})^{0.5}"),
    (r"2\frac12 u^3", r"2\frac12", "mixed number", None),
    (r"\frac{u^4}10", "0", "operator is missing", None),
    ("log 2 cosh u", "log 2 cosh", "ambiguous", None),
    ("u.^2.^3", "u.^2.^3", "which power", None),
    ("u²^3", "u²^3", "which power", None),
    ("$1+u$^3", "$", "not a bracket", None),
    (r"2\(u^3+u\)", r"\(", "not a bracket", None),
    ("u^3\nu^4", "u", "new line", None),
    ("E[u^4]/4 - 3E[u^2]", "E[u^4]", "G alone", "(u^4)/4 - 3(u^2)"),
    (r"\mathrm{E}[u^4]", r"\mathrm{E}[u^4]", "G alone", "(u^4)"),
    ("E[u^3]/3 - E[u^2]^2/4", "E[u^3]", "cannot be multiplied", None),
    ("abs(E[u^3])", "E[u^3]", "cannot be multiplied", None),
    ("log(x - x)", "x", "variable is u", None),
    ("u4", "u4", "not a known name", "u^4"),
    ("usin(u)", "usin", "not a known name", "u*sin(u)"),
    ("u₂", "₂", "no meaning", None),
    ("cosh(u)'", "'", "no meaning", None),
    ("u^3 2", "2", "operator is missing", None),
    ("sin(u) 2", "2", "operator is missing", "sin(u)*2"),
    ("1½u³", "½", "operator is missing", None),
    ("log(\u200bu\n)", "log(\u200bu\n)", "log( u ) is undefined", "log(\u200babs(u)\n)"),
    ("u**", "**", "must follow", None),
    ("9/4u", "/4u", "ambiguous", "9/4*u"),
    ("e^2u", "2u", "ambiguous", "e^2*u"),
    ("sin 2u", "sin 2u", "ambiguous", None),
    ("log u^2", "log u^", "ambiguous", None),
    ("|2|u|-1|", "|2|", "two ways", None),
    ("tanh^-1(u)", "tanh^", "after the argument", None),
    ("0,5*u^3", "0,5", "with a point", "0.5*u^3"),
    ("log(1+0,5*u^2)", "0,5", "with a point", "log(1+0.5*u^2)"),
    ("1,000*u^3", "1,000", "1000 or 1.000", None),
    ("max(u)", "max(u)", "two arguments", None),
    ("abs(u) > 3", "abs(u) > 3", "square brackets", "[abs(u) > 3]"),
    ("[u == 1]", "==", "compare only", None),
    ("[u > 1 and u < 2]", "and", "indicators", None),
    ("E[u^4]", "E[u^4]", "G alone", "(u^4)"),
    ("np.mean(u**4)", "np.mean(u**4)", "G alone", "(u**4)"),
    ("<b>u</b>", "<", "Expected a number", None),
    ("u^2.5", "u^2.5", "undefined for u < 0", "abs(u)^2.5"),
    ("(u - 1)^(1/3)", "(u - 1)^(1/3)", "undefined for u < 1", "abs(u - 1)^(1/3)"),
    ("1 + log(u)", "log(u)", "undefined for u ≤ 0", "1 + log(abs(u))"),
    ("sqrt(u)^2", "sqrt(u)", "undefined for u < 0", "sqrt(abs(u))^2"),
    ("log(u^2 - 1)", "log(u^2 - 1)", "for -1 ≤ u ≤ 1", "log(abs(u^2 - 1))"),
    ("sqrt(90 - u)", "sqrt(90 - u)", "for u > 90", "sqrt(abs(90 - u))"),
    ("√(|u-1.23|-1e-4)", "√(|u-1.23|-1e-4)", "around u = 1.23", "√(abs(|u-1.23|-1e-4))"),
    ("log(relu(u))", "log(relu(u))", "undefined for u ≤ 0", None),
    ("relu(u)/relu(u)", "/relu(u)", "undefined for u ≤ 0", None),
    ("u/0", "/0", "undefined", None),
    ("(-2)^u", "(-2)^u", "undefined", None),
    ("u*exp(1000)", "exp(1000)", "too large for float32", None),
    ("1e-50*u^3", "1e-50", "too small for float32", None),
    ("exp(u^4)", "exp(u^4)", "overflows float32", None),
    ("u - u + 3", "u - u + 3", "does not depend on u", None),
    ("sign(u)", "sign(u)", "nothing to climb", None),
    ("sin(u)^2 + cos(u)^2", "sin(u)^2 + cos(u)^2", "nothing to climb", None),
]


@pytest.mark.parametrize(
    ("plain", "text"), [(plain, text) for plain, texts in SPELLINGS.items() for text in texts]
)
def test_other_spellings_mean_the_same(plain, text):
    assert compile_objective(text).wgsl == compile_objective(plain).wgsl


@pytest.mark.parametrize(("text", "underlined", "message", "suggestion"), MISTAKES)
def test_a_mistake_is_located_and_explained(text, underlined, message, suggestion):
    with pytest.raises(ObjectiveError, match=re.escape(message)) as caught:
        compile_objective(text)
    assert text[slice(*caught.value.span)] == underlined
    assert caught.value.suggestion == suggestion
    if suggestion:
        compile_objective(suggestion)


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("u", "flat on whitened"),
        ("2u + 3(u - 1)^2", "flat on whitened"),
        ("abs(u)^2", "flat on whitened"),
        ("relu(u)^2 + relu(-u)^2", "flat on whitened"),
        ("1/(u - 1.234)^2", "unbounded at u = 1.234"),
        ("log(abs(u))", "unbounded at u = 0"),
        ("tan(u)", "unbounded at u = 1.571"),
        ("exp(u^2)", "overflows float32 at u = 9.25"),
        ("relu(u)^2", None),
        ("u^2 + 1e-4*u^4", None),
        ("u^2 + [u > 3]", None),
        ("sin(u)/u", None),
        ("u*log(abs(u))", None),
        ("sqrt(1 - cos(u)^2)", None),
    ],
)
def test_warnings(text, warning):
    objective = compile_objective(text)
    assert [warning in given for given in objective.warnings] == [True] * bool(warning)
    assert objective.is_flat == (warning == "flat on whitened")


def test_limits_are_as_stated():
    compile_objective("u^3".ljust(MAX_LENGTH))
    with pytest.raises(ObjectiveError, match=f"at most {MAX_LENGTH} characters"):
        compile_objective("u^3".ljust(MAX_LENGTH + 1))
    compile_objective("sin(" * MAX_NESTING + "u" + ")" * MAX_NESTING)
    with pytest.raises(ObjectiveError, match=f"at most {MAX_NESTING} levels"):
        compile_objective("sin(" * (MAX_NESTING + 1) + "u" + ")" * (MAX_NESTING + 1))


@pytest.mark.parametrize("opening", ["(", "|", "-", "u^", "√", "sin^2", r"\frac{", "E[", "sin^{2"])
def test_every_way_of_nesting_is_limited(opening):
    with pytest.raises(ObjectiveError):
        compile_objective(opening * (MAX_LENGTH // len(opening) - 1) + "u")


@pytest.mark.parametrize(
    "text",
    [
        "".join(f"|u-.{k}|" for k in range(1, 51)),
        "[0<" * 15 + "u" + "<1]" * 15,
        "1/(1+" * 15 + "u^2" + ")" * 15,
    ],
    ids=["long product", "nested chains", "continued fraction"],
)
def test_the_code_does_not_blow_up(text):
    before, rest = compile_objective(text).wgsl.split("fn objective_heading")
    heading, _, helpers = rest.partition("\n}\n")
    assert (before + helpers).count("\n") < 8 * len(text)
    assert heading.count("\n") < before.count("\n")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("((u))^3 - (u - 1)", "u^3−(u−1)"),
        ("(-u)^3 - -u^2", "(−u)^3−(−u^2)"),
        ("e^-u^2/2", "{e^−u^2 over 2}"),
        ("(1 + u)/2/(3 + u^2)*u", "{{1+u over 2} over 3+u^2}⋅u"),
        ("(u^3)^2*2^u", "(u^3)^2⋅2^u"),
        ("[1 < |u| <= pi]", "[1<|u|≤π]"),
        ("ln(max(u, 1))", "log(max(u,1))"),
    ],
)
def test_typesetting_shows_how_the_text_was_read(text, expected):
    def flattened(element):
        parts = [flattened(child) for child in element]
        form = {"mfrac": "{{{} over {}}}", "msup": "{}^{}"}.get(element.tag)
        return form.format(*parts) if form else element.text or "".join(parts)

    assert flattened(ElementTree.fromstring(compile_objective(text).mathml)) == f"G(u)={expected}"
