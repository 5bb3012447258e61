"""The launch buttons follow the repository and the settings."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest
import yaml
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from book._ext import buttons, pages
from tests.sample_book import SampleBook, cell
from tools import axe

pytestmark = pytest.mark.xdist_group("buttons")
REPOSITORY = "some-class/the.notes"
NOTEBOOK = "notebooks/part/one.ipynb"
COLAB = f"https://colab.research.google.com/github/{REPOSITORY}/blob/generated-notebooks/{NOTEBOOK}"
DEFAULTS = {
    "binderhub_url": "https://mybinder.org",
    "colab_url": "https://colab.research.google.com",
}


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    return SampleBook(tmp_path_factory.mktemp("buttons"), {"part/one": "# One\n" + cell("1 + 1")})


def configure(book, **settings):
    """Start from the book's own defaults, whatever hub the owner of this copy has chosen."""
    config = yaml.safe_load((pages.ROOT / "_config.yml").read_text())
    book.write("_config.yml", yaml.dump(config | {"launch_buttons": DEFAULTS | settings}))


def launch_links(book, slug):
    links = BeautifulSoup(book.html(slug), "html.parser").select(".dropdown-launch-buttons a")
    return {link.text.strip(): link["href"] for link in links}


def test_buttons_and_downloads_follow_the_repository(book, visit):
    configure(book)
    book.make("book", "notebooks", GITHUB_REPOSITORY=REPOSITORY)
    assert launch_links(book, "part/one") == {
        "Binder": f"https://mybinder.org/v2/gh/{REPOSITORY}/HEAD?urlpath=lab/tree/{NOTEBOOK}",
        "Colab": COLAB,
    }
    assert launch_links(book, "notation") == launch_links(book, "index") == {}
    assert f'href="../../{NOTEBOOK}"' in book.html("part/one")
    assert "_set_up_colab" not in book.html("part/one")
    assert f"git+https://github.com/{REPOSITORY}" in (book.site / NOTEBOOK).read_text()
    assert REPOSITORY not in (book.root / NOTEBOOK).read_text()

    page = visit(book.site / "book/part/one.html", reduced_motion="reduce")
    page.get_by_role("button", name="Run this section").click()
    for service in ("Binder", "Colab"):
        expect(page.get_by_role("link", name=service)).to_be_visible()
    # The book's own check sees these buttons only where it is built with a repository.
    assert axe.violations(page, within=".article-header-buttons") == []


def test_one_setting_points_the_buttons_at_a_jupyterhub(book):
    configure(book, jupyterhub_url="https://example.edu/jupyter/")
    book.make("book", GITHUB_REPOSITORY=REPOSITORY)
    links = launch_links(book, "part/one")
    assert list(links) == ["JupyterHub", "Colab"]
    assert links["JupyterHub"].startswith("https://example.edu/jupyter/hub/user-redirect/git-pull?")
    assert parse_qs(urlsplit(links["JupyterHub"]).query) == {
        "repo": [f"https://github.com/{REPOSITORY}"],
        "urlpath": [f"lab/tree/the.notes/{NOTEBOOK}"],
    }


def test_without_a_repository_there_is_only_the_download(book):
    configure(book, binderhub_url="https://binder.example.edu")
    assert "No launch buttons" in book.make("book")
    assert launch_links(book, "part/one") == {}
    assert "github.com" not in book.html("part/one")
    assert f'href="../../{NOTEBOOK}"' in book.html("part/one")
    assert REPOSITORY not in (book.site / NOTEBOOK).read_text()


def test_a_bad_setting_stops_the_build(book):
    configure(book, jupyterhub_url="hub.example.edu")
    assert "launch_buttons.jupyterhub_url must be like" in book.make("book", succeeds=False)


@pytest.mark.parametrize(
    "address", ["https://binder.example.edu", "http://hub:8000/services/binder", "https://hub"]
)
def test_a_class_binderhub_takes_the_place_of_the_public_one(address):
    chosen = buttons.services(DEFAULTS | {"binderhub_url": f"{address}/", "colab_url": ""})
    assert chosen == {"Binder": address}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("https://hub.example.edu", "must hold settings"),
        ({"jupyterhub": "https://hub.example.edu"}, "no setting 'jupyterhub'"),
        ({"binderhub_url": True}, "binderhub_url must be like"),
        ({"binderhub_url": "https://"}, "must be like"),
        ({"binderhub_url": "ftp://example.edu"}, "must be like"),
        ({"jupyterhub_url": "https://example.edu/a hub"}, "must be like"),
        ({"jupyterhub_url": "https://example.edu/?next=lab"}, "must be like"),
        ({"jupyterhub_url": "https://name:password@example.edu"}, "must be like"),
        ({"jupyterhub_url": "https://example.edu/hub/home"}, "leave out '/hub/home'"),
        ({"jupyterhub_url": "https://example.edu/user/me/lab"}, "leave out '/user/me/lab'"),
        ({"binderhub_url": "https://example.edu/v2/gh/a/b/main"}, "leave out '/v2/gh/a/b/main'"),
    ],
)
def test_a_bad_setting_is_named(settings, message):
    with pytest.raises(pages.BookError, match=f"^_config.yml: .*{re.escape(message)}"):
        buttons.services(settings)
