import numpy as np
import pytest
from scipy.io import savemat

from gaborlab.common.refusal import Refusal
from gaborlab.data.patches import sample_patches
from gaborlab.data.sources import load_images
from gaborlab.data.spectral import whiten_spectrum

WEIGHTS = np.array([0.299, 0.587, 0.114])
SAVERS = {
    "a.npy": np.save,
    "a.npz": lambda path, array: np.savez_compressed(path, x=array, labels=np.eye(20)),
    "a.MAT": lambda path, array: savemat(path, {"X": array, "note": "text"}, appendmat=False),
}


@pytest.mark.parametrize("name", SAVERS)
@pytest.mark.parametrize("axis", [0, -1])
@pytest.mark.parametrize(
    "shape",
    [
        (1, 40, 60),
        (3, 90, 90),
        (4, 90, 70),
        (10, 48, 64),
        (32, 32, 32),
        (40, 40, 60),
        (500, 20, 24),
    ],
)
def test_the_image_axis_may_be_first_or_last(tmp_path, crops, name, axis, shape):
    SAVERS[name](tmp_path / name, np.moveaxis(crops(*shape), 0, axis))
    np.testing.assert_array_equal(load_images(tmp_path / name).images, crops(*shape))


@pytest.mark.parametrize("axis", [0, -1])
@pytest.mark.parametrize("shape", [(6, 48, 64), (50, 40, 40), (300, 30, 40)])
def test_the_shape_decides_when_the_frames_are_alike(crops, axis, shape):
    frames = crops(1, *shape[1:]) + np.linspace(0, 1, shape[0], dtype=np.float32)[:, None, None]
    np.testing.assert_array_equal(load_images(np.moveaxis(frames, 0, axis)).images, frames)


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 0, 1)])
def test_one_colour_image_is_not_three_grey_ones(photo, order):
    images = load_images(photo.transpose(order)).images
    np.testing.assert_allclose(images, [photo @ WEIGHTS / 255], atol=1e-6)


@pytest.mark.parametrize("order", [(0, 1, 2, 3), (0, 3, 1, 2), (1, 2, 3, 0)])
def test_stacks_of_colour_images(photo, order):
    stack = np.stack([photo, photo[::-1], photo[:, ::-1]])
    images = load_images(stack.transpose(order)).images
    np.testing.assert_allclose(images, stack @ WEIGHTS / 255, atol=1e-6)


def test_images_of_mixed_sizes(tmp_path, photo):
    parts = [photo[..., 0], photo[:20]]
    np.savez(tmp_path / "a.npz", *parts)
    savemat(tmp_path / "a.mat", {"cell": np.array([*parts, None], object)[:2]})
    for name in ("a.npz", "a.mat"):
        assert [image.shape for image in load_images(tmp_path / name).images] == [
            (48, 64),
            (20, 64),
        ]


def test_an_ambiguous_stack_is_refused_and_the_remedy_works(tmp_path):
    noise = np.random.default_rng(0).normal(size=(30, 40, 50))
    np.save(tmp_path / "a.npy", noise)
    with pytest.raises(Refusal, match=r"a\.npy is ambiguous: 30 × 40 × 50 could be image × row"):
        load_images(tmp_path / "a.npy")
    assert len(load_images(noise[..., None]).images) == 30


def test_two_stacks_in_one_file_are_refused_and_the_remedy_works(tmp_path, crops):
    np.savez(tmp_path / "a.npz", train=crops(8, 30, 30), test=crops(6, 30, 30))
    with pytest.raises(Refusal, match=r"a\.npz is ambiguous: any of train, test"):
        load_images(tmp_path / "a.npz")
    np.savez(tmp_path / "a.npz", images=crops(8, 30, 30), test=crops(6, 30, 30))
    assert len(load_images(tmp_path / "a.npz").images) == 8


@pytest.mark.parametrize(
    ("array", "cause"),
    [
        (np.arange(500.0), "is an array of 500, which is not an image"),
        (np.zeros((0, 20, 20)), "is an array of 0 × 20 × 20"),
        (np.ones((5, 5, 5, 5)), "is an array of 5 × 5 × 5 × 5"),
        (np.eye(20) * 1j, "holds values of type complex128"),
        (np.array([np.eye(20), None], object), "holds Python objects"),
        (np.ones((6, 20, 20)), "is constant"),
        (np.eye(20) * 1e300, "has pixels that are NaN or infinite"),
        (np.eye(20) * np.array([1, np.nan])[:, None, None], "has .* NaN .* image 2 of 2"),
    ],
)
@pytest.mark.parametrize(("name", "save"), [("a.npy", np.save), ("a.npz", np.savez)])
def test_bad_arrays(tmp_path, name, save, array, cause):
    save(tmp_path / name, array)
    with pytest.raises(Refusal, match=rf"{name}( \(arr_0\))? {cause}"):
        load_images(tmp_path / name)


@pytest.mark.parametrize("name", SAVERS)
def test_truncated_files(tmp_path, crops, name):
    path = tmp_path / name
    SAVERS[name](path, crops(8, 30, 30))
    path.write_bytes(path.read_bytes()[:2000])
    with pytest.raises(Refusal, match=f"{name} is cut short"):
        load_images(path)


def test_matlab_hdf5_gets_its_remedy(tmp_path):
    (tmp_path / "a.mat").write_bytes(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM" + bytes(400))
    with pytest.raises(Refusal, match=r"a\.mat .* -v7"):
        load_images(tmp_path / "a.mat")


def test_arrays_inside_matlab_structs(tmp_path, crops):
    stack = crops(6, 20, 30)
    savemat(tmp_path / "a.mat", {"set": {"name": "mine", "data": {"pixels": stack}}})
    savemat(tmp_path / "b.mat", {"set": np.array([(each,) for each in stack], [("image", object)])})
    for name in ("a.mat", "b.mat"):
        np.testing.assert_array_equal(load_images(tmp_path / name).images, stack)


def test_a_list_of_mixed_sizes(photo):
    images = load_images([photo[..., 0], photo[:20]]).images
    np.testing.assert_allclose(images[0], photo[..., 0] / 255, atol=1e-6)
    np.testing.assert_allclose(images[1], photo[:20] @ WEIGHTS / 255, atol=1e-6)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ([[1, 2], [3]], "differ in length"),
        ([], "not an image"),
        (None, "not real numbers"),
        (np.ma.masked_equal(np.eye(20), 1), "masked pixels"),
    ],
)
def test_things_that_are_not_images(source, cause):
    with pytest.raises(Refusal, match=cause):
        load_images(source)


@pytest.mark.parametrize("arrange", [np.asarray, np.transpose])
def test_a_matrix_of_samples_is_not_a_picture(samples, arrange):
    scanned = np.lib.stride_tricks.sliding_window_view(samples.images[1][:80], (8, 8))
    for matrix in (
        sample_patches(samples, 5000),
        sample_patches(whiten_spectrum(samples), 300),
        scanned.reshape(-1, 64),
        np.random.default_rng(0).laplace(size=(5000, 20)),
    ):
        with pytest.raises(Refusal, match="--samples"):
            load_images(arrange(matrix))


def test_no_picture_is_taken_for_a_matrix_of_samples(samples):
    for image in [*samples.images, *whiten_spectrum(samples).images]:
        for part in (image, image[:256], image[:64], image[:, :16], image[:100, :100]):
            assert load_images(part).images[0].shape == part.shape
