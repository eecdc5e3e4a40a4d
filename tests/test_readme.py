"""The README's examples are true, and the manual's links lead somewhere."""

import doctest
import re

import pytest
from support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_python_example():
    (example,) = re.findall(r"(?s)```python\n(.*?)```", PAGES[0].read_text())
    test = doctest.DocTestParser().get_doctest(example, {}, "README", None, 0)
    results = doctest.DocTestRunner().run(test)
    assert results.attempted and not results.failed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text())
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [link for link in links if not (page.parent / link).exists()] == []
