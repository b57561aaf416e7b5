"""Open a report in a browser, and note whatever goes wrong."""

QUIET = [
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
    *("--disable-quic", "--no-first-run", "--disable-gpu"),
]


def opened(browser, project, width=1280, height=720, anchor=""):
    page = browser.new_page(viewport={"width": width, "height": height})
    address = (project / "reports/report.html").as_uri()
    page.faults = []
    page.on("console", lambda message: page.faults.append(message.text))
    page.on("pageerror", lambda error: page.faults.append(error))
    page.on("request", lambda sent: sent.url.startswith(address) or page.faults.append(sent.url))
    page.goto(address + anchor)
    page.wait_for_selector("body[data-drawn]")
    return page
