"""Random programs with random ranges. JGFX_SEEDS=1-2000 runs more of them."""
import os
import random

import pytest

from tools import Server, capture, pixels, run

FIRST, LAST = map(int, os.environ.get("JGFX_SEEDS", "1-24").split("-"))
# A fixed-point attribute, a deleted buffer under paused feedback, errors in two contexts after the
# range, a name reused while its old texture is bound, and levels of two formats, also over depth.
# Then seeks back: over a context that drew to a renderbuffer, and over a depth texture's base.
ONCE_FAILED = [] if "JGFX_SEEDS" in os.environ else [64, 102, 138, 269, 280, 600, 670, 991,
                                                     721, 1165]
FRAMES = 8
# GL gives no way to read some deleted objects. docs/exactness.md lists them and counts the seeds.
UNREADABLE = {"contents_lost", "state_lost"}


def files_in(folder):
    """Buffer files are named by GL names, which jgfx's own objects can shift."""
    ordered = sorted(folder.iterdir(), key=lambda path: (path.name.split("-buffer")[0],
                                                         path.read_bytes()))
    return [path.read_bytes() for path in ordered]


def check_against_program(server, frames, folder):
    for frame in frames:
        reply, rgba = server.ask("picture", frame=frame)
        rgb = bytes(byte for index, byte in enumerate(rgba) if index % 4 != 3)
        assert rgb == pixels(folder / f"{frame}.ppm")[1], (frame, reply)
        for path in folder.glob(f"{frame}-buffer-*.bin"):
            reply, contents = server.ask("buffer", frame=frame, buffer=int(path.stem.split("-")[2]))
            assert contents == path.read_bytes(), (path.name, reply)


def look_at(server, draw):
    place = {"frame": draw["frame"], "draw": draw["draw"]}
    return server.ask("state", **place), server.ask("image", **place)


@pytest.mark.parametrize("seed", sorted({*range(FIRST, LAST + 1), *ONCE_FAILED}))
def test_random_program(seed, tmp_path):
    chance = random.Random(seed)
    first = chance.randrange(FRAMES)
    frames = range(first, min(first + chance.randint(1, 3), FRAMES))
    alone, captured, path = tmp_path / "alone", tmp_path / "captured", tmp_path / "a.jgfx"
    alone.mkdir()
    captured.mkdir()
    log = run("random_program", seed, alone).stdout
    done = capture(path, f"{frames[0]}-{frames[-1]}", "random_program", seed, captured)
    assert done.stdout == log
    assert files_in(captured) == files_in(alone)

    with Server(path) as server:
        draws = server.ask("draws")[0]["result"]["draws"]
        chosen = sorted(chance.sample(draws, min(3, len(draws))), key=lambda draw: draw["call"])
        notices = server.ask("info")[0]["result"]["notices"]
        if seed not in ONCE_FAILED and notices and \
                {notice["code"] for notice in notices} <= UNREADABLE:
            pytest.xfail(notices[0]["message"])
        assert notices == []
        check_against_program(server, frames, captured)
        backwards = [look_at(server, draw) for draw in reversed(chosen)][::-1]
        server.ask("edits")  # which starts afresh
        assert [look_at(server, draw) for draw in chosen] == backwards
        checked = server.ask("check")[0]["result"]
    assert checked["notices"] == []
    assert [frame["verdict"] for frame in checked["frames"]] == ["matches"] * len(frames)
