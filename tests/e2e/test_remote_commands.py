"""Every command takes --on, and what it writes arrives here."""
import json
import re
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from board import HOST, PATIENCE, Board, wait_for
from test_python import jgfx
from tools import ask, capture, environment, run
from true_values import TEXTURES, assert_same, read_exr

NO_DRIVER = "__EGL_VENDOR_LIBRARY_FILENAMES"


@pytest.fixture(scope="module")
def house(tmp_path_factory):
    path = tmp_path_factory.mktemp("remote") / "a.jgfx"
    capture(path, "0", "planted_bug", "depth_function", options=["--exit"])
    return path


@pytest.fixture(scope="module")
def shared_board():
    board = Board()
    yield board
    board.close()


@pytest.fixture
def board(shared_board, house, tmp_path, monkeypatch):
    shutil.copy(house, tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", shared_board.variables["PATH"])
    monkeypatch.delenv("JGFX_BUNDLE", raising=False)
    shared_board.logins = 0
    return shared_board


def there(*words, **arguments):
    """This machine has no driver meanwhile, so nothing can have been replayed here."""
    return run("jgfx", *words, "--on", HOST, **arguments, **{NO_DRIVER: "/nonexistent"})


def take_files():
    files = {path: path.read_bytes() for path in Path().rglob("*.*") if path.name != "a.jgfx"}
    for path in files:
        path.unlink()
    return files


def test_every_command_takes_it():
    commands = re.findall(r"^  ([a-z-]+) ", run("jgfx", "--help").stdout, re.M)
    assert len(commands) >= 30
    assert [one for one in commands if "--on HOST" not in run("jgfx", one, "--help").stdout] == []


@pytest.mark.parametrize("words, count", [
    ("texture --id 1", 1), ("overlay --draw 3 --skip-draw 2 --output o.npy", 1),
    ("mesh --draw 3 --output m.ply", 1), ("shader --draw 3 --output s.frag", 1),
    ("resources", 0), ("findings --ignore scissor --ignore depth_test --fail-on error", 0),
    ("trim --redact all", 2)])
def test_it_answers_and_writes_as_it_does_here(board, words, count):
    command, *options = words.split()
    answer, files = ask(command, "a.jgfx", *options), take_files()
    done = there(command, "a.jgfx", *options, "--json")
    assert json.loads(done.stdout) == answer
    assert not re.search("^jgfx(?!: (install|sending|fetching))", done.stderr, re.M)
    assert (take_files(), len(files), board.logins) == (files, count, 1)
    wait_for(lambda: not list(board.cache.glob("copies/*/outputs-*")), "the far end to tidy up")


def test_an_exr_is_written_here(board):
    capture("b.jgfx", "0", "true_values")
    said = there("texture", "b.jgfx", "--id", 3, "--output=a.exr", "--edits", '{"skp":[]}').stderr
    assert_same(read_exr(Path("a.exr"))["B"], TEXTURES[3][..., 2])
    assert said.count('no field "skp"') == 1


def test_a_trace_and_a_reduction_come_back(board):
    name = 'é "t".json'
    answer = json.loads(there("trace", "a.jgfx", "--rounds", 1, "--skip-draw", 2, "--output", name,
                              "--json").stdout)
    assert answer["output"] == name and answer["replay_timing"]
    assert len(json.loads(Path(name).read_text())["traceEvents"]) == answer["events"]
    assert "a-reduced.jgfx" in there("reduce", "a.jgfx", "--test", "true").stdout
    assert Path("a-reduced.jgfx").stat().st_size < Path("a.jgfx").stat().st_size
    assert "cannot write" in there("trace", "a.jgfx", "--output", "no/t.json", status=2).stderr
    assert board.logins == 2


def test_an_interrupted_reduction_brings_its_best(board):
    waits = board.home / "waits"
    test = f'test ! -e outputs-*/output || {{ touch "{waits}"; exec sleep 100; }} # {{}}'
    with subprocess.Popen(["jgfx", "reduce", "a.jgfx", "--on", HOST, "--test", test],
                          env=environment(), stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                          preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as job:
        try:
            wait_for(waits.exists, "a trial after the first result")
        finally:
            job.send_signal(signal.SIGINT)
        said, errors = job.communicate(timeout=PATIENCE)
    assert job.returncode == 128 + signal.SIGINT and b"killed" not in errors
    assert b"the best so far" in said and ask("info", "a-reduced.jgfx")["frames"][0]["draws"] == 12


def test_an_editor_steps_there(board):
    launch = json.dumps({"seq": 1, "type": "request", "command": "launch",
                         "arguments": {"capture": "a.jgfx", "draw": 3, "vertex": 0}})
    said = subprocess.check_output(["jgfx", "dap", "--on", HOST], env=environment(), text=True,
                                   input=f"Content-Length: {len(launch)}\r\n\r\n{launch}")
    assert '"initialized"' in said and board.logins == 1


def test_two_captures_of_one_name_are_compared(board):
    Path("good").mkdir()
    capture("good/a.jgfx", "0", "planted_bug", "none", options=["--exit"])
    answer = json.loads(there("diff", "good/a.jgfx", "a.jgfx", "--rounds", 0, "--json",
                              status=1).stdout)
    assert answer["files"] == {"a": "good/a.jgfx", "b": "a.jgfx"}
    assert answer["first_difference"]["a"]["draw"] == 5


def test_the_doctor_examines_the_far_end(board):
    checks = json.loads(there("doctor", "--json").stdout)["checks"]
    assert [check["result"] for check in checks if check["check"] == "replay"] == ["ok"]


def test_a_command_that_replays_nothing_stays_here(board):
    assert (ask("info", "a.jgfx", "--on", HOST), board.logins) == (ask("info", "a.jgfx"), 0)


def test_python_replays_there(board):
    with jgfx.open("a.jgfx", on=HOST, env=environment(**{NO_DRIVER: "/nonexistent"})) as house:
        assert_same(house.frames[0].picture(), house.frames[0].picture(device=True))
        board.cut()
        with pytest.raises(jgfx.ReplayDied, match=f"(?s)a.jgfx on {HOST} ended .*lost the link"):
            house.frames[0].picture()
