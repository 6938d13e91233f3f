import jax.numpy as jnp
import numpy as np
import pytest
from scipy import stats

from gaborlab.common.random import Stream, bits, integers, normals, random_directions


@pytest.mark.parametrize("xp", [np, jnp])
def test_the_values_that_stored_runs_and_links_depend_on(xp):
    counters = np.array([0, 1, 2**32 - 1], np.uint32)
    assert bits(0, Stream.PATCHES, counters, xp).tolist() == [816533843, 340238749, 391320283]
    assert bits(2**32 - 1, Stream.STARTS, counters, xp).tolist() == [
        1657492035,
        1713365087,
        1418255622,
    ]


def test_the_starts_that_stored_runs_and_links_depend_on():
    expected = [[0.8721725, 0.4209476, 0.2492352], [0.9336081, -0.2873874, -0.2139731]]
    np.testing.assert_allclose(random_directions(7, 2, 3), expected, atol=1e-6)


@pytest.mark.parametrize("counter", [0, 1, 1000])
def test_one_counter_is_uniform_over_seeds(counter):
    words = [bits(seed, Stream.STARTS, [counter])[0] / 2**32 for seed in range(500)]
    assert stats.kstest(words, "uniform").pvalue > 1e-3


def test_seeds_and_streams_are_unrelated():
    rows = [normals(seed, stream, 1, 20_000)[0] for seed in range(3) for stream in Stream]
    np.testing.assert_allclose(np.cov(rows), np.eye(len(rows)), atol=0.04)
    assert stats.kstest(np.ravel(rows), "norm").pvalue > 1e-3


def test_integers_cover_their_range_evenly():
    counts = np.bincount(integers(0, Stream.BATCHES, np.arange(70_000), 7))
    assert len(counts) == 7
    assert stats.chisquare(counts).pvalue > 1e-3
