"""An objective as it was typed, before any of it is worked out."""

from typing import NamedTuple

from wgsl.errors import Span


class Syntax(NamedTuple):
    kind: str
    """number, name, group, call, power, negative, sum, product, divisor, indicator, comparison,
    average; root, of a radicand and an index; or parameter, whose one argument is its value."""
    span: Span
    args: tuple["Syntax", ...] = ()
    text: str = ""

    @property
    def bare(self) -> "Syntax":
        return self.args[0].bare if self.kind == "group" else self

    @property
    def has_u(self) -> bool:
        return any(part.text == "u" for part in self.parts())

    def parts(self) -> list["Syntax"]:
        """Itself and all that is under it, once each: the links of a comparison share a part."""
        found: dict[int, Syntax] = {}
        waiting = [self]
        while waiting:
            if id(part := waiting.pop()) not in found:
                found[id(part)] = part
                waiting += part.args
        return list(found.values())


def joined(kind: str, parts: list[Syntax]) -> Syntax:
    span = (parts[0].span[0], parts[-1].span[1])
    return Syntax(kind, span, tuple(parts)) if len(parts) > 1 else parts[0]
