"""The `gaborlab` command. Each subcommand imports what it needs, so that `--help` is instant."""

import json
import math
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from runs.refusal import Refusal
from wgsl import ObjectiveError, compile_objective

if TYPE_CHECKING:
    from runs.battery.runner import Outcome

REFUSED = 2
INTERRUPTED = 130

PATH = click.Path(path_type=Path, readable=False)
COUNT = click.IntRange(min=1)

backend_option = click.option(
    "--backend", default="numpy", metavar="numpy|jax", help="Default numpy; jax is for GPUs."
)


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="gaborlab")
def gaborlab() -> None:
    """See, and try, how Gabor filters emerge from natural images."""


@gaborlab.command()
@click.argument("method")
@click.option(
    "--images",
    "source",
    default="olshausen",
    metavar="SOURCE",
    help="olshausen (default), cifar10, samples, or an image, folder, .mat, .npy or .npz.",
)
@click.option("--set", "settings", multiple=True, metavar="KNOB=VALUE", help="May be repeated.")
@click.option("--out", required=True, type=PATH, metavar="DIR", help="The run's own folder.")
@backend_option
def run(method: str, source: str, settings: tuple[str, ...], out: Path, backend: str) -> None:
    """Train one METHOD. `gaborlab methods` lists them and their knobs."""
    from runs.job import Job, located, run_alone, summary_line
    from runs.methods import configure

    job = Job(out.resolve().name, configure(method, _read_settings(settings)), located(source))
    if job.method.contrast and not (objective := compile_objective(job.method.contrast)).is_flat:
        _warn(objective.warnings)
    click.echo(summary_line(run_alone(job, out, backend)))


def _read_settings(settings: Iterable[str]) -> dict[str, str]:
    knobs: dict[str, str] = {}
    for setting in settings:
        key, equals, value = map(str.strip, setting.partition("="))
        if not equals:
            raise Refusal(f"--set takes KNOB=VALUE, not {setting!r}.")
        if knobs.setdefault(key, value) != value:
            raise Refusal(f"{key} is set twice, to {knobs[key]!r} and to {value!r}.")
    return knobs


@gaborlab.command()
@click.argument("method", required=False)
def methods(method: str | None) -> None:
    """List the methods, or the knobs of one."""
    from runs.knobs import knobs_of, spell
    from runs.methods import METHODS, method_named

    rows = [(name, kind.title) for name, kind in METHODS.items()]
    if method:
        rows = [
            (f"{knob.name}={spell(knob.default)}", f"{knob.help} {' | '.join(knob.choices)}")
            for knob in knobs_of(method_named(method))
        ]
    formatter = click.get_current_context().make_formatter()
    formatter.write_dl(rows)
    click.echo(formatter.getvalue(), nl=False)


@gaborlab.command()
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
    from runs.battery.runner import run_battery
    from runs.battery.schedule import select
    from runs.battery.spec import read_battery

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
    click.echo(
        f"{len(outcome.trained)} trained, {len(outcome.already_done)} already done, "
        f"{len(outcome.failed)} failed, {len(outcome.not_started)} not started."
    )
    if outcome.failed:
        sys.exit(1)


@gaborlab.command()
@click.argument("run")
@click.argument("file", type=PATH)
def export(run: str, file: Path) -> None:
    """Write a RUN to FILE.npz or FILE.png. RUN is a folder, or a published name."""
    from runs import store

    store.export(store.load_run(run), file)


@gaborlab.command("compile", context_settings={"ignore_unknown_options": True})
@click.option("--at", metavar="U,U,...", help="Print G and G′ at these points, as JSON.")
@click.argument("expression")
def compile_(at: str | None, expression: str) -> None:
    """Print the WGSL of an objective G(u) and of its derivatives."""
    objective = compile_objective(expression)
    _warn(objective.warnings)
    if at is None:
        click.echo(objective.wgsl)
        return
    try:
        points = [float(point) for point in at.replace("−", "-").split(",")]
    except ValueError:
        raise Refusal(f"--at takes numbers with commas between them, not {at!r}.") from None
    values = {}
    for order, name in enumerate(("G", "dG")):
        values[name] = [objective.evaluate(u, order) for u in points]
        for u, value in zip(points, values[name], strict=True):
            if not math.isfinite(value):
                raise Refusal(f"{name} is not finite at u = {u:g}.")
    click.echo(json.dumps(values))


@gaborlab.command()
@click.argument("file", type=PATH)
@click.option("--degree", type=COUNT, default=1, metavar="D", help="Of the expansion; default 1.")
@click.option("--outputs", type=COUNT, metavar="J", help="How many of the slowest to keep.")
@click.option("--stages", type=COUNT, default=1, metavar="S", help="How many to stack; default 1.")
@click.option("--out", type=PATH, metavar="FILE.npz", help="Also write the output signals.")
def sfa(file: Path, degree: int, outputs: int | None, stages: int, out: Path | None) -> None:
    """Find the slow features of a time × channels array. Prints JSON."""
    from runs.sfa.command import analyse_file

    click.echo(json.dumps(analyse_file(file, degree, outputs, stages, out)))


@gaborlab.command()
@click.option("--runs", type=PATH, metavar="DIR", help="Default: the published runs.")
@click.option("--out", type=PATH, default="_site", metavar="DIR", help="Default: _site.")
@click.option(
    "--bundle-olshausen", is_flag=True, help="Include Olshausen's images for the live demo."
)
def site(runs: Path | None, out: Path, bundle_olshausen: bool) -> None:
    """Build the static site."""
    from site_builder.build import build_site

    click.echo(f"The site is in {build_site(runs, out, bundle_olshausen)}.")


@gaborlab.command()
@click.argument("folder", type=PATH, default="_site")
@click.option("--port", default=8000, help="Default 8000; 0 takes any free one.")
def serve(folder: Path, port: int) -> None:
    """Serve a built site (default _site) to this machine."""
    from site_builder.serve import serve

    with suppress(KeyboardInterrupt):
        serve(folder, port)


def _warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        click.echo(f"Note: {warning}", err=True)


def main() -> None:
    """Runs the command, and turns whatever a user can cause into a line or two."""
    try:
        gaborlab(standalone_mode=False)
        return
    except click.exceptions.NoArgsIsHelpError as bare:
        click.echo(bare.format_message())
        return
    except click.Abort:
        click.echo("gaborlab: interrupted. What had been saved is whole.", err=True)
        sys.exit(INTERRUPTED)
    except click.ClickException as error:
        cause = error.format_message()
    except (Refusal, ObjectiveError) as refusal:
        cause = str(refusal)
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}." if error.filename else str(error)
    except MemoryError:
        cause = "The machine ran out of memory."
    click.echo(f"gaborlab: {cause}", err=True)
    sys.exit(REFUSED)
