"""Compiling an objective."""

import json
import math

import click

from site_builder.commands.common import warn
from wgsl import compile_objective


@click.command("compile", context_settings={"ignore_unknown_options": True})
@click.option("--at", metavar="U,U,...", help="Print G and G′ at these points, as JSON.")
@click.argument("expression")
def compile_(at: str | None, expression: str) -> None:
    """Print the WGSL of an objective G(u) and of its derivatives."""
    objective = compile_objective(expression)
    warn(objective.warnings)
    if at is None:
        click.echo(objective.wgsl)
        return
    try:
        points = [float(point) for point in at.replace("−", "-").split(",")]
    except ValueError:
        raise click.UsageError(
            f"--at takes numbers with commas between them, not {at!r}."
        ) from None
    values = {}
    for order, name in enumerate(("G", "dG")):
        values[name] = [objective.evaluate(u, order) for u in points]
        for u, value in zip(points, values[name], strict=True):
            if not math.isfinite(value):
                raise click.UsageError(f"{name} is not finite at u = {u:g}.")
    click.echo(json.dumps(values))
