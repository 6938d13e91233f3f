import numpy as np
import pytest

from gaborlab.data.whitening import principal_components


@pytest.fixture(scope="session")
def mixture():
    """Six sparse sources, mixed: (samples, the mixing directions in rows)."""
    rng = np.random.default_rng(0)
    mixing = np.eye(6) + 0.3 * rng.standard_normal((6, 6))
    return rng.laplace(size=(8000, 6)) @ mixing + 5, mixing


@pytest.fixture(scope="session")
def z(mixture):
    samples = mixture[0][:2000]
    return principal_components(samples).space(6).project(samples)
