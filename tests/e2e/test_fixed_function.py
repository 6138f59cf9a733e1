"""Fixed-function state is saved, shown with the calls that set it, compared and trimmed."""
import re

import pytest

from test_report import page_of
from test_seeking import seek_about
from test_tables import words
from tools import Server, ask, capture, run
from window import Window, needs_inspector


def entries(path, *place):
    return {entry["name"]: entry for entry in ask("state", path, *place)["state"]}


def calls_by_index(path):
    return {call["call"]: call for call in ask("calls", path)["calls"]}


def is_exact(path):
    replay = ask("replay", path)
    return replay["notices"] == [] and {(frame["verdict"], frame["differing_reads"])
                                        for frame in replay["frames"]} == {("matches", 0)}


def seeks_without_reset(path):
    # With this seed, no query wraps earlier draws, which would replay the range.
    return not any(seek["resets"] for seek in seek_about(path, seed=1, places=6, seeks=12)[1:])


@pytest.fixture(scope="module")
def scenario(tmp_path_factory):
    """Gives a capture of frames 5-7, or of others."""
    folder = tmp_path_factory.mktemp("fixed")

    def make(name, frames="5-7"):
        path = folder / f"{name}-{frames}.jgfx"
        if not path.exists():
            capture(path, frames, "desktop_scenario", name)
        return path
    return make


def test_every_row_is_restored_blamed_and_undone(tmp_path):
    path = tmp_path / "a.jgfx"
    printed = capture(path, "1", "table_program", "fixed", "compatibility").stdout
    wanted = {}
    for title, index, what, values in (line.split("\t") for line in printed.splitlines()):
        if what == "program.env":
            key = title, f"{what}[{index}]"
        else:
            key = "Back material" if title == "material" else \
                title if index == "0" else f"{title} {index}", what
        wanted[key] = values.split()
    assert len(wanted) > 140

    def shown(draw):
        return {(entry["group"], entry.get("words")): entry
                for entry in ask("state", path, "--draw", draw)["state"]}
    before, after = shown(0), shown(1)
    assert {key: words(before[key]["value"]) for key in wanted} == wanted
    assert [key for key in wanted if before[key]["set_by"] or not after[key]["set_by"]] == []
    # Each was set by a call of its own.
    assert len({after[key]["set_by"] for key in wanted}) == len(wanted)
    assert is_exact(path)
    assert seeks_without_reset(path)


def test_checkpoint_after_a_block_does_not_spoil_a_pop(scenario):
    with Server(scenario("color_popped_after_block")) as server:
        state = server.ask("state", frame=5, draw=1)[0]["result"]["state"]
        frames = server.ask("check")[0]["result"]["frames"]
    assert {entry["name"]: entry["value"] for entry in state}["GL_CURRENT_COLOR"] == [0, 1, 0, 1]
    assert [frame["verdict"] for frame in frames] == ["matches"] * 3


def test_state_is_told_in_words(scenario):
    path = scenario("lights_and_planes_in_eye_space")
    state = entries(path, "--frame", 5, "--draw", 11)
    assert state["GL_PROJECTION_MATRIX"]["meaning"] == \
        "orthographic: x from 0 to 64, y from 0 to 64, depth from -100 to 100"
    assert state["GL_LIGHT3"]["meaning"] == \
        "a spotlight at (25.4, 35.7, 49.4) as the eye sees it, 80° wide towards " \
        "(-0.1547, 0.108, -0.9871), which fades with distance"
    assert state["GL_COLOR_MATERIAL"]["meaning"] == \
        "each vertex's color stands in for the ambient color of the front material"
    exponent = state["GL_LIGHT3.GL_SPOT_EXPONENT"]
    assert (exponent["group"], exponent["words"], exponent["value"]) == \
        ("Light 3", "spot exponent", 5)
    assert calls_by_index(path)[exponent["set_by"]]["name"] == "glLightf"
    assert calls_by_index(path)[state["GL_FRONT.GL_AMBIENT"]["set_by"]]["name"] == "glColor3ub"
    assert state["GL_CLIP_PLANE2.equation"]["value"][3] == pytest.approx(45.07, abs=0.01)
    assert "GL_LIGHT4.GL_DIFFUSE" not in state and not state["GL_FOG_COLOR"]["in_effect"]
    text = run("jgfx", "state", path, "--frame", 5, "--draw", 11).stdout
    assert re.search(r"\nTransform and lighting\n(.*\n)* +Light 3\n(.*\n)*  call \d+ +"
                     r"spot exponent = 5 +\(GL_SPOT_EXPONENT\)\n", text), text


def test_texture_stages_are_told_in_words(scenario):
    path = scenario("combiners_fog_and_alpha_test")
    answer = ask("state", path, "--frame", 6, "--draw", 2)
    state = {entry["name"]: entry for entry in answer["state"]}
    assert state["GL_TEXTURE0.GL_TEXTURE_ENV_MODE"]["meaning"] == \
        "color = vertex color × (1 - texture) + constant × texture"
    assert state["GL_TEXTURE1.GL_TEXTURE_ENV_MODE"]["meaning"] == \
        "color = texture over previous stage, by (1 - vertex color); " \
        "alpha = texture × previous stage, times 2"
    assert state["GL_TEXTURE1.GL_TEXTURE_MATRIX"]["meaning"] == "turns 70° about (0, 0, 1)"
    assert [(texture["unit"], texture["width"]) for texture in answer["textures"]] == \
        [(0, 256), (1, 4)]
    calls = calls_by_index(path)
    assert {change["name"]: calls[change["set_by"]]["name"] for change in answer["changes"]
            if change["set_by"] and "CURRENT" not in change["name"]} == \
        {"GL_TEXTURE1.GL_TEXTURE_MATRIX": "glRotatef", "GL_TEXTURE1.GL_TEXTURE_2D": "glEnable"}
    assert state["GL_TEXTURE0.GL_TEXTURE_2D"]["set_by"] is None
    assert [change["old_meaning"] for change in answer["changes"] if "old_meaning" in change] == \
        ["turns 60° about (0, 0, 1)"]


def test_a_line_stipple_has_sixteen_bits(scenario):
    assert entries(scenario("stipples_and_sprites"))["GL_LINE_STIPPLE_PATTERN"]["value"] == "0xf0cd"


@needs_inspector
def test_the_window_shows_words_and_textures(scenario, display):
    path = scenario("combiners_fog_and_alpha_test")
    with Window(display, path, "--frame", 6, "--draw", 2) as window:
        window.find("→ turns 70° about (0, 0, 1)", "State")
        window.find("Transform and lighting", "State")
        window.find("texture[1]", "Textures")


def test_the_report_shows_words(chromium, scenario, tmp_path):
    ask("report", scenario("lights_and_planes_in_eye_space"), "--output", tmp_path / "a.zip")
    chromium.open(page_of(tmp_path / "a.zip"))
    chromium.press("u")
    text = chromium.text("#tab")
    assert "Light 3" in text and "a spotlight at (25.4, 35.7, 49.4)" in text and "Fog" not in text
    assert re.search(r"spot exponent\s+5\s+set by call \d+", text), text


def test_a_pop_is_blamed_only_for_what_it_brought_back(scenario):
    path = scenario("attributes_pushed_around_draws")
    calls = calls_by_index(path)

    def setters(draw):
        state = entries(path, "--frame", 5, "--draw", draw)
        return [calls[state[name]["set_by"]]["name"]
                for name in ("GL_CURRENT_COLOR", "GL_TEXTURE0.GL_TEXTURE_MATRIX")]
    assert setters(5) == ["glPopAttrib", "glTranslatef"]
    assert entries(path, "--frame", 5, "--draw", 5)["GL_MODELVIEW_MATRIX"]["set_by"] is None
    pops = [entries(path, "--frame", 5, "--draw", draw)["GL_CURRENT_COLOR"]["set_by"]
            for draw in (5, 6, 7)]
    assert pops[0] == pops[1] < pops[2]


def test_arb_programs_are_shown(scenario):
    answer = ask("state", scenario("arb_programs"), "--frame", 6, "--draw", 3)
    state = {entry["name"]: entry for entry in answer["state"]}
    assert "program.local[7]" in state["GL_FRAGMENT_PROGRAM_ARB.GL_PROGRAM_BINDING_ARB"]["source"]
    assert state["GL_FRAGMENT_PROGRAM_ARB.local7"]["value"] == pytest.approx([0, 0, 0.6, 0])
    assert state["GL_FRAGMENT_PROGRAM_ARB.local7"]["set_by"] + 1 == \
        state["GL_VERTEX_PROGRAM_ARB.env3"]["set_by"]
    assert [texture["unit"] for texture in
            ask("state", scenario("arb_programs"), "--frame", 6, "--draw", 1)["textures"]] == [9]


@pytest.mark.parametrize("name, draw, cause", [
    ("combiners_fog_and_alpha_test", "1: glBeginEnd", "GL_TEXTURE1.GL_TEXTURE_MATRIX"),
    ("raster_position_set_long_ago", "2: glBitmap", "GL_CURRENT_RASTER_POSITION")])
def test_diff_names_fixed_state(name, draw, cause, scenario):
    text = run("jgfx", "diff", scenario(name, "5"), scenario(name, "7"), status=1).stdout
    assert f"whose output differs:\n  A: frame 5, draw {draw}" in text and cause in text, text


@pytest.mark.parametrize("name", [
    "attributes_pushed_around_draws", "attributes_left_pushed", "client_attributes_left_pushed",
    "matrices_left_pushed", "combiners_fog_and_alpha_test", "raster_position_set_long_ago",
    "arb_programs"])
def test_trim_keeps_what_the_last_frame_needs(name, scenario, tmp_path):
    ask("trim", scenario(name), "--frames", 7, "--output", tmp_path / "a.jgfx")
    assert is_exact(tmp_path / "a.jgfx")
    assert len(calls_by_index(tmp_path / "a.jgfx")) < len(calls_by_index(scenario(name)))


@pytest.mark.parametrize("name", ["attributes_pushed_around_draws", "matrices_left_pushed",
                                  "lights_and_planes_in_eye_space"])
def test_seeking_back_needs_no_reset(name, scenario):
    assert seeks_without_reset(scenario(name))


def test_es1_is_answered_as_the_compatibility_profile_is(scenario):
    path = scenario("es1_fixed_point")
    state = entries(path, "--frame", 6, "--draw", 1)
    assert state["GL_PROJECTION_MATRIX"]["meaning"] == \
        "a perspective 90° high, with aspect ratio 1, from depth 1 to 9"
    assert state["GL_MODELVIEW_MATRIX"]["meaning"] == \
        "turns 9° about (0, 0.4472, 0.8944), then moves by (0, 0, -2); 2 more on its stack"
    assert calls_by_index(path)[state["GL_FOG_MODE"]["set_by"]]["name"] == "glFogx"
    assert state["GL_FOG_MODE"]["value"] == "GL_EXP2"
    history = run("jgfx", "pixel", path, "--frame", 6, "--at", "28,38").stdout
    assert "draw 1: glDrawArrays" in history


def test_accumulation_buffer(tmp_path, display):
    path = tmp_path / "a.jgfx"
    alone = run("accumulator", DISPLAY=display).stdout
    assert capture(path, "0,7-8", "accumulator", DISPLAY=display).stdout == alone
    assert is_exact(path)
    seek_about(path, places=4, seeks=8)
