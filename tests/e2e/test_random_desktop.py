"""Random core and compatibility programs with random ranges. JGFX_SEEDS=1-1000 runs more of them.

Each frame ends with a glReadPixels of the window, which replay holds against its own. To find the
operations that show a fault, give random_desktop the numbers of others to leave out.
"""
import os
import random

import pytest

from tools import Server, capture, run

FIRST, LAST = map(int, os.environ.get("JGFX_SEEDS", "1-6").split("-"))
FRAMES = 5
# Of the compatibility programs that have been run, these show Mesa's fault with textured bitmaps.
# Others have its notice too, and must still match.
BITMAPS_DIFFER = {14, 27, 31, 38, 65, 66, 85, 89, 182, 194}


@pytest.fixture(autouse=True)
def one_thread(monkeypatch):
    """As in test_random.py."""
    monkeypatch.setenv("LP_NUM_THREADS", "0")


def frames_of(seed):
    first = random.Random(seed).choice([0, 1, 1, 2, 2, 2, 3, 3, 3, 4])
    return f"{first}-{min(first + 2, FRAMES - 1)}"


def look_at(server, draw):
    place = {"frame": draw["frame"], "draw": draw["draw"]}
    state = server.ask("state", changes=False, **place)[0]["result"]
    del state["notices"]
    return state, server.ask("image", **place)[1]


def seek_and_replay(path, seed):
    """What some draws show on the way forwards and on the way back, and the checked replay."""
    with Server(path) as server:
        draws = server.ask("draws")[0]["result"]["draws"]
        chosen = sorted(random.Random(seed).sample(draws[:-1], min(2, len(draws[:-1]))),
                        key=lambda draw: draw["call"]) + draws[-1:]
        forwards = [look_at(server, draw) for draw in chosen]
        backwards = [look_at(server, draw) for draw in chosen[-2::-1] + chosen[-1:]]
        server.ask("edits")  # which starts afresh
        return forwards, backwards[-2::-1] + backwards[-1:], server.ask("check")[0]["result"]


@pytest.mark.parametrize("seed", range(FIRST, LAST + 1))
@pytest.mark.parametrize("profile", ["core", "compatibility"])
def test_random_program(profile, seed, tmp_path):
    command = "random_desktop", profile, seed
    assert capture(tmp_path / "a.jgfx", frames_of(seed), *command).stdout == run(*command).stdout
    forwards, backwards, checked = seek_and_replay(tmp_path / "a.jgfx", seed)
    others = [notice for notice in checked["notices"] if "glBitmap" not in notice["message"]]
    if profile == "compatibility" and seed in BITMAPS_DIFFER:
        assert others != checked["notices"]
        assert {notice["code"] for notice in others} == {"read_differs"}
        return
    assert others == []
    assert {frame["verdict"] for frame in checked["frames"]} == {"matches"}
    assert backwards == forwards
