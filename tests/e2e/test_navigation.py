"""The tree, searching, finding and resources, on the frames of tests/navigation/two_passes.c."""
from pathlib import Path

import pytest

from tools import BIN, Server, ask, capture, run

RED, GREEN, YELLOW = (255, 0, 0), (0, 255, 0), (255, 255, 0)


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    path = tmp_path_factory.mktemp("navigation") / "a.jgfx"
    capture(path, "1-2", "two_passes", options=["--stacks"])
    return path


@pytest.fixture(scope="module")
def server(sample):
    with Server(sample) as opened:
        yield opened


def answer(server, query, **fields):
    reply, _ = server.ask(query, **fields)
    assert "error" not in reply
    return reply["result"]


def test_the_tree_nests_groups_and_passes(sample):
    assert run("jgfx", "draws", sample, "--frame", 2).stdout.splitlines() == [
        "frame 2: 5 draws",
        "        Offscreen  [pass 0: canvas]",
        "     0    glClear",
        '     1    glDrawArrays "left half"  4 vertices  with flat',
        "        [pass 1: window]",
        "     2    glClear",
        "          Scene",
        "            Größe",
        "     3        glDrawArraysInstanced  4 vertices x 2  with copy  from canvas",
        '     4      glDrawArrays "left half"  4 vertices  with flat']


def test_draws_as_json(sample):
    listed = ask("draws", sample)
    assert [(p["frame"], p["first_draw"], p["last_draw"]) for p in listed["passes"]] == \
        [(1, 0, 1), (1, 2, 4), (2, 0, 1), (2, 2, 4)]
    assert [([(o["label"], o["role"]) for o in draw["reads"]], [o["label"] for o in draw["writes"]])
            for draw in listed["draws"][:4]] == \
        [([], ["canvas"]), ([("left half", "vertices")], ["canvas"]), ([], []),
         ([("canvas", "sampled")], [])]


@pytest.mark.parametrize("words, draws", [
    ("GRÖSSE", [3]), (" scene,\tflat\r\n", [4]), ("canvas", [0, 1, 3]), ("Texture  1", [0, 1, 3]),
    ("texture 11", []), ("glclear", [0, 2]), ('"left half"', [1, 4]), ("", [0, 1, 2, 3, 4])])
def test_search(server, words, draws):
    assert [draw["draw"] for draw in answer(server, "survey", search=words)["draws"]] == draws


def test_searching_calls(server, sample):
    calls = ask("calls", sample, "--search", "invalid_value")["calls"]
    assert [(call["frame"], call["name"]) for call in calls] == \
        [(1, "glLineWidth"), (2, "glLineWidth")]
    assert server.ask("search", frame=2, search="linewidth")[1] == \
        calls[1]["call"].to_bytes(4, "little")
    assert "1000 bytes" in server.ask("search", search="x" * 1001)[0]["error"]
    assert "32 words" in server.ask("search", search="x " * 33)[0]["error"]


@pytest.mark.parametrize("fields, found", [
    (dict(to="error"), (1, 3, "glLineWidth")),
    (dict(to="error", frame=1, draw=4), (2, 3, "glLineWidth")),
    (dict(to="error", frame=2, draw=4), None),
    (dict(to="error", frame=2, draw=4, wrap=True), (1, 3, "glLineWidth")),
    (dict(to="call", frame=1, draw=3), (1, 3, "glPopDebugGroup")),
    (dict(to="call", frame=1, draw=0, backward=True), (1, None, "glClearColor")),
    (dict(to="pass", frame=1, draw=1), (1, 4, "glDrawArrays")),
    (dict(to="pass", frame=2, draw=0, backward=True), (1, 4, "glDrawArrays")),
    (dict(to="draw", frame=1, draw=4, count=3), (2, 2, "glClear")),
    (dict(to="write", texture=1, frame=2, draw=3, backward=True), (2, 1, "glDrawArrays")),
    (dict(to="read", texture=1), (1, 3, "glDrawArraysInstanced")),
    (dict(to="use", buffer=1, frame=1, draw=1), (1, 3, "glBufferSubData"))])
def test_find(server, fields, found):
    call = answer(server, "find", **fields)["found"]
    assert (call and (call["frame"], call["draw"], call["name"])) == found


def test_find_on_the_command_line(sample):
    assert "glLineWidth(-1)  <- GL_INVALID_VALUE" in run("jgfx", "find", sample).stdout
    assert "no texture 77" in run("jgfx", "find", sample, "--texture", 77, status=2).stderr


def test_resources_have_sizes_and_uses(sample):
    listed = ask("resources", sample, "--frame", 2)
    assert [(r["label"], r.get("bytes"), r["reads"], r["writes"], r["deleted"])
            for r in listed["resources"]] == [
        ("canvas", 16 * 16 * 4, 1, 2, False), ("scratch", (64 + 16 + 4 + 1) * 2, 0, 0, True),
        ("left half", 32, 2, 1, False), ("flat", None, 2, 0, False), ("copy", None, 1, 0, False)]
    assert listed["totals"]["texture"] == {"count": 2, "bytes": 1024 + 170}
    uses = ask("resources", sample, "--texture", 1)["uses"]
    assert [(use["draw"], use["role"]) for use in uses] == \
        [(0, "drawn"), (1, "drawn"), (3, "sampled")]


def test_thumbnails_show_the_target_and_what_changed(server):
    reply, pixels = server.ask("thumbnails", frame=1, first=1, count=9, size=2)
    assert reply["result"]["thumbnails"] == [{"width": 2, "height": 2, "changed": True}] * 4
    blue = (0, 0, 235)
    assert [(tuple(pixels[i:i + 3]), bool(pixels[i + 3])) for i in range(0, 64, 4)] == [
        (GREEN, True), (RED, False), (GREEN, True), (RED, False), *[(blue, True)] * 4,
        (GREEN, True), (RED, True), (blue, False), (blue, False),
        (YELLOW, True), (RED, False), (YELLOW, True), (blue, False)]


def test_the_survey_leaves_no_trace_and_follows_edits(sample):
    with Server(sample) as server:
        before = server.ask("image", frame=2, draw=3)
        call = answer(server, "survey", frame=2)["draws"][1]["call"]
        assert server.ask("image", frame=2, draw=3) == before
        answer(server, "edits", skip=[call])
        writer = answer(server, "find", to="write", texture=1, frame=2, draw=3, backward=True)
        assert writer["found"]["draw"] == 0


def test_indirect_counts_and_a_gap_between_frames(tmp_path):
    capture(tmp_path / "a.jgfx", "1,3", "two_passes", "indirect")
    with Server(tmp_path / "a.jgfx") as server:
        last = answer(server, "survey", frame=3)["draws"][4]
        assert (last["vertices"], last["instances"]) == (3, 5)
        found = answer(server, "find", to="write", texture=1, frame=3, draw=0,
                       backward=True)["found"]
        assert (found["frame"], found["draw"], found["across_gap"]) == (1, 1, True)


def test_a_long_frame_does_not_pile_up_in_the_driver(tmp_path):
    def peak_mib(server):
        status = Path(f"/proc/{server.process.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) / 1024

    if b"__asan_init" in (BIN / "jgfx").read_bytes():
        pytest.skip("the sanitizer keeps freed memory")
    capture(tmp_path / "a.jgfx", "0", "colored_draws", 20000, options=["--exit"])
    with Server(tmp_path / "a.jgfx") as server:
        answer(server, "image", draw=4000)
        before = peak_mib(server)
        assert server.ask("image", draw=19999)[1][:3] == bytes((5 * 19999 % 256, 100, 200))
        assert peak_mib(server) - before < 50
