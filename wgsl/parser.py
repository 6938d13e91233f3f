"""Reads a text into syntax: its parameters, and its functions in each notation."""

from typing import NamedTuple

from wgsl import mistakes
from wgsl.averages import refuse_averages
from wgsl.errors import ObjectiveError, Span
from wgsl.functions import ALIASES, ARITIES, CONSTANTS, RESERVED
from wgsl.grammar import Grammar
from wgsl.syntax import Syntax
from wgsl.tokens import Token, tokenize


class Parsed(NamedTuple):
    body: Syntax
    definitions: dict[str, Syntax]
    """The value of each parameter."""


def parse(text: str) -> Parsed:
    tokens = tokenize(text)
    split = next((k for k, token in enumerate(tokens) if token.text == "where"), len(tokens) - 1)
    clause = tokens[split:]
    definitions = _Parser(text, clause, None).definitions() if clause[0].text else {}
    body = _Parser(text, [*tokens[:split], tokens[-1]], definitions).enclosed(None)
    for part in (body, *definitions.values()):
        refuse_averages(text, part)
    used = {part.text for part in body.parts() if part.kind == "parameter"}
    for token in clause:
        if token.text in definitions and token.text not in used:
            raise ObjectiveError(f"{token.text} has a value, but G does not use it.", token.span)
    return Parsed(body, definitions)


class _Parser(Grammar):
    def __init__(
        self, text: str, tokens: list[Token], parameters: dict[str, Syntax] | None
    ) -> None:
        super().__init__(text, tokens, ("u", *CONSTANTS, *(parameters or ())))
        self.parameters = parameters
        """None while their own values are read."""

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

    def named(self, token: Token) -> Syntax:
        name, start = ALIASES.get(token.text, token.text), token.span[0]
        if mistakes.is_average(self.text, token, self.next):
            inner = self.atom_nested().args
            return Syntax("average", self.since(start), inner)
        if self.parameters is None:
            if name not in (*CONSTANTS, *ARITIES, "frac"):
                raise ObjectiveError(mistakes.DEFINITION, token.span)
        elif name in self.parameters:
            return Syntax("parameter", token.span, (self.parameters[name],), name)
        if name in self.values:
            return Syntax("name", token.span, text=name)
        if name == "frac":
            return self.fraction(token)
        if name not in ARITIES:
            known = self.parameters or {}
            raise mistakes.unknown_name(self.text, self.tokens, self.index - 1, known)
        base = None
        if self.next.kind == "_":
            self.take()
            base = self.atom_nested()
        exponent = self.exponent_of_function(token) if self.next.kind == "^" else None
        called = self.call(name, token, base)
        return Syntax("power", called.span, (called, exponent)) if exponent else called

    def call(self, name: str, function: Token, base: Syntax | None) -> Syntax:
        first, typed, bracket = self.index, self.typed(function), self.next.kind
        args = self.arguments(function)
        # Mathematica's Sqrt[2] u is a product, and LaTeX's \sqrt[3] u a root.
        is_index = name == "sqrt" and bracket == "[" and len(args) == 1 and not args[0].has_u
        if is_index and typed != "Sqrt" and self.argument_follows():
            if self.next.kind != "{" and not typed.startswith(("\\", "√")):
                message = "This could be a root or a product: write a power, or add a *."
                raise ObjectiveError(message, self.since(function.span[0]))
            index, first = args[0], self.index
            if len(args := self.arguments(function)) == 1:
                return Syntax("root", self.since(function.span[0]), (args[0], index))
        span = self.since(function.span[0])
        comma = mistakes.decimal_comma(self.text, self.tokens[first : self.index])
        if name == "log" and len(args) == 2 and not base:
            if typed == "Log" and bracket == "[":
                base, args = args[0], args[1:]
            elif args[0].has_u and not args[1].has_u and not comma:
                base, args = args[1], args[:1]
        if len(args) != ARITIES[name]:
            raise mistakes.wrong_count(self.text, name, span, len(args), comma)
        called = _called(name, span, args)
        return _ratio(span, called, Syntax("call", span, (base,), "log")) if base else called

    def fraction(self, frac: Token) -> Syntax:
        if not (self.next.kind == "{" or self.next.text.isdigit() or self.next.text in self.values):
            raise ObjectiveError("A fraction is written a/b, or \\frac{a}{b}.", frac.span)
        before = self.tokens[self.index - 2]
        top, bottom = self.part_of_fraction(), self.part_of_fraction()
        span = self.since(frac.span[0])
        if all(part.text.isdigit() for part in (before, top.bare, bottom.bare)):
            is_exponent = self.tokens[self.tokens.index(before) - 1].kind == "^"
            if not is_exponent:
                message = "This could be a mixed number or a product: add a + or a *."
                raise ObjectiveError(message, (before.span[0], span[1]))
        return _ratio(span, top, bottom)

    def part_of_fraction(self) -> Syntax:
        r"""Without braces LaTeX takes one character, so that \frac12 is a half."""
        kind, text, (start, end) = self.next
        if kind == "number" and text.isdigit() and len(text) > 1:
            self.tokens[self.index : self.index + 1] = [
                Token(kind, text[0], (start, start + 1)),
                Token(kind, text[1:], (start + 1, end)),
            ]
        return self.atom_nested()

    def exponent_of_function(self, function: Token) -> Syntax:
        """As in cosh²(u). A negative one would mean the inverse to some, and 1/cosh to others."""
        self.take()
        is_braced = self.next.kind == "{"
        digits = self.tokens[self.index + is_braced]
        if not digits.text.isdigit():
            message = f"Put the power after the argument: {function.text}(u)^p."
            raise ObjectiveError(message, self.since(function.span[0]))
        return self.atom_nested()

    def arguments(self, function: Token) -> tuple[Syntax, ...]:
        if self.next.kind not in ("(", "[", "{"):
            return (self.bare_argument(function),)
        opener = self.take()
        self.openers.append(opener.kind)
        args = [self.comparison(opener)]
        while self.next.kind == ",":
            self.take()
            args.append(self.comparison(opener))
        self.close(opener)
        return tuple(args)

    def argument_follows(self) -> bool:
        return self.next.kind == "number" or self.operand_follows()

    def bare_argument(self, function: Token) -> Syntax:
        """As in log cosh u. In sin 2u or log u², readers differ on where the argument ends."""
        if not self.argument_follows():
            message = f"{function.text} needs an argument in brackets: {function.text}(u)."
            raise ObjectiveError(message, function.span)
        argument = self.atom_nested()
        # A function ends it in sin u cos u and √2 cosh u, but perhaps not in log 2 cosh u.
        is_whole = argument.has_u or function.text == "sqrt"
        is_continued = self.operand_follows() and not (is_whole and self.next.text in ARITIES)
        if self.next.kind == "^" or is_continued:
            message = f"It is ambiguous where the argument of {function.text} ends: add brackets."
            raise ObjectiveError(message, (function.span[0], self.next.span[1]))
        return argument


def _ratio(span: Span, top: Syntax, bottom: Syntax) -> Syntax:
    fraction = Syntax("product", span, (top, Syntax("divisor", bottom.span, (bottom,))))
    return Syntax("group", span, (fraction,))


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
