import os
import subprocess
import sys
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


@pytest.mark.parametrize("flags, start", [pytest.param([], "import bpy", marks=pytest.mark.needs("bpy")), (["-I"], "")])
def test_it_ignores_the_python_settings_that_its_parent_does(tmp_path, flags, start):
    script = f"""{start}
import os, e3d.worker
os.environ["PYTHONHOME"] = os.environ["PYTHONPATH"] = {str(tmp_path)!r}
asked = "(flags := __import__('sys').flags).no_user_site, flags.hash_randomization"
print("GOT", e3d.worker.Worker().submit(eval, asked, {{}}).result(60), flush=True)
os._exit(0)"""
    run = subprocess.run([sys.executable, *flags, "-c", script], capture_output=True, text=True, timeout=120)
    assert "GOT (1, 0)" in run.stdout, run.stderr


def test_no_thread_waits_for_input_during_a_call_and_libraries_see_no_pipe(worker):
    places = "[frame.f_code.co_name for frame in __import__('sys')._current_frames().values()]"
    (other,) = set(worker.submit(eval, places, {}).result(60)) - {"<module>"}
    assert other in ("pulse", "send")
    assert os.path.samestat(worker.submit(os.fstat, 0).result(60), os.stat(os.devnull))


def test_a_large_call_to_a_busy_worker_does_not_hold_up_the_caller(worker):
    sleeping, large = worker.submit(time.sleep, 600), worker.submit(len, bytes(10_000_000))
    assert not sleeping.done()
    worker.stop()
    assert isinstance(large.exception(0), WorkerError)
