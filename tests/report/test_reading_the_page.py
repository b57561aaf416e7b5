"""Traces, tables on a phone, the picker and the legends, as a reader meets them."""

import pytest
from pages import opened, until, visit

from roughdx.provenance.ledger import Ledger
from roughdx.report.page import render, scripts

STUDIES = ("wisconsin", "wdbc", "thyroid")


def test_a_dots_trace_has_its_position(browser, study):
    id = "wisconsin.svm.roc.3"
    facts = Ledger.load(study / "reports/provenance.json").facts
    said = opened(browser, study, anchor=f"#{id}.sensitivity").inner_text("dialog[open]")
    across, up = (facts[f"{id}.{name}"].text for name in ("false_positive_rate", "sensitivity"))
    assert f"False positive rate: {across}; Sensitivity: {up}" in said


def test_an_unknown_id_says_so_and_offers_near_ones(browser, study):
    page = opened(browser, study, anchor="#wisconsin.svm.acuracy")
    assert page.inner_text("#trace-title") == "Unknown id"
    page.locator("dialog").get_by_text("wisconsin.svm.accuracy", exact=True).click()
    assert "SVM. Accuracy" in page.inner_text("#trace-title")
    page.evaluate("() => (location.hash = 'constructor')")
    until(page, "document.querySelector('#trace-title').innerText === 'Unknown id'")
    page.keyboard.press("Escape")
    until(page, "!location.hash")
    assert page.faults == []


@pytest.mark.parametrize("name", STUDIES)
def test_on_a_phone_rows_keep_their_names_and_no_figure_shows_in_part(browser, study, name):
    page = opened(browser, study, 390, anchor=f"#{name}")
    twins, cut, covered = page.evaluate("""async () => {
        document.querySelectorAll(".text details").forEach((fold) => (fold.open = true));
        const study = document.querySelector(".study:not([hidden])");
        study.querySelector(".picker [value=all]").click();
        const boxes = [...study.querySelectorAll(".scroll")];
        boxes.forEach((box) => (box.scrollLeft = 45));
        await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
        const twins = boxes.flatMap((box) => [...box.querySelectorAll("tbody th:not(.under)")]
            .map((cell) => cell.innerText).filter((text, at, all) => all.indexOf(text) < at));
        const under = [...study.querySelectorAll(".scroll td:not(.text, .name) a")].filter((a) =>
            a.offsetWidth && a.getBoundingClientRect().left
                < a.closest("tr").cells[0].getBoundingClientRect().right);
        const cut = under.filter((a) => getComputedStyle(a).color !== "rgba(0, 0, 0, 0)");
        return [twins, cut.map((a) => a.dataset.fact), under.length];
    }""")
    assert twins == [] and cut == [] and covered


def test_each_claim_links_to_where_its_figures_are_shown(browser, study):
    page = opened(browser, study)
    facts = Ledger.load(study / "reports/provenance.json").facts
    for claim, id in (
        ("rs_ga_bp.accuracy", "rs_ga_bp.accuracy"),
        ("rs_ga_bp.most_sensitive", "svm.sensitivity"),
        ("rs_ga_bp.gain", "bp.accuracy"),
    ):
        assert f"wisconsin.{id}" in facts[f"wisconsin.claims.{claim}.verdict"].row.saved["uses"]
        row = page.locator(f'.claims tr:has([data-fact="wisconsin.claims.{claim}.verdict"])')
        target = row.locator("a:not([data-fact])").last.get_attribute("href")
        assert page.locator(f'{target} td [data-fact="wisconsin.{id}"]').is_visible()


def test_the_picker_survives_a_reload_and_charts_show_only_what_is_ticked(browser, study):
    page = opened(browser, study)
    page.locator("#wisconsin .picker summary").click()
    for box in page.locator("#wisconsin .picker input").all():
        box.set_checked(box.get_attribute("value") == "No skill")
    page.reload()
    assert page.locator("#wisconsin .picker input:checked").get_attribute("value") == "No skill"
    parts = page.locator("#wisconsin [data-model]:visible").all()
    assert {part.get_attribute("data-model") for part in parts} == {"No skill"}
    chart = page.locator('#wisconsin [aria-label="ROC curves, enlarged"]')
    chart.scroll_into_view_if_needed()
    chart.get_by_text("none of the models on show").wait_for()
    assert chart.locator("[data-mark]").count() == 0
    chart.locator("button").click()
    chart.locator("[data-mark]").first.wait_for()
    assert page.locator('#wisconsin .picker [value="SVM"]').is_checked() and page.faults == []


def test_no_legend_is_cut(browser, study, tmp_path):
    long_name = "support_vector_machine_with_the_widest_of_kernels"
    text = (study / "reports/provenance.json").read_text().replace('"svm"', f'"{long_name}"')
    html = render(Ledger.parse(text.encode(), "renamed").of(["wisconsin"]), scripts())
    (tmp_path / "reports").mkdir()
    (tmp_path / "reports/report.html").write_text(html)
    page = opened(browser, tmp_path, 375)
    page.evaluate("() => document.querySelector('#wisconsin .picker [value=all]').click()")
    visit(page, "wisconsin")
    labels = page.evaluate("""() => [...document.querySelectorAll(".role-legend-label text")]
        .map((label) => [label.textContent, label.getBoundingClientRect().right
            - label.closest("svg").getBoundingClientRect().right])""")
    assert long_name in dict(labels)
    assert [text for text, beyond in labels if "…" in text or beyond > 1] == []


def test_no_skill_does_not_squash_the_first_chart(browser, study):
    marks = opened(browser, study).locator("#summary .mark-symbol [data-mark]").all()
    ids = [mark.get_attribute("data-mark") for mark in marks]
    assert "wisconsin.svm.brier" in ids and "wisconsin.no_skill.brier" not in ids
