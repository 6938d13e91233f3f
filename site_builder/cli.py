"""The `gaborlab` command."""

import atexit
import gc
import io
import logging
import sys

import click

from site_builder.commands import battery, objectives, publishing, slow_features, stored, training
from wgsl import ObjectiveError

REFUSED = 2
INTERRUPTED = 130


@click.group(
    commands=[
        training.run,
        training.methods,
        battery.battery,
        stored.export,
        stored.table,
        stored.measure,
        objectives.compile_,
        slow_features.sfa,
        publishing.site,
        publishing.serve,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="gaborlab")
def gaborlab() -> None:
    """See, and try, how Gabor filters emerge from natural images."""


def main() -> None:
    """Runs the command, and turns whatever a user can cause into a line or two."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Piped output on Windows has a code page that lacks Greek.
        sys.stdout.reconfigure(errors="backslashreplace")
    # Python would search every object for garbage on its way out, for a tenth of a short command.
    atexit.register(gc.freeze)
    notes = logging.getLogger("gaborlab")
    notes.setLevel(logging.INFO)
    notes.addHandler(logging.StreamHandler())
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
    except ObjectiveError as error:
        cause = str(error)
    except ValueError as error:
        # Imported late, because it brings the whole library with it.
        from gaborlab import Refusal

        if not isinstance(error, Refusal):
            raise
        cause = str(error)
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}." if error.filename else str(error)
    except MemoryError:
        cause = "The machine ran out of memory."
    click.echo(f"gaborlab: {cause}", err=True)
    sys.exit(REFUSED)
