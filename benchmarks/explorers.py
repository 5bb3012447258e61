"""Key press to paint for every explorer: on the site, in JupyterLab, and with stock `interact`."""

import sys
import tempfile
from pathlib import Path
from statistics import median

import nbformat
from playwright.sync_api import Browser, Locator

from book._ext import notebooks, pages
from book._ext.build import build, site_folder
from tools import chromium, jupyterlab, reader

PRESSES = 6  # about so many for each explorer, and at least two for each control
REST = 100  # ms between presses
MENU_STEPS = {"ArrowUp": -1, "ArrowDown": 1}
Moves = list[list[str]]  # the keys to press on each control

# Resolves with the time from the next key press to the first frame that shows a new picture.
ARM = """(box, pictures) => { window.painted = new Promise((resolve) => {
    let pressed;
    for (const kind of ["keydown", "input"])
        addEventListener(kind, (e) => (pressed ??= e.timeStamp), { once: true, capture: true });
    const before = new Set(box.querySelectorAll(pictures));
    const watcher = new MutationObserver(async (changes) => {
        const image = [...box.querySelectorAll(pictures)].find((each) => !before.has(each));
        if (!image && !changes.some((change) => change.target.closest(".ml-panel > svg"))) return;
        watcher.disconnect();
        await image?.decode?.();
        requestAnimationFrame(() => {
            const afterFrame = new MessageChannel();
            afterFrame.port1.onmessage = () => resolve(performance.now() - pressed);
            afterFrame.port2.postMessage(0);
        });
    });
    watcher.observe(box, { childList: true, subtree: true });
    setTimeout(() => resolve(null), 3000);
}) }"""
STOCK_CELL = """
from benchmarks.stock import show_with_interact
for name in {names!r}:
    show_with_interact(globals()[name])
"""


def keys_for(dial: reader.Dial, trips: int) -> list[str]:
    """So many steps out from the default, and as many back."""
    if dial.kind == "checkbox":
        return ["Space"] * 2 * trips
    less, more = ("ArrowLeft", "ArrowRight") if dial.kind == "range" else ("ArrowUp", "ArrowDown")
    below, above = dial.position(), dial.size - 1 - dial.position()
    out, back = (less, more) if below >= above else (more, less)
    reach = min(trips, max(below, above))
    return ([out] * reach + [back] * reach) * (trips // reach)


def time_presses(box: Locator, fields: list[Locator], moves: Moves) -> float:
    """The median in milliseconds, leaving out any press that does not change the picture."""
    times = []
    box.scroll_into_view_if_needed()
    for field, keys in zip(fields, moves, strict=True):
        field.focus()
        for key in keys:
            box.page.wait_for_timeout(REST)
            box.evaluate(ARM, "img, .ml-panel")
            if key in MENU_STEPS:  # JupyterLab keeps these keys for moving between cells
                field.select_option(index=field.evaluate("f => f.selectedIndex") + MENU_STEPS[key])
            else:
                box.page.keyboard.press(key)
            times.append(box.page.evaluate("painted"))
    return median(time for time in times if time is not None)


def time_section(
    browser: Browser, server: jupyterlab.Server, folder: Path, slug: str
) -> dict[str, list[float]]:
    moves: dict[str, Moves] = {}
    times: dict[str, list[float]] = {}
    with chromium.tab(browser) as (page, _):
        page.goto((site_folder() / f"book/{slug}.html").as_uri())
        for explorer in reader.explorers(page):
            name, dials = str(explorer.get_attribute("data-name")), reader.dials(explorer)
            moves[name] = [
                keys_for(dial, max(1, round(PRESSES / 2 / len(dials)))) for dial in dials
            ]
            times[name] = [time_presses(explorer, [dial.field for dial in dials], moves[name])]

    notebook = nbformat.reads(notebooks.generate(slug), as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(STOCK_CELL.format(names=list(moves))))
    name = f"{slug.replace('/', '-')}.ipynb"
    nbformat.write(notebook, folder / name)
    with chromium.tab(browser, server.address) as (page, _):
        shown = jupyterlab.open_notebook(page, server, name)
        jupyterlab.run_all(page)
        for selector in (".explorer", ".widget-interact"):
            for index, name in enumerate(moves):
                box = shown.locator(selector).nth(index)
                box.scroll_into_view_if_needed()
                times[name].append(time_presses(box, jupyterlab.fields(box), moves[name]))
        page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
    return times


def compare_explorers(prefix: str) -> None:
    """Time the sections whose slugs start with `prefix`."""
    slugs = [slug for slug in pages.sections() if slug.startswith(prefix)]
    if not slugs:
        sys.exit(f"No section starts with {prefix!r}.")
    if not build():
        sys.exit(1)
    print(
        "\n| Key press to paint | Site, ms | JupyterLab, ms | `interact`, ms | Site | JupyterLab |"
    )
    print("|---|--:|--:|--:|--:|--:|")
    gains = []
    with (
        tempfile.TemporaryDirectory() as folder,
        jupyterlab.serve(Path(folder)) as server,
        chromium.launch() as browser,
    ):
        for slug in slugs:
            for name, (site, live, stock) in time_section(
                browser, server, Path(folder), slug
            ).items():
                gains.append((stock / site, stock / live))
                times = f"{site:.1f} | {live:.0f} | {stock:.0f}"
                print(f"| {slug}: {name} | {times} | {_gains(*gains[-1])} |", flush=True)
    columns = list(zip(*gains, strict=True))
    print(f"| Median | | | | {_gains(*map(median, columns))} |")
    print(f"| Worst | | | | {_gains(*map(min, columns))} |")


def _gains(site: float, live: float) -> str:
    return f"{site:.1f}x | {live:.1f}x"
