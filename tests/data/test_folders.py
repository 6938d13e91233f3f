import itertools
import unicodedata
from types import SimpleNamespace

import numpy as np
import psutil
import pytest
import tifffile
from PIL import Image

from gaborlab.common.refusal import Refusal
from gaborlab.data.patches import sample_patches
from gaborlab.data.sources import load_images


def save(folder, pictures):
    for name, pixels in pictures.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(pixels).save(folder / name)
    return folder


def test_a_messy_folder_gives_what_a_clean_one_does(tmp_path, photo, capsys):
    parts = [photo, photo[:30], photo[:, :20]]
    clean = save(tmp_path / "clean", dict(zip(["1.png", "2.png", "3.png"], parts, strict=True)))
    names = ["a b.PNG", "f [1].TIF", unicodedata.normalize("NFD", "été.Bmp")]
    messy = save(tmp_path / "mes [photos]", dict(zip(names, parts, strict=True)))
    save(messy, {"_site/sheet.png": photo})
    for stray in (".DS_Store", "._a b.PNG", "Thumbs.db", "notes.txt"):
        (messy / stray).write_text("stray")
    images = load_images(str(messy))
    assert images.fingerprint == load_images(clean).fingerprint
    assert images.name == "mes [photos]"
    assert "left out 2 of the folder's entries" in images.preprocessing
    assert "left out _site/, notes.txt" in capsys.readouterr().err


def test_subfolders_are_read_when_the_top_has_no_images(tmp_path, photo):
    save(tmp_path, {"cats/1.png": photo, "dogs/old/1.png": photo, "__MACOSX/cats/1.png": photo})
    assert len(load_images(tmp_path).images) == 2


def test_a_folder_of_arrays(tmp_path, crops):
    for index, image in enumerate(crops(3, 20, 30)):
        np.save(tmp_path / f"{index}.npy", image)
    np.testing.assert_array_equal(load_images(tmp_path).images, crops(3, 20, 30))


def test_a_folder_cannot_pass_for_a_data_set(tmp_path, photo):
    assert load_images(save(tmp_path / "cifar10", {"a.png": photo})).name == "./cifar10"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"\n<!DOCTYPE html><title>404</title>", "is a web page"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a", "is a Git LFS pointer"),
        (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "is in the HEIC format"),
        (b"just some text", "is cut short, damaged or not"),
    ],
)
@pytest.mark.parametrize("name", ["bad.jpg", "bad.npy", "bad.npz", "bad.mat"])
def test_a_file_that_is_not_what_it_says(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(Refusal, match=f"{name} {cause}"):
        load_images(tmp_path)


def test_one_bad_image_among_good_ones_is_named(tmp_path, photo):
    save(tmp_path, {"good.png": photo, "blank.png": np.full_like(photo, 90)})
    with pytest.raises(Refusal, match=r"blank\.png is constant"):
        load_images(tmp_path)
    save(tmp_path, {"blank.png": photo[:9]})
    with pytest.raises(Refusal, match=r"blank\.png .* 64 × 9 .* too small"):
        sample_patches(load_images(tmp_path), 10)
    tifffile.imwrite(tmp_path / "holes.tif", np.where(photo[..., 0] > 99, np.nan, 1))
    with pytest.raises(Refusal, match=r"holes\.tif has pixels that are NaN"):
        load_images(tmp_path)


def test_a_broken_link_is_named(tmp_path):
    (tmp_path / "gone.png").symlink_to(tmp_path / "nowhere")
    with pytest.raises(Refusal, match=r"gone\.png cannot be opened: No such file"):
        load_images(tmp_path)


def test_a_folder_with_nothing_readable_says_what_it_holds(tmp_path):
    (tmp_path / "IMG_1.HEIC").write_text("a photograph")
    with pytest.raises(Refusal, match=r"no images that can be read, only IMG_1\.HEIC"):
        load_images(tmp_path)


def test_a_misspelt_name_gets_a_suggestion():
    with pytest.raises(Refusal, match="Did you mean cifar10"):
        load_images("CIFAR-10")


def test_images_that_cannot_fit_are_refused_before_decoding(tmp_path, monkeypatch):
    (tmp_path / "header only.pgm").write_bytes(b"P5 1000 1000 255 ")
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=10**6))
    with pytest.raises(Refusal, match="would need"):
        load_images(tmp_path)


SCALES = [("u1", 255), ("u2", 65535), ("u2", 4095), ("f4", 1), ("f4", 255), ("i4", 65535)]


@pytest.mark.parametrize(("first", "second"), list(itertools.combinations(SCALES, 2)))
def test_how_a_picture_was_saved_does_not_set_its_weight(tmp_path, samples, first, second):
    pictures = [image[:300:3, :300:3] for image in samples.images[:3]]
    saved = [
        (picture * white + 0.5 * (dtype != "f4")).astype(dtype)
        for picture, (dtype, white) in zip(pictures, [first, second, first], strict=True)
    ]
    for index, pixels in enumerate(saved):
        tifffile.imwrite(tmp_path / f"{index}.tif", pixels)
    np.savez(tmp_path / "all.npz", *saved)
    for source in (tmp_path, tmp_path / "all.npz", *[saved] * (first[0] != second[0])):
        images = np.array(load_images(source).images)
        np.testing.assert_allclose(images / images.max(), pictures / np.max(pictures), atol=1e-3)


@pytest.mark.parametrize(
    ("dtype", "white", "nominal", "dimming"),
    [("u1", 255, 255, 20), ("f4", 1, 1, 50), ("u2", 4095, 65535, 5), ("f4", 255, 1, 5)],
)
def test_a_dark_picture_stays_dark(tmp_path, photo, dtype, white, nominal, dimming):
    saved = [(photo[..., 0] / 255 * white / each).astype(dtype) for each in (1, dimming)]
    for index, pixels in enumerate(saved):
        tifffile.imwrite(tmp_path / f"{index}.tif", pixels)
    np.testing.assert_array_equal(load_images(tmp_path).images, np.float32(saved) / nominal)
