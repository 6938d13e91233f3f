"""Reads tokens into a syntax tree. What could be read in two ways is refused, not guessed."""

from typing import NamedTuple

from wgsl import mistakes
from wgsl.errors import ObjectiveError, Span, excerpt, splice
from wgsl.functions import ALIASES, ARITIES, CONSTANTS, RESERVED
from wgsl.mistakes import CLOSERS
from wgsl.tokens import Token, tokenize

MAX_NESTING = 16

_COMPARISONS = ("<", "<=", ">", ">=")


class Syntax(NamedTuple):
    kind: str
    """number, name, group, call, power, negative, sum, product, divisor, indicator, comparison;
    or parameter, whose one argument is its value."""
    span: Span
    args: tuple["Syntax", ...] = ()
    text: str = ""

    @property
    def bare(self) -> "Syntax":
        return self.args[0].bare if self.kind == "group" else self

    def parts(self) -> list["Syntax"]:
        """Itself and all that is under it, once each: the links of a comparison share a part."""
        found: dict[int, Syntax] = {}
        waiting = [self]
        while waiting:
            if id(part := waiting.pop()) not in found:
                found[id(part)] = part
                waiting += part.args
        return list(found.values())


class Parsed(NamedTuple):
    body: Syntax
    definitions: dict[str, Syntax]
    """The value of each parameter."""


def parse(text: str) -> Parsed:
    tokens = tokenize(text)
    split = next((k for k, token in enumerate(tokens) if token.text == "where"), None)
    if split is None:
        return Parsed(_Parser(text, tokens, {}).enclosed(None), {})
    definitions = _Parser(text, tokens[split:], None).definitions()
    # The end keeps its place, which is where a further parameter would be added.
    expression = [*tokens[:split], tokens[-1]._replace(span=tokens[-2].span)]
    body = _Parser(text, expression, definitions).enclosed(None)
    used = {part.text for part in body.parts() if part.kind == "parameter"}
    for token in tokens[split:]:
        if token.text in definitions and token.text not in used:
            raise ObjectiveError(f"{token.text} has a value, but G does not use it.", token.span)
    return Parsed(body, definitions)


def _joined(kind: str, parts: list[Syntax]) -> Syntax:
    span = (parts[0].span[0], parts[-1].span[1])
    return Syntax(kind, span, tuple(parts)) if len(parts) > 1 else parts[0]


class _Parser:
    def __init__(
        self, text: str, tokens: list[Token], parameters: dict[str, Syntax] | None
    ) -> None:
        self.text = text
        self.tokens = tokens
        self.parameters = parameters
        """None while their own values are read."""
        self.index = 0
        self.depth = 0
        self.openers = [""]

    @property
    def next(self) -> Token:
        return self.tokens[self.index]

    def take(self) -> Token:
        self.index += 1
        return self.tokens[self.index - 1]

    def since(self, start: int) -> Span:
        return start, self.tokens[self.index - 1].span[1]

    def definitions(self) -> dict[str, Syntax]:
        """From `where` to the end."""
        values: dict[str, Syntax] = {}
        while self.next.kind == "," or not values:
            separator, name = self.take(), self.take()
            if name.kind != "name" or self.take().kind != "=":
                comma = mistakes.decimal_comma(self.text, self.tokens[: self.index])
                raise comma or ObjectiveError(mistakes.DEFINITION, separator.span)
            if name.text in values:
                raise ObjectiveError(f"{name.text} has a value already.", name.span)
            if name.text in RESERVED:
                message = f"{name.text} has a meaning already: give the parameter another name."
                raise ObjectiveError(message, name.span)
            values[name.text] = self.sum()
        if self.next.kind != "end":
            raise ObjectiveError(mistakes.DEFINITION, self.next.span)
        return values

    def enclosed(self, opener: Token | None) -> Syntax:
        """An expression and its closing bracket, or with no opener the whole text."""
        self.openers.append(opener.kind if opener else "")
        inner = self.comparison(opener)
        self.close(opener)
        return inner

    def close(self, opener: Token | None) -> None:
        if self.next.kind != (CLOSERS[opener.kind] if opener else "end"):
            raise mistakes.unexpected(self.text, self.tokens, self.index, opener)
        self.openers.pop()
        self.take()

    def comparison(self, opener: Token | None) -> Syntax:
        left = self.sum()
        links = []
        while self.next.kind in _COMPARISONS:
            symbol, right = self.take().kind, self.sum()
            links.append(Syntax("comparison", (left.span[0], right.span[1]), (left, right), symbol))
            left = right
        if not links:
            return left
        span = self.since(links[0].span[0])
        if opener is None or opener.kind != "[":
            fixed = splice(self.text, span, f"[{self.text[span[0] : span[1]]}]")
            raise ObjectiveError("A comparison needs square brackets.", span, fixed)
        return Syntax("indicator", span, tuple(links))

    def sum(self) -> Syntax:
        terms = [self.product()]
        while self.next.kind in ("+", "-"):
            sign, term = self.take(), self.product()
            is_negative = sign.kind == "-"
            terms.append(
                Syntax("negative", self.since(sign.span[0]), (term,)) if is_negative else term
            )
        return _joined("sum", terms)

    def product(self) -> Syntax:
        factors = [self.signed()]
        while self.next.kind in ("*", "/") or self.operand_follows():
            if self.next.kind == "/":
                start, divisor = self.take().span[0], self.signed()
                factors.append(Syntax("divisor", self.since(start), (divisor,)))
                continue
            if self.next.kind == "*":
                self.take()
            elif factors[-1].kind == "divisor":
                raise self.ambiguous(factors[-1].span, "divides or multiplies")
            factors.append(self.signed())
        return _joined("product", factors)

    def operand_follows(self) -> bool:
        """As in 2u. Between bars, a bar after an operand is the closing one."""
        kind = self.next.kind
        return kind in ("name", "(", "[", "{") or (kind == "|" and self.openers[-1] != "|")

    def ambiguous(self, before: Span, readings: str) -> ObjectiveError:
        following = self.signed().span
        return ObjectiveError(
            f"It is ambiguous whether {excerpt(self.text, following)} {readings}: "
            "add brackets or a *.",
            (before[0], following[1]),
            splice(self.text, (before[1], following[0]), "*"),
        )

    def signed(self) -> Syntax:
        """Every way of nesting passes through here, so this is where the depth is limited."""
        if self.depth > MAX_NESTING:
            message = f"An objective can nest at most {MAX_NESTING} levels deep."
            raise ObjectiveError(message, self.tokens[self.index - 1].span)
        self.depth += 1
        if self.next.kind in ("+", "-"):
            sign, result = self.take(), self.signed()
            if sign.kind == "-":
                result = Syntax("negative", self.since(sign.span[0]), (result,))
        else:
            result = self.raised(self.atom())
        self.depth -= 1
        return result

    def raised(self, base: Syntax) -> Syntax:
        if self.next.kind != "^":
            return base
        self.take()
        exponent = self.signed()
        last = self.tokens[self.index - 1]
        is_touching = last.kind == "number" and last.span[1] == self.next.span[0]
        if is_touching and self.next.text in ("u", *CONSTANTS, *(self.parameters or ())):
            raise self.ambiguous(exponent.span, "is in the exponent")
        return Syntax("power", self.since(base.span[0]), (base, exponent))

    def atom(self) -> Syntax:
        token = self.next
        if token.kind not in ("number", "name", *CLOSERS):
            raise mistakes.missing_operand(self.text, self.tokens, self.index)
        self.take()
        if token.kind == "number":
            return Syntax("number", token.span, text=token.text)
        if token.kind == "name":
            return self.named(token)
        inner = self.enclosed(token)
        span = self.since(token.span[0])
        if token.kind != "|":
            return Syntax("group", span, (inner,))
        if inner.kind == "number":
            raise ObjectiveError("These bars pair up in two ways: write abs(…) instead.", span)
        return Syntax("call", span, (inner,), "abs")

    def named(self, token: Token) -> Syntax:
        name, start = ALIASES.get(token.text, token.text), token.span[0]
        if mistakes.is_average(self.text, token, self.next):
            inner = self.atom_nested().args[0].span
            fixed = splice(self.text, self.since(start), f"({self.text[inner[0] : inner[1]]})")
            message = "Type G alone: the average over the patches is taken for you."
            raise ObjectiveError(message, token.span, fixed)
        if self.parameters is None:
            if name not in (*CONSTANTS, *ARITIES, "frac"):
                raise ObjectiveError(mistakes.DEFINITION, token.span)
        elif name in self.parameters:
            return Syntax("parameter", token.span, (self.parameters[name],), name)
        if name == "u" or name in CONSTANTS:
            return Syntax("name", token.span, text=name)
        if name == "frac" and self.next.kind == "{":
            top, bottom = self.atom_nested(), self.atom_nested()
            fraction = _joined("product", [top, Syntax("divisor", bottom.span, (bottom,))])
            return Syntax("group", self.since(start), (fraction,))
        if name not in ARITIES:
            raise mistakes.unknown_name(
                self.text, self.tokens, self.index - 1, self.parameters or {}
            )
        exponent = self.exponent_of_function(token) if self.next.kind == "^" else None
        first = self.index
        args = self.arguments(token)
        span = self.since(start)
        if len(args) != ARITIES[name]:
            count = "one argument" if ARITIES[name] == 1 else "two arguments"
            comma = mistakes.decimal_comma(self.text, self.tokens[first : self.index])
            is_excess = len(args) > ARITIES[name]
            raise comma if comma and is_excess else ObjectiveError(f"{name} takes {count}.", span)
        called = _called(name, span, args)
        return Syntax("power", span, (called, exponent)) if exponent else called

    def exponent_of_function(self, function: Token) -> Syntax:
        """As in cosh²(u). A negative one would mean the inverse to some, and 1/cosh to others."""
        self.take()
        is_braced = self.next.kind == "{"
        digits = self.tokens[self.index + is_braced]
        if not digits.text.isdigit():
            message = f"Put the power after the argument: {function.text}(u)^p."
            raise ObjectiveError(message, self.since(function.span[0]))
        return self.atom_nested()

    def atom_nested(self) -> Syntax:
        self.depth += 1
        result = self.atom() if self.depth <= MAX_NESTING else self.signed()
        self.depth -= 1
        return result

    def arguments(self, function: Token) -> tuple[Syntax, ...]:
        if self.next.kind == "(":
            opener = self.take()
            self.openers.append("(")
            args = [self.comparison(opener)]
            while self.next.kind == ",":
                self.take()
                args.append(self.comparison(opener))
            self.close(opener)
            return tuple(args)
        if self.next.kind in ("[", "{"):
            return (self.atom_nested(),)
        return (self.bare_argument(function),)

    def bare_argument(self, function: Token) -> Syntax:
        """As in log cosh u. In sin 2u or log u², readers differ on where the argument ends."""
        if self.next.kind != "number" and not self.operand_follows():
            message = f"{function.text} needs an argument in brackets: {function.text}(u)."
            raise ObjectiveError(message, function.span)
        argument = self.atom_nested()
        is_continued = self.operand_follows() and self.next.text not in ARITIES
        if self.next.kind == "^" or is_continued:
            message = f"It is ambiguous where the argument of {function.text} ends: add brackets."
            raise ObjectiveError(message, (function.span[0], self.next.span[1]))
        return argument


def _called(name: str, span: Span, args: tuple[Syntax, ...]) -> Syntax:
    match name:
        case "pow":
            return Syntax("power", span, args)
        case "square":
            return Syntax("power", span, (*args, Syntax("number", span, text="2")))
        case "log1p":
            one = Syntax("number", span, text="1")
            return Syntax("call", span, (Syntax("sum", span, (one, *args)),), "log")
    return Syntax("call", span, args, name)
