"""Where the book lives on GitHub."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from book._ext import pages

_REPOSITORY_NAME = r"[\w.-]+/[\w.-]+?"


def github_repository(root: Path) -> str | None:
    """`owner/name`, from GITHUB_REPOSITORY or the git remote; None if it is not on GitHub."""
    if name := os.environ.get("GITHUB_REPOSITORY"):
        if not re.fullmatch(_REPOSITORY_NAME, name):
            raise pages.BookError(f"GITHUB_REPOSITORY must look like owner/name, not {name!r}")
        return name
    # Without a .git here, git would answer for an enclosing repository.
    if not (root / ".git").exists() or not shutil.which("git"):
        return None
    command = ["git", "config", "--get", "remote.origin.url"]
    remote = subprocess.run(command, cwd=root, capture_output=True, text=True).stdout.strip()
    found = re.search(rf"[@/]github\.com[:/]({_REPOSITORY_NAME})(\.git)?/?$", remote)
    return found[1] if found else None
