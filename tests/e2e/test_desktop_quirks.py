"""Differences that a driver's quirk once made in silence. Each is now exact, or has a notice."""
import pytest

from tools import Server, ask, capture, over_driver


def verdicts(path):
    replay = ask("replay", path)
    assert replay["notices"] == []
    return [frame["verdict"] for frame in replay["frames"]]


def test_the_first_frame_of_a_window_with_no_depth(tmp_path, display):
    capture(tmp_path / "a.jgfx", "0,3,5,7", "no_depth", DISPLAY=display)
    assert verdicts(tmp_path / "a.jgfx") == ["matches"] * 4


def test_a_window_that_cannot_encode_srgb(tmp_path):
    capture(tmp_path / "a.jgfx", "0-1", *over_driver("linear_window_driver"), "desktop_scenario",
            "window_encodes_srgb")
    assert verdicts(tmp_path / "a.jgfx") == ["matches"] * 2


def test_the_imaging_subset_does_not_tint_the_devices_picture(tmp_path):
    done = capture(tmp_path / "a.jgfx", "5", *over_driver("imaging_driver"), "desktop_scenario",
                   "attributes_left_pushed")
    assert "table 1, red to blue 1" in done.stdout
    replay = ask("replay", tmp_path / "a.jgfx")
    assert [frame["verdict"] for frame in replay["frames"]] == ["matches"]
    notice, = replay["notices"]
    assert notice["code"] == "state_lost" and "colour table" in notice["message"]


def test_es1_says_that_texture_0_is_lost(tmp_path):
    capture(tmp_path / "a.jgfx", "5", "desktop_scenario", "es1_texture_0", SCENARIO_IMAGE=1)
    notice, = ask("info", tmp_path / "a.jgfx")["notices"]
    assert notice["code"] == "contents_lost" and notice["message"].startswith("texture 0 of")


def test_seeking_back_over_a_deletion_restores_texture_0(tmp_path):
    capture(tmp_path / "a.jgfx", "5-7", "desktop_scenario", "parameters_of_texture_0")
    with Server(tmp_path / "a.jgfx") as server:
        def least_level(frame):
            texture, = server.ask("state", frame=frame, draw=2)[0]["result"]["textures"]
            values = {row["name"]: row["value"] for row in texture["parameters"]}
            return values["GL_TEXTURE_MIN_LOD"]
        assert [least_level(frame) for frame in (7, 5, 6, 5)] == [7, 5, 6, 5]


def test_a_block_shows_the_values_before_it_after_a_seek_back(tmp_path):
    capture(tmp_path / "a.jgfx", "5-6", "desktop_scenario", "colored_blocks_beside_a_list")
    with Server(tmp_path / "a.jgfx") as server:
        def color(frame, draw):
            state = server.ask("state", frame=frame, draw=draw, changes=False)[0]["result"]["state"]
            return next(row["value"] for row in state if row["name"] == "GL_CURRENT_COLOR")
        assert color(6, 3) == [1, 6 / 8, 0, 1]
        assert color(5, 2) == [0, 5 / 8, 0, 1]


@pytest.mark.parametrize("name", ["state_changed_between_bitmaps",
                                  "color_set_before_a_clear_and_a_pop",
                                  "materials_between_blocks_under_a_shader"])
def test_stepping_changes_no_later_picture(name, tmp_path):
    capture(tmp_path / "a.jgfx", "5", "desktop_scenario", name)
    with Server(tmp_path / "a.jgfx") as server:
        for draw in server.ask("draws")[0]["result"]["draws"]:
            server.ask("state", frame=5, draw=draw["draw"], changes=False)
            server.ask("image", frame=5, draw=draw["draw"])
        stepped = server.ask("picture", frame=5)[1]
        assert stepped and stepped == server.ask("picture", frame=5, device=True)[1]
