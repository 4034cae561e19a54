"""Slow files, dead workers, Ctrl-C and full disks. A named pipe stands for a file that never finishes."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from distributed import LocalCluster
from e3d.cli import executors

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs named pipes and signals")

COMMAND = [sys.executable, "-c", "import sys, e3d.cli; sys.exit(e3d.cli.main())", "reconstruct"]
OPTIONS = ["--out-dir", "out", "--format", "json", "--jobs", "1"]


@pytest.fixture
def stuck(box):
    """A batch of a.json, stuck.json and b.json that has got as far as the second, and its worker."""
    box("a.json", "b.json")
    os.mkfifo("stuck.json")
    line = [*COMMAND, "a.json", "stuck.json", "b.json", *OPTIONS]
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as batch:
        assert "a.json -> " in batch.stderr.readline()
        with open("stuck.json", "wb"):  # returns once the worker has opened the other end
            (worker,) = psutil.Process(batch.pid).children()
            yield batch, worker
        batch.kill()


def test_a_dead_worker_is_replaced(stuck, files):
    batch, worker = stuck
    worker.kill()
    assert batch.wait(120) == 1
    assert "stuck.json: the worker crashed" in batch.stderr.read()
    assert files("out") == ["a.json", "b.json"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_batch_leaves_whole_files_and_no_worker(stuck, files, number):
    batch, worker = stuck
    batch.send_signal(number)
    assert batch.wait(60) == 130
    assert "1 ok, 0 failed, 0 skipped; stopped with 2 to go" in batch.stderr.read()
    assert files("out") == ["a.json"]
    assert not worker.is_running()


def test_a_worker_does_not_outlive_a_killed_batch(stuck):
    batch, _ = stuck
    batch.kill()
    assert batch.communicate(timeout=60)[1] == ""  # the worker holds this pipe open for as long as it runs


def test_a_slow_file_is_stopped(here, run):
    os.mkfifo("slow.json")
    status, said = run("slow.json missing.json --out-dir out --format json --jobs 1 --time-limit 1")
    assert status == 1
    assert "slow.json: over the time limit of 1 s" in said
    assert "2 failed" in said


def test_a_full_disk_leaves_the_old_output(box, files):
    box("a.json")
    Path("out").mkdir()
    earlier = '{"e3d_result":1}'
    Path("out/a.json").write_text(earlier)
    cramped = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)); {COMMAND[2]}"
    line = [sys.executable, "-B", "-c", cramped, "reconstruct", "a.json", *OPTIONS, "--force"]
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    done = subprocess.run(line, capture_output=True, text=True, timeout=120, env=environment)
    assert (done.returncode, done.stderr) == (1, "a.json: cannot write out/a.json: File too large\n")
    assert (files("out"), Path("out/a.json").read_text()) == (["a.json"], earlier)


def test_a_cluster_gives_the_same_files_and_survives_a_crash(box, run, files):
    box("in/a.json", "in/b.svg")
    Path("in/bad.json").write_text("{")
    assert run("in --out-dir local --format json --jobs 1")[0] == 1
    local = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None, "processes": False}
    with LocalCluster(n_workers=1, threads_per_worker=1, **local) as cluster:
        with executors.start(None, cluster.scheduler_address, 60, "") as runner:
            crash, after = runner.submit(os._exit, 9, needs_bpy=False), runner.submit(abs, -1, needs_bpy=False)
            assert "crashed" in executors.outcome_of(crash).error
            assert executors.outcome_of(after).value == 1
        status, said = run(f"in --out-dir far --format json --scheduler {cluster.scheduler_address}")
    assert (status, files("far")) == (1, ["a.json", "b.json"])
    assert "in/bad.json: not valid JSON" in said
    assert all(Path("far", name).read_bytes() == Path("local", name).read_bytes() for name in files("far"))


SCHEDULER = """
import sys, distributed
local = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None, "processes": False}
cluster = distributed.LocalCluster(n_workers=0, **local)
print(cluster.scheduler_address, flush=True)
sys.stdin.read()
"""


@pytest.fixture
def scheduler():
    """The process of a cluster with no workers, and its address."""
    line = [sys.executable, "-c", SCHEDULER]
    with subprocess.Popen(line, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        yield process, process.stdout.readline().strip()
        process.kill()


def test_a_cluster_with_no_workers_says_so_and_gives_up(box, run, scheduler):
    box("a.json")
    status, said = run(f"a.json -o out.json --scheduler {scheduler[1]} --time-limit 1")
    assert status == 1 and said.splitlines()[:2] == [
        "e3d: the cluster has no workers: waiting up to 1 s for one",
        f"e3d: no worker joined the cluster at {scheduler[1]}: start one, or raise --time-limit",
    ]


def test_a_lost_scheduler_is_told_in_one_line(box, scheduler):
    box("a.json", "b.json")
    process, address = scheduler
    line = [*COMMAND, "a.json", "b.json", *OPTIONS, "--scheduler", address]
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as batch:
        assert "no workers" in batch.stderr.readline()
        process.kill()
        loss, summary = batch.communicate(timeout=120)[1].splitlines()
    assert (batch.returncode, loss) == (
        1,
        f"e3d: lost the Dask scheduler at {address}: --skip-existing resumes the run",
    )
    assert "stopped with 2 to go" in summary
