"""The hand-written WGSL, and what it asks of a dispatch."""

import re
from collections.abc import Callable
from pathlib import Path

SOURCES = {
    path.stem: path.read_text(encoding="utf-8")
    for path in sorted((Path(__file__).parent.parent / "kernels").glob("*.wgsl"))
}

OVERRIDE = re.compile(r"override (\w+): (\w+);")
BINDING = re.compile(r"@binding\((\d+)\) var<storage, (\w+)> (\w+)")

_UNROLLED = re.compile(
    r"^( *)for \(var i = 0u; i < (\w+); i\+\+\) \{ // unrolled$(.*?)^\1\}", re.MULTILINE | re.DOTALL
)


def specialise(source: str, size: Callable[[str], float], longest_unrolled: int) -> str:
    """Overrides become constants, and marked loops are written out.

    A true override cannot size a function's own array. Drivers do not unroll the guarded loops that
    WGSL compilers give them, so such arrays would stay in memory, and loads would wait in turn.
    """

    def constant(match: re.Match[str]) -> str:
        name, kind = match.groups()
        return f"const {name} = {kind}({float(size(name)) if kind == 'f32' else int(size(name))});"

    def unroll(match: re.Match[str]) -> str:
        _, count, body = match.groups()
        length = int(count if count.isdigit() else size(count))
        if length > longest_unrolled:
            return match[0]
        return "\n".join(f"{{ const i = {i}u; {body} }}" for i in range(length))

    return _UNROLLED.sub(unroll, OVERRIDE.sub(constant, source))
