"""Prints programs as WGSL and JavaScript. Nothing that was typed reaches them but numbers."""

from collections.abc import Callable, Sequence

from wgsl.operations import FLOAT32_TINY, OPERATIONS, WGSL_HELPERS
from wgsl.program import Operand, Program

NAMES = ("G", "dG", "ddG", "objective_heading")


def wgsl_source(programs: Sequence[Program]) -> str:
    functions = "\n".join(
        f"fn {name}(u: f32) -> f32 {{\n{_body(program, 'wgsl', 'let', _float32)}}}\n"
        for name, program in zip(NAMES, programs, strict=True)
    )
    return "\n".join(
        [functions, *(code for name, code in WGSL_HELPERS.items() if name in functions)]
    )


def javascript_source(programs: Sequence[Program]) -> str:
    methods = "".join(
        f"{name}(u) {{\n{_body(program, 'javascript', 'const', repr)}}},\n"
        for name, program in zip(NAMES, programs, strict=True)
    )
    return f"({{\n{methods}}})"


def _float32(value: float) -> str:
    """Nine digits tell any two float32 values apart, and Safari rejects very long literals."""
    return repr(float(f"{value:.9g}")) if abs(value) >= FLOAT32_TINY else "0.0"


def _body(program: Program, language: str, keyword: str, literal: Callable[[float], str]) -> str:
    def spelled(operand: Operand) -> str:
        if isinstance(operand, int):
            return f"v{operand}" if operand else "u"
        return literal(operand)

    lines = [
        f"{keyword} v{name} = {getattr(OPERATIONS[op], language).format(*map(spelled, operands))}"
        for name, (op, operands) in enumerate(program.steps, start=1)
    ]
    return "".join(f"  {line};\n" for line in [*lines, f"return {spelled(program.results[0])}"])
