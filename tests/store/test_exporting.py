import json
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageSequence

from gaborlab.common.refusal import Refusal
from gaborlab.store import export, export_arrays, reduce, sheet
from tests.store.synthetic import synthetic_run


@pytest.fixture(scope="module")
def run():
    return synthetic_run(units=7, size=8)


def test_arrays_open_with_numpy_alone(run, tmp_path):
    export(run, tmp_path / "new" / "RUN.NPZ")
    with np.load(tmp_path / "new" / "RUN.NPZ", allow_pickle=False) as arrays:
        assert arrays["basis"].shape == (7, 8, 8)
        for name in ("basis", "filters", "r2", "steps"):
            np.testing.assert_array_equal(arrays[name], getattr(run, name))
        np.testing.assert_array_equal(arrays["history"][3], run.basis_at(3))
        assert json.loads(arrays["record"].item())["knobs"] == run.record.knobs


def test_the_picture_shows_each_tile_in_order_at_its_own_scale(run, tmp_path):
    export(run, tmp_path / "sheet.png")
    picture = np.asarray(Image.open(tmp_path / "sheet.png"))
    assert picture.shape == (208, 208)
    for unit, tile in enumerate(run.basis):
        top, left = (4 + 68 * place for place in divmod(unit, 3))
        shown = picture[top : top + 64 : 8, left : left + 64 : 8] / 127.5 - 1
        np.testing.assert_allclose(shown, tile / np.abs(tile).max(), atol=0.005)


@pytest.mark.parametrize("name", ["out.npz", "out.png"])
def test_only_an_earlier_export_or_an_empty_file_is_replaced(run, name, tmp_path):
    path = tmp_path / name
    path.touch()
    export(synthetic_run(), path)
    first = path.read_bytes()
    export(run, path)
    assert path.read_bytes() != first
    path.write_bytes(b"a year of work")
    with pytest.raises(Refusal, match="gaborlab did not write it"):
        export(run, path)
    assert path.read_bytes() == b"a year of work"
    assert list(tmp_path.iterdir()) == [path]


def test_a_link_is_written_through(run, tmp_path):
    (tmp_path / "link.npz").symlink_to(tmp_path / "target.npz")
    export(run, tmp_path / "link.npz")
    assert (tmp_path / "link.npz").is_symlink()
    assert "basis" in np.load(tmp_path / "target.npz")


def test_a_metrics_run_exports_its_numbers_and_no_picture(run, tmp_path):
    export(reduce(run, "metrics"), tmp_path / "run.npz")
    assert {"r2", "steps", "basis"} & set(np.load(tmp_path / "run.npz")) == {"r2", "steps"}
    with pytest.raises(Refusal, match="no tiles to draw"):
        export(reduce(run, "metrics"), tmp_path / "run.png")


def test_unusable_destinations_are_refused(run, tmp_path):
    (tmp_path / "folder.npz").mkdir()
    for name, cause in [("run.jpg", r"must end in \.npz"), ("folder.npz", "Is a directory")]:
        with pytest.raises(Refusal, match=cause):
            export(run, tmp_path / name)


@pytest.mark.parametrize("name", ["out.npz", "out.png", "out.gif"])
def test_an_export_that_was_changed_or_protected_is_kept(run, name, tmp_path):
    path = tmp_path / name
    export(run, path)
    written = path.read_bytes()
    for changed in (written[:99] + bytes([written[99] ^ 1]) + written[100:], written + b"note"):
        path.write_bytes(changed)
        with pytest.raises(Refusal, match="changed since"):
            export(run, path)
        assert path.read_bytes() == changed
    path.write_bytes(written)
    path.chmod(0o444)
    with pytest.raises(Refusal, match="read-only"):
        export(run, path)


def test_an_export_with_an_array_added_or_of_another_kind_is_kept(run, tmp_path):
    export(run, tmp_path / "run.npz")
    with pytest.raises(Refusal, match="export of a run, not of slow features"):
        export_arrays({"outputs": np.ones(3)}, tmp_path / "run.npz", "slow features")
    with zipfile.ZipFile(tmp_path / "run.npz", "a") as archive:
        archive.writestr("notes.txt", "mine")
    with pytest.raises(Refusal, match="changed since"):
        export(run, tmp_path / "run.npz")


def test_an_export_does_not_say_where_the_images_are(run, tmp_path):
    images = {"name": "photos", "source": "/home/someone/photos"}
    export(replace(run, record=replace(run.record, images=images)), tmp_path / "run.npz")
    assert (
        json.loads(np.load(tmp_path / "run.npz")["record"].item())["images"]["source"] == "photos"
    )


def test_the_time_lapse_has_a_frame_for_each_checkpoint(run, tmp_path):
    export(run, tmp_path / "run.gif")
    with Image.open(tmp_path / "run.gif") as film:
        frames = [np.asarray(frame.convert("L")) for frame in ImageSequence.Iterator(film)]
    sheets = np.array([sheet(basis, shrink=2) for basis in run.history], int)
    np.testing.assert_allclose(frames, sheets, atol=4)
    with pytest.raises(Refusal, match="no time-lapse"):
        export(reduce(run, "final"), tmp_path / "run.gif")


def test_a_sealed_picture_is_still_a_sound_png(run, tmp_path):
    export(run, tmp_path / "run.png")
    with Image.open(tmp_path / "run.png") as picture:
        picture.verify()
