"""Where NVIDIA's desktop driver makes another choice than Mesa does."""
import re

import pytest

from tools import BIN, ask, capture, over_driver, run

# The version that was asked for, with all that is later as extensions.
EXACTLY_3_3 = {"SCENARIO_VERSION": 33, "MESA_GL_VERSION_OVERRIDE": "3.3"}


def check_replay(path):
    replay = ask("replay", path)
    assert (replay["notices"], [frame["verdict"] for frame in replay["frames"]]) == \
        ([], ["matches"])


@pytest.mark.parametrize("name", ["fixed_restart_in_client_arrays",
                                  "list_takes_in_a_vertex_binding",
                                  "feedback_with_gaps_across_frames"])
def test_an_old_version_with_later_extensions(name, tmp_path):
    capture(tmp_path / "a.jgfx", "5", "desktop_scenario", name, **EXACTLY_3_3)
    check_replay(tmp_path / "a.jgfx")


def test_restart_in_version_3_1(tmp_path):
    capture(tmp_path / "a.jgfx", "5", "desktop_scenario", "restart_in_client_arrays",
            SCENARIO_VERSION=31, MESA_GL_VERSION_OVERRIDE="3.1COMPAT")
    replay = ask("replay", tmp_path / "a.jgfx")
    assert [notice["code"] for notice in replay["notices"]] == ["old_context"]
    assert [frame["verdict"] for frame in replay["frames"]] == ["matches"]


def test_replay_asks_for_the_latest_version(tmp_path):
    capture(tmp_path / "a.jgfx", "1", "desktop_scenario", "points_and_logic_once", **EXACTLY_3_3)
    assert "OpenGL 3.3" in run("jgfx", "info", tmp_path / "a.jgfx").stdout
    done = run("jgfx", "replay", tmp_path / "a.jgfx", "--check", MESA_GL_VERSION_OVERRIDE="4.5",
               LD_PRELOAD=BIN.parent / "lib/tests/libliteral_driver.so")
    assert set(re.findall(r"made a context of (.*)", done.stderr)) == {"4.5"}


def test_samples_of_an_srgb_window_that_is_called_linear(tmp_path):
    capture(tmp_path / "a.jgfx", "5", *over_driver("literal_driver"), "desktop_scenario",
            "srgb_window_samples_kept")
    check_replay(tmp_path / "a.jgfx")
