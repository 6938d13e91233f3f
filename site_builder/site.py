"""What a page's module is given: a folder to fill, templates, images and a cache."""

import io
import json
import zipfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any

from jinja2 import Environment
from platformdirs import user_cache_path

from gaborlab.common.refusal import Refusal
from gaborlab.data.image_set import ImageSet
from gaborlab.data.sources import load_or_samples
from gaborlab.store import atomic
from site_builder.fingerprint import digest, fingerprint
from site_builder.paths import ASSETS
from site_builder.templating import environment

Files = Mapping[str, bytes]


@dataclass(frozen=True)
class Site:
    """Paths are relative to the site's root, with forward slashes."""

    folder: Path
    runs: Path | None = None
    """A user's own runs; None for the published ones."""
    bundle_olshausen: bool = False
    assets: Path = ASSETS
    last_built: Callable[[str], bytes | None] = lambda path: None
    """The content that a path had in the site that is being replaced."""
    _images: dict[str, ImageSet] = field(default_factory=dict)

    @cached_property
    def templates(self) -> Environment:
        return environment()

    @property
    def live_data_sets(self) -> list[str]:
        """Those that the live demo offers, the default first."""
        return ["cifar10", "samples"] + ["olshausen"] * self.bundle_olshausen

    def images(self, name: str) -> ImageSet:
        """A data set, or `samples` under that name where it cannot be had."""
        if name not in self._images:
            self._images[name] = load_or_samples(name)
        return self._images[name]

    def write(self, path: str, content: str | bytes) -> None:
        target = self.folder / path
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(content.encode() if isinstance(content, str) else content)

    def write_json(self, path: str, value: object) -> None:
        self.write(path, json_bytes(value))

    def write_named(self, folder: str, suffix: str, content: bytes) -> str:
        """Write a file named for its content, which no browser can have a stale copy of."""
        name = digest(content)[:16] + suffix
        self.write(f"{folder}/{name}", content)
        return name

    def write_files(self, folder: str, files: Files) -> None:
        for name, content in files.items():
            self.write(f"{folder}/{name}", content)

    def render(self, path: str, template: str, /, **context: Any) -> None:
        """Write a page. Its template also sees `root`, the way back up, and `asset(name)`."""
        root = "../" * (len(PurePosixPath(path).parts) - 1)

        def asset(name: str) -> str:
            return f"{root}assets/{name}?v={digest((self.assets / name).read_bytes())[:8]}"

        page = self.templates.get_template(template)
        self.write(path, page.render(context, path=path, root=root, asset=asset))

    def cached(self, name: str, make: Callable[[], Files], *inputs: object) -> Files:
        """The files that `make` returns, made again only when one of `inputs` has changed.

        Name the code that does the work among the inputs, as paths of files or folders.
        """
        slot = user_cache_path("gaborlab") / "site" / f"{name}.zip"
        key = fingerprint(*inputs).encode()
        with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(slot) as archive:
            if archive.comment == key:
                return {member: archive.read(member) for member in archive.namelist()}
        files = make()
        with suppress(Refusal):  # A cache that cannot be written only costs time.
            atomic.write_files(slot.parent, {slot.name: _archive(files, key)})
        return files


def json_bytes(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":"), allow_nan=False).encode()


def _archive(files: Files, key: bytes) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.comment = key
        for member, content in files.items():
            archive.writestr(member, content)
    return file.getvalue()
