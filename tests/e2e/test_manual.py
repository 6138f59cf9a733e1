"""The manual holds together. test_install.py runs its tutorial and recipes."""
import re

from tools import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S)


def anchors(page):
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
            for title in re.findall(r"^#+ (.*)", prose(page), re.M)}


def links(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        yield (page.parent / name).resolve() if name else page, anchor


def test_every_link_leads_somewhere():
    assert [(page.name, target.name, anchor) for page in PAGES for target, anchor in links(page)
            if not target.exists() or anchor and anchor not in anchors(target)] == []


def test_the_readme_leads_to_every_page_and_every_picture_is_shown():
    assert set(PAGES[1:]) <= {target for target, _ in links(PAGES[0])}
    assert set((ROOT / "docs").glob("*.png")) <= {target for page in PAGES
                                                  for target, _ in links(page)}
