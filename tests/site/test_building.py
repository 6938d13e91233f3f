"""A build touches only what is its own, and either succeeds or changes nothing."""

import shutil
import threading
from http.client import HTTPConnection

import pytest

from gaborlab.common.refusal import Refusal
from site_builder.build import build_site
from site_builder.output import open_output
from site_builder.results import run_files
from site_builder.results.method_groups import read_groups
from site_builder.serve import HOST, Server, serve


@pytest.fixture
def runs(own, tmp_path):
    for name in ("sound", "final"):
        shutil.copytree(own.runs / name, tmp_path / "runs" / name)
    return tmp_path / "runs"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "site"


@pytest.fixture
def build(runs, out, own_site):
    return lambda: build_site(
        runs, out, pages=["results", "index"], assets=own_site.parent / "assets"
    )


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != "lock")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_a_rebuild_removes_its_old_files_and_keeps_everyone_elses(build, runs, out):
    build()
    before = contents(out)
    strangers = {"CNAME": b"a", ".git/HEAD": b"b", "01-sparse-coding/data/notes.txt": b"c"}
    for name, content in strangers.items():
        (out / name).parent.mkdir(exist_ok=True)
        (out / name).write_bytes(content)
    shutil.rmtree(runs / "final")
    build()
    after = contents(out)
    assert after.items() >= strangers.items()
    assert len(after) - len(strangers) < len(before)
    assert not [name for name, content in after.items() if b'"name":"final"' in content]


@pytest.mark.parametrize("name", ["index.html", "assets", "01-sparse-coding/index.html/mine"])
def test_a_strangers_file_in_the_way_is_refused(name, build, out):
    (out / name).parent.mkdir(parents=True)
    (out / name).write_text("mine")
    with pytest.raises(Refusal, match="did not write"):
        build()
    assert contents(out) == {name: b"mine"}


def test_a_page_that_was_edited_is_not_overwritten(build, out):
    build()
    (out / "index.html").write_text("edited")
    with pytest.raises(Refusal, match=r"index\.html"):
        build()
    assert (out / "index.html").read_text() == "edited"


def test_a_failed_build_leaves_the_last_site_whole(build, runs, out):
    build()
    before = contents(out)
    next((runs / "sound").glob("*.npz")).write_bytes(b"cut short")
    with pytest.raises(Refusal, match=r"sound.*damaged"):
        build()
    assert contents(out) == before


def test_an_unchanged_site_is_left_alone_and_a_damaged_one_is_mended(build, out):
    build()
    before, written = contents(out), (out / "index.html").stat().st_mtime_ns
    build()
    assert (out / "index.html").stat().st_mtime_ns == written
    next(out.glob("assets/*/site.css")).unlink()
    build()
    assert contents(out) == before


def test_tiles_are_packed_again_only_for_runs_that_changed(build, own, runs, monkeypatch):
    build()
    packed = []
    pack = run_files.pack_tiles
    monkeypatch.setattr(run_files, "pack_tiles", lambda run: packed.append(run.name) or pack(run))
    shutil.rmtree(runs / "final")
    shutil.copytree(own.runs / "single", runs / "final")
    build()
    assert packed == ["final"]


def test_bad_folders_are_refused(build, runs, out):
    with open_output(out), pytest.raises(Refusal, match="Another gaborlab"):
        build()
    out.write_text("mine")
    with pytest.raises(Refusal, match="is a file"):
        build()
    out.unlink()
    shutil.rmtree(runs)
    with pytest.raises(Refusal, match="not a folder of runs"):
        build()
    runs.mkdir()
    with pytest.raises(Refusal, match="no runs in"):
        build()
    assert not out.exists()


def test_nothing_is_reused_once_the_code_has_changed(build, monkeypatch):
    build()
    monkeypatch.setattr("site_builder.site.own_code", lambda: "a later release")
    monkeypatch.setattr(run_files, "pack_tiles", lambda _: b"packed anew")
    assert {path.read_bytes() for path in build().rglob("*.npz")} == {b"packed anew"}


def test_runs_in_subfolders_go_by_their_paths(build, runs):
    shutil.copytree(runs / "sound", runs / "monday/sound")
    shutil.copytree(runs / "sound", runs / ".trash/sound")
    (runs / "monday/loop").symlink_to(runs)
    names = [record.name for group in read_groups(runs) for record in group.records]
    assert names == ["final", "monday/sound", "sound"]
    assert any(b'"name":"monday/sound"' in content for content in contents(build()).values())


def test_a_changed_worker_moves_every_script(runs, out, own_site, tmp_path):
    assets = shutil.copytree(own_site.parent / "assets", tmp_path / "assets")
    addresses = []
    for version in ("one", "two"):
        (assets / "viewer/worker.js").write_text(version)
        build_site(runs, out, pages=["results"], assets=assets)
        addresses.append(set(out.rglob("*.js")))
    assert addresses[0]
    assert not addresses[0] & addresses[1]


def test_the_server_gives_modules_their_types_and_refuses_a_busy_port(tmp_path):
    with pytest.raises(Refusal, match="no site"):
        serve(tmp_path)
    types = {"index.html": "text/html", "a.mjs": "text/javascript", "a.wasm": "application/wasm"}
    with Server(tmp_path, 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        connection = HTTPConnection(HOST, server.server_port)
        for name, kind in types.items():
            (tmp_path / name).touch()
            connection.request("GET", f"/{name}")
            with connection.getresponse() as response:
                assert response.headers["Content-Type"] == kind
        connection.close()
        with pytest.raises(Refusal, match="Cannot serve on port"):
            serve(tmp_path, server.server_port)
        server.shutdown()
