"""Each jgfx command, on tests/programs/known_scene.c."""
import re
import struct

import pytest
from PIL import Image

from test_painter import OVER_LAYER, said
from tools import BIN, ask, capture, pixels, run

RED, GREEN, BLUE, WHITE = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (255, 255, 255, 128)
CORNERS = [-1, -1, 0, -1, -1, 1, 0, 1, 0.1, 2.5]


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    path = tmp_path_factory.mktemp("scene") / "a.jgfx"
    capture(path, "2-3", "known_scene")
    return path


def text(command, path, *options, **arguments):
    return run("jgfx", command, path, *options, **arguments).stdout


def rgba(path):
    with Image.open(path) as image:
        return list(image.convert("RGBA").getdata())


def has(answer, **fields):
    assert {name: answer[name] for name in fields} == fields


def test_info(scene):
    info = ask("info", scene)
    has(info, file=str(scene), bytes=scene.stat().st_size, format_version=1, frame_end="swap",
        command=["known_scene"], complete=True, ending=None, fatal_call=None, notices=[])
    has(info["saved_objects"], buffer=1, texture=1, renderbuffer=2, program=1, framebuffer=1)
    for program in "jgfx", "jgfx-capture":
        assert re.fullmatch(rf"{program} {info['written_by']} \(commit \w+, capture format 1\)\n",
                            run(program, "--version").stdout)
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", info["time"])
    assert info["frames"] == [{"frame": frame, "calls": 15, "draws": 3, "width": 32, "height": 24,
                               "complete": True, "has_reference": True} for frame in (2, 3)]
    shown = text("info", scene)
    assert f"GPU       {info['device']['GL_RENDERER']}\nDriver    OpenGL ES 3." in shown
    assert shown.endswith("       2       15        3  32x24\n       3       15        3  32x24\n")


def test_calls_as_text(scene):
    lines = text("calls", scene, "--frame", "3").splitlines()
    assert lines[0] == "frame 3"
    shown = [" ".join(line.split()[1:]) for line in lines[1:]]
    assert shown[:3] == ["glBindFramebuffer(GL_FRAMEBUFFER, 4)", "glClearColor(0.2, 0.4, 0.6, 0.8)",
                         "draw 0 glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT)"]
    assert shown[6] == 'glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 1, -1, "left half")'
    assert shown[9] == "draw 2 glDrawArrays(GL_TRIANGLE_STRIP, 0, 4)"
    assert shown[12:14] == ["glEnable(GL_TEXTURE_2D) <- GL_INVALID_ENUM",
                            "glGetError() = GL_INVALID_ENUM"]
    assert re.fullmatch(r"eglSwapBuffers\(0x\w+, 0x\w+\) = EGL_TRUE", shown[14])


def test_calls_as_json(scene):
    calls = ask("calls", scene)["calls"]
    assert [call["frame"] for call in calls] == [2] * 15 + [3] * 15
    has(calls[9], name="glDrawArrays", draw=2, error=None, returned=True, restores=False, thread=1,
        context=1, arguments={"mode": "GL_TRIANGLE_STRIP", "first": 0, "count": 4})
    has(calls[22]["arguments"], v0=1, v1=1, v2=0.2, v3=3.5)
    assert ask("calls", scene, "--draws")["calls"] == \
        [calls[index] for index in (2, 5, 9, 17, 20, 24)]
    everything = ask("calls", scene, "--all")["calls"]
    assert [call for call in everything if not call["restores"]] == calls != everything


def test_calls_beyond_one_page(tmp_path):
    capture(tmp_path / "a.jgfx", "1", "painter", "count=2", "busy=10500")
    calls = ask("calls", tmp_path / "a.jgfx")["calls"]
    assert [call["arguments"]["x"] for call in calls[2:-6]] == list(range(10500))


def test_state_as_json(scene):
    state = ask("state", scene, "--frame", "3", "--draw", "2")
    has(state, frame=3, draw=2, kind="draw", groups=["left half"], notices=[])
    has(state["framebuffer"], name=0, status="GL_FRAMEBUFFER_COMPLETE")
    assert {each["name"]: each["values"] for each in state["programs"][0]["uniforms"]} == \
        {"tiles": [2], "tint": [1, 1, 0.2, 3.5]}
    has(state["textures"][0], uniform="tiles", unit=2, name=5, label="tiles", width=2, levels=2)
    has(state["vertices"]["attributes"][0], name="position", buffer=7, size=2, type="GL_FLOAT",
        stride=8)
    values = {each["name"]: (each["value"], each["initial"]) for each in state["state"]}
    has(values, GL_CULL_FACE=("GL_TRUE", False), GL_DEPTH_FUNC=("GL_LESS", True),
        GL_VIEWPORT=([0, 0, 32, 24], False))


def test_state_as_text(scene):
    shown = text("state", scene, "--draw", "2")
    assert shown.startswith("Frame 2, draw 2: glDrawArrays(GL_TRIANGLE_STRIP, 0, 4)\n")
    for line in ["vec4 tint = {1, 1, 0.2, 2.5}", "GL_CULL_FACE = GL_TRUE",
                 'tiles: unit 2, texture 5 "tiles", GL_TEXTURE_2D 2x2 GL_RGBA8, levels: 2',
                 "0 position: 2 x GL_FLOAT, buffer 7 from byte 0, stride 8"]:
        assert f"  {line}\n" in shown
    assert "depth    renderbuffer 3, 4x2 GL_DEPTH_COMPONENT32F" in text("state", scene, "--draw=0")
    assert "GL_SAMPLE_MASK " not in text("state", scene)
    assert "GL_SAMPLE_MASK = GL_FALSE" in text("state", scene, "--all")


@pytest.mark.parametrize("line, name, expected", [
    ("--id 5", "texture-5.png", [BLUE, WHITE, RED, GREEN]),
    ("--id 5 --flip --output x.png", "x.png", [RED, GREEN, BLUE, WHITE]),
    ("--id 5 --opaque", "texture-5.png", [BLUE, (255, 255, 255, 255), RED, GREEN]),
    ("--id 5 --level 1", "texture-5.png", [(10, 20, 30, 40)]),
    ("--renderbuffer 2", "renderbuffer-2.png", [(51, 102, 153, 204)] * 8),
    ("--draw 0 --attachment depth", "depth.png", [(64, 64, 64, 255)] * 8),
    ("--frame 3 --draw 1 --output x.png", "x.png", [(3, 102, 204, 255)] * 32 * 24)],
    ids=lambda value: value if isinstance(value, str) else "")
def test_texture_pixels(line, name, expected, scene, tmp_path):
    assert text("texture", scene, *line.split(), cwd=tmp_path).startswith(f"Wrote {name}: ")
    assert rgba(tmp_path / name) == expected


def test_texture_listing_and_json(scene, tmp_path):
    assert text("texture", scene).splitlines() == [
        'texture 5 "tiles": GL_TEXTURE_2D 2x2 GL_RGBA8, layers: 1, levels: 2',
        "renderbuffer 2: 4x2 GL_RGBA8, samples: 0",
        "renderbuffer 3: 4x2 GL_DEPTH_COMPONENT32F, samples: 0"]
    has(ask("texture", scene, "--renderbuffer", "3", cwd=tmp_path), png="renderbuffer-3.png",
        width=4, height=2, encoding="float32", channels="d", range=[0, 1])


def test_buffer(scene, tmp_path):
    heading = 'buffer 7 "corners": 40 bytes, GL_STATIC_DRAW\n'
    assert text("buffer", scene) == heading
    assert text("buffer", scene, "--id=7", "--offset=0x24") == heading + "00000024  00 00 20 40\n"
    assert text("buffer", scene, "--id=7", "--as=float", "--columns=2", "--size=16") == \
        heading + "00000000  -1\t-1\n00000008  0\t-1\n"
    text("buffer", scene, "--id=7", "--output", tmp_path / "bytes")
    assert (tmp_path / "bytes").read_bytes() == struct.pack("<10f", *CORNERS)
    has(ask("buffer", scene, "--id=7", "--as=float"), values=CORNERS, type="float", size=40)


@pytest.mark.parametrize("kind, code", [("int", "i"), ("uint", "I"), ("short", "h"), ("half", "e"),
                                        ("ushort", "H"), ("byte", "b"), ("ubyte", "B")])
def test_buffer_types(kind, code, scene):
    expected = [value for value, in struct.iter_unpack(code, struct.pack("<f", -1))]
    assert ask("buffer", scene, "--id=7", "--size=4", "--as", kind)["values"] == expected


def test_shader(scene):
    source = text("shader", scene, "--draw", "2")
    assert source.startswith("#version 300 es\nprecision highp float;\n")
    assert source.endswith("void main() { color = texture(tiles, place) * tint; }\n")
    has(ask("shader", scene), stage="fragment", source=source)
    assert "gl_Position = vec4(position, 0, 1);" in text("shader", scene, "--stage", "vertex")


def test_profile(scene):
    answer = ask("profile", scene, "--rounds", "3")
    has(answer, rounds=3, draw_count=6, renderer=ask("info", scene)["device"]["GL_RENDERER"])
    assert (answer["method"], bool(answer["reason"])) in [("cpu_clock", True),
                                                          ("timer_queries", False)]
    medians = [draw["median_us"] for draw in answer["draws"]]
    assert medians == sorted(medians, reverse=True)
    assert answer["total_us"] == pytest.approx(sum(medians))
    assert all(draw["spread_us"] >= 0 for draw in answer["draws"])
    assert sorted((draw["frame"], draw["draw"], draw["kind"]) for draw in answer["draws"]) == \
        [(frame, *draw) for frame in (2, 3) for draw in enumerate(["clear", "clear", "draw"])]
    shown = text("profile", scene, "--rounds=1", "--frame=3", "--top=2")
    assert shown.startswith(f"GPU     {answer['renderer']}\nMethod  ")
    assert len(re.findall(r"% +3 +[012]  .*gl[A-Z]", shown)) == 2
    assert shown.endswith("in all for 3 draws; --top 0 lists every one\n")


def test_replay(scene, tmp_path):
    shown = text("replay", scene, "--check", "--png", "a/b", cwd=tmp_path).splitlines()
    assert shown[:2] == [f"frame {frame}: matches the device exactly; wrote a/b/frame-{frame}.png"
                         for frame in (2, 3)]
    expected = Image.new("RGB", (32, 24), (3, 102, 204))
    for color, left, top in [((0, 0, 51), 0, 0), ((255, 255, 51), 8, 0), ((255, 0, 0), 0, 12),
                             ((0, 255, 0), 8, 12)]:
        expected.paste(color, (left, top, left + 8, top + 12))
    assert pixels(tmp_path / "a/b/frame-3.png") == (expected.size, expected.tobytes())


def test_check_measures_a_difference(tmp_path):
    path = tmp_path / "a.jgfx"
    capture(path, "2", *OVER_LAYER, "painter", "end=readpixels", LAYER_ADDS_RED=7,
            options=["--frame-end=readpixels"])
    has(ask("replay", path, "--check", status=1)["frames"][0], verdict="differs", pixels=768,
        differing_pixels=768 - 32, largest_difference=7, reads=1, differing_reads=1)
    assert text("replay", path).splitlines()[0] == (
        "frame 2: differs from the device in 736 of 768 pixels (95.8%), by up to 7 of 255; "
        "1 of 1 glReadPixels results differ")


@pytest.mark.parametrize("line, complaint", [
    ("draw FILE", "there is no command 'draw'; see jgfx --help."),
    ("info", "name a capture, as in: jgfx info gl_app-100-102.jgfx"),
    ("info FILE b", "info takes one file, and was given 'FILE' and 'b'."),
    ("info FILE --frame 2", "info has no option --frame; see jgfx info --help."),
    ("state FILE --draw", "--draw needs a value; see jgfx state --help."),
    ("replay FILE --png --check", "--png needs a value; see jgfx replay --help."),
    ("state FILE --draw -1", "--draw takes a whole number, 0 or more, not '-1'."),
    ("state FILE --draw 3", "frame 2 has draws 0 to 2, and no draw 3."),
    ("calls FILE --frame 4 --json", "frame 4 is not in FILE, whose first is 2 and last is 3."),
    ("replay FILE --frame 4294967298", "frame 4294967298 is not in FILE"),
    ("replay FILE --png FILE/x", "cannot make the folder FILE/x: Not a directory."),
    ("texture FILE --id 9", "texture 9 does not exist at that point"),
    ("texture FILE --id 5 --level 2", "texture 5 has no image at level 2, layer 0."),
    ("texture FILE --id 5 --layer 1", "texture 5 has no image at level 0, layer 1."),
    ("texture FILE --id 5 --sample 1", "the image has no sample 1."),
    ("texture FILE --id 5 --attachment depth", "choose one of --id, --renderbuffer and"),
    ("texture FILE --draw 0 --attachment color1", "has no color1 attachment"),
    ("texture FILE --id 5 --output no/x.png", "cannot write no/x.png: No such file or directory."),
    ("texture FILE --id 5 --output ./FILE", "./FILE is the capture itself; choose another"),
    ("buffer FILE --id 7 --offset 41", "the buffer has 40 bytes, so offset 41 is past its end."),
    ("buffer FILE --id 7 --as quad", "'quad' is no type"),
    ("buffer FILE --output x", "choose the buffer to write with --id"),
    ("shader FILE --stage compute", "no compute shader"),
    ("profile FILE --rounds 0", "the number of rounds goes from 1 to 1000.")])
def test_mistakes(line, complaint, scene, tmp_path):
    (tmp_path / "FILE").write_bytes(scene.read_bytes())
    done = run("jgfx", *line.split(), cwd=tmp_path, status=2)
    assert done.stdout == "" and len(said(done)) == 1 and complaint in said(done)[0]
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [scene.read_bytes()]


def test_output_that_cannot_be_written(scene):
    done = run("sh", "-c", 'jgfx info "$0" 1<"$0"', scene, status=2)
    assert said(done) == ["cannot write the output: Bad file descriptor."]


def example(*command):
    return re.search(r"^example: (.*)$", run(*command, "--help").stdout, re.MULTILINE)[1]


def test_help_examples_run(tmp_path):
    # Drawing the frames before 100, and timing seven times, would be most of this test's cost.
    (tmp_path / "gl_app").write_text(f"#!/bin/sh\nexec '{BIN}/gl_app' --from 100 --count 103\n")
    (tmp_path / "gl_app").chmod(0o755)
    commands = re.findall(r"^  (\w+) ", run("jgfx", "--help").stdout, re.MULTILINE)
    assert len(commands) >= 9
    run("sh", "-c", example("jgfx-capture"), cwd=tmp_path)
    for name in "good.jgfx", "bad.jgfx":
        (tmp_path / name).symlink_to("gl_app-100-102.jgfx")
    upload = next(call["call"] for call in ask("calls", tmp_path / "good.jgfx")["calls"]
                  if call["name"] == "glBufferSubData")
    cheaper = {"profile": " --rounds 1", "diff": " --frame 100 --rounds 0"}
    for line in [example("jgfx"), *(example("jgfx", command) for command in commands)]:
        line = re.sub(r"(?<=jgfx data gl_app-100-102.jgfx --call )\d+", str(upload), line)
        line += cheaper.get(line.split()[1], "")
        shown = run("sh", "-c", line, cwd=tmp_path).stdout
        assert shown and '"error":"' not in shown, line
