"""Pictures as people have them give the pixels that clean ones do."""

import subprocess
import sys

import imagecodecs
import numpy as np
import pytest
import tifffile
from PIL import ExifTags, Image, TiffImagePlugin

from gaborlab.common.refusal import Refusal
from gaborlab.data.sources import load_images

WEIGHTS = np.array([0.299, 0.587, 0.114])
ORIENTATION = ExifTags.Base.Orientation
# What a camera stores, for each EXIF orientation, when the scene is `a`.
STORED = {
    1: lambda a: a,
    2: np.fliplr,
    3: lambda a: np.rot90(a, 2),
    4: np.flipud,
    5: lambda a: a.swapaxes(0, 1),
    6: np.rot90,
    7: lambda a: np.rot90(a, 2).swapaxes(0, 1),
    8: lambda a: np.rot90(a, -1),
}


def assert_reads_as(path, expected, tolerance=1e-6):
    (image,) = load_images(path).images
    assert image.dtype == np.float32
    np.testing.assert_allclose(image, expected, atol=tolerance, rtol=0)


@pytest.mark.parametrize(
    ("name", "mode", "options", "tolerance"),
    [
        ("a.png", "RGB", {}, 1e-6),
        ("a.PNG", "RGBA", {}, 1e-6),
        ("a.png", "L", {}, 0.002),
        ("a.png", "LA", {}, 0.002),
        ("a.bmp", "RGB", {}, 1e-6),
        ("a.ppm", "RGB", {}, 1e-6),
        ("a.avif", "RGB", {"quality": 100, "subsampling": "4:4:4"}, 0.02),
        ("a.webp", "RGB", {"lossless": True}, 1e-6),
        ("a.webp", "RGBA", {"quality": 100}, 0.02),
        ("a.tif", "RGB", {"compression": "tiff_lzw"}, 1e-6),
        ("a.TIFF", "RGBA", {}, 1e-6),
        ("a.tif", "CMYK", {}, 1e-6),
        ("a.tif", "RGB", {"compression": "jpeg", "quality": 100}, 0.02),
        ("a.JPG", "RGB", {"quality": 100, "progressive": True}, 0.02),
        ("a.jpeg", "L", {"quality": 100}, 0.02),
        ("a.jpg", "CMYK", {"quality": 100}, 0.02),
    ],
)
def test_formats_and_modes(tmp_path, photo, name, mode, options, tolerance):
    Image.fromarray(photo).convert(mode).save(tmp_path / name, **options)
    assert_reads_as(tmp_path / name, photo @ WEIGHTS / 255, tolerance)


@pytest.mark.parametrize("name", ["a.png", "a.gif", "a.tif"])
def test_a_palette_gives_colours_and_not_indices(tmp_path, photo, name):
    picture = Image.fromarray(photo).quantize()
    picture.save(tmp_path / name)
    assert_reads_as(tmp_path / name, np.asarray(picture.convert("RGB")) @ WEIGHTS / 255)


@pytest.mark.parametrize("name", ["a.png", "a.tif"])
def test_one_bit(tmp_path, photo, name):
    Image.fromarray(photo[..., 0] > 128).save(tmp_path / name)
    assert_reads_as(tmp_path / name, photo[..., 0] > 128)


def test_what_is_transparent_is_white(tmp_path, photo):
    alpha = np.full((48, 64), 255, np.uint8)
    alpha[:10] = 0
    Image.fromarray(np.dstack([photo, alpha])).save(tmp_path / "a.png")
    assert_reads_as(tmp_path / "a.png", np.where(alpha, photo @ WEIGHTS / 255, 1))


def test_the_content_decides_the_format(tmp_path, photo):
    Image.fromarray(photo).save(tmp_path / "a.tif", format="PNG")
    assert_reads_as(tmp_path / "a.tif", photo @ WEIGHTS / 255)


@pytest.mark.parametrize("suffix", ["png", "tif"])
@pytest.mark.parametrize("channels", [1, 2, 3, 4])
def test_sixteen_bits_keep_their_low_byte(tmp_path, photo, suffix, channels):
    dim = photo.astype(np.uint16) * 3
    colours = dim if channels > 2 else dim[..., :1]
    has_alpha = channels in (2, 4)
    pixels = np.dstack([colours] + [np.full((48, 64), 65535, np.uint16)] * has_alpha).squeeze()
    path = tmp_path / f"a.{suffix}"
    if suffix == "png":
        path.write_bytes(imagecodecs.png_encode(pixels))
    else:
        model = "rgb" if channels > 2 else "minisblack"
        extra = ["unassalpha"] if has_alpha else None
        tifffile.imwrite(path, pixels, photometric=model, extrasamples=extra, compression="lzw")
    assert_reads_as(path, (dim @ WEIGHTS if channels > 2 else dim[..., 0]) / 65535, 1e-8)


def test_sixteen_bit_pgm(tmp_path, photo):
    Image.fromarray(photo[..., 0].astype(np.uint16) * 257).save(tmp_path / "a.pgm")
    assert_reads_as(tmp_path / "a.pgm", photo[..., 0] / 255)


@pytest.mark.parametrize(
    ("store", "options"),
    [
        (lambda rgb: rgb.astype(np.float32), {"photometric": "rgb"}),
        (lambda rgb: rgb @ WEIGHTS, {}),
        (lambda rgb: np.moveaxis(rgb, -1, 0), {"photometric": "rgb", "planarconfig": "separate"}),
        (lambda rgb: np.rint(rgb * 65535).astype(">u2"), {"photometric": "rgb", "byteorder": ">"}),
        (lambda rgb: 1 - rgb @ WEIGHTS, {"photometric": "miniswhite"}),
        (
            lambda rgb: np.rint(np.dstack([1 - rgb, 0 * rgb[..., 0]]) * 65535).astype(np.uint16),
            {"photometric": "separated"},
        ),
    ],
)
def test_deep_tiffs(tmp_path, photo, store, options):
    tifffile.imwrite(tmp_path / "a.tif", store(photo / 255), **options)
    assert_reads_as(tmp_path / "a.tif", photo @ WEIGHTS / 255)


@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
def test_every_page_of_a_tiff_but_its_thumbnail(tmp_path, photo, dtype):
    with tifffile.TiffWriter(tmp_path / "a.tif") as tiff:
        tiff.write(photo[..., 0].astype(dtype))
        tiff.write(photo[::4, ::4, 0].astype(dtype), subfiletype=1)
        tiff.write(photo[:40, :, 1].astype(dtype))
    assert [image.shape for image in load_images(tmp_path).images] == [(48, 64), (40, 64)]


@pytest.mark.parametrize("orientation", STORED)
@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.webp", "a.tif", "deep.tif"])
def test_exif_rotation(tmp_path, photo, name, orientation):
    stored = STORED[orientation](photo[..., 1])
    if name == "deep.tif":
        tag = (ORIENTATION, "H", 1, orientation)
        tifffile.imwrite(tmp_path / name, stored / 255, extratags=[tag])
    else:
        exif = Image.Exif()
        exif[ORIENTATION] = orientation
        quality = {} if name == "a.tif" else {"quality": 100}
        Image.fromarray(stored).save(tmp_path / name, exif=exif, **quality)
    assert_reads_as(tmp_path / name, photo[..., 1] / 255, 0.02)


def test_a_large_picture_is_shrunk_and_the_record_says_so(tmp_path):
    small = np.random.default_rng(0).integers(0, 256, (512, 600), np.uint8)
    Image.fromarray(small.repeat(2, 0).repeat(2, 1)).save(tmp_path / "a.bmp")
    assert_reads_as(tmp_path, small / 255)
    assert load_images(tmp_path).preprocessing == ("shrunk 2 times, by averaging",)


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.webp", "a.tif", "a.bmp", "a.gif"])
@pytest.mark.parametrize("share", [0.01, 0.6])
def test_a_truncated_picture_is_refused(tmp_path, photo, name, share):
    path = tmp_path / name
    Image.fromarray(photo).save(path)
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    with pytest.raises(Refusal, match=f"{name} is cut short"):
        load_images(tmp_path)


def test_a_tiff_that_has_lost_its_last_pages_is_refused(tmp_path, photo):
    path = tmp_path / "stack.tif"
    tifffile.imwrite(path, np.stack([photo[..., 0] / 255] * 6))
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(Refusal, match=r"stack\.tif is cut short"):
        load_images(path)


@pytest.mark.parametrize("side", [13_000, 60_000])
def test_a_picture_past_the_limit_is_refused_from_its_header(tmp_path, side):
    (tmp_path / "vast.pgm").write_bytes(b"P5 %d %d 255 " % (side, side))
    with pytest.raises(Refusal, match=r"vast\.pgm is past the limit"):
        load_images(tmp_path)


def scaled(pixels, dtype):
    return (pixels / 255 * (np.iinfo(dtype).max if dtype[0] == "u" else 1)).astype(dtype)


@pytest.mark.parametrize("dtype", ["u1", "u2", "f4", "f8"])
@pytest.mark.parametrize("compression", [None, "lzw", "zlib", "zstd"])
def test_tiffs_in_every_layout(tmp_path, photo, dtype, compression):
    pixels = scaled(photo, dtype)
    expected = pixels @ WEIGHTS / (np.iinfo(dtype).max if dtype[0] == "u" else 1)
    for stored, options in [
        (pixels, {"rowsperstrip": 7, "predictor": bool(compression)}),
        (pixels, {"tile": (32, 48), "byteorder": ">", "predictor": bool(compression)}),
        (pixels, {"bigtiff": True, "byteorder": ">"}),
        (np.moveaxis(pixels, -1, 0), {"planarconfig": "separate", "rowsperstrip": 10}),
        (np.dstack([pixels, pixels[..., :2]]), {"extrasamples": [0, 0]}),
    ]:
        path = tmp_path / "a.tif"
        tifffile.imwrite(path, stored, photometric="rgb", compression=compression, **options)
        assert_reads_as(path, expected)


@pytest.mark.parametrize("dtype", ["u1", "u2"])
@pytest.mark.parametrize(("layout", "axis"), [("contig", -1), ("separate", 0)])
def test_each_band_is_an_image(tmp_path, crops, dtype, layout, axis):
    bands = scaled(crops(4, 20, 30) * 255, dtype)
    stored = np.moveaxis(bands, 0, axis)
    tifffile.imwrite(tmp_path / "a.tif", stored, photometric="minisblack", planarconfig=layout)
    np.testing.assert_allclose(load_images(tmp_path).images, bands / np.iinfo(dtype).max, atol=1e-6)


def test_twelve_bits_packed(tmp_path, photo):
    pixels = photo[:, :63, 0].astype(np.uint16) * 16
    tifffile.imwrite(tmp_path / "a.tif", pixels, bitspersample=12)
    assert_reads_as(tmp_path / "a.tif", pixels / 65535, 1e-8)


@pytest.mark.parametrize("dtype", ["u1", "u2", "f4"])
@pytest.mark.parametrize("imagej", [True, False])
def test_a_stack_with_one_directory_gives_every_frame(tmp_path, crops, dtype, imagej):
    path, stack = tmp_path / "a.tif", scaled(crops(6, 20, 30) * 255, dtype)
    tifffile.imwrite(path, stack, imagej=imagej, truncate=True)
    np.testing.assert_array_equal(load_images(path).images, load_images(stack).images)
    path.write_bytes(path.read_bytes()[:-700])
    with pytest.raises(Refusal, match=r"a\.tif is cut short"):
        load_images(path)


def test_imagecodecs_is_needed_only_for_rare_codecs(tmp_path, photo):
    deep = scaled(photo, "u2")
    (tmp_path / "a.png").write_bytes(imagecodecs.png_encode(deep))
    for codec in ("lzw", "zlib", "zstd", "lzma"):
        for name, pixels in (("deep", deep), ("float", scaled(photo, "f4"))):
            path = tmp_path / f"{name}-{codec}.tif"
            tifffile.imwrite(path, pixels, photometric="rgb", compression=codec, predictor=True)
    tifffile.imwrite(tmp_path / "rare.j2k", deep, compression="jpeg2000")
    script = (
        "import sys; sys.modules['imagecodecs'] = None; from gaborlab import load_images;"
        "print(load_images(sys.argv[1]).fingerprint); load_images(sys.argv[1] + '/rare.j2k')"
    )
    done = subprocess.run([sys.executable, "-c", script, tmp_path], capture_output=True, text=True)
    assert done.stdout.strip() == load_images(tmp_path).fingerprint
    assert "rare.j2k is compressed with JPEG2000" in done.stderr


@pytest.mark.parametrize("name", ["imk00001.iml", "imk00001.IMC"])
def test_van_hateren(tmp_path, name):
    small = np.random.default_rng(0).integers(0, 30_000, (512, 768))
    small.repeat(2, 0).repeat(2, 1).astype(">u2").tofile(tmp_path / name)
    assert_reads_as(tmp_path, small / 65535)
    (tmp_path / name).write_bytes(bytes(1000))
    with pytest.raises(Refusal, match="has 1,000 bytes"):
        load_images(tmp_path)


@pytest.mark.parametrize("compression", ["raw", "tiff_lzw"])
def test_each_page_of_a_tiff_has_its_own_size_colours_and_orientation(tmp_path, compression):
    noise = Image.fromarray(np.random.default_rng(0).integers(0, 256, (20, 30, 3), np.uint8))
    pages = [noise.quantize(9), noise.rotate(9), noise.quantize(40), noise.convert("1"), noise]
    pages.insert(2, noise.convert("L").resize((17, 11)))
    alone = []
    with TiffImagePlugin.AppendingTiffWriter(tmp_path / "all.tif", True) as stack:
        for page, orientation in zip(pages, [6, 1, 3, 1, 8, 1], strict=True):
            for file in (stack, tmp_path / "one.tif"):
                page.save(file, "TIFF", compression=compression, tiffinfo={274: orientation})
            stack.newFrame()
            alone += load_images(tmp_path / "one.tif").images
    for together, expected in zip(load_images(tmp_path / "all.tif").images, alone, strict=True):
        np.testing.assert_array_equal(together, expected)
