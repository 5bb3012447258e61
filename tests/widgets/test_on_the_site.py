"""Each control of the kit on a built page, by mouse, touch and keyboard."""

from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.sample_book import SampleBook
from tests.widgets.kit_page import AWKWARD, TEXT, TYPED
from tools import axe, reader

pytestmark = pytest.mark.xdist_group("kit on the site")
SHORT = {"width": 1280, "height": 300}  # so that the page must scroll


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    book = SampleBook(tmp_path_factory.mktemp("kit"), {"part/kit": TEXT})
    book.make("book")
    return book.site / "book/part/kit.html"


@pytest.fixture
def explorer(visit, path):
    return next(reader.explorers(visit(path)))


def shows(explorer, text):
    expect(explorer.get_by_role("status")).to_contain_text(text)


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def ring(explorer):
    return explorer.locator(".ml-panel").nth(1).locator("circle")


def test_text_stays_text(explorer):
    explorer.get_by_role("button", name=AWKWARD).click()
    shows(explorer, f"3 True (100, 2) {AWKWARD}")
    expect(explorer.get_by_role("combobox", name=AWKWARD)).to_contain_text(AWKWARD)
    expect(explorer.get_by_role("img", name=AWKWARD)).to_be_visible()
    expect(explorer.locator("figcaption")).to_contain_text(AWKWARD)
    expect(explorer.locator("figcaption .katex")).to_have_count(1)
    check = explorer.page.locator(".quick-check").first
    check.get_by_label(AWKWARD).check()
    expect(check.get_by_role("status")).to_have_text(
        f"Not quite. Not {AWKWARD}", use_inner_text=True
    )
    expect(explorer.page.locator("article img")).to_have_count(0)


def test_the_keyboard_reaches_every_control(explorer):
    explorer.locator(".ml-handle").focus()
    for keys, text in [
        ("ArrowUp ArrowLeft ArrowLeft", "0 False (1, 2) plain"),
        ("Tab ArrowRight ArrowRight", "2 False"),
        ("Tab Enter", "1 False"),
        ("Tab Tab Space", "2 False"),
        ("Tab ArrowDown", AWKWARD),
        ("Tab Space", "2 True"),
        ("Tab End Tab Home", "(100, −2)"),
        ("Tab Enter", "3 True (100, 2)"),
        ("Tab Enter", "0 False (10, 0) plain"),
    ]:
        for key in keys.split():
            explorer.page.keyboard.press(key)
        shows(explorer, text)
    expect(explorer.get_by_role("slider", name="x")).to_have_attribute("aria-valuetext", "10")


def test_play_runs_to_the_end_restarts_and_pauses(explorer):
    explorer.page.clock.install()
    explorer.page.clock.pause_at(10**10)
    play = explorer.get_by_role("button", name="Step: play")
    play.dispatch_event("click")
    explorer.page.clock.run_for(5000)
    shows(explorer, "3 False")
    expect(play).to_have_attribute("aria-pressed", "false")
    play.dispatch_event("click")
    explorer.page.clock.run_for(400)
    play.dispatch_event("click")
    explorer.page.clock.run_for(5000)
    shows(explorer, "1 False")


def test_with_reduced_motion_nothing_moves_by_itself(visit, path):
    page = visit(path, reduced_motion="reduce")
    explorer = next(reader.explorers(page))
    expect(page.locator("html")).to_have_css("scroll-behavior", "auto")
    page.clock.install()
    page.clock.pause_at(10**10)
    play = explorer.get_by_role("button", name="Step: play")
    for end, text in [("last", "3 False"), ("first", "0 False")]:
        play.dispatch_event("click")
        shows(explorer, text)
        expect(explorer.locator(".ml-note")).to_contain_text(f"straight to the {end} step")
        page.clock.run_for(5000)
        shows(explorer, text)

    page.emulate_media(reduced_motion="no-preference")
    play.dispatch_event("click")
    expect(play).to_have_attribute("aria-pressed", "true")
    page.emulate_media(reduced_motion="reduce")
    expect(play).to_have_attribute("aria-pressed", "false")


def pasted(page):
    page.evaluate("document.body.append(window.box = document.createElement('textarea'))")
    page.evaluate("box.focus()")
    page.keyboard.press("ControlOrMeta+v")
    return page.evaluate("box.value")


@pytest.mark.parametrize("clipboard", ["working", "missing", "refusing"])
def test_a_copied_link_opens_the_same_state(visit, path, clipboard):
    page = visit(path, permissions=["clipboard-write"], viewport=SHORT)
    explorer = next(reader.explorers(page))
    if clipboard == "missing":
        page.evaluate("delete Navigator.prototype.clipboard")
    if clipboard == "refusing":
        page.evaluate("() => { navigator.clipboard.writeText = () => Promise.reject() }")
    explorer.get_by_role("button", name=AWKWARD).click()
    explorer.get_by_role("button", name="Copy link").click()
    expect(explorer.locator(".ml-note")).to_contain_text("Link copied")
    link = pasted(page)
    settings = {"step": "3", "kind": AWKWARD, "on": "on", "at.x": "100", "at.y": "2"}
    assert link == f"{path.as_uri()}#figure-everything?{urlencode(settings)}"
    page.goto("about:blank")
    page.goto(link)
    shows(explorer, f"3 True (100, 2) {AWKWARD}")
    assert 0 <= explorer.bounding_box()["y"] < 100


def test_a_link_that_cannot_be_copied_is_shown(explorer):
    explorer.page.evaluate("delete Navigator.prototype.clipboard")
    explorer.page.evaluate("() => { document.execCommand = () => false }")
    explorer.get_by_role("button", name="Copy link").click()
    box = explorer.get_by_role("textbox", name="Link to this state")
    expect(box).to_be_focused()
    assert "#figure-everything?step=0&" in box.input_value()
    assert axe.violations(explorer.page) == []


def test_a_new_hash_sets_the_state_and_sliders_leave_the_history_alone(visit, path):
    page = visit(path, viewport=SHORT)
    explorer = next(reader.explorers(page))
    page.evaluate("scrollTo({ top: 1e5, behavior: 'instant' })")
    page.evaluate("location.hash = 'figure-everything?step=2&at.x=80'")  # from another grid
    shows(explorer, "2 False (100, 0) plain")
    assert 0 <= explorer.bounding_box()["y"] < 100
    entries = page.evaluate("history.length")
    for position in (0, 1, 3):
        reader.dials(explorer)[0].move(position)
    assert page.evaluate("history.length") == entries
    assert page.url.endswith("#figure-everything")  # no longer the state that it named


def test_a_malformed_link_gives_the_default(explorer, path):
    page = explorer.page
    faults = ["step=4", "step=-1", "step=", "step=two", "step=NaN", "at.x=Infinity", "on=maybe"]
    faults += ["kind=broken", "at=1", "nosuch=1", "__proto__=1", "%", "%E0%A4=%", "']["]
    faults += [f"kind={AWKWARD}<img src=x>", "step=" + "9" * 5000]
    for fault in faults:
        explorer.get_by_role("button", name=AWKWARD).dispatch_event("click")
        page.evaluate("hash => location.hash = hash", f"figure-everything?on=on&{fault}")
        shows(explorer, "0 False (10, 0) plain")
        expect(explorer.locator(".ml-note")).to_contain_text("do not fit")
    for junk in ["figure-nosuch?step=1", "figure-everything&%", "figure-?=", "%", "<img src=x>"]:
        page.goto("about:blank")
        page.goto(f"{path.as_uri()}#{junk}")
        shows(next(reader.explorers(page)), "0 False (10, 0) plain")
    expect(page.locator("article img")).to_have_count(0)


def test_the_point_follows_the_mouse(explorer):
    mouse, (x, y) = explorer.page.mouse, centre(ring(explorer))
    mouse.move(x, y)
    mouse.down()
    mouse.move(x + 400, y - 70, steps=4)  # past the edge of the panel
    mouse.up()
    shows(explorer, "(100, 2)")
    handle = centre(explorer.locator(".ml-handle"))
    assert handle == pytest.approx(centre(ring(explorer)), abs=1)
    mouse.move(x - 100, y + 70)
    shows(explorer, "(100, 2)")
    mouse.click(x - 100, y + 70)
    shows(explorer, "(1, −2)")


def test_the_point_follows_a_finger_without_scrolling(visit, path):
    page = visit(path, viewport=reader.PHONE, has_touch=True, is_mobile=True)
    explorer = next(reader.explorers(page))
    (x, y), scrolled = centre(ring(explorer)), page.evaluate("scrollY")
    screen = page.context.new_cdp_session(page)
    for kind, part in [("touchStart", 0), ("touchMove", 0.5), ("touchMove", 1), ("touchEnd", 1)]:
        finger = {"x": x - 100 * part, "y": y - 65 * part}
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [finger]})
    shows(explorer, "(1, 2)")
    assert page.evaluate("scrollY") == scrolled
    first, second = (panel.bounding_box() for panel in explorer.locator(".ml-panel").all())
    assert second["y"] >= first["y"] + first["height"] - 1


@pytest.mark.parametrize(
    ("scheme", "ink"), [("light", "rgb(34, 39, 46)"), ("dark", "rgb(221, 226, 232)")]
)
def test_ink_follows_the_theme(visit, path, scheme, ink):
    explorer = next(reader.explorers(visit(path, color_scheme=scheme)))
    expect(explorer.locator("path[style*='stroke:var(--ml-ink']")).to_have_css("stroke", ink)
    for surround in explorer.page.locator(".text_html").all():  # the theme would light these up
        expect(surround).to_have_css("background-color", "rgba(0, 0, 0, 0)")


def test_print_and_no_script_show_the_still_without_dead_controls(visit, path):
    printed = visit(path)
    printed.emulate_media(media="print")
    for page in (printed, visit(path, java_script_enabled=False)):
        expect(page.get_by_role("img", name=AWKWARD)).to_be_visible()
        expect(page.locator(".ml-controls")).to_be_hidden()


def test_typed_answers_are_marked(visit, path):
    check = visit(path).locator(".quick-check").last
    for typed, reply in TYPED.items():
        check.get_by_role("textbox").fill(typed)
        check.get_by_role("button").click()
        assert check.get_by_role("status").inner_text().startswith(reply), typed


def test_source_shows_and_solutions_fold(visit, path):
    article = visit(path).locator("article")
    expect(article).to_contain_text("def palette(count: int)", use_inner_text=True)
    assert "idden" not in article.inner_text()
    article.locator(".solution > summary").click()
    expect(article.locator(".solution")).to_contain_text("hidden result", use_inner_text=True)
