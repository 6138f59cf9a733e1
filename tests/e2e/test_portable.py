"""Captures replay on drivers unlike the device's, or say which draws do not."""
import functools
import os
import sys

import pytest
from PIL import Image, ImageChops

from board import write_script
from tools import BIN, ROOT, Server, ask, capture, notice_codes, run

sys.path.insert(0, str(ROOT / "scripts"))
import drivers  # noqa: E402

STAND_IN = {"LD_LIBRARY_PATH": BIN.parent / "tegra"}
STRICT = {"LD_PRELOAD": BIN.parent / "lib/libstrict_alignment.so", "ASAN_OPTIONS":
          "verify_asan_link_order=0:detect_leaks=0"}
SOFTPIPE = drivers.RECIPES["softpipe"][1]
MAGENTA, BACKGROUND = (255, 0, 255), (26, 26, 51)
is_available = functools.lru_cache()(drivers.is_available)


def require(driver):
    """Mesa's drivers come with scripts/packages, so only ANGLE may be missing."""
    if driver == "angle" and not os.environ.get("JGFX_ANGLE"):
        pytest.skip("JGFX_ANGLE is not set; see scripts/drivers.py")
    assert is_available(driver), f"{driver} does not work here; see scripts/drivers.py"


def hiding(*extensions, version="3.2"):
    return {"MESA_EXTENSION_OVERRIDE": " ".join(f"-GL_{name}" for name in extensions),
            "MESA_GLES_VERSION_OVERRIDE": version, "MESA_SHADER_CACHE_DISABLE": "true"}


NO_FORMATS = hiding("KHR_texture_compression_astc_ldr", "ARB_texture_compression_bptc")


def record(folder, name, frames="5-7", **arguments):
    capture(folder / "a.jgfx", frames, "scenario", name, **arguments)
    return folder / "a.jgfx"


def replay_exactly(path, **variables):
    answer = ask("replay", path, "--check", **variables)
    assert {frame["verdict"] for frame in answer["frames"]} == {"matches"}
    return answer


def affected(answer):
    """Each notice's code and draws, by its message."""
    return {notice["message"]: (notice["code"], [(d["frame"], d["draw"]) for d in notice["draws"]])
            for notice in answer["notices"]}


def color_at(path, x, y):
    with Image.open(path) as image:
        return image.convert("RGB").getpixel((x, image.height - 1 - y))


def largest_difference(path, frame, folder, box):
    """Between the frame's picture in the folder, and its replay with every format."""
    ask("replay", path, "--png", path.parent)
    with Image.open(path.parent / f"frame-{frame}.png") as native, \
            Image.open(folder / f"frame-{frame}.png") as other:
        return max(high for _, high in ImageChops.difference(native, other).crop(box).getextrema())


@pytest.mark.parametrize("other", ["softpipe", "zink", "angle"])
@pytest.mark.parametrize("name", ["tight_offsets", "shared_uniform_block", "shared_storage_block",
                                  "most_samples", "border_color", "deleted_buffers",
                                  "readback_keeps_parameters"])
def test_both_ways_between_llvmpipe_and(other, name, tmp_path):
    require(other)
    pair = ["llvmpipe", other]
    verdicts = drivers.compare(drivers.scenario(name), pair, pair, tmp_path)
    assert len(verdicts) == 4
    assert {verdict for verdict, _ in verdicts.values()} <= {"identical", "close"}, verdicts


def test_stricter_alignment_keeps_the_programs_view(tmp_path):
    path = record(tmp_path, "tight_offsets")
    assert replay_exactly(path, **STRICT)["notices"] == []
    state = ask("state", path, "--draw", "2", **STRICT)
    assert [(b["index"], b["offset"], b["size"]) for b in state["buffers"]] == \
        [(2, 16, 16), (0, 16, 16), (1, 16, 16)]
    assert state["programs"][0]["blocks"][0]["members"][0]["values"] == [120, 60, 0, 0]


def test_members_of_a_shared_block_are_read_as_the_device_laid_them_out(tmp_path):
    path = record(tmp_path, "shared_uniform_block", **SOFTPIPE)
    block = ask("state", path, "--draw", "1")["programs"][0]["blocks"][0]
    values = {member["name"]: member["values"] for member in block["members"]}
    assert values["Look.steps[2]"] == [5 / 8]
    assert values["Look.turn"] == [0, 0, 0, 0, 0, 0.75]
    assert values["Look.lights[1].spot"] == [0, 0.25]


def test_fewer_samples_are_noted_and_the_programs_are_shown(tmp_path):
    capture(tmp_path / "a.jgfx", "5-6", "tegra-gl", "eight_samples", **STAND_IN)
    answer = replay_exactly(tmp_path / "a.jgfx")
    (message, found), = affected(answer).items()
    assert "has 4 of its 8 samples" in message
    assert found == ("fewer_samples", [(frame, draw) for frame in (5, 6) for draw in (0, 1, 2)])
    state = ask("state", tmp_path / "a.jgfx", "--draw", "1")
    assert [target["samples"] for target in state["framebuffer"]["attachments"]] == [8]


@pytest.mark.parametrize("frames", ["0-1", "5-7"])
@pytest.mark.parametrize("host", [{}, STAND_IN, drivers.RECIPES["zink"][1]],
                         ids=["emulated", "native", "zink"])
@pytest.mark.parametrize("program", ["tegra-gl", "scenario"])
def test_multisampled_render_to_texture(program, host, frames, tmp_path):
    capture(tmp_path / "a.jgfx", frames, program, "render_to_texture", **STAND_IN)
    assert replay_exactly(tmp_path / "a.jgfx", **host)["notices"] == []


def test_looking_into_an_emulated_pass_changes_nothing(tmp_path):
    with Server(record(tmp_path, "render_to_texture", "5", **STAND_IN)) as server:
        for draw in (1, 2):
            server.ask("image", draw=draw)
        reply, image = server.ask("image", draw=3)
        assert (reply["result"]["object"], reply["result"]["samples"]) == ("texture", 0)
        # One sample of four is red, and the others green.
        at = ((63 - 10) * 64 + 32) * 4
        assert list(image[at:at + 3]) == pytest.approx([104, 160, 72], abs=1)
        assert server.ask("check")[0]["result"]["frames"][0]["verdict"] == "matches"


@pytest.mark.parametrize("frames", ["0-1", "5-7"])
def test_portable_capture_shows_the_devices_decoded_pixels(frames, tmp_path):
    path = record(tmp_path, "compressed_updates", frames, options=["--portable"])
    assert replay_exactly(path)["notices"] == []
    assert notice_codes(replay_exactly(path, **NO_FORMATS)) == {"decoded_format"}
    texture, = ask("state", path, "--draw", "1", **NO_FORMATS)["textures"]
    assert (texture["format"], texture["levels"]) == ("GL_COMPRESSED_RGBA_ASTC_4x4", 2)


@pytest.mark.parametrize("frames", ["0", "5"])
def test_astc_is_decoded_and_another_missing_format_asks_for_a_portable_capture(frames, tmp_path):
    path, frame = record(tmp_path, "compressed_updates", frames), int(frames)
    answer = ask("replay", path, "--png", tmp_path / "lacking", **NO_FORMATS)
    assert all(("--portable" in message) == (code == "missing_format")
               for message, (code, _) in affected(answer).items())
    assert sorted(affected(answer).values()) == [
        ("emulated", [(frame, 1), (frame, 2)]), ("emulated", [(frame, 3)]),
        ("missing_format", [(frame, 4)])]
    assert color_at(tmp_path / f"lacking/frame-{frame}.png", 56, 8) == MAGENTA
    assert largest_difference(path, frame, tmp_path / "lacking", (0, 48, 48, 64)) <= 1


def test_astc_blocks_of_every_size_decode_as_on_a_driver(tmp_path):
    path = record(tmp_path, "astc_sizes", "5")
    assert notice_codes(ask("replay", path, "--png", tmp_path / "lacking", **NO_FORMATS)) == \
        {"emulated"}
    assert largest_difference(path, 5, tmp_path / "lacking", (0, 0, 64, 64)) <= 1
    with Image.open(tmp_path / "lacking/frame-5.png") as image:
        assert len(set(image.getdata())) > 1000


def test_hdr_astc_is_not_magenta_in_silence(tmp_path):
    path = record(tmp_path, "astc_hdr", "5",
                  MESA_EXTENSION_OVERRIDE="+GL_KHR_texture_compression_astc_hdr")
    assert sorted(affected(ask("replay", path)).values()) == [
        ("emulated", [(5, 1)]), ("missing_format", [(5, 2)])]


def test_etc1_replays_as_etc2(tmp_path):
    path = record(tmp_path, "compressed_updates")
    assert replay_exactly(path, **hiding("OES_compressed_ETC1_RGB8_texture"))["notices"] == []


def test_program_that_does_not_link_is_named_with_its_draws(tmp_path):
    path = record(tmp_path, "optional_features", "5-6,8")
    host = hiding("ARB_texture_query_lod")
    answer = ask("replay", path, "--png", tmp_path, **host)
    assert list(affected(answer).values()) == \
        [("link_failed", [(frame, draw) for frame in (5, 6, 8) for draw in (2, 3)])]
    assert color_at(tmp_path / "frame-5.png", 24, 8) == pytest.approx(BACKGROUND, abs=1)
    assert color_at(tmp_path / "frame-5.png", 40, 8) == (0x40, 0xc0, 0x50)
    assert "It affects frame 5, draws 2-3; frame 6, draws 2-3; frame 8, draws 2-3.\n" in \
        run("jgfx", "replay", path, **host).stderr


def test_draws_count_once_in_any_order_and_the_list_is_bounded(tmp_path, monkeypatch):
    path = record(tmp_path, "optional_features", "1-40,50-99", SCENARIO_FRAMES=100)
    for name, value in hiding("ARB_texture_query_lod").items():
        monkeypatch.setenv(name, value)
    with Server(path) as server:
        for frame in (99, 20, 40, 60):
            notice, = server.ask("state", frame=frame)[0]["result"]["notices"]
    assert notice["draw_count"] == 180
    assert notice["draws"] == \
        [{"frame": frame, "draw": draw} for frame in [*range(1, 41), *range(50, 60)]
         for draw in (2, 3)]


def test_call_that_the_driver_lacks_is_named(tmp_path):
    answer = ask("replay", record(tmp_path, "optional_features", "5"),
                 **hiding("ARB_base_instance"))
    assert affected(answer) == {"glDrawArraysInstancedBaseInstanceEXT is not offered by this "
                                "driver, so replay leaves it out": ("missing_call", [(5, 3)])}


def test_core_call_replays_under_its_extensions_name(tmp_path):
    path = record(tmp_path, "tight_offsets")
    assert replay_exactly(path, **hiding(version="3.1"))["notices"] == []


@pytest.mark.parametrize("name", ["tight_offsets", "most_samples", "shared_storage_block"])
def test_es_3_0_driver_says_what_it_cannot_do(name, tmp_path):
    path, host = record(tmp_path, name, "5"), hiding(version="3.0")
    answer = ask("replay", path, **host)
    assert any((5, 1) in draws for _, draws in affected(answer).values())
    assert ask("state", path, "--draw", "1", **host)["notices"]


@pytest.mark.parametrize("fault", ["kill -SEGV $$", "exit 2"])
def test_a_jgfx_that_fails_is_not_taken_for_a_missing_driver(fault, tmp_path):
    write_script(tmp_path / "bin/jgfx", fault)
    (tmp_path / "bin/renderer_name").symlink_to(BIN / "renderer_name")
    done = run(sys.executable, ROOT / "scripts/drivers.py", status=1, JGFX_BUILD=tmp_path)
    assert "llvmpipe works, but jgfx replay ends with status" in done.stderr


def test_capture_notices_gain_their_draws(tmp_path):
    require("angle")
    path = record(tmp_path, "incomplete_cube_map", "5", **drivers.RECIPES["angle"][1])
    assert list(affected(ask("replay", path)).values()) == [("contents_lost", [(5, 1)])]
