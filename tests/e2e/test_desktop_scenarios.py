"""Each awkward program for desktop OpenGL or ES 1 behaves the same under capture, replays to its
own pixels both from its start and from the middle, and can be sought through."""
import pytest

from test_seeking import seek_about
from tools import ask, capture, pixels, run


@pytest.mark.parametrize("name", run("desktop_scenario", "--list").stdout.split())
def test_desktop_scenario(name, tmp_path):
    alone = run("desktop_scenario", name, SCENARIO_DUMP=tmp_path)
    assert capture(tmp_path / "a.jgfx", "0-1,5-7", "desktop_scenario", name).stdout == alone.stdout
    replay = ask("replay", tmp_path / "a.jgfx", "--png", tmp_path / "replay")
    assert replay["notices"] == []
    assert [frame["frame"] for frame in replay["frames"]] == [0, 1, 5, 6, 7]
    for frame in replay["frames"]:
        assert frame["verdict"] == "matches" and not frame["differing_reads"], frame
        assert pixels(frame["png"]) == pixels(tmp_path / f"{frame['frame']}.ppm")
    seek_about(tmp_path / "a.jgfx", places=4, seeks=10)
