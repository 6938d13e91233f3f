"""Downloads, from a server on loopback that stands in for both publishers."""

import hashlib
import io
import socket
import tarfile
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from scipy.io import savemat

from gaborlab.common.refusal import Refusal
from gaborlab.data import data_sets, download
from gaborlab.data.sources import MissingData, load_images, load_or_samples

PAGE = b"<!doctype html><h1>Please sign in</h1>" * 9


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests += 1
        self.send_response(self.server.status)
        if self.server.states_length:
            self.send_header("Content-Length", str(len(self.server.body)))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(self.server.body[: self.server.cut])

    def log_message(self, *_):
        pass


def matlab_file(**variables):
    file = io.BytesIO()
    savemat(file, variables)
    return file.getvalue()


@pytest.fixture(scope="module")
def bodies():
    records = np.tile(np.r_[7, np.repeat([200, 100, 50], 1024)].astype(np.uint8), 10_000)
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w:gz", compresslevel=1) as tar:
        entry = tarfile.TarInfo(data_sets.CIFAR10.file)
        entry.size = records.size
        tar.addfile(entry, io.BytesIO(records))
    images = np.broadcast_to(np.arange(10, dtype=np.float32), (512, 512, 10))
    return {"olshausen": matlab_file(IMAGES=images), "cifar10": archive.getvalue()}


@pytest.fixture
def cache(monkeypatch, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setattr(data_sets, "cache_folder", lambda: folder)
    return folder


@pytest.fixture
def publish_at(monkeypatch, tmp_path, bodies, cache):
    def publish(port):
        url = f"http://127.0.0.1:{port}/file"
        digest = hashlib.sha256(bodies["cifar10"]).hexdigest()
        monkeypatch.setattr(data_sets, "OLSHAUSEN", replace(data_sets.OLSHAUSEN, url=url))
        monkeypatch.setattr(
            data_sets, "CIFAR10", replace(data_sets.CIFAR10, url=url, sha256=digest)
        )
        monkeypatch.setenv("GABORLAB_DATA", str(tmp_path))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("GABORLAB_OFFLINE", "0")

    return publish


@pytest.fixture
def server(publish_at):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        vars(server).update(status=200, body=b"", cut=None, states_length=True, requests=0)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        publish_at(server.server_port)
        yield server
        server.shutdown()


@pytest.mark.parametrize(
    ("name", "file", "count", "last_pixel"),
    [
        ("olshausen", "IMAGES.mat", 10, 9),
        ("cifar10", "data_batch_1.bin", 10_000, round(0.299 * 200 + 58.7 + 0.114 * 50) / 255),
    ],
)
def test_a_data_set_is_downloaded_once(
    server, bodies, tmp_path, capsys, name, file, count, last_pixel
):
    server.body = bodies[name]
    images = load_images(name)
    assert (images.name, len(images.images)) == (name, count)
    assert images.images[-1][0, 0] == np.float32(last_pixel)
    assert "100%" in capsys.readouterr().err
    assert [path.name for path in tmp_path.rglob("*") if path.is_file()] == [file]
    server.requests = 0
    assert load_images(name).fingerprint == images.fingerprint
    assert server.requests == 0


@pytest.mark.parametrize(
    ("name", "fault", "cause"),
    [
        ("olshausen", {"cut": 5000}, "the download was cut short"),
        ("cifar10", {"cut": 5000}, "the download was cut short"),
        ("olshausen", {"cut": 5000, "states_length": False}, "what the server sent is cut short"),
        ("olshausen", {"body": PAGE}, "what the server sent is a web page"),
        ("olshausen", {"body": matlab_file(IMAGES=np.eye(3))}, "does not hold IMAGES"),
        ("olshausen", {"body": PAGE, "status": 404}, "the server answered 404"),
        ("cifar10", {"body": PAGE}, "the wrong checksum"),
    ],
)
def test_a_bad_download_leaves_nothing(server, bodies, tmp_path, name, fault, cause):
    vars(server).update({"body": bodies[name]} | fault)
    with pytest.raises(MissingData, match=f"{cause}.*\nGet .* save it as {tmp_path}"):
        load_images(name)
    assert not list(tmp_path.iterdir())


def test_an_interrupted_download_leaves_nothing(server, bodies, tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    server.body = bodies["cifar10"]
    monkeypatch.setattr("tqdm.tqdm.update", interrupt)
    with pytest.raises(KeyboardInterrupt):
        load_images("cifar10")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("is_listening", [False, True])
def test_a_server_that_refuses_or_never_answers(publish_at, monkeypatch, is_listening):
    monkeypatch.setattr(download, "SECONDS_TO_ANSWER", 0.1)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        if is_listening:
            silent.listen()
        publish_at(silent.getsockname()[1])
        with pytest.raises(MissingData, match="could not be reached"):
            load_images("olshausen")


def test_a_name_look_up_that_hangs_is_abandoned(server, monkeypatch):
    released = threading.Event()

    def hang(*_):
        released.wait()
        raise socket.gaierror

    monkeypatch.setattr(download, "SECONDS_TO_ANSWER", 0.1)
    monkeypatch.setattr(socket, "getaddrinfo", hang)
    with pytest.raises(MissingData, match="could not be reached"):
        load_images("olshausen")
    released.set()


def test_offline_asks_nothing_and_the_samples_keep_their_name(server, monkeypatch, capsys):
    monkeypatch.setenv("GABORLAB_OFFLINE", "1")
    assert load_or_samples("cifar10").name == "samples"
    assert "data_batch_1.bin is missing" in capsys.readouterr().err
    assert server.requests == 0


def test_a_data_folder_that_cannot_be_written_is_found_out_first(server, monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("GABORLAB_DATA", str(tmp_path / "file" / "data"))
    with pytest.raises(MissingData, match="Not a directory"):
        load_images("olshausen")
    assert server.requests == 0


@pytest.mark.parametrize(
    ("name", "publication"), [("olshausen", data_sets.OLSHAUSEN), ("cifar10", data_sets.CIFAR10)]
)
def test_a_bad_file_in_the_data_folder_is_refused_and_kept(server, tmp_path, name, publication):
    path = tmp_path / publication.file
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(PAGE)
    with pytest.raises(Refusal, match=f"{path} is a web page"):
        load_images(name)
    assert path.read_bytes() == PAGE


def test_the_decoded_copy_is_used_only_while_it_is_whole_and_of_that_file(
    monkeypatch, tmp_path, cache
):
    def level():
        return set(np.unique(load_images("olshausen").pixels))

    monkeypatch.setenv("GABORLAB_DATA", str(tmp_path))
    for value in (1, 2):
        savemat(tmp_path / "IMAGES.mat", {"IMAGES": np.full((512, 512, 10), value, np.uint8)})
        assert level() == {value}
    (copy,) = cache.iterdir()
    whole = copy.read_bytes()
    for damaged in (b"", whole[:9999], whole[:9999] + bytes(8) + whole[10_007:]):
        copy.write_bytes(damaged)
        assert level() == {2}
    monkeypatch.delattr(data_sets, "_decode_olshausen")
    assert level() == {2}
