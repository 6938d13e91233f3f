"""The table and the menus of a method's runs. Both follow from which knobs differ between them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from gaborlab.store import Record
from site_builder.formats import MISSING, count, setting
from site_builder.results.method_groups import MethodGroup, time_text

_DATA_KNOBS = ("whiten", "orientation", "control", "held_out_images")
_CONTROLS = {"scrambled": "phases scrambled", "white-noise": "white noise"}
_EARLY_KNOBS = ("nonlinearity", "contrast", "alpha", "rate", "dims")
_REPLACED_BY_CONTRAST = ("nonlinearity", "alpha")
_LATE_KNOBS = ("steps", "seed")

Cell = tuple[Any, str]
"""What to sort by, and what to print."""


@dataclass(frozen=True)
class Column:
    label: str
    cell: Callable[[Record], Cell]
    numeric: bool = True


def catalogue(group: MethodGroup, files: Mapping[str, str]) -> dict[str, Any]:
    """All that a tab knows of its runs before it loads one."""
    settings = _settings(group)
    telling = _telling(settings, group.records)
    columns = telling + _outcomes(group)
    by_name = Column("run", lambda run: (run.name, run.name), numeric=False)
    menus = _telling([*settings, by_name], group.featured)
    # These say nothing until the runs without tiles are listed too.
    minor = [column for column in telling if column not in menus]
    featured = {record.name for record in group.featured}

    def place(record: Record) -> list[Any]:
        keys = (column.cell(record)[0] for column in telling)
        # A user's own rule may have gained a knob, or changed its type, between runs.
        return [(0, key) if isinstance(key, int | float) else (1, str(key)) for key in keys]

    return {
        "shown": group.shown.name,
        "columns": [
            {"label": column.label, "numeric": column.numeric, "minor": column in minor}
            for column in columns
        ],
        "menus": [menu.label for menu in menus],
        "runs": [
            {
                "name": record.name,
                "file": files[record.name],
                "cells": [column.cell(record) for column in columns],
                "choices": [menu.cell(record) for menu in menus],
                "inMenus": record.name in featured,
            }
            for record in sorted(group.records, key=place)
        ],
    }


def _settings(group: MethodGroup) -> list[Column]:
    """The data, then the method's form, its objective, its size and last its budget."""
    several_sets = len(set(map(group.images_of, group.records))) > 1

    def data(record: Record) -> Cell:
        whiten, orientation, control, held_out = (record.knobs.get(name) for name in _DATA_KNOBS)
        words = [
            group.images_of(record) if several_sets or whiten is None else None,
            None if whiten is None else "whitened" if whiten else "unwhitened",
            None if orientation == "upright" else orientation,
            _CONTROLS.get(str(control)),
            held_out and f"{held_out} images held out",
        ]
        text = ", ".join(word for word in words if word)
        return f"{whiten is False:d}{text}", text

    def column(name: str, default: object) -> Column:
        def cell(record: Record) -> Cell:
            if name in _REPLACED_BY_CONTRAST and group.number and record.knobs.get("contrast"):
                own = record.knobs["contrast"]
                return (own, own) if name == "nonlinearity" else (None, MISSING)
            return record.knobs.get(name), setting(record.knobs.get(name, ""))

        return Column(group.glossary.knob_label(name), cell, type(default) in (int, float))

    defaults = {
        knob.name: knob.default for knob in group.method.knobs if knob.name not in _DATA_KNOBS
    }
    switches = [name for name, default in defaults.items() if isinstance(default, bool)]
    others = [name for name in defaults if name not in _LATE_KNOBS]
    names = dict.fromkeys([*switches, *_EARLY_KNOBS, *others, *_LATE_KNOBS])
    knobs = [column(name, defaults[name]) for name in names if name in defaults]
    return [Column("data", data, numeric=False), *knobs]


def _telling(columns: list[Column], records: list[Record]) -> list[Column]:
    """The columns that tell apart some runs which those to their left do not."""
    kept = []
    keys: list[tuple[object, ...]] = [()] * len(records)
    for column in columns:
        longer = [(*key, column.cell(run)[1]) for key, run in zip(keys, records, strict=True)]
        if len(set(longer)) > len(set(keys)):
            kept.append(column)
            keys = longer
    return kept


def _outcomes(group: MethodGroup) -> list[Column]:
    glossary = group.glossary

    def metric(name: str) -> Column:
        return Column(
            glossary.metric_label(name),
            lambda record: (record.metrics.get(name), glossary.metric_text(name, record)),
        )

    columns = [
        *map(metric, glossary.metrics),
        Column("time", lambda record: (record.seconds, time_text(record))),
    ]
    if any(record.diverged_at is not None for record in group.records):
        columns.append(Column("diverged at", lambda run: (run.diverged_at, count(run.diverged_at))))
    return columns
