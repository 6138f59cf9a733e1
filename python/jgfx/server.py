"""The client of one `jgfx serve` process."""
from __future__ import annotations

import json
import os
import select
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any, Mapping

import numpy

from .answers import Answer
from .errors import Error, ReplayDied

BLOCK_BYTES = 1 << 20
QUOTED_BYTES = 2000
SECONDS_TO_LEAVE = 5
# The server reports these as they happen. Any other line of progress may be old.
FAULTS = (signal.SIGSEGV, signal.SIGBUS, signal.SIGABRT, signal.SIGFPE, signal.SIGILL,
          signal.SIGTRAP)


def find_program() -> str:
    # A build folder links to the module's source, so links are not followed.
    beside = os.path.abspath(os.path.join(__file__, "../../../../../bin/jgfx"))
    program = shutil.which(beside) or shutil.which("jgfx")
    if not program:
        raise Error(f"the program jgfx is neither at {beside} nor in PATH. Install it, or give "
                    "its path as program=.")
    return program


def encode_value(value: object) -> Any:
    if isinstance(value, (numpy.ndarray, numpy.generic)):
        return value.tolist()
    if isinstance(value, Answer):
        return value.to_dict()
    if isinstance(value, Path):
        return str(value)
    if isinstance(value, (set, frozenset, range)):
        return list(value)
    raise TypeError(f"a request cannot hold a {type(value).__name__}.")


def encode_request(request: Mapping[str, Any]) -> bytes:
    # With progress, a crash or a hang can be blamed on a call.
    return json.dumps({**request, "progress": True}, default=encode_value,
                      allow_nan=False).encode() + b"\n"


class Server:
    def __init__(self, program: str, path: str, host: str | None,
                 variables: Mapping[str, str] | None) -> None:
        self.title = f"the replay of {path}" + (f" on {host}" if host else "")
        self.is_remote = bool(host)
        self.incoming = bytearray()
        self.progress = Answer({})
        self.deadline: float | None = None
        self.errors = tempfile.TemporaryFile()
        try:
            self.process = subprocess.Popen(
                [program, "serve", *([f"--on={host}"] if host else []), "--", path], bufsize=0,
                stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self.errors, env=variables)
        except OSError as error:
            self.errors.close()
            raise Error(f"cannot run {program}: {error.strerror}.") from None
        assert self.process.stdin and self.process.stdout
        self.requests, self.replies = self.process.stdin, self.process.stdout
        self.poller = select.poll()
        self.poller.register(self.replies, select.POLLIN)
        try:
            self.read_line()
        except EOFError:
            raise Error(self.stop() or f"{self.title} did not start.") from None
        except BaseException:
            self.kill()
            raise

    def ask(self, request: bytes, timeout: float | None) -> tuple[Answer, bytearray]:
        """The reply and its payload. If this raises, the process has ended."""
        self.deadline = None if timeout is None else time.monotonic() + timeout
        self.progress = Answer({})
        try:
            unsent = memoryview(request)
            while unsent:
                unsent = unsent[os.write(self.requests.fileno(), unsent):]
            while "progress" in (reply := self.read_line()):
                self.progress = reply.progress
            return reply, self.read_bytes(reply.get("payload", 0))
        except (EOFError, BrokenPipeError):
            raise self.explain_ending() from None
        except TimeoutError:
            self.kill()
            raise ReplayDied(f"{self.title} gave no answer within {timeout:g} seconds"
                             f"{self.place()}, and was ended.",
                             self.progress.get("call", None)) from None
        except BaseException:
            # After Ctrl-C, the rest of this reply would be taken for the next.
            self.kill()
            raise

    def read_more(self) -> None:
        if self.deadline is not None:
            left = self.deadline - time.monotonic()
            if left <= 0 or not self.poller.poll(left * 1000):
                raise TimeoutError
        block = os.read(self.replies.fileno(), BLOCK_BYTES)
        if not block:
            raise EOFError
        self.incoming += block

    def read_bytes(self, size: int) -> bytearray:
        while len(self.incoming) < size:
            self.read_more()
        taken, self.incoming = self.incoming, self.incoming[size:]
        del taken[size:]
        return taken

    def read_line(self) -> Answer:
        searched = 0
        while (end := self.incoming.find(b"\n", searched)) < 0:
            searched = len(self.incoming)
            self.read_more()
        line: Answer = json.loads(self.read_bytes(end + 1), object_hook=Answer)
        return line

    def place(self) -> str:
        call = self.progress.get("call", None)
        return "" if call is None else f" in call {call} ({self.progress.name})"

    def explain_ending(self) -> ReplayDied:
        said = self.stop()
        said = said and f" It said:\n{said}"
        status = self.process.returncode
        # ssh passes a signal on as a shell does.
        number = status - 128 if self.is_remote and status > 128 else -status
        if not 0 < number < signal.NSIG:
            return ReplayDied(f"{self.title} ended with status {status}.{said}")
        if number not in FAULTS:
            self.progress = Answer({})
        elif not self.place():
            said = f" Open it with careful=True to learn in which call.{said}"
        return ReplayDied(f"{self.title} was killed by signal {number} "
                          f"({signal.strsignal(number)}){self.place()}.{said}",
                          self.progress.get("call", None), number)

    def kill(self) -> None:
        self.process.kill()
        self.stop()

    def stop(self) -> str:
        """Returns the last of what the process said."""
        self.requests.close()
        try:
            self.process.wait(SECONDS_TO_LEAVE)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()
        self.replies.close()
        with self.errors:
            self.errors.seek(max(0, self.errors.seek(0, os.SEEK_END) - QUOTED_BYTES))
            return self.errors.read().decode(errors="replace").strip()
