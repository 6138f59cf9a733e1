"""Queries and edits, which outlast any one replay process."""
from __future__ import annotations

import threading
import warnings
from typing import Any, Callable, Iterator

from .answers import Answer, Reply
from .errors import EditError, Error, QueryError, ReplayWarning, UnknownField
from .server import Server, encode_request


def describe_unknown(query: str, fields: list[Answer]) -> str:
    return " ".join(f'the {query} query has no field "{item.field}".'
                    + (f' Did you mean "{item.nearest}"?' if item.nearest else "")
                    for item in fields)


def describe_failed_edits(answer: Answer) -> list[str]:
    problems = [item.error for item in answer.set if not item.applied]
    for shader in answer.shaders:
        if not shader.applied:
            problems.append(f"the new {shader.stage} shader cannot replace that of program "
                            f"{shader.program}.")
            problems += [f"line {error.line}: {error.message}" if error.line else error.message
                         for error in shader.errors]
    return problems


class Session:
    def __init__(self, start: Callable[[], Server], timeout: float | None, careful: bool) -> None:
        self.start = start
        self.timeout = timeout
        self.careful = careful
        self.server: Server | None = start()
        self.is_closed = False
        self.edits: dict[str, Any] = {}
        # False when the process has other edits than those.
        self.has_edits = not careful
        self.warned: set[str] = set()
        self.lock = threading.RLock()

    def close(self) -> None:
        with self.lock:
            self.is_closed = True
            if self.server:
                self.server.stop()
            self.server = None

    def query(self, name: str, fields: dict[str, Any]) -> Reply:
        fields = {field: value for field, value in fields.items() if value is not None}
        with self.lock:
            if self.is_closed:
                raise Error("the capture has been closed.")
            if not self.server:
                self.server, self.has_edits = self.start(), not (self.edits or self.careful)
            if name != "edits" and not self.has_edits:
                self.apply(self.edits)
            reply = self.apply(fields) if name == "edits" else self.exchange(name, fields)
        self.warn_of_doubts(reply)
        return reply

    def pages(self, name: str, fields: dict[str, Any]) -> Iterator[Reply]:
        first = fields.get("first", 0)
        while first is not None:
            page = self.query(name, {**fields, "first": first})
            first = page.next
            yield page

    def apply(self, edits: dict[str, Any]) -> Reply:
        self.has_edits = False
        reply = self.exchange("edits", {"careful": self.careful, **edits})
        if problems := describe_failed_edits(reply):
            raise EditError("\n".join(problems))
        self.edits, self.has_edits = edits, True
        return reply

    def return_to(self, edits: dict[str, Any]) -> None:
        """They are sent before the next query, so this cannot fail."""
        with self.lock:
            self.edits, self.has_edits = edits, False

    def exchange(self, name: str, fields: dict[str, Any]) -> Reply:
        request = encode_request({**fields, "query": name})
        assert self.server
        server, self.server = self.server, None
        reply, payload = server.ask(request, self.timeout)
        self.server = server
        if "unknown_fields" in reply:
            raise UnknownField(describe_unknown(name, reply.unknown_fields))
        if "error" in reply:
            raise (EditError if name == "edits" else QueryError)(reply.error)
        return Reply(reply.result, payload)

    def warn_of_doubts(self, reply: Reply) -> None:
        for notice in reply.get("notices", None) or ():
            if notice.message not in self.warned:
                self.warned.add(notice.message)
                warnings.warn(f"{notice.message} [{notice.code}]", ReplayWarning)
        check = reply.get("check", None)
        if isinstance(check, Answer) and check.verdict == "failed":
            warnings.warn(f"this answer disagrees with the plain replay: {check.reason}",
                          ReplayWarning)
