"""The file that keeps the experiments' results, so that a site can be built with no data."""

import gzip
import json
from pathlib import Path
from typing import Any

import numpy as np

from gaborlab.common.arrays import Array
from gaborlab.store import PUBLISHED
from gaborlab.store.atomic import write_files

RESULTS = PUBLISHED / "sfa.json.gz"

Result = dict[str, Any]


def rounded(values: Array, places: int = 2) -> Any:
    """Nested lists with no more digits than a chart can show."""
    return (np.round(np.asarray(values, np.float64), places) + 0).tolist()


def save_results(results: dict[str, Result], path: Path = RESULTS) -> None:
    text = json.dumps(results, separators=(",", ":"), allow_nan=False)
    write_files(path.parent, {path.name: gzip.compress(text.encode(), mtime=0)})


def load_results(path: Path = RESULTS) -> dict[str, Result]:
    results: dict[str, Result] = json.loads(gzip.decompress(path.read_bytes()))
    return results
