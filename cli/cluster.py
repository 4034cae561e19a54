"""A Dask cluster as an executor that tells when it has no workers, and gives up when it is gone."""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, InvalidStateError
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from ..solver.errors import E3DError
from .progress import tell

CONNECT_SECONDS = 10
LOOK_SECONDS = 0.5  # between looks at the cluster


class ClusterError(E3DError):
    """No task can be run, so the batch ends."""


class Cluster(Executor):
    def __init__(self, client: Any, address: str, patience: float) -> None:
        """It waits for `patience` seconds without workers, since some clusters start them only once there is work."""
        self._client, self._address, self._patience = client, address, patience
        self._tasks: dict[Future[Any], Any] = {}  # Dask's own future for each that has not finished
        self._fault: ClusterError | None = None
        self._lock, self._ended = threading.RLock(), threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def submit(self, function: Callable[..., Any], /, *args: Any, **options: Any) -> Future[Any]:
        future: Future[Any] = Future()
        with self._lock:
            if self._fault or self._is_lost():
                raise self._fault or self._loss()
            task = self._tasks[future] = self._client.submit(function, *args, pure=False, **options)
        task.add_done_callback(partial(self._finish, future))
        return future

    def on_each_worker(self, function: Callable[..., Any], *args: Any) -> None:
        if not self._is_lost():
            with suppress(OSError):  # the cluster has gone, and its workers with it
                self._client.run(function, *args, on_error="ignore")

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._ended.set()

    def _is_lost(self) -> bool:
        return bool(self._client.status != "running")

    def _loss(self) -> ClusterError:
        return ClusterError(f"lost the Dask scheduler at {self._address}: --skip-existing resumes the run")

    def _finish(self, future: Future[Any], task: Any) -> None:
        with suppress(InvalidStateError):  # the watch has failed it already
            try:
                future.set_result(task.result())
            except Exception as fault:
                future.set_exception(self._loss() if self._is_lost() else fault)
        with self._lock:
            self._tasks.pop(future, None)

    def _watch(self) -> None:
        fault = self._first_fault()
        with self._lock:
            self._fault, waiting = fault, list(self._tasks)
        for future in waiting if fault else ():
            with suppress(InvalidStateError):
                future.set_exception(fault)

    def _first_fault(self) -> ClusterError | None:
        empty_since = None
        while not self._ended.wait(LOOK_SECONDS):
            try:
                has_workers = bool(self._client.sync(self._client.scheduler.ncores, callback_timeout=self._patience))
            except Exception:  # a connection has many ways to break
                return self._loss()
            if has_workers or not self._tasks:
                empty_since = None
            elif empty_since is None:
                empty_since = time.monotonic()
                tell(f"e3d: the cluster has no workers: waiting up to {self._patience:g} s for one")
            elif time.monotonic() - empty_since > self._patience:
                return ClusterError(
                    f"no worker joined the cluster at {self._address}: start one, or raise --time-limit"
                )
        return None


@contextmanager
def connect(address: str, patience: float) -> Iterator[Cluster]:
    try:
        from distributed import Client
    except ImportError as fault:
        raise E3DError("--scheduler needs Dask: install the pip package with its extra, [dask]") from fault
    with _quiet():
        try:
            client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as fault:
            raise E3DError(f"cannot reach a Dask scheduler at {address}: {str(fault).splitlines()[0]}") from fault
        with client, Cluster(client, address, patience) as cluster:
            yield cluster


@contextmanager
def _quiet() -> Iterator[None]:
    """Dask logs a traceback for each connection that breaks, through loggers of several libraries."""
    before = logging.root.manager.disable
    logging.disable()
    try:
        yield
    finally:
        logging.disable(before)
