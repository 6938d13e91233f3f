"""Finds a data set's file on this machine, or downloads it from its publisher."""

import hashlib
import os
import shutil
import tarfile
import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from gaborlab.common.arrays import Array
from gaborlab.common.refusal import Refusal

SECONDS_TO_ANSWER = 5.0
SECONDS_OF_SILENCE = 30.0


class MissingData(Refusal):
    """A data set that is not on this machine and cannot be downloaded."""


@dataclass(frozen=True)
class Publication:
    url: str
    file: str
    """Its path under the data folder, and also inside the download if that is a tar archive."""
    read: Callable[[Path], Array]
    """Refuses a file that is not this data set."""
    sha256: str | None = None
    is_archive: bool = False


def data_folder() -> Path:
    if folder := os.environ.get("GABORLAB_DATA"):
        return Path(folder).expanduser()
    return cache_folder()


def cache_folder() -> Path:
    import platformdirs

    return platformdirs.user_cache_path("gaborlab")


def obtain(publication: Publication) -> Array:
    """The file's content. The file is downloaded first if it is not in the data folder."""
    path = data_folder() / publication.file
    if path.exists():
        try:
            return publication.read(path)
        except Refusal as refusal:
            raise Refusal(f"{refusal}\nDelete it, and it will be downloaded again.") from None
    try:
        if os.environ.get("GABORLAB_OFFLINE", "0") not in ("", "0"):
            raise Refusal("GABORLAB_OFFLINE is set")
        return _download(publication, path)
    except (Refusal, OSError, tarfile.TarError) as error:
        origin = (
            f"{path.name} out of {publication.url}" if publication.is_archive else publication.url
        )
        raise MissingData(
            f"{path.name} is missing and was not downloaded: {str(error).rstrip('.')}.\n"
            f"Get {origin} and save it as {path}"
        ) from None


def _download(publication: Publication, path: Path) -> Array:
    """The file gets its name only once it has been checked, so no half of one is ever left."""
    data_folder().mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".download-", dir=data_folder()) as scratch:
        file = _retrieve(publication, Path(scratch))
        if publication.is_archive:
            archive, file = file, file.with_name(path.name)
            with tarfile.open(archive) as tar, file.open("wb") as unpacked:
                member = next((entry for entry in tar if entry.name == publication.file), None)
                if not (packed := member and tar.extractfile(member)):
                    raise Refusal(f"the archive does not hold {publication.file}")
                shutil.copyfileobj(packed, unpacked)
        try:
            content = publication.read(file)
        except Refusal as refusal:
            raise Refusal(str(refusal).replace(str(file), "what the server sent")) from None
        path.parent.mkdir(exist_ok=True)
        file.replace(path)
    return content


def _retrieve(publication: Publication, folder: Path) -> Path:
    import requests
    from tqdm import tqdm

    try:
        _await_answer(publication.url)
    except OSError:
        raise Refusal("the server could not be reached") from None
    path, digest = folder / "download", hashlib.sha256()
    try:
        with requests.get(publication.url, stream=True, timeout=SECONDS_OF_SILENCE) as response:
            if not response.ok:
                raise Refusal(f"the server answered {response.status_code} {response.reason}")
            length = int(response.headers.get("Content-Length", 0)) or None
            with path.open("wb") as file, tqdm(total=length, unit="B", unit_scale=True) as bar:
                for chunk in response.iter_content(2**16):
                    digest.update(chunk)
                    bar.update(file.write(chunk))
    except requests.RequestException:
        raise Refusal("the download was cut short") from None
    if publication.sha256 not in (None, digest.hexdigest()):
        raise Refusal("what the server sent has the wrong checksum")
    return path


def _await_answer(url: str) -> None:
    """Ask from a thread that can be abandoned: no timeout covers the look-up of a host's name."""
    import requests

    answer: Future[object] = Future()

    def ask() -> None:
        try:
            answer.set_result(requests.head(url, timeout=SECONDS_TO_ANSWER))
        except OSError as error:
            answer.set_exception(error)

    threading.Thread(target=ask, daemon=True).start()
    answer.result(SECONDS_TO_ANSWER)
