"""Real batteries, on real processes and a real cluster, with some of them killed."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import numpy as np
import psutil
import pytest
from distributed import Client
from filelock import FileLock
from threadpoolctl import threadpool_info

from gaborlab.store import load_run, run_folders
from tests.command_line import GABORLAB, gaborlab, refusal

RUNS = 8
BATTERY = f"""
images = "samples"
[[runs]]
method = "infomax"
name = "run{{seed}}"
seed = {list(range(RUNS))}
patches = 2000
dims = 8
steps = 3000
"""


@pytest.fixture(scope="module")
def battery(tmp_path_factory):
    path = tmp_path_factory.mktemp("battery") / "battery.toml"
    path.write_text(BATTERY)
    return path


@pytest.fixture(scope="module")
def reference(battery):
    out = battery.with_name("reference")
    assert f"{RUNS} trained" in gaborlab("battery", battery, "--out", out, "--jobs", 1).stdout
    return out


def assert_same_runs(folder, reference):
    assert [path.name for path in run_folders(folder)] == [f"run{seed}" for seed in range(RUNS)]
    for path in run_folders(reference):
        np.testing.assert_array_equal(load_run(folder / path.name).basis, load_run(path).basis)


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return value


@contextmanager
def started(*words, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(list(map(str, words)), **pipes | options) as process:
        try:
            yield process
        finally:
            process.kill()


def saved(out):
    return len(list(out.glob("*/run.json")))


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.mark.parametrize("sent", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_battery_leaves_no_workers_and_resumes(battery, reference, tmp_path, sent):
    command = (GABORLAB, "battery", battery, "--out", tmp_path, "--jobs", 2)
    with started(*command, start_new_session=True) as process:
        wait_for(lambda: saved(tmp_path))
        workers = psutil.Process(process.pid).children()
        (os.killpg if sent == signal.SIGINT else os.kill)(process.pid, sent)
        assert "Traceback" not in process.stderr.read()
    wait_for(lambda: all(map(is_gone, workers)))
    done = saved(tmp_path)
    assert done < RUNS
    report = gaborlab("battery", battery, "--out", tmp_path).stdout
    assert f"{RUNS - done} trained, {done} already done" in report
    assert_same_runs(tmp_path, reference)


def test_a_worker_that_dies_takes_only_its_own_run(battery, tmp_path):
    with started(GABORLAB, "battery", battery, "--out", tmp_path, "--jobs", 2) as process:
        wait_for(lambda: saved(tmp_path))
        max(psutil.Process(process.pid).children(), key=lambda p: p.memory_info().rss).kill()
        report, errors = process.communicate()
    # Killed between two runs, it takes none.
    assert f"{saved(tmp_path)} trained" in report
    assert saved(tmp_path) == RUNS - errors.count(" failed: ") >= RUNS - 1


def test_dask_gives_the_same_runs_though_a_worker_is_killed(battery, reference, tmp_path):
    dask, address_file = Path(sys.executable).with_name("dask"), tmp_path / "scheduler.json"
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "cwd": tmp_path}
    local = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
    with ExitStack() as stack:
        scheduler = (dask, "scheduler", *local, "--port", 0, "--scheduler-file", address_file)
        stack.enter_context(started(*scheduler, **quiet))
        text = wait_for(lambda: address_file.exists() and address_file.read_text())
        address = json.loads(text)["address"]
        worker = (dask, "worker", address, *local, "--nthreads", 1, "--no-nanny")
        victim, _ = (stack.enter_context(started(*worker, **quiet)) for _ in range(2))
        with Client(address) as client:
            client.wait_for_workers(2, timeout=120)
        out = tmp_path / "out"
        with started(GABORLAB, "battery", battery, "--out", out, "--scheduler", address) as process:
            wait_for(lambda: saved(out))
            victim.kill()
            assert saved(out) < RUNS - 1
            assert f"{RUNS} trained" in process.communicate()[0]
    assert_same_runs(out, reference)


def test_a_dask_workers_threads_share_one_blas_limit_and_one_gpu(tmp_path):
    def blas_threads():
        pools = threadpool_info()
        return min(pool["num_threads"] for pool in pools if pool["user_api"] == "blas")

    options = {"dashboard_address": None, "host": "127.0.0.1", "env": {"OPENBLAS_NUM_THREADS": "2"}}
    (tmp_path / "b.toml").write_text(BATTERY.replace("steps = 3000", "steps = 20"))
    command = ("battery", tmp_path / "b.toml", "--only", "run[01]", "--out")
    gaborlab(*command, reference := tmp_path / "reference", "--jobs", 1)
    with Client(n_workers=1, threads_per_worker=2, **options) as client:
        address = client.scheduler.address
        done = gaborlab(*command, tmp_path, "--scheduler", address, "--backend", "webgpu")
        assert list(client.run(blas_threads).values()) == [1]
    assert "2 ran with webgpu" in done.stderr
    for name in ("run0", "run1"):
        run, expected = load_run(tmp_path / name), load_run(reference / name)
        np.testing.assert_allclose(run.basis, expected.basis, atol=1e-3)
        assert run.record.metrics.keys() == expected.record.metrics.keys()


def test_failed_and_diverged_runs_do_not_stop_the_others_and_compact_ones_count(tmp_path):
    # Eight-pixel tiles repeat, so no patch has more than 64 independent directions.
    tiles = np.tile(np.random.default_rng(0).random((8, 8)), (8, 9))
    np.save(tmp_path / "tiles.npy", tiles)
    (tmp_path / "b.toml").write_text("""
        keep = "compact"
        [[runs]]
        method = "infomax"
        images = "samples"
        patches = 1000
        steps = 50
        dims = 8
        cases = [
          { name = "fails", images = "tiles.npy", dims = 100 },
          { name = "diverges", rate = 50 },
          { name = "works" },
        ]
    """)
    command = ("battery", tmp_path / "b.toml", "--out", tmp_path / "out", "--jobs", 1)
    done = gaborlab(*command, status=1)
    assert "fails failed: dims is 100" in done.stderr
    assert "diverges diverged" in done.stdout
    assert load_run(tmp_path / "out/diverges").record.diverged_at < 50
    assert "0 trained, 2 already done, 1 failed" in gaborlab(*command, status=1).stdout


def test_shards_and_time_limits_gather_the_same_battery_piece_by_piece(
    battery, reference, tmp_path
):
    command = ("battery", battery, "--out", tmp_path, "--jobs", 1)
    assert f"{RUNS} not started" in gaborlab(*command, "--time-limit", 0).stdout
    for shard in ("1/2", "2/2"):
        assert f"{RUNS // 2} trained" in gaborlab(*command, "--shard", shard).stdout
    assert_same_runs(tmp_path, reference)


def test_two_batteries_cannot_share_a_folder(battery, tmp_path):
    with FileLock(tmp_path / ".battery.lock"):
        assert "Another battery" in refusal("battery", battery, "--out", tmp_path)


def test_a_run_with_other_knobs_is_neither_counted_nor_overwritten(reference, tmp_path):
    (tmp_path / "b.toml").write_text(BATTERY.replace("dims = 8", "dims = 9"))
    assert "in: dims" in refusal("battery", tmp_path / "b.toml", "--out", reference)


def test_changed_tags_and_forms_are_honoured_and_nothing_is_lost(tmp_path):
    def run(head, command=gaborlab):
        (tmp_path / "one.toml").write_text(head + BATTERY.replace("steps = 3000", "steps = 3"))
        return command(
            "battery", tmp_path / "one.toml", "--out", tmp_path / "out", "--only", "run0"
        )

    run('keep = "final"')
    assert "1 already done" in run('keep = "final"\ntags = ["shown"]').stdout
    assert load_run(tmp_path / "out/run0").record.tags == ("shown",)
    assert "1 trained" in run('keep = "full"').stdout
    assert "would lose part of it" in run('keep = "metrics"', refusal)
    assert load_run(tmp_path / "out/run0").has_history
