"""The Sphinx extension that turns `book/` into the site, and the generator of `notebooks/`."""

from typing import Any

from sphinx.application import Sphinx


def setup(app: Sphinx) -> dict[str, Any]:
    for name in ("outputs", "maths", "folding", "buttons", "preview", "theme"):
        app.setup_extension(f"{__name__}.{name}")
    return {}
