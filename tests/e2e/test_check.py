"""jgfx replay --check: tolerance, difference images, and the first draw that differs."""
import struct

import pytest
from PIL import Image

from test_measure import OVER_DRIVER
from tools import Server, ask, capture, pixels, run

SOFTPIPE = {"GALLIUM_DRIVER": "softpipe", "LIBGL_ALWAYS_SOFTWARE": 1,
            "MESA_GLES_VERSION_OVERRIDE": "3.2"}
MEASURES = ("--reference-draws", "--gpu-times", "--stacks")


def record(path, *options, extra="", **variables):
    capture(path, "1", *OVER_DRIVER, "measured", extra, options=options, **variables)
    return path


def check(path, *options, status, **variables):
    return ask("replay", path, "--check", *options, status=status, **variables)["frames"][0]


def color_at(path, x, y):
    with Image.open(path) as image:
        return image.convert("RGB").getpixel((x, y))


def test_tolerance_passes_small_differences_and_still_counts_them(tmp_path):
    path = record(tmp_path / "a.jgfx", PLANTED_RED=3)
    for tolerance, verdict, over in [(0, "differs", 1024), (2, "differs", 1024),
                                     (3, "within_tolerance", 0)]:
        frame = check(path, "--tolerance", tolerance, status=1 if over else 0)
        assert (frame["verdict"], frame["pixels_over_tolerance"]) == (verdict, over)
        assert (frame["differing_pixels"], frame["largest_difference"]) == (1024, 3)
    text = run("jgfx", "replay", path, "--check", "--tolerance", 3).stdout
    assert "not exact" in text and "1024 of 4096 pixels" in text and "up to 3 of 255" in text
    assert "0 to 255" in run("jgfx", "replay", path, "--tolerance", 256, status=2).stderr
    assert check(record(tmp_path / "b.jgfx"), "--tolerance", 3, status=0)["verdict"] == "matches"


def test_reads_have_no_measure_under_a_tolerance(tmp_path):
    path = record(tmp_path / "a.jgfx", extra="read", PLANTED_RED=1)
    done = run("jgfx", "replay", path, "--check", "--tolerance", 1)
    assert "1 of 1 glReadPixels results differ, by an unknown amount" in done.stdout


def test_difference_image_marks_where_and_how_much(tmp_path):
    path = record(tmp_path / "a.jgfx", PLANTED_RED=3)
    frame = check(path, "--difference", tmp_path / "new/folder", status=1)
    assert frame["difference_png"] == str(tmp_path / "new/folder/frame-1-difference.png")
    assert color_at(frame["difference_png"], 0, 0) == (255, 204, 0)
    assert color_at(frame["difference_png"], 63, 0) == (32, 32, 32)
    assert len(set(color_at(frame["difference_png"], 0, 63))) == 1
    with Server(path) as server:
        reply, payload = server.ask("picture", difference=True, tolerance=3)
    assert reply["result"]["verdict"] == "within_tolerance"
    assert payload[:4] == bytes([0, 96, 255, 255]) and len(payload) == 64 * 64 * 4


def test_first_differing_draw_is_named(tmp_path):
    path = record(tmp_path / "a.jgfx", "--reference-draws", PLANTED_RED=3)
    frame = check(path, "--difference", tmp_path, status=1)
    first = frame["first_differing_draw"]
    assert (first["draw"], first["attachment"], first["differing_pixels"]) == (3, "color0", 2048)
    assert (frame["draws"], frame["draws_over_tolerance"], frame["unread_draws"]) == (11, 3, 0)
    assert [entry["draw"] for entry in frame["draw_differences"]] == [3, 9, 10]
    assert color_at(first["difference_png"], 0, 63) == (255, 204, 0)
    assert "the first draw to differ is draw 3: glDrawArrays" in run("jgfx", "replay", path).stdout
    frame = check(path, "--tolerance", 3, status=0)
    assert (frame["first_differing_draw"], frame["differing_draws"]) == (None, 3)


def test_difference_that_never_reaches_the_picture_is_found(tmp_path):
    path = record(tmp_path / "a.jgfx", "--reference-draws", PLANTED_ALPHA=20)
    frame = check(path, status=1)
    first = frame["first_differing_draw"]
    assert frame["verdict"] == "matches"
    # 4.627 against 4 is 34.6 255ths of the larger.
    assert (first["draw"], first["attachment"], first["largest_difference"]) == (3, "color1", 35)


def test_device_images_are_served(tmp_path):
    path = record(tmp_path / "a.jgfx", "--reference-draws", PLANTED_RED=3)
    with Server(path) as server:
        def texel(layout, **fields):
            return struct.unpack_from(layout, server.ask("image", device=True, **fields)[1])

        assert texel("4B", draw=3) == (103, 51, 102, 255)
        assert server.ask("image", draw=3)[1][0] == 100
        assert texel("f", draw=3, attachment="color1") == (4,)
        assert texel("I", draw=3, attachment="color2") == (70000,)
        assert texel("f", draw=5) == pytest.approx((0.75,))
        assert texel("4B", draw=7) == (200, 51, 102, 255)
        for fields, problem in [({}, "name the draw"), ({"draw": 11}, "no draw 11"),
                                ({"draw": 3, "attachment": "depth"}, "no depth image")]:
            assert problem in server.ask("image", device=True, **fields)[0]["error"]
    run("jgfx", "texture", path, "--draw", 3, "--device", "--output", tmp_path / "device.png")
    assert color_at(tmp_path / "device.png", 0, 0) == (103, 51, 102)
    plain = record(tmp_path / "b.jgfx")
    assert "--reference-draws" in run("jgfx", "texture", plain, "--draw", 3, "--device",
                                      status=2).stderr


def test_softpipe_and_llvmpipe_part_at_the_first_filtered_draw(tmp_path):
    path = tmp_path / "a.jgfx"
    capture(path, "1", "measured", "filter", options=["--reference-draws"], **SOFTPIPE)
    assert check(path, status=0, **SOFTPIPE)["differing_draws"] == 0
    first = check(path, status=1)["first_differing_draw"]
    assert first["draw"] == 11
    check(path, "--tolerance", first["largest_difference"], status=0)


@pytest.mark.parametrize("name", run("scenario", "--list").stdout.split()[::8])
def test_measuring_changes_nothing(name, tmp_path):
    for part in ("alone", "captured"):
        (tmp_path / part).mkdir()
    alone = run("scenario", name, SCENARIO_DUMP=tmp_path / "alone")
    captured = capture(tmp_path / "a.jgfx", "5-7", "scenario", name, options=MEASURES,
                       SCENARIO_DUMP=tmp_path / "captured")
    assert captured.stdout == alone.stdout
    for frame in range(10):
        assert pixels(tmp_path / f"captured/{frame}.ppm") == pixels(tmp_path / f"alone/{frame}.ppm")
    replay = ask("replay", tmp_path / "a.jgfx", "--check")
    assert replay["notices"] == []
    assert all(frame["draws"] and not frame["unread_draws"] for frame in replay["frames"])
