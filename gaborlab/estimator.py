"""Any method as a scikit-learn transformer."""

from typing import Any, Self

from gaborlab.common.arrays import Array, Floats
from gaborlab.common.estimators import Transformer
from gaborlab.methods import Method
from gaborlab.training.train import train


class Estimator(Transformer):
    """`train` and the result's `transform`, for pipelines and searches. Knobs are parameters.

    `fit` takes N × D samples. It sets `model_`, which is what `train` returns, and its K × D
    `components_` (the basis), `filters_` and `mean_`.

    >>> X = np.random.default_rng(0).laplace(size=(2000, 5))
    >>> gaborlab.Estimator("fastica", dims=3).fit_transform(X).shape
    (2000, 3)
    """

    def __init__(
        self, method: str | type[Method[Any]] = "fastica", *, backend: str = "auto", **knobs: Any
    ) -> None:
        self.method, self.backend, self._knobs = method, backend, knobs

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {"method": self.method, "backend": self.backend, **self._knobs}

    def set_params(self, **parameters: Any) -> Self:
        """Any name is taken, since the knobs depend on the method. `fit` refuses a wrong one."""
        knobs = self.get_params() | parameters
        self.method, self.backend, self._knobs = knobs.pop("method"), knobs.pop("backend"), knobs
        return self

    def fit(self, X: Array, y: object = None) -> Self:
        self._check_features(X, reset=True, accept_sparse=True, ensure_min_samples=2)
        self.model_ = model = train(self.method, X, backend=self.backend, **self._knobs)
        self.components_, self.filters_, self.mean_ = model.basis, model.filters, model.mean
        self._n_features_out = len(model.basis)
        return self

    def transform(self, X: Array) -> Floats:
        """The N × K responses to N × D samples."""
        self._require_fit()
        self._check_features(X, reset=False, accept_sparse=True)
        return self.model_.transform(X)

    def inverse_transform(self, X: Array) -> Floats:
        """The N × D samples that N × K responses stand for."""
        self._require_fit()
        return self.model_.inverse_transform(X)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse, tags.transformer_tags.preserves_dtype = True, ["float32"]
        return tags
