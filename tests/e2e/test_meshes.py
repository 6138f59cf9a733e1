"""Vertices before and after the vertex shader, and buffers as typed columns."""
import itertools
import re
import struct

import pytest

from tools import Server, ask, capture, run
from window import Window, needs_inspector, wait_for

# The draws of tests/mesh/meshes.c, and its vertices.
(CLEAR, FORMATS, CLIENT, RESTART, INSTANCED, INDIRECT, PAST_END, BASE_INSTANCE, GEOMETRY, BLOCKS,
 FEEDBACK, MORE_FEEDBACK, DELETED, FAILED) = range(14)
CORNERS = [[0, 0], [1, 0], [0, 1], [1, 1], [2, 0], [2, 1]]
WALL, ROOF = 3, 4
SKY, MARKER = (128, 178, 255), (200, 162, 245)
BACK_FACE, FRONT_FACE = (203, 91, 85), (115, 145, 188)


def record(tmp_path_factory, *command):
    path = tmp_path_factory.mktemp("meshes") / "a.jgfx"
    capture(path, "0", *command)
    return path


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    return record(tmp_path_factory, "meshes")


@pytest.fixture(scope="module")
def wrong_winding(tmp_path_factory):
    return record(tmp_path_factory, "planted_bug", "wrong_winding")


@pytest.fixture(scope="module")
def server(sample):
    with Server(sample) as server:
        yield server


def answer(server, query, draw, **fields):
    reply, _ = server.ask(query, draw=draw, **fields)
    assert "result" in reply, reply
    assert reply["result"]["notices"] == []
    return reply["result"]


def columns(table):
    return {column["name"]: [row["values"][i] for row in table["rows"]]
            for i, column in enumerate(table["columns"])}


def field(table, name):
    return [row[name] for row in table["rows"]]


def buffer_table(server, draw, label, **fields):
    names = {item["label"]: item["name"] for item in answer(server, "buffers", draw)["buffers"]}
    return answer(server, "buffer_table", draw, buffer=names[label], **fields)


def test_every_format_and_kind_of_output(server):
    seen = columns(answer(server, "mesh", FORMATS))
    expected = {
        "tint": [0, .2, 1, .4], "slope": [-1, 1, 0, 1], "halves": [1, -2.5], "exact": [1.5],
        "normal": [1, -1, 0, 1], "whole": [-7, 9], "large": [4000000000], "turn[0]": [1, 2],
        "turn[1]": [3, 4], "gl_Position": [0, .2, 1, 2.4], "gl_PointSize": [1.5], "pair.a": [1.5],
        "pair.b": [1, -2.5], "list[0]": [-7], "list[1]": [9], "turned": [2, 4, 6, 8],
        "next": [4000000001]}
    assert list(seen) == list(expected)
    for name, values in expected.items():
        assert seen[name] == [pytest.approx(values, abs=1e-4)], name


def test_client_arrays_and_an_es_100_shader(server):
    table = answer(server, "mesh", CLIENT)
    assert field(table, "index") == [1, 4, 5, 3]
    assert table["columns"][0]["source"] == "client"
    assert columns(table)["corner"] == [CORNERS[i] for i in (1, 4, 5, 3)]
    assert columns(table)["twice"] == [[2, 0], [4, 0], [4, 2], [2, 2]]


def test_outputs_with_no_true_value_are_left_out(server):
    table = answer(server, "mesh", CLIENT)
    assert "unread" not in columns(table)
    assert table["notes"] == [
        "unwritten is left out: the shader never writes it.",
        "unread is left out: no later stage reads it, so the driver dropped idle, which it is "
        "made from."]


def test_base_vertex_and_restart(server):
    table = answer(server, "mesh", RESTART)
    indices = [2, 3, 4, 5, None, 2, 4, 3]
    assert field(table, "index") == indices
    assert field(table, "restart") == [index is None for index in indices]
    assert columns(table)["corner"] == [index and CORNERS[index] for index in indices]
    assert columns(table)["ids"] == [index and [index, 0] for index in indices]


def test_instances_and_pages(server):
    whole = answer(server, "mesh", INSTANCED)
    assert columns(whole)["gl_Position"] == [
        [CORNERS[index][0] + shift, CORNERS[index][1], 0, 1]
        for shift in (10, 10, 20, 20, 30) for index in (1, 2, 3)]
    for first, count, following in (5, 2, 7), (2, 8, 10), (14, 9, None):
        page = answer(server, "mesh", INSTANCED, first=first, count=count)
        assert (page["rows"], page["next"]) == (whole["rows"][first:first + count], following)
    one = answer(server, "mesh", INSTANCED, instance=3, first=1, side="After")
    assert columns(one) == {"gl_Position": [[20, 1, 0, 1], [21, 1, 0, 1]], "ids": [[2, 3], [3, 3]]}


def test_an_indirect_draw(server):
    assert columns(answer(server, "mesh", INDIRECT))["ids"] == \
        [[index, instance] for instance in (0, 1) for index in (3, 4, 5)]


def test_reads_past_the_end(server):
    table = answer(server, "mesh", PAST_END)
    assert field(table, "past_end") == [[], ["corner"], ["index"]] * 2
    assert columns(table)["corner"] == [[1, 0], None, None] * 2
    assert columns(table)["ids"] == [[1, 0], [600, 0], None, [1, 1], [600, 1], None]
    assert columns(answer(server, "mesh", BASE_INSTANCE))["shift"] == [[30], [30], None]


def test_output_blocks_before_a_geometry_shader(server):
    table = answer(server, "mesh", GEOMETRY, side="after")
    assert columns(table) == {"gl_Position": [[1] * 4] * 2, "Named.place": CORNERS[4:],
                              "size": [[3]] * 2}
    assert "the geometry shader" in table["notes"][0]
    assert answer(server, "mesh_shape", GEOMETRY)["view"] is None


def test_what_a_geometry_shader_makes(server):
    table = answer(server, "mesh", GEOMETRY, side="generated")
    assert columns(table) == {"gl_Position": [[*corner, 0, 3] for corner in CORNERS[4:]]}
    assert (table["mode"], table["check"]["verdict"], table["notes"]) == ("GL_POINTS", "passed", [])
    assert answer(server, "mesh_shape", GEOMETRY, side="generated")["view"] is not None


def test_looking_leaves_no_trace(server):
    assert columns(answer(server, "mesh", BLOCKS))["gl_Position"] == \
        [[6, 7, 1, 16], [10, 15, 1, 16], [11, 16, 1, 16]]
    assert field(buffer_table(server, BLOCKS, "sparks", layout="Sparks"), "values") == [[[3]]]
    assert columns(answer(server, "mesh", FEEDBACK))["ids"] == [[1, 0], [2, 0]]
    assert columns(buffer_table(server, MORE_FEEDBACK, "written")) == {
        "ids": [[1, 0], [2, 0], [5, 0]], "gl_Position": [CORNERS[i] + [0, 1] for i in (1, 2, 5)]}


def test_a_deleted_buffer(server):
    assert columns(answer(server, "mesh", DELETED))["corner"] == [CORNERS[3]]


@pytest.mark.parametrize("draw, side, corners, facings", [
    (RESTART, "after", [0, 1, 2, 2, 1, 3, 5, 6, 7], [1, 1, 0]),
    (CLIENT, "after", [0, 1, 2, 0, 2, 3], [0, 0]),
    (INSTANCED, "before", [0, 1, 1, 2, 2, 0], [0, 0, 0]),
    (INDIRECT, "after", [0, 1, 2, 3, 4, 5], [0, 0])])
def test_primitives(server, draw, side, corners, facings):
    reply, payload = server.ask("mesh_shape", draw=draw, side=side)
    assert reply["result"]["primitives"] == len(facings)
    assert payload[16 * reply["result"]["points"]:] == \
        struct.pack(f"<{len(corners)}I", *corners) + bytes(facings)


def test_the_layouts_of_a_draw(server):
    assert columns(buffer_table(server, FORMATS, "formats")) == {
        "tint": [[0, .2, 1, .4]], "slope": [[-1, 1]], "halves": [[1, -2.5]], "exact": [[1.5]],
        "normal": [[1, -1, 0, 1]], "whole": [[-7, 9]], "large": [[4000000000]]}
    assert columns(buffer_table(server, INDIRECT, "indices")) == {"index": [[1], [2], [3]]}
    assert columns(buffer_table(server, INDIRECT, "command")) == \
        {"value": [[3], [2], [2], [2], [0]]}
    look = buffer_table(server, BLOCKS, "look")
    assert list(zip(field(look, "name"), columns(look)["value"])) == [
        ("eye", [0, 1, 2]), ("turn[0]", [4, 8]), ("turn[1]", [5, 9]), ("steps[0]", [12]),
        ("steps[1]", [16])]
    assert columns(buffer_table(server, BLOCKS, "sparks", layout="Sparks.sparks")) == \
        {"place": [[2, 3], [6, 7]], "ages[0]": [[4], [8]], "ages[1]": [[5], [9]]}


def test_typed_layouts(server):
    table = buffer_table(server, BLOCKS, "look", offset=8, size=48, first=1,
                         layout="\ufeff Vec2  a ;skip 4\r\nfloat b [ 2 ],")
    assert columns(table) == {"a": [[7, 8], [12, 13]], "b[0]": [[10], None], "b[1]": [[11], None]}
    assert field(table, "offset") == [28, 48]
    assert columns(buffer_table(server, BLOCKS, "look", layout="mat2", stride=64)) == \
        {"mat2[0]": [[0, 1], [16, 17]], "mat2[1]": [[2, 3], [18, 19]]}
    assert buffer_table(server, BLOCKS, "shifts", size=6)["rows"][0]["values"] == \
        [["00", "00", "20", "41"], ["00", "00"], None, None]


@pytest.mark.parametrize("query, fields, message", [
    ("mesh", dict(draw=CLEAR), "glClear has no vertices"),
    ("mesh", dict(draw=FAILED), "raised GL_INVALID_VALUE"),
    ("mesh", dict(draw=INSTANCED, first=15), "no row 15"),
    ("mesh", dict(draw=INSTANCED, instance=5), "no instance 5"),
    ("mesh", dict(draw=INSTANCED, side="left"), "before, after or generated"),
    ("mesh_shape", dict(draw=INSTANCED, position="x"), "named x"),
    ("buffer_table", dict(buffer=1, layout="vec5 a"), "'vec5' is no type"),
    ("buffer_table", dict(buffer=1, layout="vec2 a vec2 b"), "Put commas"),
    ("buffer_table", dict(buffer=1, layout="float a[999999999]"), "at most 256 fields"),
    ("buffer_table", dict(buffer=1, layout="skip 4"), "no fields"),
    ("buffer_table", dict(buffer=1, layout="draw"), "no layout there")])
def test_refusals(server, query, fields, message):
    assert message in server.ask(query, **fields)[0]["error"]


def test_text(sample):
    done = run("jgfx", "mesh", sample, "--draw", PAST_END, "--side=before", "--count=3")
    assert "  in  vec2 corner: 2 x GL_FLOAT, buffer 2 from byte 0, stride 8\n" in done.stdout
    assert done.stdout.endswith("instance  vertex  index     corner    shift\n"
                                "0         0       1         1 0       10\n"
                                "0         1       600       past end  10\n"
                                "0         2       past end  -         -\n")
    assert "--first 3" in done.stderr
    assert run("jgfx", "buffer", sample, "--draw", INSTANCED, "--id=4", "--as=draw").stdout == (
        'buffer 4 "shifts": 12 bytes, rows: 3, as instances\n'
        "row  offset  shift\n0    0       10\n1    4       20\n2    8       30\n")


def test_the_planted_bugs(tmp_path_factory, wrong_winding):
    assert "triangles: 1\nwith no area: 0\nback-facing: 1 (the front is GL_CW; GL_BACK is culled)" \
        in run("jgfx", "mesh", wrong_winding, "--draw", ROOF, "--shape").stdout
    stride = record(tmp_path_factory, "planted_bug", "stride")
    assert ask("mesh", stride, "--draw", WALL, "--shape")["view"]["no_area"] == 2


@needs_inspector
def test_the_panels(display, wrong_winding):
    with Window(display, wrong_winding, "--draw", ROOF) as window:
        window.expect(SKY, tolerance=8, at_least=1000)
        window.press("shift+m")
        # Before the shader, the roof is one red triangle, whose top is vertex 2.
        left, top, right, bottom = window.expect(BACK_FACE, tolerance=2, at_least=5000)
        middle = (left + right) // 2
        window.click((middle, top + 20, middle, top + 20))
        window.expect_copy(window.find_row(re.compile("2 2 "), "Mesh"), "2\t2\t0.5, 1\t1, 1, 1")
        wait_for(lambda: MARKER in window.grab((middle - 12, top - 12, middle + 12, top + 12))
                 .getdata(), "the marker")
        window.press("v")
        window.expect_copy(window.find_beside(window.find("40", "Buffers"), "2", "Buffers"),
                           "2\t40\t0.5, 1\t1, 1, 1")
        # Half a turn shows the triangle's front.
        window.xdotool("mousemove", middle - 157, bottom - 20,  "mousedown", 1)
        turns = itertools.count(middle - 157, 40)
        wait_for(lambda: window.xdotool("mousemove", next(turns) % 1600, bottom - 20) or
                 window.locate(FRONT_FACE, tolerance=25, at_least=3000), "the front")
        window.xdotool("mouseup", 1)
