"""The planes of a video as one colour picture, and the flip."""
import re

import pytest
from PIL import Image

from tools import BIN, Server, ask, capture, run
from window import Window, middle, needs_inspector

# The quarters of tests/inspector/video_planes.c, by the equations of BT.601, BT.709 and JFIF.
BT601 = [(254, 0, 0), (0, 255, 1), (0, 0, 255), (226, 184, 134)]
BT709 = [(255, 24, 0), (0, 216, 0), (0, 15, 255), (230, 185, 132)]
FULL = [(238, 14, 14), (13, 238, 14), (16, 15, 239), (211, 174, 130)]
SWAPPED = [(15, 63, 255), (32, 247, 0), (208, 0, 0), (146, 205, 235)]


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    path = tmp_path_factory.mktemp("video") / "video.jgfx"
    capture(path, "0", "video_planes")
    return path


@pytest.fixture(scope="module")
def names(video):
    return {texture["label"]: texture["name"] for texture in ask("texture", video)["textures"]}


@pytest.fixture(scope="module")
def server(video):
    with Server(video) as opened:
        yield opened


def expected(colors, width=16, height=12):
    """Top row first, so the start of memory is at the bottom."""
    return [colors[(y >= 6) * 2 + (x >= 8)] for y in reversed(range(height)) for x in range(width)]


def join(server, names, **fields):
    return server.ask("image", **{"yuv": "auto", **{
        field: names.get(value, value) for field, value in fields.items()}})


@pytest.mark.parametrize("fields, layout, planes, colors", [
    (dict(draw=1), "nv12", "nv12 y,nv12 uv", BT601),
    (dict(draw=5, texture="turns uv", matrix="BT.709"), "nv12", "turns y,turns uv", BT709),
    (dict(texture="nv12 y", full_range=True), "nv12", "nv12 y,nv12 uv", FULL),
    ({}, "nv12", "nv12 y,nv12 uv", BT601),
    (dict(draw=2), "nv12", "nv21 y,nv21 vu", SWAPPED),
    (dict(draw=2, yuv="NV21"), "nv21", "nv21 y,nv21 vu", BT601),
    (dict(draw=3), "i420", "i420 y,i420 u,i420 v", BT601),
    (dict(draw=3, yuv="yv12"), "yv12", "i420 y,i420 u,i420 v", SWAPPED),
    (dict(draw=5, texture="yv12 u"), "yv12", "yv12 y,yv12 v,yv12 u", BT601),
    (dict(draw=5), "nv12", "turns y,turns uv", BT601),
    (dict(draw=6, texture="second uv"), "nv12", "second y,second uv", BT601),
    (dict(draw=6, texture="grey y"), "nv12", "grey y,grey uv", [(130, 130, 130)] * 4),
    (dict(texture="nv12 y", plane1="yv12 u", plane2="i420 v"), "i420", "nv12 y,yv12 u,i420 v",
     BT601),
    (dict(texture="whole nv12", plane1="whole nv12"), "nv12", "whole nv12,whole nv12", BT601),
    (dict(texture="whole i420", plane1="whole i420", yuv="i420"), "i420",
     "whole i420,whole i420,whole i420", BT601),
])
def test_planes_are_found_and_joined(server, names, fields, layout, planes, colors):
    reply, payload = join(server, names, **fields)
    answer = reply["result"]
    size = (15, 11) if planes.startswith("i420") else (16, 12)
    assert (answer["yuv"]["layout"], answer["width"], answer["height"]) == (layout, *size)
    assert ",".join(plane["label"] for plane in answer["yuv"]["planes"]) == planes
    assert payload == b"".join(bytes([*color, 255]) for color in expected(colors, *size))


@pytest.mark.parametrize("fields, words", [
    (dict(draw=0), "is a Y plane"),
    (dict(draw=7), "or this one if it holds all planes"),
    (dict(draw=1, texture="logo"), "is no plane of a video"),
    (dict(draw=2, yuv="i420"), "its colour plane in i420"),
    (dict(texture="nv12 y", plane1="whole nv12"), "only one colour plane"),
    (dict(texture="nv12 y", plane1="i420 u", yuv="nv12"), "plane 1 is 8x6 with one channel"),
    (dict(texture="i420 y", plane1="i420 y"), "this one is 15x11"),
    (dict(draw=1, yuv="yuy2"), "Choose auto, nv12"),
    (dict(draw=1, matrix="srgb"), "Choose bt601"),
    (dict(draw=1, attachment="depth"), "no other kind of image"),
])
def test_what_is_no_video_is_refused(server, names, fields, words):
    assert words in join(server, names, **fields)[0]["error"]


def test_a_camera_s_planes_on_external_textures(tmp_path):
    capture(tmp_path / "a.jgfx", "1", "tegra-gl", "stream_planes", 2,
            LD_LIBRARY_PATH=BIN.parent / "tegra")
    answer = ask("texture", tmp_path / "a.jgfx", "--yuv", "auto", cwd=tmp_path)
    assert [(plane["origin"], plane["width"]) for plane in answer["yuv"]["planes"]] == \
        [("stream", 30), ("stream", 15)]
    with Server(tmp_path / "a.jgfx") as server:
        luma, chroma = (server.ask("image", texture=plane["name"])[1]
                        for plane in answer["yuv"]["planes"])
        joined = server.ask("image", yuv="auto", full_range=True)[1]
    places = [(30 * y + x, 15 * (y // 2) + x // 2) for y in range(22) for x in range(30)]
    wanted = Image.frombytes("YCbCr", (30, 22), bytes(
        value for at, half in places for value in (luma[4 * at], *chroma[4 * half:4 * half + 2])))
    assert list(joined) == pytest.approx(list(wanted.convert("RGBA").tobytes()), abs=1)


def test_the_command_writes_it_upright(video, names, tmp_path):
    said = run("jgfx", "texture", video, "--draw", 1, "--matrix", 709, "--flip",
               cwd=tmp_path).stdout
    y, uv = names["nv12 y"], names["nv12 uv"]
    assert said == (f"Wrote texture-{y}.png: 16x12 nv12, bt709, limited range, "
                    f"from textures {y}, {uv}\n")
    with Image.open(tmp_path / f"texture-{y}.png") as image:
        assert list(image.convert("RGB").getdata()) == expected(BT709[2:] + BT709[:2])


@needs_inspector
def test_the_window_joins_flips_and_saves(display, video, names, tmp_path):
    with Window(display, video, "--draw", 1) as window:
        window.find_pixel(0, 0, 16, 12)
        window.press("y")
        window.find("Auto: NV12", "Picture")
        red, blue = window.expect(BT601[0]), window.expect(BT601[2])
        assert red[1] == blue[3]
        window.click(window.find_pixel(2, 9, 16, 12))
        window.press("shift+f")
        window.find("flipped", "Picture")
        assert window.expect(BT601[0])[1] == blue[1]
        mark = window.expect((0xf2, 0xc0, 0x69), at_least=20, within=blue)
        assert middle(mark) == pytest.approx(middle(window.find_pixel(2, 2, 16, 12)), abs=2)
        window.expect_copy(window.find_pixel(2, 2, 16, 12), "2, 9: R 254  G 0  B 0")
        window.find("GL's row 2", "Picture")

        window.click_text("BT.601", "Picture")
        window.click_text("BT.709", "Picture")
        window.expect(BT709[3])
        for name in "shown.png", "shown.raw":
            window.press("ctrl+s")
            window.enter(str(tmp_path / name))
            window.find(re.compile(f"Wrote .*{name}"), "status")
        with Image.open(tmp_path / "shown.png") as image:
            assert list(image.convert("RGB").getdata()) == expected(BT709[2:] + BT709[:2])
            assert image.tobytes() == (tmp_path / "shown.raw").read_bytes()

        window.click_text(f"Plane 1: {names['nv12 uv']}", "Picture")
        window.click_text(re.compile(".*“mask”"), "Picture")
        window.find(re.compile("Only one colour plane"), "Picture")


@needs_inspector
def test_an_overlay_follows_the_flip_and_textures_keep_their_own(display, tmp_path):
    capture(tmp_path / "a.jgfx", "0", "colored_draws", 1)
    with Window(display, tmp_path / "a.jgfx") as window:
        painted, cleared = window.expect((5, 100, 200)), window.expect((0, 0, 255))
        window.press("o")
        window.expect_none((5, 100, 200))
        covered = window.grab().getpixel(middle(painted))
        window.press("shift+f")
        window.expect(covered, within=cleared)
        assert window.grab().getpixel(middle(painted)) != covered
        window.click(window.expect((250, 120, 10), at_least=1000))
        window.expect((250, 120, 10))
        assert not window.find_all("flipped", "Picture")
