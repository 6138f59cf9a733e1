"""Opening the data that calls carry, and where the Buffers panel starts."""
import re
import struct

import pytest
from PIL import Image

from tools import Server, ask, capture, run
from window import Window, needs_inspector

TINT_AND_SHIFT = struct.pack("8f", 0.25, 0.5, 0.75, 1, 5, 6, 7, 8)


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    path = tmp_path_factory.mktemp("data") / "data.jgfx"
    capture(path, "0", "carried_data")
    return path


@pytest.fixture(scope="module")
def server(sample):
    with Server(sample) as opened:
        yield opened


def call_of(server, name, nth=0):
    return [call for call in server.ask("calls")[0]["result"]["calls"] if call["name"] == name][nth]


def open_data(server, query, name, nth=0, **fields):
    reply, payload = server.ask(query, call=call_of(server, name, nth)["call"], **fields)
    return reply.get("result", reply), payload


def texels(columns, rows):
    """Of tests/inspector/carried_data.c, with the first row at the bottom."""
    return bytes(v for y in reversed(rows) for x in columns for v in (30 * x, 30 * y, 77, 255))


def test_a_call_lists_its_data_and_keeps_its_old_fields(server, sample):
    call = call_of(server, "glBufferSubData")
    assert call["text"].endswith(", 272, 32, <32 bytes>)")
    assert call["arguments"]["data"] == {"bytes": 32}
    assert call["data"] == [{"name": "data", "call": call["call"], "bytes": 32}]
    assert "data" not in call_of(server, "glClear")
    listed = {each["call"]: each for each in ask("calls", sample, "--data")["calls"]}
    assert listed[call["call"]]["data"][0]["hex"] == TINT_AND_SHIFT.hex()
    text = run("jgfx", "calls", sample, "--data").stdout
    assert f" {TINT_AND_SHIFT.hex(' ', 4)}\n" in text
    assert re.search(r"24000 bytes; for all of them: jgfx data --call \d+ --piece 0\n", text)


def test_bytes(server):
    answer, payload = open_data(server, "data", "glBufferSubData", offset=4, size=8)
    assert payload == TINT_AND_SHIFT[4:12]
    assert [(each["kind"], each["buffer_offset"]) for each in answer["data"]] == [("buffer", 272)]
    assert open_data(server, "data", "glShaderSource", 1)[1].endswith(b"{ color = paint; }\n")
    assert open_data(server, "data", "glClear")[0]["data"] == []


@pytest.mark.parametrize("name, nth, fields, rows", [
    ("glBufferSubData", 0, {}, {"tint": [[0.25, 0.5, 0.75, 1]], "shift": [[5, 6, 7, 8]]}),
    ("glBufferSubData", 0, dict(layout="vec3 a", offset=16), {0: [[5, 6, 7]], 1: [None]}),
    ("glUniformMatrix4x3fv", 0, dict(first=1),
     {1: [[12, 13, 14], [15, 16, 17], [18, 19, 20], [21, 22, 23]]}),
    ("glDrawElements", 0, {}, {0: [[12]], 1: [[10]], 2: [[11]]}),
    ("glDrawElements", 0, dict(piece=1), {10: [[10, 10.5]], 11: [[11, 11.5]], 12: [[12, 12.5]]}),
    ("glUnmapBuffer", 0, {}, {100: [[-1, -2]], 101: [[-3, -4]]}),
    ("glBufferData", 2, dict(first=2999), {2999: [[2999, 2999.5]]}),
    ("glBufferData", 3, dict(first=2, count=2), {2: [[0]], 3: [[22]]}),
])
def test_values_are_laid_out_as_gl_reads_them(server, name, nth, fields, rows):
    answer = open_data(server, "data_table", name, nth, **fields)[0]
    assert {row.get("name", row["row"]): row["values"] for row in answer["rows"]} == rows


@pytest.mark.parametrize("name, nth, fields, size, pixels", [
    ("glTexSubImage2D", 0, {}, (3, 2), texels([2, 3, 4], [5, 6])),
    ("glTexSubImage2D", 1, {}, (3, 2), texels([3, 4, 5], [5, 6])),
    ("glTexImage3D", 0, dict(layer=3), (8, 2), texels(range(8), [6, 7])),
    ("glCompressedTexSubImage2D", 1, {}, (4, 4),
     struct.pack("4f", 2 / 255, 2 / 255, 1, 1) * 16),
], ids=["skips", "unpack buffer", "layer", "blocks"])
def test_uploads_are_pictures(server, name, nth, fields, size, pixels):
    answer, payload = open_data(server, "data_image", name, nth, **fields)
    assert ((answer["width"], answer["height"]), payload) == (size, pixels)


def test_a_stipple_is_a_picture_and_a_block_is_text(tmp_path):
    capture(tmp_path / "a.jgfx", "1", "desktop_case", "stipples")
    with Server(tmp_path / "a.jgfx") as server:
        assert open_data(server, "data_image", "glPolygonStipple")[1][::4] == bytes(
            255 * (x < 16 and y != 9) for y in reversed(range(32)) for x in range(32))
        assert open_data(server, "data", "glBeginEnd", 1)[1] == \
            b"glVertex2f(0, 5.5)\nglVertex2f(32, 5.5)\n"


@pytest.mark.parametrize("query, name, fields, words", [
    ("data", "glBufferSubData", dict(offset=33), "has 32 bytes, so offset 33"),
    ("data", "glDrawElements", dict(piece=2), "has pieces 0 to 1"),
    ("data_table", "glClear", {}, "carries no data"),
    ("data_table", "glBufferSubData", dict(layout="vec5"), "is no type"),
    ("data_image", "glBufferSubData", {}, "no picture"),
    ("data_image", "glTexImage3D", dict(layer=4), "no layer 4"),
])
def test_refusals(server, query, name, fields, words):
    assert words in open_data(server, query, name, **fields)[0]["error"]


def test_the_command(server, sample, tmp_path):
    update, upload = (call_of(server, name)["call"]
                      for name in ("glBufferSubData", "glTexSubImage2D"))
    text = run("jgfx", "data", sample, "--call", update).stdout
    assert "As Look in draw 1:" in text and re.search(r"16 +vec4 +shift +5 6 7 8\n", text)
    run("jgfx", "data", sample, "--call", update, "--output", tmp_path / "a.bin")
    assert (tmp_path / "a.bin").read_bytes() == TINT_AND_SHIFT
    run("jgfx", "data", sample, "--call", upload, "--flip", "--output", tmp_path / "a.png")
    with Image.open(tmp_path / "a.png") as image:
        assert image.tobytes() == texels([2, 3, 4], [6, 5])
    assert "name a call or a draw" in run("jgfx", "data", sample, status=2).stderr


@pytest.mark.parametrize("name, options, said", [
    ("glTexSubImage2D", "--layer 9 --output a.npy", "has no layer 9"),
    ("glTexSubImage2D", "--size 8 --output a.npy", "--size does not go with a picture"),
    ("glBufferSubData", "--as float --output a.npy", "--as does not go with --output"),
    ("glBufferSubData", "--first 1 --output a.bin", "--first does not go with --output"),
    ("glBufferSubData", "--flip --output a.npy", "--flip does not go with bare bytes")])
def test_an_option_that_the_file_would_not_follow(server, sample, tmp_path, name, options, said):
    assert said in run("jgfx", "data", sample, "--call", call_of(server, name)["call"],
                       *options.split(), status=2, cwd=tmp_path).stderr
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("draw, first, last", [(2, 1500, 1505), (3, 2020, 2022)])
def test_a_layout_tells_which_rows_are_drawn(server, draw, first, last):
    assert [layout for buffer in server.ask("buffers", draw=draw)[0]["result"]["buffers"]
            for layout in buffer["layouts"] if layout["name"] == "vertices"] == [
        {"name": "vertices", "kind": "attributes", "first_row": first, "last_row": last}]


@needs_inspector
def test_the_window(display, sample):
    with Window(display, sample, "--draw", 2) as window:
        window.press("v")
        window.find_row("1500 12000 1500 1500.5", "Buffers")
        assert not window.find_all("1499", "Buffers")
        window.press("Down")
        window.find_row("2020 16160 2020 2020.5", "Buffers")

        window.press("Home", "Left")
        window.click_text("Open 32 bytes", "Draws")
        window.find_row("16 shift 5 6 7 8", "Data")
        window.click(window.find("", "Data", "field"))
        window.enter("vec2 pair")
        window.find_row("3 24 7 8", "Data")

        window.click_text("glTexSubImage2D", "Draws")
        window.expect((120, 180, 77), at_least=5000)
        window.click_text("Bytes", "Data")
        window.find("4d", "Data")


@needs_inspector
def test_the_window_says_what_was_not_saved(display, tmp_path):
    for name in "coherent_ring", "overwritten_targets":
        capture(tmp_path / f"{name}.jgfx", "5", "sparing", name)
    with Window(display, tmp_path / "coherent_ring.jgfx", "--draw", 1) as window:
        window.press("v")
        window.find(re.compile("Not saved, since nothing has read them: bytes 1024 to"), "Buffers")
    with Window(display, tmp_path / "overwritten_targets.jgfx", "--draw", 1) as window:
        window.find("", "Picture", "image")
        window.press("Left")
        window.find(re.compile("Not what the device had here"), "Picture")
