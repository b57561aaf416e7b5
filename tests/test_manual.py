"""What the site's own check of links does not cover."""

import re

from project import ROOT

PAGES = sorted(page.name for page in ROOT.glob("docs/*.md"))


def test_the_navigation_lists_each_page_once():
    assert sorted(re.findall(r"[\w-]+\.md", (ROOT / "mkdocs.yml").read_text())) == PAGES


def test_the_first_page_leads_to_every_other():
    linked = re.findall(r"\(([\w-]+\.md)", (ROOT / "docs/index.md").read_text())
    assert sorted({"index.md", *linked}) == PAGES


def test_the_readme_links_to_files_that_exist():
    paths = re.findall(r"\]\((?!http)([^)#]+)", (ROOT / "README.md").read_text())
    assert paths and [path for path in paths if not (ROOT / path).exists()] == []
