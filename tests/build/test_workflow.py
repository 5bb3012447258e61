"""The GitHub workflow, as far as it can be checked without GitHub."""

import os
import subprocess
import tomllib

import pytest
import yaml

from book._ext import buttons, pages
from tools import actionlint

WORKFLOW = pages.ROOT / ".github/workflows/book.yml"
JOBS = yaml.safe_load(WORKFLOW.read_text())["jobs"]


def lint(text):
    # Without the optional linters of scripts, so that every machine gives the same verdict.
    command = [actionlint.find(), "-shellcheck=", "-pyflakes=", "-"]
    return subprocess.run(command, input=text, capture_output=True, text=True)


def test_actionlint_accepts_the_workflow_and_would_notice_a_slip():
    done = lint(WORKFLOW.read_text())
    assert done.returncode == 0, done.stdout + done.stderr
    assert "tset" in lint(WORKFLOW.read_text().replace("needs.test.", "needs.tset.")).stdout
    assert f"actionlint={actionlint.VERSION}\n" in WORKFLOW.read_text()


def test_without_actionlint_or_micromamba_the_error_says_what_to_install(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(actionlint, "PREFIX", tmp_path / "actionlint")
    with pytest.raises(RuntimeError, match="Put it on PATH.*or install micromamba"):
        actionlint.find()


def test_only_jobs_that_follow_the_tests_and_check_nothing_out_can_write():
    assert yaml.safe_load(WORKFLOW.read_text())["permissions"] == {}
    writers = {name: job for name, job in JOBS.items() if "write" in job["permissions"].values()}
    assert writers.keys() == {"pages", "colab"}
    for job in writers.values():
        assert (job["needs"], job["if"]) == ("test", "needs.test.outputs.publish == 'true'")
        assert not any("checkout" in step.get("uses", "") for step in job["steps"])


def test_the_oldest_supported_python_runs_the_tests():
    project = tomllib.loads((pages.ROOT / "pyproject.toml").read_text())["project"]
    versions = [step.get("with", {}).get("python-version") for step in JOBS["test"]["steps"]]
    assert project["requires-python"].removeprefix(">=") in versions


def test_the_colab_job_replaces_the_branch_that_the_buttons_open(tmp_path):
    remote = tmp_path / "remote.git"
    subprocess.run(["git", "init", "--quiet", "--bare", remote], check=True)
    download, push = JOBS["colab"]["steps"]
    variables = {"PATH": os.environ["PATH"], "REMOTE": str(remote), "GITHUB_SHA": "0" * 40}
    for name in ("old", "new"):
        notebook = tmp_path / name / download["with"]["path"] / f"part/{name}.ipynb"
        notebook.parent.mkdir(parents=True)
        notebook.write_text("{}")
        subprocess.run(["bash", "-ec", push["run"]], cwd=tmp_path / name, env=variables, check=True)
    command = ["git", "--git-dir", remote, "ls-tree", "-r", "--name-only", buttons.COLAB_BRANCH]
    assert subprocess.check_output(command, text=True) == "notebooks/part/new.ipynb\n"
