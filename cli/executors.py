"""Where tasks run: on threads here or on a Dask cluster, and in either case inside a worker that can be stopped."""

from __future__ import annotations

import os
import queue
import threading
import time
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from ..libraries import require
from ..solver.errors import E3DError
from ..worker import Worker, WorkerError
from .cluster import ClusterError, connect

WAKE_SECONDS = 0.2  # Windows lets Ctrl-C through only between waits


@dataclass(frozen=True)
class Outcome:
    """What a task returned, or why it did not."""

    value: Any = None
    error: str | None = None
    seconds: float = 0.0


class Crew:
    """The workers of one batch in one process: one for each thread, replaced when it dies."""

    def __init__(self) -> None:
        self._workers: dict[tuple[int, str], Worker] = {}
        self._lock = threading.Lock()
        self._dismissed = False

    def worker(self, blender: str) -> Worker:
        key = threading.get_ident(), blender
        with self._lock:
            if self._dismissed:
                raise WorkerError("the batch was stopped")
            if key not in self._workers or not self._workers[key].alive:
                self._workers[key] = Worker(blender)
            return self._workers[key]

    def dismiss(self) -> None:
        with self._lock:
            self._dismissed = True
            while self._workers:
                self._workers.popitem()[1].stop()


_crews: dict[str, Crew] = {}  # by batch, since a cluster may serve several at once


def _crew(batch: str) -> Crew:
    return _crews.setdefault(batch, Crew())


def _dismiss(batch: str) -> None:
    _crew(batch).dismiss()


def _attempt(batch: str, blender: str | None, time_limit: float, task: Callable[..., Any], *args: Any) -> Outcome:
    """`blender` is None for a task that needs no bpy, and empty where bpy is a module."""
    began = time.perf_counter()
    value, error = None, None
    try:
        if blender == "":
            require("bpy", "this file")
        worker = _crew(batch).worker(blender or "")
        value = worker.submit(task, *args).result(time_limit)
    except TimeoutError:
        worker.stop()
        error = f"over the time limit of {time_limit:g} s (see --time-limit)"
    except (E3DError, WorkerError) as fault:
        error = str(fault)
    except OSError as fault:
        error = f"cannot start a worker: {fault.strerror}"
    return Outcome(value, error, time.perf_counter() - began)


@dataclass(frozen=True)
class Runner:
    executor: Executor
    batch: str
    time_limit: float
    blender: str  # the executable that tasks need for bpy; empty where bpy is a module

    def submit(self, task: Callable[..., Any], *args: Any, needs_bpy: bool) -> Future[Outcome]:
        blender = self.blender if needs_bpy else None
        return self.executor.submit(_attempt, self.batch, blender, self.time_limit, task, *args)


def as_finished(futures: Collection[Future[Outcome]]) -> Iterator[Future[Outcome]]:
    finished: queue.SimpleQueue[Future[Outcome]] = queue.SimpleQueue()
    left = len(futures)
    for future in futures:
        future.add_done_callback(finished.put)
    while left:
        with suppress(queue.Empty):
            yield finished.get(timeout=WAKE_SECONDS)
            left -= 1


def outcome_of(future: Future[Outcome]) -> Outcome:
    try:
        return next(as_finished([future])).result()
    except ClusterError:
        raise
    except Exception as fault:  # a cluster has many ways to lose a task, and each costs only that task
        return Outcome(error=" ".join(f"the task was lost: {fault!r}".split()))


@contextmanager
def start(jobs: int | None, scheduler: str | None, time_limit: float, blender: str) -> Iterator[Runner]:
    """A runner whose work and workers all end with the block."""
    batch = os.urandom(16).hex()
    with _cluster(scheduler, time_limit, batch) if scheduler else _threads(jobs, batch) as executor:
        yield Runner(executor, batch, time_limit, blender)


@contextmanager
def _threads(jobs: int | None, batch: str) -> Iterator[Executor]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    executor = ThreadPoolExecutor(jobs or cores)
    try:
        yield executor
    finally:
        executor.shutdown(wait=False, cancel_futures=True)
        _dismiss(batch)


@contextmanager
def _cluster(address: str, time_limit: float, batch: str) -> Iterator[Executor]:
    with connect(address, time_limit) as cluster:
        try:
            yield cluster
        finally:
            cluster.on_each_worker(_dismiss, batch)
