import pickle
import tracemalloc

import numpy as np
import pytest
import sksfa
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from gaborlab.common.refusal import Refusal
from gaborlab.sfa import SFA, signal
from gaborlab.sfa.experiments.signals import correlations, low_pass


@pytest.fixture(scope="module")
def x():
    random = np.random.default_rng(0)
    sources = np.column_stack([low_pass(random, 5001, width) for width in (2, 5, 15)])
    return np.tanh(sources @ random.normal(size=(3, 3)) / 2)


@pytest.mark.parametrize("degree", [1, 2, 3])
def test_outputs_agree_with_sklearn_sfa(x, degree):
    expanded = PolynomialFeatures(degree, include_bias=False).fit_transform(x)
    theirs, ours = sksfa.SFA(3).fit(expanded[:4000]), SFA(3, degree=degree).fit(x[:4000])
    match = correlations(theirs.transform(expanded[4000:]), ours.transform(x[4000:]))
    np.testing.assert_allclose(match.diagonal(), 1, atol=1e-5)
    np.testing.assert_allclose(ours.delta_, np.sort(theirs.delta_values_)[:3], rtol=1e-3)


def test_it_works_in_a_pipeline_and_can_be_cloned_and_pickled(x):
    pipeline = clone(make_pipeline(StandardScaler(), SFA(2))).set_params(sfa__degree=2)
    restored = pickle.loads(pickle.dumps(pipeline.fit(x)))
    np.testing.assert_allclose(restored.transform(x), SFA(2, degree=2).fit_transform(x), atol=1e-8)


@pytest.mark.parametrize("degree", [1, 3])
@pytest.mark.parametrize(
    ("scales", "offsets"), [([1e-200, 1, 1e200], 0), ([1e-9, 1, 1e9], [1e-3, -1e7, 1e15])]
)
def test_scales_and_offsets_make_no_difference(x, degree, scales, offsets):
    model = SFA(4 if degree > 1 else 3, degree=degree)
    expected = model.fit_transform(x)
    np.testing.assert_allclose(model.fit_transform(x * scales + offsets), expected, atol=1e-5)


def test_channels_that_barely_differ_keep_their_difference(x):
    alike = x[:, [0]] + x * [0, 1e-4, 1e-4]
    model = SFA(degree=3)
    np.testing.assert_allclose(model.fit_transform(alike), model.fit_transform(x), atol=1e-5)


@pytest.mark.parametrize("dtype", [np.uint8, np.int16, np.float32, ">f8"])
def test_any_real_type_is_worked_in_double_precision(x, dtype):
    levels = np.rint(127 * x + 128)
    model = SFA(degree=2)
    np.testing.assert_array_equal(model.fit(levels.astype(dtype)).delta_, model.fit(levels).delta_)


@pytest.mark.parametrize("block_values", [2**6, 2**16])
@pytest.mark.parametrize("length", [5000, 5001])
def test_no_difference_is_taken_across_a_join(x, monkeypatch, block_values, length):
    monkeypatch.setattr(signal, "_BLOCK_VALUES", block_values)
    cuts = [1, 2, 35, 36, 37, 72, 501, 1000, length - 1]
    sequences = [part + index for index, part in enumerate(np.split(x[:length], cuts))]
    model = SFA(degree=2).fit(sequences)
    outputs = model.transform(sequences)
    assert list(map(len, outputs)) == list(map(len, sequences))
    y = np.concatenate(outputs)
    np.testing.assert_allclose(y.T @ y / len(y), np.eye(9), atol=1e-9)
    before, after = (np.concatenate([y[part] for y in outputs]) for part in np.s_[:-1, 1:])
    steps = after - before
    np.testing.assert_allclose(steps.T @ steps / len(steps), np.diag(model.delta_), atol=1e-9)
    np.testing.assert_allclose(model.autocorrelation_, correlations(before, after).diagonal())


def test_outputs_take_the_form_of_the_input(x):
    assert SFA(2).fit_transform(x[:5000].reshape(50, 100, 3)).shape == (50, 100, 2)
    assert SFA(degree=2).fit_transform(x[:, 0]).shape == (5001, 2)
    assert SFA(degree=2, stages=3).fit_transform(x.tolist()).shape == (5001, 3)
    assert SFA().fit(x).transform(x[:1]).shape == (1, 3)


@pytest.mark.parametrize("kept_values", [0, 2**22])
def test_a_stack_is_its_stages_with_clipping_between(x, monkeypatch, kept_values):
    first = SFA(3, degree=2).fit_transform(x)
    expected = SFA(3, degree=2).fit_transform(first.clip(-1.5, 1.5))
    monkeypatch.setattr(signal, "_KEPT_VALUES", kept_values)
    stacked = SFA(3, degree=2, stages=2, clip=1.5).fit_transform(x)
    np.testing.assert_allclose(stacked, expected, atol=1e-9)


def test_an_expansion_that_works_in_place_leaves_the_signal_alone(x):
    mine = x.copy()
    outputs = SFA(expansion=lambda rows: np.exp(rows, out=rows)).fit_transform(mine)
    np.testing.assert_array_equal(mine, x)
    np.testing.assert_allclose(outputs, SFA().fit_transform(np.exp(x)))


@pytest.mark.parametrize("stages", [1, 2])
def test_memory_does_not_grow_with_the_length(x, monkeypatch, stages):
    monkeypatch.setattr(signal, "_KEPT_VALUES", 0)

    def peak(repeats):
        long = np.tile(x, (repeats, 1))
        tracemalloc.start()
        SFA(3, degree=2, stages=stages).fit(long)
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    assert peak(100) < 1.1 * peak(10)


@pytest.mark.parametrize(
    ("options", "spoil", "cause"),
    [
        ({}, lambda x: np.where(x == x[70, 2], np.nan, x), "NaN or infinite at row 70, channel 2"),
        ({}, lambda x: [x, x[:5] * np.inf], "row 0, channel 0 of sequence 1"),
        ({}, lambda x: np.ma.masked_greater(x, 0.5), "masked"),
        ({}, lambda x: x[:1], "1 sample"),
        ({}, lambda x: x[:40].T, "Too few samples.*Is time the first axis"),
        ({}, lambda x: np.zeros((3, 10**6)), "1,000,000 channels would need.*first axis"),
        ({"degree": 2}, lambda x: x[:300:30], r"Too few samples: 10 make 9 steps.*\(9\)"),
        ({}, lambda x: x * 0 + 0.1, "constant"),
        ({}, lambda x: x * 1j, "Complex data"),
        ({}, lambda x: x[:0], "shape"),
        ({}, lambda x: [x, x[:, :2]], "has 2 features, but SFA is expecting 3"),
        ({}, lambda x: [x[:, 0], x[:9, 0]], "rows differ in length"),
        ({"n_components": 4}, lambda x: x[:, [0, 1, 2, 2]], "4 outputs.*only 3 independent"),
        ({"degree": 200}, None, "degree 200 would need .* GiB"),
        ({"degree": 10**200}, None, "would need"),
        ({"degree": 900}, lambda x: x[:, 0] ** 5, "overflows"),
        ({"degree": 1.5}, None, "degree must be a whole number"),
        ({"n_components": 0}, None, "outputs must be"),
        ({"clip": -1}, None, "clip must be"),
        ({"solver": "svd"}, None, "sphering or generalized"),
        ({"expansion": "quadratic"}, None, "set degree"),
        ({"expansion": lambda rows: rows[1:]}, None, "one row for each row"),
        ({"expansion": lambda rows: rows * np.nan}, None, "expansion gave values that are NaN"),
    ],
)
def test_refusals(x, options, spoil, cause):
    with pytest.raises(Refusal, match=cause):
        SFA(**options).fit(spoil(x) if spoil else x)


def test_transform_needs_a_fit_on_the_same_channels(x):
    with pytest.raises(Refusal, match="not been fitted"):
        SFA().transform(x)
    with pytest.raises(Refusal, match="has 2 features, but SFA is expecting 3"):
        SFA().fit(x).transform(x[:, :2])
