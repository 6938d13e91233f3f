"""Cuts a run down to one of the forms that it can be kept in."""

import math
from dataclasses import replace
from typing import get_args

import numpy as np

from gaborlab.common.arrays import Floats
from gaborlab.common.refusal import Refusal
from gaborlab.store.keyframes import Keyframes
from gaborlab.store.keyframing import FINAL_ERROR, keyframes_of
from gaborlab.store.record import Keep
from gaborlab.store.run import Run, Track

FORMS: tuple[Keep, ...] = get_args(Keep)

_AXIS_ERROR = 0.012
# What a second rounding may add to a last checkpoint that has been rounded before.
_ADDED_ERROR = 0.006


def reduce(run: Run, keep: Keep) -> Run:
    """The run as it would be loaded after being kept in this form."""
    if keep not in FORMS:
        raise Refusal(f"keep is {keep!r}; it must be one of {', '.join(FORMS)}.")
    if keep == run.record.keep:
        return run
    if run.space is None or FORMS.index(keep) < FORMS.index(run.record.keep):
        raise Refusal(f"{run.name} was kept as {run.record.keep}, which holds less than {keep}.")
    record = replace(run.record, keep=keep)
    if keep == "metrics":
        return Run(record, run.gabors, run.per_unit)

    def rounded(track: Track | None, *views: Floats) -> Keyframes | None:
        if track is None:
            return None
        if isinstance(track, Keyframes):
            return track if len(track) == 1 else keyframes_of(track[-1][None], views, _ADDED_ERROR)
        return keyframes_of(track if keep == "compact" else track[-1:], views, FINAL_ERROR)

    as_basis, as_filter = run.space.scales, 1 / run.space.scales
    unit_views = [as_basis, as_filter] if run.filter_track is None else [as_basis]
    levels = axis_levels(run.space.axes.shape[1])
    axes = np.rint(run.space.axes * levels) / levels
    return replace(
        run,
        record=record,
        space=replace(run.space, mean=run.space.mean.astype(np.float32), axes=axes),
        unit_track=rounded(run.unit_track, *unit_views),
        filter_track=rounded(run.filter_track, as_filter),
        output_track=rounded(run.output_track, as_basis),
    )


def axis_levels(pixels: int) -> int:
    """Rounded axes are whole multiples of one over this, so the pixel axes stay exact."""
    # In few pixels errors do not average out, and a finer grid costs next to nothing.
    return math.ceil(math.sqrt(max(pixels, 256) / 12) / _AXIS_ERROR)
