"""Typesets an objective as it was understood: every bracket that shows is one that counts."""

from wgsl.syntax import Syntax

_SYMBOLS = {"<": "&lt;", ">": "&gt;", "<=": "≤", ">=": "≥", "pi": "π"}
_TIMES_UNSEEN = "<mo>&#x2062;</mo>"


def typeset(syntax: Syntax) -> str:
    """Only numbers and names, which have no markup, are copied from the text: this is safe HTML."""
    heading = f"<mi>G</mi>{_fenced('<mi>u</mi>')}<mo>=</mo>"
    return f'<math displaystyle="true"><mrow>{heading}{_set(syntax)}</mrow></math>'


def _fenced(inner: str, left: str = "(", right: str = ")") -> str:
    stretchy = str("<mfrac>" in inner).lower()
    left, right = (
        f'<mo stretchy="{stretchy}" lspace="0" rspace="0">{fence}</mo>' for fence in (left, right)
    )
    return f"<mrow>{left}{inner}{right}</mrow>"


def _set(x: Syntax, bracketed: tuple[str, ...] = ()) -> str:
    """x, in brackets if it is one of these kinds."""
    x = x.bare
    if x.kind in bracketed:
        return _fenced(_set(x))
    match x.kind:
        case "number":
            return f"<mn>{x.text.replace('-', '−')}</mn>"
        case "name" | "parameter":
            return f"<mi>{_SYMBOLS.get(x.text, x.text)}</mi>"
        case "negative":
            return f"<mrow><mo>−</mo>{_set(x.args[0], ('sum', 'negative'))}</mrow>"
        case "sum":
            rest = (
                f"<mo>−</mo>{_set(term.args[0], ('sum', 'negative'))}"
                if term.kind == "negative"
                else f"<mo>+</mo>{_set(term, ('negative',))}"
                for term in x.args[1:]
            )
            return f"<mrow>{_set(x.args[0])}{''.join(rest)}</mrow>"
        case "product":
            return _product(x.args)
        case "power":
            base = _set(x.args[0], ("sum", "negative", "product", "power"))
            return f"<msup>{base}{_set(x.args[1])}</msup>"
        case "root":
            return f"<mroot>{_set(x.args[0])}{_set(x.args[1])}</mroot>"
        case "indicator":
            links = (f"<mo>{_SYMBOLS[link.text]}</mo>{_set(link.args[1])}" for link in x.args)
            return _fenced(_set(x.args[0].args[0]) + "".join(links), "[", "]")
    inner = "<mo>,</mo>".join(map(_set, x.args))
    if x.text == "abs":
        return _fenced(inner, "|", "|")
    if x.text == "sqrt":
        return f"<msqrt>{inner}</msqrt>"
    return f"<mrow><mi>{x.text}</mi>{_fenced(inner)}</mrow>"


def _product(factors: tuple[Syntax, ...]) -> str:
    row = ""
    for index, factor in enumerate(factors):
        if factor.kind == "divisor":
            top = _set(factors[0]) if index == 1 else f"<mrow>{row}</mrow>"
            row = f"<mfrac>{top}{_set(factor.args[0])}</mfrac>"
        elif index == 0:
            row = _set(factor, ("sum",))
        else:
            is_coefficient = factors[index - 1].kind == "number" and _starts_with_name(factor)
            row += _TIMES_UNSEEN if is_coefficient else "<mo>⋅</mo>"
            row += _set(factor, ("sum", "negative"))
    return f"<mrow>{row}</mrow>"


def _starts_with_name(x: Syntax) -> bool:
    first = x.args[0] if x.kind == "power" else x
    return first.kind == "parameter" or first.text in ("u", "pi")
