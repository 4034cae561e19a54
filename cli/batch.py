"""`e3d reconstruct`: hand the sketches out, save what comes back, and say how it went."""

from __future__ import annotations

import os
import signal
import threading
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from ..libraries import require
from ..solver.errors import E3DError
from . import executors, tasks
from .damage import is_cut_off
from .executors import Outcome, Runner, as_finished, outcome_of
from .guard import guarded
from .inputs import Job
from .plan import output_format, plan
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
    broken = {job for job in jobs if args.skip_existing and _has_broken_output(job, format)}
    settled = {job: entry for job in jobs if (entry := _without_running(job, job in broken, args))}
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
            call = job.path.absolute(), job.name, format, templates, job.frame
            running[runner.submit(tasks.convert, *call, needs_bpy=needs_bpy)] = job
        for future in as_finished(running):
            job = running.pop(future)
            record(_saved(job, outcome_of(future), args.force or job in broken, args.min_confidence))
    except E3DError as fault:  # the cluster is gone, or the report cannot be written and the rest would go unrecorded
        progress.say(f"e3d: {fault}")
        return 1
    finally:
        progress.finish()
    return int(progress.counts["failed"] > 0)


def _has_broken_output(job: Job, format: str) -> bool:
    return job.output is not None and os.path.isfile(job.output) and is_cut_off(job.output, format)


def _without_running(job: Job, is_broken: bool, args: Namespace) -> Entry | None:
    """What becomes of a job that must not run, or need not."""
    if job.error or job.output is None:
        return Entry(job.label, "failed", error=job.error)
    if (
        is_broken and job.output.suffix.lower() == ".blend" and os.path.getsize(job.output)
    ):  # it may hold someone's work
        return Entry(job.label, "failed", error=f"{job.output} is cut off: delete it to have it made again")
    if args.skip_existing and os.path.isfile(job.output) and not is_broken:
        return Entry(job.label, "skipped", str(job.output))
    try:
        if not args.force and not is_broken:
            refuse_to_replace(job.output)
        check_writable(job.output)
    except E3DError as fault:
        return Entry(job.label, "failed", error=str(fault))
    return None


def _saved(job: Job, outcome: Outcome, replace: bool, least_confidence: float) -> Entry:
    seconds, product = round(outcome.seconds, 3), outcome.value
    if outcome.error or job.output is None:
        return Entry(job.label, "failed", seconds=seconds, error=outcome.error)
    confidence = round(product.confidence, 3)
    if confidence < least_confidence:
        error = f"its confidence is {confidence:g}, and --min-confidence asks for {least_confidence:g}"
        return Entry(job.label, "failed", seconds=seconds, error=error, confidence=confidence)
    try:
        save(product.content, job.output, replace)
    except E3DError as fault:
        return Entry(job.label, "failed", seconds=seconds, error=str(fault))
    unexplained = round(product.unexplained, 4)
    return Entry(job.label, "ok", str(job.output), product.parts, unexplained, seconds, confidence=confidence)


@contextmanager
def _interruptible() -> Iterator[None]:
    """Make Ctrl-C, which Blender takes for itself, and a farm's request to end both raise KeyboardInterrupt."""
    names = ("SIGINT", "SIGTERM", "SIGBREAK") if threading.current_thread() is threading.main_thread() else ()
    numbers = (getattr(signal, name) for name in names if hasattr(signal, name))  # a Windows farm sends Ctrl-Break
    before = {number: signal.signal(number, signal.default_int_handler) for number in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler or signal.SIG_DFL)
