"""Replaces shaders and skips draws, through the edits query and the commands' options."""
import pytest

from probed import VERTEX, record, uniform
from tools import Server, ask, pixels, run

HEAD = "precision highp float;\nuniform vec4 first;\nuniform vec4 second;\nuniform vec4 idle;\n"
OWN = HEAD + "void main() { gl_FragColor = first * second; }\n"
ONLY_SECOND = HEAD + "void main() { gl_FragColor = second; }\n"
PRODUCT = [a * b for a, b in zip(uniform("first"), uniform("second"))]


def near(color):
    return pytest.approx([255 * value for value in color[:3]], abs=1)


def color(server, **place):
    return list(server.ask("image", **place)[1][:3])


def edit(server, source, stage="fragment", **fields):
    reply, _ = server.ask("edits", shaders=[{"draw": 1, "stage": stage, "source": source}],
                          **fields)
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
