"""Training one run."""

import sys
from collections.abc import Iterable
from pathlib import Path

import click

from site_builder.commands.common import PATH, backend_option, warn
from wgsl import compile_objective

DIVERGED = 1


@click.command()
@click.argument("method")
@click.option(
    "--images",
    metavar="SOURCE",
    help="olshausen (default), cifar10, samples, or an image, folder, .mat, .npy or .npz.",
)
@click.option(
    "--samples",
    type=PATH,
    metavar="FILE",
    help="In place of images: samples × features, in a .npy, .npz, .mat or CSV file.",
)
@click.option("--set", "settings", multiple=True, metavar="KNOB=VALUE", help="May be repeated.")
@click.option("--out", required=True, type=PATH, metavar="DIR", help="The run's own folder.")
@click.option("--replace", is_flag=True, help="Write over a different run.")
@backend_option
def run(
    method: str,
    images: str | None,
    samples: Path | None,
    settings: tuple[str, ...],
    out: Path,
    replace: bool,
    backend: str,
) -> None:
    """Train one METHOD. `gaborlab methods` lists them and their knobs."""
    from gaborlab.data.samples import read_samples
    from gaborlab.methods import configure
    from gaborlab.training.job import Job, configure_for_rows, located, run_alone
    from gaborlab.training.result import caveat
    from gaborlab.training.rows import Rows

    name, knobs, rows = out.resolve().name, _read_settings(settings), None
    if samples is None:
        job = Job(
            name, configure(method, knobs), "olshausen" if images is None else located(images)
        )
    elif images is None:
        rows = Rows.of(read_samples(samples), samples.name)
        job = Job(
            name, configure_for_rows(method, knobs, rows), str(samples.expanduser().resolve())
        )
    else:
        raise click.UsageError("Give --images or --samples, not both.")
    if job.method.contrast and not (objective := compile_objective(job.method.contrast)).is_flat:
        warn(objective.warnings)
    made = run_alone(job, out, backend, rows, replace)
    record, warning = made.record, caveat(made.diverged_at, made.per_unit)
    if made.diverged_at is not None:
        click.echo(f"{name} {warning}", err=True)
        sys.exit(DIVERGED)
    size = f"{len(made.r2)} units, {made.steps[-1]:,} steps in {record.seconds:.1f} s"
    click.echo(f"{name}: {size}. {record.scores}".rstrip())
    if warning:
        click.echo(f"Note: {warning}")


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
