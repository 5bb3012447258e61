"""Finding actionlint, the checker of GitHub workflows, or installing it under `.venv`."""

import shutil
import subprocess

from tools.environment import VENV

VERSION = "1.7.12"
PREFIX = VENV / f"actionlint-{VERSION}"
ADVICE = (
    "Checking the workflow needs actionlint. Put it on PATH (https://github.com/rhysd/actionlint), "
    f"or install micromamba, which is then used to fetch actionlint {VERSION} from conda-forge."
)


def find() -> str:
    """The actionlint on PATH, or else our own, which is installed on first use."""
    if on_path := shutil.which("actionlint"):
        return on_path
    program = PREFIX / "bin/actionlint"
    if not program.exists():
        if not shutil.which("micromamba"):
            raise RuntimeError(ADVICE)
        shutil.rmtree(PREFIX, ignore_errors=True)  # what an interrupted installation left
        command = ["micromamba", "create", "--yes", "--quiet", "--prefix", str(PREFIX)]
        package = ["--override-channels", "--channel", "conda-forge", f"actionlint={VERSION}"]
        done = subprocess.run([*command, *package], capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(f"{ADVICE}\nmicromamba failed:\n{done.stdout}{done.stderr}")
    return str(program)
