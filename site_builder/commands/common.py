"""Options and output that several subcommands share."""

from collections.abc import Iterable
from pathlib import Path

import click

PATH = click.Path(path_type=Path, readable=False)
COUNT = click.IntRange(min=1)

backend_option = click.option(
    "--backend",
    default="auto",
    metavar="auto|numpy|jax|webgpu",
    help="Default auto: the quickest for this job on this machine.",
)


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        click.echo(f"Note: {warning}", err=True)
