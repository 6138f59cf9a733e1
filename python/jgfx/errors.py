"""What the module raises."""
from __future__ import annotations


class Error(Exception):
    """The base of the others. Alone, it means that a capture could not be opened or is closed."""


class QueryError(Error):
    """The replay cannot answer that. The capture stays usable."""


class EditError(QueryError):
    """An edit does not apply, as when its shader does not compile. The earlier edits hold."""


class UnknownField(Error, KeyError, AttributeError):
    """A request has a field that its query does not know, or an answer lacks one that was read."""

    def __str__(self) -> str:
        # A KeyError would put the sentence in quotes.
        return Exception.__str__(self)


class ReplayDied(Error):
    """The replay process crashed, hung or lost its link. The next query starts a new one.

    `call` is the call that it was in, if that is known. Drivers queue their work, so that is sure
    to be the one to blame only in a careful replay. `signal` is the one that ended the process.
    """

    def __init__(self, message: str, call: int | None = None, signal: int | None = None) -> None:
        super().__init__(message)
        self.call = call
        self.signal = signal


class ReplayWarning(UserWarning):
    """A notice that the replay may differ from the device, or an answer that failed its check."""
