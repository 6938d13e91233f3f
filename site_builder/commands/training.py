"""Training one run."""

from collections.abc import Iterable
from pathlib import Path

import click

from site_builder.commands.common import PATH, backend_option, warn
from wgsl import compile_objective


@click.command()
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
    from gaborlab.methods import configure
    from gaborlab.training.job import Job, located, run_alone, summary_line

    job = Job(out.resolve().name, configure(method, _read_settings(settings)), located(source))
    if job.method.contrast and not (objective := compile_objective(job.method.contrast)).is_flat:
        warn(objective.warnings)
    click.echo(summary_line(run_alone(job, out, backend)))


def _read_settings(settings: Iterable[str]) -> dict[str, str]:
    knobs: dict[str, str] = {}
    for setting in settings:
        key, equals, value = map(str.strip, setting.partition("="))
        if not equals:
            raise click.UsageError(f"--set takes KNOB=VALUE, not {setting!r}.")
        if knobs.setdefault(key, value) != value:
            raise click.UsageError(f"{key} is set twice, to {knobs[key]!r} and to {value!r}.")
    return knobs


@click.command()
@click.argument("method", required=False)
def methods(method: str | None) -> None:
    """List the methods, or the knobs of one."""
    from gaborlab.methods import METHODS, method_named
    from gaborlab.methods.knobs import knobs_of, spell

    rows = [(name, kind.title) for name, kind in METHODS.items()]
    if method:
        rows = [
            (f"{knob.name}={spell(knob.default)}", f"{knob.help} {' | '.join(knob.choices)}")
            for knob in knobs_of(method_named(method))
        ]
    formatter = click.get_current_context().make_formatter()
    formatter.write_dl(rows)
    click.echo(formatter.getvalue(), nl=False)
