"""Files that are not whole captures, and text, paths and locales that are out of the ordinary."""
import json
import os
import re
import struct

import pytest

from test_painter import exact, replayed, said
from tools import Server, ask, capture, notice_codes, run

COMMANDS = ["info", "calls", "replay", "state", "shader", "texture", "buffer", "profile", "serve"]


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    """The bytes of frames 1 and 3, with calls in at least one chunk for each."""
    path = tmp_path_factory.mktemp("whole") / "a.jgfx"
    capture(path, "1,3", "painter", "noise=1500000", "busy=100000")
    return path.read_bytes()


def chunks(data, kind):
    """The offsets of the chunks of one kind."""
    offset = 16
    while offset < len(data):
        found, _, stored_size = struct.unpack_from("<4sII", data, offset)
        if found == kind:
            yield offset
        offset += 24 + stored_size


def flipped(data, offset):
    return data[:offset] + bytes([data[offset] ^ 1]) + data[offset + 1:]


@pytest.mark.parametrize("spoil, cause", [
    (lambda data: b"", "is empty."),
    (lambda data: b"\x89PNG\r\n\x1a\n" + data[8:], "is not a jgfx capture."),
    (lambda data: data[:5], "is cut short."),
    (lambda data: data[:16], "is cut short."),
    (lambda data: data[:1000], "is cut short."),
    (lambda data: flipped(data, 20), "is damaged."),
    (lambda data: flipped(data, 45), "is damaged."),
    (lambda data: data[:8] + b"\x09" + data[9:],
     "has format version 9, and this jgfx reads up to 1. Use a newer jgfx.")])
def test_unusable_file(spoil, cause, whole, tmp_path):
    (tmp_path / "a.jgfx").write_bytes(spoil(whole))
    for command in COMMANDS:
        done = run("jgfx", command, "a.jgfx", cwd=tmp_path, status=2)
        assert (done.stdout, said(done)) == ("", [f"a.jgfx {cause}"])


@pytest.mark.parametrize("name, complaint", [
    ("missing", "cannot open missing: No such file or directory."),
    (".", ". is a folder, not a capture file."),
    ("pipe", "pipe is a pipe or a device, not a capture file.")])
def test_not_a_file(name, complaint, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    assert said(run("jgfx", "info", name, cwd=tmp_path, status=2)) == [complaint]


@pytest.mark.parametrize("spoil, cause", [
    (lambda data, at: data[:at], "is cut short"),
    (lambda data, at: data[:at + 30], "is cut short"),
    (lambda data, at: flipped(data, at + 4), "is damaged"),
    (lambda data, at: flipped(data, at + 30), "is damaged")])
def test_what_is_whole_still_opens(spoil, cause, whole, tmp_path):
    path, offset = tmp_path / "a.jgfx", list(chunks(whole, b"CALL"))[-1]
    path.write_bytes(spoil(whole, offset))
    info = ask("info", path)
    assert not info["complete"]
    assert [notice["message"] for notice in info["notices"]] == \
        [f"the file {cause} at byte {offset}, and what lies there is missing from the replay"]
    assert replayed(path)[1] == exact(1)[1]


def test_damaged_data_is_reported_by_the_replay_that_needs_it(whole, tmp_path):
    path, offset = tmp_path / "a.jgfx", list(chunks(whole, b"DATA"))[-1]
    path.write_bytes(flipped(whole, offset + 30))
    assert ask("replay", path, "--check", "--frame", "1")["notices"] == []
    answer = ask("replay", path, "--check", "--frame", "3", status=1)
    assert answer["frames"][0]["verdict"] == "failed"
    assert "damaged_file" in notice_codes(answer)


@pytest.mark.parametrize("name", ["a b", "日本語 é", "-x", "%s%n'\"$x", os.fsdecode(b"\x93\xfa")],
                         ids=ascii)
def test_odd_paths(name, tmp_path):
    capture(f"{name}.jgfx", "2", "painter", cwd=tmp_path)
    answer = json.loads(run("jgfx", "replay", "--json", "--png", f"{name}/in", "--", f"{name}.jgfx",
                            cwd=tmp_path).stdout)
    assert answer["frames"][0]["png"] == \
        os.fsencode(name).decode(errors="replace") + "/in/frame-2.png"
    assert (tmp_path / name / "in/frame-2.png").exists()
    assert replayed(tmp_path / f"{name}.jgfx") == exact(2)


@pytest.fixture(scope="module", params=["0", "2"], ids=["made in the frame", "made before"])
def awkward(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("awkward") / "a\x1b[2J.jgfx"
    done = capture(path, request.param, "known_scene", "text=awkward", "\x1b]0;title\a")
    assert "\x1b" not in done.stderr
    return path


def test_shader_bytes_survive(awkward, tmp_path):
    start = b"#version 300 es\n// " + "日本語".encode("shift_jis") + b" " + "한글".encode("euc_kr")
    run("jgfx", "shader", awkward, "--output", tmp_path / "source")
    source = (tmp_path / "source").read_bytes()
    assert source.startswith(start + b" \x1b[2J\nprecision highp float;\n")
    assert ask("shader", awkward)["source"] == source.decode(errors="replace")
    with Server(awkward) as server:
        assert server.ask("shader", stage="fragment")[1] == source


def test_labels_are_whole_in_json(awkward):
    state = ask("state", awkward, "--draw", "2")
    assert state["groups"][0] == state["textures"][0]["label"] == "a\x1b[2Jb\a\r\n\x9b\ufffd\x7fz"


@pytest.mark.parametrize("line", ["info", "calls --all", "state --draw 2", "shader", "texture",
                                  "buffer", "buffer --id 7", "profile --rounds 1"])
def test_control_characters_never_reach_the_terminal(line, awkward):
    command, *options = line.split()
    text = run("jgfx", command, awkward, *options).stdout
    as_json = run("jgfx", command, awkward, *options, "--json").stdout
    assert re.search(r"\\x1b\[2J|\\u001B\[2J", text)
    assert not re.search("[\x00-\x08\x0b-\x1f\x7f-\x9f]", text)
    assert not re.search("[\x00-\x09\x0b-\x1f\x80-\x9f]", as_json) and json.loads(as_json)


def test_decimal_comma_locale(tmp_path):
    run("localedef", "-i", "de_DE", "-f", "ISO-8859-1", tmp_path / "de_DE")
    german = {"LOCPATH": tmp_path, "LC_ALL": "de_DE"}
    path = tmp_path / "a.jgfx"
    assert capture(path, "2", "known_scene", **german).stdout == "0,5\n"
    run("jgfx", "replay", path, "--check", **german)
    assert "tint = {1, 1, 0.2, 2.5}" in run("jgfx", "state", path, **german).stdout
    assert ask("buffer", path, "--id=7", "--as=float", **german)["values"][-2:] == [0.1, 2.5]
