"""Turns syntax into algebra, checking on the way that every part is defined."""

from wgsl.algebra import add, call, multiply, power, scale, subtract
from wgsl.checks import Violation, violation, zeros
from wgsl.errors import ObjectiveError, excerpt, splice
from wgsl.functions import CONSTANTS, FUNCTIONS, Need
from wgsl.operations import FLOAT32_TINY
from wgsl.syntax import Syntax
from wgsl.tree import Node, U, constant


class Reader:
    """Parts are checked as typed, because simplifying would hide that sqrt(u)² is undefined."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.singular_points: list[float] = []
        """Where a divisor, or the argument of a logarithm, is 0."""
        self._read: dict[int, Node] = {}

    def read(self, syntax: Syntax) -> Node:
        # The middle of a chained comparison is in two links, and would double at each nesting.
        if id(syntax) not in self._read:
            try:
                self._read[id(syntax)] = self._algebra(syntax, list(map(self.read, syntax.args)))
            except OverflowError:
                raise self._error(syntax, "is too large for float32") from None
        return self._read[id(syntax)]

    def _algebra(self, syntax: Syntax, args: list[Node]) -> Node:
        match syntax.kind:
            case "number" if 0 < float(syntax.text) < FLOAT32_TINY:
                raise self._error(syntax, "is too small for float32")
            case "number":
                return constant(float(syntax.text))
            case "name":
                return U if syntax.text == "u" else constant(CONSTANTS[syntax.text])
            case "negative":
                return scale(-1, *args)
            case "sum":
                return add(*args)
            case "divisor":
                self._require("nonzero", args[0], syntax)
                return power(args[0], -1)
            case "power":
                return self._power(syntax, *args)
            case "root":
                return self._root(syntax, *args)
            case "comparison":
                greater, lesser = args if ">" in syntax.text else args[::-1]
                test = "nonnegative" if "=" in syntax.text else "positive"
                return call(test, subtract(greater, lesser))
            case "call":
                function = FUNCTIONS[syntax.text]
                if function.need:
                    self._require(function.need, args[0], syntax)
                if syntax.text == "tan":
                    self._note_zeros(call("cos", *args))
                return function.meaning(*args)
        return multiply(*args)

    def _power(self, syntax: Syntax, base: Node, exponent: Node) -> Node:
        if not exponent.is_constant:
            self._require("positive", base, syntax)
            return call("exp", multiply(exponent, call("log", base)))
        if exponent.value % 1:
            self._require("nonnegative", base, syntax)
        if exponent.value < 0:
            self._require("nonzero", base, syntax)
        return power(base, exponent.value)

    def _root(self, syntax: Syntax, radicand: Node, index: Node) -> Node:
        self._require("nonzero", index, syntax)
        if index.is_constant and index.value % 2 == 1:
            size = self._power(syntax, call("abs", radicand), power(index, -1))
            return multiply(call("sign", radicand), size)
        return self._power(syntax, radicand, power(index, -1))

    def _require(self, need: Need, operand: Node, syntax: Syntax) -> None:
        if found := violation(operand, need):
            raise self._undefined(found, syntax, operand)
        if need != "nonnegative":
            self._note_zeros(operand)

    def _note_zeros(self, x: Node) -> None:
        self.singular_points += zeros(x)

    def _undefined(self, found: Violation, syntax: Syntax, operand: Node) -> ObjectiveError:
        part = syntax.args[0]
        fixed = None
        if found.is_negative and not operand.is_constant and part.span != syntax.span:
            is_bracketed = part.kind == "group" and self.text[part.span[0]] == "("
            start, end = part.args[0].span if is_bracketed else part.span
            fixed = splice(self.text, part.span, f"abs({self.text[start:end]})")
        return self._error(syntax, f"is undefined {found.where}".rstrip(), fixed)

    def _error(self, syntax: Syntax, fault: str, fixed: str | None = None) -> ObjectiveError:
        subject = excerpt(self.text, syntax.span)
        if syntax.kind == "divisor":
            subject = f"Dividing by {excerpt(self.text, syntax.args[0].span)}"
        return ObjectiveError(f"{subject} {fault}.", syntax.span, fixed)
