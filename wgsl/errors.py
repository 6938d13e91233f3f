"""How the compiler refuses a text."""

Span = tuple[int, int]
"""From one character of the text up to, but not including, another."""


class ObjectiveError(ValueError):
    """A text that is no usable objective. `suggestion` is the whole text with the mistake fixed."""

    def __init__(self, message: str, span: Span, suggestion: str | None = None) -> None:
        super().__init__(message, span, suggestion)
        self.message = message
        self.span = span
        self.suggestion = suggestion

    def __str__(self) -> str:
        if self.suggestion is None:
            return self.message
        return f"{self.message} Try: {_one_line(self.suggestion)}"


def splice(text: str, span: Span, replacement: str) -> str:
    return text[: span[0]] + replacement + text[span[1] :]


def excerpt(text: str, span: Span) -> str:
    """A piece of the text, on one line and short enough to quote in a message."""
    piece = _one_line(text[span[0] : span[1]])
    return piece if len(piece) <= 40 else f"{piece[:39]}…"


def _one_line(text: str) -> str:
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())
