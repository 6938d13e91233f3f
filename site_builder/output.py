"""Moves a finished site into its folder, and touches nothing there that gaborlab did not write."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from gaborlab.common.refusal import Refusal
from site_builder.fingerprint import digest, digests

_STATE = ".gaborlab"
_FORMAT = 1


@dataclass(frozen=True)
class Output:
    folder: Path

    @property
    def draft(self) -> Path:
        """Where the new site is built: inside the folder, so that publishing it only renames."""
        return self.folder / _STATE / "draft"

    def is_made_of(self, inputs: str) -> bool:
        """Whether the last build had these inputs, and all its files are as it left them."""
        return self._manifest.get("inputs") == inputs and all(
            self._holds(name, versions) for name, versions in self._files.items()
        )

    @property
    def lacked(self) -> list[str]:
        """The data sets that the last build went without."""
        return list(self._manifest["lacked"])

    def last_built(self, name: str) -> bytes | None:
        """A file of the last build, if it is still as that build left it."""
        is_intact = self._holds(name, self._files.get(name, []))
        return (self.folder / name).read_bytes() if is_intact else None

    def publish(self, inputs: str, lacked: list[str]) -> None:
        old = self._files
        new = {name: [content] for name, content in digests(self.draft).items()}
        ours = {name: old.get(name, []) + new.get(name, []) for name in old | new}
        for name in new:
            self._require_room(name, ours[name])
        # Both versions count as ours until the move is over, so an interrupted one can be resumed.
        self._record(ours)
        for name in sorted(new, key=lambda name: name.endswith(".html")):
            # A file that has not changed keeps its date, which hosts and uploaders go by.
            if not self._holds(name, new[name]):
                (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
                (self.draft / name).replace(self.folder / name)
        for name in old.keys() - new.keys():
            if self._holds(name, old[name]):
                (self.folder / name).unlink()
                with suppress(OSError):
                    for parent in Path(name).parents[:-1]:
                        (self.folder / parent).rmdir()
        self._record(new, inputs=inputs, lacked=lacked)

    def _require_room(self, name: str, versions: list[str]) -> None:
        target = self.folder / name
        parents = (self.folder / parent for parent in Path(name).parents[:-1])
        obstacle = next((parent for parent in parents if parent.is_file()), None)
        if (target.exists() or target.is_symlink()) and not self._holds(name, versions):
            obstacle = target
        if obstacle:
            raise Refusal(
                f"The site would replace {obstacle}, which gaborlab did not write or which has "
                "been edited since. Move it, or build into another folder."
            )

    def _holds(self, name: str, versions: list[str]) -> bool:
        path = self.folder / name
        return path.is_file() and not path.is_symlink() and digest(path.read_bytes()) in versions

    @cached_property
    def _manifest(self) -> dict[str, Any]:
        try:
            return dict(json.loads((self.folder / _STATE / "manifest.json").read_bytes()))
        except (FileNotFoundError, ValueError):
            return {"files": {}}

    @cached_property
    def _files(self) -> dict[str, list[str]]:
        """The digests that each of our files may have."""
        return dict(self._manifest["files"])

    def _record(self, files: dict[str, list[str]], **origin: object) -> None:
        written = self.draft / "manifest.json"
        written.write_text(json.dumps({"format": _FORMAT, "files": files, **origin}))
        written.replace(self.folder / _STATE / written.name)


@contextmanager
def open_output(folder: Path) -> Iterator[Output]:
    """Hold a site's folder for one build, with an empty draft in it."""
    if folder.exists() and not folder.is_dir():
        raise Refusal(f"{folder} is a file, and a site needs a folder.")
    output, is_new = Output(folder), not folder.exists()
    output.draft.parent.mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(folder / _STATE / "lock").acquire(blocking=False)
    except Timeout:
        raise Refusal(f"Another gaborlab is building a site in {folder}.") from None
    with held:
        shutil.rmtree(output.draft, ignore_errors=True)
        output.draft.mkdir()
        try:
            yield output
        finally:
            shutil.rmtree(output.draft)
            if is_new and list(folder.iterdir()) == [folder / _STATE]:
                shutil.rmtree(folder, ignore_errors=True)
