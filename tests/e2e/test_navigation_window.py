"""The Draws and Resources panels in the real window, on tests/navigation/two_passes.c."""
import re

import pytest

from tools import capture
from window import Window, needs_inspector, wait_for

pytestmark = needs_inspector

RED, GREEN, YELLOW = (255, 0, 0), (0, 255, 0), (255, 255, 0)
BLUE = {1: (0, 0, 235), 2: (0, 0, 215)}
WELL = (19, 21, 28)
COPY = "glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, 2)"


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    path = tmp_path_factory.mktemp("navigation") / "a.jgfx"
    capture(path, "1-2", "two_passes", options=["--stacks"])
    return path


@pytest.fixture
def window(display, sample):
    with Window(display, sample) as opened:
        opened.expect(YELLOW)
        yield opened


def thumbnail(color, percent):
    return tuple((c * percent + w * (100 - percent)) // 100 for c, w in zip(color, WELL))


def test_stepping_by_every_stride(window):
    window.press("Left", "Left", "Right", "Left")
    window.expect_selected("glUniform3f(0, 1, 1, 0)")
    window.press("Up")
    window.expect_selected(COPY)
    window.press("b", "bracketleft")
    window.expect_none(BLUE[1])
    window.expect(GREEN)
    window.press("u")
    window.expect_selected(COPY)
    window.press("e", "e")
    window.expect_selected("glLineWidth(-1)")
    window.expect(BLUE[2])
    window.press("j")
    window.expect_selected(COPY)
    window.expect(BLUE[1])
    window.press("space")
    wait_for(lambda: window.locate(BLUE[2]) and window.locate(YELLOW), "the capture's end")


def test_thumbnails_folding_and_search(window):
    window.expect(thumbnail(YELLOW, 90), at_least=300)
    window.expect(thumbnail(BLUE[1], 40), at_least=300)
    # The arrow that folds a group lies just before its name.
    left, top, _, bottom = window.find("Offscreen", "Draws")
    window.click((left - (bottom - top), top, left, bottom))
    window.expect_none(thumbnail(RED, 90), at_least=600)
    window.click_text("2", "Draws")
    window.expect(BLUE[1], at_least=100000)
    window.press("slash")
    window.replace_text("COPY")
    window.expect_none(thumbnail(YELLOW, 90), at_least=300)
    window.press("Return", "Down")
    window.expect(BLUE[2])
    window.press("Escape")
    window.expect_selected(COPY)


def test_calls_have_arguments_and_stacks(window):
    window.press("c", "shift+e")
    window.expect_selected("glLineWidth(-1)")
    for row in "It raised GL_INVALID_VALUE", "width -1", re.compile("On thread 1"), \
            re.compile(r"\S+ two_passes"):
        window.find_row(row, "Draws")
    window.click(window.find_row(re.compile(r"\d+ glDrawArraysInstanced.* draw 3"), "Draws"))
    window.expect_selected(COPY)


def test_links_from_a_texture_and_from_resources(window):
    window.press("Up")
    window.expect_selected(COPY)
    window.click_text("from draw 1", "Textures")
    window.expect_selected(re.compile(r"glDrawArrays\("))
    window.expect(GREEN)
    window.press("r")
    texture = window.find("texture 1 “canvas”", "Resources")
    window.expect_copy(texture, "texture 1 “canvas”: 16 × 16  GL_RGBA8, 1024 bytes")
    window.click(texture)
    use = window.find("draw 3", "Resources")
    window.expect_copy(use, f"draw 3, sampled: {COPY}")
    window.click(use)
    window.expect(BLUE[1])
