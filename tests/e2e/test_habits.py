"""What any desktop program does, and what the window does about a driver that fails."""
import json
import os
import re
import shutil
import signal

import pytest
from PIL import Image

from test_inspector import CLEARED, LAST_DRAW, paint
from tools import BIN, ask, capture, run
from window import PATIENCE, Window, middle, needs_inspector, wait_for

pytestmark = needs_inspector

FAULTY_DRIVER = BIN.parent / "lib/tests/libfaulty_driver.so"
# The window hides behind a dialog, so its colours go.
SHOWN = paint(0, LAST_DRAW)


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    path = tmp_path_factory.mktemp("habits") / "a.jgfx"
    capture(path, "0-1", "colored_draws", LAST_DRAW)
    return path


@pytest.fixture(scope="module")
def other(sample):
    capture(sample.with_name("b c.jgfx"), "1", "colored_draws", 7)
    return sample.with_name("b c.jgfx")


def answer_dialog(window, key, text):
    window.press(key)
    window.replace_text(text)
    window.press("Return")
    wait_for(lambda: not window.shown("dialog"), "the dialog to close")


def test_opens_at_a_place(display, sample):
    with Window(display, sample, "--frame", 1, "--draw=12") as window:
        window.expect(paint(1, 12))
    assert "first is 0 and last is 1" in run("jgfx-inspect", sample, "--frame", 9, status=2).stderr
    assert "41 draws" in run("jgfx-inspect", sample, "--draw", 41, status=2).stderr


def test_the_open_dialog_and_a_dropped_file(display, sample, other):
    with Window(display, sample) as window:
        window.expect(SHOWN)
        answer_dialog(window, "ctrl+o", f" '{other}' ")
        window.expect(paint(1, 7))
        assert window.title() == "b c.jgfx - jgfx"
        run("drop_file", window.id, sample.as_uri(), DISPLAY=display)
        window.expect(SHOWN)
        # A bad file leaves the open one open.
        run("drop_file", window.id, (BIN / "jgfx").as_uri(), DISPLAY=display)
        window.find(re.compile(".*not a jgfx capture"), "dialog")
        window.press("Escape")
        window.expect(SHOWN)


def test_layout_and_recent_files_are_remembered(display, sample, tmp_path):
    with Window(display, sample, XDG_CONFIG_HOME=tmp_path) as window:
        before = window.expect(SHOWN)
        x, y = middle(window.find("left_share", "docks", "control"))
        window.xdotool("mousemove", x, y, "mousedown", 1, "mousemove", x - 150, y)
        moved = wait_for(lambda: (box := window.locate(SHOWN)) and box != before and box, "a move")
        window.xdotool("mouseup", 1)
        window.press("ctrl+q")
        assert window.process.wait(PATIENCE) == 0
    assert json.loads((tmp_path / "jgfx-inspect.json").read_text())["recent_files"] == [str(sample)]
    with Window(display, sample, XDG_CONFIG_HOME=tmp_path) as window:
        assert window.expect(SHOWN) == moved
        window.press("ctrl+0")
        wait_for(lambda: window.locate(SHOWN) == before, "the first layout")


def test_without_a_file_it_asks_for_one(display, sample, tmp_path):
    (tmp_path / "jgfx-inspect.json").write_text("not JSON")
    with Window(display, XDG_CONFIG_HOME=tmp_path) as window:
        window.find("Open a capture", "dialog")
        window.replace_text(str(sample))
        window.press("Return")
        window.expect(SHOWN)


def test_keys_help_and_a_large_panel(display, sample):
    assert "Ctrl+O" in run("jgfx-inspect", "--help").stdout
    with Window(display, sample) as window:
        usual = window.expect(SHOWN)
        window.press("question")
        window.find_row(re.compile(r".*Ctrl\+O Open a capture"), "dialog")
        window.press("Escape", "z")
        wait_for(lambda: (box := window.locate(SHOWN)) and box[3] > usual[3], "a larger picture")
        window.press("Escape")
        wait_for(lambda: window.locate(SHOWN) == usual, "the usual picture")


def test_copying_and_switching_a_draw_off(display, sample):
    with Window(display, sample) as window:
        window.expect_copy(window.expect(SHOWN), re.compile(".*R 200  G 100  B 200"))
        window.press("x")
        window.expect(paint(0, LAST_DRAW - 1))
        window.find(re.compile(".* edited replay: 1 call switched off"), "banners")
        window.press("ctrl+z")
        window.expect(SHOWN)
        wait_for(lambda: not window.shown("banners"), "the banner to go")


def test_side_by_side_range_and_export(display, sample, tmp_path):
    with Window(display, sample, "--draw", 10) as window:
        alone = window.expect(paint(0, 10))
        answer_dialog(window, "ctrl+s", str(tmp_path / "a.png"))
        window.expect(paint(0, 10))
        answer_dialog(window, "ctrl+s", str(tmp_path / "a.RAW"))
        window.expect(paint(0, 10))
        assert Image.open(tmp_path / "a.png").getpixel((0, 0)) == (*paint(0, 10), 255)
        assert (tmp_path / "a.RAW").read_bytes()[:4] == bytes((*paint(0, 10), 0))
        window.press("h")
        left, top, right, bottom = histogram = window.find("histogram", "Picture", "control")
        window.expect_copy(histogram, re.compile("r: 0 to 50, mean 25"))
        # Black moves up to a quarter, which is above the red.
        window.click((left, top, (left + right) // 2, bottom))
        window.find(re.compile(r"black is 6\d.* white is 255"), "Picture")
        window.expect_none(paint(0, 10))
        window.expect(CLEARED)
    with Window(display, sample, "--draw", 10) as window:
        window.expect(paint(0, 10))
        window.press("shift+d")
        both = wait_for(lambda: (box := window.locate(SHOWN)) and box[2] - box[0] >
                        3 * (box[3] - box[1]) and box, "two pictures")
        assert both[0] < alone[0]


def test_texture_command_has_the_same_tools(sample, tmp_path):
    def written(*options):
        ask("texture", sample, "--draw", 10, "--output", tmp_path / "a.png", *options)
        return Image.open(tmp_path / "a.png").getpixel((0, 0))[:3]

    assert written("--channel", "Green") == (100, 100, 100)
    assert written("--channel", "r", "--range", "auto") == (255, 255, 255)
    for text in "50,150", "50..150", " 50 : 150 ", "50,0;150,0":
        assert written("--range", text) == (0, 128, 255)
    assert "--range" in run("jgfx", "texture", sample, "--range", "1,5,3", status=2).stderr
    ask("texture", sample, "--draw", 10, "--raw", "--output", tmp_path / "a.raw")
    assert (tmp_path / "a.raw").read_bytes()[:4] == bytes((50, 100, 200, 0))
    red = ask("texture", sample, "--draw", 10, "--histogram")["histogram"]["channels"][0]
    assert (red["lowest"], red["highest"], red["mean"]) == (0, 50, 25)
    assert (red["bins"][0], red["bins"][25], sum(red["bins"])) == (2048, 2048, 4096)


def test_other_scripts_are_drawn_where_a_font_has_them(display, sample):
    """Names of equal length look alike only if each character is a replacement mark."""
    looks = []
    for name in "日本語", "中文字":
        path = shutil.copy(sample, sample.with_name(name))
        with Window(display, path) as window:
            window.expect(SHOWN)
            looks.append(window.grab(window.find(name, "header")))
    assert looks[0].tobytes() != looks[1].tobytes()


@pytest.mark.parametrize("fault", [{}, {"FAULT_HANGS": 1}], ids=["crash", "hang"])
def test_a_failing_call_is_named_and_can_be_skipped(display, tmp_path, fault):
    capture(tmp_path / "a.jgfx", "0", "colored_draws", 9)
    call = next(call["call"] for call in ask("calls", tmp_path / "a.jgfx")["calls"]
                if call["draw"] == 4)
    with Window(display, tmp_path / "a.jgfx", "--patience", 3 if fault else 60,
                LD_PRELOAD=FAULTY_DRIVER, FAULT_RED=20, **fault) as window:
        window.find(re.compile(f"The driver .* call {call}, glDrawArrays"), "banners")
        window.click_text("Skip that call")
        window.expect(paint(0, 9))
        window.press(*["Up"] * 5)
        window.expect(paint(0, 3))


def test_two_workers_that_crash_together_blame_nothing_yet(display, sample):
    """Only a careful replay can name the call, and the second worker's was not one either."""
    with Window(display, sample, "--draw", 2, "--patience", 600, LD_PRELOAD=FAULTY_DRIVER,
                FAULT_RED=200, FAULT_HANGS=1) as window:
        window.expect(paint(0, 2))
        first = window.both_workers()
        window.find("Cancel", "status")
        window.press("Next")
        wait_for(lambda: len(window.find_all("Cancel", "status")) == 2, "both workers to hang")
        window.process.send_signal(signal.SIGSTOP)
        for pid in first:
            os.kill(pid, signal.SIGSEGV)
        wait_for(lambda: not window.workers(), "them to crash")
        window.process.send_signal(signal.SIGCONT)
        wait_for(lambda: not any(os.path.exists(f"/proc/{pid}") for pid in first), "their end")
        # What the window shows after this is newer than that.
        window.press("question")
        window.find("Keys", "dialog")
        assert not window.shown("banners")


def test_long_work_can_be_cancelled(display, sample):
    with Window(display, sample, "--draw", 2, LD_PRELOAD=FAULTY_DRIVER, FAULT_RED=200,
                FAULT_HANGS=1) as window:
        window.expect(paint(0, 2))
        busy = set(window.both_workers())
        window.click_text("Cancel", "status")
        window.find("Resume what was cancelled")
        wait_for(lambda: busy - set(window.workers()), "a worker to be ended")
        window.press("Down")
        window.expect(paint(0, 3))
