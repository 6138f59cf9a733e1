"""Turns payloads and tables into arrays."""
from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, NamedTuple, Sequence

import numpy

# JetPack's NumPy is older than its types.
if TYPE_CHECKING:
    Array = numpy.ndarray[Any, numpy.dtype[Any]]
else:
    Array = numpy.ndarray

ENCODINGS = {"rgba8": "u1", "float32": "<f4", "int32": "<i4", "uint32": "<u4"}


class Mesh(NamedTuple):
    """`positions` has x, y, z and w for each vertex that the draw runs, or NaN if it has none.
    `primitives` has the rows of `positions` that make each triangle, line or point."""
    positions: Array
    primitives: Array


def read_pixels(payload: bytearray, width: int, height: int, encoding: str, channels: str) -> Array:
    pixels = numpy.frombuffer(payload, ENCODINGS[encoding]).reshape(height, width, -1)
    first = 3 if channels == "a" else 0
    return numpy.ascontiguousarray(
        pixels[..., first] if len(channels) == 1 else pixels[..., :len(channels)])


def read_mesh(payload: bytearray, points: int, primitives: int, corners: int) -> Mesh:
    words = numpy.frombuffer(payload[:4 * (4 * points + primitives * corners)], "<u4")
    return Mesh(words[:4 * points].view("<f4").reshape(points, 4),
                words[4 * points:].reshape(primitives, corners))


def read_number(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    return float(value) if value in ("nan", "inf", "-inf") else int(value, 16)


def read_column(rows: Sequence[Any], components: int, type_name: str) -> Array:
    """Integers become int64, or float64 if NaN has to stand for some that are missing."""
    rows = [[read_number(value) for value in row or ()] for row in rows]
    values = numpy.array([row + [math.nan] * (components - len(row))
                          for row in rows]).reshape(len(rows), components)
    is_real = any(isinstance(value, float) for row in rows for value in row)
    if is_real and not type_name.startswith("d"):
        values = values.astype(numpy.float32)
    return values[:, 0] if components == 1 else values
