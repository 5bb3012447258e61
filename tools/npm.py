"""Packages from npm that tests and benchmarks need, kept in the virtual environment."""

import fcntl
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

STORE = Path(sys.prefix) / "npm"


def package(name: str, version: str) -> Path:
    """The package's folder, fetched on first use. None of its scripts are run."""
    folder = STORE / f"{name}-{version}"
    STORE.mkdir(exist_ok=True)
    with (STORE / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # several test workers may ask at once
        if not folder.exists():
            _fetch(f"{name}@{version}", folder)
    return folder


def _fetch(wanted: str, folder: Path) -> None:
    if not shutil.which("npm"):
        raise RuntimeError(f"Fetching {wanted} needs npm, which comes with Node.js.")
    with tempfile.TemporaryDirectory(dir=STORE) as scratch:
        command = ["npm", "pack", "--ignore-scripts", "--loglevel=error", wanted]
        subprocess.run(command, cwd=scratch, check=True, stdout=subprocess.DEVNULL)
        with tarfile.open(next(Path(scratch).glob("*.tgz"))) as archive:
            archive.extractall(scratch, filter="data")
        Path(scratch, "package").rename(folder)  # whole or not at all
