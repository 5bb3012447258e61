"""What Binder does with the repository, short of building the image."""

import os
import shutil
import subprocess
import sys

from book._ext import pages


def copy_repository(folder):
    made = shutil.ignore_patterns(".*", "_build", "__pycache__", "*.egg-info", "venv")
    return shutil.copytree(pages.ROOT, folder / "repository", ignore=made)


def run(*command, **options):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, capture_output=True, text=True, env=environment, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install(folder):
    """A Python with the requirements alone, and a copy of the repository without the package."""
    checkout, python = copy_repository(folder), folder / "venv/bin/python"
    run(sys.executable, "-m", "venv", folder / "venv")
    run(python, "-m", "pip", "install", "--quiet", "-r", "requirements.txt", cwd=checkout)
    # Binder then installs the package itself, which must carry its data and style sheet.
    run(python, "-m", "pip", "install", "--quiet", ".", cwd=checkout)
    shutil.rmtree(checkout / "mlnotes")
    return python, checkout


def commit_everything(folder):
    """Make the folder a git repository, whatever the user's own settings for git."""
    git = ["git", "-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false"]
    for arguments in (["init"], ["add", "."], ["commit", "--no-verify", "--message=Everything"]):
        run(*git, *arguments, cwd=folder)
