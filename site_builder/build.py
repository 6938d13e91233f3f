"""Builds the static site."""

import os
import shutil
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from gaborlab.common.refusal import Refusal
from gaborlab.data.data_sets import DATA_SETS
from gaborlab.store import PUBLISHED, list_runs
from site_builder.fingerprint import digests, fingerprint
from site_builder.output import open_output
from site_builder.paths import ASSETS, PACKAGE, ROOT, TEMPLATES
from site_builder.site import Site

PAGES = ("results", "live", "slow", "index")
"""The modules of `site_builder.pages`, each with a `build(site)`."""


def build_site(
    runs: str | Path | None = None,
    out: str | Path = "_site",
    bundle_olshausen: bool = False,
    *,
    pages: Sequence[str] = PAGES,
    assets: Path = ASSETS,
) -> Path:
    """Write the site to `out`, from the runs in the folder `runs` or else the published ones.

    If the build fails, the site that was in `out` is left as it was.
    """
    if not assets.is_dir():
        raise Refusal(f"The browser's files are not in {assets}. Run `make site` to build them.")
    if runs is not None and not Path(runs).is_dir():
        raise Refusal(f"{runs} is not a folder of runs.")
    with open_output(Path(out)) as output:
        own_runs = None if runs is None else Path(runs)
        site = Site(output.draft, own_runs, bundle_olshausen, assets, output.last_built)
        inputs = _inputs(site, pages)
        if not output.is_current(inputs):
            shutil.copytree(assets, site.folder / "assets", copy_function=shutil.copyfile)
            for page in pages:
                import_module(f"site_builder.pages.{page}").build(site)
            output.publish(inputs)
    return Path(out)


def _inputs(site: Site, pages: Sequence[str]) -> str:
    """Changes whenever the site would."""
    code = (*sorted(PACKAGE.rglob("*.py")), TEMPLATES, ROOT / "gaborlab", PUBLISHED, ROOT / "wgsl")
    records = list_runs(site.runs or PUBLISHED) if "results" in pages else []
    sources = {record.images["source"] for record in records}
    sources.update(site.live_data_sets if "live" in pages else ())
    # Loading a data set may download it, so only those that a page reads are loaded.
    data = [
        site.images(source).fingerprint if source in DATA_SETS else Path(source)
        for source in sorted(sources)
    ]
    options = (site.bundle_olshausen, pages, os.environ.get("GABORLAB_PYODIDE_PYTHON"))
    # The assets count by their content, since bundling them again renews their times.
    return fingerprint(*code, digests(site.assets), site.runs, *data, options)
