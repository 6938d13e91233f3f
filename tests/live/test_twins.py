"""Holds each piece of maths that the browser repeats to its Python original."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.fft import dct, idct

from gaborlab.analysis.directions import count_distinct
from gaborlab.analysis.projections import HISTOGRAM_EDGES, gaussian_expectation, projection_measures
from gaborlab.common.random import Stream, bits, random_directions
from gaborlab.data.image_set import ImageSet
from gaborlab.data.patches import sample_patches
from gaborlab.data.sources import load_images
from gaborlab.data.spectral import whiten_spectrum
from gaborlab.data.whitening import principal_components
from gaborlab.methods import configure
from gaborlab.training.driver import train_on
from tests.live.demo_page import cosines
from wgsl import compile_objective
from wgsl.plans.deflation import AUTO_RATE

SHAPES = [(30, 41), (30, 41), (57, 24), (25, 25)]


def described(images):
    shapes = [image.shape[:2] for image in images.images]
    channels = 3 if images.is_colour else 1
    return {"name": images.name, "shapes": shapes, "border": images.border, "channels": channels}


def crops():
    return ImageSet("crops", [image[100:160, 200:260] for image in load_images("samples").images])


@pytest.fixture(scope="module")
def patches():
    # 49 pixels, so that the covariance's tiles of four are not all whole.
    return sample_patches(crops(), 1501, size=7)


@pytest.mark.parametrize("seed", [0, 7, 2**31 - 1])
def test_a_seed_gives_the_same_words_and_starts(javascript, seed):
    counters = [0, 1, 2, 12345, 2**31, 2**32 - 1]
    body = "return [counters.map(bits(seed, Stream.PATCHES)), randomDirections(seed, 5, 13)]"
    words, starts = javascript("maths/random.js", body, seed=seed, counters=counters)
    assert_array_equal(words, bits(seed, Stream.PATCHES, counters))
    assert_allclose(starts, random_directions(seed, 5, 13).ravel(), atol=1e-7)


@pytest.mark.parametrize(("kind", "border"), [("Uint8Array", 0), ("Float32Array", 4)])
def test_a_seed_gives_the_same_patches(javascript, kind, border):
    rng = np.random.default_rng(0)
    levels = [rng.integers(0, 256, shape).astype(np.float32) for shape in SHAPES]
    scale = 255 if kind == "Uint8Array" else 1
    images = ImageSet("noise", [image / scale for image in levels], border=border)
    body = f"return drawPatches(patchGrid({{...set, pixels: new {kind}(pixels)}}, 16), 3, 100, 400)"
    pixels = np.concatenate([image.ravel() for image in levels])
    drawn = javascript("maths/patches.js", body, set=described(images), pixels=pixels)
    assert_array_equal(drawn, sample_patches(images, 400, seed=3)[100:].ravel())


@pytest.mark.parametrize(("floor", "whiten"), [(1e-4, True), (1e-2, True), (1e-4, False)])
def test_whitening_gives_the_same_axes_signs_and_tiles(javascript, patches, floor, whiten):
    units = random_directions(0, 3, 21)
    body = """
        const breathe = async () => {}, w = new Float32Array(units);
        const grid = patchGrid({ ...set, pixels: new Float32Array(pixels) }, 7);
        const sample = { grid, seed: 0, count: 1501 };
        const covariance = await covarianceOf(sample, breathe);
        const space = spaceOf(await principalComponents(covariance, 21, breathe), knobs);
        const z = await project(sample, space, breathe);
        return [z.rows, toPixels(space, w, "basis"), toPixels(space, w, "filters")];
    """
    knobs, images = {"dims": 21, "floor": floor, "whiten": whiten}, crops()
    modules = "maths/components.js maths/patches.js maths/space.js run/cpu.js"
    z, basis, filters = javascript(
        modules, body, set=described(images), pixels=images.pixels, units=units, knobs=knobs
    )
    space = principal_components(patches).space(**knobs)
    assert_allclose(z, space.project(patches).ravel(), atol=5e-5)
    assert_allclose(basis, space.basis_functions(units).ravel(), atol=1e-6)
    assert_allclose(filters, space.filters(units).ravel(), atol=1e-5)


def test_more_components_than_the_data_have_are_refused(javascript, patches):
    body = """
        const moments = new Moments(8);
        moments.add(new Float32Array(rows));
        const components = await principalComponents(moments.covariance(), 5, async () => {});
        try { spaceOf(components, {dims: 5, floor: 0, whiten: true}); }
        catch (error) { return error.message; }
    """
    rows = np.tile(patches[:, :4], 2)
    message = javascript("maths/components.js maths/space.js", body, rows=rows)
    assert f"only {principal_components(rows).rank} independent directions" in message


SPECTRA = {
    "steep": 1 / np.arange(1, 151) ** 2,
    "nearly flat": np.linspace(2, 1, 150),
    "in close pairs": np.repeat(1 / np.arange(1, 76), 2) * np.tile([1, 1 - 1e-6], 75),
    "of low rank": np.r_[3.0, 2.0, 2.0, np.zeros(147)],
    "zero": np.zeros(150),
}


@pytest.mark.parametrize("spectrum", SPECTRA)
@pytest.mark.parametrize("count", [21, 150])
def test_the_leading_eigenvectors_are_found(javascript, spectrum, count):
    axes = np.linalg.qr(np.random.default_rng(0).normal(size=(150, 150)))[0]
    matrix = axes * SPECTRA[spectrum] @ axes.T
    body = "return leadingEigenvectors(Float64Array.from(lower), 150, count, async () => {})"
    pairs = javascript("maths/eigen.js", body, lower=np.tril(matrix), count=count)
    values, vectors = (np.array([pair[key] for pair in pairs]) for key in ("value", "vector"))
    assert_allclose(values, SPECTRA[spectrum][:count], atol=1e-10)
    assert_allclose(vectors @ matrix, values[:, None] * vectors, atol=1e-9)
    assert_allclose(vectors @ vectors.T, np.eye(count), atol=1e-10)


def test_lines_of_any_length_have_scipys_cosine_transform(javascript):
    lines = [np.random.default_rng(0).normal(size=(3, side)) for side in (1, 2, 3, 8, 32, 33, 100)]
    body = """return lines.map((given) => ["forward", "inverse"].map((way) => {
        const [values, side] = [Float32Array.from(given), given.length / 3];
        new CosineTransform(side)[way](values, {start: 0, count: 3, gap: side, stride: 1});
        return values;
    }))"""
    results = javascript("maths/cosine-transform.js", body, lines=lines)
    for given, (forward, inverse) in zip(lines, results, strict=True):
        assert_allclose(forward, dct(given, norm="ortho").ravel(), atol=1e-6)
        assert_allclose(inverse, idct(given, norm="ortho").ravel(), atol=1e-6)


@pytest.mark.parametrize(("is_flat", "channels"), [(False, ()), (True, ()), (False, (3,))])
def test_spectral_whitening_gives_the_same_pixels(javascript, is_flat, channels):
    rng = np.random.default_rng(0)
    noise = [rng.random(shape + channels, np.float32) - 0.4 for shape in SHAPES]
    images = ImageSet("noise", noise if is_flat else [each.cumsum(0).cumsum(1) for each in noise])
    body = "return (await whitenSpectrum({...set, pixels}, async () => {})).pixels"
    pixels = javascript("maths/spectral.js", body, set=described(images), pixels=images.pixels)
    expected = whiten_spectrum(images)
    assert ("flat" in expected.preprocessing[0]) == is_flat
    assert_allclose(pixels, expected.pixels, atol=2e-4)


@pytest.mark.parametrize("text", ["-log(cosh(u))", "u^3/3", "[abs(u) > 3]"])
def test_projections_have_the_same_statistics(javascript, text):
    u = (1.7 * np.random.default_rng(0).laplace(size=5000) + 0.1).astype(np.float32)
    objective = compile_objective(text)
    body = f"""
        const {{ G }} = {objective.javascript};
        return {{ ...distributionOf(new Float32Array(u), G), gaussian: gaussianExpectation(G, 1) }};
    """
    ours = javascript("maths/statistics.js", body, u=u)
    theirs = projection_measures(np.ones((1, 1), np.float32), u[:, None], objective)
    width = np.diff(HISTOGRAM_EDGES)
    assert_allclose(ours["density"] * width * len(u), theirs["histograms"][0], atol=1e-6)
    assert_allclose(
        [ours["sigma"] ** 2, ours["kurtosis"], ours["objective"], ours["tailMass"]],
        [theirs[name][0] for name in ("variance", "kurtosis", "expected_contrast", "tail_mass")],
        rtol=1e-4,
    )
    assert ours["integrand"] @ width == pytest.approx(ours["objective"])
    assert ours["gaussian"] == pytest.approx(gaussian_expectation(objective), abs=1e-9)


def test_a_gaussians_mean_is_zero_for_an_odd_g_and_missing_for_one_that_grows_too_fast(javascript):
    body = (
        "return [(u) => u ** 3 / 3, (u) => Math.exp(u * u)].map((G) => gaussianExpectation(G, 1))"
    )
    assert javascript("maths/statistics.js", body) == [0, None]


def test_distinct_directions_are_counted_alike(javascript):
    directions = random_directions(1, 80, 4)
    directions[5] = 0
    units = directions * np.linspace(0.2, 3, 80)[:, None]
    body = "return countDistinct(new Float32Array(units), 4)"
    assert javascript("maths/directions.js", body, units=units) == count_distinct(directions)


@pytest.mark.parametrize(("rate", "steps"), [(1, 20), (1, 3000), ("auto", 3000)])
def test_the_cpu_pursuit_takes_the_same_path(javascript, patches, rate, steps):
    z = principal_components(patches).space(7).project(patches)
    knobs = {"dims": 7, "patches": len(z), "rate": rate, "steps": steps, "tolerance": 1e-3}
    method = configure("gradient-pursuit", knobs)
    body = f"""
        const {{ dG }} = {compile_objective(method.contrast).javascript};
        const starts = randomDirections(0, 7, 7);
        const run = new GradientPursuit(new Float32Array(z), 7, starts, dG, knobs);
        while (!run.done) run.step();
        return run;
    """
    ours = javascript(
        "maths/pursuit.js maths/random.js", body, z=z, knobs=method.plan_settings | AUTO_RATE
    )
    theirs = train_on(method, z)
    assert cosines(np.reshape(ours["units"], (7, 7)), theirs.units[-1]).min() > 1 - 1e-6
    assert_allclose(ours["iterations"], theirs.per_unit["iterations"], atol=1)
    assert_array_equal(ours["converged"], theirs.per_unit["converged"])


def test_a_flipping_unit_does_not_flicker_and_ends_with_its_own_sign(javascript):
    body = """
        const history = new History(1, true);
        const seen = [1, -1, 1, -1].map((sign, step) => {
            const units = Float32Array.of(sign);
            history.add({ units, filters: units, found: Number(step === 3), checkpoint: step < 2 });
            return units[0];
        });
        return [seen, history.frames.map(({ units }) => units[0])];
    """
    assert javascript("run/history.js", body) == [[1, 1, 1, -1], [-1, -1, -1]]
