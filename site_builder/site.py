"""What a page's module is given: a folder to fill, templates, images and a cache."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any

from jinja2 import Environment

from gaborlab.data.image_set import ImageSet
from gaborlab.data.sources import load_or_samples
from site_builder.fingerprint import digest, fingerprint, own_code
from site_builder.paths import ASSETS, RESULTS_DATA
from site_builder.results.method_groups import MethodGroup, read_groups
from site_builder.templating import environment


@dataclass(frozen=True)
class Site:
    """Paths are relative to the site's root, with forward slashes."""

    folder: Path
    runs: Path | None = None
    """A user's own runs; None for the published ones."""
    bundle_olshausen: bool = False
    assets: Path = ASSETS
    asset_folder: str = "assets"
    """Where the site holds its copy of `assets`."""
    last_built: Callable[[str], bytes | None] = lambda path: None
    """The content that a path had in the site that is being replaced."""
    _images: dict[str, ImageSet] = field(default_factory=dict)

    @cached_property
    def code(self) -> str:
        return own_code()

    @cached_property
    def templates(self) -> Environment:
        def data_file(value: object) -> str:
            """For what the results page fetches only when it is needed."""
            return self.write_named(RESULTS_DATA, ".json", json_bytes(value))

        templates = environment()
        templates.globals["data_file"] = data_file
        return templates

    @cached_property
    def groups(self) -> list[MethodGroup]:
        return read_groups(self.runs)

    @property
    def live_data_sets(self) -> list[str]:
        """Those that the live demo offers, the default first."""
        return ["cifar10", "samples"] + ["olshausen"] * self.bundle_olshausen

    def images(self, name: str) -> ImageSet:
        """A data set, or `samples` under that name where it cannot be had."""
        if name not in self._images:
            self._images[name] = load_or_samples(name)
        return self._images[name]

    def lacks(self, name: str) -> bool:
        return self.images(name).name != name

    @property
    def lacking(self) -> list[str]:
        """The data sets that were asked for, and could not be had."""
        return list(filter(self.lacks, self._images))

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

    def write_cached(
        self, folder: str, suffix: str, make: Callable[[], bytes], *inputs: object
    ) -> str:
        """Write a file that is slow to make, or take it from the site that is being replaced.

        It is named for `inputs`, which are plain values, and for all of gaborlab's own code.
        """
        name = fingerprint(self.code, *inputs) + suffix
        path = f"{folder}/{name}"
        if not (self.folder / path).exists():
            self.write(path, self.last_built(path) or make())
        return name

    def render(self, path: str, template: str, /, **context: Any) -> None:
        """Write a page. Its template also sees `root`, the way back up, and `asset(name)`."""
        root = "../" * (len(PurePosixPath(path).parts) - 1)

        def asset(name: str) -> str:
            return f"{root}{self.asset_folder}/{name}"

        page = self.templates.get_template(template)
        self.write(path, page.render(context, path=path, root=root, asset=asset))


def json_bytes(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":"), allow_nan=False).encode()
