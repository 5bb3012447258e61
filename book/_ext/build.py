"""`make book`, or with a slug `make page`: build the site, stopping at the first warning."""

import fcntl
import sys
from pathlib import Path
from typing import Any

import yaml
from jupyter_book.sphinx import build_sphinx

from book._ext import pages
from book._ext.execution import job_count
from book._ext.fingerprint import digest
from book._ext.preview import linked_pages


def site_folder(slug: str = "") -> Path:
    return (pages.BUILD / "pages" / slug if slug else pages.BUILD) / "html"


def build(slug: str = "") -> bool:
    site = site_folder(slug)
    site.mkdir(parents=True, exist_ok=True)
    with (site.parent / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # a second build of the same site waits its turn
        settings = _one_page(slug) if slug else {"external_toc_path": "_toc.yml"}
        receipt = site.parent / "receipt"
        is_whole = receipt.exists() and receipt.read_text() == _receipt(site)
        receipt.unlink(missing_ok=True)
        result = build_sphinx(
            pages.ROOT,
            site,
            noconfig=True,
            path_config=pages.ROOT / "_config.yml",
            confoverrides=settings | {"latex_individualpages": False},
            force_all=not is_whole,  # a failed build's faults must be met again
            jobs=1 if slug else job_count(),
            warningiserror=True,
            quiet=True,
        )
        if result == 0:
            receipt.write_text(_receipt(site))
    if result == 0:
        print(f"Open {(site / (f'book/{slug}.html' if slug else 'index.html')).as_uri()}")
    return result == 0


def _receipt(site: Path) -> str:
    """What a finished build left, so that the next can tell whether it may build on it."""
    made = [*site.rglob("*.html"), *site.rglob("*.ipynb"), *site.glob("searchindex.js")]
    return digest(*sorted(f"{path} {path.stat().st_size}" for path in made))


def _one_page(slug: str) -> dict[str, Any]:
    slugs = sorted({slug, "references", *linked_pages(slug)} - {"index"})
    chapters = [{"file": f"book/{each}"} for each in slugs]
    contents = site_folder(slug).parent / "_toc.yml"
    contents.write_text(
        yaml.dump({"format": "jb-book", "root": "book/index", "chapters": chapters})
    )
    return {
        "external_toc_path": str(contents),
        "include_patterns": [f"book/{each}.md" for each in ["index", *slugs]],
        "preview_page": slug,
    }


def slug_argument(text: str) -> str:
    """The slug in `latent/em` or `book/latent/em.md`, or an exit that lists the choices."""
    slug = pages.slug_of(text).removesuffix(".md")
    slugs = (f"{path.parent.name}/{path.stem}" for path in pages.BOOK.glob("*/*.md"))
    written = sorted(filter(pages.is_section, slugs))
    if slug not in written:
        sys.exit(f"There is no section {text!r}. Set P to one of: {', '.join(written)}")
    return slug


if __name__ == "__main__":
    sys.exit(not build(*map(slug_argument, sys.argv[1:])))
