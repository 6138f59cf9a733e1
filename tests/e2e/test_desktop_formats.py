"""Each row of the format table on desktop OpenGL, with contents made before the range."""
import pytest

from tools import ask, capture, run


@pytest.mark.parametrize("profile, some", [
    ("core", {"GL_R3_G3_B2", "GL_RGB12", "GL_RGBA12", "GL_COMPRESSED_RGBA", "GL_STENCIL_INDEX8"}),
    ("compatibility", {"3", "GL_INTENSITY", "GL_LUMINANCE16", "GL_ALPHA8_SNORM",
                       "GL_COMPRESSED_LUMINANCE_LATC1_EXT"})])
def test_every_format_replays_bit_for_bit(profile, some, tmp_path):
    names = run("table_program", "all", profile).stdout.split()
    assert some <= set(names)
    capture(tmp_path / "a.jgfx", f"1-{len(names)}", "table_program", "all", profile)
    replay = ask("replay", tmp_path / "a.jgfx")
    assert replay["notices"] == []
    assert {name: frame["verdict"] for name, frame in zip(names, replay["frames"])} == \
        dict.fromkeys(names, "matches")


@pytest.mark.parametrize("name, profile, kind", [
    ("GL_SRGB8_ALPHA8", "core", "multisample"),
    ("GL_DEPTH_STENCIL", "core", "multisample_renderbuffer"),
    ("GL_RGBA", "compatibility", "multisample_renderbuffer"),
    ("GL_DEPTH_COMPONENT", "compatibility", "multisample_renderbuffer"),
    ("GL_COMPRESSED_RGB8_ETC2", "core", "array"),
    ("GL_COMPRESSED_RGBA_ASTC_5x4_KHR", "compatibility", "array")])
def test_format_samples_the_same(name, profile, kind, tmp_path):
    kinds = capture(tmp_path / "a.jgfx", "1", "table_program", name, profile).stdout.split()
    assert kind in kinds
    replay = ask("replay", tmp_path / "a.jgfx")
    assert replay["notices"] == []
    assert replay["frames"][0]["verdict"] == "matches"
