"""Time a batch of generated sketches with damaged ones mixed in, on one job and on two, and watch its memory.

uv run scripts/time_batch.py [--sketches 2000] [--jobs 1 2] [--format json]
"""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil
from e3d.solver.catalogue import CATALOGUE
from e3d.solver.core.view import orbit

SOLIDS = ("cuboid", "ramp", "pyramid", "frustum", "gable_house", "hexagonal_prism", "l_profile")
DAMAGED_EVERY = 20
DAMAGE = (
    lambda text: text[: len(text) // 2],
    lambda text: text.replace('"vertices": [', '"vertices": [[NaN, 0], '),
    lambda text: text.replace('"edges": [', '"edges": [{"ends": [0, 999]}, '),
    lambda text: "",
)


def write_sketches(folder: Path, count: int) -> None:
    rng = np.random.default_rng(0)
    folder.mkdir()
    for i in range(count):
        template = CATALOGUE[SOLIDS[i % len(SOLIDS)]]
        view = orbit(rng.uniform(0.35, 0.65), rng.uniform(0.35, 0.55))
        corners = template.shape().basis @ template.random(rng) @ view.T
        edges = [{"ends": ends} for ends in template.shape().edges.tolist()]
        text = json.dumps({"e3d_sketch": 1, "vertices": corners[:, :2].tolist(), "edges": edges})
        (folder / f"{i:05}.json").write_text(text)
        if i % DAMAGED_EVERY == 0:
            (folder / f"{i:05}-damaged.json").write_text(DAMAGE[rng.integers(len(DAMAGE))](text))


def run(sketches: Path, out: Path, jobs: int, format: str) -> float:
    """Print one run's figures, and give its wall time."""
    report = out / "report.jsonl"
    command = [sys.executable, "-c", "import sys, e3d.cli; sys.exit(e3d.cli.main())", "reconstruct", str(sketches)]
    options = [f"--out-dir={out}", f"--format={format}", f"--jobs={jobs}", f"--report={report}"]
    began, memory = time.perf_counter(), []
    batch = psutil.Popen([*command, *options], stderr=subprocess.DEVNULL)
    while batch.poll() is None:
        with suppress(psutil.Error):
            memory.append(sum(one.memory_info().rss for one in (batch, *batch.children())) >> 20)
        with suppress(psutil.TimeoutExpired):
            batch.wait(0.5)
    seconds = time.perf_counter() - began
    lines = [json.loads(line) for line in report.read_text().splitlines()]
    good = [line for line in lines if "damaged" not in line["sketch"]]
    written = sum(line["status"] == "ok" and Path(line["output"]).exists() for line in good)
    refused = sum(line["status"] == "failed" for line in lines if "damaged" in line["sketch"])
    print(
        f"{jobs} job(s): {seconds:.1f} s; {written} of {len(good)} good sketches written;"
        f" {refused} of {len(lines) - len(good)} damaged ones refused;"
        f" most MB in each quarter: {[int(max(part, default=0)) for part in np.array_split(memory, 4)]}"
    )
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sketches", type=int, default=2000)
    parser.add_argument("--jobs", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--format", default="json")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        write_sketches(Path(scratch, "sketches"), args.sketches)
        times = [run(Path(scratch, "sketches"), Path(scratch, f"out-{n}"), n, args.format) for n in args.jobs]
    for jobs, seconds in zip(args.jobs[1:], times[1:], strict=True):
        print(f"{jobs} jobs are {times[0] / seconds:.2f} times as fast as {args.jobs[0]}")


if __name__ == "__main__":
    main()
