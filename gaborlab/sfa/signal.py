"""One or more sequences, read a block at a time so that their length costs no memory."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from gaborlab.common.arrays import Array, Floats, Integers
from gaborlab.common.refusal import Refusal
from gaborlab.data.samples import as_numbers

RowFunction = Callable[[Floats], Floats]

_BLOCK_VALUES = 2**16
_KEPT_VALUES = 2**22


def block_length(width: int) -> int:
    """An even number of rows that stays in cache, yet outweighs adding up a width² matrix."""
    return 2 * max(_BLOCK_VALUES // (2 * width), min(2 * width, 2048))


@dataclass(frozen=True, eq=False)
class Signal:
    read: Callable[[slice], Floats]
    """Float64 rows of the sequences, laid end to end."""
    ends: Integers
    """For each sequence, the row after its last."""
    channels: int

    @property
    def length(self) -> int:
        return int(self.ends[-1])

    @property
    def steps(self) -> int:
        """The pairs of consecutive samples. None spans a join."""
        return self.length - len(self.ends)

    def spans(self, rows: int | None = None) -> Iterator[slice]:
        rows = rows or block_length(self.channels)
        return (slice(at, min(at + rows, self.length)) for at in range(0, self.length, rows))

    def rows_at(self, indices: Integers) -> Floats:
        """The rows at these increasing indices."""
        groups = np.split(indices, np.flatnonzero(np.diff(indices // 256)) + 1)
        return np.concatenate([self.read(slice(g[0], g[-1] + 1))[g - g[0]] for g in groups])

    def array(self) -> Floats:
        rows = np.empty((self.length, self.channels))
        for span in self.spans():
            rows[span] = self.read(span)
        return rows

    def map(self, function: RowFunction) -> "Signal":
        """`function` of each row: kept if that is small, and else worked out at every reading."""
        channels = function(self.read(slice(0, 1))).shape[1]
        mapped = Signal(lambda span: function(self.read(span)), self.ends, channels)
        if self.length * channels > _KEPT_VALUES:
            return mapped
        return Signal(mapped.array().__getitem__, self.ends, channels)


def is_several(data: Array) -> bool:
    """Whether `data` is a list or an array of sequences, and not one sequence."""
    if isinstance(data, list | tuple):
        return len(data) > 0 and np.ndim(data[0]) == 2
    return bool(np.asarray(data).ndim == 3)


def as_signal(data: Array) -> Signal:
    """Check time × channels, or several such sequences. Nothing is copied."""
    sequences = [_as_sequence(part) for part in (data if is_several(data) else [data])]
    widths = sorted({sequence.shape[1] for sequence in sequences})
    if len(widths) != 1:
        raise Refusal(f"The sequences must have one number of channels, and they have {widths}.")
    ends = np.cumsum([len(sequence) for sequence in sequences])
    starts = np.r_[0, ends[:-1]]

    def read(span: slice) -> Floats:
        indices = range(ends.searchsorted(span.start, "right"), starts.searchsorted(span.stop))
        parts = [
            sequences[i][max(span.start - starts[i], 0) : span.stop - starts[i]] for i in indices
        ]
        return np.asarray(parts[0] if len(parts) == 1 else np.concatenate(parts), np.float64)

    signal = Signal(read, ends, widths[0])
    for span in signal.spans():
        if not (finite := np.isfinite(read(span))).all():
            row, channel = np.argwhere(~finite)[0] + (span.start, 0)
            index = ends.searchsorted(row, "right")
            place = f"row {row - starts[index]}, channel {channel}"
            place += f" of sequence {index}" * (len(ends) > 1)
            raise Refusal(f"The signal is NaN or infinite at {place} (counting from 0).")
    return signal


def _as_sequence(data: Array) -> Array:
    if np.ma.is_masked(data):
        raise Refusal("The signal has masked values. Pass the stretches between them as a list.")
    try:
        array = np.asarray(data)
    except ValueError:
        raise Refusal("The signal's rows differ in length. Give each sequence two axes.") from None
    if array.dtype == object:
        array = as_numbers(data, "The signal")
    if array.dtype.kind not in "buif":
        raise Refusal(f"The signal holds values of type {array.dtype.name}, not real numbers.")
    if array.ndim not in (1, 2) or not array.size:
        raise Refusal(f"A signal is an array of time × channels, not one of shape {array.shape}.")
    return array[:, None] if array.ndim == 1 else array
