"""The manual builds as a site, and every page and link in it leads somewhere."""

import re
import shutil
import subprocess
import sys

import pytest
from project import ROOT, Project

PAGES = sorted(page.name for page in ROOT.glob("docs/*.md"))


@pytest.fixture
def manual(tmp_path):
    shutil.copytree(ROOT / "docs", tmp_path / "docs")
    shutil.copy(ROOT / "mkdocs.yml", tmp_path)
    return Project(tmp_path)


def test_the_site_builds_with_search_and_no_broken_link(manual):
    manual.call("zensical", "build", "--strict")
    assert "Calibration slope" in (manual / "site/search.json").read_text()


def test_a_broken_link_or_anchor_stops_the_build(manual):
    (manual / "docs/index.md").write_text("[a](absent.md) and [b](tables.md#absent)")
    # Not through `call`, which refuses the traceback that zensical ends with.
    command = [sys.executable, "-m", "zensical", "build", "--strict"]
    build = subprocess.run(command, cwd=manual.folder, capture_output=True, text=True)
    said = build.stdout + build.stderr
    assert build.returncode
    assert "page does not exist" in said and "anchor does not exist" in said


def test_the_navigation_lists_each_page_once():
    assert sorted(re.findall(r"[\w-]+\.md", (ROOT / "mkdocs.yml").read_text())) == PAGES


def test_the_first_page_leads_to_every_other():
    linked = re.findall(r"\(([\w-]+\.md)", (ROOT / "docs/index.md").read_text())
    assert sorted({"index.md", *linked}) == PAGES


def test_the_readme_links_to_files_that_exist():
    paths = re.findall(r"\]\((?!http)([^)#]+)", (ROOT / "README.md").read_text())
    assert paths and [path for path in paths if not (ROOT / path).exists()] == []
