"""Enter a table of patients into the two calculators, and read their risks."""

import openpyxl
from pages import converted


def risks_on_page(page, title, patients):
    """For each patient, the risks that the model shows. Columns are named as the fields are."""
    page.select_option("#model", label=title)
    return page.evaluate(
        """(rows) => rows.map((row) => {
            for (const label of document.querySelectorAll("#fields label[for]")) {
                label.control.value = row[label.textContent] ?? "";
                label.control.dispatchEvent(new Event("input", { bubbles: true }));
            }
            for (const tick of document.querySelectorAll(".confirm input")) tick.click();
            return [...document.querySelectorAll("[data-risk]")].map((it) => +it.dataset.risk);
        })""",
        patients.to_dicts(),
    )


def filled_form(workbook, patients, folder):
    """The rows of the sheet Patients, as LibreOffice computes it for a hundred patients."""
    book = openpyxl.load_workbook(workbook)
    for label, _, *cells in book["Patients"].iter_rows():
        column = (label.value or "").removeprefix("Confirm ")
        for cell, value in zip(cells, patients[column], strict=True) if column in patients else ():
            cell.value = value
            cell.data_type = "s" if isinstance(value, str) else "n"
    book.save(folder / "filled.xlsx")
    computed = converted(folder / "filled.xlsx", "xlsx")
    return list(openpyxl.load_workbook(computed, data_only=True).active.values)


def risks_in_form(rows, title):
    lines = [row[2:] for row in rows if row[1] == title and row[0].startswith("Risk")]
    return list(zip(*lines, strict=True))
