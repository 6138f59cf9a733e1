"""The Timing and Timeline panels."""
import re

from PIL import ImageGrab

from test_measure import record
from test_timing import PRICED
from tools import ask, capture
from window import Window, needs_inspector, wait_for

pytestmark = needs_inspector

CALL_SPAN = bytes((127, 176, 255))
# From the window's top, in a panel that fills it.
TOOLBAR, HEADING, FIRST_ROW = 86, 112, 132


def click(window, x, y):
    window.xdotool("mousemove", x, y, "sleep", 0.2, "click", 1)


def expect_copy(window, x, y, pattern):
    return wait_for(lambda: re.search(pattern, window.copy_at(x, y)), pattern)


def expect_selected(window, text):
    left, top, _, _ = window.geometry()
    expect_copy(window, left + 700, top + 5, f"^{re.escape(text)}$")


def test_the_table_leads_to_the_cause(display, tmp_path):
    capture(tmp_path / "a.jgfx", "1", "workloads")
    with Window(display, tmp_path / "a.jgfx", **PRICED) as window:
        left, top, width, height = window.geometry()
        middle, row = left + width // 2, top + FIRST_ROW
        expect_selected(window, "glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, 1)")
        window.press("t")
        expect_copy(window, middle, top + height - 60, r"^\d+\t")
        window.press("z")
        expect_copy(window, middle, row, "^10\ttextured\t1.8 ms\t0.0 µs\t1600$")
        click(window, middle, row + 20)
        expect_selected(window, "glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, 200)")
        click(window, left + width - 60, top + TOOLBAR)
        expect_copy(window, middle, top + height - 60, r"^Bound by vertices: 98% of its time\.")

        click(window, left + width - 40, top + HEADING)
        expect_copy(window, middle, row, "^9\tplain\t321 µs\t0.0 µs\t3072$")
        click(window, left + width - 40, top + HEADING)
        expect_copy(window, middle, row, "^4\tplain\t24 µs\t0.0 µs\t0$")
        click(window, left + 160, top + TOOLBAR)
        expect_copy(window, middle, row, "^0–1\tshadow map\t40 µs\t0.0 µs\t640$")


def widest_span(window, y):
    """Its left end and its width."""
    line = ImageGrab.grab(xdisplay=window.display).convert("RGB").crop((0, y, 1600, y + 1))
    runs = re.finditer(b"(?:%s){8,}" % re.escape(CALL_SPAN), line.tobytes())
    return max(((run.start() // 3, len(run[0]) // 3) for run in runs), key=lambda run: run[1],
               default=None)


def test_the_timeline_zooms_and_selects_calls(display, tmp_path):
    record(tmp_path / "a.jgfx", frames="1")
    calls = {call["call"]: call for call in ask("calls", tmp_path / "a.jgfx")["calls"]}
    last_draw = [call for call in calls.values() if call["draw"] is not None][-1]
    with Window(display, tmp_path / "a.jgfx", **PRICED) as window:
        expect_selected(window, last_draw["text"])
        window.press("l")
        # Along the top edge of the first thread's spans, above their names.
        y = window.geometry()[1] + 149
        start, width = wait_for(lambda: widest_span(window, y), "a call's span")
        found = expect_copy(window, start + width // 2, y, r"^(\w+), call (\d+)\n.* in the driver")
        assert calls[int(found[2])]["name"] == found[1]
        window.xdotool("click", 4, "sleep", 0.2, "mousemove_relative", "--", 0, -140)
        wait_for(lambda: (widest_span(window, y) or (0, 0))[1] > width + 2, "the span to grow")
        click(window, start + width // 2, y)
        expect_selected(window, calls[int(found[2])]["text"])
