"""Probes shaders whose values can be worked out by hand."""
import re
import struct

import pytest

from probed import record, uniform
from tools import Server, ask, capture, pixels, run
from window import Window, needs_inspector

VERTEX = """#version 300 es
in vec2 position;
in vec2 shade;
out vec2 uv;
void main() {
    vec2 doubled = 2.0 * shade; // doubled
    gl_PointSize = doubled.x;
    uv = position * 0.5 + 0.5;
    gl_Position = vec4(position, 0.0, 1.0);
}
"""
FRAGMENT = """#version 300 es
precision highp float;
precision highp int;
#define SQUARE(x) ((x) * (x))
struct Light { ivec2 cell; float weights[2]; };
uniform vec4 tint;
uniform float idle;
in vec2 uv;
in vec2 unmatched;
out vec4 color;
float twice(float value) {
    float min = value * 2.0;
    return min; // return
}
void main() {
    int column = int(gl_FragCoord.x), sum = 0;
    Light lights[2] = Light[2](Light(ivec2(column, -7), float[2](0.5, 1e-30)),
                               Light(ivec2(1, 2), float[2](3.0, 4.0)));
    mat2x3 grid = mat2x3(1, 2, 3, 4, 5, 6);
    highp uint bits = 0xfffffff0u + uint(column);
    bvec2 flags = bvec2(column > 2, false);
    mediump float quarter = 0.25; // kinds
    for (int i = 0; i < column; i++) { // loop
        float column = twice(float(i));
        sum += SQUARE(i); // sum
    } // closing
#if 0
    sum = 0; // untaken
#endif
    for (int j = 0; j < 3; j++) sum++; // short loop
    if (column == 1) sum = 50; else sum += 100; // short if
    do
        sum -= 40;
    while (sum > 0); // do
    switch (column) { // switch
    case 3: sum = 33; break; // case
    }
    float slope = dFdx(uv.x), broken = sqrt(-tint.x), dead = idle; // slope
    if (column == 9) discard; // discard
    color = tint * float(sum);
}
"""
OLD = """precision mediump float;
uniform sampler2D texture;
uniform vec4 sample;
void main() {
    highp vec4 flat_ = texture2D(texture, vec2(0.1, 0.0));
    gl_FragColor = sample * 2;
}
"""


def line(mark, source=FRAGMENT):
    return 1 + [text.endswith("// " + mark) for text in source.split("\n")].index(True)


def values(answer):
    return {variable["name"]: variable["values"] for variable in answer["variables"]}


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return record(tmp_path_factory.mktemp("probe"), FRAGMENT, VERTEX)


@pytest.fixture(scope="module")
def server(path):
    with Server(path) as started:
        yield started


def probe(server, mark, x=5, **fields):
    reply = server.ask("probe", draw=1, x=x, y=3, line=line(mark), **fields)[0]
    return reply.get("result") or reply["error"]


def test_every_kind_of_variable_comes_out_exactly(server):
    before = server.ask("image", draw=1)[1]
    answer = probe(server, "kinds")
    assert values(answer) == {
        "quarter": [0.25], "flags": [True, False], "bits": [0xfffffff5], "grid": [1, 2, 3, 4, 5, 6],
        "lights[0].cell": [5, -7], "lights[0].weights[0]": [0.5], "lights[0].weights[1]": [1e-30],
        "lights[1].cell": [1, 2], "lights[1].weights[0]": [3], "lights[1].weights[1]": [4],
        "sum": [0], "column": [5], "uv": pytest.approx([5.5 / 32, 28.5 / 32]),
        "gl_FragCoord": [5.5, 28.5, 0.5, 1], "gl_FrontFacing": [True],
        "color": values(answer)["color"], "tint": uniform("tint")}
    assert (answer["runs"], answer["moment"], answer["unset"]) == (1, "after", [])
    assert answer["variables"][3]["type"] == "mat2x3"
    assert server.ask("image", draw=1)[1] == before


def test_turns_functions_and_hidden_names(server):
    answer = probe(server, "sum", turn=3)
    assert answer["runs"] == 5
    assert [values(answer)[name] for name in ("i", "sum", "column")] == [[3], [14], [6.0]]
    assert probe(server, "sum", turn=5)["variables"] == []
    assert probe(server, "sum", x=0)["runs"] == 0
    answer = probe(server, "return", turn=4)
    assert (answer["function"], answer["moment"]) == ("twice", "before")
    assert values(answer)["min"] == [8] and "sum" not in values(answer)


@pytest.mark.parametrize("mark, x, turn, runs, total", [
    ("loop", 5, 2, 5, 1), ("closing", 5, 2, 5, 5), ("short loop", 5, 1, 3, 32),
    ("short if", 1, 0, 1, 50), ("do", 5, 1, 4, 53), ("switch", 5, 0, 1, -27),
    ("case", 3, 0, 1, 33), ("discard", 9, 0, 1, -13)])
def test_where_a_line_stops(server, mark, x, turn, runs, total):
    answer = probe(server, mark, x, turn=turn, variable="sum")
    assert (answer["runs"], values(answer)) == (runs, {"sum": [total]})
    assert answer["discarded"] == (x == 9)


def test_expressions_derivatives_and_nan(server):
    found = values(probe(server, "slope", variable="vec3(slope, broken, dFdy(uv.y))"))
    assert list(found.values()) == [[pytest.approx(1 / 32), "nan", pytest.approx(1 / 32)]]
    assert probe(server, "slope", variable="dead")["unset"] == ["idle"]


def test_refusals_name_their_cause(server):
    assert f"Try line {line('short loop')}" in probe(server, "untaken")
    assert "not a scalar or a vector in scope" in probe(server, "kinds", variable="slope")
    assert "outside the draw's 32x32" in probe(server, "kinds", x=32)
    assert "no fragment 1" in probe(server, "kinds", fragment=1)
    assert "between 0 and 3" in server.ask("probe", draw=1, vertex=4)[0]["error"]
    assert "glClear runs no" in server.ask("probe", draw=0, vertex=0)[0]["error"]


def test_a_variable_as_an_image(server):
    reply, data = server.ask("probe_image", draw=1, line=line("sum"), turn=2,
                             variable="ivec2(sum, gl_FragCoord.y)")
    assert list(struct.iter_unpack("4i", data)) == [
        (5, 31 - y, 0, 0) if x > 2 else (0, 0, 0, 0) for y in range(32) for x in range(32)]
    counts = [reply["result"][name] for name in ("covered_pixels", "reached_pixels", "runs")]
    assert counts == [1024, 29 * 32, 31]
    assert reply["result"]["spans"] == [n for y in range(32) for n in (32 * y + 3, 29)]


def test_the_command(path, tmp_path):
    answer = ask("probe", path, "--draw", 1, "--vertex", 3, "--line", line("doubled", VERTEX))
    assert values(answer)["doubled"] == [1.5, 1] and values(answer)["position"] == [1, 1]
    assert (answer["unset"], answer["last_vertex"]) == ([], 3)
    text = run("jgfx", "probe", path, "--draw", 1, "--at", "(5, 3)", "--line", line("sum"),
               "--variable", "grid").stdout
    assert "ran 5 times" in text and "grid = (1, 2, 3), (4, 5, 6)" in text
    run("jgfx", "probe", path, "--draw", 1, "--line", line("kinds"), "--variable", "column",
        "--range", "0,255", "--output", tmp_path / "a.png")
    assert list(pixels(tmp_path / "a.png")[1][:96:3]) == list(range(32))


def test_an_old_shader_with_fixes_and_then_an_edit(tmp_path):
    with Server(record(tmp_path, OLD, twin=OLD.replace("* 2", "* 2.0"))) as server:
        found = values(server.ask("probe", draw=1, x=0, y=0)[0]["result"])
        assert found["sample"] == uniform("sample")
        assert found["gl_FragColor"] == [2 * value for value in uniform("sample")]
        edited = "\n" + OLD.replace("* 2", "* 4")
        server.ask("edits", shaders=[{"draw": 1, "stage": "fragment", "source": edited}])
        answer = server.ask("probe", draw=1, x=0, y=0, line=7, variable="gl_FragColor.x")[0]
        assert values(answer["result"]) == {"gl_FragColor.x": [4 * uniform("sample")[0]]}


def test_overlapping_fragments_and_long_arrays(tmp_path):
    """The second triangle folds back over the first."""
    vertex = VERTEX.replace("vec4(position,", "vec4(position == vec2(1) ? -position : position,")
    fragment = """#version 300 es
        precision highp float;
        out vec4 color;
        void main() {
            int a[300], b[300], c[3];
            for (int i = 0; i < 300; i++) a[i] = i, b[i] = -i, c[i % 3] = i;
            color = vec4(a[1]);
        }"""
    with Server(record(tmp_path, fragment, vertex)) as server:
        top, under = (server.ask("probe", draw=1, x=2, y=29, **fields)[0]["result"]
                      for fields in ({}, {"fragment": 0}))
        assert (top["fragments"], top["fragment"], top["primitive"]) == (2, 1, 1)
        assert (top["front_facing"], under["front_facing"]) == (False, True)
        found = values(top)
        assert [found[name] for name in ("a[255]", "b[255]", "c[2]")] == [[255], [-255], [299]]
        assert top["shortened"] == [{"name": "b", "length": 300}, {"name": "a", "length": 300}]
        assert "no fragment at 29,2" in server.ask("probe", draw=1, x=29, y=2)[0]["error"]
        data = server.ask("probe_image", draw=1, variable="gl_FrontFacing ? 7 : 8")[1]
        assert struct.unpack_from("i", data, 16 * (29 * 32 + 2)) == (8,)


def test_blocks_keep_their_bindings(tmp_path):
    capture(tmp_path / "a.jgfx", "7", "scenario", "uniform_block_bindings")
    with Server(tmp_path / "a.jgfx") as server:
        draw = server.ask("draws")[0]["result"]["draws"][-1]["draw"]
        blocks = server.ask("state", draw=draw)[0]["result"]["programs"][0]["blocks"]
        words = {block["name"]: block["members"][0]["values"] for block in blocks}
        found = values(server.ask("probe", draw=draw, x=10, y=25)[0]["result"])
        assert found["moved"] == words["Moved"] and found["fixed_word"] == words["Fixed"]
        assert found["pair[0].word"] == words["Pair[0]"] != words["Pair[1]"]
        assert found["pair[1].word"] == words["Pair[1]"]


@needs_inspector
def test_the_panel(tmp_path, display):
    source = "void main() {\nhighp float a = 7.5;\na = 1.0;\ngl_FragColor = vec4(0, .6, 0, a);\n}\n"
    with Window(display, record(tmp_path, source)) as window:
        window.click(window.expect((0, 153, 0)))
        window.press("g")
        window.find(re.compile(".* line 5: ran once"), "Probe")
        window.click_text("7.5", "Probe")
        window.find("After line 2: ran once", "Probe")
        variable = window.find("variable", "Probe", "control")
        window.expect_copy(variable, "float a = 7.5")
        window.click(variable)
        window.expect((255, 255, 255), at_least=5000)
