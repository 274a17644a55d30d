"""The manual's links lead somewhere, and its configs load."""

import re
import tomllib

import pytest

from tests.support.harness import ROOT
from wallcade.settings import sources
from wallcade.settings.model import Settings
from wallcade_node.config.node_file import read_config

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)
CONFIGS = [
    pytest.param(text, id=f"{page.name}-{number}")
    for page in PAGES
    for number, (language, text) in enumerate(FENCED.findall(page.read_text(encoding="utf-8")))
    if language == "toml"
]


def prose(page):
    return FENCED.sub("", page.read_text(encoding="utf-8"))


def links(page):
    targets = re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page)))
    for path, _, anchor in (target.partition("#") for target in targets if "://" not in target):
        yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    broken = [
        f"{file}#{anchor}"
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert broken == []


def test_the_readme_leads_to_every_page():
    assert {page.resolve() for page in PAGES[1:]} <= {file for file, _ in links(PAGES[0])}


@pytest.mark.parametrize("text", CONFIGS)
def test_every_config_loads(text, tmp_path):
    path, table = tmp_path / "config.toml", tomllib.loads(text)
    path.write_text(text, encoding="utf-8")
    if "project" in table:
        assert set(table["project"]["entry-points"]) <= {"wallcade.games", "wallcade.outputs"}
    elif table.keys() & sources.NODE_KEYS:
        assert read_config(path).outputs
    else:
        assert sources.load(path) != Settings()
