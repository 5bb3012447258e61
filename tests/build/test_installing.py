"""The package as readers install it: from a wheel, from git, and through Colab's set-up cell."""

import ast
import json
import re
import shutil
import sys
import tomllib
from importlib.metadata import packages_distributions

import nbformat
import pytest
from nbclient.exceptions import CellExecutionError
from nbformat.v4 import new_code_cell, new_notebook

from book._ext import execution, notebooks, pages
from mlnotes import datasets
from tests import binder

pytestmark = pytest.mark.xdist_group("installing")
PROJECT = tomllib.loads((pages.ROOT / "pyproject.toml").read_text())["project"]
WIDGET = "application/vnd.jupyter.widget-view+json"
UV = [sys.executable, "-m", "uv", "--quiet"]
# What Colab had in October 2026, by github.com/googlecolab/backend-info.
COLAB_JUPYTER = [
    "ipykernel==6.17.1",
    "ipython==7.34.0",
    "ipywidgets==7.7.1",
    "jupyter-client==7.4.9",
    "traitlets==5.7.1",
]
COLAB_LIBRARIES = [
    "matplotlib==3.10.0",
    "numpy==2.1.3",
    "pandas==2.2.3",
    "pillow==11.3.0",
    "scikit-learn==1.6.1",
    "scipy==1.16.3",
]
MOCK_COLAB = """
import sys, types, unittest.mock
sys.modules["google"] = types.ModuleType("google")
sys.modules["google.colab"] = _colab = unittest.mock.Mock()
"""
# Runs after a notebook: moves a slider, loads every data set, and reports on the installation.
REPORT = """
import gc, importlib.metadata, json, sys
import mlnotes.datasets, mlnotes.widgets.live
view = next(v for v in gc.get_objects() if type(v).__name__ == "LiveExplorer" and v.inputs)
before, field = view.drawing.value, view.inputs[0]
field.value = type(field.value)(not field.value)
assert before != view.drawing.value and "ml-error" not in view.drawing.value
assert mlnotes.__file__.startswith(sys.prefix), mlnotes.__file__
assert all(mlnotes.datasets.describe(name).licence for name in mlnotes.datasets.names())
print(json.dumps({
    "shapes": {name: mlnotes.datasets.load(name).shape for name in mlnotes.datasets.names()},
    "versions": {d.name.lower(): d.version for d in importlib.metadata.distributions()},
}))
"""


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A git repository of the checkout as it stands, committed or not."""
    folder = binder.copy_repository(tmp_path_factory.mktemp("git"))
    shutil.copy(pages.ROOT / ".gitignore", folder)
    binder.commit_everything(folder)
    return folder


@pytest.fixture(scope="module")
def pins(tmp_path_factory):
    """Constraints, which choose the versions of what is installed but add nothing to it."""
    path = tmp_path_factory.mktemp("pins") / "pins.txt"
    path.write_text((pages.ROOT / "requirements.txt").read_text().replace("-e .\n", ""))
    return path


@pytest.fixture
def python(tmp_path):
    """A new environment that holds only pip."""
    binder.run(*UV, "venv", "--seed", "--python", sys.executable, tmp_path / "venv")
    return tmp_path / "venv/bin/python"


def run(cells, python, folder):
    """The outputs of these cells, in a kernel that cannot see the checkout."""
    notebook = new_notebook(cells=cells)
    client = execution.new_client(notebook, folder)
    client.km.kernel_spec.argv[0] = str(python)
    environment = execution.kernel_environment(folder, for_site=False)
    del environment["PYTHONPATH"], environment["MLNOTES_SITE"]
    client.execute(env=environment, cleanup_kc=True)
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def check_notebook(cells, python, folder):
    """Run a section and check its widgets and the data. Gives the versions that it ran with."""
    outputs = run([*cells, new_code_cell(REPORT)], python, folder)
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    assert sum(WIDGET in output.get("data", {}) for output in outputs) >= 3
    report = json.loads(outputs[-1].text)
    assert report["shapes"] == {name: [*datasets.load(name).shape] for name in datasets.names()}
    assert not {"jupyter-book", "jupyter_book", "sphinx"} & report["versions"].keys()
    return report["versions"]


def downloaded(site, slug):
    return nbformat.read(site / f"notebooks/{slug}.ipynb", as_version=4).cells


def test_a_wheel_runs_a_downloaded_notebook(repository, pins, python, site, tmp_path):
    source = shutil.copytree(repository, tmp_path / "source")
    binder.run(*UV, "build", "--wheel", "--python", sys.executable, "-o", tmp_path, source)
    shutil.rmtree(source)
    (wheel,) = tmp_path.glob("*.whl")
    binder.run(*UV, "pip", "install", "--python", python, "-c", pins, wheel, "ipykernel")
    assert "statsmodels" not in check_notebook(downloaded(site, "latent/em"), python, tmp_path)


def test_pip_installs_from_git_with_the_extra(repository, pins, python, site, tmp_path):
    wanted = f"mlnotes[notebooks] @ git+{repository.as_uri()}"
    binder.run(python, "-m", "pip", "install", "--no-compile", "-c", pins, wanted, "ipykernel")
    assert "networkx" in check_notebook(downloaded(site, "linalg/pagerank"), python, tmp_path)


def test_the_dependencies_and_the_extra_cover_every_import():
    def imported(codes):
        nodes = [node for code in codes for node in ast.walk(ast.parse(code))]
        names = [a.name for node in nodes if isinstance(node, ast.Import) for a in node.names]
        names += [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
        outside = {name.partition(".")[0] for name in names} - {"mlnotes", *sys.stdlib_module_names}
        return {providers.get(name, [name])[0].lower() for name in outside}

    providers = packages_distributions() | {"mpl_toolkits": ["matplotlib"]}
    required = {re.match(r"[\w-]+", line)[0] for line in PROJECT["dependencies"]}
    cells = [cell for slug in pages.sections() for cell in pages.code_cells(pages.read(slug))]
    assert imported(path.read_text() for path in pages.ROOT.glob("mlnotes/**/*.py")) <= required
    extra = imported(cell.source for cell in cells) - required
    assert extra == set(PROJECT["optional-dependencies"]["notebooks"])


def test_on_colab_the_first_cell_installs_and_replaces_nothing(repository, python, tmp_path):
    # Those libraries have no wheels for a Python newer than Colab's.
    present = COLAB_JUPYTER + (COLAB_LIBRARIES if sys.version_info < (3, 14) else [])
    binder.run(*UV, "pip", "install", "--python", python, *present, "matplotlib", "statsmodels")
    text = notebooks.generate("text/lsh", source=f"git+{repository.as_uri()}")
    cells = nbformat.reads(text, as_version=4).cells
    before = new_code_cell(f"{MOCK_COLAB}import ipywidgets, matplotlib, numpy, pandas")
    after = new_code_cell(
        "_play = ipywidgets.Play(_playing=True)\n"
        "_play.playing = False\n"
        "assert not _play._playing and not _colab.mock_calls"
    )
    versions = check_notebook([before, *cells, after], python, tmp_path)
    installed = {f"{name.replace('_', '-')}=={version}" for name, version in versions.items()}
    assert installed >= set(present)
    assert versions.keys() >= set(PROJECT["optional-dependencies"]["notebooks"])


def test_on_colab_a_missing_or_wrong_source_is_explained(python, tmp_path):
    binder.run(*UV, "pip", "install", "--python", python, "ipykernel")
    nowhere = f"git+{(tmp_path / 'nowhere').as_uri()}"
    for source, message in [("", "does not know where"), (nowhere, "pip could not install")]:
        with pytest.raises(CellExecutionError) as failure:
            run([new_code_cell(MOCK_COLAB), notebooks.colab_cell(source)], python, tmp_path)
        assert message in failure.value.evalue
