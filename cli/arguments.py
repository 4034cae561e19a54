"""What the command takes."""

from __future__ import annotations

import argparse
from pathlib import Path

FORMATS = ("json", "blend", "glb", "obj", "stl", "usd", "png")
TIME_LIMIT = 300  # seconds: several times what the largest scenes take
LONGEST_TIME_LIMIT = 1_000_000  # seconds: Windows cannot wait much more than four times as long


def parser(program: str) -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog=program, description="Turn line drawings into editable 3D parts.")
    commands = top.add_subparsers(dest="command", required=True)
    reconstruct = commands.add_parser(
        "reconstruct",
        help="make a model of each sketch",
        description="Make a model of each sketch. With neither -o nor --out-dir, it goes beside the sketch.",
        epilog="Exit status: 0 when every sketch gave a model, 1 when some did not, 2 for a wrong call.",
    )
    _add_batch_options(reconstruct)
    templates = commands.add_parser("templates", help="list the templates and their dimensions")
    for command in (reconstruct, templates):
        command.add_argument(
            "--templates", type=Path, metavar="BLEND", help="also use the node groups in this .blend as templates"
        )
    return top


def _add_batch_options(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("sketches", nargs="+", type=Path, metavar="SKETCH", help="a JSON, SVG, picture or .blend file, or a folder")
    add = command.add_mutually_exclusive_group().add_argument
    add("-o", "--output", type=Path, metavar="FILE", help="the output of one sketch; its extension picks the format")
    add("--out-dir", type=Path, metavar="DIR", help="the folder for the outputs")
    command.add_argument("--format", choices=FORMATS, type=str.lower, help="default: blend")
    add = command.add_mutually_exclusive_group().add_argument
    add("--force", action="store_true", help="replace outputs that exist")
    add("--skip-existing", action="store_true", help="leave out sketches whose output is whole, to resume a run")
    add = command.add_argument
    add("--current-frame", action="store_true", help="of a .blend, read only what shows, and not each keyframe")
    add("--jobs", type=count, metavar="N", help="the number of processes on this machine (default: all cores)")
    add("--scheduler", metavar="ADDRESS", help="run on this Dask cluster instead")
    add("--report", type=Path, metavar="FILE", help="write one line of JSON for each sketch")
    add("--min-confidence", type=chance, default=0, metavar="CHANCE", help="fail a sketch whose model has less")
    add("--time-limit", type=seconds, default=TIME_LIMIT, metavar="SECONDS", help="for each sketch (%(default)s)")


def count(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be 1 or more")
    return int(text)


def chance(text: str) -> float:
    if not 0 <= float(text) <= 1:
        raise argparse.ArgumentTypeError("must be from 0 to 1")
    return float(text)


def seconds(text: str) -> float:
    if not 0 < float(text) <= LONGEST_TIME_LIMIT:
        raise argparse.ArgumentTypeError(f"must be above 0, and at most {LONGEST_TIME_LIMIT}")
    return float(text)
