import numpy as np
import pytest
from PIL import Image

import gaborlab
from gaborlab.battery.runner import run_battery
from gaborlab.battery.spec import read_battery
from gaborlab.common.refusal import Refusal
from gaborlab.data.data_sets import PHOTOGRAPHS
from gaborlab.methods import METHODS
from gaborlab.store import encode, export, save
from gaborlab.training.measuring import measure_file
from gaborlab.training.reproduction import command_for

pytestmark = pytest.mark.filterwarnings("ignore:.*converged")

CAT = gaborlab.load_images(PHOTOGRAPHS / "chelsea.png")
SMALL = {"patch_size": 5, "dims": 12, "units": 12, "patches": 2000, "steps": 3, "batch": 100}


def small(method="fastica", data=CAT, backend="numpy", **knobs):
    sizes = {name: size for name, size in SMALL.items() if hasattr(METHODS[method], name)}
    if isinstance(data, np.ndarray):
        del sizes["patch_size"]
    return gaborlab.train(method, data, backend=backend, **sizes | knobs)


@pytest.mark.parametrize("method", METHODS)
def test_every_method_learns_colour_tiles(method, tmp_path):
    steps = 700 if method == "agf-residual" else 3
    small(method, colour=True, steps=steps).save(tmp_path / "run")
    run = gaborlab.load_run(tmp_path / "run")
    assert run.basis.shape == run.filters.shape == run.gabors.render().shape == (12, 5, 5, 3)
    assert run.record.metrics["chromatic"] == run.gabors.is_chromatic.sum()
    assert run.transform(np.zeros((2, 5, 5, 3))).shape == (2, 12)
    assert run.record.images["fingerprint"] == gaborlab.load_images(CAT, colour=True).fingerprint


@pytest.mark.parametrize("backend", ["jax", "webgpu"])
@pytest.mark.parametrize("method", ["sparsenet", "fastica"])
def test_every_backend_cuts_the_same_colour_patches(method, backend):
    expected = small(method, "samples", colour=True).basis
    np.testing.assert_allclose(
        small(method, "samples", backend, colour=True).basis, expected, atol=2e-3
    )


def test_each_way_to_ask_for_colour_gives_the_same_run():
    expected = small(data="samples", colour=True)
    patches = gaborlab.sample_patches("samples", 2000, 5, colour=True)
    for model in (
        small(data="samples", color="true"),
        small(data=gaborlab.load_images("samples", colour=True)),
        small(data=patches, color=True),
    ):
        assert model.patch_shape == (5, 5, 3)
        np.testing.assert_allclose(model.basis, expected.basis, atol=1e-5)
    assert small(data="samples", start=expected).patch_shape == (5, 5, 3)
    assert "--set colour=true" in command_for(expected.record)


@pytest.mark.parametrize("orientation", ["rotated", "transposed"])
def test_turning_the_images_leaves_their_channels_alone(orientation):
    (cat,) = gaborlab.load_images(CAT, colour=True).images
    turned = np.rot90(cat) if orientation == "rotated" else cat.swapaxes(0, 1)
    expected = small(data=gaborlab.load_images(turned, colour=True)).basis
    np.testing.assert_allclose(
        small(colour=True, orientation=orientation).basis, expected, atol=1e-4
    )


@pytest.mark.parametrize(
    ("data", "knobs", "cause"),
    [
        (PHOTOGRAPHS / "camera.png", {}, "camera.png holds only grey images"),
        (np.eye(2000, 64), {}, "side × side × 3 values, and these have 64"),
        (np.eye(2000, 16).repeat(3, axis=1), {}, "all grey"),
        (CAT, {"color": False}, "one knob"),
    ],
)
def test_colour_is_refused_with_the_cause(data, knobs, cause):
    with pytest.raises(Refusal, match=cause):
        small(data=data, colour=True, **knobs)


def test_a_compact_run_exports_in_colour_and_is_measured_again(tmp_path):
    save(encode(small(colour=True).run, "compact"), tmp_path / "run")
    run = gaborlab.load_run(tmp_path / "run")
    for suffix in ("npz", "png", "gif"):
        export(run, tmp_path / f"out.{suffix}")
    arrays = np.load(tmp_path / "out.npz")
    assert arrays["history"].shape[1:] == arrays["basis"].shape == (12, 5, 5, 3)
    first = run.basis[0, 0, 0] / np.abs(run.basis[0]).max()
    drawn = Image.open(tmp_path / "out.png").getpixel((4, 4))
    np.testing.assert_allclose(drawn, 127.5 + 127.5 * first, atol=0.51)
    film = Image.open(tmp_path / "out.gif")
    film.seek(film.n_frames - 1)
    np.testing.assert_allclose(film.convert("RGB").getpixel((2, 2)), drawn, atol=8)
    np.save(tmp_path / "layer.npy", np.moveaxis(run.basis, -1, 1))
    for bank in ("out.npz", "layer.npy"):
        np.testing.assert_allclose(
            measure_file(tmp_path / bank).gabors.chroma, arrays["chroma"], atol=0.02
        )


def test_a_battery_mixes_grey_and_colour_and_resumes(tmp_path):
    sizes = "\n".join(f"{name} = {size}" for name, size in SMALL.items() if name != "batch")
    table = f'images = "samples"\n[[runs]]\nmethod = "fastica"\ncolor = [false, true]\n{sizes}'
    (tmp_path / "battery.toml").write_text(table)
    jobs = read_battery(tmp_path / "battery.toml")
    run_battery(jobs, tmp_path / "runs", backend="numpy", processes=1)
    shapes = [gaborlab.load_run(tmp_path / "runs" / job.name).patch_shape for job in jobs]
    assert shapes == [(5, 5), (5, 5, 3)]
    assert len(run_battery(jobs, tmp_path / "runs", backend="numpy").already_done) == 2


@pytest.mark.needs_data("cifar10")
def test_fastica_splits_cifar10_into_grey_and_opponent_units():
    """An independent implementation finds 27 chromatic units, and a median R² of 0.82."""
    model = gaborlab.train("fastica", "cifar10", backend="numpy", colour=True, dims=144, steps=40)
    for fits in (model.gabors, gaborlab.load_run("colour_ica_M144").gabors):
        assert 24 <= fits.is_chromatic.sum() <= 30
        assert np.median(fits.r2) >= 0.78
