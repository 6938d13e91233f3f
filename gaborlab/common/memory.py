"""Refuses work that cannot fit in memory, before anything is allocated."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from gaborlab.common.refusal import Refusal

GIB = 2**30

CONTROL_GROUPS = Path("/sys/fs/cgroup")
MEMBERSHIP = Path("/proc/self/cgroup")
# By controller, for versions 2 and 1: the limit, the use, and the part of it that can be dropped.
_GROUP_FILES = {
    "": ("memory.max", "memory.current", "inactive_file"),
    "memory": ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"),
}


def require_memory(size: float, what: str, remedy: str) -> None:
    """Refuse if `size` bytes, needed for `what`, are more than the machine has free."""
    free = min([psutil.virtual_memory().available, *_room_in_control_groups()])
    if size > free:
        raise Refusal(
            f"{what} would need {size / GIB:,.1f} GiB of memory, "
            f"and {free / GIB:,.1f} GiB are free. {remedy}"
        )


def _room_in_control_groups() -> Iterator[int]:
    """A container, or a cluster's job, is killed at its own limit, which psutil does not see."""
    for line in MEMBERSHIP.read_text().splitlines() if MEMBERSHIP.exists() else ():
        _, controller, path = line.split(":", 2)
        group = Path(path.lstrip("/"))
        for part in (group, *group.parents) if controller in _GROUP_FILES else ():
            folder, (limit, used, cache) = (
                CONTROL_GROUPS / controller / part,
                _GROUP_FILES[controller],
            )
            # A group with no limit has no such files, or says "max".
            with suppress(OSError, ValueError):
                room = int((folder / limit).read_text()) - int((folder / used).read_text())
                statistics = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))
                yield room + int(statistics.get(cache, 0))
