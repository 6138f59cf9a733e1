"""What jgfx tells of desktop OpenGL's core profile. test_desktop_scenarios.py replays it."""
import re
from xml.etree import ElementTree

import pytest

from test_rewrite import check_trim
from tools import BIN, ask, capture, run


@pytest.fixture
def captured(tmp_path):
    def make(name, frames="5-6"):
        capture(tmp_path / "a.jgfx", frames, "desktop_scenario", name)
        return tmp_path / "a.jgfx"
    return make


def calls_of(path, frame):
    return {call["call"]: call for call in ask("calls", path, "--frame", frame)["calls"]}


def test_no_call_of_any_version_is_unsupported():
    cache = (BIN.parent / "CMakeCache.txt").read_text()
    registry = ElementTree.parse(re.search(r"JGFX_GL_XML:\w+=(.*)", cache)[1])
    wanted = {command.get("name")
              for command in registry.iterfind("feature[@api='gl']/require/command")}
    flags = dict(re.findall(r'{"(gl\w+)", CALL_\w+, CALL_\w+, ([^,]*),',
                            (BIN.parent / "generated/call_table.c").read_text()))
    assert len(wanted) > 1000
    assert [name for name in sorted(wanted) if "UNSUPPORTED" in flags[name]] == []


def test_named_calls_are_listed_as_the_program_made_them(captured):
    calls = list(calls_of(captured("named_framebuffers"), 6).values())
    assert [call["name"] for call in calls[:5]] == [
        "glClear", "glClearNamedFramebufferfi", "glBindFramebuffer", "glClearNamedFramebufferfv",
        "glEnable"]
    assert calls[3]["text"] == "glClearNamedFramebufferfv(0, GL_DEPTH, 0, {0})"
    assert calls[3]["draw"] == 2


def test_a_named_call_keeps_its_error(captured):
    calls = calls_of(captured("named_buffers"), 5).values()
    assert [(call["name"], call["error"]) for call in calls if call["error"]] == [
        ("glNamedBufferSubData", "GL_INVALID_OPERATION")]


def test_bindings_are_blamed_on_the_programs_calls(captured):
    path = captured("many_bindings_at_once")
    calls, state = calls_of(path, 6), ask("state", path, "--frame", 6, "--draw", 1)
    blamed = [*state["textures"], *state["programs"][0]["blocks"]]
    assert [calls[item["set_by"]]["name"] for item in blamed] == [
        "glBindTextures", "glBindTextures", "glBindImageTextures", "glBindBuffersBase"]


def test_binding_back_takes_no_blame(captured):
    path = captured("named_framebuffers")
    state = ask("state", path, "--frame", 6, "--draw", 3)
    assert calls_of(path, 6)[state["framebuffer"]["set_by"]]["name"] == "glBindFramebuffer"


def test_wide_uniforms_are_shown_whole(captured):
    state = ask("state", captured("wide_uniforms_and_initial_values"), "--frame", 5, "--draw", 2)
    values = {item["name"]: item["values"] for item in state["programs"][0]["uniforms"]}
    assert (values["d"], values["i"], values["m"][15]) == ([1 + 5e-12], [11 << 40], 1 + 9e-12)


def test_restoring_calls_have_desktop_names(captured):
    names = {call["name"] for call in ask("calls", captured("named_buffers"), "--all")["calls"]}
    assert "glBufferStorage" in names
    assert [name for name in names if re.search("(EXT|OES|NV)$", name)] == []


@pytest.mark.parametrize("name", ["subroutines_chosen_once", "units_and_blocks_chosen_by_calls",
                                  "outputs_placed_by_the_driver"])
def test_replay_where_slots_have_other_numbers(name, captured):
    replay = ask("replay", captured(name), "--check",
                 LD_PRELOAD=BIN.parent / "lib/tests/librenumbering_driver.so")
    assert (replay["notices"], {frame["verdict"] for frame in replay["frames"]}) == \
        ([], {"matches"})


@pytest.mark.parametrize("name, at, draws", [("multi_draws_with_draw_id", "52,8", [0, 13]),
                                             ("query_results_in_buffers", "52,60", [0, 3])])
def test_pixel_history(name, at, draws, captured):
    events = ask("pixel", captured(name, "5"), "--at", at)["events"]
    assert [event["draw"] for event in events] == draws
    assert events[-1]["fragments"]


@pytest.mark.parametrize("draws, verdict, notices", [
    (65536, "matches", []),
    (65538, "differs", ["a gl_DrawID above 65,535 could not be saved exactly"])])
def test_the_limit_on_draw_ids(draws, verdict, notices, tmp_path):
    capture(tmp_path / "a.jgfx", "1", "desktop_scenario", "many_draws_with_draw_id",
            options=["--exit"], SCENARIO_DRAWS=draws)
    replay = ask("replay", tmp_path / "a.jgfx")
    assert [frame["verdict"] for frame in replay["frames"]] == [verdict]
    assert [notice["message"] for notice in replay["notices"]] == notices


@pytest.mark.parametrize("name", ["named_buffers", "many_bindings_at_once", "spirv_with_a_constant",
                                  "multi_draws_with_draw_id", "subroutines_chosen_once"])
def test_trim(name, captured, tmp_path):
    check_trim(captured(name, "3-8"), [5, 8], tmp_path)


@pytest.mark.parametrize("name", ["extensions_listed", "extensions_listed_as_one_text"])
def test_hiding_extensions(name, tmp_path):
    def listed(output):
        return set(re.findall(r"GL_\w+", output))

    def hidden(option):
        output = capture(tmp_path / "a.jgfx", "1", "desktop_scenario", name,
                         options=[option]).stdout
        return everything - listed(output), output

    everything = listed(run("desktop_scenario", name).stdout)
    assert hidden("--hide-extensions=GL_ARB_multi_bind")[0] == {"GL_ARB_multi_bind"}
    unrecorded, output = hidden("--hide-extensions")
    assert [extension for extension in unrecorded if re.match("GL_(ARB|KHR)", extension)] == []
    if name == "extensions_listed_as_one_text":
        assert "GL_ATI_fragment_shader" in unrecorded and "has a function = 0" in output
