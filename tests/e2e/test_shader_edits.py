"""Replaces shaders and skips draws, through the edits query and the commands' options."""
import contextlib
import re


import pytest

from board import HOST, Board
from probed import VERTEX, record, uniform
from tools import BIN, Server, ask, capture, pixels, run
from window import Window, needs_inspector, wait_for

HEAD = "precision highp float;\nuniform vec4 first;\nuniform vec4 second;\nuniform vec4 idle;\n"
OWN = HEAD + "void main() { gl_FragColor = first * second; }\n"
ONLY_SECOND = HEAD + "void main() { gl_FragColor = second; }\n"
PRODUCT = [a * b for a, b in zip(uniform("first"), uniform("second"))]


def near(color):
    return pytest.approx([255 * value for value in color[:3]], abs=1)


def color(server, **place):
    return list(server.ask("image", **place)[1][:3])


def edit(server, source, draw=1):
    reply, _ = server.ask("edits", shaders=[{"draw": draw, "stage": "fragment", "source": source}])
    return reply["result"]["shaders"][0]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return record(tmp_path_factory.mktemp("edits"), OWN)


@pytest.mark.parametrize("frames, way", [("0", ["deleted"]), ("1", []), ("1", ["separable"])])
def test_uniforms_carry_over_when_one_falls_out_of_use(tmp_path, frames, way):
    with Server(record(tmp_path, OWN, frames=frames, way=way)) as server:
        assert edit(server, "\ufeff" + ONLY_SECOND.replace("\n", "\r\n"))["applied"]
        assert color(server) == near(uniform("second"))
        assert server.ask("state")[0]["result"]["notices"] == []
        server.ask("edits")
        assert color(server) == near(PRODUCT)


def test_errors_come_with_their_lines_and_the_captured_shader_runs(path):
    with Server(path) as server:
        answer = edit(server, HEAD + "#line 70\nvoid main() {\n  gl_FragColor = missing;\n}\n")
        assert not answer["applied"]
        assert answer["errors"][0]["line"] == 7 and "missing" in answer["errors"][0]["message"]
        assert color(server) == near(PRODUCT)
        shader = server.ask("shader", stage="fragment")[0]["result"]
        assert shader["source"] == OWN and shader["edit"]["errors"] == answer["errors"]
        answer = edit(server, HEAD + "varying vec4 v;\nvoid main() { gl_FragColor = v; }\n")
        assert not answer["applied"] and answer["errors"][0]["line"] is None
        assert edit(server, HEAD + "void main() { gl_FragColor = idle; }\n")["unset"] == ["idle"]


def test_both_stages_are_linked_together(path):
    vertex = "varying vec4 v;\n" + VERTEX.replace("}", "v = vec4(0.2, 0.4, 0.6, 1.0); }")
    fragment = "varying highp vec4 v;\nvoid main() { gl_FragColor = v; }\n"
    with Server(path) as server:
        server.ask("edits", shaders=[{"draw": 1, "stage": "fragment", "source": fragment},
                                     {"draw": 1, "stage": "vertex", "source": vertex}])
        assert color(server) == near([0.2, 0.4, 0.6])


def test_a_shader_that_needs_fixes_can_be_edited(tmp_path):
    lenient = OWN.replace("first * second", "first * second * 1")
    with Server(record(tmp_path, lenient, twin=OWN)) as server:
        assert edit(server, lenient.replace("first * ", ""))["applied"]
        assert color(server) == near(uniform("second"))


@pytest.mark.parametrize("name", ["uniform_block_bindings", "uniform_arrays_and_structs"])
def test_values_and_bindings_follow_their_names(tmp_path, name):
    capture(tmp_path / "a.jgfx", "7", "scenario", name)
    with Server(tmp_path / "a.jgfx") as server:
        before = server.ask("picture")[1]
        draw = [each["draw"] for each in server.ask("draws")[0]["result"]["draws"]
                if each["kind"] == "draw"][0]
        own = server.ask("shader", draw=draw, stage="fragment")[1].decode()
        version, rest = own.split("\n", 1)
        # These take the first location and the first block index.
        source = (f"{version}\nuniform lowp float a; layout(std140) uniform A {{ lowp float b; }};"
                  + rest.replace("void main() {", "void main() { if (a > 0.0) discard;"))
        assert edit(server, source, draw)["unset"] == ["a"]
        assert server.ask("picture")[1] == before


def test_commands_take_the_options(path, tmp_path):
    file, png = tmp_path / "new shader.frag", tmp_path / "frame-1.png"
    file.write_bytes(b"\xef\xbb\xbf// caf\xe9\r\n" + ONLY_SECOND.encode())
    run("jgfx", "replay", path, "--replace-shader", f"1={file}", "--png", tmp_path)
    assert list(pixels(png)[1][:3]) == near(uniform("second"))
    run("jgfx", "texture", path, "--skip-draw", "1:1", "--output", png)
    assert set(pixels(png)[1]) == {0}
    answer = ask("profile", path, "--rounds", 1, "--replace-shader", f"1:1:Fragment={file}",
                 "--skip-draw", "0")
    assert answer["draws"][0]["draw"] == 1 and answer["draws"][0]["median_us"] > 0
    file.write_text(HEAD + "void main() { oops }\n")
    said = run("jgfx", "replay", path, "--replace-shader", f"1={file}", status=2).stderr
    assert f"{file}:5: " in said


@pytest.mark.downloads
def test_edits_reach_another_machine(path, tmp_path):
    file = tmp_path / "a.frag"
    file.write_text(ONLY_SECOND + "// it's \"$HOME\"\n")
    with contextlib.closing(Board()) as board:
        answer = ask("probe", path, "--on", HOST, "--draw", 1, "--at", "0,0", "--replace-shader",
                     f"1={file}", "--variable", "gl_FragColor",
                     PATH=f"{BIN}:{board.variables['PATH']}")
    assert answer["variables"][0]["values"] == uniform("second")


@pytest.mark.parametrize("option, value, words", [
    ("--skip-draw", "1,9", "no frame has a draw 9"),
    ("--skip-draw", "one", "such as 3"),
    ("--replace-shader", "a.frag", "[FRAME:]DRAW"),
    ("--replace-shader", "1=absent.frag", "cannot read absent.frag"),
    ("--replace-shader", "0=fragment", "runs no shader"),
    ("--replace-shader", "1:geometry=fragment", "no geometry shader"),
    ("--edits", "[]", "JSON object"),
])
def test_bad_options_are_explained(path, option, value, words):
    assert words in run("jgfx", "replay", path, option, value, status=2, cwd=path.parent).stderr


@needs_inspector
def test_editing_in_the_window_and_in_a_watched_file(tmp_path, display, monkeypatch):
    shader = "void main() { gl_FragColor = vec4(%s, 1.0); }\n"
    file, saved = tmp_path / "program-1.frag", tmp_path / "saved"
    monkeypatch.chdir(tmp_path)
    with Window(display, record(tmp_path, shader % "0.2, 0.6, 0.0")) as window:
        window.expect((51, 153, 0))
        window.press("ctrl+e")
        window.replace_text("void main(){gl_FragColor=vec4(.6,.2,0,1);}")
        window.press("ctrl+e")
        window.expect((153, 51, 0))
        window.press("ctrl+z")
        window.expect((51, 153, 0))

        window.press("ctrl+shift+e")
        window.find("program-1.frag", "dialog", "focus")
        window.press("Return")
        wait_for(lambda: file.exists() and file.read_text() == shader % "0.2, 0.6, 0.0", "the file")
        saved.write_bytes(b"\xef\xbb\xbf\r\n" + (shader % "0.0, 0.2, 0.6").encode())
        saved.rename(file)
        window.expect((0, 51, 153))
        file.write_text(shader % "oops")
        window.find(re.compile(".*oops.* undeclared"), "Shaders")
        window.expect((51, 153, 0))
