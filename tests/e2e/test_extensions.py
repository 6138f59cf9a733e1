"""NVIDIA's extensions, captured on the stand-in. They replay there, and where they can on Mesa."""
import json
import shutil

import pytest

from tools import BIN, ask, capture, notice_codes, pixels, run

STAND_IN = {"LD_LIBRARY_PATH": BIN.parent / "tegra", "TEGRA_EXTENSIONS": 1}
NAMES = run("tegra-extensions", "--list-portable").stdout.split()
MISSING_ON_MESA = {"window_rectangles": "glWindowRectanglesEXT", "polygon_mode": "glPolygonModeNV",
                   "multiview": "glFramebufferTextureMultiviewOVR"}
FRAMES = [4, 5, 6, 7]


@pytest.fixture(scope="module")
def captured(tmp_path_factory):
    """Gives a program's capture, which lies beside the pictures that it draws without jgfx."""
    root = tmp_path_factory.mktemp("extensions")

    def path_of(name):
        folder = root / name
        if not folder.exists():
            folder.mkdir()
            run("tegra-extensions", name, 8, folder, **STAND_IN)
            capture(folder / "a.jgfx", "4-7", "tegra-extensions", name, 8, **STAND_IN)
        return folder / "a.jgfx"
    return path_of


def check_replay(path, frames, folder, **variables):
    replay = ask("replay", path, "--check", "--png", folder, **variables)
    assert (replay["notices"], [frame["frame"] for frame in replay["frames"]]) == ([], frames)
    for frame in replay["frames"]:
        assert pixels(frame["png"]) == pixels(path.parent / f"{frame['frame']}.ppm"), frame


@pytest.mark.parametrize("name", NAMES)
def test_replays_whole_and_trimmed(name, captured, tmp_path):
    path = captured(name)
    assert len({pixels(path.parent / f"{frame}.ppm") for frame in FRAMES}) == len(FRAMES)
    check_replay(path, FRAMES, tmp_path, **STAND_IN)
    ask("trim", path, "--frames", 7, "--output", path.parent / "t.jgfx", **STAND_IN)
    check_replay(path.parent / "t.jgfx", [7], tmp_path, **STAND_IN)


@pytest.mark.parametrize("name", NAMES)
def test_on_mesa_it_is_exact_or_says_what_is_missing(name, captured, tmp_path):
    if name not in MISSING_ON_MESA:
        check_replay(captured(name), FRAMES, tmp_path)
        return
    assert any(notice["code"] == "missing_call" and MISSING_ON_MESA[name] in notice["message"]
               for notice in ask("replay", captured(name))["notices"])


@pytest.mark.parametrize("name", NAMES)
def test_seeking(name, captured):
    assert len(json.loads(run("seek_check", captured(name), 1, 5, 12, **STAND_IN).stdout)) == 12


def test_export(captured, tmp_path):
    for name in NAMES:
        folder = tmp_path / name
        assert ask("export-c", captured(name), "--output", folder)["left_out"] == []
        for built in (tmp_path / NAMES[0]).glob("support/**/*.o") if name != NAMES[0] else []:
            shutil.copy(built, folder / built.relative_to(tmp_path / NAMES[0]))
        assert run("make", "-s", "CFLAGS=-O0 -Wall", cwd=folder).stderr == ""
        assert run(folder / "repro", cwd=folder, **STAND_IN).stderr == ""
        for frame in FRAMES:
            assert pixels(folder / f"frame-{frame}.ppm") == \
                pixels(captured(name).parent / f"{frame}.ppm"), (name, frame)


def test_discarded_calls_are_shown_and_are_no_errors(captured):
    path = captured("conditions")
    draws = ask("draws", path)["draws"]
    assert [(draw["frame"], draw["kind"]) for draw in draws if draw.get("discarded")] == [
        (4, "clear"), (4, "blit"), (4, "draw"), (5, "clear"), (5, "blit"), (6, "draw"),
        (7, "clear"), (7, "blit")]
    assert {draw["error"] for draw in draws} == {None}
    assert "gl_error" not in {finding["code"] for finding in ask("findings", path)["findings"]}


def test_conditions_on_mesa_itself(tmp_path):
    run("tegra-extensions", "conditions", 8, tmp_path)
    done = run("jgfx-capture", "--last", 3, "--output", tmp_path / "a.jgfx", "--",
               "tegra-extensions", "conditions", 8, status=3, TEGRA_EXIT=3)
    replay = ask("replay", tmp_path / "a.jgfx", "--png", tmp_path)
    assert not notice_codes(replay), done.stderr
    for frame in 5, 6, 7:
        assert pixels(tmp_path / f"frame-{frame}.png") == pixels(tmp_path / f"{frame}.ppm")


def test_a_condition_outlives_its_query(tmp_path):
    capture(tmp_path / "a.jgfx", "1-2", "tegra-extensions", "deleted_condition", 3)
    assert ask("replay", tmp_path / "a.jgfx", "--check")["notices"] == []
    assert [draw.get("discarded") for draw in ask("draws", tmp_path / "a.jgfx")["draws"]] == \
        [True, None]


def test_a_draw_of_feedback_that_cannot_be_counted_has_a_notice(captured):
    assert notice_codes(ask("replay", captured("feedback_draw_in_query"))) == {"unsupported_call"}


def test_a_draw_of_feedback_becomes_the_draw_that_it_was(captured):
    assert [draw["arguments"]["count"] for draw in ask("draws", captured("feedback_draws"))["draws"]
            if draw["name"] == "glDrawArraysInstanced"] == [3, 6, 9, 3]


def state_of(path, frame, draw):
    answer = ask("state", path, "--frame", frame, "--draw", draw, **STAND_IN)
    return {entry["name"]: entry["value"] for entry in answer["state"]}, answer


def test_state_from_before_the_range(captured):
    state, _ = state_of(captured("window_rectangles"), 4, 1)
    assert (state["GL_WINDOW_RECTANGLE_MODE_EXT"], state["GL_NUM_WINDOW_RECTANGLES_EXT"],
            state["GL_WINDOW_RECTANGLE_EXT[5]"]) == ("GL_INCLUSIVE_EXT", 6, [20, 6, 3, 3])
    state, _ = state_of(captured("polygon_mode"), 4, 1)
    assert (state["GL_POLYGON_MODE_NV"], state["GL_POLYGON_OFFSET_LINE_NV"]) == \
        ("GL_LINE_NV", "GL_TRUE")
    assert state_of(captured("conditions"), 4, 0)[0]["Render condition"][1] == "GL_QUERY_WAIT_NV"
    assert "Render condition" not in state_of(captured("conditions"), 4, 2)[0]
    target, = state_of(captured("multiview"), 4, 2)[1]["framebuffer"]["attachments"]
    assert (target["layer"], target["views"]) == (1, 2)
