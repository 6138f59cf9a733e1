"""Weston, and the inspector's window on it."""
import re
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tools import environment, run
from window import PATIENCE, Window, wait_for


def listens(folder):
    """The file appears a moment before the socket listens; flag 0x10000 says that it does."""
    sockets = Path("/proc/net/unix").read_text(errors="replace")
    return re.search(rf" 00010000 .* {re.escape(folder)}/test\n", sockets)


@contextmanager
def weston(*options, backend="headless", **variables):
    """Gives the variables that lead to a compositor of the test's own."""
    with tempfile.TemporaryDirectory() as folder, subprocess.Popen(
            ["weston", f"--backend={backend}-backend.so", "--use-pixman", "--no-config",
             "--socket=test", "--idle-time=0", *options],
            env=environment(XDG_RUNTIME_DIR=folder, **variables),
            stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            wait_for(lambda: process.poll() is not None or listens(folder), "Weston")
            assert process.poll() is None, "Weston has ended"
            yield {"XDG_RUNTIME_DIR": folder, "WAYLAND_DISPLAY": "test"}
        finally:
            process.terminate()


class WaylandWindow(Window):
    """Headless Weston has no pointer, keyboard or clipboard, so this needs one that is a window on
    the X display, and whose kiosk shell gives the inspector all of that."""

    def __init__(self, display, compositor, *arguments, **variables):
        super().__init__(display, *arguments, **compositor, **variables)
        self.compositor = compositor

    def search(self):
        return run("xdotool", "search", "--onlyvisible", "--class", "Weston Compositor",
                   status=None, DISPLAY=self.display).stdout.split()

    def clipboard(self):
        return run("wl-paste", "--no-newline", status=None, timeout=PATIENCE,
                   **self.compositor).stdout
