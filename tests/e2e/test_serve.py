"""The protocol in docs/queries.md, as a client sees it."""
import json
import struct
import subprocess

import pytest

from tools import BIN, Server, ask, capture, environment


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    path = tmp_path_factory.mktemp("scene") / "a.jgfx"
    capture(path, "2-3", "known_scene")
    return path


@pytest.fixture(scope="module")
def server(scene):
    with Server(scene) as running:
        yield running


def test_greeting_and_ids(server, scene):
    info = ask("info", scene)
    assert server.greeting == {"jgfx": info["written_by"], "protocol": 1}
    assert server.ask("info", id=7) == ({"id": 7, "result": info, "payload": 0}, b"")
    assert server.ask("nothing", id="x")[0] == \
        {"id": "x", "error": 'there is no query named "nothing".'}


def test_draws(server):
    draws = server.ask("draws", frame=3)[0]["result"]["draws"]
    assert [(draw["frame"], draw["draw"], draw["kind"], draw["groups"]) for draw in draws] == \
        [(3, 0, "clear", []), (3, 1, "clear", []), (3, 2, "draw", ["left half"])]


def test_pages_of_calls(server, scene):
    pages, first = [], 0
    while first is not None:
        page = server.ask("calls", first=first, count=8)[0]["result"]
        pages.append(page["calls"])
        first = page["next"]
    assert [len(page) for page in pages] == [8, 8, 8, 6]
    assert sum(pages, []) == ask("calls", scene)["calls"]


def test_payloads(server):
    assert server.ask("image", texture=5, level=1)[1] == bytes([10, 20, 30, 40])
    assert server.ask("image", draw=0, attachment="depth")[1] == struct.pack("<f12x", 0.25) * 8
    assert server.ask("buffer", buffer=7, offset=36, size=100)[1] == struct.pack("<f", 2.5)
    picture = server.ask("picture", frame=3)[1]
    assert picture[:3] == bytes([0, 0, 51]) and picture[-4:] == bytes([3, 102, 204, 255])
    assert server.ask("picture", frame=3, device=True)[1] == picture


def test_steps_in_any_order(server, scene):
    for frame, draw in [(3, 2), (2, 1), (3, 0), (2, 2), (2, 0)]:
        assert server.ask("state", frame=frame, draw=draw)[0]["result"] == \
            ask("state", scene, f"--frame={frame}", f"--draw={draw}")
    verdicts = [frame["verdict"] for frame in server.ask("check")[0]["result"]["frames"]]
    assert verdicts == ["matches", "matches"]


@pytest.mark.parametrize("line, error", [
    (b"hello", "the request is not JSON"),
    (b'{"query": "info"', "the request is not JSON"),
    (b'{"query": "\xff"}', "the request is not JSON"),
    (b'{"query": "info"}\0 more', "the request is not JSON"),
    (b"\0", "the request is not JSON"),
    (b"[" * 100000, "the request is not JSON"),
    (b"x" * 3000000, "the request is longer than 1 MiB."),
    (b"[1]", 'the request needs a "query" field.'),
    (b'{"query": 5}', 'the request needs a "query" field.'),
    (b'{"query": "state", "frame": "2"}', '"frame" must be a whole number, 0 or more.'),
    (b'{"query": "state", "draw": -1}', '"draw" must be a whole number, 0 or more.'),
    (b'{"query": "state", "draw": 1.5}', '"draw" must be a whole number, 0 or more.'),
    (b'{"query": "state", "draw": 4294967296}', "and no draw 4294967296."),
    (b'{"query": "state", "frame": 99}', "whose first is 2 and last is 3."),
    (b'{"query": "image", "attachment": 1}', '"attachment" must be a string.'),
    (b'{"query": "picture", "device": 1}', '"device" must be true or false.'),
    (b'{"query": "image", "texture": 4294967301}', "texture 4294967301 does not exist"),
    (b'{"query": "image", "texture": 5, "level": 4294967296}', "texture 5 has no image at level"),
    (b'{"query": "buffer"}', "buffer 0 does not exist"),
    (b'{"query": "profile", "rounds": 1001}', "the number of rounds goes from 1 to 1000.")],
    ids=lambda value: ascii(value[:50]))
def test_bad_request_gets_an_error_and_the_server_goes_on(line, error, scene):
    follow_up = b'{"id": 2, "query": "draws"}'.ljust(1 << 20)
    done = subprocess.run([BIN / "jgfx", "serve", scene], input=line + b"\n\n" + follow_up,
                          env=environment(), capture_output=True, timeout=60, check=True)
    _, refusal, answer = map(json.loads, done.stdout.splitlines())
    assert set(refusal) == {"id", "error"} and error in refusal["error"]
    assert (answer["id"], len(answer["result"]["draws"])) == (2, 6)


def test_a_place_can_be_any_call(tmp_path):
    capture(tmp_path / "a.jgfx", "0", "colored_draws", 3)
    with Server(tmp_path / "a.jgfx") as server:
        draws = server.ask("draws")[0]["result"]["draws"]
        before = draws[2]["call"] - 1
        located = server.ask("locate", call=before)[0]["result"]
        assert (located["frame"], located["draw"], located["is_draw"]) == (0, 1, False)
        assert server.ask("locate", call=before + 1)[0]["result"]["is_draw"]
        assert server.ask("image", call=before)[1] == server.ask("image", draw=1)[1]
        assert server.ask("state", call=before)[0]["result"]["text"] == located["text"]
        assert "no frame" in server.ask("state", call=10 ** 12)[0]["error"]


def test_a_skipped_draw_is_left_out_until_the_next_edits(tmp_path):
    capture(tmp_path / "a.jgfx", "0", "colored_draws", 3)
    with Server(tmp_path / "a.jgfx") as server:
        second, third = (server.ask("image", draw=draw)[1] for draw in (2, 3))
        assert second != third
        server.ask("edits", skip=[server.ask("locate", draw=3)[0]["result"]["call"]])
        assert server.ask("image", draw=3)[1] == second
        assert "not a call" in server.ask("edits", skip=[10 ** 9])[0]["error"]
        server.ask("edits")
        assert server.ask("image", draw=3)[1] == third
