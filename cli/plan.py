"""Which sketches a call names, and which file each one gives. No input is an output, and no output is shared."""

from __future__ import annotations

import os
import re
import unicodedata
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ..solver.errors import E3DError
from . import tasks
from .arguments import FORMATS
from .executors import Runner, outcome_of
from .inputs import Job, jobs_in
from .progress import tell


def output_format(args: Namespace) -> str:
    if args.output is None:
        return args.format or "blend"
    format = args.output.suffix.lower().removeprefix(".")
    if format not in FORMATS:
        raise E3DError(f"the name after -o must end in one of .{', .'.join(FORMATS)}")
    if args.format not in (None, format):
        raise E3DError(f"--format {args.format} disagrees with -o {args.output}")
    return format


def plan(args: Namespace, format: str, runner: Runner) -> list[Job]:
    if args.out_dir and os.path.isfile(args.out_dir):
        raise E3DError(f"--out-dir {args.out_dir} is a file")
    files = {_place(job.path): job for path in args.sketches for job in jobs_in(path)}
    jobs = _open_blends(list(files.values()), args.out_dir, args.current_frame or args.output is not None, runner)
    if args.output is None:
        jobs = _with_outputs(jobs, args.out_dir, format)
    elif len(jobs) == 1:
        jobs = [replace(jobs[0], output=args.output)]
    else:
        raise E3DError(f"-o takes one sketch, and there are {len(jobs)}: use --out-dir")
    inputs = {_identity(path) for path in [*(job.path for job in jobs), args.templates] if path}
    if args.report and _identity(args.report) in inputs | {_identity(job.output) for job in jobs if job.output}:
        raise E3DError(f"the report {args.report} is also an input or an output")
    return list(_checked(jobs, inputs))


def _open_blends(files: list[Job], out_dir: Path | None, only_current: bool, runner: Runner) -> list[Job]:
    """Put a job for each of its drawings in the place of a .blend. An earlier result of another input is no input."""
    blends = (job for job in files if job.path.suffix.lower() == ".blend" and not job.error)
    surveys = {job: runner.submit(tasks.survey, job.path.absolute(), only_current, needs_bpy=True) for job in blends}
    file_names = Counter(job.path.name for job in files)
    places = {_place(job.path) for job in files}
    jobs = []
    for job in files:
        if job not in surveys:
            jobs.append(job)
            continue
        outcome = outcome_of(surveys[job])
        survey = outcome.value or tasks.Survey()
        namesakes = file_names[survey.source] - (survey.source == job.path.name)  # inputs that it may have come from
        if job.named or not namesakes or not _is_named_after(job.path, Path(survey.source)):
            failed = replace(job, error=outcome.error or "there are no sketches in the file")
            jobs += [replace(job, name=name, frame=frame) for name, frame in survey.sketches] or [failed]
        elif _place(job.path.with_name(survey.source)) not in places and not _is_inside(job.path, out_dir):
            tell(f"{job.path}: left out, as a result of {survey.source}")  # perhaps of another file with that name
    return jobs


def _is_named_after(result: Path, source: Path) -> bool:
    """Whether `_with_outputs` might give this name. A result that was saved under another is the artist's own."""
    is_one_of_several = source.suffix.lower() == ".blend" and result.stem.startswith(f"{source.stem}-")
    return result.stem in (source.stem, source.name) or is_one_of_several


def _is_inside(path: Path, folder: Path | None) -> bool:
    return folder is not None and Path(_place(path)).is_relative_to(os.path.realpath(folder))


def _with_outputs(jobs: list[Job], out_dir: Path | None, format: str) -> list[Job]:
    """`chair.svg` gives `chair.FORMAT`, unless another sketch would too: then both get longer names."""

    def output(job: Job, stem: str) -> Path:
        return (job.path.parent if out_dir is None else out_dir / job.folder) / f"{stem}.{format}"

    wanted = Counter(_spelling(output(job, job.path.stem)) for job in jobs)

    def stem(job: Job) -> str:
        short = output(job, job.path.stem)
        is_free = wanted[_spelling(short)] == 1
        if job.name is None:
            return job.path.stem if is_free else job.path.name
        if is_free and _identity(short) != _identity(job.path):
            return job.path.stem
        keyframe = "" if job.frame is None else f"-{job.frame:04}"
        return job.path.stem + "-" + re.sub(r"[^\w. -]", "_", job.name) + keyframe

    return [job if job.error else replace(job, output=output(job, stem(job))) for job in jobs]


def _checked(jobs: list[Job], inputs: set[object]) -> Iterator[Job]:
    owners: dict[str, Job] = {}
    for job in jobs:
        if job.output is None or job.error:
            yield job
        elif _identity(job.output) in inputs:
            yield replace(job, error=f"its output {job.output} is an input: choose another with -o or --out-dir")
        elif (owner := owners.setdefault(_spelling(job.output), job)) is not job:
            yield replace(job, error=f"its output {job.output} is also that of {owner.label}: rename one of them")
        else:
            yield job


def _place(path: Path) -> str:
    """Alike for all the ways to one entry of one folder."""
    return os.path.join(os.path.realpath(path.parent), path.name)


def _spelling(path: Path) -> str:
    """Alike for two paths that would be one file on any usual file system."""
    return unicodedata.normalize("NFC", _place(path)).casefold()


def _identity(path: Path) -> object:
    """Alike for all the names and links of one file."""
    try:
        status = path.stat()
    except OSError:
        return _spelling(path)
    return (status.st_dev, status.st_ino) if status.st_ino else _spelling(path)
