"""Captures on a driver that takes what Mesa rejects, and replays on plain Mesa."""
import re
import runpy

import pytest

from tools import ROOT, Server, ask, capture, notice_codes, over_driver, pixels, run
from window import Window, needs_inspector, wait_for

LIBRARY = runpy.run_path(str(ROOT / "tests/shaders/cases.py"))
CASES, Case, fragment, vertex = (LIBRARY[name] for name in ("CASES", "Case", "fragment", "vertex"))
STAGES = ("vertex", "fragment")


def record(folder, case, frames="0-1"):
    for stage in STAGES:
        (folder / stage).write_bytes(case.written(stage).encode())
        (folder / f"{stage}.twin").write_bytes(case.twin(stage).encode())
    path = folder / f"{frames}.jgfx"
    capture(path, frames, *over_driver("lenient_driver"), "shader_case", folder, *case.way,
            TWINS=folder)
    return path


def messages(answer, code="shader_fixed"):
    return [notice["message"] for notice in answer["notices"] if notice["code"] == code]


def assert_valid_glsl(folder, sources):
    """By Khronos's own compiler, so that a fix does not merely happen to suit Mesa."""
    for stage, text in sources.items():
        (folder / f"fixed.{stage[:4]}").write_text(text)
    # A fix that this driver does not need is not made, and Mesa takes texture2D in any version.
    old_words = ["-Dtexture2D=texture"] if "#version 3" in sources["fragment"] else []
    run("glslangValidator", "-l", *old_words, folder / "fixed.vert", folder / "fixed.frag")


def assert_fixes(answer, fixes):
    found = messages(answer)
    assert len(found) == len(fixes), found
    for fix in fixes:
        place, words = fix.split(" ", 1)
        pattern = rf"program \d+, {place[0]}\w+ shader, line {place[1:]}\b.*{re.escape(words)}"
        assert any(re.match(pattern, message) for message in found), (fix, found)


@pytest.mark.parametrize("name", CASES)
def test_replay_matches_the_device_with_just_the_fixes_due(tmp_path, name):
    case = CASES[name]
    # The program is linked in the first capture, and saved as state in the second.
    for frames in ("0", "1"):
        path = record(tmp_path, case, frames)
        answer = ask("replay", path, "--check", "--png", tmp_path)
        assert notice_codes(answer) == {"shader_fixed"}, answer["notices"]
        assert_fixes(answer, case.fixes)
        assert [frame["verdict"] for frame in answer["frames"]] == ["matches"]
    assert len(set(pixels(tmp_path / "frame-1.png")[1])) > 8
    programs = ask("state", path)["programs"]
    shaders = [shader for program in programs for shader in program["shaders"]]
    assert len(shaders) == 2
    for shader in shaders:
        assert shader["source"] == case.written(shader["stage"]).rstrip("\0")
        is_fixed = any(fix[0] == shader["stage"][0] for fix in case.fixes)
        assert (shader["fixed_source"] is not None) == is_fixed
        if is_fixed and not case.adds_lines:
            assert shader["fixed_source"].count("\n") == shader["source"].count("\n")
    assert_valid_glsl(tmp_path, {shader["stage"]: shader["fixed_source"] or shader["source"]
                                 for shader in shaders})


def test_shader_command_gives_either_source(tmp_path):
    case = CASES["unused_required_extension"]
    path = record(tmp_path, case)
    written = case.written("fragment")
    fixed = written.replace("shader5 : require", "shader5 : enable")
    assert run("jgfx", "shader", path).stdout == written
    assert run("jgfx", "shader", path, "--fixed").stdout == fixed
    assert run("jgfx", "shader", path, "--fixed", "--stage", "vertex").stdout == case.vertex
    run("jgfx", "shader", path, "--fixed", "--output", tmp_path / "out")
    assert (tmp_path / "out").read_text() == fixed


def test_state_names_uniforms_as_the_program_does(tmp_path):
    program, = ask("state", record(tmp_path, CASES["reserved_uniforms"]))["programs"]
    names = {uniform["name"] for uniform in program["uniforms"]}
    assert names == {"filter[0]", "filter[1]", "input"}


def test_samplers_attributes_members_and_findings_keep_their_names(tmp_path):
    case = Case((), fragment(
        "in vec2 «patch¦patch_twin»; uniform sampler2D «input¦input_twin»;"
        "uniform «output¦output_twin» { vec4 «filter¦filter_twin»; mat4 past_the_end; };",
        "color = texture(«input¦input_twin», «patch¦patch_twin») + «filter¦filter_twin»;"),
        CASES["reserved_names"].vertex)
    path = record(tmp_path, case)
    state = ask("state", path)
    assert [texture["uniform"] for texture in state["textures"]] == ["input"]
    assert {each["name"] for each in state["vertices"]["attributes"]} == {"position", "sample"}
    block, = state["programs"][0]["blocks"]
    assert {member["name"] for member in block["members"]} == {"filter", "past_the_end"}
    finding, = (each for each in ask("findings", path)["findings"]
                if each["code"] == "block_past_end")
    assert finding["message"].startswith('uniform block "output" takes 80 bytes')


def test_seeking_back_keeps_the_repair(tmp_path):
    with Server(record(tmp_path, CASES["uniform_initializers"])) as server:
        answers = [server.ask("state", frame=frame)[0]["result"] for frame in (0, 1, 0)]
    # The notices have come to list the second frame's draws too.
    assert {**answers[0], "notices": None} == {**answers[2], "notices": None}
    program, = answers[2]["programs"]
    values = {uniform["name"]: uniform["values"] for uniform in program["uniforms"]}
    assert (values["kept"], values["kept_count"], values["zeroed"]) == ([0.75], [3], [0])


def test_shader_that_links_is_left_alone(tmp_path):
    path = record(tmp_path, Case((), fragment(
        "uniform sampler2D image;", "float buffer = 0.5f; color = texture2D(image, uv) * buffer;")))
    assert ask("replay", path, "--check")["notices"] == []
    assert ask("shader", path)["fixed_source"] is None


def test_program_that_failed_on_the_device_stays_failed(tmp_path):
    path = record(tmp_path, Case((), fragment("float a = 1;"), way=("failed",)))
    assert ask("replay", path, "--check")["notices"] == []


@pytest.mark.parametrize("hidden", ["GL_OES_EGL_image_external", "GL_OES_EGL_image_external_essl3"])
def test_host_without_external_samplers(tmp_path, hidden):
    path = record(tmp_path, Case((), fragment(
        "#define CAMERA samplerExternalOES\nstruct S { CAMERA eye; sampler2D mask; }; uniform S s;",
        "color = texture(s.eye, uv) * texture(s.mask, uv);",
        "#version 300 es\n#extension GL_OES_EGL_image_external_essl3 : require\n")))
    assert ask("replay", path, "--check")["notices"] == []
    answer = ask("replay", path, "--check", MESA_EXTENSION_OVERRIDE=f"-{hidden}",
                 MESA_SHADER_CACHE_DISABLE="true")
    assert_fixes(answer, ["f6 samplerExternalOES became sampler2D"])


def test_version_above_the_hosts_is_lowered(tmp_path):
    head = "#version 320 es\n"
    path = record(tmp_path, Case((), fragment(head=head), vertex(head=head)))
    answer = ask("replay", path, "--check", MESA_GLES_VERSION_OVERRIDE="3.1",
                 MESA_EXTENSION_OVERRIDE="-GL_ARB_ES3_2_compatibility",
                 MESA_SHADER_CACHE_DISABLE="true")
    assert_fixes(answer, [f"{stage}1 #version 320 became #version 310 es" for stage in "vf"])


@needs_inspector
def test_inspector_switches_between_the_sources(tmp_path, display):
    case = Case((), fragment(f"#ifdef GL_ES\n#endif «{'8' * 60}¦»", "color = uv.xyxy;"))
    with Window(display, record(tmp_path, case)) as window:
        window.find("8" * 60, "Shaders")
        window.click_text("As replayed")
        wait_for(lambda: not window.find_all("8" * 60), "the source as replayed")
        window.click_text("As written")
        window.find("8" * 60, "Shaders")


# jgfx takes every extension for a macro. Mesa has none for GL_OES_mapbuffer, and is spared this.
DOUBLING = "".join(f"#define M{i + 1} M{i} M{i}\n" for i in range(40))


@pytest.mark.parametrize("text, words", [
    ("#extension GL_NV_gpu_shader5 : require\nfloat16_t a = 1;", "does not link here: 0:"),
    (f"#define M0 ;\n{DOUBLING}#ifdef GL_FRAGMENT_PRECISION_HIGH\nfloat a = 1;\n#endif\n"
     "#ifdef GL_OES_mapbuffer\nM40\n#endif", "too large or too deeply nested"),
    ("float a = " + "(" * 500 + "1" + ")" * 500 + ";", "too large or too deeply nested"),
], ids=["used extension", "exponential macro", "deep brackets"])
def test_what_cannot_be_repaired_says_so(tmp_path, text, words):
    answer = ask("replay", record(tmp_path, Case((), fragment(f"«{text}¦»"))), "--check", status=1)
    assert words in messages(answer, "link_failed")[0]
    assert not messages(answer)
