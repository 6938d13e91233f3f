"""Slow feature analysis of a file."""

import json
from pathlib import Path

import click

from site_builder.commands.common import COUNT, PATH


@click.command()
@click.argument("file", type=PATH)
@click.option("--degree", type=COUNT, default=1, metavar="D", help="Of the expansion; default 1.")
@click.option("--outputs", type=COUNT, metavar="J", help="How many of the slowest to keep.")
@click.option("--stages", type=COUNT, default=1, metavar="S", help="How many to stack; default 1.")
@click.option("--out", type=PATH, metavar="FILE.npz", help="Also write the output signals.")
def sfa(file: Path, degree: int, outputs: int | None, stages: int, out: Path | None) -> None:
    """Find the slow features of time × channels in a CSV, .npy, .npz or .mat file. Prints JSON."""
    from gaborlab.sfa.command import analyse_file

    click.echo(json.dumps(analyse_file(file, degree, outputs, stages, out)))
