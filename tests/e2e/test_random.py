"""Random programs with random ranges. JGFX_SEEDS=1-2000 runs more of them."""
import os
import random

import pytest

from tools import Server, capture, notice_codes, pixels, run

FIRST, LAST = map(int, os.environ.get("JGFX_SEEDS", "1-24").split("-"))
# A fixed-point attribute, a deleted buffer under paused feedback, errors in two contexts after the
# range, a name reused while its old texture is bound, and levels of two formats, also over depth.
# Then seeks back: over a context that drew to a renderbuffer, and over a depth texture's base.
ONCE_FAILED = [] if "JGFX_SEEDS" in os.environ else [64, 102, 138, 269, 280, 600, 670, 991,
                                                     721, 1165]
FRAMES = 8
TEXTURE = ("contents_lost", "texture")
# Of the first 2,000, these reach a deleted object that GL gives no way to read.
UNREADABLE = {
    136: [TEXTURE] * 2, 218: [TEXTURE], 837: [TEXTURE] * 2, 881: [TEXTURE] * 3, 911: [TEXTURE],
    1005: [("contents_lost", "renderbuffer")], 1304: [("state_lost", "vertex")], 1307: [TEXTURE],
    1512: [TEXTURE], 1754: [TEXTURE], 1829: [TEXTURE]}
# Among them, the frames that show the loss, counted from the first captured.
DIFFERING = {218: [0], 837: [0, 1], 1304: [1], 1307: [2]}
# In these Mesa reads a texture's old storage, though not after a seek back (docs/architecture.md).
STALE_READS = {324, 1270, 1959}
KNOWN_SAMPLE = [] if "JGFX_SEEDS" in os.environ else [218, 324, 1005, 1304]


@pytest.fixture(autouse=True)
def one_thread(monkeypatch):
    """With late rasterizer threads, llvmpipe gives seed 269 other pixels even without jgfx."""
    monkeypatch.setenv("LP_NUM_THREADS", "0")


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


def look_at(server, draw, seed):
    place = {"frame": draw["frame"], "draw": draw["draw"]}
    answers = server.ask("state", **place), server.ask("image", **place)
    for reply, _ in answers if seed in STALE_READS else ():
        assert notice_codes({"notices": reply["result"].pop("notices")}) <= {"read_differs"}
    return answers


@pytest.mark.parametrize("seed", sorted({*range(FIRST, LAST + 1), *ONCE_FAILED, *KNOWN_SAMPLE}))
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
        lost = UNREADABLE.get(seed, [])
        assert [(notice["code"], notice["message"].split()[0]) for notice in notices] == lost
        if not lost:
            check_against_program(server, frames, captured)
        backwards = [look_at(server, draw, seed) for draw in reversed(chosen)][::-1]
        server.ask("edits")  # which starts afresh
        assert [look_at(server, draw, seed) for draw in chosen] == backwards
        checked = server.ask("check")[0]["result"]
    assert notice_codes(checked) == {code for code, _ in lost} | \
        ({"read_differs"} if seed in {*STALE_READS, *DIFFERING} else set())
    assert [frame["verdict"] for frame in checked["frames"]] == \
        ["differs" if i in DIFFERING.get(seed, []) else "matches" for i in range(len(frames))]
