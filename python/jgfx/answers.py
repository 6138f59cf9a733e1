"""The objects in an answer."""
from __future__ import annotations

import difflib
from typing import Any, Iterator, KeysView

from .arrays import Array, read_pixels
from .errors import Error, UnknownField


def plain(value: Any) -> Any:
    if isinstance(value, Answer):
        return value.to_dict()
    return [plain(item) for item in value] if isinstance(value, list) else value


class Answer:
    """A JSON object whose fields are read as `answer.width` or `answer["width"]`.

    It is no dict, since answers have fields such as `values` that a dict's methods would hide.
    """

    def __init__(self, fields: dict[str, Any]) -> None:
        self._fields = fields

    def __getitem__(self, field: str) -> Any:
        if field in self._fields:
            return self._fields[field]
        nearest = difflib.get_close_matches(str(field).lower(), self._fields, 1)
        raise UnknownField(f'this answer has no field "{field}". ' + (
            f'Did you mean "{nearest[0]}"?' if nearest else f"It has: {', '.join(self._fields)}."))

    def __getattr__(self, field: str) -> Any:
        if field.startswith("_"):
            raise AttributeError(field)
        return self[field]

    def get(self, field: str, default: Any) -> Any:
        """For a field that only some answers have. It cannot tell a misspelt one."""
        return self._fields.get(field, default)

    def keys(self) -> KeysView[str]:
        return self._fields.keys()

    def to_dict(self) -> dict[str, Any]:
        """A copy that is made of plain dicts and lists."""
        return {field: plain(value) for field, value in self._fields.items()}

    def __contains__(self, field: object) -> bool:
        return field in self._fields

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def __eq__(self, other: object) -> bool:
        return self._fields == (other._fields if isinstance(other, Answer) else other)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._fields]

    def __repr__(self) -> str:
        return repr(self._fields)


class Reply(Answer):
    """A whole answer, with the bytes that came after it as `payload`."""

    def __init__(self, result: Answer, payload: bytearray) -> None:
        super().__init__(result._fields)
        self.payload = payload

    def to_array(self) -> Array:
        """The payload's pixels, in the form that `Place.image` describes."""
        if "encoding" not in self or not self.payload:
            raise Error("this answer has no pixels.")
        return read_pixels(self.payload, self.width, self.height, self.encoding, self.channels)
