"""Which pages a build must read again and write again, beyond those that Sphinx knows of."""

from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from book._ext import guide, pages
from book._ext.fingerprint import digest, digest_files, fingerprint
from book._ext.preview import built_slugs


def _to_read(app: Sphinx, env: BuildEnvironment, *_: object) -> list[str]:
    """The pages whose outputs or generated text have changed."""
    keys = {
        f"book/{slug}": (
            fingerprint(pages.code_of(slug)),
            "" if app.config.preview_page else guide.key_of(slug),
        )
        for slug in built_slugs(app)
    }
    before = vars(env).get("page_keys", {})
    vars(env)["page_keys"] = keys
    # Sphinx saves a page as it reads it but the environment only at the end, so after a failed
    # build the two may disagree. A page newer than the environment is read again.
    saved = Path(app.doctreedir, "environment.pickle")
    trees = {name: Path(app.doctreedir, f"{name}.doctree") for name in keys}
    ahead = {
        name
        for name, tree in trees.items()
        if saved.exists() and tree.exists() and tree.stat().st_mtime > saved.stat().st_mtime
    }
    return [name for name, key in keys.items() if before.get(name) != key or name in ahead]


def _to_write(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """Every page, if anything that pages share has changed. Links are checked on writing."""
    citations = env.domaindata["cite"]["citation_refs"]
    shared = digest(
        *(_outline(env, name) for name in sorted(env.found_docs)),
        *sorted({target.key for citation in citations for target in citation.targets}),
        digest_files([*pages.BOOK.glob("_static/**/*"), *pages.BOOK.glob("*/*.bib")]),
        digest_files([pages.ROOT / "_toc.yml", pages.ROOT / "mlnotes/widgets/widgets.css"]),
    )
    before, vars(env)["shared_key"] = vars(env).get("shared_key"), shared
    return [] if shared == before else list(env.found_docs)


def _outline(env: BuildEnvironment, name: str) -> str:
    headings = env.metadata[name].get("myst_slugs", {})  # anchor: (line, id, title)
    return repr([name, [(anchor, *heading[1:]) for anchor, heading in headings.items()]])


def _remove_old_pages(app: Sphinx, error: Exception | None) -> None:
    wanted = {Path(app.outdir, f"{name}.html") for name in app.env.found_docs}
    for leftover in set() if error else set(Path(app.outdir).glob("book/**/*.html")) - wanted:
        leftover.unlink()


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_config_value("extension_digest", "", "env")
    app.config.extension_digest = digest_files(Path(__file__).parent.rglob("*"))
    app.connect("env-get-outdated", _to_read)
    app.connect("env-updated", _to_write)
    app.connect("build-finished", _remove_old_pages)
    return {}
