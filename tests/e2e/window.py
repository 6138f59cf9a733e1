"""Drives the real jgfx-inspect window with xdotool.

Texts and controls are found in the window's transcript, and pictures by their colours.
A `part` is a panel's name, or header, banners, docks, status or dialog. A pattern is a whole text,
or a compiled expression for its start. Boxes are left, top, right and bottom on the screen.
"""
import json
import os
import re
import subprocess
import tempfile
import time
from pathlib import Path

import pytest
from PIL import ImageChops, ImageGrab

from tools import BIN, UNKNOWN_FIELD, environment, run

# An inspector that cmake left out by itself is a failure.
needs_inspector = pytest.mark.skipif(
    "JGFX_INSPECTOR:BOOL=OFF" in (BIN.parent / "CMakeCache.txt").read_text(),
    reason="built with JGFX_INSPECTOR=OFF")

# More pixels of one colour than text or a thumbnail has.
LARGE = 20000
PATIENCE = 60


def wait_for(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, \
            f"gave up waiting for {what() if callable(what) else what}"
        time.sleep(0.05)
    return result


def process_fields(pid):
    """The fields of /proc/PID/stat from the state on, or None if the process has ended."""
    try:
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    except OSError:
        return None
    return None if fields[0] == "Z" else fields


def fits(pattern, text):
    return text.strip() == pattern if isinstance(pattern, str) else pattern.match(text)


def middle(box):
    return (box[0] + box[2]) // 2, (box[1] + box[3]) // 2


class Window:
    def __init__(self, display, *arguments, **variables):
        self.display = display
        self.folder = tempfile.TemporaryDirectory()
        self.transcript = Path(self.folder.name, "transcript.json")
        self.process = subprocess.Popen(
            [BIN / "jgfx-inspect", *map(str, arguments)],
            env=environment(**{"DISPLAY": display, **variables},
                            JGFX_INSPECT_TRANSCRIPT=self.transcript))

    def __enter__(self):
        try:
            wait_for(lambda: self.is_running() and self.transcript.exists(), "the first picture")
            self.id = wait_for(self.search, "the window")[0]
            self.corner = self.geometry()[:2]
            self.point_at_nothing()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        said = self.workers_errors()
        self.process.kill()
        self.process.wait(PATIENCE)
        self.folder.cleanup()
        assert UNKNOWN_FIELD not in said

    def workers_errors(self):
        try:
            return "".join(fd.read_text(errors="replace")
                           for fd in Path(f"/proc/{self.process.pid}/fd").iterdir()
                           if os.path.realpath(fd).startswith("/memfd:errors"))
        except OSError:
            return ""

    def is_running(self):
        assert self.process.poll() is None, "jgfx-inspect has ended"
        return True

    def search(self):
        return run("xdotool", "search", "--all", "--onlyvisible", "--pid", self.process.pid,
                   "--name", "jgfx", status=None, DISPLAY=self.display).stdout.split()

    def shown(self, part=None, kind="text"):
        """Each text with its box, in the order of drawing."""
        self.is_running()
        return [(item["text"], tuple(map(sum, zip(item["box"], 2 * self.corner))))
                for item in json.loads(self.transcript.read_bytes())
                if item["kind"] == kind and part in (None, item["part"])]

    def find_all(self, pattern, part=None, kind="text"):
        return [box for text, box in self.shown(part, kind) if fits(pattern, text)]

    def find(self, pattern, part=None, kind="text"):
        """Waits for it, and gives the first one's box."""
        return wait_for(lambda: self.find_all(pattern, part, kind),
                        lambda: f"{pattern} among {list(dict(self.shown(part, kind)))}")[0]

    def rows(self, part):
        """From the top down, each line's texts with spaces between them, and the first's box."""
        rows = {}
        for text, box in self.shown(part):
            y = middle(box)[1]
            rows.setdefault(next((near for near in rows if abs(near - y) < 5), y), []).append(
                (box, text.strip()))
        return [(" ".join(text for _, text in sorted(row) if text), min(row)[0])
                for _, row in sorted(rows.items())]

    def find_row(self, pattern, part):
        return wait_for(lambda: [box for text, box in self.rows(part) if fits(pattern, text)],
                        lambda: f"{pattern} among {list(dict(self.rows(part)))}")[0]

    def find_beside(self, row, pattern, part, kind="text"):
        """The first that fits on the line of the box `row`."""
        return wait_for(lambda: [box for box in self.find_all(pattern, part, kind)
                                 if box[1] <= middle(row)[1] < box[3]], pattern)[0]

    def find_pixel(self, x, y, width, height):
        """The point where Picture shows that pixel of an image of that size, as a box."""
        left, top, right, bottom = self.find("", "Picture", "image")
        return 2 * (int(left + (x + 0.5) * (right - left) / width),
                    int(top + (y + 0.5) * (bottom - top) / height))

    def xdotool(self, *words):
        return run("xdotool", *words, DISPLAY=self.display).stdout

    def press(self, *keys):
        self.xdotool("key", "--delay", 0, *keys)

    def type(self, text):
        self.xdotool("type", "--delay", 0, "--", text)

    def clipboard(self):
        return run("xclip", "-out", "-selection", "clipboard", status=None, timeout=PATIENCE,
                   DISPLAY=self.display).stdout

    def replace_text(self, new, old=""):
        """Types over the field that starts with `old`, once that has the keyboard."""
        self.find(re.compile(re.escape(old)), kind="focus")
        self.press("ctrl+a")
        self.type(new)

    def enter(self, new, old=""):
        self.replace_text(new, old)
        self.press("Return")

    def point_at(self, box):
        self.xdotool("mousemove", *middle(box))

    def point_at_nothing(self):
        self.xdotool("mousemove", "--window", self.id, 1, 1)

    def expect_copy(self, box, pattern):
        """Waits until Ctrl+C copies that there."""
        self.point_at(box)
        return wait_for(lambda: self.press("ctrl+c") or fits(pattern, self.clipboard()),
                        lambda: f"{pattern} in place of {self.clipboard()}")

    def expect_selected(self, pattern):
        """Where nothing else is to be copied, that is the selected call."""
        self.expect_copy(self.find("jgfx", "header"), pattern)

    def geometry(self):
        """Left, top, width and height."""
        fields = dict(line.split("=") for line in
                      self.xdotool("getwindowgeometry", "--shell", self.id).split())
        return [int(fields[name]) for name in ("X", "Y", "WIDTH", "HEIGHT")]

    def title(self):
        return self.xdotool("getwindowname", self.id).strip()

    def click(self, box, button=1, times=1):
        self.xdotool("mousemove", *middle(box), "click", "--repeat", times, "--delay", 1, button)

    def click_text(self, pattern, part=None):
        self.click(self.find(pattern, part))

    def grab(self, box=None):
        self.is_running()
        return ImageGrab.grab(box, xdisplay=self.display).convert("RGB")

    def locate(self, color, at_least=LARGE, tolerance=0, within=None):
        """The box around the pixels of a colour, if there are enough of them."""
        bands = self.grab(within).split()
        red, green, blue = (band.point([255 * (abs(v - wanted) <= tolerance) for v in range(256)])
                            for band, wanted in zip(bands, color))
        mask = ImageChops.darker(ImageChops.darker(red, green), blue)
        if mask.histogram()[255] < at_least:
            return None
        return tuple(map(sum, zip(mask.getbbox(), 2 * (within or (0, 0))[:2])))

    def expect(self, color, **options):
        return wait_for(lambda: self.locate(color, **options), f"the colour {color}")

    def expect_none(self, color, **options):
        wait_for(lambda: not self.locate(color, **options), f"the colour {color} to go")

    def workers(self):
        pids = [int(path.name) for path in Path("/proc").iterdir() if path.name.isdigit()]
        return [pid for pid in pids
                if (fields := process_fields(pid)) and int(fields[1]) == self.process.pid]

    def expect_rest(self):
        def ticks():
            return [(process_fields(pid) or [])[11:13]
                    for pid in [self.process.pid, *self.workers()]]

        def rests():
            before = ticks()
            time.sleep(0.5)
            return ticks() == before

        wait_for(rests, "the window and its workers to rest")

    def both_workers(self):
        return wait_for(lambda: len(pids := self.workers()) == 2 and pids, "two workers")
