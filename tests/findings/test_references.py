import re

import pytest

from site_builder.paths import TEMPLATES
from site_builder.references import references


def prose_of(page):
    files = [path for path in (TEMPLATES / page).rglob("*") if path.is_file()]
    return "\n".join(path.read_text("utf-8") for path in files)


@pytest.mark.parametrize("page", ["results", "slow"])
def test_a_page_lists_what_it_cites(page):
    cited = set(re.findall(r'cite\("(\w+)"', prose_of(page)))
    assert cited
    assert cited <= references(page).keys()


@pytest.mark.parametrize("page", ["results/methods", "results/questions", "results/cortex", "slow"])
def test_no_citation_is_left_unlinked(page):
    assert re.findall(r"[A-Za-z.,] \(?(?:19|20)\d\d\)", prose_of(page)) == []
