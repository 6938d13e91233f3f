"""The words for a method's knobs and measures, and the settings in the header of its page."""

import re
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

from gaborlab.methods import METHODS
from gaborlab.store import Record
from site_builder.formats import FILTERS
from site_builder.paths import TEMPLATES

_HEADER = re.compile(r"\{#(.*?)-?#\}", re.DOTALL)
_EVERY_METHOD = ("median_r2", "gabor_share", "localised_share", "distinct")


@dataclass(frozen=True)
class Glossary:
    entries: dict[str, Any]

    @staticmethod
    @cache
    def of(method: str) -> "Glossary":
        """The shared glossary, under the TOML in the comment that opens the method's page."""
        shared = (TEMPLATES / "results/glossary.toml").read_text("utf-8")
        header = _HEADER.match((TEMPLATES / page_of(method)).read_text("utf-8"))
        return Glossary(_merged(tomllib.loads(shared), tomllib.loads(header[1] if header else "")))

    @property
    def metrics(self) -> list[str]:
        """Those that sum up a run of this method."""
        return [*_EVERY_METHOD, *self.entries.get("columns", ())]

    def knob_label(self, name: str) -> str:
        return str(self.entries["knobs"].get(name, name.replace("_", " ")))

    def metric_label(self, name: str) -> str:
        return str(self.entries["metrics"].get(name, {}).get("label", name.replace("_", " ")))

    def metric_format(self, name: str) -> Callable[..., str]:
        entry = self.entries["metrics"].get(name, {})
        places = [entry["places"]] if "places" in entry else []
        return lambda value: FILTERS[entry.get("format", "fixed")](value, *places)

    def is_share(self, name: str) -> bool:
        return bool(self.entries["metrics"].get(name, {}).get("format") == "percent")

    def metric_text(self, name: str, record: Record) -> str:
        return self.metric_format(name)(record.metrics.get(name))


def page_of(method: str) -> str:
    page = f"results/methods/{method}.md"
    is_written = method in METHODS and (TEMPLATES / page).is_file()
    return page if is_written else "results/unknown_method.md"


def _merged(base: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    return base | {
        key: _merged(base.get(key, {}), value) if isinstance(value, dict) else value
        for key, value in over.items()
    }
