"""Slow feature analysis as a scikit-learn transformer."""

from collections.abc import Iterator
from typing import Self

from gaborlab.common.arrays import Array
from gaborlab.common.estimators import Transformer
from gaborlab.sfa.signal import is_several
from gaborlab.sfa.stack import Stack


class SFA(Transformer, Stack):
    """Finds the slowest uncorrelated, unit-variance functions of a signal.

    A signal is an array of time × channels, or several sequences: a list of such arrays, or one
    with three axes. `fit` sets `delta_`, `eta_` and `autocorrelation_`, one value for each output,
    and `stages_`, whose items have the same three (with no underscore) for each stage.

    >>> t = np.linspace(0, 2 * np.pi, 1000)
    >>> x = np.column_stack([np.sin(t) + np.cos(11 * t) ** 2, np.cos(11 * t)])
    >>> gaborlab.SFA(n_components=2, degree=2).fit(x).eta_.round()
    array([ 1., 11.])
    """

    def fit(self, X: Array, y: object = None) -> Self:
        self._check_channels(X, reset=True)
        super().fit(X)
        self.n_features_in_, self._n_features_out = self.channels_, len(self.delta_)
        return self

    def transform(self, X: Array) -> Array:
        """Time × outputs, slowest first, as one sequence or several, as `X` is."""
        self._check_channels(X, reset=False)
        return super().transform(X)

    def staged_transform(self, X: Array) -> Iterator[Array]:
        """The outputs of each stage in turn."""
        self._check_channels(X, reset=False)
        return super().staged_transform(X)

    def _check_channels(self, data: Array, reset: bool) -> None:
        if not reset:
            self._require_fit()
        # Sequences of a list may be tables, each with its own order of columns.
        sequences = data if isinstance(data, list | tuple) and is_several(data) else [data]
        for index, sequence in enumerate(sequences):
            if len(getattr(sequence, "shape", ())) == 2:
                fewest = 2 if reset and len(sequences) == 1 else 1
                self._check_features(sequence, reset and not index, ensure_min_samples=fewest)
            elif reset and not index:
                # Those of an earlier fit.
                for name in vars(self).keys() & {"feature_names_in_", "n_features_in_"}:
                    delattr(self, name)
