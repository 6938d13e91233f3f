"""`Estimator` and `SFA`, as scikit-learn and its users treat them."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import (
    check_dataframe_column_names_consistency,
    check_estimator,
    check_set_output_transform_pandas,
)

from gaborlab import SFA, Estimator, Refusal

pytestmark = pytest.mark.filterwarnings("ignore:.*converged:RuntimeWarning")

WALK = np.random.default_rng(0).laplace(size=(500, 3)).cumsum(axis=0)
FRAME = pd.DataFrame(WALK, columns=["a", "b", "c"])
EACH = pytest.mark.parametrize("estimator", [Estimator("fastica", steps=20), SFA()], ids=repr)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning", "ignore:X ")
@EACH
def test_the_checks_of_scikit_learn_pass(estimator):
    reasons = {"check_fit1d": "A one-dimensional array is a signal of one channel."}
    check_estimator(estimator, expected_failed_checks=reasons if type(estimator) is SFA else None)
    check_dataframe_column_names_consistency(type(estimator).__name__, estimator)
    check_set_output_transform_pandas(type(estimator).__name__, estimator)


@EACH
def test_frames_are_held_to_their_columns_and_may_be_nullable(estimator):
    fitted = clone(estimator).fit(FRAME.astype("Float64"))
    np.testing.assert_allclose(
        fitted.transform(FRAME), clone(estimator).fit_transform(WALK), atol=1e-3
    )
    with pytest.raises(Refusal, match="same order"):
        fitted.transform(FRAME[["b", "a", "c"]])
    with pytest.raises(Refusal, match="masked"):
        clone(estimator).fit(np.ma.masked_greater(WALK, 1))
    with pytest.raises(Refusal, match="row 4"):
        clone(estimator).fit(FRAME.astype("Float64").drop(4).reindex(FRAME.index))


def test_each_of_several_sequences_is_held_to_the_columns():
    with pytest.raises(Refusal, match="same order"):
        SFA().fit([FRAME, FRAME[["b", "a", "c"]]])
    with pytest.raises(Refusal, match="same order"):
        list(SFA().fit([FRAME, FRAME]).staged_transform(FRAME[["b", "a", "c"]]))


def test_a_pipeline_sets_knobs_and_names_its_outputs():
    pipeline = make_pipeline(SFA(3, degree=2), Estimator("pursuit")).set_output(transform="pandas")
    outputs = clone(pipeline.set_params(estimator__units=2)).fit_transform(FRAME)
    assert list(outputs) == ["estimator0", "estimator1"]
    with pytest.raises(Refusal, match="Did you mean 'units'"):
        pipeline.set_params(estimator__unit=2).fit(FRAME)
