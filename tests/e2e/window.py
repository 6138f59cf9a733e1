"""Drives the real jgfx-inspect window with xdotool, and finds the colours that it shows."""
import subprocess
import time
from pathlib import Path

import pytest
from PIL import ImageChops, ImageGrab

from tools import BIN, environment, run

needs_inspector = pytest.mark.skipif(not (BIN / "jgfx-inspect").exists(),
                                     reason="built with JGFX_INSPECTOR=OFF")

SELECTION = (43, 67, 114)
FAILURE_BANNER = (50, 34, 39)
WARNING_BANNER = (48, 43, 35)
EDITS_BANNER = (42, 38, 55)
# More pixels of one colour than text or a thumbnail has.
LARGE = 20000
PATIENCE = 60


def wait_for(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return result


def process_fields(pid):
    """The fields of /proc/PID/stat from the state on, or None if the process has ended."""
    try:
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    except OSError:
        return None
    return None if fields[0] == "Z" else fields


class Window:
    def __init__(self, display, *arguments, **variables):
        self.display = display
        self.process = subprocess.Popen([BIN / "jgfx-inspect", *map(str, arguments)],
                                        env=environment(DISPLAY=display, **variables))

    def __enter__(self):
        try:
            self.id = wait_for(self.find, "the window")[0]
        except BaseException:
            self.__exit__()
            raise
        self.xdotool("mousemove", "--window", self.id, 400, 5)
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def find(self):
        assert self.process.poll() is None, "jgfx-inspect has ended"
        return run("xdotool", "search", "--all", "--onlyvisible", "--pid", self.process.pid,
                   "--name", "jgfx", status=None, DISPLAY=self.display).stdout.split()

    def xdotool(self, *words):
        return run("xdotool", *words, DISPLAY=self.display).stdout

    def press(self, *keys):
        self.xdotool("key", "--delay", 0, *keys)

    def type(self, text):
        self.xdotool("type", "--delay", 0, "--", text)

    def clipboard(self):
        return run("xclip", "-out", "-selection", "clipboard", status=None, timeout=PATIENCE,
                   DISPLAY=self.display).stdout

    def copy_at(self, x, y):
        """The text at a point of the screen, as Ctrl+C copies it."""
        self.xdotool("mousemove", x, y, "sleep", 0.1, "key", "ctrl+c")
        return self.clipboard()

    def geometry(self):
        """Left, top, width and height."""
        fields = dict(line.split("=") for line in
                      self.xdotool("getwindowgeometry", "--shell", self.id).split())
        return [int(fields[name]) for name in ("X", "Y", "WIDTH", "HEIGHT")]

    def title(self):
        return self.xdotool("getwindowname", self.id).strip()

    def click(self, box, button=1, times=1):
        self.xdotool("mousemove", (box[0] + box[2]) // 2, (box[1] + box[3]) // 2,
                     "click", "--repeat", times, "--delay", 1, button)

    def locate(self, color, at_least=LARGE, tolerance=0):
        """The box on the screen around the pixels of a colour, if there are enough of them."""
        assert self.process.poll() is None, "jgfx-inspect has ended"
        bands = ImageGrab.grab(xdisplay=self.display).convert("RGB").split()
        red, green, blue = (band.point([255 * (abs(v - wanted) <= tolerance) for v in range(256)])
                            for band, wanted in zip(bands, color))
        mask = ImageChops.darker(ImageChops.darker(red, green), blue)
        return mask.getbbox() if mask.histogram()[255] >= at_least else None

    def expect(self, color, **options):
        return wait_for(lambda: self.locate(color, **options), f"the colour {color}")

    def expect_none(self, color, **options):
        wait_for(lambda: not self.locate(color, **options), f"the colour {color} to go")

    def workers(self):
        pids = [int(path.name) for path in Path("/proc").iterdir() if path.name.isdigit()]
        return [pid for pid in pids
                if (fields := process_fields(pid)) and int(fields[1]) == self.process.pid]

    def both_workers(self):
        return wait_for(lambda: len(pids := self.workers()) == 2 and pids, "two workers")
