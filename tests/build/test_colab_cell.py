"""The set-up cell's decisions, with pip mocked. test_installing.py runs it with the real one."""

import subprocess
import sys
from importlib import metadata
from unittest.mock import Mock

import nbformat
import numpy as np
import pytest

from book._ext import notebooks, pages

SOURCE = "git+file:///srv/notes"


@pytest.fixture
def pip(monkeypatch):
    pip = Mock(return_value=Mock(returncode=0))
    monkeypatch.setattr(subprocess, "run", pip)
    return pip


@pytest.fixture
def colab(monkeypatch):
    colab = Mock()
    monkeypatch.setitem(sys.modules, "google", Mock(colab=colab))
    monkeypatch.setitem(sys.modules, "google.colab", colab)
    return colab


def run_cell(source):
    names = {}
    exec(notebooks.colab_cell(source).source, names)
    return names


def test_it_is_the_first_code_cell_and_is_folded():
    notebook = nbformat.reads(notebooks.generate(pages.sections()[0], SOURCE), as_version=4)
    first = pages.code_cells(notebook)[0]
    assert notebook.cells[0].source.startswith("# ")
    assert first.source.endswith(f'_set_up_colab(source="{SOURCE}")')
    assert first.metadata.jupyter.source_hidden
    assert first.metadata.cellView == "form"


def test_it_passes_ruff_with_the_longest_name_that_github_allows():
    text = notebooks.generate(pages.sections()[0], f"git+https://github.com/{'o' * 39}/{'n' * 100}")
    command = [sys.executable, "-m", "ruff", "check", "--stdin-filename", "notebooks/a.ipynb"]
    done = subprocess.run(command, input=text, capture_output=True, text=True, cwd=pages.ROOT)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("source", ["", SOURCE])
def test_elsewhere_it_does_nothing(pip, capsys, source):
    assert run_cell(source).keys() == {"__builtins__", "_set_up_colab"}
    assert not pip.called
    assert capsys.readouterr() == ("", "")


def test_pip_never_gets_the_bare_name_which_anyone_could_register(pip, colab, monkeypatch):
    needs = metadata.requires("mlnotes")
    monkeypatch.setattr(metadata, "distributions", lambda name: [])
    monkeypatch.setattr(metadata, "requires", lambda name: needs)
    with pytest.raises(RuntimeError, match="Colab button"):
        run_cell("")
    assert not pip.called
    run_cell(SOURCE)
    words = [word for call in pip.call_args_list for word in call.args[0][1:]]
    assert [word for word in words if "mlnotes" in word] == [f"mlnotes @ {SOURCE}"]


def test_ipywidgets_8_gets_the_custom_widget_manager(pip, colab):
    run_cell("")
    colab.output.enable_custom_widget_manager.assert_called_once_with()


def test_an_upgrade_of_a_loaded_module_asks_for_a_restart(pip, colab, monkeypatch):
    monkeypatch.setattr(np, "__version__", "1.26.4")
    with pytest.raises(RuntimeError, match="older numpy.*Restart session"):
        run_cell(SOURCE)
