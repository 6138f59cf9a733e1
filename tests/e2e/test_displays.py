"""The window on Wayland and on X11, at 200%."""
import json
import re
import subprocess
from contextlib import contextmanager

import pytest
from PIL import Image

from compositor import WaylandWindow, weston
from tools import BIN, capture, environment, run, xvfb
from window import PATIENCE, Window, needs_inspector, wait_for

pytestmark = needs_inspector

PAINTED, CLEARED = (10, 100, 200), (0, 0, 255)
# Of a label, in pixels at 200%.
LINE_HEIGHT = 32
TABS = "Picture Mesh Data Timeline Diff Debugger Shaders Notices Timing Buffers Resources Pixel " \
    "Probe Findings".split()


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    path = tmp_path_factory.mktemp("displays") / "a.jgfx"
    capture(path, "0", "colored_draws", 2)
    return path


@contextmanager
def on_wayland(sample):
    """A full HD screen, which at 200% is smaller than the smallest window."""
    with xvfb("1920x1080") as display, \
            weston("--width=960", "--height=540", "--scale=2", "--shell=kiosk-shell.so",
                   backend="x11", DISPLAY=display) as compositor, \
            WaylandWindow(display, compositor, sample) as window:
        yield window


@contextmanager
def on_x11(sample):
    """With the scale where desktops leave it, and a compositor that has gone."""
    with xvfb("2000x1120") as display:
        run("xprop", "-root", "-format", "RESOURCE_MANAGER", "8s", "-set", "RESOURCE_MANAGER",
            "Xft.dpi:\t192\n", DISPLAY=display)
        with Window(display, sample, WAYLAND_DISPLAY="gone",
                    XDG_RUNTIME_DIR=sample.parent) as window:
            yield window


@pytest.mark.usefixtures("display")
@pytest.mark.parametrize("opened", [on_wayland, on_x11])
def test_sizes_pointer_keys_and_clipboard(sample, opened):
    with opened(sample) as window:
        window.expect(PAINTED)
        _, top, _, bottom = window.find("jgfx", "header")
        assert bottom - top == LINE_HEIGHT
        assert [text for text, _ in window.shown("docks") if text in TABS] == TABS
        window.find("color0", "Picture")

        window.expect_copy(window.find_pixel(40, 32, 64, 64), "40, 32: R 0  G 0  B 255  A 255")
        window.expect_copy(window.find_pixel(40, 31, 64, 64), "40, 31: R 10  G 100  B 200  A 0")
        window.click(window.find_pixel(63, 0, 64, 64))
        window.find("63, 0", "Pixel")
        window.press("slash")
        window.replace_text("glClear ")
        window.find("glClear", kind="focus")
        window.press("ctrl+v")
        window.find(re.compile("glClear 40, 31: R 10"), kind="focus")
        window.press("Escape", "1")
        window.expect_none(CLEARED)
        left, top, right, bottom = window.find("", "Picture", "image")
        assert (right - left, bottom - top) == (64, 64)


@pytest.mark.usefixtures("display")
def test_it_fits_on_headless_weston(sample, tmp_path):
    transcript, screenshots = tmp_path / "transcript.json", tmp_path / "screenshots"
    screenshots.mkdir()

    def shown():
        return {item["text"]: item["box"] for item in json.loads(transcript.read_bytes())}

    def is_painted():
        run("weston-screenshooter", cwd=screenshots, **compositor)
        with Image.open(max(screenshots.iterdir())) as image:
            return any(color == PAINTED and count > 20000
                       for count, color in image.convert("RGB").getcolors(1 << 24))

    with weston("--width=1100", "--height=700", "--scale=2", "--debug",
                f"--modules={BIN.parent}/lib/tests/libweston_seat.so") as compositor, \
            subprocess.Popen([BIN / "jgfx-inspect", sample], env=environment(
                JGFX_INSPECT_TRANSCRIPT=transcript, **compositor)) as inspector:
        try:
            wait_for(lambda: transcript.exists() and "64 × 64  GL_RGBA8" in shown(), "the picture")
            assert shown()["jgfx"][3] - shown()["jgfx"][1] == LINE_HEIGHT
            # Weston's panel and a title bar take 56 points.
            assert shown()["all keys"][3] <= 2 * (700 - 56)
            wait_for(is_painted, "the picture on the screen")
        finally:
            inspector.terminate()
        assert inspector.wait(PATIENCE) == 0


def test_a_compositor_without_a_seat_gives_one_message(sample):
    with weston() as compositor:
        lines = run("jgfx-inspect", sample, status=2, **compositor).stderr.splitlines()
    assert len(lines) == 1 and "has no keyboard or pointer" in lines[0]
