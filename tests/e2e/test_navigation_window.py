"""The Draws and Resources panels in the real window, on tests/navigation/two_passes.c."""
import pytest
from PIL import ImageGrab

from tools import capture
from window import SELECTION, Window, needs_inspector, wait_for

pytestmark = needs_inspector

RED, GREEN, YELLOW = (255, 0, 0), (0, 255, 0), (255, 255, 0)
BLUE = {1: (0, 0, 235), 2: (0, 0, 215)}
WELL, ACCENT = (19, 21, 28), (127, 176, 255)
COPY = "glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, 2)"
# From the top of the window to the first frame's row, and the heights of the rows.
LIST_TOP, HEADING, LINE = 102, 22, 20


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


def expect_call(window, text):
    wait_for(lambda: copy_at(window, 400, 5) == text, text)


def at(window, x, y):
    left, top, _, _ = window.geometry()
    return (left + x, top + y) * 2


def copy_at(window, x, y):
    return window.copy_at(*at(window, x, y)[:2])


def thumbnail(color, percent):
    return tuple((c * percent + w * (100 - percent)) // 100 for c, w in zip(color, WELL))


def test_stepping_by_every_stride(window):
    window.press("Left", "Left", "Right", "Left")
    expect_call(window, "glUniform3f(0, 1, 1, 0)")
    window.press("Up")
    expect_call(window, COPY)
    window.press("b", "bracketleft")
    window.expect_none(BLUE[1])
    window.expect(GREEN)
    window.press("u")
    expect_call(window, COPY)
    window.press("e", "e")
    expect_call(window, "glLineWidth(-1)")
    window.expect(BLUE[2])
    window.press("j")
    expect_call(window, COPY)
    window.expect(BLUE[1])
    window.press("space")
    wait_for(lambda: window.locate(BLUE[2]) and window.locate(YELLOW), "the capture's end")


def test_thumbnails_folding_and_search(window):
    window.expect(thumbnail(YELLOW, 90), at_least=300)
    window.expect(thumbnail(BLUE[1], 40), at_least=300)
    # The second row is Offscreen. Folded, it lets draw 2 move up to the fourth.
    window.click(at(window, 39, LIST_TOP + HEADING + 11))
    window.expect_none(thumbnail(RED, 90), at_least=600)
    window.click(at(window, 200, LIST_TOP + 3 * HEADING + 7))
    window.expect(BLUE[1], at_least=100000)
    window.press("slash")
    edge = at(window, 150, 47)[:2]
    wait_for(lambda: ImageGrab.grab(xdisplay=window.display).getpixel(edge)[:3] == ACCENT, "focus")
    window.type("COPY")
    window.expect_none(thumbnail(YELLOW, 90), at_least=300)
    window.press("Return", "Down")
    window.expect(BLUE[2])
    window.press("Escape")
    expect_call(window, COPY)


def test_calls_have_arguments_and_stacks(window):
    window.press("c", "shift+e")
    expect_call(window, "glLineWidth(-1)")
    height = window.geometry()[3]

    def details():
        return [copy_at(window, 40, y) for y in range(height - 215, height - 100, 16)]

    wait_for(lambda: {"It raised GL_INVALID_VALUE", "width = -1"} <= set(lines := details()) and
             any(line.startswith("On thread 1") for line in lines) and
             any("two_passes" in line and " = " in line for line in lines), "the details")
    x, top = at(window, 150, LIST_TOP)[:2]
    screen = ImageGrab.grab(xdisplay=window.display).convert("RGB")
    selected = next(y for y in range(top, top + height) if screen.getpixel((x, y)) == SELECTION)
    window.click((x, selected - 2 * LINE + LINE // 2) * 2)
    expect_call(window, COPY)


def test_links_from_a_texture_and_from_resources(window):
    _, _, width, height = window.geometry()
    window.press("Up")
    expect_call(window, COPY)

    def follow_link():
        window.click(at(window, width - 40, 101))
        return not window.locate(BLUE[1]) and "glDrawArrays(" in copy_at(window, 400, 5)

    wait_for(follow_link, "the draw that wrote the texture")
    window.expect(GREEN)
    window.press("r")
    first_row = height - 26 - round(0.34 * (height - 68)) + 32 + LINE + LINE // 2
    wait_for(lambda: copy_at(window, 420, first_row) ==
             "texture 1 “canvas”: 16 × 16  GL_RGBA8, 1024 bytes", "the largest resource")
    window.click(at(window, 420, first_row))
    use = at(window, width * 2 // 3, first_row + 2 * LINE)
    wait_for(lambda: window.copy_at(*use[:2]) == f"draw 3, sampled: {COPY}", "its third use")
    window.click(use)
    window.expect(BLUE[1])
