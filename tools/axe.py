"""Checking a page for accessibility with axe-core, all of whose default rules apply."""

from functools import cache

from playwright.sync_api import Page

from tools import npm

VERSION = "4.14.1"
COLOUR_RULES = ["color-contrast", "link-in-text-block"]

_RUN = """async ([within, rules]) => {
    // Preloading fetches style sheets and audio, which file:// forbids.
    const options = { preload: false, resultTypes: ["violations"], runOnly: rules ?? undefined };
    const { violations } = await axe.run(within ?? document, options);
    return violations
        .filter(({ impact }) => ["serious", "critical"].includes(impact))
        .flatMap(({ id, nodes }) => nodes.map((n) => `${id}: ${n.target}: ${n.failureSummary}`));
}"""


@cache
def _source() -> str:
    return (npm.package("axe-core", VERSION) / "axe.min.js").read_text("utf-8")


def violations(page: Page, rules: list[str] | None = None, within: str | None = None) -> list[str]:
    """The serious and critical ones, by all rules or some, in the page or under a selector."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(f"() => {{ {_source()}\n }}")
    return page.evaluate(_RUN, [within, rules])
