import re
from collections import Counter

import pytest

from game import glossary
from tests.makers import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_says_each_thing_once_and_its_links_lead_somewhere(page):
    text = page.read_text("utf-8")
    lines = Counter(re.findall(r"^(?!\| ---)(?:#.*|.{40,})$", text, re.M))
    assert [line for line, count in lines.items() if count > 1] == []
    for target in re.findall(r"\]\((?!http)([^)#]+)", text):
        assert (page.parent / target).exists()


def test_the_glossary_is_the_windows_own():
    assert (ROOT / "docs/glossary.md").read_text("utf-8") == glossary.page()
