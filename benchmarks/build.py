"""The build of a copy of the book: cold on one core and on two, and then after one edit."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from book._ext import pages


def timed_build(root: Path, jobs: int) -> tuple[float, dict[str, float]]:
    """Seconds for the build, and for each section that it ran."""
    started = time.perf_counter()
    report = subprocess.check_output(
        [sys.executable, "-m", "book._ext.build"],
        cwd=root,
        env=os.environ | {"JOBS": str(jobs)},
        text=True,
    )
    ran = re.findall(r"\] ran (\S+): ([\d.]+) s", report)
    return time.perf_counter() - started, {slug: float(seconds) for slug, seconds in ran}


def compare_builds() -> None:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder, "book")
        shutil.copytree(pages.ROOT, root, ignore=shutil.ignore_patterns(".*", "_build", "venv"))
        serial, sections = timed_build(root, jobs=1)
        print(f"\n| Build | Seconds | Ratio |\n|---|--:|--:|\n| Cold, one job | {serial:.0f} | |")
        shutil.rmtree(root / "_build")
        cold, _ = timed_build(root, jobs=2)
        print(f"| Cold, two jobs | {cold:.0f} | {cold / serial:.2f} of one job |")

        by_time = sorted(sections, key=sections.__getitem__)
        typical, longest = by_time[len(by_time) // 2], by_time[-1]
        edits = {"prose": "\nA remark.\n", "code": "\n```{code-cell} ipython3\n1 + 1\n```\n"}
        for kind, addition in edits.items():
            with (root / f"book/{typical}.md").open("a") as source:
                source.write(addition)
            seconds, _ = timed_build(root, jobs=2)
            ratio = f"{seconds / cold:.3f} of two jobs, {seconds / serial:.3f} of one"
            print(f"| After an edit to the {kind} of {typical} | {seconds:.1f} | {ratio} |")
        print(f"| Running the median section | {median(sections.values()):.1f} | |")
        print(f"| Running the longest, {longest} | {sections[longest]:.1f} | |")
