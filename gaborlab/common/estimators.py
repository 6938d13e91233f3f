"""What the scikit-learn transformers share. Importing this loads that library."""

from typing import Any

from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import validate_data

from gaborlab.common.arrays import Array
from gaborlab.common.refusal import Refusal


class NotFitted(Refusal, NotFittedError):  # type: ignore[misc]
    """Both libraries' error at once."""


class Transformer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    def _require_fit(self) -> None:
        if not hasattr(self, "_n_features_out"):
            raise NotFitted(f"This {type(self).__name__} has not been fitted. Call fit first.")

    def _check_features(self, data: Array, reset: bool, **demands: Any) -> None:
        """Notes the columns' names and number, or holds them to those noted.

        The values are left to gaborlab's own checks, which see masks and name the row.
        """
        try:
            validate_data(self, data, reset=reset, ensure_all_finite=False, **demands)
        except ValueError as error:
            raise Refusal(str(error)) from None
