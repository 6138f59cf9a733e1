"""Each awkward program behaves the same under capture, and replays to its own pixels."""
import pytest

from tools import ask, capture, pixels, run

NAMES = run("scenario", "--list").stdout.split()


def check_scenario(name, folder, frames="5-7", **variables):
    for part in ("alone", "captured"):
        (folder / part).mkdir()
    alone = run("scenario", name, SCENARIO_DUMP=folder / "alone", **variables)
    captured = capture(folder / "a.jgfx", frames, "scenario", name,
                       SCENARIO_DUMP=folder / "captured", **variables)
    assert captured.stdout == alone.stdout
    for frame in range(10):
        assert pixels(folder / f"captured/{frame}.ppm") == pixels(folder / f"alone/{frame}.ppm")

    # Dumping makes calls of its own, which could hide what the capture failed to save.
    capture(folder / "a.jgfx", frames, "scenario", name, **variables)
    replay = ask("replay", folder / "a.jgfx", "--png", folder / "replay")
    assert replay["notices"] == []
    for frame in replay["frames"]:
        assert frame["verdict"] == "matches" and not frame["differing_reads"], frame
        assert pixels(frame["png"]) == pixels(folder / f"alone/{frame['frame']}.ppm")
    return [frame["frame"] for frame in replay["frames"]]


@pytest.mark.parametrize("name", NAMES)
def test_scenario(name, tmp_path):
    assert check_scenario(name, tmp_path) == [5, 6, 7]


@pytest.mark.parametrize("name", NAMES)
def test_scenario_from_its_start_and_with_gaps(name, tmp_path, display):
    frames = check_scenario(name, tmp_path, "0-1,4,8-9", DISPLAY=display, SCENARIO_X11=1)
    assert frames == [0, 1, 4, 8, 9]


def test_render_target_is_the_attached_layer(tmp_path):
    capture(tmp_path / "a.jgfx", "5", "scenario", "multisampled_array_texture")
    state = ask("state", tmp_path / "a.jgfx", "--draw", "1")
    assert [target["layer"] for target in state["framebuffer"]["attachments"]] == [1]


@pytest.mark.parametrize("kind, used", [("textures", 3), ("buffers", 2)])
def test_large_object_that_is_only_bound_is_left_out(kind, used, tmp_path):
    for options, expected in ([], used), (["--all-resources"], used + 1):
        capture(tmp_path / "a.jgfx", "5-7", "scenario", f"large_{kind}_left_bound", options=options)
        assert expected == sum(item.get("width") == 256 or item.get("bytes") == 256 << 10
                               for item in ask(kind[:-1], tmp_path / "a.jgfx", "--frame", 7)[kind])
