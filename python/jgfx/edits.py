"""Changes to a replay. The file never changes."""
from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Iterable, Union

import numpy

from .places import Draw, Frame


@dataclass(frozen=True)
class Skip:
    """Leaves out a draw, or any call by its number."""
    call: Draw | int


@dataclass(frozen=True)
class SetValue:
    """Sets a uniform or a piece of state, in one draw, one frame or everywhere.

    A value is a number, a boolean, a text such as "GL_LESS", a list or an array. A matrix is given
    as `matrix[row, column]`, or flat and column by column.
    """
    name: str
    value: Any
    where: Draw | Frame | None = None


@dataclass(frozen=True)
class ReplaceShader:
    """Runs another source in the draw's program, and so in every draw that uses that program."""
    draw: Draw
    source: str
    stage: str = "fragment"


Edit = Union[Skip, SetValue, ReplaceShader]


def describe_edit(edit: Edit) -> tuple[str, Any]:
    if isinstance(edit, Skip):
        return "skip", edit.call.call if isinstance(edit.call, Draw) else edit.call
    if isinstance(edit, ReplaceShader):
        return "shaders", {**edit.draw.place, "stage": edit.stage, "source": edit.source}
    if isinstance(edit, SetValue):
        is_plain = numpy.ndim(edit.value) < 2
        return "set", {"name": edit.name, **(edit.where.place if edit.where else {}),
                       "value": edit.value if is_plain else numpy.ravel(edit.value, "F")}
    raise TypeError(f"an edit is a Skip, a SetValue or a ReplaceShader, not {edit!r}.")


def add_edits(fields: dict[str, Any], edits: Iterable[Edit]) -> dict[str, Any]:
    """The fields of the edits query, with more edits."""
    fields = dict(fields)
    for field, item in map(describe_edit, edits):
        fields[field] = [*fields.get(field, ()), item]
    return fields
