"""How long work tells the terminal where it is."""

import sys
from collections.abc import Callable
from typing import NoReturn, TypeAlias

from tqdm import tqdm

Progress: TypeAlias = Callable[[float], object]
"""Is told the share of the work that is done."""

_LAYOUT = "{desc} {percentage:3.0f}%|{bar}| {elapsed} gone, {remaining} left"


def progress_bar(label: str, total: float) -> "tqdm[NoReturn]":
    """Shown after half a second, in a terminal or a notebook."""
    hidden = False if "ipykernel" in sys.modules else None
    return tqdm(
        desc=label,
        total=total,
        bar_format=_LAYOUT,
        smoothing=0,
        leave=False,
        disable=hidden,
        delay=0.5,
    )
