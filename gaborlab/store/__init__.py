"""Analysed runs, and the folders that they are kept in."""

from gaborlab.store.exporting import export, export_arrays, plain_arrays
from gaborlab.store.forms import FORMS, reduce
from gaborlab.store.loading import (
    PUBLISHED,
    find_runs,
    is_run,
    list_runs,
    load_run,
    read_record,
    run_folders,
)
from gaborlab.store.pictures import sheet
from gaborlab.store.record import Keep, Order, Record
from gaborlab.store.run import Run
from gaborlab.store.saving import check_destination, encode, save
from gaborlab.store.tensors import pack_tiles

__all__ = [
    "FORMS",
    "PUBLISHED",
    "Keep",
    "Order",
    "Record",
    "Run",
    "check_destination",
    "encode",
    "export",
    "export_arrays",
    "find_runs",
    "is_run",
    "list_runs",
    "load_run",
    "pack_tiles",
    "plain_arrays",
    "read_record",
    "reduce",
    "run_folders",
    "save",
    "sheet",
]
