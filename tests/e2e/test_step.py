"""Steps through shaders whose every value can be worked out by hand."""
import json
import struct

import pytest

from stepped import COMPUTE, FRAGMENT, VERTEX, line, record
from tools import Server, ask, pixels, run

PASSED = {"verdict": "passed", "reason": None}
PIXEL = "--draw", 1, "--at", "4,3"
BLANK = "#version 320 es\nout highp vec4 c;\nvoid main() { c = vec4(gl_FragCoord.x / 32.0); }\n"
VERTEX_430 = """#version 430
in vec2 position;
out gl_PerVertex { vec4 gl_Position; };
void main() { gl_Position = vec4(position, 0, 1); }
"""


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return record(tmp_path_factory.mktemp("step"), vertex=VERTEX, fragment=FRAGMENT)


@pytest.fixture(scope="module")
def server(path):
    with Server(path) as started:
        yield started


@pytest.fixture(scope="module")
def log(server):
    return step(server, x=4, y=3)


def step(server, query="step", **fields):
    reply = server.ask(query, draw=1, **fields)[0]
    return reply.get("result") or reply["error"]


def values(leaves):
    return {leaf["name"]: leaf["values"] for leaf in leaves}


def on(log, mark, what="writes"):
    """All that the steps on a line wrote, in order."""
    return [(leaf["name"], leaf["values"]) for each in log["steps"]
            if each["line"] == line(mark, log["source"]) for leaf in each.get(what, [])]


def test_each_statement_and_each_value(log):
    assert (log["check"], log["is_cut"], log["source"]) == (PASSED, False, FRAGMENT)
    assert on(log, "first") == [("column", [4]), ("top", [0])]
    assert on(log, "shadow") == [("column", [i / 2]) for i in range(4)]
    assert on(log, "summed") == [("total", [1]), ("total", [3]), ("total", [6])]
    assert on(log, "do") == [("left", [1]), ("left", [0])]
    assert on(log, "switch", "results") == [("result", [4])]
    assert on(log, "case") == [("spot", [3, 40, 50, 4])]
    assert on(log, "swapped") == [("kept", [40]), ("spot", [3, 50, 50, 4]),
                                  ("spot", [3, 50, 40, 4])]
    assert values(log["outputs"]) == {"color": [0.25, 0.5, 6 / 16, 1]}
    assert values(log["inputs"])["tint"] == [0.25, 0.5, 0.75, 1]
    assert [(loop["line"], loop["turns"]) for loop in log["loops"]] == [
        (line("loop"), 4), (line("do"), 2), (line("forever"), 2)]


def test_calls_and_their_out_parameters(log):
    begun = [each["line"] for each in log["steps"]].index(line("traced"))
    steps = log["steps"][begun:begun + 10]
    assert [(each["kind"], each["function"], each["depth"]) for each in steps] == [
        ("condition", "main", 0), ("enter", "trace", 1), *[("statement", "trace", 1)] * 3,
        ("enter", "twice", 2), ("return", "twice", 2), ("resume", "trace", 1),
        ("return", "trace", 1), ("resume", "main", 0)]
    assert on(log, "traced") == [("top", [1]), ("hits[0].at", pytest.approx([1 / 3, 2 / 3])),
                                 ("hits[0].count[1]", [7]), ("spot", [3, 2, 3, 4])]
    assert on(log, "copied") == [("top", [2]), ("hits[1].at", [3, 4]), ("hits[1].count[0]", [5]),
                                 ("hits[1].count[1]", [6])]


def test_a_texture_read_leads_to_its_texel(log, path, tmp_path):
    read, = [read for each in log["steps"] for read in each.get("reads", [])]
    assert (read["name"], read["coordinate"], read["x"], read["y"]) == ("picture", [1.3, 0.6], 1, 1)
    run("jgfx", "texture", path, "--id", read["texture"], "--output", tmp_path / "a.png")
    assert list(pixels(tmp_path / "a.png")[1][3 * (4 * read["y"] + read["x"]):][:3]) == [85, 170, 0]


def test_derivatives_nan_and_discard(log, server):
    assert dict(on(log, "slope")) == {"slope": [pytest.approx(1 / 32)], "whole": [2]}
    assert log["steps"][log["first_not_finite"]]["line"] == line("broken")
    dropped = step(server, x=9, y=3)
    assert (dropped["discarded"], dropped["outputs"], dropped["check"]) == (True, [], PASSED)
    assert (dropped["steps"][-1]["kind"], dropped["steps"][-1]["line"]) == \
        ("discard", line("discard"))


def test_a_cut_log_says_so(log, server):
    cut = step(server, x=4, y=3, limit=20)
    assert cut["is_cut"] and cut["steps"] == log["steps"][:20]
    assert cut["check"]["verdict"] == "unchecked"
    assert "between 1 and 1000000" in step(server, x=4, y=3, limit=1000001)


def test_refusals_name_their_cause(server, path):
    assert "no compute shader" in step(server, invocation=[1, 2, 3])
    assert "no geometry shader" in step(server, primitive=0)
    assert "no pixel stage" in step(server, stage="pixel")
    assert "list of one to three" in step(server, invocation=[-1])
    assert "choose one of" in run("jgfx", "step", path, "--draw", 1, status=2).stderr


def test_the_command(path):
    def text(*options):
        return " ".join(run("jgfx", "step", path, *PIXEL, *options).stdout.split())
    assert "total += twice(column); // summed total = 3" in text()
    assert "turn step i column total 0 14 0 0 1 1 22 1 0.5 - 2 27 2 1 3 3 35 3 1.5 6" in \
        text("--loop", line("loop"))
    found = ask("step", path, *PIXEL, "--line", line("summed"), "--when", "i > 0 && column < 1.2",
                "--watch", "hits[top - 1].count[1] * column")
    assert [each["values"] for each in found["watched"]] == [[6]]
    shown = text("--nan", "--watch", "spot.w")
    assert "broken = nan" in shown and "spot.w = 4 It was last set by" in shown
    assert "spot.wx = (4, 3)" in shown


def test_a_workgroup(tmp_path):
    path = record(tmp_path, compute=COMPUTE)
    log = json.loads(run("jgfx", "step", path, "--draw", 1, "--json", "--invocation", "(5,", "2,",
                         "0)").stdout)
    assert (log["workgroup"], log["local_invocation"]) == ([1, 1, 0], [1, 0, 0])
    assert log["check"] == PASSED
    assert on(log, "added", "reads") == [("part[5]", [6]), ("part[3]", [16])]
    assert on(log, "added") == [("part[1]", [12]), ("part[1]", [28])]
    assert [[leaf["values"][0] for leaf in each["shared"]] for each in log["steps"]
            if each["kind"] == "barrier"] == [[5, 6, 7, 8] * 2, [10, 12, 14, 16, 5, 6, 7, 8],
                                              [24, 28, 14, 16, 5, 6, 7, 8],
                                              [52, 28, 14, 16, 5, 6, 7, 8]]
    store = log["steps"][-2]["writes"][0]
    assert (store["values"], store["x"], store["y"]) == ([52] * 4, 5, 5)
    added = [index for index, each in enumerate(log["steps"])
             if each["line"] == line("added", COMPUTE)]
    with Server(path) as server:
        grid = step(server, "step_across", invocation=[5, 2], watch="part[t] + float(k)",
                    step=added[1])
        assert grid["cells"] == [[12], [14]] + [None] * 6
        assert "no nothing in scope" in step(server, "step_across", watch="nothing")
        assert "8x4x1 invocations" in step(server, invocation=[8])
        probed = step(server, "probe", invocation=[5, 2], variable="part[0]")
        assert values(probed["variables"]) == {"part[0]": [52]}


def test_a_run_that_the_logging_changes_fails_its_check(tmp_path):
    """Listing shared memory takes turns of a loop, and llvmpipe ends all loops after 65,535."""
    source = COMPUTE.replace("part[8];", "part[4096];").replace(
        "    atomicAdd", "    for (int i = 0; i < 60000; i++) part[t] = float(i);\n    atomicAdd")
    log = ask("step", record(tmp_path, compute=source.replace("part[0]", "part[t]")), "--draw", 1,
              "--invocation", 0, "--limit", 10)
    assert log["is_cut"] and log["check"]["verdict"] == "failed"
    assert "other values in texture" in log["check"]["reason"]


def test_stages_before_the_fragments(tmp_path):
    path = record(tmp_path, fragment=BLANK, vertex="""#version 320 es
        in vec2 position;
        void main() { gl_Position = vec4(position, gl_InstanceID, 1); }
        """, control="""#version 320 es
        layout(vertices = 4) out;
        void main() {
            gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position; // passed
            barrier();
            for (int i = 0; i < 4; i++) gl_TessLevelOuter[i] = 2.0;
            gl_TessLevelInner[0] = gl_TessLevelInner[1] = 2.0;
        }\n""", evaluation="""#version 320 es
        layout(quads) in;
        out float depth;
        void main() {
            depth = gl_in[0].gl_Position.z;
            gl_Position = vec4(gl_TessCoord.xy, 0, 1);
        }\n""", geometry="""#version 320 es
        layout(triangles, invocations = 2) in;
        layout(points, max_vertices = 2) out;
        in float depth[];
        void main() {
            for (int i = 0; i < 2; i++) {
                gl_Position = vec4(i, gl_InvocationID, depth[0], 2);
                EmitVertex();
            }
        }\n""")
    with Server(path) as server:
        logs = [step(server, instance=1, **fields) for fields in (
            {"vertex": 2}, {"stage": "control", "vertex": 1}, {"stage": "evaluation", "vertex": 5},
            {"stage": "geometry", "invocation": [1]})]
        assert "vertices 0 to 8" in step(server, stage="evaluation", vertex=9)
    assert [log["check"] for log in logs] == [PASSED] * 4
    assert values(logs[0]["outputs"]) == {"gl_Position": [-1, 1, 1, 1]}
    assert on(logs[1], "passed") == [("gl_out[1].gl_Position", [1, -1, 1, 1])]
    assert values(logs[2]["outputs"]) == {"depth": [1], "gl_Position": [0.5, 1, 0, 1]}
    assert [(each["vertex"], each["values"]) for each in logs[3]["outputs"]] == [
        (0, [0, 1, 1, 2]), (1, [1, 1, 1, 2])]


def test_writes_within_other_expressions(tmp_path):
    path = record(tmp_path, vertex=VERTEX, fragment="""#version 320 es
        precision highp float;
        struct S { float a; };
        out vec4 c;
        float[2] pair(float x) { return float[2](x, -x); }
        void main() {
            int n = 0; S a = S(1.0), b; c = vec4(0);
            while (bool goes = n < 1) n++; // declared
            if (n == 0) n = 7; else if ((n += 1) == 2) a = b = S(2.0); // chained
            float q[2][2]; q[n - 1] = pair(3.0); // array
            c.zyx.xy = vec2(0.5, 1); // swizzled
            if (n == 2 && (b = S(4.0)).a > 0.0); // unknown
        }\n""")
    log = ask("step", path, *PIXEL)
    assert on(log, "declared") == [("goes", [True]), ("n", [1]), ("goes", [False])]
    assert on(log, "chained") == [("n", [2]), ("b.a", [2]), ("a.a", [2])]
    assert on(log, "array") == [("q[1][0]", [3]), ("q[1][1]", [-3])]
    assert on(log, "unknown") == [("b.a", [None])] and log["check"] == PASSED
    swizzled = log["steps"][-3]["writes"][0]
    assert (swizzled["part"], swizzled["values"]) == (".zy", [0, 1, 0.5, 0])


def test_a_loop_over_all_of_an_array_keeps_its_last_turn(tmp_path):
    path = record(tmp_path, vertex=VERTEX, fragment="""#version 320 es
        precision highp float;
        precision highp int;
        uniform vec4 tint;
        out vec4 c;
        void main() {
            vec4 shades[4];
            shades[0] = vec4(0.1); shades[1] = vec4(0.2); shades[2] = tint; shades[3] = vec4(0.5);
            int count = int(tint.w * 4.0);
            vec4 last = vec4(1);
            for (int i = 0; i < count; i++) last = shades[i];
            c = last;
        }\n""")
    log = ask("step", path, *PIXEL)
    assert (values(log["outputs"]), log["check"]) == ({"c": [0.5] * 4}, PASSED)


def test_mediump_is_the_drivers_and_lines_are_the_authors(tmp_path):
    source = ("precision mediump float;\r\n#line 100\r\nuniform vec4 tint;\r\n"
              "uniform sampler2D texture;\r\nvoid main() {\r\n"
              "float third = texture2D(texture, tint.xx).r * tint.x;\r\n"
              "gl_FragColor = vec4(fract(third * 1024.0));\r\n}")
    vertex = "attribute vec2 position;\nvoid main() { gl_Position = vec4(position, 0, 1); }"
    log = ask("step", record(tmp_path, vertex=vertex, fragment=source), *PIXEL)
    assert [each["line"] for each in log["steps"]] == [5, 6, 7, 8] and log["check"] == PASSED
    third = log["steps"][1]["writes"][0]["values"][0]
    assert log["outputs"][0]["values"] == [pytest.approx(third * 1024 % 1, abs=1e-3)] * 4


def test_the_compatibility_profile_and_a_stage_of_two_shaders(tmp_path):
    fragment = """float shade(float, out float);
        void main() {
            float sample, round = shade(gl_Color.g, sample); // called
            gl_FragColor = vec4(gl_TexCoord[1].st, round, sample);
        }\n"""
    path = record(tmp_path, "compatibility", fragment=fragment, vertex="""#version 120
        varying float unsized[];
        void main() {
            gl_Position = ftransform();
            gl_FrontColor = gl_Color / 2;
            gl_TexCoord[1] = gl_ModelViewMatrix[1];
            unsized[2] = 7;
        }\n""", fragment2="""#version 120
        float shade(float a, out float b) { b = 1; return a / 2; } // other
        """)
    with Server(path) as server:
        log, vertex = step(server, x=4, y=3), step(server, vertex=1)
        assert (log["check"], vertex["check"]) == (PASSED, PASSED)
        assert on(log, "other") == [("a", [0.5]), ("b", [1])]
        assert on(log, "called") == [("sample", [1]), ("round", [0.25])]
        assert values(log["outputs"]) == {"gl_FragColor": [0, 1, 0.25, 1]}
        assert values(vertex["outputs"])["gl_TexCoord[1]"] == [0, 1, 0, 0]
        assert values(vertex["outputs"])["unsized[2]"] == [7]
        assert values(step(server, "probe", x=4, y=3)["variables"])["round"] == [0.25]
        edit = {"draw": 1, "stage": "fragment", "source": fragment.replace(".g,", ".g * 4.0,")}
        assert server.ask("edits", shaders=[edit])[0]["result"]["shaders"][0]["applied"]
        assert on(step(server, x=4, y=3), "called") == [("sample", [1]), ("round", [1])]


def test_a_shader_with_no_colour_and_a_call_that_a_constant_rules_out(tmp_path):
    vertex = "attribute vec2 position;\nvoid main() { gl_Position = vec4(position, 0, 1); }\n"
    path = record(tmp_path, "compatibility", vertex=vertex,
                  fragment="void absent();\nvoid main() { if (1 > 2) absent(); }")
    assert ask("step", path, "--draw", 1, "--vertex", 1)["check"] == PASSED
    assert [each["kind"] for each in ask("step", path, *PIXEL)["steps"]] == \
        ["enter", "condition", "leave"]


def test_doubles_subroutines_and_bindings_of_the_core_profile(tmp_path):
    path = record(tmp_path, "core", vertex="""#version 130
        attribute vec2 position;
        void main() { gl_Position = vec4(position, 0, 1); }
        """, fragment="""#version 430
        layout(origin_upper_left) in vec4 gl_FragCoord;
        layout(std430) readonly buffer Unbound { float numbers[]; };
        uniform double wide;
        out vec4 hidden, shown;
        subroutine void Way(out float a);
        subroutine uniform Way way;
        subroutine(Way) void first(out float a) { a = 1; }
        subroutine(Way) void chosen(out float a) { a = 2; }
        subroutine(Way) void last(out float a) { a = 3; }
        void main() {
            dmat2 grid = {{wide, 2}, {numbers[3], gl_FragCoord.y}}; // wide
            float got;
            way(got); // way
            hidden = vec4(1);
            shown = vec4(got / 4, grid[1] / 8, grid[0].x);
        }\n""")
    with Server(path) as server:
        log = step(server, x=4, y=3)
        assert log["check"] == PASSED and on(log, "way") == [("got", [2])]
        assert on(log, "wide") == [("grid", [pytest.approx(1 + 2 ** -40, abs=1e-14), 2, 3, 3.5])]
        probed = step(server, "probe", x=4, y=3, variable="grid[1]")
        assert values(probed["variables"]) == {"grid[1]": [3, 3.5]} and probed["check"] == PASSED


def test_a_read_leads_to_the_texel_that_the_sampler_chose(tmp_path):
    path = record(tmp_path, "core", vertex=VERTEX_430, fragment="""#version 430
        layout(binding = 2) uniform sampler2D mirrored;
        layout(binding = 3) uniform sampler2D unfiltered;
        layout(binding = 4) uniform sampler2D limited;
        layout(binding = 5) uniform sampler2D biased;
        layout(binding = 6) uniform sampler1DArray rows;
        out vec4 shown;
        void main() {
            shown = textureLod(mirrored, vec2(-0.3, 0.1), 0) + textureLod(mirrored, vec2(0.7), 3) +
                textureLod(unfiltered, vec2(0.7), 2) + textureLod(limited, vec2(0.7), 0) +
                textureLod(biased, vec2(0.7), 1);
            shown += texture(rows, vec2(0.7, 2)) + texelFetch(rows, ivec2(3, 1), 0);
            shown += texelFetch(rows, ivec2(3, 3), 0);
        }\n""")
    flat, layered, outside = [each["reads"] for each in ask("step", path, *PIXEL)["steps"][1:4]]
    assert [[read["x"], (8 >> read["level"]) - 1 - read["y"], read["level"]] for read in flat] == \
        [read["values"][:3] for read in flat] == \
        [[2, 0, 0], [1, 1, 2], [5, 5, 0], [2, 2, 1], [1, 1, 2]]
    assert [[read["x"], read["layer"], read["y"]] for read in layered] == \
        [read["values"][:3] for read in layered] == [[5, 2, 0], [3, 1, 0]]
    assert outside[0]["is_outside"]


@pytest.mark.parametrize("ending", ["\r", "\r\n"])
def test_a_probe_counts_lines_as_a_log_does(tmp_path, ending):
    fragment = "#version 320 es\nout highp vec4 c;\nvoid main() {\n c = vec4(0.5);\n c.r = 1.0;\n}"
    with Server(record(tmp_path, vertex=VERTEX, fragment=fragment.replace("\n", ending))) as server:
        probe, last = step(server, "probe", x=4, y=3, line=4), step(server, "probe", x=4, y=3)
        assert (probe["text"], values(probe["variables"])["c"]) == ("c = vec4(0.5);", [0.5] * 4)
        assert (last["line"], last["text"]) == (6, "}")
        assert [each["line"] for each in step(server, x=4, y=3)["steps"]] == [3, 4, 5, 6]


def test_a_probe_says_that_main_is_in_another_shader(tmp_path):
    path = record(tmp_path, "core", vertex=VERTEX_430,
                  fragment="#version 430\nfloat twice(float a) {\nreturn 2 * a; }\n",
                  fragment2="#version 430\nfloat twice(float);\nout vec4 shown;\n"
                  "void main() { shown = vec4(twice(0.25)); }\n")
    with Server(path) as server:
        assert "main is in another" in step(server, "probe", x=4, y=3)
        assert values(step(server, "probe", x=4, y=3, line=3)["variables"])["a"] == [0.25]


def counts_before_and_after_a_redraw(path):
    """The first float of stage_case's storage after the draw, from a fresh replay each."""
    def count(server):
        return struct.unpack("f", server.ask("buffer", draw=1, buffer=1, size=4)[1])[0]
    with Server(path) as plain, Server(path) as redrawn:
        assert "result" in redrawn.ask("pixel", draw=1, x=4, y=3)[0]
        return count(plain), count(redrawn)


COUNTING = """layout(std430, binding = 2) buffer Numbers { float count; };
void add() { if (ivec2(gl_FragCoord.xy) == ivec2(4, 28)) count += 1; }
"""
ADDING = "out vec4 shown;\nvoid main() { add(); shown = vec4(1); }\n"


def test_a_redraw_leaves_storage_alone_that_an_included_string_writes(tmp_path):
    path = record(tmp_path, "core", vertex=VERTEX_430, included=COUNTING,
                  fragment="#version 430\n#extension GL_ARB_shading_language_include : require\n"
                  '#include "/included"\n' + ADDING)
    assert counts_before_and_after_a_redraw(path) == (2, 2)


def test_a_pipeline_of_too_many_shaders_is_not_taken_for_a_part_of_them(tmp_path):
    idle = {f"{name}{digit}": f"#version 430\nvoid {name}_{digit}() {{}}\n"
            for name, digit in [("vertex", 2), ("vertex", 3), ("vertex", 4), ("fragment", 2)]}
    path = record(tmp_path, "core", pipeline="", vertex=VERTEX_430, **idle,
                  fragment="#version 430\nvoid add();\n" + ADDING,
                  fragment3="#version 430\n" + COUNTING)
    assert counts_before_and_after_a_redraw(path) == (2, 2)
    limit = "the program has more than 6 shaders, which is the most that jgfx reads"
    assert limit in run("jgfx", "step", path, *PIXEL, status=2).stderr
    for words in "overlay --kind depth", "mesh --draw 1", "findings --shaders":
        done = run("jgfx", *words.split(), path, cwd=tmp_path)
        assert limit in done.stdout + done.stderr and "no source" not in done.stdout + done.stderr


def test_what_is_written_through_one_binding_is_read_through_another(tmp_path):
    path = record(tmp_path, compute="""#version 320 es
        layout(local_size_x = 1) in;
        layout(std430, binding = 2) coherent buffer All { float all_of[]; };
        layout(std430, binding = 3) coherent buffer Half { float half_of[]; };
        layout(rgba32f, binding = 1) coherent writeonly uniform highp image2D target;
        layout(rgba32f, binding = 2) coherent readonly uniform highp image2D source;
        void main() {
            if (gl_GlobalInvocationID != uvec3(0)) return;
            all_of[5] = 100.0;
            imageStore(target, ivec2(1), vec4(7));
            memoryBarrier();
            all_of[9] = half_of[5] + imageLoad(source, ivec2(1)).r + float(half_of.length()); // sum
        }\n""")
    with Server(path) as server:
        log = step(server)
        assert (on(log, "sum"), log["check"]) == ([("all_of[9]", [139])], PASSED)
        assert server.ask("buffer", draw=1, buffer=1, offset=36, size=4)[1] == struct.pack("f", 139)
