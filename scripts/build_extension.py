"""Build the wheel, and from it one Blender extension zip for each platform, in dist/.

uv run scripts/build_extension.py [--platform linux-x64] [--out-dir DIR]
"""

from __future__ import annotations

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from importlib.metadata import files
from pathlib import Path
from zipfile import ZipFile

from packaging.requirements import Requirement

ROOT = Path(__file__).resolve().parent.parent
PYTHONS = ("3.11", "3.13")  # one zip holds the wheels for both, and Blender picks its own
PLATFORMS = {
    "linux-x64": ("manylinux_2_28_x86_64", "manylinux2014_x86_64"),
    "windows-x64": ("win_amd64",),
    "macos-arm64": ("macosx_12_0_arm64",),
}
NOT_SOURCE = shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build", "dist")


def python(*args: str | Path) -> None:
    subprocess.run([sys.executable, *args], check=True)


def blender_extension(*args: str | Path) -> None:
    """Run what `blender --command extension` runs. The bpy wheel carries it."""
    python(next(Path(file.locate()) for file in files("bpy") or () if file.name == "blender_ext.py"), *args)


def build_wheel(work: Path) -> Path:
    """From a copy of the source, so that nothing left in build/ gets in."""
    source = shutil.copytree(ROOT, work / "source", ignore=NOT_SOURCE)
    python("-m", "pip", "-q", "wheel", "--no-deps", "--wheel-dir", work, source)
    return next(work.glob("e3d-*.whl"))


def pinned(version: str) -> list[str]:
    """The pins for one Python. pip would judge their markers by the Python that it runs in."""
    lines = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["e3d"]["extension-wheels"]
    pins = (
        pin for pin in map(Requirement, lines) if not pin.marker or pin.marker.evaluate({"python_version": version})
    )
    return [f"{pin.name}{pin.specifier}" for pin in pins]


def download_wheels(platform: str, folder: Path) -> list[Path]:
    options = [
        "--no-deps",
        "--only-binary=:all:",
        f"--dest={folder}",
        *(f"--platform={t}" for t in PLATFORMS[platform]),
    ]
    for version in PYTHONS:
        python("-m", "pip", "-q", "download", f"--python-version={version}", *options, *pinned(version))
    return sorted(folder.glob("*.whl"))


def copy_licences(wheel: Path, folder: Path) -> None:
    with ZipFile(wheel) as archive:
        names = [name for name in archive.namelist() if re.search(r"\.dist-info/.*(LICEN[CS]E|COPYING)[^/]*$", name)]
        if not names:
            sys.exit(f"{wheel.name} carries no licence")
        folder.mkdir(parents=True, exist_ok=True)
        for name in names:
            (folder / f"{wheel.name.split('-')[0]}-{Path(name).name}").write_bytes(archive.read(name))


def build_zip(wheel: Path, platform: str, work: Path, out_dir: Path) -> None:
    with ZipFile(wheel) as archive:
        archive.extractall(work / platform)
    package = work / platform / "e3d"
    shutil.copy(ROOT / "LICENSE", package)
    wheels = download_wheels(platform, package / "wheels")
    for dependency in wheels:
        copy_licences(dependency, package / "licenses")
    manifest = package / "blender_manifest.toml"
    listed = json.dumps([f"./wheels/{dependency.name}" for dependency in wheels], indent=2)
    manifest.write_text(f'platforms = ["{platform}"]\nwheels = {listed}\n{manifest.read_text()}')
    target = out_dir / f"e3d-{tomllib.loads(manifest.read_text())['version']}-{platform}.zip"
    blender_extension("build", "--source-dir", package, "--output-filepath", target)
    blender_extension("validate", target)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--platform", choices=PLATFORMS, action="append", help="default: all")
    parser.add_argument("--out-dir", type=Path, default=ROOT / "dist")
    args = parser.parse_args()
    args.out_dir.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as work:
        wheel = build_wheel(Path(work))
        print("created:", shutil.copy(wheel, args.out_dir), flush=True)
        for platform in args.platform or PLATFORMS:
            build_zip(wheel, platform, Path(work), args.out_dir)


if __name__ == "__main__":
    main()
