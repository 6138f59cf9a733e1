"""Slow frames in the window and in a report."""
import re
import zipfile

from test_frames import CAMERA, SLOW, add_spans, frames_of
from test_report import needs_reports
from tools import run
from window import Window, needs_inspector, wait_for

import pytest


@pytest.fixture(scope="module")
def flight(tmp_path_factory):
    path = tmp_path_factory.mktemp("flight") / "a.jgfx"
    run("jgfx-capture", "--last", 3, "--count", 2, "--on-slow", 900, "--stacks", "--exit",
        "--output", path, "--", *SLOW, "hiccup", 20, "6=camera")
    return path


@needs_inspector
def test_the_window_opens_at_the_trigger_and_leads_to_its_cause(display, flight, tmp_path):
    path, frame = tmp_path / "a.jgfx", frames_of(flight)[6]
    path.write_bytes(flight.read_bytes())
    add_spans(path, frame["start_us"], [("infer", 0, 900000), ("convolve", 100000, 400000)])
    with Window(display, path) as window:
        window.find(re.compile("Replay of frame 6"), "header")
        words = window.find(re.compile("Frame 6 took"), "frames")
        window.expect_copy(words, frame["sentence"]
                           + ' Meanwhile stream 7 spent 900 ms in "infer".')
        window.click_text("Show on the timeline", "frames")
        window.expect_selected("glClear(GL_COLOR_BUFFER_BIT)")
        window.press("z")
        window.find("All panels")
        window.find("blocked", "Timeline")
        outer, inner = (window.find(name, "Timeline") for name in ("infer", "convolve"))
        assert inner[1] > outer[1] and inner[0] > outer[0]
        window.expect_copy(window.find(re.compile("wait_for_camera"), "Timeline"),
                           re.compile(r"wait_for_camera.*\n  main, hiccup\.c", re.DOTALL))
        # The last bar lies just left of the words.
        window.click((words[0] - 18, words[1], words[0] - 16, words[3]))
        window.find(re.compile("Replay of frame 8"), "header")
        window.point_at_nothing()
        wait_for(lambda: window.find_all(re.compile("Frame 8, "), "Timeline"), "frame 8's block")


@needs_inspector
def test_the_window_shows_frame_times_alone(display, tmp_path):
    run("jgfx-capture", "--frame-times", "--output", tmp_path / "a.jgfx", "hiccup", 50, "7=camera")
    longest = max(frames_of(tmp_path / "a.jgfx").values(), key=lambda frame: frame["duration_us"])
    with Window(display, tmp_path / "a.jgfx") as window:
        window.find(longest["sentence"], "frames")
        window.find("Device telemetry", "Timeline")
        window.press("Next", "t", "ctrl+r")
        window.expect_copy(window.find(re.compile(f"Frame {longest['frame']}, "), "Timeline"),
                           longest["sentence"])


@needs_reports
def test_a_report_tells_of_the_trigger_and_accuses_no_draw(chromium, flight, tmp_path):
    run("jgfx", "report", flight, "--output", tmp_path / "a.zip")
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        archive.extractall(tmp_path)
    summary, = (path.read_text() for path in tmp_path.glob("*.md"))
    assert "| Trigger | Frame 6 was slow |" in summary and "Slowest draws" not in summary
    assert CAMERA in summary.split("### Slow frames")[1].split("###")[0]
    page, = tmp_path.glob("*.html")
    chromium.open(page)
    assert chromium.text("#place").startswith("Frame 6,")
    assert frames_of(flight)[6]["sentence"] in chromium.text("body")
    assert not chromium.complaints()
