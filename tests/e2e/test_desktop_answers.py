"""Histories, overlays, meshes, timing and findings on the cases of tests/desktop_answers."""
import re
import struct

import pytest
from pytest import approx

from tools import Server, capture, run
from window import Window, needs_inspector

E, W, P = "error", "warning", "performance"
# The case: code, severity, the start of the call to blame, and words of the message.
FAULTS = {
    "scaled_normals": ("scaled_normals", W, "glScalef(4, 4, 4)", "0.25 long, not 1, since the mo"),
    "long_normals": ("scaled_normals", W, None, "gives them 5 long, so it comes out too bright"),
    "no_normals": ("no_normals", W, "glEnable(GL_LIGHTING)", "the same one, (0, 0, 1)"),
    "no_light": ("no_light", W, "glEnable(GL_LIGHTING)", "Enable GL_LIGHT0"),
    "color_without_material": ("color_ignored", W, "glEnable(GL_LIGHTING)", "colour (1, 0, 0)"),
    "texturing_left_on": ("texturing_left_on", W, "glEnable(GL_TEXTURE_2D)", "of texture 1"),
    "fixed_without_mipmaps": ("incomplete_texture", E, "glTexParameteri(", "texturing were off"),
    "full_stack": ("stack_overflow", E, "glPushAttrib(", "the attribute stack is full"),
    "pop_in_other_mode": ("stack_underflow", E, "glPopMatrix()", "the projection matrix stack"),
    "core_without_array": ("no_vertex_array", E, None, "glGenVertexArrays"),
    "vertex_array_off": ("no_vertex_array", E, None, "glEnableClientState(GL_VERTEX_ARRAY)"),
    "short_fixed_array": ("attribute_past_end", E, "glVertexPointer(", '"position" reads vertex 3'),
    "image_off_the_edge": ("raster_position", W, "glRasterPos2i(-1, 4)", "glDrawPixels drew noth"),
    "all_fail_alpha": ("alpha_test", W, "glAlphaFunc(GL_GREATER, 0.5)", "GL_GREATER 0.5"),
    "all_clipped": ("clipped", W, "glEnable(GL_CLIP_", "the clip planes cut all of it"),
    "backdrop_in_outline": ("unfilled", W, "glPolygonMode(", "Set it to GL_FILL"),
    "fixed_beyond_far_plane": ("off_screen", W, None, "far plane, with gl_Position (-1, -1, 2, 1)"),
    "three_corners": ("no_vertices", W, "glBegin", "its count is 3"),
    "invisible_color": ("zero_alpha", W, "glBlendFunc(", "alpha 0 at all 1024 pixels"),
    "far_side": ("culled", P, "glEnable(GL_CULL_FACE)", "they wind clockwise"),
    "needed_array_off": ("attribute_disabled", W, "glVertexAttribPointer(5", '"given" points'),
    "tiny_cut_out": ("discarded", P, None, "the condition before KIL"),
    # This one has more frames, so it comes last.
    "leaking_push": ("stack_leak", W, "glPushMatrix()", "modelview matrix stack go from 1 to 2"),
}
LEGAL = ["rescaled_normals", "normals_scaled_to_suit", "ambient_light_alone", "light_under_a_decal",
         "palette_and_no_texture", "filtered_depth", "picking", "counted_proxy",
         "same_calls_again", "idle_array_off"]
PIXELS = ["layers_of_one_block", "lit_list", "alpha_tested", "alpha_tested_shader",
          "one_stage_each", "arb_kill", "clip_plane", "stipples", "outline", "exclusive_or",
          "no_draw_buffer", "wide_point_in_fog", "raster_calls", "many_samples", "core_shaders",
          "spirv", "between_texels", "two_sided_stencil", "image_of_depths"]
MESHES = ["lit_quad_strip", "indexed_arrays", "arb_vertices", "built_ins", "evaluated",
          "later_stages", "second_of_two_draws"]
NAMES = [*PIXELS, *MESHES, *LEGAL, *FAULTS]


def frame_of(name):
    return 2 * NAMES.index(name) + 1


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    path = tmp_path_factory.mktemp("desktop") / "a.jgfx"
    capture(path, ",".join(str(frame_of(name)) for name in NAMES) + f"-{2 * len(NAMES)}",
            "desktop_case", *NAMES)
    return path


@pytest.fixture(scope="module")
def server(cases):
    with Server(cases) as opened:
        yield opened


def result(server, query, name, **fields):
    reply, _ = server.ask(query, frame=frame_of(name), **fields)
    assert "result" in reply, reply
    assert not reply["result"].get("notices")
    return reply["result"]


def history(server, name, x=4, y=6, verdict="passed", **fields):
    """The events after the clear. The pixel counts from the bottom left, as in the cases."""
    answer = result(server, "pixel", name, x=x, y=31 - y, **fields)
    assert answer["check"]["verdict"] == verdict, answer
    return answer["events"][1:]


def fates(event):
    return [(each["outcome"], each["output"] and approx(each["output"], abs=0.003))
            for each in event["fragments"]]


def legend(server, name, kind, draw=1):
    answer = result(server, "overlay", name, kind=kind, draw=draw)
    return {each["key"]: each["pixels"] for each in answer["legend"] if each["pixels"]}


def test_the_fragments_of_a_block_come_in_order(server):
    event, = history(server, "layers_of_one_block")
    assert fates(event) == [("written", [1, 0, 0, 1]), ("depth", [0, 1, 0, 1]),
                            ("written", [0, 0, 1, 0.5])]
    assert [each["front_facing"] for each in event["fragments"]] == [True, False, True]
    assert [each["depth"] for each in event["fragments"]] == approx([0.5, 0.75, 0.25])
    assert event["fragment_stage"] == "fixed_function"
    assert event["after"]["rgba8"][:3] == approx([128, 0, 128], abs=1)


@pytest.mark.parametrize("name, outputs", [
    ("lit_list", [[0.5 * (0.2 + 0.8), 0, 0, 1]]),
    ("one_stage_each", [[0, 0.2, 1, 1], [0.2, 1, 0, 1]]),
    ("arb_kill", [[0.2, 0.4, 0.6, 1]]),
    ("wide_point_in_fog", [[0.5, 0.5, 0.5, 1]]),
    ("spirv", [[0.5, 0.5, 0.5, 0.5]]),
    ("many_samples", [[1, 0, 0, 1]]),
])
def test_colours_without_a_whole_program(server, name, outputs):
    assert [fates(event) for event in history(server, name)] == \
        [[("written", output)] for output in outputs]


@pytest.mark.parametrize("name, place, outcome, words", [
    ("alpha_tested", (24, 6), "alpha_test", "its alpha 0 is not GL_GREATER the reference 0.5"),
    ("alpha_tested_shader", (24, 6), "alpha_test", "its alpha 0 is not GL_GREATER"),
    ("alpha_tested_shader", (4, 6), "written", "without blending"),
    ("clip_plane", (24, 6), "clipping", "GL_CLIP_PLANE2 cuts"),
    ("clip_plane", (4, 6), "written", "without blending"),
    ("stipples", (24, 20), "stipple", "glPolygonStipple"),
    ("stipples", (24, 6), "stipple", "glLineStipple(2, 0x00ff)"),
    ("stipples", (4, 7), "written", "without blending"),
    ("stipples", (4, 9), "stipple", "glPolygonStipple"),
    ("between_texels", (4, 6), "written", "without blending"),
    ("two_sided_stencil", (4, 6), "stencil", "the reference 3 is not GL_NEVER"),
    ("image_of_depths", (4, 6), "written", "without blending"),
    ("image_of_depths", (5, 6), "depth", "1 is not GL_LESS the stored 1"),
    ("outline", (16, 6), "polygon_mode", "GL_LINE"),
    ("outline", (28, 6), "written", "without blending"),
    ("exclusive_or", (4, 6), "written", "glLogicOp(GL_XOR)"),
    ("no_draw_buffer", (4, 6), "mask", "glDrawBuffer"),
    ("core_shaders", (4, 6), "depth", "0.75 is not GL_LESS the stored 0.5"),
])
def test_why_a_pixel_is_missing_or_changed(server, name, place, outcome, words):
    event = history(server, name, *place)[-1]
    assert (event["outcome"], event["changed"]) == (outcome, outcome == "written")
    assert words in event["reason"] and len(event["fragments"]) == 1


def test_what_cannot_be_listed_says_why(server):
    event, = history(server, "arb_kill", 24, 6, "unchecked")
    assert event["outcome"] == "discard" and "not listed" in event["note"]
    event, = history(server, "many_samples", 20, 6, "unchecked")
    assert fates(event) == [("written", [1, 0, 0, 1])] and "resolved from" in event["note"]


def test_spirv_has_inputs_and_no_source(server):
    assert "no source" in result(server, "overlay", "spirv", kind="depth", draw=1)["note"]
    answer = result(server, "mesh", "spirv", draw=1)
    assert answer["rows"][1]["values"] == [[0, -1, 0, 1]] and "no source" in answer["notes"][0]


def test_images_and_bitmaps(server):
    image, stencil, first, second, copy = history(server, "raster_calls")
    assert fates(image) == [("written", [1, 0.4, 0, 1])]
    assert stencil["after"]["stencil"] == 7 and "stencil values" in stencil["reason"]
    assert fates(first) + fates(second) == [("written", [0, 1, 0, 1])] * 2
    assert fates(copy) == [("written", [0, 0, 0.2, 1])]


@pytest.mark.parametrize("name, kind, draw, pixels", [
    ("layers_of_one_block", "overdraw", 1, {"3": 256, "1": 320}),
    ("layers_of_one_block", "depth", 1, {"pass": 576}),
    ("alpha_tested", "coverage", 1, {"drawn": 512, "discard": 512}),
    ("alpha_tested", "overdraw", 1, {"1": 512}),
    ("alpha_tested_shader", "depth", 1, {"pass": 512}),
    ("arb_kill", "coverage", 1, {"drawn": 512, "discard": 512}),
    ("spirv", "coverage", 1, {"drawn": 512}),
    ("spirv", "overdraw", 1, {"1": 512}),
    ("image_of_depths", "coverage", 1, {"drawn": 2}),
    ("clip_plane", "coverage", 1, {"drawn": 512}),
    ("outline", "wireframe", 1, {"drawn": 2 * (24 + 28)}),
    ("wide_point_in_fog", "coverage", 1, {"drawn": 64}),
    ("raster_calls", "coverage", 1, {"drawn": 64}),
    ("raster_calls", "pass_overdraw", 4, {"3": 1, "1": 63}),
    ("core_shaders", "depth", 2, {"fail": 1024}),
])
def test_overlays(server, name, kind, draw, pixels):
    assert legend(server, name, kind, draw) == pixels


def mesh(server, name, **fields):
    """Each column's values by its name, and the answer."""
    answer = result(server, "mesh", name, draw=1, **fields)
    assert answer["check"]["verdict"] == ("unchecked" if fields.get("side") == "before"
                                          else "passed"), answer["check"]
    return {column["name"]: [approx(row["values"][i], abs=0.003) for row in answer["rows"]]
            for i, column in enumerate(answer["columns"])}, answer


def test_the_mesh_of_a_lit_block(server):
    values, answer = mesh(server, "lit_quad_strip", first=2, count=1)
    assert values == {"position": [[16, 24, 0, 1]], "normal": [[3, 0, 4]],
                      "color": [[0.5, 0, 0, 1]], "gl_Position": [[0.5, 0.5, 0, 1]],
                      "eye position": [[24, 24, 0, 1]], "eye normal": [[0.6, 0, 0.8]],
                      "lit color": [[0.5, 0, 0, 1]]}
    assert [column.get("source") for column in answer["columns"][:3]] == \
        ["block", "block", "constant"]
    assert (answer["vertices"], answer["vertex_stage"]) == (6, "fixed_function")
    # These lie out of view.
    assert mesh(server, "lit_quad_strip", first=5)[0]["lit color"] == \
        [[0.5 * (0.2 + 4 / 52 ** 0.5), 0, 0, 1]]
    shape = result(server, "mesh_shape", "lit_quad_strip", draw=1)
    assert shape["primitives"] == 4
    assert (shape["view"]["outside"], shape["view"]["back_facing"]) == (2, 0)


def test_the_mesh_of_fixed_arrays(server):
    values, answer = mesh(server, "indexed_arrays", count=2)
    assert values["position"] == [[0, 16, 0, 1], [16, 16, 0, 1]]
    assert values["color"] == [[0.2, 0.2, 0.2, 1], [0, 0, 1, 1]]
    assert values["final texture coordinate 0"] == [[0, 4, 0, 1], [8, 4, 0, 1]]
    assert [column.get("source") for column in answer["columns"][:3]] == \
        ["buffer", "client", "buffer"]
    assert result(server, "mesh_shape", "indexed_arrays", draw=1)["view"]["back_facing"] == 2
    before = result(server, "mesh_shape", "indexed_arrays", draw=1, side="before")
    assert before["position"]["name"] == "position"
    table = result(server, "buffer_table", "indexed_arrays", draw=1, buffer=1)
    assert [column["name"] for column in table["columns"]] == ["position", "texture coordinate 0"]


def test_a_changed_fixed_array_has_its_name(server):
    changes = result(server, "state", "indexed_arrays", draw=2)["changes"]
    assert [(each["name"], each["new"]) for each in changes] == \
        [(f"GL_VERTEX_BINDING_OFFSET[{name}]", 8) for name in ("gl_Vertex", "gl_MultiTexCoord0")]


def test_the_meshes_of_programs_and_evaluators(server):
    values, _ = mesh(server, "arb_vertices", first=2, count=1)
    assert values == {"position": [[16, 2, 0, 1]], "vertex.attrib[6]": [[0.25, 0.5, 0.75, 1]],
                      "gl_Position": [[2, 0.5, 0, 1]], "final color": [[0.25, 0.5, 0.75, 1]]}
    values, _ = mesh(server, "built_ins", first=2, count=1)
    assert (values["position"], values["gl_FrontColor"]) == ([[16, 8, 0, 1]], [[0, 1, 0, 1]])
    values, answer = mesh(server, "evaluated")
    assert (answer["mode"], answer["vertices"]) == ("GL_TRIANGLES", 24)
    assert [8, 8, 0, 1] in values["position"]


def test_a_mesh_has_its_draw_id_and_needs_no_pixels(server):
    second = result(server, "mesh", "second_of_two_draws", draw=2, side="after")
    assert second["rows"][0]["values"] == [[0.5, 0, 0, 1]]
    assert mesh(server, "picking", count=1)[0]["gl_Position"] == [[-1, -1, 0, 1]]


def test_what_tessellation_makes(server):
    assert mesh(server, "later_stages", side="before")[0] == {"corner": [[0.25, 0.5]]}
    values, answer = mesh(server, "later_stages", side="generated")
    assert (answer["mode"], answer["vertices"]) == ("GL_TRIANGLES", 24) and answer["has_generated"]
    assert values["gl_Position"].count([-0.25, 0, 0, 1]) >= 4
    reply, payload = server.ask("mesh_shape", frame=frame_of("later_stages"), draw=1,
                                side="generated")
    assert (reply["result"]["lowest"], reply["result"]["primitives"]) == ([-0.75, -0.5, 0, 1], 8)
    assert list(struct.unpack_from("4f", payload)) == values["gl_Position"][0]


def test_questions_leave_no_trace(server):
    for name, draw in [("lit_list", 1), ("raster_calls", 4), ("arb_vertices", 1), ("outline", 1),
                       ("stipples", 1), ("two_sided_stencil", 2)]:
        place = {"frame": frame_of(name), "draw": draw}
        before = server.ask("state", **place), server.ask("image", **place)
        for query, fields in [("mesh", {}), ("pixel", {"x": 4, "y": 25}),
                              ("overlay", {"kind": "wireframe"})]:
            server.ask(query, **place, **fields)
            assert (server.ask("state", **place), server.ask("image", **place)) == before


def test_timing(server):
    assert result(server, "pixel_counts", "raster_calls")["draws"] == [1024, 64, None, 1, 1, 64]
    assert result(server, "pixel_counts", "alpha_tested")["draws"] == [1024, 512]
    assert result(server, "experiment", "alpha_tested", draw=1, rounds=3)["replaced_textures"] == 1


def test_text(cases):
    place = cases, "--frame", frame_of("alpha_tested")
    assert "from texture 1" in run("jgfx", "draws", *place).stdout
    assert "    fragment 0 1 0 0  depth 0.5" in run("jgfx", "pixel", *place, "--at", "24,25").stdout
    assert "  in  vec4 texture coordinate 0: between glBegin and glEnd\n" in \
        run("jgfx", "mesh", *place, "--draw", 1).stdout


@needs_inspector
def test_the_panel_shows_generated_vertices(display, cases):
    with Window(display, cases, "--frame", frame_of("later_stages"), "--draw", 1) as window:
        window.press("m")
        window.find(re.compile("GL_TRIANGLES, 24 vertices"), "Mesh")
        window.find("height", "Mesh")
        window.click_text("After the shader")
        window.find(re.compile("GL_PATCHES, 1 vertex"), "Mesh")
        window.click_text("Generated")
        window.press("Prior")
        window.find("After the matrices", "Mesh")


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_named(server, name):
    code, severity, blame, words = FAULTS[name]
    frame = frame_of(name) + (code == "stack_leak")
    found = server.ask("findings", frame=frame)[0]["result"]["findings"]
    finding, = (each for each in found if each["code"] == code)
    assert finding["severity"] == severity and words in finding["message"]
    assert finding["blame_text"].startswith(blame) if blame else finding["blame"] is None
    assert {each["code"] for each in found} <= {code, "gl_error", "compile_in_frame"}


def test_textured_bitmap_gets_a_finding_and_on_mesa_a_notice(tmp_path):
    capture(tmp_path / "a.jgfx", "1", "desktop_case", "text_with_texturing_on", "picking")
    with Server(tmp_path / "a.jgfx") as server:
        found = server.ask("findings", frame=1)[0]["result"]
    finding, = (each for each in found["findings"] if each["code"] != "compile_in_frame")
    assert (finding["code"], finding["severity"]) == ("texturing_left_on", W)
    assert finding["blame_text"] == "glEnable(GL_TEXTURE_2D)" and "unit 0" in finding["message"]
    notice, = found["notices"]
    assert notice["code"] == "not_restored" and "glBitmap" in notice["message"]


@pytest.mark.parametrize("name", [name for name in LEGAL + PIXELS + MESHES
                                  if name not in ("no_draw_buffer", "core_shaders")])
def test_correct_drawing_gets_no_finding(server, name):
    found = result(server, "findings", name)["findings"]
    assert [each for each in found if each["code"] != "compile_in_frame"] == []
