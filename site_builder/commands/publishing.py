"""Building and serving the site."""

import shlex
from contextlib import suppress
from pathlib import Path

import click

from site_builder.commands.common import PATH


@click.command()
@click.option("--runs", type=PATH, metavar="DIR", help="Default: the published runs.")
@click.option("--out", type=PATH, default="_site", metavar="DIR", help="Default: _site.")
@click.option(
    "--bundle-olshausen", is_flag=True, help="Include Olshausen's images for the live demo."
)
def site(runs: Path | None, out: Path, bundle_olshausen: bool) -> None:
    """Build the static site."""
    from site_builder.build import build_site

    folder = str(build_site(runs, out, bundle_olshausen))
    click.echo(f"The site is in {folder}. To view it, run: gaborlab serve {shlex.quote(folder)}")


@click.command()
@click.argument("folder", type=PATH, default="_site")
@click.option("--port", default=8000, help="Default 8000; 0 takes any free one.")
def serve(folder: Path, port: int) -> None:
    """Serve a built site (default _site) to this machine."""
    from site_builder.serve import serve

    with suppress(KeyboardInterrupt):
        serve(folder, port)
