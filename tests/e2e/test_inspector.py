"""Stepping in the real window, and its workers."""
import os
import re
import signal

import pytest

from tools import capture, run
from window import LARGE, PATIENCE, Window, needs_inspector, process_fields, wait_for

pytestmark = needs_inspector

LAST_DRAW = 40
CLEARED = (0, 0, 255)
SWATCH = (250, 120, 10)


def paint(frame, draw):
    """The colour that tests/inspector/colored_draws.c leaves in the top half."""
    return (5 * draw % 256, 100 + 40 * frame, 200)


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    path = tmp_path_factory.mktemp("inspector") / "100%s ##draws.jgfx"
    capture(path, "0-3", "colored_draws", LAST_DRAW)
    return path


@pytest.fixture
def window(display, sample):
    with Window(display, sample) as opened:
        opened.expect(paint(0, LAST_DRAW))
        yield opened


def test_opens_upright_on_the_last_draw_of_the_first_frame(window, sample):
    top, bottom = window.expect(paint(0, LAST_DRAW)), window.expect(CLEARED)
    assert (top[0], top[2], top[3]) == (bottom[0], bottom[2], bottom[1])
    assert window.title() == f"{sample.name} - jgfx"


def test_keys_step_draws_and_frames(window):
    for keys, frame, draw in [(["Up"], 0, 39), (["Up"], 0, 38), (["Down"], 0, 39),
                              (["Next"], 1, 39), (["Home", "Down"], 1, 1), (["Up", "Up"], 0, 40),
                              (["Down", "End"], 1, 40), (["Up", "Prior"], 0, 39)]:
        window.press(*keys)
        window.expect(paint(frame, draw))
    window.press("Home", "Up")
    window.expect(CLEARED, at_least=8 * LARGE)


def test_no_quick_press_is_lost(window):
    window.press(*["Up"] * 33)
    window.expect(paint(0, 7))
    window.press(*["Down"] * 9, *["Up", "Down", "Down"] * 10)
    window.expect(paint(0, 26))


def test_steps_through_a_frame_without_draws(window):
    window.press("Next", "Down", "Down", "Down")
    window.expect(paint(3, 1))
    window.press("Up", "Up", "Up", "Up")
    window.expect(paint(1, 39))


def test_a_texture_opens_large_and_keys_still_step(window):
    window.click(window.expect(SWATCH, at_least=1000))
    window.expect(SWATCH)
    window.press("Up")
    window.expect(paint(0, 39))


def test_device_picture_and_depth(window):
    window.press("Up")
    top = window.expect(paint(0, 39))
    window.press("d")
    window.expect(paint(0, LAST_DRAW))
    window.press("d", "a")
    window.expect((128, 128, 128), tolerance=1)
    window.press("a")
    assert window.expect(paint(0, 39)) == top


def test_zoom(window):
    fitted = window.expect(paint(0, LAST_DRAW))
    window.press("1")
    window.expect_none(CLEARED)
    left, top, right, bottom = window.expect(CLEARED, at_least=64 * 32)
    assert (right - left, bottom - top) == (64, 32)
    window.press("f")
    assert window.expect(paint(0, LAST_DRAW)) == fitted
    window.click(fitted, button=4, times=8)
    window.expect_none(CLEARED, at_least=1)


def test_an_old_picture_is_not_passed_off_as_the_new_one(window):
    workers = window.both_workers()
    for pid in workers:
        os.kill(pid, signal.SIGSTOP)
    window.press("Next")
    window.expect_none(paint(0, LAST_DRAW))
    window.press("Prior")
    window.expect(paint(0, LAST_DRAW))
    window.press("Next")
    for pid in workers:
        os.kill(pid, signal.SIGCONT)
    window.expect(paint(1, LAST_DRAW))


def test_killed_workers_are_reported_and_restarted(window):
    workers = window.both_workers()
    for pid in workers:
        os.kill(pid, signal.SIGKILL)
    window.find("A worker was ended by signal 9 (Killed).", "banners")
    # An end that the window learns of after the key would bring the banner back.
    wait_for(lambda: not any(os.path.exists(f"/proc/{pid}") for pid in workers), "both ends")
    window.press("Next")
    window.expect(paint(1, LAST_DRAW))
    wait_for(lambda: not window.shown("banners"), "the banner to go")


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_no_worker_outlives_the_window(window, ending):
    workers = window.both_workers()
    # A stopped worker stands in for one that hangs in the driver.
    os.kill(workers[0], signal.SIGSTOP)
    window.process.send_signal(ending)
    assert window.process.wait(PATIENCE) == (0 if ending == signal.SIGTERM else -ending)
    wait_for(lambda: not any(map(process_fields, workers)), "the workers to end")


def test_sleeps_when_idle(window):
    window.expect_rest()


def test_a_long_list_follows_the_selection_and_takes_clicks(display, tmp_path):
    path = tmp_path / "long.jgfx"
    capture(path, "0", "colored_draws", 6000)
    with Window(display, path) as window:
        window.expect(paint(0, 6000))
        window.find("6000", "Draws")
        window.click_text("5998", "Draws")
        window.expect(paint(0, 5998))
        window.press("Up")
        window.expect(paint(0, 5997))


def test_a_capture_that_was_cut_short(display, tmp_path):
    path = tmp_path / "cut.jgfx"
    capture(path, "3", "colored_draws", 5, "abort", status=None, cwd=tmp_path)
    with Window(display, path, "--scale", "1.25") as window:
        window.expect(paint(3, 5))
        window.find(re.compile("The capture was cut short: the program"), "banners")


@pytest.mark.parametrize("contents", [None, b"", b"not a capture" * 100])
def test_a_bad_file_gives_one_message(display, tmp_path, contents):
    path = tmp_path / "bad.jgfx"
    if contents is not None:
        path.write_bytes(contents)
    lines = run("jgfx-inspect", path, status=2, DISPLAY=display).stderr.splitlines()
    assert len(lines) == 1 and "bad.jgfx" in lines[0]


def test_no_display_gives_one_message(sample):
    lines = run("jgfx-inspect", sample, status=2).stderr.splitlines()
    assert len(lines) == 1 and "display" in lines[0]


def test_command_line():
    assert "Example" in run("jgfx-inspect", "--help").stdout
    assert run("jgfx-inspect", "--version").stdout.startswith("jgfx-inspect ")
    for arguments in ["--draw", "1"], ["a", "b", "c"], ["--frob", "a"], ["--scale", "huge", "a"]:
        assert "--help" in run("jgfx-inspect", *arguments, status=2).stderr
