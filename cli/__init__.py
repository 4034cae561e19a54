"""The command line."""

from __future__ import annotations

import argparse
import os
import sys
import traceback
from importlib import import_module
from pathlib import Path


def main() -> int:
    parser = argparse.ArgumentParser(prog="e3d")
    parser.add_argument("command", choices=["reconstruct"])
    parser.add_argument("sketches", nargs="+", type=Path)
    parser.add_argument("--out-dir", type=Path, required=True)
    parser.add_argument("--format", choices=["json"], default="json")
    parser.add_argument("--jobs", type=int, choices=[1], default=1)
    args = parser.parse_args()
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    from ..formats import read_sketch, result
    from ..solver.errors import E3DError

    reconstruct = import_module("..solver.pipeline", __name__).reconstruct
    args.out_dir.mkdir(parents=True, exist_ok=True)
    status = 0
    for path in args.sketches:
        try:
            text = result.dumps(reconstruct(read_sketch(path)))
            (args.out_dir / f"{path.stem}.json").write_text(text)
        except Exception as fault:
            print(f"{path}: {fault if isinstance(fault, E3DError) else traceback.format_exc()}", file=sys.stderr)
            status = 1
    return status
