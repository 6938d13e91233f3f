import numpy as np
import pytest
from scipy import stats

from gaborlab.common.refusal import Refusal
from gaborlab.data.image_set import ImageSet
from gaborlab.data.patches import sample_patches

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


@pytest.mark.parametrize(
    ("count", "size", "cause"),
    [(10, 6, "9 × 15.*too small"), (0, 4, "positive"), (10**13, 4, "GiB")],
)
def test_refusals(count, size, cause):
    with pytest.raises(Refusal, match=cause):
        sample_patches(NUMBERED, count, size)
