"""For each bug of tests/bugs/planted_bug.c, jgfx names the cause."""
import functools
import re

import pytest

from tools import Server, ask, capture
from window import Window, needs_inspector

# The bug: the first finding's code and draw, the call to blame, and words of the message.
FINDINGS = {
    "missing_mipmaps": (
        "incomplete_texture", 2,
        "glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR)",
        'texture 1 "grass" is incomplete (its filter wants mipmaps, it has level 0 only)'),
    "stride": ("attribute_layout", 3, "glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, 0)",
               '"corner" (offset 0, stride 8, tightly packed) reads bytes of buffer 3 "wall"'),
    "wrong_winding": ("culled", 4, "glFrontFace(GL_CW)",
                      "wind counter-clockwise on screen, the front face is GL_CW"),
    "depth_function": ("depth_test", 5, "glDepthFunc(GL_GREATER)",
                       "fails the depth test GL_GREATER (depth was cleared to 1)"),
    "scissor": ("scissor", 6, "glScissor(140, 122, 24, 22)", "(24x22 at 140,122) misses all"),
    "color_mask": ("color_mask", 7, "glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE)",
                   "writes depth but no colour"),
    "unbound_sampler": ("unbound_sampler", 8, "glBindTexture(GL_TEXTURE_2D, 0)",
                        '"writing" reads texture unit 1, where no GL_TEXTURE_2D is bound'),
    # The sun is the disc of radius 24, whose pixels have their centres at odd half-units.
    "nan_uniform": ("nan_output", 9, ", nan)", "NaN at {0} of the draw's {0} pixels".format(
        sum(x * x + y * y <= 48 * 48 for x in range(-47, 48, 2) for y in range(-47, 48, 2)))),
    "premultiplied_alpha": ("straight_alpha", 10, "glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA)",
                            "expects premultiplied alpha, but colour exceeds alpha"),
}
# What the draw's state lists as changed by that same call: its name, old value and new value.
CHANGES = {
    "stride": ("GL_VERTEX_BINDING_STRIDE[0]", 20, 8),
    "wrong_winding": ("GL_FRONT_FACE", "GL_CCW", "GL_CW"),
    "depth_function": ("GL_DEPTH_FUNC", "GL_LESS", "GL_GREATER"),
    "scissor": ("GL_SCISSOR_BOX", [0, 0, 320, 240], [140, 122, 24, 22]),
    "color_mask": ("GL_COLOR_WRITEMASK", ["GL_TRUE"] * 4, ["GL_FALSE"] * 4),
    "nan_uniform": ("brightness", [0], ["nan"]),
    "premultiplied_alpha": ("GL_BLEND_DST_RGB", "GL_ZERO", "GL_ONE_MINUS_SRC_ALPHA"),
}


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("planted")

    @functools.lru_cache(maxsize=None)
    def path_of(bug):
        capture(folder / f"{bug}.jgfx", "0", "planted_bug", bug, options=["--exit"])
        return folder / f"{bug}.jgfx"

    return path_of


def test_the_correct_program_has_no_findings(planted):
    answer = ask("findings", planted("none"))
    assert (answer["findings"], answer["draws_checked"]) == ([], 11)


@pytest.mark.parametrize("bug", FINDINGS)
def test_the_first_finding_is_the_cause(planted, bug):
    code, draw, blame, words = FINDINGS[bug]
    with Server(planted(bug)) as server:
        found = server.ask("findings")[0]["result"]["findings"]
        changes = server.ask("state", draw=draw)[0]["result"]["changes"]
    assert (found[0]["code"], {each["draw"] for each in found}) == (code, {draw})
    assert found[0]["blame_text"].endswith(blame)
    assert words in found[0]["message"]
    if bug in CHANGES:
        assert CHANGES[bug] in [(each["name"], each["old"], each["new"]) for each in changes
                                if each["set_by"] == found[0]["blame"]]


def test_the_slow_shader_is_the_slowest_draw_and_its_uniform_says_why(planted):
    with Server(planted("slow_shader")) as server:
        draws = server.ask("profile", rounds=3)[0]["result"]["draws"]
        changes = server.ask("state", draw=11)[0]["result"]["changes"]
    # It computes 12 million sines, and no other draw one.
    assert max(draws, key=lambda draw: draw["median_us"])["draw"] == 11
    assert [each["new"] for each in changes if each["name"] == "waves"] == [[4000]]


@needs_inspector
def test_an_error_comes_forward_and_leads_to_its_draw_and_call(display, planted):
    sun, link = (255, 204, 51), re.compile(r"call \d+$")
    with Window(display, planted("depth_function")) as window:
        window.expect(sun, at_least=1000)
        window.click_text(link, "Findings")
        window.expect_selected("glDepthFunc(GL_GREATER)")
        window.click_text("Error", "Findings")
        window.expect_selected(re.compile(r"glDrawArrays\("))
        window.expect_none(sun, at_least=1000)
        row = window.find_row(re.compile("GL_DEPTH_FUNC GL_LESS → GL_GREATER"), "State")
        window.expect_copy(row, "GL_DEPTH_FUNC: GL_LESS → GL_GREATER")
        window.click(window.find_beside(row, link, "State"))
        window.expect_selected("glDepthFunc(GL_GREATER)")
