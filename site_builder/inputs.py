"""One name for all that a build reads, so that a site made of the very same need not be built."""

from contextlib import suppress
from pathlib import Path

from gaborlab.common.refusal import Refusal
from gaborlab.data.data_sets import CIFAR10, DATA_SETS, OLSHAUSEN
from gaborlab.data.download import data_folder
from gaborlab.data.own_images import files_at
from gaborlab.sfa.experiments.results import RESULTS
from gaborlab.store import PUBLISHED, find_runs
from gaborlab.store.record_file import RECORD_FILE, read_record_file
from site_builder.fingerprint import digest, fingerprint
from site_builder.site import Site


def inputs_of(site: Site, *options: object) -> str:
    """Small files count by their content. Arrays and images, which may be many, by `_stamp`."""
    folders = find_runs(site.runs or PUBLISHED)
    runs = list(map(read_record_file, folders.values()))
    sources = {str(run.record.images.get("source") or "") for run in runs}
    large = [
        *(run.tensors for run in runs),
        *(data_folder() / publication.file for publication in (OLSHAUSEN, CIFAR10)),
        *(file for source in sorted(sources - {"", *DATA_SETS}) for file in _files(source)),
    ]
    return fingerprint(
        (site.code, site.asset_folder, site.runs is None, site.bundle_olshausen, *options),
        {name: digest((folder / RECORD_FILE).read_bytes()) for name, folder in folders.items()},
        digest(RESULTS.read_bytes()),
        [(str(path), _stamp(path)) for path in large],
    )


def _files(source: str) -> list[Path]:
    with suppress(Refusal, OSError):
        return files_at(Path(source).expanduser())[0]
    return []


def _stamp(path: Path) -> tuple[int, ...]:
    """A program can put back a file's date of modification, but not its date of change."""
    with suppress(OSError):
        status = path.stat()
        return status.st_size, status.st_ino, status.st_mtime_ns, status.st_ctime_ns
    return ()
