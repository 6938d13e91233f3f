"""The processes that train a battery's runs: local ones, or a Dask cluster's.

Images go to the workers and encoded runs come back, so workers need no disk.
"""

import concurrent.futures
import multiprocessing
import os
import signal
import threading
import warnings
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from functools import cache
from importlib.util import find_spec
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from filelock import FileLock

from gaborlab.common.refusal import Refusal
from gaborlab.common.threads import limit_this_process, usable_cores
from gaborlab.data.image_set import ImageSet
from gaborlab.store import encode
from gaborlab.training.driver import NO_WAITING, Turn
from gaborlab.training.job import Job, execute
from gaborlab.training.preparation import Preparer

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
        self._latest: dict[ProcessPoolExecutor, Future[list[bytes]]] = {}
        self._scratch = TemporaryDirectory()
        self._context = multiprocessing.get_context("spawn")
        # Workers exit when this pipe closes, as it also does if this process is killed.
        self._watched, self._lifeline = self._context.Pipe(duplex=False)

    def submit(self, jobs: Sequence[Job]) -> Future[list[bytes]]:
        pool = self._idle_pool()
        threads, lock = max(1, usable_cores() // self.slots), Path(self._scratch.name, "gpu")
        self._latest[pool] = pool.submit(_train_locally, jobs, self._backend, threads, lock)
        return self._latest[pool]

    def _idle_pool(self) -> ProcessPoolExecutor:
        for pool, future in list(self._latest.items()):
            if future.done() and isinstance(future.exception(), BrokenExecutor):
                del self._latest[pool]
            elif future.done():
                return pool
        return ProcessPoolExecutor(1, self._context, _set_up, (self._images, self._watched))

    def wait(self, futures: Collection[Any]) -> Collection[Any]:
        return concurrent.futures.wait(futures, return_when="FIRST_COMPLETED").done

    def close(self) -> None:
        self._lifeline.close()
        for pool in self._latest:
            pool.shutdown()
        self._scratch.cleanup()


class DaskWorkers(Workers):
    def __init__(self, address: str, images: Mapping[str, ImageSet], backend: str) -> None:
        if not find_spec("distributed"):
            raise Refusal("--scheduler needs Dask. Install gaborlab with its 'cluster' extra.")
        from distributed import Client

        try:
            self._client: Any = Client(address, timeout=10)
        except (OSError, ValueError) as error:
            raise Refusal(f"No Dask scheduler answers at {address}: {error}") from None
        self._backend = backend
        with warnings.catch_warnings():
            # As tasks, which the scheduler can run again: scattered data die with their worker.
            warnings.filterwarnings("ignore", "Sending large graph")
            self._images = {key: self._client.submit(_same, each) for key, each in images.items()}
        self._count_slots()

    def _count_slots(self) -> None:
        """Workers come and go. Each has a stack waiting, so that it never idles."""
        self.slots = 2 * max(1, sum(self._client.nthreads().values()))

    def submit(self, jobs: Sequence[Job]) -> Any:
        images = self._images[jobs[0].source]
        return self._client.submit(_train, tuple(jobs), images, self._backend, pure=False)

    def wait(self, futures: Collection[Any]) -> Collection[Any]:
        from distributed import wait

        try:
            done: Collection[Any] = wait(list(futures), return_when="FIRST_COMPLETED").done
        except concurrent.futures.CancelledError:
            raise Refusal("The Dask scheduler was lost. Run the battery again to resume.") from None
        self._count_slots()
        return done

    def close(self) -> None:
        self._client.close()


def _same(images: ImageSet) -> ImageSet:
    return images


def _set_up(images: Mapping[str, ImageSet], lifeline: Connection) -> None:
    def exit_when_cut() -> None:
        lifeline.poll(None)
        os._exit(0)

    _local_images.update(images)
    # Ctrl-C reaches every process of the terminal, and is the parent's to handle.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_when_cut, daemon=True).start()


def _train_locally(jobs: Sequence[Job], backend: str, threads: int, lock: Path) -> list[bytes]:
    # Processes that step on one GPU at once get half as much done as those that take turns.
    return _train(jobs, _local_images[jobs[0].source], backend, threads, FileLock(lock))


def _train(
    jobs: Sequence[Job], images: ImageSet, backend: str, threads: int = 1, turn: Turn = NO_WAITING
) -> list[bytes]:
    limit_this_process(threads)
    preparer = _preparer(threading.get_ident())
    runs = execute(jobs, images, backend, preparer, turn=turn, threads=threads)
    return [encode(run, job.keep) for job, run in zip(jobs, runs, strict=True)]


@cache
def _preparer(thread: int) -> Preparer:
    return Preparer()
