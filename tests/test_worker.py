import os
import time

import pytest
from e3d.formats import read_sketch
from e3d.solver.errors import E3DError
from e3d.worker import Worker, WorkerError


@pytest.fixture
def worker():
    worker = Worker()
    yield worker
    worker.stop()


def test_calls_return_in_order_from_another_process(worker):
    futures = [worker.submit(os.getpid), worker.submit(print, "noise"), worker.submit(pow, 2, 10)]
    pid, nothing, power = (future.result(60) for future in futures)
    assert pid != os.getpid()
    assert (nothing, power) == (None, 1024)


def test_faults_reach_the_caller_and_the_worker_goes_on(worker):
    with pytest.raises(E3DError, match="not a kind of file"):
        worker.submit(read_sketch, "notes.txt").result(60)
    with pytest.raises(WorkerError, match=r"internal error at worker.py:\d+, ZeroDivisionError"):
        worker.submit(divmod, 1, 0).result(60)
    assert worker.submit(abs, -1).result(60) == 1


def test_a_crash_fails_the_call_and_later_ones(worker):
    with pytest.raises(WorkerError, match="status 7"):
        worker.submit(os._exit, 7).result(60)
    assert not worker.alive
    with pytest.raises(WorkerError):
        worker.submit(abs, -1).result(60)


def test_stop_ends_a_call_and_removes_its_files(worker):
    scratch = worker.submit(os.getenv, "TMPDIR").result(60)
    sleeping = worker.submit(time.sleep, 600)
    worker.stop()
    assert isinstance(sleeping.exception(0), WorkerError)
    assert not os.path.exists(scratch)
