"""docs/queries.md has every query and request field that the source's `struct query` rows have."""
import re

import pytest

from tools import ROOT

PAGE = (ROOT / "docs/queries.md").read_text()
SOURCE = "\n".join(path.read_text() for path in sorted((ROOT / "replay").rglob("*.[ch]")))
LISTS = dict(re.findall(r'^#define (\w+) +(".*")$', SOURCE, re.M))
SECTIONS = dict(re.findall(r"^##+ (.*?)\n(.*?)(?=^#|\Z)", PAGE, re.M | re.S))
BY_ANCHOR = {title.strip("`").lower().replace(" ", "-"): text for title, text in SECTIONS.items()}


def words_in(row):
    """The words of its strings, also of those that a macro stands for."""
    row = re.sub(r"\b[A-Z_]+\b", lambda macro: LISTS[macro[0]], row)
    return re.findall(r"\w+", " ".join(re.findall(r'"(.*?)"', row)))


def queries_in_source():
    tables = re.findall(r"const struct query \w+\[\] = \{(.*?)\};", SOURCE, re.S)
    rows = [words_in(row) for table in tables for row in re.findall(r'\{(".*?)\}', table, re.S)]
    return {name: set(fields) for name, *fields in rows}


def names_in(text):
    return set(re.findall(r'`"?(\w+)', text))


def request_of(section):
    """What its request names, by itself or by a link to another query or a shared object."""
    own = re.search(r"^- Request: (.*?)^- Answer: ", section, re.M | re.S)
    if not own:
        return names_in(section)
    linked = [request_of(BY_ANCHOR[anchor]) for anchor in re.findall(r"\]\(#(.*?)\)", own[1])]
    return names_in(own[1]).union(*linked)


QUERIES = queries_in_source()


def test_the_page_and_the_source_have_the_same_queries():
    assert sorted(re.findall(r"^### `(\w+)`$", PAGE, re.M)) == sorted(QUERIES)
    assert QUERIES["uses"] >= {"first", "resource"}, "the rows and their macros are read"


@pytest.mark.parametrize("name", QUERIES)
def test_a_query_has_its_request_and_its_answer(name):
    section = SECTIONS[f"`{name}`"]
    assert re.search(r"^- Request: .*^- Answer: ", section, re.M | re.S)
    assert QUERIES[name] - request_of(section) == set()


def test_the_fields_of_every_request_are_described():
    common = re.search(r"struct query common_fields = \{(.*?)\};", SOURCE, re.S)[1]
    shared = "".join(SECTIONS[title] for title in ("The protocol", "Places", "Pixels"))
    assert set(words_in(common)) - set(re.findall(r'[`"](\w+)[`"]', shared)) == set()


def test_the_files_that_describe_payloads_do():
    paths = re.findall(r"`(replay/\S+\.c)`", PAGE)
    assert paths
    assert [path for path in paths
            if "payload" not in (ROOT / path).read_text().split("#include")[0]] == []
