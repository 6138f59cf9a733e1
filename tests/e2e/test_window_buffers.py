"""A desktop window's front and back buffers replay on pbuffers, which have only one."""
import pytest
from PIL import Image

from test_seeking import seek_about
from tools import ask, capture, run

COLORS = {(255, 0, 0): "r", (0, 255, 0): "g", (0, 0, 255): "b", (0, 0, 188): "s"}
AT_FLUSH = ["--frame-end", "flush"]


def columns(path, folder):
    """A letter for the colour of each column, by frame."""
    replay = ask("replay", path, "--png", folder)
    assert replay["notices"] == []
    assert {frame["verdict"] for frame in replay["frames"]} == {"matches"}
    found = {}
    for frame in replay["frames"]:
        with Image.open(frame["png"]) as picture:
            colors = [picture.convert("RGB").getpixel((4 * i + 2, 16)) for i in range(8)]
        found[frame["frame"]] = "".join(COLORS.get(color, str(color)) for color in colors)
    return found


@pytest.mark.parametrize("mode, options, third, fourth", [
    ("single", [], "brrrbbbb", "brrrrbbb"),
    ("transfer", [], "brrrbbbb", "brrrrbbb"),
    ("srgb", [], "srrrssss", "srrrrsss"),
    ("front", AT_FLUSH, "rrrrbbbb", "rrrrrbbb"),
    ("shared_depth", AT_FLUSH, "gggbgggg", "ggggbggg"),
    ("read_front", [], "bbbrbbbr", "bbbbrbbg"),
    ("samples", [], "bbbrbbbb", "bbbbrbbb"),
    ("rectangle_pixmap", [], "bbbrbbbg", "bbbbrbbr")])
def test_window(mode, options, third, fourth, tmp_path, display):
    path = tmp_path / "a.jgfx"
    capture(path, "3-4", "window_buffers", mode, options=options, DISPLAY=display)
    assert columns(path, tmp_path) == {3: third, 4: fourth}
    if mode in ("front", "shared_depth", "read_front"):
        seek_about(path, places=4, seeks=8)
        run("jgfx", "trim", path, "--frames", "4", "--output", tmp_path / "b.jgfx")
        assert columns(tmp_path / "b.jgfx", tmp_path) == {4: fourth}


def test_a_single_buffer_counts_its_frames_without_being_told(tmp_path, display):
    done = capture(tmp_path / "a.jgfx", "9", "window_buffers", "single", DISPLAY=display, status=1)
    assert "ended after 6 frames" in done.stderr
    capture(tmp_path / "a.jgfx", "2", "window_buffers", "single", DISPLAY=display)
    assert ask("info", tmp_path / "a.jgfx")["frame_end"] == "flush"
