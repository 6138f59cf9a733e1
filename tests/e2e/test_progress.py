"""A slow command shows a terminal how far it has come, and Ctrl-C leaves nothing of it."""
import contextlib
import fcntl
import os
import pty
import re
import signal
import subprocess
import termios
from pathlib import Path

import pytest

from board import PATIENCE, read_until, wait_for
from test_report import needs_reports
from tools import BIN, capture, environment, run

HANGS = {"LD_PRELOAD": BIN.parent / "lib/tests/libfaulty_driver.so", "FAULT_RED": 3,
         "FAULT_HANGS": 1, "ASAN_OPTIONS": "verify_asan_link_order=0"}


def take_terminal():
    """Tests that were started in the background ignore Ctrl-C, and would pass that on."""
    fcntl.ioctl(0, termios.TIOCSCTTY, 0)
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@contextlib.contextmanager
def on_terminal(*words, stdout=None, **variables):
    """Gives the process and the user's end of its terminal."""
    user, terminal = pty.openpty()
    with subprocess.Popen([str(word) for word in words], env=environment(**variables),
                          stdin=terminal, stdout=stdout or terminal, stderr=terminal,
                          start_new_session=True, preexec_fn=take_terminal) as process:
        try:
            yield process, user
        finally:
            process.kill()
            os.close(user)
            os.close(terminal)


def processes_with(text):
    """The living processes that have it in their command line."""
    def command_line(path):
        with contextlib.suppress(OSError):
            return path.read_bytes()
        return b""
    return [path for path in Path("/proc").glob("[0-9]*/cmdline")
            if os.fsencode(text) in command_line(path)]


def screen(text):
    """The lines that a terminal shows after this output."""
    lines = []
    for line in text.split("\n"):
        shown = ""
        for piece in line.split("\r"):
            shown = piece + shown[len(piece):]
        lines.append(shown.rstrip())
    return lines


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    capture(tmp_path / "a.jgfx", "0", "tiles", 5)
    return tmp_path / "a.jgfx"


@pytest.mark.parametrize("words", [
    "profile", "findings", "pixel --at 1,1", "texture --output out.png", "replay --junit out.xml",
    "trace --output out.json", pytest.param("report --output out.zip", marks=needs_reports)])
def test_progress_shows_and_ctrl_c_leaves_nothing(path, tmp_path, words):
    command, *options = words.split()
    with on_terminal("jgfx", command, path, *options, TMPDIR=tmp_path, **HANGS) as (process, user):
        assert re.search(rf"\rjgfx: {command}: .*\d+ s", read_until(user, b" s"))
        os.write(user, b"\x03")
        assert process.wait(PATIENCE) == -signal.SIGINT
    wait_for(lambda: not processes_with(path), "its workers to end")
    assert list(tmp_path.iterdir()) == [path]


def test_the_line_gives_way_to_results_and_stays_out_of_pipes(path, tmp_path):
    os.mkfifo("slow.png")
    words = "jgfx", "texture", path, "--output", "slow.png"
    with on_terminal(*words) as (process, user):
        output = read_until(user, b" s")
        assert re.search(r"jgfx: texture: (call \d+ of \d+, )?\d+ s", output)
        assert Path("slow.png").read_bytes().startswith(b"\x89PNG")
        output += read_until(user, b"\n")
        assert process.wait(PATIENCE) == 0
    with subprocess.Popen(["sh", "-c", "sleep 1.5; cat slow.png"], stdout=subprocess.DEVNULL):
        piped = run(*words)
    assert piped.stderr == "" and screen(output)[0] == piped.stdout.splitlines()[0]
