import subprocess

import pytest

from book._ext.pages import BookError
from book._ext.repository import github_repository


@pytest.fixture(autouse=True)
def outside_github_actions(monkeypatch):
    monkeypatch.delenv("GITHUB_REPOSITORY", raising=False)


@pytest.mark.parametrize(
    ("remote", "name"),
    [
        ("https://github.com/owner/ml.notes.git", "owner/ml.notes"),
        ("https://github.com/owner/notes/", "owner/notes"),
        ("git@github.com:owner/notes.git", "owner/notes"),
        ("ssh://git@github.com/owner/notes", "owner/notes"),
        ("https://user:secret@github.com/owner/notes.git", "owner/notes"),
        ("https://notgithub.com/owner/notes.git", None),
        ("/srv/notes.git", None),
    ],
)
def test_name_comes_from_the_remote(tmp_path, remote, name):
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    assert github_repository(tmp_path) is None
    subprocess.run(["git", "remote", "add", "origin", remote], cwd=tmp_path, check=True)
    assert github_repository(tmp_path) == name
    (tmp_path / "unpacked").mkdir()
    assert github_repository(tmp_path / "unpacked") is None


def test_a_malformed_name_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_REPOSITORY", "https://github.com/owner/notes")
    with pytest.raises(BookError, match="owner/name"):
        github_repository(tmp_path)


def test_a_clone_has_no_name_where_git_is_not_installed(tmp_path, monkeypatch):
    (tmp_path / ".git").mkdir()
    monkeypatch.setenv("PATH", str(tmp_path))
    assert github_repository(tmp_path) is None
