"""An open capture."""
from __future__ import annotations

import os
from contextlib import contextmanager
from functools import partial
from typing import Any, Iterable, Iterator, Mapping

from .answers import Answer, Reply
from .edits import Edit, add_edits
from .errors import QueryError
from .places import Frame, Place
from .server import Server, find_program
from .session import Session


class Capture:
    """What `open` returns. `info` is the answer to the info query."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self.info = self.query("info")
        self.frames = [Frame(session, fields) for fields in self.info.frames]

    @property
    def process_id(self) -> int | None:
        """That of the replay process, if one runs, as for a profiler or a debugger."""
        return self._session.server.process.pid if self._session.server else None

    @property
    def timeout(self) -> float | None:
        """The seconds that a query may take, or None for no limit."""
        return self._session.timeout

    @timeout.setter
    def timeout(self, seconds: float | None) -> None:
        self._session.timeout = seconds

    def query(self, name: str, /, **fields: Any) -> Reply:
        """Asks any query of the protocol. A field that is None is left out."""
        return self._session.query(name, fields)

    def frame(self, number: int) -> Frame:
        """By the program's count of frames, where `frames` is indexed from the first captured."""
        for frame in self.frames:
            if frame.number == number:
                return frame
        raise QueryError(f"frame {number} is not in {self.info.file}" + (
            f", whose first is {self.frames[0].number} and last is {self.frames[-1].number}."
            if self.frames else ", which has no frames."))

    def after_call(self, number: int) -> Place:
        return Place(self._session, call=number)

    def findings(self, frame: int | None = None, ignore: str | Iterable[str] = (),
                 shaders: bool = False) -> list[Answer]:
        """Mistakes and waste, the worst first. `ignore` has codes to leave out."""
        return list(self.query("findings", frame=frame, shaders=shaders,
                               ignore=ignore if isinstance(ignore, str) else list(ignore)).findings)

    def edit(self, *edits: Edit) -> None:
        """From now on, replays with these edits in place of any others."""
        self._session.query("edits", add_edits({}, edits))

    @contextmanager
    def edited(self, *edits: Edit) -> Iterator[Capture]:
        """Adds edits for the length of a `with` block."""
        earlier = self._session.edits
        self._session.query("edits", add_edits(earlier, edits))
        try:
            yield self
        finally:
            self._session.return_to(earlier)

    def close(self) -> None:
        self._session.close()

    def __enter__(self) -> Capture:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def open(path: str | os.PathLike[str], *, on: str | None = None, timeout: float | None = None,
         careful: bool = False, program: str | os.PathLike[str] | None = None,
         env: Mapping[str, str] | None = None) -> Capture:
    """Opens a capture or a report's zip, in a replay process of its own.

    `on` is a host for ssh, whose GPU then replays it. A query that takes over `timeout` seconds
    ends the process. A `careful` replay waits after each draw, so that a crash or a hang comes in
    the call to blame. `program` is the path of jgfx, and `env` its whole environment.
    """
    session = Session(partial(Server, os.fspath(program) if program else find_program(),
                              os.path.abspath(path), on, env), timeout, careful)
    try:
        return Capture(session)
    except BaseException:
        session.close()
        raise
