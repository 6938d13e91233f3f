"""Analysed runs, and the folders that they are kept in."""

from runs.store.exporting import export, export_arrays, plain_arrays, sheet
from runs.store.forms import FORMS, reduce
from runs.store.gabor_fits import GaborFits
from runs.store.loading import PUBLISHED, is_run, list_runs, load_run, read_record, run_folders
from runs.store.record import Keep, Order, Record
from runs.store.run import HISTOGRAM_EDGES, Run
from runs.store.saving import check_destination, encode, save
from runs.store.tensors import pack_tiles

__all__ = [
    "FORMS",
    "HISTOGRAM_EDGES",
    "PUBLISHED",
    "GaborFits",
    "Keep",
    "Order",
    "Record",
    "Run",
    "check_destination",
    "encode",
    "export",
    "export_arrays",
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
