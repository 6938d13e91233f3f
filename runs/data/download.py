"""Where data sets are kept."""

import os
from pathlib import Path

from runs.refusal import Refusal


class MissingData(Refusal):
    """A data set that is not on this machine and cannot be downloaded."""


def data_folder() -> Path:
    if folder := os.environ.get("GABORLAB_DATA"):
        return Path(folder).expanduser()
    import platformdirs

    return platformdirs.user_cache_path("gaborlab")
