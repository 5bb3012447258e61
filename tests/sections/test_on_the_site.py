"""Every section, in Chromium, from file://."""

import hashlib

from playwright.sync_api import expect

from tools import reader


def picture(explorer):
    return hashlib.sha1(reader.screenshot(explorer.locator(".ml-panels"))).hexdigest()


def test_the_explorers_and_quick_checks_work(visit, site, slug):
    page = visit(site / f"book/{slug}.html")
    every_control_changes_the_picture_and_nothing_jumps(page)
    each_choice_of_a_quick_check_is_explained(page)


def every_control_changes_the_picture_and_nothing_jumps(page):
    assert page.locator(".explorer").count() >= 2
    for explorer in reader.explorers(page):
        name, height = explorer.get_attribute("data-name"), explorer.bounding_box()["height"]
        default = picture(explorer)
        assert picture(explorer) == default, "a picture must hold still for a change to count"
        for dial in reader.dials(explorer):
            start, seen = dial.position(), {default}
            others = set(dial.telling_positions()) - {start}
            for position in others:
                dial.move(position)
                seen.add(picture(explorer))
                assert abs(explorer.bounding_box()["height"] - height) < 0.5, f"{name} jumps"
            wanted = 2 if dial.kind == "range" else dial.size
            assert len(seen) >= wanted, f"{name}: {dial.label} leaves the picture as it was"
            dial.move(start)

        *presets, reset = explorer.locator(".ml-presets button").all()
        assert presets, f"{name} has no preset"
        shown = set()
        for preset in presets:
            preset.click()
            shown.add(picture(explorer))
            expect(preset).to_have_attribute("aria-pressed", "true")
        assert len(shown) == len(presets), f"{name}: two presets show the same picture"
        reset.click()
        assert explorer.locator("input, select").evaluate_all(
            "fields => fields.every(f => f.options ? f.selectedOptions[0].defaultSelected"
            " : f.value == (f.defaultValue || 'on') && f.checked == f.defaultChecked)"
        )


def test_maths_is_typeset_and_answers_start_hidden(visit, site, slug):
    page = visit(site / f"book/{slug}.html", java_script_enabled=False)
    maths = page.locator("article .math").count()
    assert maths > 0
    assert page.locator("article .math .katex").count() == maths
    text = page.locator("article").inner_text()
    assert not [raw for raw in ("\\(", "$$", ":::", "{eq}", "{cite:") if raw in text]
    assert page.locator(".exercise").count() >= 3
    assert page.locator(".exercise details.solution").count() == page.locator(".exercise").count()
    assert page.locator("details[open]:is(.fold)").count() == 0
    for figure in page.locator(".ml-figure").all():  # a still, as there is no script
        expect(figure.locator("[role=img][aria-label]")).to_be_visible()


def each_choice_of_a_quick_check_is_explained(page):
    checks = page.locator(".quick-check").all()
    assert checks
    for check in checks:
        replies = check.locator(".ml-replies")
        assert replies.inner_text() == ""
        seen = []
        for choice in check.get_by_role("radio").all():
            choice.check()
            seen.append(replies.inner_text())
        for reply in [] if seen else replies.locator("[data-low]").all()[:-1]:
            middle = sum(float(reply.get_attribute(f"data-{end}")) for end in ("low", "high")) / 2
            check.get_by_role("textbox").fill(str(middle))
            check.get_by_role("textbox").press("Enter")
            seen.append(replies.inner_text())
        assert len(set(seen)) == len(seen) >= 2
        assert sum(reply.startswith("Right.") for reply in seen) == 1
