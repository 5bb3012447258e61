"""The Sphinx extension that turns `book/` into the site, and the generator of `notebooks/`."""

import sys
from typing import Any

from sphinx.application import Sphinx

# jsonschema would spend over a second building this grammar of addresses, which no notebook needs.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]

_MODULES = (
    "outputs",
    "maths",
    "folding",
    "buttons",
    "preview",
    "theme",
    "guide",
    "staleness",
    "offer",
)


def setup(app: Sphinx) -> dict[str, Any]:
    for name in _MODULES:
        app.setup_extension(f"{__name__}.{name}")
    # None of these gathers anything across pages, so pages may be built in parallel.
    for name, extension in app.extensions.items():
        if name.startswith((__name__, "sphinx_multitoc_numbering")):
            extension.parallel_read_safe = extension.parallel_write_safe = True
    app.connect("write-started", _use_every_core)
    return {"parallel_read_safe": True}


def _use_every_core(app: Sphinx, _: object) -> None:
    app.parallel += app.parallel > 1  # Sphinx keeps one back for a process that mostly waits
