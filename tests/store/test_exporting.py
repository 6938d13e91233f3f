import json

import numpy as np
import pytest
from PIL import Image

from gaborlab.common.refusal import Refusal
from gaborlab.store import export, reduce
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
