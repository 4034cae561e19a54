"""The command line, both as `e3d` and as `blender --background --command e3d`.

A batch goes `inputs` (which files are meant), `plan` (which sketch gives which file), `guard` (which files must stay),
`batch` (hand out, save, tell), `executors` (on which machine, in which process) and `tasks` (the work on one sketch).
"""

from __future__ import annotations

import errno
import os
import sys
from collections.abc import Sequence
from typing import Any

from ..solver.errors import E3DError

WRONG_CALL = 2
CLOSED_PIPE = {errno.EPIPE, errno.EINVAL if os.name == "nt" else errno.EPIPE}  # as in `e3d templates | head`

_commands: list[Any] = []  # Blender's handle on the registered command


def main(argv: Sequence[str] | None = None, blender: str = "") -> int:
    """Run a command, and give its exit status. `blender` is the executable that this runs in, if any."""
    from .arguments import parser  # a worker imports this package too, and needs none

    try:
        args = parser("blender --background --command e3d" if blender else "e3d").parse_args(argv)
    except SystemExit as leaving:  # Blender wants a status, not an exception
        return int(leaving.code or 0)
    try:
        if args.command == "templates":
            from .templates import show

            return show(args, blender)
        from .batch import run

        return run(args, blender)
    except E3DError as fault:
        print(f"e3d: {fault}", file=sys.stderr)
        return WRONG_CALL
    except OSError as fault:
        if fault.errno not in CLOSED_PIPE:
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1


def register() -> None:
    import bpy

    _commands.append(bpy.utils.register_cli_command("e3d", lambda argv: main(argv, bpy.app.binary_path)))


def unregister() -> None:
    import bpy

    while _commands:
        bpy.utils.unregister_cli_command(_commands.pop())
