"""Pictures are read without waiting for the GPU, and the waits that are left are counted.

tests/frames/lagging_gpu.c stands for a GPU that is a frame behind, and tells of each wait itself.
"""
import pytest

from test_painter import replayed
from tools import ROOT, ask, capture, over_driver, run

LAGGING = over_driver("lagging_gpu")
WINDOW = (*LAGGING, "stripes", "target=window")


def stripes(red_columns, blue=0):
    return (32, 24), b"".join(bytes((255, 0, 0) if x in red_columns else (0, 0, blue))
                              for x in range(32)) * 24


def kept(*frames):
    return {frame: ("matches", stripes(range(frame + 1))) for frame in frames}


def stalls_by_frame(path):
    return [frame["stalls"]["total"] for frame in ask("frames", path)["frames"] if frame["stalls"]]


@pytest.mark.parametrize("settings", ["", "habit=again", "api=desktop"])
def test_only_the_ends_of_a_capture_stall(settings, display, tmp_path):
    path = tmp_path / "a.jgfx"
    done = capture(path, "3-9", *WINDOW, settings, DISPLAY=display)
    assert replayed(path) == kept(*range(3, 10)) and "exactly" not in done.stderr
    # The window as the capture finds it, and then the last frame's pictures.
    assert stalls_by_frame(path) == [1, 0, 0, 0, 0, 0, 1]
    info = ask("info", path)
    counts = {"finishes": 0, "reads": 1, "maps": 0, "waits": 1, "total": done.stdout.count("stall")}
    assert info["stalls"] == {**counts, "ranges": [{**counts, "first_frame": 3, "last_frame": 9}]}
    assert not info["notices"] and "Stalls    2," in run("jgfx", "info", path).stdout


def test_window_that_swaps_bring_other_contents_to(display, tmp_path):
    path, trimmed = tmp_path / "a.jgfx", tmp_path / "b.jgfx"
    capture(path, "3-6", *WINDOW, DISPLAY=display, FLIPS=1)
    pictures = {frame: ("matches", stripes([frame], blue=frame)) for frame in range(3, 7)}
    assert replayed(path) == pictures and stalls_by_frame(path) == [1, 0, 0, 1]
    ask("trim", path, "--frames", "5", "--output", trimmed)
    assert replayed(trimmed) == {5: pictures[5]} and not ask("info", trimmed)["notices"]


@pytest.mark.parametrize("habit", ["release", "names"])
def test_program_that_is_in_the_way_notices_nothing(habit, display, tmp_path):
    capture(tmp_path / "a.jgfx", "3-6", *WINDOW, f"habit={habit}", "count=9", DISPLAY=display)
    assert replayed(tmp_path / "a.jgfx") == kept(3, 4, 5, 6)


def test_closing_the_display_loses_no_picture(display, tmp_path):
    capture(tmp_path / "a.jgfx", "3-9", *WINDOW, "count=6", DISPLAY=display)
    assert {frame: result for frame, result in replayed(tmp_path / "a.jgfx").items()
            if frame < 6} == kept(3, 4, 5)


@pytest.mark.parametrize("end, status", [("crash", 134), ("exit", 0)])
def test_sudden_end_loses_only_what_the_gpu_still_had(end, status, display, tmp_path):
    path = tmp_path / "a.jgfx"
    done = capture(path, "3-9", *WINDOW, "count=6", f"end={end}", DISPLAY=display, status=status)
    frames, info = replayed(path), ask("info", path)
    assert [frames[3], frames[4]] == list(kept(3, 4).values())
    assert frames[5][1] == stripes(range(6))
    assert [frame["has_reference"] for frame in info["frames"][:3]] == [True, True, False]
    notice, = info["notices"]
    assert notice["code"] == "contents_lost" and "the window" in notice["message"]
    assert "1 thing could not be captured exactly" in done.stderr


def test_each_segment_stalls_at_its_ends(display, tmp_path):
    run("jgfx-capture", "--last", 10, "--output", "a.jgfx", "--", *WINDOW, "count=31", "end=crash",
        cwd=tmp_path, status=134, DISPLAY=display)
    path = tmp_path / "a.jgfx"
    assert {frame: result for frame, result in replayed(path).items() if frame < 31} == \
        kept(*range(21, 31))
    segment, = ask("info", path)["stalls"]["ranges"]
    assert (segment["first_frame"], segment["last_frame"], segment["total"]) == (21, 30, 2)


def test_context_without_fences_reads_at_once(tmp_path):
    path = tmp_path / "a.jgfx"
    capture(path, "3-4", "stripes", "api=desktop", "version=2", MESA_GL_VERSION_OVERRIDE="2.1")
    assert replayed(path) == kept(3, 4)
    assert ask("frames", path)["frames"][1]["stalls"] == \
        {"finishes": 1, "reads": 1, "maps": 0, "waits": 0, "total": 2}


def test_es_2_program_gets_no_error(tmp_path):
    capture(tmp_path / "a.jgfx", "3-4", "stripes", "version=2", MESA_GLES_VERSION_OVERRIDE="2.0")
    assert ask("info", tmp_path / "a.jgfx")["complete"]


def test_older_capture_has_no_counts():
    assert ask("info", ROOT / "captures/v1-map-coherent.jgfx")["stalls"] is None
