import numpy as np
import pytest
from scipy import stats

from gaborlab.common.refusal import Refusal
from gaborlab.data.image_set import ImageSet
from gaborlab.data.patches import patch_grid, sample_patches

# Every pixel has a value of its own, so a patch shows where it came from.
NUMBERED = ImageSet(
    "numbered",
    [np.arange(120.0).reshape(10, 12), 1000 + np.arange(135.0).reshape(15, 9)],
    border=2,
)


def test_patches_are_uniform_over_the_windows_inside_the_border():
    windows = np.concatenate(
        [
            np.lib.stride_tricks.sliding_window_view(image[2:-2, 2:-2], (4, 4)).reshape(-1, 16)
            for image in NUMBERED.images
        ]
    )
    drawn, counts = np.unique(sample_patches(NUMBERED, 5000, 4), axis=0, return_counts=True)
    np.testing.assert_array_equal(drawn, windows)
    assert stats.chisquare(counts).pvalue > 1e-3


def test_a_larger_sample_extends_a_smaller_one_of_the_same_seed():
    larger = sample_patches(NUMBERED, 3000, 4, seed=1)
    np.testing.assert_array_equal(larger[:1500], sample_patches(NUMBERED, 1500, 4, seed=1))
    assert not np.array_equal(larger, sample_patches(NUMBERED, 3000, 4, seed=2))


def test_the_quick_cut_gives_the_patches_that_a_step_draws():
    drawn = patch_grid(NUMBERED, 5).draw(3, np.arange(5000))
    np.testing.assert_array_equal(sample_patches(NUMBERED, 5000, 5, seed=3), drawn)


def test_arguments_as_people_write_them(samples):
    expected = sample_patches(samples, 100, 8)
    np.testing.assert_array_equal(sample_patches("samples", 1e2, (8, 8), np.int8(0)), expected)
    np.testing.assert_array_equal(sample_patches(samples.images, 100, 8.0), expected)
    assert sample_patches(samples.images[0], 100, 8).shape == (100, 64)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((10, 6), "9 × 15.*too small"),
        ((10, 10**30), "too small"),
        ((0, 4), "count must be a positive whole number, not 0"),
        ((2.5, 4), "count must be a positive whole"),
        ((np.inf, 4), "count must be a positive whole"),
        (("10", 4), "count must be a positive whole"),
        ((10, (4, 5)), "side of a square patch"),
        ((10, 4, -1), "seed must be a whole number from 0 up"),
        ((10, 4, None), "seed must be a whole number"),
        ((10, 4, 2**32), "seed must be under"),
        ((10**13, 4), "GiB"),
    ],
)
def test_refusals(arguments, cause):
    with pytest.raises(Refusal, match=cause):
        sample_patches(NUMBERED, *arguments)
