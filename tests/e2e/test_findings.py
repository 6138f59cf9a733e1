"""Each code of `jgfx findings`, on the cases of tests/bugs/fault*.c."""
import re

import pytest

from hazard_cases import BUGS
from test_desktop_answers import FAULTS
from tools import ROOT, Server, ask, capture, run
from window import Window, needs_inspector

E, W, P = "error", "warning", "performance"
EARLIER = "a call before the capture"
# The case: code, severity, draw, the start of the call to blame, and words of the message.
CASES = {
    "no_program": ("no_program", E, 2, "glUseProgram(0)", "no program is in use"),
    "no_vertices": ("no_vertices", W, 2, "glDrawArrays(GL_TRIANGLES, 0, 2)", "count is 2"),
    "no_instances": ("no_vertices", W, 2, "glDrawArraysInstanced(", "0 instances"),
    "rasterizer_discard": ("rasterizer_discard", E, 2, "glEnable(GL_RASTERIZER_DISCARD)", "is on"),
    "nan_position": ("nan_position", E, 2, "glUniform4f(", '4 of its 4 vertices. Mend uniform "sh'),
    "one_point": ("degenerate", W, 2, None, "one point, with gl_Position (0, 0, 0, 1)"),
    "beyond_far_plane": ("off_screen", P, 2, None, "far plane, with gl_Position (-1, -1, 2, 1)"),
    "empty_viewport": ("viewport", W, 2, "glViewport(0, 0, 0, 32)", "(0x32 at 0,0) is empty"),
    "large_viewport": ("viewport", W, 2, "glViewport(0, 0, 128, 128)", "outside the 32x32 target"),
    "distant_scissor": ("scissor", W, 2, "glScissor(32, 0, 8, 8)", "(8x8 at 32,0) lies outside"),
    "both_faces_culled": ("culled", W, 2, "glCullFace(GL_FRONT_AND_BACK)", "culls every triangle"),
    "culled_often": ("culled", W, 2, "glCullFace(GL_FRONT)", "wind counter-clockwise"),
    "discarded": ("discarded", W, 2, None, "discards every fragment"),
    "clipped": ("clipped", P, 2, None, "its gl_ClipDistance is negative"),
    "culled_by_distance": ("clipped", P, 2, None, "its gl_CullDistance is negative"),
    "near_with_depth_from_zero": ("off_screen", P, 2, None, "nearer than the near plane"),
    "nan_while_storing": ("nan_output", E, 2, None, "1024 of the draw's 1024 pixels"),
    "culled_while_storing": ("culled", W, 2, "glCullFace(GL_FRONT_AND_BACK)", "every triangle"),
    "no_coverage": ("sample_coverage", W, 2, "glEnable(GL_SAMPLE_MASK)", "no sample"),
    "blank_stencil": ("stencil_test", W, 2, "glStencilFunc(GL_EQUAL, 1, 255)", "still 0"),
    "depth_cleared_to_zero": ("depth_test", E, 3, "glClearDepthf(0)", "cleared to 0"),
    "equal_depth": ("depth_test", W, 2, None, "Use GL_LEQUAL"),
    "hidden": ("occluded", P, 2, None, "(GL_LESS, cleared to 1)"),
    "all_masked": ("color_mask", E, 2, "glColorMask(GL_FALSE, GL_FALSE", "every channel"),
    "green_masked": ("channel_mask", W, 2, "glColorMask(GL_TRUE, GL_FALSE", "writing green to"),
    "no_draw_buffer": ("no_draw_buffer", W, 2, "glDrawBuffers(1, {GL_NONE})", "no draw buffer"),
    "swapped_factors": ("blend_keeps_target", W, 2, "glBlendFunc(GL_ZERO, GL_ONE)", "keeps"),
    "zero_alpha": ("zero_alpha", W, 2, "glBlendFunc(GL_SRC_ALPHA", "alpha 0 at all 1024 pixels"),
    "multiplied_twice": ("premultiplied_alpha", W, 2, "glBlendFunc(GL_SRC_ALPHA", "again"),
    "never_multiplied": ("straight_alpha", W, 2, "glBlendFunc(GL_ONE,", "at 1024 of the draw's"),
    "negative_root": ("nan_output", E, 2, None, "512 of the draw's 1024 pixels, such as 0,31"),
    "masked_depth_clear": ("masked_clear", W, 3, "glDepthMask(GL_FALSE)", "old depth"),
    "masked_color_clear": ("masked_clear", W, 2, "glColorMask(", "colour of the window"),
    "blend_onto_nothing": ("undefined_contents", W, 2, "glTexStorage2D(", "blends onto texture 1"),
    "invalidated": ("undefined_contents", W, 3, "glInvalidateFramebuffer(", "samples texture 1"),
    "unrenderable_target": ("incomplete_framebuffer", E, 2, "glFramebufferTexture2D(",
                            "texture 1 is GL_RGB9_E5"),
    "bad_enum": ("gl_error", E, None, "glEnable(GL_TEXTURE_2D)", 'says: "GL_INVALID_ENUM in glEn'),
    "bad_query": ("gl_error", E, None, "glGetIntegerv(", 'says: "GL_INVALID_ENUM in glGetInt'),
    "bad_shader": ("shader_failed", W, None, "glShaderSource(", "`mistake' undeclared"),
    "default_filter": ("incomplete_texture", E, 2, "glTexImage2D(", "it has level 0 only"),
    "missing_face": ("incomplete_texture", E, 2, "glTexImage2D(", "NEGATIVE_Z is missing"),
    "filtered_integers": ("incomplete_texture", E, 2,
                          "glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR)",
                          "GL_R8UI does not allow"),
    "integers_as_floats": ("sampler_mismatch", E, 2, "glBindTexture(", "as usampler2D"),
    "shadow_without_comparison": ("sampler_mismatch", E, 2, "glTexStorage2D(", "comparison off"),
    "two_types_on_a_unit": ("sampler_mismatch", E, 2, None, "both read texture unit 0"),
    "other_unit": ("unbound_sampler", W, 2, "glUniform1i(", '"picture" reads texture unit 3'),
    "unit_not_set": ("shared_unit", W, 2, None, "none reads texture 2 on unit 1"),
    "feedback_loop": ("feedback_loop", E, 3, "glFramebufferTexture2D(", "level 0 of texture 1"),
    "too_many_indices": ("indices_past_end", E, 2, "glDrawElements(", "(12 bytes) from byte 0"),
    "index_too_high": ("attribute_past_end", E, 2, EARLIER, "vertex 4, which ends at byte 40"),
    "stride_in_floats": ("attribute_layout", W, 2, "glVertexAttribPointer(", "a stride of 2"),
    "integer_pointer": ("attribute_type", W, 2, "glVertexAttribIPointer(", "declared as vec2"),
    "not_enabled": ("attribute_disabled", W, 2, "glDisableVertexAttribArray(0)", '"corner"'),
    "short_block": ("block_past_end", W, 2, "glBindBufferBase(", "takes 32 bytes, but binding 0"),
    "nan_in_block": ("nan_output", E, 2, "glBufferData(GL_UNIFORM_BUFFER", 'uniform "glow"'),
    "infinite_uniform": ("nan_uniform", W, 2, "glUniform4fv(", '"paint" of program'),
    "finish": ("stall", P, None, "glFinish()", "until the GPU is idle"),
    "read_back": ("stall", P, None, "glReadPixels(", "GL_PIXEL_PACK_BUFFER"),
    "map_in_use": ("stall", P, None, "glMapBufferRange(", "finish with buffer 1"),
    "early_query": ("stall", P, None, "glGetQueryObjectuiv(", "this same frame"),
    "sampler_switched_off": ("compile_in_frame", P, None, "glCompileShader(", "inside a frame"),
    "same_program": ("redundant_state", P, None, "glUseProgram(", "already set"),
}
LEGAL = ["depth_prepass", "shadow_map", "stencil_only", "reversed_depth", "occlusion_query",
         "feedback_only", "sampler_switched_off", "next_level", "restart_index", "nan_behind",
         "dark_straight_alpha", "changing_state"]
# This one swaps once more, so it comes last.
NAMES = [*dict.fromkeys([*CASES, *LEGAL]), "depth_not_cleared"]


def frame_of(name):
    return 2 * NAMES.index(name) + 1


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    path = tmp_path_factory.mktemp("findings") / "a.jgfx"
    capture(path, ",".join(str(frame_of(name)) for name in NAMES) + f"-{2 * len(NAMES)}",
            "fault", *NAMES)
    return path


@pytest.fixture(scope="module")
def server(cases):
    with Server(cases) as opened:
        yield opened


def findings(server, frame):
    """Without slow frames, which depend on the machine's load. test_frames.py has those."""
    return [each for each in server.ask("findings", frame=frame)[0]["result"]["findings"]
            if each["code"] != "slow_frame"]


@pytest.mark.parametrize("name", CASES)
def test_a_fault_is_named(server, name):
    code, severity, draw, blame, words = CASES[name]
    found = findings(server, frame_of(name))
    finding, = (each for each in found if each["code"] == code)
    assert (finding["severity"], finding["draw"]) == (severity, draw)
    assert words in finding["message"]
    assert finding["set_before_capture"] == (blame == EARLIER)
    if blame in (None, EARLIER):
        assert finding["blame"] is None
    else:
        assert finding["blame_text"].startswith(blame)
        assert server.ask("locate", call=finding["blame"])[0]["result"]["text"].startswith(blame)
    assert {each["code"] for each in found if each["severity"] == E} <= {code, "gl_error"}


@pytest.mark.parametrize("name", LEGAL)
def test_correct_drawing_gets_no_error_or_warning(server, name):
    assert [each for each in findings(server, frame_of(name)) if each["severity"] != P] == []


def test_the_demo_gets_no_error_or_warning(tmp_path, display):
    capture(tmp_path / "a.jgfx", "0-1", "gl_app", "--count", "2", DISPLAY=display)
    answer = ask("findings", tmp_path / "a.jgfx")
    assert answer["draws_checked"] > 0
    assert [each for each in answer["findings"] if each["severity"] != P] == []


def test_the_call_to_blame_may_lie_in_an_earlier_frame(server):
    frame = frame_of("depth_not_cleared") + 1
    finding, = findings(server, frame)
    assert (finding["code"], finding["frame"], finding["draw"]) == ("undefined_contents", frame, 0)
    assert finding["blame_text"] == "glEnable(GL_DEPTH_TEST)"
    assert server.ask("locate", call=finding["blame"])[0]["result"]["frame"] == frame - 1


def test_repeats_are_folded(server):
    finding, = findings(server, frame_of("culled_often"))
    assert finding["count"] == 3000
    assert [place["draw"] for place in finding["further"]] == [3, 4, 5, 6, 7]
    assert findings(server, frame_of("nan_while_storing"))[0]["count"] == 1
    finding, = findings(server, frame_of("same_program"))
    assert (finding["count"], finding["blame"]) == (11, finding["call"] - 1)


def test_later_queries_are_not_disturbed(server):
    place = {"frame": frame_of("negative_root"), "draw": 2}
    before = server.ask("state", **place), server.ask("image", **place)
    findings(server, place["frame"])
    assert (server.ask("state", **place), server.ask("image", **place)) == before


def test_text_shows_labels_as_text(cases):
    frame = frame_of("default_filter")
    lines = run("jgfx", "findings", cases, "--frame", frame).stdout.splitlines()
    assert lines[0].startswith(f'error: frame {frame}, draw 2: texture 7 "%s\\x1b[2J" is incompl')
    assert re.match(r"    blame  call \d+: glTexImage2D\(", lines[2])
    assert re.match(r"1 error, 0 warnings and \d performance finding", lines[-1])


def test_every_code_is_tested_and_documented():
    listed = (ROOT / "replay/analysis/findings/codes.h").read_text()
    codes = set(re.findall(r'"(\w+)", [A-Z]+\)', listed))
    assert codes == {case[0] for case in [*CASES.values(), *FAULTS.values()]} | \
        {case[1] for case in BUGS.values()}
    assert codes <= set(re.findall(r"`(\w+)`", (ROOT / "docs/findings.md").read_text()))


@needs_inspector
def test_a_notice_links_to_the_draws_that_it_affects(display, tmp_path):
    capture(tmp_path / "a.jgfx", "5", "scenario", "optional_features")
    with Window(display, tmp_path / "a.jgfx", MESA_EXTENSION_OVERRIDE="-GL_ARB_texture_query_lod",
                MESA_SHADER_CACHE_DISABLE="true") as window:
        window.expect((0x40, 0xc0, 0x50), at_least=1000)
        window.press("n")
        window.find(re.compile(".*does not link here"), "Notices")
        window.click_text("draw 3", "Notices")
        window.expect_selected(re.compile("glDrawArraysInstanced"))
