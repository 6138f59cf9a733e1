"""Runs the built programs. JGFX_BUILD names the build folder if it is not ./build."""
import json
import os
import select
import subprocess
from contextlib import contextmanager
from pathlib import Path

from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("JGFX_BUILD", ROOT / "build")).resolve() / "bin"
# What a request with a field that its query lacks brings on. None of jgfx's own may have one.
UNKNOWN_FIELD = "query has no field"


def environment(**extra):
    """This process's environment, with the built programs first in PATH and no display."""
    variables = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY")}
    variables["PATH"] = f"{BIN}:{variables['PATH']}"
    # The inspector must neither read nor write the user's own preferences.
    variables["XDG_CONFIG_HOME"] = os.devnull
    # Most of a test's time is llvmpipe compiling shaders that then run for a few pixels.
    variables.setdefault("GALLIVM_PERF", "nopt")
    return {**variables, **{name: str(value) for name, value in extra.items()}}


def run(*command, status=0, cwd=None, timeout=120, **variables):
    """Runs a command and checks its exit status, unless `status` is None."""
    done = subprocess.run([str(word) for word in command], env=environment(**variables), cwd=cwd,
                          capture_output=True, text=True, errors="replace", timeout=timeout,
                          stdin=subprocess.DEVNULL)
    assert status is None or done.returncode == status, \
        f"{command} gave status {done.returncode}\n{done.stdout[-2000:]}\n{done.stderr[-2000:]}"
    assert UNKNOWN_FIELD not in done.stderr or "--edits" in command, done.stderr
    return done


@contextmanager
def xvfb(size):
    """The name of an X display of the tests' own."""
    read_end, write_end = os.pipe()
    server = subprocess.Popen(
        ["Xvfb", "-displayfd", str(write_end), "-screen", "0", f"{size}x24", "-nolisten", "tcp",
         "-noreset"], pass_fds=[write_end], stderr=subprocess.DEVNULL)
    os.close(write_end)
    try:
        with os.fdopen(read_end) as number:
            assert select.select([number], [], [], 60)[0], "Xvfb did not start"
            yield ":" + number.readline().strip()
    finally:
        server.terminate()
        server.wait(60)


def capture(path, frames, *command, options=(), **arguments):
    return run("jgfx-capture", "--frames", frames, "--output", path, *options, "--", *command,
               **arguments)


def over_driver(name):
    """Goes before a command, to put a test library between jgfx and the driver as part of that."""
    library = BIN.parent / f"lib/tests/lib{name}.so"
    return "sh", "-c", f'LD_PRELOAD="$LD_PRELOAD:{library}" exec "$0" "$@"'


def ask(command, path, *options, **arguments):
    return json.loads(run("jgfx", command, path, *options, "--json", **arguments).stdout)


def pixels(path):
    with Image.open(path) as image:
        return image.size, image.convert("RGB").tobytes()


def notice_codes(answer):
    return {notice["code"] for notice in answer["notices"]}


class Server:
    """A client of `jgfx serve`."""

    def __init__(self, path):
        self.process = subprocess.Popen([BIN / "jgfx", "serve", path], env=environment(),
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.greeting = json.loads(self.process.stdout.readline())

    def send(self, line):
        self.process.stdin.write(line + b"\n")
        self.process.stdin.flush()
        reply = json.loads(self.process.stdout.readline())
        return reply, self.process.stdout.read(reply.get("payload", 0))

    def ask(self, query, **fields):
        """The reply and its payload."""
        return self.send(json.dumps({"query": query, **fields}).encode())

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.stdin.close()
        self.process.stdout.close()
        self.process.wait(timeout=60)
