"""The components that the pages share, in a real browser."""

import numpy as np


def test_downloaded_arrays_open_in_numpy(open_module):
    page = open_module("web/shared/download.js")
    with page.expect_download() as saved:
        page.evaluate("""module.downloadNpz("a.npz", {
            basis: {data: Float32Array.of(9, 1, 2, 3, 4, 5, 6).subarray(1), shape: [2, 3]},
            steps: {data: Int32Array.of(7), shape: [1]},
        })""")
    with np.load(saved.value.path()) as arrays:
        assert arrays["basis"].tolist() == [[1, 2, 3], [4, 5, 6]]
        assert arrays["steps"].tolist() == [7]
