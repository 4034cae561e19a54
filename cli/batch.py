"""`e3d reconstruct`: hand the sketches out, save what comes back, and say how it went."""

from __future__ import annotations

import os
import signal
import threading
from argparse import Namespace
from collections.abc import Iterator
from concurrent.futures import as_completed
from contextlib import contextmanager

from ..libraries import require
from ..solver.errors import E3DError
from . import executors, tasks
from .executors import Outcome, Runner, outcome_of
from .guard import guarded
from .plan import Job, output_format, plan
from .progress import Progress
from .report import Entry, Report
from .saving import check_writable, refuse_to_replace, save
from .templates import users_templates

INTERRUPTED = 130  # as a shell reports Ctrl-C


def run(args: Namespace, blender: str) -> int:
    format = output_format(args)
    if format not in tasks.WITHOUT_BLENDER and not args.scheduler:
        require("bpy", f"the format {format}")
    try:
        with _interruptible(), executors.start(args.jobs, args.scheduler, args.time_limit, blender) as runner:
            jobs = guarded(plan(args, format, runner), format, args, runner)
            return _run_jobs(jobs, format, args, runner)
    except KeyboardInterrupt:
        return INTERRUPTED


def _run_jobs(jobs: list[Job], format: str, args: Namespace, runner: Runner) -> int:
    templates = users_templates(args.templates, runner)
    settled = {job: entry for job in jobs if (entry := _without_running(job, args))}
    again = {job.label for job in jobs if job not in settled or settled[job].status == "failed"}
    report = Report(args.report, args.force, args.skip_existing, again) if args.report else None
    progress = Progress(len(jobs))

    def record(entry: Entry) -> None:
        progress.add(entry)
        if report:
            report.add(entry)

    try:
        for entry in settled.values():
            record(entry)
        running = {}
        for job in (job for job in jobs if job not in settled):
            needs_bpy = job.name is not None or format not in tasks.WITHOUT_BLENDER
            call = job.path.absolute(), job.name, format, templates
            running[runner.submit(tasks.convert, *call, needs_bpy=needs_bpy)] = job
        for future in as_completed(running):
            record(_saved(running.pop(future), outcome_of(future), args.force))
    except E3DError as fault:  # the report cannot be written, so the rest would go unrecorded
        progress.say(f"e3d: {fault}")
        return 1
    finally:
        progress.finish()
    return int(progress.counts["failed"] > 0)


def _without_running(job: Job, args: Namespace) -> Entry | None:
    """What becomes of a job that must not run, or need not."""
    if job.error or job.output is None:
        return Entry(job.label, "failed", error=job.error)
    if args.skip_existing and os.path.isfile(job.output):
        return Entry(job.label, "skipped", str(job.output))
    try:
        if not args.force:
            refuse_to_replace(job.output)
        check_writable(job.output)
    except E3DError as fault:
        return Entry(job.label, "failed", error=str(fault))
    return None


def _saved(job: Job, outcome: Outcome, replace: bool) -> Entry:
    seconds, product = round(outcome.seconds, 3), outcome.value
    if outcome.error or job.output is None:
        return Entry(job.label, "failed", seconds=seconds, error=outcome.error)
    try:
        save(product.content, job.output, replace)
    except E3DError as fault:
        return Entry(job.label, "failed", seconds=seconds, error=str(fault))
    return Entry(job.label, "ok", str(job.output), product.parts, round(product.unexplained, 4), seconds)


@contextmanager
def _interruptible() -> Iterator[None]:
    """Make Ctrl-C, which Blender takes for itself, and a farm's request to end both raise KeyboardInterrupt."""
    numbers = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    before = {number: signal.signal(number, signal.default_int_handler) for number in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler or signal.SIG_DFL)
