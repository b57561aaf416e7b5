"""Open what a run wrote, in a browser or in LibreOffice, and note whatever goes wrong."""

import re
import shutil
import subprocess

import pytest

QUIET = [
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
    *("--disable-quic", "--no-first-run", "--disable-gpu"),
]


def opened(browser, project, width=1280, height=720, anchor="", file="report.html"):
    page = browser.new_page(viewport={"width": width, "height": height})
    address = (project / "reports" / file).as_uri()
    page.faults = []
    page.on("console", lambda message: page.faults.append(message.text))
    page.on("pageerror", lambda error: page.faults.append(error))
    page.on("request", lambda sent: sent.url.startswith(address) or page.faults.append(sent.url))
    page.goto(address + anchor)
    if file == "report.html":
        until(page, "document.body.dataset.drawn")
    return page


def until(page, condition):
    page.evaluate(f"""async () => {{
        for (let tries = 0; !({condition}); tries++) {{
            if (tries > 1000) throw new Error("It never came to that");
            await new Promise((resolve) => setTimeout(resolve, 20));
        }}
    }}""")


def visit(page, study):
    """Show a study with nothing folded and no chart empty, and return the charts once drawn."""
    page.evaluate("(study) => (location.hash = study)", study)
    page.wait_for_selector(f"#{study}")
    page.evaluate("document.querySelectorAll('.text details').forEach((one) => (one.open = true))")
    charts = page.locator(f"#{study} [data-chart]").all()
    for chart in charts:
        chart.scroll_into_view_if_needed()
        chart.locator("[data-mark], button").first.wait_for(state="attached")
        chart.evaluate("(box) => box.querySelector('button')?.click()")
    for chart in charts:  # Ticking more models has erased the charts that were out of sight.
        chart.scroll_into_view_if_needed()
        chart.locator("[data-mark]").first.wait_for(state="attached")
    return charts


def untraced_figures(page):
    """Each passage with a digit that is not in a fact, a name, or a chart's axis or legend."""
    loose = page.evaluate("""() => {
        const main = document.querySelector("main").cloneNode(true);
        const exempt = "[data-fact], [data-exempt], .role-axis, .role-legend";
        main.querySelectorAll(exempt).forEach((element) => element.remove());
        return main.textContent;
    }""")
    return re.findall(r".{0,30}\d.{0,30}", loose)


def converted(path, form):
    if not shutil.which("soffice"):
        pytest.skip("no LibreOffice on PATH")
    folder = path.parent / "converted"
    profile = f"-env:UserInstallation={(path.parent / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", form, "--outdir", folder, path]
    subprocess.run(command, check=True, capture_output=True)
    return folder / f"{path.stem}.{form}"
