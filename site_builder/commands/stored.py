"""Working with stored runs."""

from dataclasses import replace as with_changes
from pathlib import Path

import click

from site_builder.commands.common import PATH


@click.command()
@click.argument("run")
@click.argument("file", type=PATH)
def export(run: str, file: Path) -> None:
    """Write a RUN to FILE.npz, FILE.png or FILE.gif. RUN is a folder, or a published name."""
    from gaborlab import store

    store.export(store.load_run(run), file)


@click.command()
@click.argument("runs", type=PATH)
@click.option("--out", type=PATH, metavar="FILE.csv", help="Write every knob and metric there.")
@click.option("--replace", is_flag=True, help="Write over another file of that name.")
def table(runs: Path, out: Path | None, replace: bool) -> None:
    """Print a folder of RUNS, one in each row."""
    from gaborlab.store import find_runs, read_record
    from gaborlab.store.table import as_text, write_csv

    records = [with_changes(read_record(at), name=name) for name, at in find_runs(runs).items()]
    if out:
        write_csv(records, out, replace)
    else:
        click.echo(as_text(records))


@click.command()
@click.argument("file", type=PATH)
@click.option("--out", required=True, type=PATH, metavar="DIR", help="The run's own folder.")
@click.option("--replace", is_flag=True, help="Write over a different run.")
def measure(file: Path, out: Path, replace: bool) -> None:
    """Make a run of the square filters in a .npy, .npz, .mat or CSV FILE."""
    from gaborlab.store import check_destination
    from gaborlab.store.saving import save_run
    from gaborlab.training.measuring import measure_file

    check_destination(out)
    run = measure_file(file)
    save_run(run, out, replace, remedy="add --replace")
    shape = " × ".join(map(str, run.patch_shape or ()))
    click.echo(f"{out.resolve().name}: {len(run.r2)} filters of {shape}. {run.record.scores}")
