"""Training many runs."""

import math
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from site_builder.commands.common import COUNT, PATH, backend_option

if TYPE_CHECKING:
    from gaborlab.battery.runner import Outcome


@click.command()
@click.argument("file", type=PATH)
@click.option("--out", required=True, type=PATH, metavar="DIR", help="Gets a folder for each run.")
@click.option("--jobs", type=COUNT, metavar="N", help="Processes; by default, one for each core.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
@backend_option
@click.option("--only", multiple=True, metavar="PATTERN", help="A name or tag, such as 'ica_*'.")
@click.option("--shard", default="1/1", metavar="I/N", help="Run the I-th of N parts.")
@click.option(
    "--time-limit",
    type=click.FloatRange(min=0),
    default=math.inf,
    metavar="SECONDS",
    help="Start no run after this long.",
)
def battery(
    file: Path,
    out: Path,
    jobs: int | None,
    scheduler: str | None,
    backend: str,
    only: tuple[str, ...],
    shard: str,
    time_limit: float,
) -> None:
    """Train the runs of a TOML FILE that the folder still lacks."""
    from gaborlab.battery.runner import run_battery
    from gaborlab.battery.schedule import select
    from gaborlab.battery.spec import read_battery

    chosen = select(read_battery(file), only, shard)
    outcome = run_battery(
        chosen, out, backend=backend, processes=jobs, scheduler=scheduler, time_limit=time_limit
    )
    _report(outcome)


def _report(outcome: "Outcome") -> None:
    for name in outcome.diverged:
        click.echo(f"{name} diverged, and is stored as such.")
    for name, cause in outcome.failed.items():
        click.echo(f"{name} failed: {cause}", err=True)
    for backend, count in outcome.backends.items():
        click.echo(f"{count} ran with {backend}.", err=True)
    click.echo(
        f"{len(outcome.trained)} trained, {len(outcome.already_done)} already done, "
        f"{len(outcome.failed)} failed, {len(outcome.not_started)} not started."
    )
    if outcome.failed:
        sys.exit(1)
