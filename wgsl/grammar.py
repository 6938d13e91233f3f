"""Reads operators and brackets. What could be read in two ways is refused, not guessed."""

from collections.abc import Collection

from wgsl import mistakes
from wgsl.errors import ObjectiveError, Span, excerpt, splice
from wgsl.mistakes import CLOSERS
from wgsl.syntax import Syntax, joined
from wgsl.tokens import Token

MAX_NESTING = 16

_COMPARISONS = ("<", "<=", ">", ">=")


class Grammar:
    def __init__(self, text: str, tokens: list[Token], values: Collection[str]) -> None:
        self.text = text
        self.tokens = tokens
        self.values = values
        """The names that stand for a number."""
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

    def typed(self, token: Token) -> str:
        return self.text[slice(*token.span)]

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
        return joined("sum", terms)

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
            elif "\n" in self.text[factors[-1].span[1] : self.next.span[0]]:
                raise ObjectiveError("A new line needs an operator before it.", self.next.span)
            factors.append(self.signed())
        return joined("product", factors)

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
        caret, first = self.take(), self.index
        exponent = self.signed()
        # In MATLAB u.^2.^3 is (u²)³, and u²^3 looks it.
        is_stacked = any(part.kind == "power" for part in (exponent, *exponent.args[:1]))
        is_leftward = self.typed(caret) == ".^" or caret.span == self.tokens[first].span
        if is_stacked and is_leftward and exponent.kind != "group":
            message = "It is ambiguous which power is taken first: add brackets."
            raise ObjectiveError(message, self.since(base.span[0]))
        last = self.tokens[self.index - 1]
        is_touching = last.kind == "number" and last.span[1] == self.next.span[0]
        if is_touching and self.next.text in self.values:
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

    def atom_nested(self) -> Syntax:
        self.depth += 1
        result = self.atom() if self.depth <= MAX_NESTING else self.signed()
        self.depth -= 1
        return result

    def named(self, token: Token) -> Syntax:
        """What a name, which has just been taken, starts."""
        raise NotImplementedError
