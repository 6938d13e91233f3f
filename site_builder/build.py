"""Builds the static site."""

import gzip
import shutil
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from gaborlab.common.refusal import Refusal
from site_builder.fingerprint import digests, fingerprint
from site_builder.inputs import inputs_of
from site_builder.output import open_output
from site_builder.paths import ASSETS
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

    >>> gaborlab.load_run("ica_M192_logcosh").save("my-runs/ica")
    >>> gaborlab.build_site("my-runs", "my-site", pages=["results"]).name
    'my-site'
    """
    if not assets.is_dir():
        raise Refusal(f"The browser's files are not in {assets}. Run `make site` to build them.")
    if runs is not None and not Path(runs).is_dir():
        raise Refusal(f"{runs} is not a folder of runs.")
    with open_output(Path(out)) as output:
        own_runs = None if runs is None else Path(runs)
        # Every script, worker and runtime file has its content in its address, by this one name.
        asset_folder = f"assets/{fingerprint(digests(assets))}"
        site = Site(
            output.draft, own_runs, bundle_olshausen, assets, asset_folder, output.last_built
        )
        inputs = inputs_of(site, *pages)
        if output.is_made_of(inputs) and all(map(site.lacks, output.lacked)):
            return Path(out)
        _copy_assets(assets, output.draft / asset_folder)
        for page in pages:
            import_module(f"site_builder.pages.{page}").build(site)
        output.publish(inputs, site.lacking)
    return Path(out)


def _copy_assets(assets: Path, folder: Path) -> None:
    shutil.copytree(assets, folder, copy_function=shutil.copyfile)
    # The wheel carries the largest file packed.
    for packed in folder.rglob("*.wasm.gz"):
        packed.with_suffix("").write_bytes(gzip.decompress(packed.read_bytes()))
        packed.unlink()
