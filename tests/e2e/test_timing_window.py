"""The Timing and Timeline panels."""
import re

from test_measure import record
from test_timing import PRICED
from tools import ask, capture
from window import Window, needs_inspector, wait_for

pytestmark = needs_inspector

CALL_SPAN = bytes((127, 176, 255))


def expect_first_row(window, *cells):
    def first():
        rows = window.rows("Timing")
        return next((below for (text, _), below in zip(rows, rows[1:]) if "Spread" in text), None)

    box = wait_for(lambda: (row := first()) and row[0].startswith(" ".join(cells[:2])) and row[1],
                   cells)
    window.expect_copy(box, "\t".join(cells))


def test_the_table_leads_to_the_cause(display, tmp_path):
    capture(tmp_path / "a.jgfx", "1", "workloads")
    with Window(display, tmp_path / "a.jgfx", **PRICED) as window:
        window.expect_selected("glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, 1)")
        window.press("t")
        expect_first_row(window, "10", "textured", "1.8 ms", "0.0 µs", "1600")
        # Enlarged, it has room for all of its rows.
        window.press("z")
        window.find("All panels")
        window.click_text("8", "Timing")
        window.expect_selected("glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, 200)")
        window.click_text("What slows draw 8?")
        window.find("Bound by vertices: 98% of its time.")

        window.click_text("Pixels", "Timing")
        expect_first_row(window, "9", "plain", "321 µs", "0.0 µs", "3072")
        window.click_text("↓ Pixels", "Timing")
        expect_first_row(window, "4", "plain", "24 µs", "0.0 µs", "0")
        window.click_text("Passes", "Timing")
        expect_first_row(window, "0–1", "shadow map", "40 µs", "0.0 µs", "640")


def widest_span(window, y):
    """Its left end and its width."""
    line = window.grab((0, y, 1600, y + 1))
    runs = re.finditer(b"(?:%s){8,}" % re.escape(CALL_SPAN), line.tobytes())
    return max(((run.start() // 3, len(run[0]) // 3) for run in runs), key=lambda run: run[1],
               default=None)


def test_the_timeline_zooms_and_selects_calls(display, tmp_path):
    record(tmp_path / "a.jgfx", frames="1")
    calls = {call["call"]: call for call in ask("calls", tmp_path / "a.jgfx")["calls"]}
    last_draw = [call for call in calls.values() if call["draw"] is not None][-1]
    with Window(display, tmp_path / "a.jgfx", **PRICED) as window:
        window.expect_selected(last_draw["text"])
        window.press("l")
        # Along the top edge of the first thread's spans, just above their names.
        y = window.find(re.compile(r"1 \w"), "Timeline")[1] - 1
        start, width = wait_for(lambda: widest_span(window, y), "a call's span")
        span = (start, y, start + width, y)
        found = window.expect_copy(span, re.compile(r"(\w+), call (\d+)\n.* in the driver"))
        assert calls[int(found[2])]["name"] == found[1]
        window.expect_rest()
        before = window.shown("Timeline")
        window.click(span, button=4)
        wait_for(lambda: window.shown("Timeline") != before, "the ruler to change")
        window.point_at_nothing()
        wait_for(lambda: (widest_span(window, y) or (0, 0))[1] > width + 2, "the span to grow")
        window.click(span)
        window.expect_selected(calls[int(found[2])]["text"])
