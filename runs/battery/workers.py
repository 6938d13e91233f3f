"""The processes that train a battery's runs: local ones, or a Dask cluster's.

Images go to the workers and encoded runs come back, so workers need no disk.
"""

import concurrent.futures
import signal
import threading
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from importlib.util import find_spec
from typing import Any

import loky
import psutil
from threadpoolctl import threadpool_limits

from runs.backends import open_backend
from runs.backends.numpy_backend import usable_cores
from runs.data.image_set import ImageSet
from runs.job import Job, execute
from runs.preparation import Preparer
from runs.refusal import Refusal
from runs.store import encode

_local_images: dict[str, ImageSet] = {}


class Workers(ABC):
    slots: int
    """How many stacks of jobs to have under way."""

    @abstractmethod
    def submit(self, jobs: Sequence[Job]) -> Any:
        """A future of the jobs' encoded runs."""

    @abstractmethod
    def wait(self, futures: Collection[Any]) -> Collection[Any]:
        """Those of the futures that are done, once there is one."""

    @abstractmethod
    def close(self) -> None: ...


class LocalWorkers(Workers):
    """Each process is a pool of its own, so that one that dies takes only its own run with it."""

    def __init__(self, count: int, images: Mapping[str, ImageSet], backend: str) -> None:
        self.slots = count
        self._images, self._backend = images, backend
        self._threads = max(1, usable_cores() // count)
        self._latest: dict[Any, Any] = {}

    def submit(self, jobs: Sequence[Job]) -> Any:
        pool = self._idle_pool()
        self._latest[pool] = pool.submit(_train_locally, jobs, self._backend, self._threads)
        return self._latest[pool]

    def _idle_pool(self) -> Any:
        for pool, future in list(self._latest.items()):
            if future.done() and isinstance(future.exception(), loky.BrokenProcessPool):
                del self._latest[pool]
            elif future.done():
                return pool
        parent = psutil.Process().pid
        return loky.ProcessPoolExecutor(1, initializer=_set_up, initargs=(self._images, parent))

    def wait(self, futures: Collection[Any]) -> Collection[Any]:
        return concurrent.futures.wait(futures, return_when="FIRST_COMPLETED").done

    def close(self) -> None:
        for pool in self._latest:
            pool.shutdown(kill_workers=True)


class DaskWorkers(Workers):
    def __init__(self, address: str, images: Mapping[str, ImageSet], backend: str) -> None:
        if not find_spec("distributed"):
            raise Refusal("--scheduler needs Dask. Install gaborlab with its 'cluster' extra.")
        from distributed import Client

        try:
            self._client: Any = Client(address, timeout=10, set_as_default=False)
        except (OSError, ValueError) as error:
            raise Refusal(f"No Dask scheduler answers at {address}: {error}") from None
        self._backend = backend
        # As tasks, which the scheduler can run again; scattered data would die with their worker.
        self._images = {key: self._client.submit(_same, value) for key, value in images.items()}
        self.slots = 2 * max(1, sum(self._client.nthreads().values()))

    def submit(self, jobs: Sequence[Job]) -> Any:
        images = self._images[jobs[0].source]
        return self._client.submit(_train, tuple(jobs), images, self._backend, 1, pure=False)

    def wait(self, futures: Collection[Any]) -> Collection[Any]:
        from distributed import wait

        done: Collection[Any] = wait(list(futures), return_when="FIRST_COMPLETED").done
        return done

    def close(self) -> None:
        self._client.close()


def _same(images: ImageSet) -> ImageSet:
    return images


def _set_up(images: Mapping[str, ImageSet], parent: int) -> None:
    _local_images.update(images)

    def die_with_parent() -> None:
        try:
            psutil.Process(parent).wait()
        finally:
            psutil.Process().kill()

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=die_with_parent, daemon=True).start()


def _train_locally(jobs: Sequence[Job], backend: str, threads: int) -> list[Any]:
    return _train(jobs, _local_images[jobs[0].source], backend, threads)


def _train(jobs: Sequence[Job], images: ImageSet, backend: str, threads: int) -> list[Any]:
    with threadpool_limits(threads):
        runs = execute(
            jobs, images, open_backend(backend, threads), _preparer(threading.get_ident())
        )
        return [encode(run, job.keep) for job, run in zip(jobs, runs, strict=True)]


@cache
def _preparer(thread: int) -> Preparer:
    return Preparer()
