"""Working with stored runs."""

from pathlib import Path

import click

from site_builder.commands.common import PATH


@click.command()
@click.argument("run")
@click.argument("file", type=PATH)
def export(run: str, file: Path) -> None:
    """Write a RUN to FILE.npz or FILE.png. RUN is a folder, or a published name."""
    from gaborlab import store

    store.export(store.load_run(run), file)
