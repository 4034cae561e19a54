"""A user's own drawing may have the name that an output gets, as `chair.png` has beside `chair.svg`. It must stay.

So must a result that has been worked on.
"""

from __future__ import annotations

import os
from argparse import Namespace
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

from ..formats import READERS, made_by_e3d
from . import executors, tasks
from .executors import Runner, outcome_of
from .inputs import Job


def guarded(jobs: list[Job], format: str, args: Namespace, runner: Runner) -> list[Job]:
    """The jobs, with an error for each whose output would replace a drawing, or be skipped for one."""
    if args.output is not None:  # the user chose that very file
        return jobs
    taken = [job.output for job in jobs if job.output and not job.error and _has_content(job.output)]
    drawings: set[Path] = set()
    if f".{format}" in READERS:
        drawings = {path for path in taken if not made_by_e3d(path)}
    elif format == "blend" and args.force:  # opening each would slow a resumed run, which replaces nothing
        drawings = _worked_on(taken, args, runner)
    advice = "is not a result of E3D, or has been changed since: choose another output, or name it with -o and --force"
    return [
        replace(job, error=job.error or f"{job.output} {advice}") if job.output in drawings else job for job in jobs
    ]


def _has_content(path: Path) -> bool:
    return os.path.isfile(path) and os.path.getsize(path) > 0


def _worked_on(blends: list[Path], args: Namespace, runner: Runner) -> set[Path]:
    """The files that are not as E3D made them. They are opened on this machine, since a cluster need not see them."""
    place = executors.start(args.jobs, None, args.time_limit, runner.blender) if args.scheduler else nullcontext(runner)
    with place as local:
        surveys = {path: local.submit(tasks.survey, path.absolute(), needs_bpy=True) for path in blends}
        return {path for path, survey in surveys.items() if not (outcome_of(survey).value or tasks.Survey()).source}
