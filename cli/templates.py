"""`e3d templates`, and the templates that a user brings."""

from __future__ import annotations

import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..solver.errors import E3DError
from . import executors, tasks
from .arguments import TIME_LIMIT
from .progress import tell


def users_templates(path: Path | None, runner: executors.Runner) -> Sequence[Any]:
    if path is None:
        return ()
    outcome = executors.outcome_of(runner.submit(tasks.load_templates, path.absolute(), needs_bpy=True))
    if outcome.error:
        raise E3DError(outcome.error)
    templates, refusals = outcome.value
    for reason in refusals:
        tell(f"{path}: {reason}")
    return templates


def show(args: Namespace, blender: str) -> int:
    from ..solver.catalogue import CATALOGUE, FREE_FORMS

    with executors.start(1, None, TIME_LIMIT, blender) as runner:
        templates: list[Any] = [*CATALOGUE.values(), *FREE_FORMS.values(), *users_templates(args.templates, runner)]
    width = max(len(template.id) for template in templates)
    family_width = max(len(template.family) for template in templates)
    encoding = sys.stdout.encoding or "utf-8"  # a pipe on Windows lacks most of the letters that a name may have
    for template in templates:
        dimensions = " ".join(f"{dimension.name}={dimension.default:g}" for dimension in template.dimensions)
        line = f"{template.id:{width}}  {template.family:{family_width}}  {dimensions}".rstrip()
        print(line.encode(encoding, "backslashreplace").decode(encoding))
    return 0
