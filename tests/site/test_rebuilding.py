"""A site is built again when anything that it is made of changes, and only then."""

import os
import shutil
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image
from scipy.io import savemat

from site_builder import fingerprint
from site_builder.build import build_site
from site_builder.pages import results


@pytest.fixture
def case(own, tmp_path, monkeypatch):
    """A built site of one run. `builds()` says whether a further build does any work."""
    run = shutil.copytree(own.runs / "sound", tmp_path / "runs/sound")
    photographs = shutil.copytree(own.photographs, tmp_path / "photographs")
    edit(run / "run.json", str(own.photographs), str(photographs))
    for name in ("assets", "templates", "code", "libraries", "data"):
        (tmp_path / name).mkdir()
    monkeypatch.setattr(fingerprint, "TEMPLATES", tmp_path / "templates")
    monkeypatch.setattr(fingerprint, "PACKAGE", tmp_path / "code")
    monkeypatch.syspath_prepend(tmp_path / "libraries")
    monkeypatch.setenv("GABORLAB_DATA", str(tmp_path / "data"))
    monkeypatch.setattr("gaborlab.data.data_sets.cache_folder", lambda: tmp_path / "cache")
    built = []

    def build_page(site):
        built.append(site.images("olshausen").name)
        site.write("index.html", "page")

    def builds(**options):
        built.clear()
        usual = {"pages": ["results"], "assets": tmp_path / "assets"}
        build_site(tmp_path / "runs", tmp_path / "site", **usual | options)
        return bool(built)

    monkeypatch.setattr(results, "build", build_page)
    assert builds()
    return SimpleNamespace(root=tmp_path, builds=builds)


def edit(path, old, new):
    """The file keeps its date, as it does after `cp -p` or `rsync`."""
    before = path.stat()
    assert old.encode() in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


CHANGES = {
    "a record": lambda root: edit(root / "runs/sound/run.json", '"numpy"', '"other"'),
    "a run's name": lambda root: (root / "runs/sound").rename(root / "runs/renamed"),
    "one more run": lambda root: shutil.copytree(root / "runs/sound", root / "runs/in/side"),
    "tensors": lambda root: edit(next(root.glob("runs/sound/*.npz")), "PK", "KP"),
    "a picture": lambda root: edit(root / "photographs/0.png", "IEND", "IENE"),
    "one more picture": lambda root: Image.new("L", (9, 9)).save(root / "photographs/2.png"),
    "no pictures": lambda root: shutil.rmtree(root / "photographs"),
    "a data set": lambda root: savemat(
        root / "data/IMAGES.mat", {"IMAGES": np.ones((512, 512, 10))}
    ),
    "an asset": lambda root: (root / "assets/site.css").write_text("new"),
    "a template": lambda root: (root / "templates/base.html").write_text("new"),
    "a kernel": lambda root: (root / "code/sum.wgsl").write_text("new"),
    "a library": lambda root: (root / "libraries/markdown-99.dist-info").mkdir(),
    "a lost page": lambda root: (root / "site/index.html").unlink(),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_is_built_once(case, change):
    assert not case.builds()
    CHANGES[change](case.root)
    assert case.builds()
    assert not case.builds()


@pytest.mark.parametrize("options", [{"bundle_olshausen": True}, {"pages": ["results"] * 2}])
def test_other_options_are_built(case, options):
    assert case.builds(**options)


def test_a_missing_data_set_is_asked_for_every_time(case, capsys, monkeypatch):
    capsys.readouterr()
    assert not case.builds()
    assert "IMAGES.mat is missing" in capsys.readouterr().err
    monkeypatch.setattr("gaborlab.data.data_sets.obtain", lambda _: np.ones((10, 512, 512), "f4"))
    assert case.builds()


def test_a_build_after_an_edit_in_the_same_process_is_not_trusted_later(case, monkeypatch):
    (case.root / "code/edited.py").write_text("new")
    assert case.builds()
    monkeypatch.setattr(fingerprint, "_AS_IMPORTED", fingerprint._installation())
    assert case.builds()
