"""A folder of runs, sorted by method."""

import string
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from urllib.parse import quote

from gaborlab.analysis.gabor_fits import GaborFits
from gaborlab.methods import METHODS
from gaborlab.methods.knobs import Knob, knobs_of
from gaborlab.store import PUBLISHED, Record, Run, find_runs
from gaborlab.store.loading import as_stored, up_to_date
from gaborlab.store.record_file import RecordFile, read_record_file
from gaborlab.training.reproduction import with_every_knob
from site_builder.formats import MISSING, duration
from site_builder.results.glossary import Glossary

TABS = {
    name: f"01{letter}" for name, letter in zip(METHODS, string.ascii_lowercase[1:], strict=False)
}


def tab_of(method: str) -> str:
    return TABS.get(method, f"method-{quote(method, safe='')}")


@dataclass(frozen=True)
class Description:
    """What the pages say of a method, which this gaborlab need not have."""

    name: str
    title: str
    time_label: str
    knobs: list[Knob]

    @staticmethod
    def of(records: list[Record]) -> "Description":
        name = records[0].method
        if kind := METHODS.get(name):
            return Description(name, kind.title, kind.time_label, knobs_of(kind))
        values = {knob: value for record in records for knob, value in record.knobs.items()}
        title = "Measured filters" if name == "measured" else name
        return Description(name, title, "steps", [Knob(*pair, help="") for pair in values.items()])


@dataclass
class StoredRun:
    """A site may have too many runs to hold, so only their fits, with their kinds, are kept."""

    file: RecordFile
    _fits: GaborFits | None = None

    def load(self) -> Run:
        run = as_stored(self.file)
        self._fits = self._fits or run.gabors
        return replace(run, gabors=self._fits)


@dataclass(frozen=True, eq=False)
class MethodGroup:
    """The runs of one method."""

    method: Description
    records: list[Record]
    stored: dict[str, StoredRun]
    ambiguous: frozenset[str] = frozenset()
    """The names that several of the site's image sets share."""

    @property
    def tab(self) -> str:
        return tab_of(self.method.name)

    @property
    def number(self) -> str:
        """Such as 01c. Only gaborlab's own methods have one."""
        return TABS.get(self.method.name, "")

    @cached_property
    def glossary(self) -> Glossary:
        return Glossary.of(self.method.name)

    @cached_property
    def featured(self) -> list[Record]:
        """The runs that have tiles to look at; or all, if none has."""
        return [record for record in self.records if has_tiles(record)] or self.records

    @cached_property
    def shown(self) -> Record:
        """The run that the tab opens on: the one so tagged, or else the first sound one."""
        return min(
            self.featured,
            key=lambda run: (
                "shown" not in run.tags,
                run.diverged_at is not None,
                run.keep == "final",
            ),
        )

    @cached_property
    def shown_run(self) -> Run:
        return self.load(self.shown)

    @cached_property
    def seeds(self) -> list[Record]:
        """The shown run, then one repeat of it for each other seed."""
        by_seed = {self.shown.knobs.get("seed"): self.shown}
        for record in self.like_shown(self.records, "seed"):
            by_seed.setdefault(record.knobs.get("seed"), record)
        return list(by_seed.values())

    def like_shown(self, records: list[Record], *free: str) -> list[Record]:
        """Those on the shown run's images and with its knobs, apart from the knobs named."""

        def fixed(record: Record) -> tuple[object, ...]:
            knobs = {name: value for name, value in record.knobs.items() if name not in free}
            # A complete basis has as many units as dimensions, so they vary as one.
            if "dims" in free and knobs.get("units") == record.knobs["dims"]:
                knobs["units"] = self.shown.knobs["units"]
            return record.images["fingerprint"], knobs

        wanted = fixed(self.shown)
        return [record for record in records if fixed(record) == wanted]

    def images_of(self, record: Record) -> str:
        """What to call a run's images. Their path would tell them apart too, but is private."""
        name, fingerprint = _images_name(record), record.images["fingerprint"]
        return f"{name} ({fingerprint[:4]})" if name in self.ambiguous else name

    def tensors_of(self, record: Record) -> str:
        """The name of a run's arrays, which holds their checksum."""
        return self.stored[record.name].file.tensors.name

    def load(self, record: Record) -> Run:
        return replace(self.stored[record.name].load(), record=record)


def has_tiles(record: Record) -> bool:
    return record.keep != "metrics" and record.patch_shape is not None


def is_colour(record: Record) -> bool:
    return len(record.patch_shape or ()) == 3


def _images_name(record: Record) -> str:
    return f"{record.images['name']}{' in colour' * is_colour(record)}"


def was_trained(record: Record) -> bool:
    """Filters that were brought in to be measured were not."""
    return bool(record.hardware)


def saw_pictures(record: Record) -> bool:
    """Other runs were given their samples as rows."""
    return "features" not in record.images


def time_text(record: Record) -> str:
    """Starred if the run did not have the hardware to itself."""
    if not was_trained(record):
        return MISSING
    shared = record.shared_with > 0 or "shared by" in record.hardware
    return duration(record.seconds) + "*" * shared


def read_groups(directory: Path | None) -> list[MethodGroup]:
    """In tab order, for the methods that were run. With no directory, the published runs."""
    folders, records = find_runs(directory or PUBLISHED), defaultdict(list)
    stored = {name: StoredRun(read_record_file(folder)) for name, folder in folders.items()}
    for name, run in stored.items():
        record = replace(up_to_date(run.file.record, run.load), name=name)
        records[record.method].append(with_every_knob(record) if record.method in TABS else record)
    names = {(_images_name(run), run.images["fingerprint"]) for run in chain(*records.values())}
    uses = Counter(name for name, _ in names)
    ambiguous = frozenset(name for name in uses if uses[name] > 1)
    return [
        MethodGroup(Description.of(records[name]), records[name], stored, ambiguous)
        for name in sorted(records, key=tab_of)
    ]
