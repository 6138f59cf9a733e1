"""The Python module, as it is used from the build folder. test_install.py runs its examples."""
import ast
import os
import signal
import sys

import numpy
import pytest

from test_meshes import BLOCKS, CORNERS, INSTANCED, PAST_END, RESTART
from test_report import FAULTY, needs_reports
from tools import BIN, ROOT, capture, environment, run
from true_values import ATTACHMENTS, TEXTURES, assert_same

sys.path.insert(0, str(BIN.parent / "lib/python3/dist-packages"))
import jgfx  # noqa: E402

GREEN = "#version 300 es\nout lowp vec4 color;\nvoid main() { color = vec4(0, 1, 0, 1); }\n"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("python")
    capture(folder / "scene", "1-2", "known_scene")
    capture(folder / "tiles", "0", "tiles", 5)
    for program in "true_values", "meshes":
        capture(folder / program, "0", program)
    return folder


@pytest.fixture(scope="module")
def scene(folder):
    with jgfx.open(folder / "scene", env=environment()) as scene:
        yield scene


def corner(place):
    """The top left pixel, which draw 2 takes from the blue texel and tints with 1, 1, 0.2."""
    return place.image()[0, 0, :3].tolist()


def test_it_is_written_for_python_3_8():
    paths = [*ROOT.glob("python/jgfx/*.py"), *ROOT.glob("examples/python/*.py")]
    assert len(paths) > 3
    for path in paths:
        assert ast.parse(path.read_text(), feature_version=(3, 8)).body


def test_frames_and_draws(scene):
    assert [frame.number for frame in scene.frames] == [1, 2]
    frame = scene.frame(2)
    assert [(draw.number, draw.kind, draw.groups) for draw in frame.draws] == \
        [(0, "clear", []), (1, "clear", []), (2, "draw", ["left half"])]
    draw = frame.draws[2]
    assert [call.text for call in frame.calls(count=3) if call.call == draw.call] == [draw.text]
    assert corner(draw) == corner(scene.after_call(draw.call)) == [0, 0, 51]
    assert_same(frame.picture(), frame.picture(device=True))
    assert frame.check().verdict == "matches" and "texture(tiles" in draw.shader()
    tint, = (one for one in draw.state().programs[0].uniforms if one.name == "tint")
    assert tint.values == [1, 1, 0.2, 2.5]
    assert draw.pixel(*numpy.zeros(2, "i8")).events[-1].after.rgba8[:3] == [0, 0, 51]
    assert "gl_error" in [finding.code for finding in scene.findings(frame=1)]
    assert "gl_error" not in [finding.code for finding in scene.findings(ignore={"GL_ERROR"})]


def test_images_have_true_values(folder):
    with jgfx.open(folder / "true_values", env=environment()) as images:
        clear = images.frames[0].draws[0]
        for name, expected in TEXTURES.items():
            assert_same(clear.texture(name), expected)
        for attachment, expected in ATTACHMENTS.items():
            assert_same(clear.image(attachment), expected)
        assert_same(clear.renderbuffer(1), ATTACHMENTS["depth"])
        assert_same(clear.image("depth", narrow=True), ATTACHMENTS["depth"])


def test_buffers(scene):
    draw = scene.frames[0].draws[2]
    corners = numpy.array([[-1, -1], [0, -1], [-1, 1], [0, 1], [0.1, 2.5]], "f4")
    assert_same(draw.buffer(7, "2f4"), corners)
    assert_same(draw.buffer(7, offset=8, size=8), corners[1].view("u1"))
    assert_same(draw.table(7)["position"], corners)
    assert_same(draw.table(7, "float a, int b")["b"], corners[:, 1].view("i4").astype("i8"))
    assert_same(draw.table(7, "hex4 a, hex4 b", size=6)["a"], numpy.array([[0, 0, 0x80, 0xbf]]))


def test_meshes(folder, monkeypatch):
    monkeypatch.setattr(jgfx.places, "PAGE_ROWS", 4)
    with jgfx.open(folder / "meshes", env=environment()) as meshes:
        draws = meshes.frames[0].draws
        positions, triangles = draws[RESTART].mesh()
        assert positions[triangles, :2].tolist() == \
            [[CORNERS[index] for index in face] for face in ((2, 3, 4), (4, 3, 5), (2, 4, 3))]
        assert_same(draws[INSTANCED].vertices("after")["ids"], numpy.array(
            [[index, instance] for instance in range(5) for index in (1, 2, 3)]))
        assert_same(draws[PAST_END].vertices(instance=0)["corner"],
                    numpy.array([[1, 0], [numpy.nan] * 2, [numpy.nan] * 2], "f4"))
        sparks, = (one.name for one in draws[BLOCKS].resources().buffers if one.label == "sparks")
        assert list(draws[BLOCKS].table(sparks, "Sparks").values()) == [3]


def test_edits_add_up_and_end(scene):
    frame, other = scene.frames
    draw = frame.draws[2]
    with scene.edited(jgfx.SetValue("tint", numpy.array([1, 1, 0.4, 1], "f4"), draw)):
        assert (corner(draw), corner(other)) == ([0, 0, 102], [0, 0, 51])
        with scene.edited(jgfx.Skip(draw)):
            assert corner(draw) == corner(frame.draws[1]) != [0, 0, 102]
        assert corner(draw) == [0, 0, 102]
    assert corner(draw) == [0, 0, 51]
    scene.edit(jgfx.ReplaceShader(draw, GREEN))
    assert corner(draw) == [0, 255, 0]
    scene.edit()
    assert corner(draw) == [0, 0, 51]


def test_a_failed_edit_changes_nothing(scene):
    draw = scene.frames[0].draws[2]
    with scene.edited(jgfx.SetValue("tint", 1)):
        with pytest.raises(jgfx.EditError, match="line 3: .*vec9"):
            scene.edit(jgfx.Skip(draw), jgfx.ReplaceShader(draw, GREEN.replace("vec4(", "vec9(")))
        with pytest.raises(jgfx.EditError, match="named tnit"):
            scene.edit(jgfx.SetValue("tnit", 1))
        with pytest.raises(jgfx.UnknownField, match=r'"skip_draws\[0\].lats". Did you mean "last"'):
            scene.query("edits", skip_draws=[{"draw": 2, "lats": 2}])
        assert corner(draw) == [0, 0, 255]


def test_a_misspelt_field_raises(scene):
    draw = scene.frames[0].draws[2]
    with pytest.raises(jgfx.UnknownField, match='no field "textur". Did you mean "texture"'):
        draw.image(textur=5)
    with pytest.raises(jgfx.UnknownField, match='no field "widht". Did you mean "width"'):
        draw.state().framebuffer.attachments[0].widht
    with pytest.raises(KeyError, match='^this answer has no field "zzz". It has: .*frames'):
        scene.info["zzz"]
    with pytest.raises(jgfx.QueryError, match="texture 77 does not exist"):
        draw.texture(77)
    with pytest.raises(jgfx.QueryError, match="whose first is 1 and last is 2"):
        scene.frame(0)
    assert corner(draw) == [0, 0, 51]


def test_a_file_that_cannot_be_opened(tmp_path):
    (tmp_path / "a.jgfx").write_text("only some words")
    with pytest.raises(jgfx.Error, match="a.jgfx is not a"):
        jgfx.open(tmp_path / "a.jgfx")
    with pytest.raises(jgfx.Error, match="cannot run .*No such file"):
        jgfx.open(tmp_path / "a.jgfx", program=tmp_path / "jgfx")


def test_a_crash_names_its_call_and_can_be_skipped(folder):
    with jgfx.open(folder / "tiles", env=environment(**FAULTY)) as tiles:
        with pytest.raises(jgfx.ReplayDied, match="Segmentation fault.* with careful=True"):
            tiles.frames[0].picture()
    with jgfx.open(folder / "tiles", careful=True, env=environment(**FAULTY)) as tiles:
        frame = tiles.frames[0]
        with pytest.raises(jgfx.ReplayDied, match=r"fault\) in call \d+ \(glDr") as died:
            frame.picture()
        assert (died.value.call, died.value.signal) == (frame.draws[3].call, signal.SIGSEGV)
        tiles.edit(jgfx.Skip(died.value.call))
        picture = frame.picture()
        os.kill(tiles.process_id, signal.SIGKILL)
        with pytest.raises(jgfx.ReplayDied, match=r"killed by signal 9 \(Killed\)\."):
            frame.picture()
        assert_same(frame.picture(), picture)
    with pytest.raises(jgfx.Error, match="closed"):
        frame.picture()


def test_a_hang_ends_at_the_timeout(folder):
    with jgfx.open(folder / "tiles", env=environment(FAULT_HANGS=1, **FAULTY)) as tiles:
        process, tiles.timeout = tiles.process_id, 0.5
        with pytest.raises(jgfx.ReplayDied, match="no answer within 0.5 seconds"):
            tiles.frames[0].picture()
        assert not os.path.exists(f"/proc/{process}")


def test_a_notice_is_a_warning(folder):
    (folder / "cut").write_bytes((folder / "scene").read_bytes()[:-1])
    with pytest.warns(jgfx.ReplayWarning) as warned, jgfx.open(folder / "cut") as cut:
        cut.query("info")
    assert [str(one.message) for one in warned] == \
        [f"{notice.message} [{notice.code}]" for notice in cut.info.notices]


@needs_reports
def test_a_report(folder):
    run("jgfx", "report", folder / "scene", "--note", "too dark", "--picture-size", 0, "--output",
        folder / "bug.zip")
    with jgfx.open(folder / "bug.zip", env=environment()) as report:
        assert (report.info.report.note, corner(report.frames[0])) == ("too dark", [0, 0, 51])
