"""What is made of desktop and ES 1 captures: info, doctor, reduce, diff, reports and --last."""
import functools

import pytest
from PIL import Image

from test_install import doctor
from test_report import entry, needs_reports, page_of
from test_rewrite import CHEAP, check_trim, kept, rectangle
from tools import ROOT, ask, capture, notice_codes, run

CORE = ROOT / "captures/v1-core-subroutines.jgfx"
COMPATIBILITY = ROOT / "captures/v1-compatibility-lists.jgfx"
ES1 = ROOT / "captures/v1-es1-fixed-point.jgfx"
GREEN = (0, 255, 0)
# Where each has drawn something.
PLACES = {CORE: (4, 56, 4, 4), COMPATIBILITY: (4, 44, 4, 4)}


@pytest.fixture(scope="module")
def viewer(tmp_path_factory, display):
    folder = tmp_path_factory.mktemp("viewer")

    @functools.lru_cache(maxsize=None)
    def path_of(frames):
        capture(folder / f"{frames}.jgfx", frames, "glx_viewer", 6, DISPLAY=display, **CHEAP)
        return folder / f"{frames}.jgfx"
    return path_of


@pytest.mark.parametrize("path, api, version, profile, text", [
    (CORE, "OpenGL", "4.5", "core", "OpenGL 4.5, core profile"),
    (COMPATIBILITY, "OpenGL", "4.5", "compatibility", "OpenGL 4.5, compatibility profile"),
    (ES1, "OpenGL ES", "1.1", None, "OpenGL ES 1.1"),
    (ROOT / "captures/v1-loader-thread.jgfx", "OpenGL ES", "3.2", None, "OpenGL ES 3.2")])
def test_info_names_the_api(path, api, version, profile, text):
    assert ask("info", path)["apis"] == \
        [{"api": api, "version": version, "profile": profile, "text": text}]
    assert f"\nAPI       {text}\n" in run("jgfx", "info", path).stdout


def test_doctor_names_the_profiles():
    checks = doctor("jgfx", MESA_GL_VERSION_OVERRIDE="2.1", **CHEAP)
    assert [(checks[name]["result"], checks[name]["detail"])
            for name in ("core_profile", "compatibility_profile")] == [
        ("limited", "the driver lacks OpenGL, core profile"),
        ("limited", "OpenGL, compatibility profile, up to version 2.1")]


@pytest.mark.parametrize("version, message", [
    ("2.1", "OpenGL, core profile, version 4.5, is not offered by this driver"),
    ("3.3", "what OpenGL 4.5 adds to 3.3 is not offered by this driver")])
def test_an_older_host_says_what_it_lacks(version, message):
    done = run("jgfx", "replay", CORE, "--check", status=None, MESA_GL_VERSION_OVERRIDE=version,
               MESA_GLSL_VERSION_OVERRIDE="330", MESA_SHADER_CACHE_DISABLE="true")
    assert done.returncode in (1, 2) and message in done.stderr


def test_the_viewer_replays(viewer, tmp_path):
    replay = ask("replay", viewer("3-4"), "--png", tmp_path, **CHEAP)
    assert replay["notices"] == []
    assert [frame["verdict"] for frame in replay["frames"]] == ["matches"] * 2
    # A clear, the picture, a box with its outline, and four letters.
    assert [frame["draws"] for frame in ask("info", viewer("3-4"))["frames"]] == [8, 8]
    with Image.open(tmp_path / "frame-4.png") as picture:
        assert picture.size == (640, 360)
        assert GREEN in {color for _, color in picture.convert("RGB").getcolors(1 << 16)}


@pytest.mark.parametrize("name", [
    "multi_draws_with_draw_id", "list_with_a_failing_call", "arrays_in_client_memory",
    "selection_and_feedback", "two_sided_stencil", "es1_framebuffers_and_stencil"])
def test_trim(name, tmp_path):
    capture(tmp_path / "a.jgfx", "0,4-7", "desktop_scenario", name, **CHEAP)
    check_trim(tmp_path / "a.jgfx", [7], tmp_path)
    assert ask("info", tmp_path / "t.jgfx")["apis"] == ask("info", tmp_path / "a.jgfx")["apis"]


@pytest.mark.parametrize("path", [CORE, COMPATIBILITY], ids=lambda path: path.stem)
def test_reduce_keeps_the_kind_of_context(path, tmp_path):
    output, place = tmp_path / "r.jgfx", PLACES[path]
    answer = ask("reduce", path, "--frame", 5, "--pixels", ",".join(map(str, place)),
                 "--output", output, **CHEAP)
    assert answer["verified"] and answer["after"]["calls"] < answer["before"]["calls"]
    assert [draw for _, draw in kept(answer) if draw]
    assert rectangle(output, 5, *place) == rectangle(path, 5, *place)
    assert ask("info", output)["apis"] == ask("info", path)["apis"]


def inputs_of(pair):
    return {(each["kind"], each["name"]): each for each in pair["inputs"]}


def test_diff_names_a_texture_and_the_vertices_of_a_block(viewer):
    def inputs(draw):
        return inputs_of(ask("diff", viewer("3"), viewer("4"), "--draw", draw, "--rounds", 0,
                             status=1, **CHEAP)["pair"])
    assert "texture" in {kind for kind, _ in inputs(1)}
    moved = inputs(2)["vertices", "gl_Vertex"]
    assert moved["first_element"] == 0 and 0 < moved["b"][0] - moved["a"][0] < 4
    assert ("vertices", "gl_MultiTexCoord0") not in inputs(2)


@pytest.mark.parametrize("other, status", [(CORE, 0), (ES1, 1)])
def test_diff_across_kinds_of_context(other, status):
    answer = ask("diff", CORE, other, "--rounds", 0, status=status, **CHEAP)
    assert bool(answer["first_difference"]) == bool(status) and notice_codes(answer) == set()


@needs_reports
def test_report_and_its_page(chromium, viewer, tmp_path):
    path = tmp_path / "r.zip"
    answer = ask("report", viewer("3"), "--draw", 2, "--output", path, **CHEAP)
    assert (answer["problems"], answer["draws"], answer["replayed_draws"]) == ([], 8, 8)
    assert b"compatibility profile |" in entry(path, "summary.md")
    chromium.open(page_of(path))
    assert "compatibility profile" in chromium.text("#tab")
    for key, draw, has_outline in ("ArrowDown", 3, True), ("ArrowUp", 2, False):
        chromium.press(key)
        assert chromium.text("#place") == f"Frame 3, draw {draw}"
        colors = {color for _, color in chromium.canvas("#picture").getcolors(1 << 16)}
        assert (GREEN in colors) == has_outline
    assert "glBeginEnd(GL_QUADS" in chromium.text("body") and chromium.complaints() == []


@pytest.mark.parametrize("name", [
    "lists_nested_redefined_and_deleted", "list_open_across_swaps", "attributes_left_pushed",
    "matrices_left_pushed", "subroutines_chosen_once", "es1_fixed_point"])
def test_the_last_frames(name, tmp_path):
    """What is open or kept lasts over the frames at which the recorder saves everything afresh."""
    run("jgfx-capture", "--last", 3, "--output", tmp_path / "a.jgfx", "--", "desktop_scenario",
        name, status=3, SCENARIO_EXIT=3, **CHEAP)
    replay = ask("replay", tmp_path / "a.jgfx", **CHEAP)
    verdicts = {frame["frame"]: frame["verdict"] for frame in replay["frames"]}
    assert replay["notices"] == [] and [verdicts[frame] for frame in (7, 8, 9)] == ["matches"] * 3
