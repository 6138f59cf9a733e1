"""Blocks, fixed-function arrays and display lists: how they are shown, and where keeping them ends.
test_desktop_scenarios.py has the programs that must simply replay."""
import signal
import subprocess
import time
from pathlib import Path

import pytest

from test_triggers import next_file, next_line
from tools import BIN, Server, ask, capture, environment, notice_codes, pixels, run


def scenario(name, tmp_path, frames="5-7", options=()):
    capture(tmp_path / "a.jgfx", frames, "desktop_scenario", name, options=options)
    return tmp_path / "a.jgfx"


def verdicts(path, *options):
    return [frame["verdict"] for frame in ask("replay", path, *options)["frames"]]


@pytest.fixture
def limits(tmp_path, display):
    """Captures a case of list_limits, which must print what it does alone."""
    def make(case, frames):
        path = tmp_path / f"{frames}.jgfx"
        assert capture(path, frames, "list_limits", case, DISPLAY=display).stdout == \
            run("list_limits", case, DISPLAY=display).stdout
        return path
    return make


def test_each_block_of_a_list_is_a_draw_in_its_group(tmp_path):
    path = scenario("lists_nested_redefined_and_deleted", tmp_path, "5",
                    ["--reference-draws", "--gpu-times"])
    draws = [draw for draw in ask("draws", path)["draws"] if draw["kind"] == "draw"]
    assert [draw["groups"] for draw in draws[:3]] == \
        [["list 9", "list 1"], ["list 9", "list 2"], ["list 9", "list 4"]]
    assert len(draws) == 3 + 64
    assert draws[0]["arguments"]["list"] == 1
    assert draws[0]["text"].startswith(
        "glBeginEnd(GL_QUADS, 4 vertices): glTexCoord2f(0, 0); glVertex2f(17, 1); ")
    assert len(draws[0]["calls"]) == 8
    frame, = ask("replay", path)["frames"]
    assert frame["draws"] and not frame["differing_draws"]


def test_a_call_that_a_block_refuses_is_listed_with_its_error(tmp_path):
    calls = ask("calls", scenario("errors_inside_blocks", tmp_path, "5"))["calls"]
    assert [(call["name"], call["error"]) for call in calls if call["error"]] == [
        *((name, "GL_INVALID_OPERATION")
          for name in ("glEnable", "glDeleteTextures", "glTexImage2D", "glGetError")),
        ("glEnd", "GL_INVALID_VALUE"), ("glBegin", "GL_INVALID_ENUM"),
        ("glEnd", "GL_INVALID_OPERATION"), ("glBeginEnd", "GL_INVALID_FRAMEBUFFER_OPERATION")]


def test_state_lists_the_fixed_function_arrays(tmp_path):
    path = scenario("arrays_in_objects", tmp_path, "5-7")
    arrays = ask("state", path, "--frame", 7, "--draw", 1)["vertices"]["attributes"]
    assert [(a["name"], a["source"], a["size"], a["type"], a["offset"], a["stride"])
            for a in arrays] == [("gl_Vertex", "buffer", 2, "GL_FLOAT", 12, 24),
                                 ("gl_Color", "buffer", 4, "GL_UNSIGNED_BYTE", 4, 4)]
    names = {call["call"]: call["name"] for call in ask("calls", path, "--frame", 5)["calls"]}
    assert names[arrays[1]["set_by"]] == "glColorPointer"


@pytest.mark.parametrize("name", ["values_carry_over_blocks", "arrays_in_client_memory",
                                  "arrays_in_objects", "list_takes_in_pixels"])
def test_trimmed_to_its_last_frame(name, tmp_path):
    run("jgfx", "trim", scenario(name, tmp_path), "--frames", 7, "--output", tmp_path / "b.jgfx")
    assert verdicts(tmp_path / "b.jgfx") == ["matches"]


def test_text_from_an_x_font(limits, tmp_path):
    path = limits("text", "0-1,5-6")
    assert ask("replay", path)["notices"] == []
    assert verdicts(path, "--png", tmp_path) == ["matches"] * 4
    assert pixels(tmp_path / "frame-5.png")[1].count(255) > 60
    draws = ask("draws", path, "--frame", 5)["draws"][1:]
    assert [draw["groups"] for draw in draws] == \
        [["lists", f"list {1000 + ord(letter)}"] for letter in "jgfx_5, Qy"]


def test_recording_leaves_the_drivers_batches_of_blocks_whole(limits):
    assert verdicts(limits("batched", "2-6")) == ["matches"] * 5


def test_a_list_past_the_bound_has_a_notice_where_it_is_called(limits):
    replay = ask("replay", limits("large", "4-5"))
    assert not replay["notices"] and replay["frames"][0]["verdict"] == "matches"
    notice, = ask("info", limits("large", "6"))["notices"]
    assert notice["code"] == "table_full" and "display list 2" in notice["message"]


@pytest.mark.parametrize("case, frames", [("never_ended", "3-5"), ("never_ended", "6"),
                                          ("named_call", "5"), ("condition", "5")])
def test_what_cannot_be_kept_has_a_notice(case, frames, limits):
    assert "state_lost" in notice_codes(ask("replay", limits(case, frames)))


def test_a_frame_is_exact_after_stops_inside_its_lists(tmp_path):
    path = scenario("lists_merge_blocks", tmp_path, "5", ["--reference-draws"])
    frame, = ask("replay", path)["frames"]
    assert frame["verdict"] == "matches" and frame["draws"] and not frame["differing_draws"]
    last = len(ask("draws", path)["draws"]) - 1
    with Server(path) as server:
        exact = server.ask("image", frame=5, draw=last)[1]
        for stops in [3, 4, 20], [30, 12], [12, 13]:
            for draw in stops:
                server.ask("image", frame=5, draw=draw)
            assert server.ask("image", frame=5, draw=last)[1] == exact


def test_lists_that_mesa_compiles_in_another_way(limits):
    replay = ask("replay", limits("late_value", "5"))
    assert not replay["notices"] and replay["frames"][0]["verdict"] == "matches"
    for frame, names in ("6", [1]), ("7", [2, 1]):
        assert [notice["message"] for notice in
                ask("info", limits("late_value", frame))["notices"]] == \
            [f"the way that Mesa has compiled display list {name} could not be saved exactly"
             for name in names]


@pytest.mark.parametrize("case, status, name", [("crash_in_block", 139, "glBeginEnd"),
                                                ("crash_after_block", 134, None)])
def test_a_crash_names_the_open_block(case, status, name, tmp_path, display):
    capture(tmp_path / "a.jgfx", "4-7", "list_limits", case, status=status, DISPLAY=display)
    fatal = ask("info", tmp_path / "a.jgfx")["fatal_call"]
    assert (fatal and fatal["name"]) == name
    assert verdicts(tmp_path / "a.jgfx") == ["matches", "unfinished"]


def wait_until_taken(pid):
    """Until the process has no signal pending, and sleeps again."""
    while not all(text in Path(f"/proc/{pid}/status").read_text()
                  for text in ("ShdPnd:\t" + "0" * 16, "State:\tS")):
        time.sleep(0.01)


@pytest.mark.parametrize("options, frames", [(["--wait"], [4]), (["--last", "2"], [1, 2, 3])])
def test_a_signal_during_a_block(options, frames, tmp_path, display):
    with subprocess.Popen([BIN / "jgfx-capture", *options, "list_limits", "wait_in_block"],
                          cwd=tmp_path, env=environment(DISPLAY=display), text=True,
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE) as process:
        next_line(process.stdout, "in a block")
        process.send_signal(signal.SIGUSR1)
        wait_until_taken(process.pid)
        process.stdin.close()
        replay = ask("replay", tmp_path / next_file(process))
        assert process.stdout.read() == "0\n"
    assert process.returncode == 0 and not replay["notices"]
    assert [(frame["frame"], frame["verdict"]) for frame in replay["frames"]] == \
        [(frame, "matches") for frame in frames]


def test_each_units_coordinate_array_has_its_setter(limits):
    path = limits("coordinate_arrays", "5")
    calls = {call["call"]: call for call in ask("calls", path)["calls"]}
    arrays = ask("state", path, "--draw", 1)["vertices"]["attributes"]
    assert [(a["name"], calls[a["set_by"]]["name"], calls[a["set_by"]]["arguments"].get("size"))
            for a in arrays] == [("gl_Vertex", "glInterleavedArrays", None),
                                 ("gl_MultiTexCoord0", "glTexCoordPointer", 1),
                                 ("gl_MultiTexCoord2", "glTexCoordPointer", 3)]


def test_the_tree_names_each_blocks_primitive(tmp_path):
    with Server(scenario("list_draws_a_color_array", tmp_path, "5")) as server:
        texts = server.ask("tree", frame=5)[0]["result"]["texts"]
    assert {"list 1", "glBegin(GL_TRIANGLES)", "glBegin(GL_POLYGON)"} <= set(texts)
