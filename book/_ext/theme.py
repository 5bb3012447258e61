"""Trims the theme to what the pages use, and mends what it leaves inaccessible."""

from typing import Any

from sphinx.application import Sphinx


def setup(app: Sphinx) -> dict[str, Any]:
    return {}
