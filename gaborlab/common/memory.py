"""Refuses work that cannot fit in memory, before anything is allocated."""

import psutil

from gaborlab.common.refusal import Refusal

GIB = 2**30


def require_memory(size: float, what: str, remedy: str) -> None:
    """Refuse if `size` bytes, needed for `what`, are more than the machine has free."""
    free = psutil.virtual_memory().available
    if size > free:
        raise Refusal(
            f"{what} would need {size / GIB:,.1f} GiB of memory, "
            f"and {free / GIB:,.1f} GiB are free. {remedy}"
        )
