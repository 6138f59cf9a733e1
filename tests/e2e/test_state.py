"""What has changed since the previous draw, and the calls that set it."""
import pytest

from tools import Server, capture, run


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    """changing_state in tests/bugs/fault_legal.c."""
    path = tmp_path_factory.mktemp("state") / "a.jgfx"
    capture(path, "1", "fault", "changing_state")
    return path


@pytest.fixture(scope="module")
def server(sample):
    with Server(sample) as opened:
        yield opened


def state(server, **place):
    return server.ask("state", **place)[0]["result"]


def changes(server, draw):
    """Old value, new value and the setter's name, by name."""
    found = state(server, draw=draw)["changes"]
    assert len({each["name"] for each in found}) == len(found)
    return {each["name"]: (each["old"], each["new"], (each["set_by_text"] or "").split("(")[0])
            for each in found}


def setter(server, item):
    return item["set_by"] and server.ask("locate", call=item["set_by"])[0]["result"]["text"]


def named(items, name):
    item, = (each for each in items if each["name"] == name)
    return item


def test_the_first_draw_has_nothing_to_compare_with(server):
    answer = state(server, draw=0)
    assert (answer["previous"], answer["changes"]) == (None, [])
    assert answer["vertices"]["attributes"][0]["set_by"] is None


def test_changes_by_face_buffer_and_member(server):
    on, off = ["GL_TRUE"] * 4, ["GL_FALSE"] * 4
    assert changes(server, 3) == {
        "GL_TEXTURE_WRAP_S[0]": ("GL_REPEAT", "GL_CLAMP_TO_EDGE", "glTexParameteri"),
        "glow": ([2], [5], "glBufferSubData"),
        "GL_LINE_WIDTH": (1, 2, "glLineWidth"),
        "GL_STENCIL_FUNC": ("GL_ALWAYS", "GL_LESS", "glStencilFuncSeparate"),
        "GL_STENCIL_BACK_FUNC": ("GL_ALWAYS", "GL_NEVER", "glStencilFuncSeparate"),
        "GL_COLOR_WRITEMASK[1]": (on, off, "glColorMaski")}
    assert changes(server, 4)["GL_COLOR_WRITEMASK[1]"] == (off, on, "glColorMask")
    answer = state(server, draw=3)
    assert answer["previous"]["draw"] == 2
    assert list(dict.fromkeys(each["stage"] for each in answer["changes"])) == \
        ["Shaders", "Rasterizer", "Depth and stencil", "Output"]


def test_each_piece_names_its_own_call(server):
    answer = state(server, draw=3)
    for name, text in [("GL_STENCIL_FUNC", "glStencilFuncSeparate(GL_FRONT, GL_LESS, 0, 255)"),
                       ("GL_STENCIL_BACK_REF", "glStencilFuncSeparate(GL_BACK, GL_NEVER, 0, 255)"),
                       ("GL_DEPTH_TEST", "glDisable(GL_DEPTH_TEST)"),
                       ("GL_DEPTH_FUNC", "glDepthFunc(GL_LESS)"), ("GL_COLOR_WRITEMASK", None)]:
        assert setter(server, named(answer["state"], name)) == text
    assert setter(server, answer["textures"][0]) == "glBindTexture(GL_TEXTURE_2D, 1)"
    assert setter(server, answer["buffers"][0]) == "glBindBufferBase(GL_UNIFORM_BUFFER, 0, 7)"
    assert setter(server, state(server, draw=6)["framebuffer"]) is None


def test_uniforms_of_a_program_that_the_previous_draw_did_not_run(server):
    assert changes(server, 2)["weights[2]"] == ([0], [3], "glUniform1fv")
    assert changes(server, 4)["paint"] == ([1, 0.5, 0, 1], [1, 0.25, 0, 1], "glUniform4f")
    found = changes(server, 5)
    assert found.pop("GL_CURRENT_PROGRAM")[2] == "glUseProgram"
    assert found == {"GL_SAMPLER_BINDING[0]": (0, 1, "glBindSampler"),
                     "turn": ([1, 4, 2, 5, 3, 6], [1, 2, 3, 4, 5, 6], "glUniformMatrix3x2fv"),
                     "weights[2]": ([3], [4], "glUniform1fv"),
                     "is_lit": ([False], [True], "glUniform1f")}
    uniforms = state(server, draw=5)["programs"][0]["uniforms"]
    assert named(uniforms, "weights[2]")["old"] == [3]
    assert "old" not in named(uniforms, "weights[1]")
    assert named(uniforms, "weights[0]")["set_by"] < named(uniforms, "weights[1]")["set_by"]


def test_deleting_a_texture_unbinds_it(server):
    assert changes(server, 6) == {"GL_TEXTURE_BINDING_2D[0]": (1, 0, "glDeleteTextures")}


def test_the_order_of_questions_does_not_matter(sample):
    with Server(sample) as fresh:
        forward = [state(fresh, draw=draw) for draw in range(7)]
        for draw in 3, 3, 6, 2, 5, 4, 0:
            fresh.ask("image", draw=draw)
            assert state(fresh, draw=draw) == forward[draw]
        call = named(forward[3]["changes"], "GL_STENCIL_BACK_FUNC")["set_by"]
        assert [each["name"] for each in state(fresh, call=call)["changes"]] == \
            ["GL_STENCIL_BACK_FUNC"]
        fresh.ask("edits", skip=[call])
        assert named(state(fresh, draw=4)["state"], "GL_STENCIL_BACK_FUNC")["set_by"] is None
        assert "GL_STENCIL_BACK_FUNC" not in changes(fresh, 3)


def test_stepping_forward_runs_each_draw_once(sample, server):
    assert run("step_forward", sample).stdout == "7\n"
    assert state(server, draw=3, changes=False)["previous"] is None


def test_text_has_the_changes_first(server, sample):
    call = named(state(server, draw=3)["changes"], "GL_LINE_WIDTH")["set_by"]
    lines = run("jgfx", "state", sample, "--draw", 3).stdout.splitlines()
    assert [line for line in lines[1:-1] if line[:1].isupper()] == [
        "Changed since frame 1, draw 2", "Vertex input", "Shaders", "Rasterizer",
        "Depth and stencil", "Output"]
    assert f"call {call} GL_LINE_WIDTH: 1 -> 2".split() in [line.split() for line in lines]
