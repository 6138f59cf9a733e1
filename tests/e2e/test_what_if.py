"""Sets uniforms, block members and state, through --set, the edits query and the window."""
import re

import pytest

from stepped import VERTEX, record
from test_portable import SOFTPIPE, record as record_on
from tools import Server, ask, capture, pixels, run
from window import Window, needs_inspector

FRAGMENT = """#version 320 es
precision highp float;
struct Light { vec3 color; bool is_on; };
uniform vec4 tint;
uniform Light lights[2];
uniform uint steps[3];
uniform mat2 turn;
uniform highp sampler2D picture;
out vec4 color;
void main() {
    color = tint;
    if (lights[1].is_on)
        color.rgb = lights[1].color;
    if (steps[2] == 4000000000u)
        color.rg = turn * vec2(1, 0);
    if (steps[0] == 1u)
        color = texture(picture, vec2(0.25, 0.125));
}
"""
TINT = [64, 128, 191]
UNSETTABLE = re.compile("GL_(UN)?PACK_|.*WINDOW_RECT|.*GL_CURRENT_RASTER|.*GL_PROGRAM_BINDING|"
                        "GL_(RENDER|MATRIX)_MODE|GL_LIST_BASE|GL_(CLIENT_)?ACTIVE_")


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    """Draw 1 covers each pixel twice."""
    return record(tmp_path_factory.mktemp("what_if"), vertex=VERTEX, fragment=FRAGMENT)


def options(*values):
    return [word for value in values for word in ("--set", value)]


def set_values(server, *items):
    outcomes = server.ask("edits", set=items)[0]["result"]["set"]
    return {each["name"]: each["error"] for each in outcomes if not each["applied"]}


def state(server, **place):
    return server.ask("state", changes=False, **place)[0]["result"]


def values(server, **place):
    return {entry["name"]: entry["value"] for entry in state(server, **place)["state"]}


@pytest.mark.parametrize("edits, color", [
    (["tint=1,0,0.2,1"], [255, 0, 51]),
    ([" 1 : 1 : tint = vec4(1.0f; 0; .2; 1) \r\n"], [255, 0, 51]),
    (["0-1:tint=0.2"], [51, 51, 51]),
    (["tint=0", "1:tint=1"], [255, 255, 255]),
    (["lights[1].is_on=TRUE", "lights[1].color=0 1 0"], [0, 255, 0]),
    (["steps[2]=4000000000", "turn=0.2,0.4,0.6,0.8"], [51, 102, 191]),
    (["steps=1", "picture.gl_texture_mag_filter=linear",
      "picture.GL_TEXTURE_MIN_FILTER=GL_LINEAR"], [42.5, 0, 0]),
    (["gl_blend=on", "GL_BLEND_FUNC=one,one"], [128, 255, 255]),
    (["GL_BLEND[0]=1", "GL_BLEND_SRC_RGB=GL_SRC_COLOR"], [16, 64, 143]),
    (["1:GL_COLOR_WRITEMASK=1,0,1,1"], [64, 0, 191]),
    (["0:GL_COLOR_CLEAR_VALUE=1,1,0,1", "GL_CULL_FACE=true", "GL_FRONT_FACE=cw"], [255, 255, 0]),
])
def test_the_frame_shows_what_was_set(path, tmp_path, edits, color):
    before = path.read_bytes()
    run("jgfx", "replay", path, "--png", tmp_path, *options(*edits))
    assert list(pixels(tmp_path / "frame-1.png")[1][:3]) == pytest.approx(color, abs=1)
    assert path.read_bytes() == before


@pytest.mark.parametrize("edit, words", [
    ("tint", "NAME=VALUE"), ("3=1", "NAME=VALUE"), ("=1", "NAME=VALUE"),
    ("tnit=1", "uniform in use that is named tnit"), ("0:tint=1", "no draw 0 has"),
    ("9:tint=1", "there is no draw 9"), ("steps[3]=1", "named steps[3]"),
    ("tint=1,0", "takes 4 values"), ("tint=0,5 0,5", "with a point"), ("turn=1", "takes 4 values"),
    ("tint=red", "a number, not 'red'"), ("steps[0]=-1", "0 or more"),
    ("steps[0]=5000000000", "that fits"), ("GL_DEPTH_FUNC=sometimes", "GL_LEQUAL"),
    ("GL_DEPTH_FUNC=GL_BLEND", "GL_INVALID_ENUM"), ("GL_FOG=on", "state named GL_FOG"),
    ("GL_UNPACK_ROW_LENGTH=9999", "cannot be edited"),
])
def test_a_bad_value_is_explained(path, edit, words):
    assert words in run("jgfx", "replay", path, "--set", edit, status=2).stderr


def test_answers_see_the_edit_and_state_marks_it(path):
    edits = ["--draw", 1, *options("tint=1,0,0,1", "GL_BLEND=on")]
    text = run("jgfx", "state", path, *edits).stdout
    assert re.findall(r"EDITED +(.*) =", text) == ["vec4 tint", "GL_BLEND"]
    stepped = ask("step", path, "--at", "3,3", *edits)
    assert stepped["outputs"][0]["values"] == [1, 0, 0, 1]
    assert stepped["check"]["verdict"] == "passed"


def test_an_edit_is_undone_and_a_malformed_one_changes_nothing(path):
    with Server(path) as server:
        assert set_values(server, {"name": "tint", "value": [0, 1, 0, 1], "program": 1}) == {}
        assert "error" in server.ask("edits", set=[{"name": "tint", "value": 1, "draw": -1}])[0]
        assert list(server.ask("image")[1][:3]) == [0, 255, 0]
        assert list(set_values(server, {"name": "tint", "value": 1, "program": 9})) == ["tint"]
        assert list(server.ask("image")[1][:3]) == pytest.approx(TINT, abs=1)


@pytest.mark.parametrize("table", ["state", "fixed"])
def test_every_row_is_set_for_one_draw_and_put_back(tmp_path, table):
    plain = record(tmp_path, "compatibility", vertex=VERTEX, fragment=FRAGMENT)
    with Server(plain) as server:
        initial = values(server, draw=1)
    capture(tmp_path / "b.jgfx", "1", "table_program", table, "compatibility")
    with Server(tmp_path / "b.jgfx") as server:
        own, at_end = values(server, draw=0), values(server)
        assert "as in GL_LIGHT0.GL_POSITION" in \
            set_values(server, {"name": "GL_POSITION", "value": 1})["GL_POSITION"]
        for source in (own, initial):
            wanted = {name: source[name] for name in own
                      if name in source and not UNSETTABLE.match(name)}
            assert set_values(server, *({"name": name, "value": value, "draw": 0}
                                        for name, value in wanted.items())) == {}
            now = values(server, draw=0)
            assert {name: now.get(name, value) for name, value in wanted.items()} == wanted
            assert values(server) == at_end
        assert sum(wanted[name] != own[name] for name in wanted) > 40


@pytest.mark.parametrize("name, device", [("tight_offsets", SOFTPIPE), ("shared_uniform_block", {}),
                                          ("shared_uniform_block", SOFTPIPE)])
def test_block_members_are_set_for_one_draw(tmp_path, name, device):
    with Server(record_on(tmp_path, name, **device)) as server:
        def members(**place):
            return {member["name"]: member["values"]
                    for block in state(server, **place)["programs"][0]["blocks"]
                    for member in block["members"]}
        draw = next(n for n in range(9) if state(server, draw=n)["kind"] == "draw")
        own, at_end, picture = members(draw=draw), members(), server.ask("image", draw=draw)[1]
        wanted = {name: [type(value)(i + 2) for i, value in enumerate(numbers)]
                  for name, numbers in own.items()}
        assert set_values(server, *({"name": name, "value": value, "draw": draw}
                                    for name, value in wanted.items())) == {}
        assert members(draw=draw) == wanted != own and members() == at_end
        assert server.ask("image", draw=draw)[1] != picture


@needs_inspector
def test_editing_values_in_the_window(path, display):
    with Window(display, path) as window:
        window.click_text("0.75", "Uniforms")
        window.enter("0.2, oops, 0, 1", "0.25, 0.5")
        window.find("Not applied: tint takes a number, not 'oops'.", "banners")
        window.enter("0.2, 0.6, 0, 1", "0.2, oops")
        window.expect((51, 153, 0))
        window.find("edited", "Uniforms")
        window.find(re.compile(".*edited replay: tint = 0.2, 0.6, 0, 1 in draw 1 of frame 1"))

        window.click_text("GL_TEXTURE_MIN_FILTER", "State")
        window.find("picture.GL_TEXTURE_MIN_FILTER =", "banners")
        window.enter("linear", "GL_NEAREST")
        window.find("edited", "State")
        window.press("ctrl+z", "ctrl+z")
        window.expect(TINT, tolerance=1)
        assert not window.find_all("edited")


@needs_inspector
def test_the_shader_has_its_own_search_and_keeps_its_colours_in_the_editor(path, display):
    with Window(display, path) as window:
        window.find("precision", "Shaders")
        window.press("s", "ctrl+f")
        window.replace_text("STEPS[")
        window.find("1 of 3", "Shaders")
        window.press("shift+F3")
        window.find("3 of 3", "Shaders")
        window.find("texture", "Shaders")
        assert [text for text, _ in window.shown("Draws", "field")] == [""]

        window.press("ctrl+e")
        box = window.find(re.compile("#version"), "Shaders", "focus")
        window.expect((0xc8, 0xa2, 0xf5), at_least=20, tolerance=24, within=box)
