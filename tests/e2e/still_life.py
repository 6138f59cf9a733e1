"""Reports of tests/page/still_life.c, whose comment lists its draws and their values."""
import functools

import pytest

from test_report import call_of, page_of
from tools import ask, capture, over_driver

WIDTH, HEIGHT = 160, 136
CLEAR, FLOOR, PEDESTAL, STATUE, COPY, BADGE = range(6)
AUTHORS_PLACE = f"Frame 2, draw {PEDESTAL}"


class StillLife:
    """Frames 1 to 3. The device drew the badge three steps redder than replay does."""

    def __init__(self, folder):
        self.path = folder / "still-life.jgfx"
        capture(self.path, "1-3", *over_driver("planted_driver"), "still_life", PLANTED_RED=3)
        # A call just before a draw, a draw, and a call after the frame's last draw.
        floor = call_of(self.path, 1, FLOOR)
        before = max(call["call"] for call in ask("calls", self.path, "--frame", 1)["calls"]
                     if call["call"] < floor)
        self.bookmarks = [before, call_of(self.path, 2, STATUE),
                          ask("calls", self.path, "--frame", 3)["calls"][-1]["call"]]

    @functools.cache
    def report(self, *options):
        path = self.path.with_name(f"report{''.join(options)}.zip")
        answer = ask("report", self.path, "--output", path, "--note", "The pedestal glows",
                     "--frame", 2, "--draw", PEDESTAL, "--at", "140,130",
                     "--bookmark", ",".join(map(str, self.bookmarks)), *options)
        assert answer["problems"] == []
        page_of(path)
        return path

    def page(self, *options):
        return self.report(*options).with_suffix(".html")


@functools.cache
def still_life_in(base):
    (base / "still-life").mkdir()
    return StillLife(base / "still-life")


@pytest.fixture(name="scene")
def scene_fixture(tmp_path_factory):
    """Made once, however many modules use it."""
    return still_life_in(tmp_path_factory.getbasetemp())


def on_screen(browser, x, y):
    """Where the middle of one of the picture's pixels is."""
    left, top, right, bottom = browser.box("#picture")
    return (round(left + (x + 0.5) * (right - left) / WIDTH),
            round(top + (y + 0.5) * (bottom - top) / HEIGHT))


def is_inside(inner, outer):
    return inner[0] >= outer[0] and inner[1] >= outer[1] and \
        inner[2] <= outer[2] and inner[3] <= outer[3]


def chosen(browser):
    return browser.each("#subjects .on, #textures .on", "it.innerText.split('\\n')[0]")


def selected_rows(browser):
    return browser.each("#list [aria-selected=true] .number", "+it.innerText")
