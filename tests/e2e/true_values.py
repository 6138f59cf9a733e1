"""What tests/programs/true_values.c holds, and readers for the files that jgfx writes."""
import struct
import zlib

import numpy

NUMBERS = numpy.arange(40 * 5 * 4).reshape(40, 5, 4)[::-1]
# By the texture's name, with the top row first.
TEXTURES = {1: (NUMBERS // 4).astype("u1"),
            2: (NUMBERS / 4 - 10).astype("f4"),
            3: (NUMBERS[..., :3] * 1000.1 - 1e-9).astype("f4"),
            4: (NUMBERS[..., :2] + 4000000000).astype("u4"),
            5: (100 - 3 * NUMBERS[..., 0]).astype("i4"),
            6: (NUMBERS[..., 0] - 2000000001).astype("i4"),
            7: (NUMBERS[..., 0] * 0.001).astype("f4"),
            8: (NUMBERS[..., 0] // 4 + 1).astype("u1")}
ATTACHMENTS = {"depth": numpy.full((40, 5), 0.3, "f4"), "stencil": numpy.full((40, 5), 200, "u4")}


def assert_same(array, expected):
    assert (array.dtype, array.shape) == (expected.dtype, expected.shape)
    numpy.testing.assert_array_equal(array, expected)


def unzip_rows(data):
    sums = numpy.frombuffer(zlib.decompress(data), "u1").astype(int)
    sums[1:] -= 128
    return sums.cumsum().astype("u1").reshape(2, -1).T.tobytes()


def read_exr(path):
    """The channels by name, of a file of scan lines with ZIP compression."""
    data, at, header = path.read_bytes(), 8, {}
    assert data[:5] == b"v/1\x01\x02"
    while data[at]:
        name, kind, _ = data[at:].split(b"\0", 2)
        at += len(name) + len(kind) + 6
        header[name] = data[at:at + struct.unpack_from("<i", data, at - 4)[0]]
        at += len(header[name])
    _, _, right, bottom = struct.unpack("<4i", header[b"dataWindow"])
    assert (header[b"compression"], header[b"lineOrder"]) == (b"\3", b"\0")
    channels, rest = [], header[b"channels"]
    while rest[0]:
        name, rest = rest.split(b"\0", 1)
        channels.append((name.decode(), ["<u4", "<f2", "<f4"][rest[0]], (right + 1,)))
        rest = rest[16:]
    row, rows = numpy.dtype(channels), b""
    for start in struct.unpack_from(f"<{bottom // 16 + 1}Q", data, at + 1):
        top, size = struct.unpack_from("<2i", data, start)
        block = data[start + 8:start + 8 + size]
        rows += block if size == min(16, bottom + 1 - top) * row.itemsize else unzip_rows(block)
    return {name: numpy.frombuffer(rows, row)[name] for name in row.names}


def read_ply(path):
    """The elements by name, of a binary file whose faces are triangles."""
    header, body = path.read_bytes().split(b"end_header\n", 1)
    assert header.startswith(b"ply\nformat binary_little_endian 1.0\n")
    types, elements = {"float": "<f4", "int": "<i4", "uint": "<u4", "uchar": "u1"}, {}
    for text in header.decode().split("element ")[1:]:
        (name, count), *properties = (line.split() for line in text.splitlines())
        row = numpy.dtype([("count", "u1"), ("corners", "<i4", (3,))] if name == "face" else
                          [(field, types[kind]) for _, kind, field in properties])
        elements[name] = numpy.frombuffer(body, row, int(count))
        body = body[elements[name].nbytes:]
    assert not body
    return elements
