"""The menu, the picker, real clicks and the keyboard, in Chromium and in Firefox."""

import re
import subprocess
from itertools import combinations

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from pages import opened, until, visit
from skimage.color import deltaE_cie76, rgb2lab

from roughdx.report.colours import INK, PALETTE, QUIET


@pytest.fixture(params=["browser", "firefox"])
def either(request):
    return request.getfixturevalue(request.param)


def dots(page, label):
    """Bring a chart into view, and return each dot's id and place, the topmost last."""
    box = f"""document.querySelector('.study:not([hidden]) [data-chart][aria-label="{label}"]')"""
    page.evaluate(f"() => {box}.scrollIntoView({{ block: 'center' }})")
    until(page, f"{box}.querySelector('[data-mark]')")
    return page.evaluate(f"""async () => {{
        await new Promise((resolve) => setTimeout(resolve, 300)); // Its neighbours are drawn too.
        return [...{box}.querySelectorAll(".mark-symbol [data-mark]")].map((dot) => {{
            const {{ x, y, width, height }} = dot.getBoundingClientRect();
            return [dot.dataset.mark, x + width / 2, y + height / 2];
        }});
    }}""")


def pick(page, *titles):
    """By the keyboard."""
    picker = "document.querySelector('.study:not([hidden]) .picker')"
    page.evaluate(f"() => {picker}.querySelector('summary').focus()")
    page.keyboard.press("Space")
    while page.evaluate(
        f"""(titles) => {{
            const boxes = [...{picker}.querySelectorAll("input")];
            const wrong = boxes.find((box) => box.checked !== titles.includes(box.value));
            wrong?.focus();
            return wrong === document.activeElement;
        }}""",
        list(titles),
    ):
        page.keyboard.press("Space")


def models_of(found):
    return {id.split(".")[1] for id, *_ in found}


def clicked(page, x, y):
    """The id and the title of the trace that a click opens."""
    page.mouse.click(x, y)
    found = page.evaluate(
        "() => [location.hash, document.querySelector('dialog[open] h2').innerText]"
    )
    page.keyboard.press("Escape")
    until(page, "!location.hash.includes('.')")
    return found[0][1:], found[1]


def test_a_click_opens_the_mark_that_is_seen_and_leaves_no_history(either, study):
    page = opened(either, study)
    steps = page.evaluate("() => history.length")
    pick(page, "RS-GA-BP")
    for label in ("ROC curves, enlarged", "Calibration"):
        found = dots(page, label)
        assert models_of(found) == {"rs_ga_bp"}
        for id, x, y in found:
            opens, title = clicked(page, x, y)
            assert opens == id and title.startswith("wisconsin, RS-GA-BP")
    assert page.evaluate("() => history.length") == steps
    assert page.faults == []


def test_where_marks_overlap_the_one_on_top_opens(either, study):
    page = opened(either, study)
    pick(page, "BP", "RS-BP", "GA-BP", "RS-GA-BP", "SVM")
    found, covered = dots(page, "ROC curves"), 0
    for id, x, y in found[::2]:
        far = np.hypot(*(np.array([one[1:] for one in found]) - (x, y)).T)
        if not ((far > 2) & (far < 4.5)).any():  # The very edge of a dot is anyone's.
            top = found[np.flatnonzero(far <= 2)[-1]][0]
            assert clicked(page, x, y)[0] == top
            covered += top != id
    assert covered


def test_the_published_line_takes_no_click_of_a_circle(either, study):
    page, label = (
        opened(either, study, anchor="#wisconsin-holdout"),
        "Accuracy over many hold-out splits",
    )
    dots(page, label)
    # With so few splits none need lie on the line, so one is put there.
    page.evaluate("""() => {
        const [line, dot] = [".mark-rule", ".mark-symbol"].map((one) =>
            document.querySelector(`#wisconsin-holdout ${one} [data-mark]`));
        dot.setAttribute("transform", `translate(${line.__data__.x},${dot.__data__.y})`);
    }""")
    id, x, y = dots(page, label)[0]
    assert clicked(page, x, y)[0] == id


@pytest.mark.parametrize("name", ["wisconsin", "thyroid"])
def test_after_a_sideways_scroll_each_heading_stands_over_its_column(either, study, name):
    page = opened(either, study, 390, anchor=f"#{name}")
    found = page.evaluate("""() => {
        document.querySelectorAll(".text details").forEach((one) => (one.open = true));
        const shown = (one) => one.getClientRects().length;
        const boxes = [...document.querySelectorAll(".scroll")].filter(shown);
        const wide = boxes.filter((box) => box.scrollWidth > box.clientWidth + 1);
        const faults = wide.filter((box) => {
            box.scrollLeft = 9999;
            const edge = (cell, side) => Math.round(cell.getBoundingClientRect()[side]);
            const heads = [...box.querySelector("thead").lastElementChild.cells];
            const [label, ...cells] = [...box.querySelectorAll("tbody tr")].find(shown).cells;
            const corner = box.querySelector("thead th");
            const moved = (cell) => Math.abs(edge(cell, "left") - edge(box, "left")) > 1;
            return [label, corner].some(moved)
                || cells.some((cell, at) =>
                    edge(cell, "right") !== edge(heads.at(at - cells.length), "right"));
        });
        const cut = wide.filter((box) => box.closest(".matrices"));
        return [wide.length, [...faults, ...cut].map((box) => box.innerText)];
    }""")
    assert found[0] >= 3 and found[1] == []


def test_the_keyboard_reaches_any_curve_in_a_press_and_shows_its_tooltip(browser, study):
    page = opened(browser, study)
    pick(page, "BP", "SVM")
    dots(page, "ROC curves")
    page.locator('[aria-label="ROC curves"] [tabindex="0"]').focus()
    seen = []
    for key in ("ArrowRight", "ArrowDown", "End"):
        page.keyboard.press(key)
        seen.append(page.inner_text("#tip").splitlines()[:2])
    assert [one[0] for one in seen] == ["Model: BP", "Model: SVM", "Model: SVM"]
    assert seen[0][1] == seen[1][1] and "100.0%" in seen[2][1]


def test_one_study_is_on_show_and_every_link_leads_somewhere(browser, study):
    page = opened(browser, study, anchor="#thyroid.naive_bayes.auc")
    assert page.inner_text("#trace-title").startswith("thyroid, Naive Bayes")
    page.keyboard.press("Escape")
    assert page.locator(".study:visible").get_attribute("id") == "thyroid"
    page.locator("nav:visible").get_by_text("wdbc").click()
    assert models_of(dots(page, "ROC curves")) - {"no_skill"} < {"naive_bayes", "rs_tuned", "auto"}
    assert page.locator("nav:visible").bounding_box()["y"] == 0
    assert re.search(r"(?s)ROC.*Threshold", page.inner_text("nav:visible"))
    dead = """() => [...document.querySelectorAll('main a[href^="#"]:not([data-fact])')]
        .filter((link) => !document.getElementById(link.hash.slice(1))).map((link) => link.hash)"""
    assert page.evaluate(dead) == []
    page.goto(page.url.partition("#")[0] + "#claims")
    page.get_by_text("See the results").first.click()
    page.wait_for_selector("#wisconsin-holdout[open]")


def test_charts_wait_until_they_are_near_and_print_has_everything(browser, study, tmp_path):
    page = opened(browser, study)
    assert page.locator("[data-chart] svg").count() == 1
    page.pdf(path=tmp_path / "a.pdf")
    text = " ".join(
        subprocess.check_output(["pdftotext", tmp_path / "a.pdf", "-"], text=True).split()
    )
    assert text.count("Is any model useful?") == 3 and text.count("False positive rate") == 6
    assert "The fittest subset" in text and "Held-out accuracy" in text
    assert page.locator("details.section[open]").count() == 0


@pytest.mark.parametrize("width", [1280, 390])
def test_axe_finds_nothing_serious(browser, clinic, width):
    pages = [
        opened(browser, clinic, width, file="clinic/calculator.html"),
        opened(browser, clinic, width),
    ]
    visit(pages[1], "clinic")
    for page in pages:
        found = Axe().run(page).response["violations"]
        grave = [one for one in found if one["impact"] in ("serious", "critical")]
        assert [(one["id"], one["nodes"][0]["html"]) for one in grave] == []


def test_no_sentence_counts_one_of_a_plural(browser, study):
    page = opened(browser, study)
    text = " ".join(page.text_content("main").split())
    assert "The model clearly beats" in text
    assert (
        re.findall(
            r"\b(?:0 of 1|1 (?:cases|models|attributes|repeats|points|folds))\b",
            re.sub(r"\d[.,]\d+", "", text),
        )
        == []
    )


def test_no_two_colours_are_alike():
    shades = [
        [int(one[at : at + 2], 16) / 255 for at in (1, 3, 5)] for one in (*PALETTE, INK, QUIET)
    ]
    assert min(deltaE_cie76(*pair) for pair in combinations(rgb2lab(np.array(shades)), 2)) > 20
