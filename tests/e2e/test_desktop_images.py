"""The commands show and keep desktop OpenGL's own kinds of texture and framebuffer."""
import struct

import pytest

from test_seeking import seek_about
from tools import Server, ask, capture, run


@pytest.fixture
def scenario(tmp_path):
    def make(name):
        capture(tmp_path / "a.jgfx", "5-6", "desktop_scenario", name)
        return tmp_path / "a.jgfx"
    return make


def shapes(path):
    return {(item["name"] != 0, item["target"], item["format"], item["width"], item["height"],
             item["layers"]) for item in ask("texture", path)["textures"]}


def assert_trims(path):
    run("jgfx", "trim", path, "--frames", "6", "--output", path.with_name("b.jgfx"))
    assert [f["verdict"] for f in ask("replay", path.with_name("b.jgfx"))["frames"]] == ["matches"]


def test_a_layer_of_a_1d_array_is_a_row(scenario, tmp_path):
    path = scenario("one_dimension_and_rectangles")
    assert {(True, "GL_TEXTURE_1D", "GL_RGB10", 16, 1, 1),
            (True, "GL_TEXTURE_1D_ARRAY", "GL_RGBA8", 16, 1, 10),
            (True, "GL_TEXTURE_RECTANGLE", "GL_RGBA", 15, 11, 1)} <= shapes(path)
    ask("texture", path, "--frame", 5, "--id", 2, "--layer", 6, "--raw", "--output", tmp_path / "r")
    assert list(struct.iter_unpack("4B", (tmp_path / "r").read_bytes()))[10:13] == \
        [(0, 255, 0, 255), (0, 128, 0, 255), (0, 255, 0, 255)]
    assert_trims(path)


def test_each_target_has_a_texture_0(scenario, tmp_path):
    path = scenario("legacy_textures")
    assert {(False, "GL_TEXTURE_2D", "3", 16, 16, 1),
            (False, "GL_TEXTURE_3D", "GL_INTENSITY", 4, 4, 4),
            (False, "GL_TEXTURE_1D", "GL_LUMINANCE6_ALPHA2", 32, 1, 1)} <= shapes(path)
    for options, width in ([], 16), (["--target", "1d"], 32), (["--target", "GL_TEXTURE_3D"], 4):
        assert ask("texture", path, "--id", 0, *options, "--output", tmp_path / "t.png")["width"] \
            == width
    assert "no texture target" in run("jgfx", "texture", path, "--id", 0, "--target", "4D",
                                      status=2).stderr
    assert_trims(path)


def test_a_draw_buffer_names_any_attachment(scenario):
    path = scenario("framebuffer_object_extension")
    first = ask("state", path, "--frame", 5, "--draw", 2)["framebuffer"]["attachments"][0]
    assert (first["attachment"], first["format"]) == ("color1", "GL_RGB")
    assert_trims(path)


def test_own_shaders_need_no_es_compatibility(tmp_path):
    capture(tmp_path / "a.jgfx", "5", "desktop_scenario", "mutable_samples_and_proxies")
    replay = ask("replay", tmp_path / "a.jgfx", MESA_GL_VERSION_OVERRIDE="4.5",
                 MESA_GLSL_VERSION_OVERRIDE="450", MESA_EXTENSION_OVERRIDE=" ".join(
                     f"-GL_ARB_ES3_{minor}_compatibility" for minor in (1, 2)))
    assert (replay["notices"], replay["frames"][0]["verdict"]) == ([], "matches")


def test_seeking_back_keeps_a_windows_samples_with_no_fresh_start(scenario):
    seeks = seek_about(scenario("window_samples_kept"), seed=1, places=6, seeks=12)
    assert not any(seek["resets"] for seek in seeks[1:])


def test_seeking_back_takes_away_what_texture_0_was_given(scenario):
    with Server(scenario("default_texture_given_late")) as server:
        widths = [[texture["width"] for texture in
                   server.ask("resources", frame=frame)[0]["result"]["textures"]]
                  for frame in (5, 6, 5)]
    assert widths == [[], [8], []]
