"""Gives each section buttons that download its notebook, or open it on a hub or on Colab."""

import re
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from sphinx.application import Sphinx
from sphinx.config import Config

from book._ext import notebooks, pages
from book._ext.repository import github_repository

PUBLIC_BINDER = "https://mybinder.org"
# Colab opens only what is on GitHub, so the workflow pushes the site's notebooks to this branch.
COLAB_BRANCH = "generated-notebooks"
SERVICES = {"jupyterhub_url": "JupyterHub", "binderhub_url": "Binder", "colab_url": "Colab"}
_LOGOS = {"JupyterHub": "jupyterhub.svg", "Binder": "binder.svg", "Colab": "colab.png"}
_ADDRESS = re.compile(r"https?://\w[\w.-]*(:\d+)?(/[\w.~%-]+)*/?")
_INSIDE_A_HUB = re.compile(r"(?<=[^/])/(hub(/(home|login|spawn))?/?$|user/.*|v2/.*)")


def services(settings: object) -> dict[str, str]:
    """The address of each service that gets a button, from `launch_buttons` in _config.yml."""
    if not isinstance(settings, dict):
        raise _bad_setting(f" must hold settings such as binderhub_url, not {settings!r}")
    for key, value in settings.items():
        # Jupyter Book adds its own defaults, all of them empty but for notebook_interface.
        if value and key not in (*SERVICES, "notebook_interface"):
            raise _bad_setting(f" has no setting {key!r}; use one of {', '.join(SERVICES)}")
    chosen = {
        name: _address(key, settings[key]) for key, name in SERVICES.items() if settings.get(key)
    }
    if "JupyterHub" in chosen and chosen.get("Binder") == PUBLIC_BINDER:
        del chosen["Binder"]
    return chosen


def _address(key: str, value: object) -> str:
    if not isinstance(value, str) or not _ADDRESS.fullmatch(value):
        raise _bad_setting(f'.{key} must be like https://hub.example.edu, or "", not {value!r}')
    if inside := _INSIDE_A_HUB.search(value):
        raise _bad_setting(f".{key} must be the hub's own address; leave out {inside[0]!r}")
    return value.rstrip("/")


def _bad_setting(problem: str) -> pages.BookError:
    return pages.BookError(f"_config.yml: launch_buttons{problem}")


def launch_link(service: str, address: str, repository: str, path: str) -> str:
    """Binder's HEAD, and naming no branch to nbgitpuller, both mean the default branch."""
    if service == "Binder":
        return f"{address}/v2/gh/{repository}/HEAD?urlpath=lab/tree/{path}"
    if service == "Colab":
        return f"{address}/github/{repository}/blob/{COLAB_BRANCH}/{path}"
    clone = repository.partition("/")[2]
    query = {"repo": f"https://github.com/{repository}", "urlpath": f"lab/tree/{clone}/{path}"}
    return f"{address}/hub/user-redirect/git-pull?{urlencode(query)}"


def _configure(app: Sphinx, config: Config) -> None:
    name = github_repository(pages.ROOT)
    options = config.html_theme_options
    options["repository_url"] = f"https://github.com/{name}" if name else ""
    options["use_repository_button"] = bool(name)
    chosen = services(options.get("launch_buttons") or {})
    options["launch_buttons"] = {}  # the theme's own would open the Markdown source
    config["launch_services"] = chosen if name else {}
    if not name and ("JupyterHub" in chosen or chosen.get("Binder") not in (None, PUBLIC_BINDER)):
        print("No launch buttons: your hub needs a GitHub remote, or GITHUB_REPOSITORY=owner/name")


def _add(app: Sphinx, pagename: str, _: str, context: dict[str, Any], doctree: object) -> None:
    slug = pages.slug_of(pagename)
    if app.config.preview_page not in ("", slug) or slug not in pages.sections():
        return
    # Made afresh, so that a reader's own edits in notebooks/ are never published.
    path = f"notebooks/{slug}.ipynb"
    Path(app.outdir, path).parent.mkdir(parents=True, exist_ok=True)
    Path(app.outdir, path).write_text(notebooks.generate(slug), "utf-8")
    download = {
        "type": "link",
        "url": context["pathto"](path, 1),
        "icon": "fas fa-download",
        "tooltip": "Download this section as a notebook",
        "label": "download-notebook-button",
    }
    repository = app.config.html_theme_options["repository_url"].removeprefix("https://github.com/")
    links = [
        {
            "type": "link",
            "url": launch_link(service, address, repository, path),
            "icon": f"_static/images/logo_{_LOGOS[service]}",
            "text": service,
            "tooltip": f"Open this section's notebook on {service}",
        }
        for service, address in app.config.launch_services.items()
    ]
    launch = {
        "type": "group",
        "buttons": links,
        "icon": "fas fa-rocket",
        "tooltip": "Run this section",
        "label": "launch-buttons",
    }
    context["header_buttons"][:0] = [launch, download] if links else [download]


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_config_value("launch_services", {}, "html")
    app.connect("config-inited", _configure, priority=400)
    app.connect("html-page-context", _add, priority=900)
    return {}
