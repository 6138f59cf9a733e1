"""Programs that crash, disks that fill up, signals and child processes."""
import contextlib
import os
import pty
import re
import signal
import subprocess
import time
from pathlib import Path

import pytest

from test_painter import exact, painting, replayed, said
from test_remote import board, capture_on, started, waiting_program  # noqa: F401
from tools import BIN, ask, capture, environment, notice_codes, run

# The painter's actions come after a frame's background and before its corner.
STOPPED_IN_FRAME_5 = {**exact(3, 4), 5: ("unfinished", painting(5, has_corner=False))}
# More than the ring holds, so that a program with nobody reading would block.
NOISE = "noise=3000000"


@pytest.mark.parametrize("action, status, ending", [
    ("crash", 139, "was killed by signal 11 (Segmentation fault)"),
    ("abort", 134, "was killed by signal 6 (Aborted)"),
    ("kill", 137, "was killed by signal 9 (Killed)"),
    ("_exit", 7, "exited with status 7")])
def test_program_ends_inside_a_frame(action, status, ending, tmp_path):
    path = tmp_path / "a.jgfx"
    done = capture(path, "3-7", "painter", "at=5", f"do={action}", status=status)
    assert said(done) == [f"painter {ending} in frame 5; saved 2 whole frames, and that one up to "
                          f"its last call, to {path}."]
    info = ask("info", path)
    assert (info["complete"], info["ending"], info["fatal_call"]) == (False, ending, None)
    assert f"Ending    the program {ending}\n" in run("jgfx", "info", path).stdout
    assert replayed(path) == STOPPED_IN_FRAME_5


def test_fatal_call_is_in_the_file(tmp_path):
    path = tmp_path / "a.jgfx"
    capture(path, "3-7", "painter", "at=5", "do=crash_in_driver", status=139)
    fatal = ask("info", path)["fatal_call"]
    assert (fatal["name"], fatal["arguments"]["pname"], fatal["returned"]) == \
        ("glGetIntegerv", "GL_VIEWPORT", False)
    assert run("jgfx", "calls", path).stdout.endswith("<- never returned\n")
    assert replayed(path) == STOPPED_IN_FRAME_5


def test_crash_while_data_is_being_recorded(tmp_path):
    capture(tmp_path / "a.jgfx", "3-7", "painter", "at=5", "do=crash_in_upload", status=139)
    assert replayed(tmp_path / "a.jgfx") == STOPPED_IN_FRAME_5


def test_draw_from_a_bad_client_array_is_named(tmp_path):
    command = "painter", "at=5", "do=crash_in_client_array"
    run(*command, status=-signal.SIGSEGV)
    capture(tmp_path / "a.jgfx", "3-7", *command, status=139)
    assert ask("info", tmp_path / "a.jgfx")["fatal_call"]["name"] == "glDrawArrays"
    assert replayed(tmp_path / "a.jgfx") == STOPPED_IN_FRAME_5


def test_crash_of_a_program_in_the_background(tmp_path):
    script = "(while kill -0 $$ 2>/dev/null; do sleep 0.02; done; exec painter at=5 do=abort) &"
    capture(tmp_path / "a.jgfx", "3-7", "sh", "-c", script)
    assert ask("info", tmp_path / "a.jgfx")["ending"] == "was killed by signal 6 (Aborted)"


def test_program_that_ends_with_fewer_frames_than_chosen(tmp_path):
    done = capture(tmp_path / "a.jgfx", "8-20", "painter")
    assert said(done) == ["painter exited with status 0 in frame 10; saved 2 whole frames, and "
                          f"that one up to its last call, to {tmp_path}/a.jgfx."]
    frames = ask("replay", tmp_path / "a.jgfx", "--check")["frames"]
    assert [frame["verdict"] for frame in frames] == ["matches", "matches", "unfinished"]


@contextlib.contextmanager
def held_in_frame_5(path, frames, *settings, launcher=(), stdin=subprocess.PIPE):
    """Yields jgfx-capture's process while the painter waits for its input to end."""
    command = [*launcher, BIN / "jgfx-capture", "--frames", frames, "--output", path,
               "painter", "at=5", "do=wait", *settings]
    with subprocess.Popen(command, env=environment(), text=True, stdin=stdin,
                          stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            assert process.stdout.readline().startswith("waiting")
            yield process
        finally:
            process.kill()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_signal_to_jgfx_capture_reaches_the_program(number, tmp_path):
    with held_in_frame_5(tmp_path / "a.jgfx", "3-7", launcher=["env", "--default-signal"]) as held:
        held.send_signal(number)
        assert held.wait(60) == 128 + number
    assert ask("info", tmp_path / "a.jgfx")["ending"].startswith(f"was killed by signal {number:d}")
    assert replayed(tmp_path / "a.jgfx") == STOPPED_IN_FRAME_5


def test_ctrl_c_at_a_terminal(tmp_path):
    keyboard, terminal = pty.openpty()
    with open(keyboard, "wb", buffering=0) as keys, open(terminal, "rb") as stdin, \
            held_in_frame_5(tmp_path / "a.jgfx", "3-7", stdin=stdin,
                            launcher=["env", "--default-signal", "setsid", "--ctty"]) as held:
        keys.write(b"\x03")
        assert held.wait(60) == 130
    assert ask("info", tmp_path / "a.jgfx")["ending"] == "was killed by signal 2 (Interrupt)"
    assert replayed(tmp_path / "a.jgfx") == STOPPED_IN_FRAME_5


@pytest.mark.parametrize("option", ["--block-signal=CHLD", "--ignore-signal=CHLD,HUP,PIPE"])
def test_inherited_signal_settings_pass_to_the_program(option, tmp_path):
    command = "grep", "-E", "^Sig(Blk|Ign)", "/proc/self/status"
    captured = run("env", option, "jgfx-capture", "--frames", "1", "--", *command, cwd=tmp_path,
                   status=1, timeout=30)
    assert captured.stdout == run("env", option, *command).stdout


def test_file_is_whole_while_the_program_runs_on(tmp_path):
    with held_in_frame_5(tmp_path / "a.jgfx", "3-4") as held:
        assert any("saved frames 3-4" in line for line in held.stderr)
        assert ask("info", tmp_path / "a.jgfx")["complete"]
        assert replayed(tmp_path / "a.jgfx") == exact(3, 4)
        assert held.communicate(timeout=60)[0] == "painted 10\n"


def test_killed_jgfx_capture(tmp_path):
    path = tmp_path / "a.jgfx"
    with held_in_frame_5(path, "3-9", NOISE) as held:
        deadline = time.monotonic() + 60
        while run("jgfx", "state", path, "--frame=5", "--draw=0", status=None).returncode:
            assert time.monotonic() < deadline
        held.kill()
        assert held.communicate(timeout=60)[0] == "painted 10\n"
    assert replayed(path) == STOPPED_IN_FRAME_5
    assert f"is cut short at byte {path.stat().st_size}," in run("jgfx", "info", path).stdout


def capture_with_room(size, path, status, *settings):
    """The limit is jgfx-capture's alone, since drivers write files of their own."""
    return run("prlimit", f"--fsize={size}:", "jgfx-capture", "--frames", "1-8", "--output", path,
               "--", "prlimit", "--fsize=unlimited:", "painter", NOISE, *settings, status=status)


def test_full_disk(tmp_path):
    path = tmp_path / "a.jgfx"
    done = capture_with_room(10_000_000, path, status=1)
    info = ask("info", path)
    whole = [frame["frame"] for frame in info["frames"] if frame["complete"]]
    assert done.stdout == "painted 10\n"
    # The first frame may hold the buffer's earlier contents too.
    assert whole in ([1, 2], [1, 2, 3])
    assert said(done) == [f"cannot write {path}: File too large. It holds {len(whole)} whole "
                          "frames; the program was left running."]
    assert not info["complete"] and notice_codes(info) == {"damaged_file"}
    assert exact(*whole).items() <= replayed(path).items()


def test_disk_that_is_full_from_the_start(tmp_path):
    done = capture_with_room(0, tmp_path / "a.jgfx", status=2)
    assert said(done) == [f"cannot write {tmp_path}/a.jgfx: File too large. Choose another place "
                          "with --output."]
    assert done.stdout == "" and list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("output, cause", [
    ("missing/a.jgfx", "No such file or directory"), (".", "Is a directory"),
    ("file/a.jgfx", "Not a directory"), ("x" * 300, "File name too long"),
    pytest.param("file", "Permission denied",
                 marks=pytest.mark.skipif(os.geteuid() == 0, reason="root can write any file"))],
    ids=lambda value: value[:20])
def test_unwritable_output_is_refused_before_the_program_starts(output, cause, tmp_path):
    (tmp_path / "file").touch(0o444)
    done = capture(output, "1", "painter", cwd=tmp_path, status=2)
    assert said(done) == [f"cannot write {output}: {cause}. Choose another place with --output."]
    assert done.stdout == ""


@pytest.fixture
def older(tmp_path):
    capture(tmp_path / "a.jgfx", "0", "painter")
    return tmp_path / "a.jgfx"


def test_older_capture_is_replaced_by_a_whole_one(older):
    capture(older, "3", "painter")
    assert list(older.parent.iterdir()) == [older]
    assert replayed(older) == exact(3)


@pytest.mark.parametrize("command, status", [(["./missing"], 127), (["painter", "count=2"], 1)])
def test_older_capture_outlives_a_run_that_saved_nothing(command, status, older):
    capture(older, "3", *command, status=status)
    assert list(older.parent.iterdir()) == [older]
    assert replayed(older) == exact(0)


def test_older_capture_outlives_a_crash(older):
    done = capture(older, "3-7", "painter", "at=5", "do=abort", status=134)
    assert replayed(older) == exact(0)
    assert said(done)[0].endswith(f"to {older}.new.jgfx.")
    assert said(done)[1] == f"the older {older} was kept."
    assert replayed(older.parent / "a.jgfx.new.jgfx") == STOPPED_IN_FRAME_5


def test_older_capture_outlives_a_full_disk(older):
    capture_with_room(1_000_000, older, status=1)
    assert replayed(older) == exact(0)


@pytest.mark.parametrize("has_older", [False, True])
@pytest.mark.parametrize("frames", ["3", "7"], ids=["saved already", "still waiting"])
def test_two_captures_with_one_output(frames, has_older, tmp_path):
    path = tmp_path / "a.jgfx"
    if has_older:
        capture(path, "0", "painter")
    with held_in_frame_5(path, frames) as held:
        second = capture(path, "1", "painter")
        first_words = held.communicate("\n", timeout=60)[1]
    assert sorted(file.name for file in tmp_path.iterdir()) == ["a-2.jgfx", "a.jgfx"]
    for frame, words in (int(frames), first_words), (1, second.stderr):
        assert replayed(Path(re.search(r"saved frame \d to (\S+)", words)[1])) == exact(frame)
    assert (first_words + second.stderr).count(f"another capture has taken {path}") == 1


def test_two_captures_on_a_board_with_one_output(board, tmp_path):  # noqa: F811
    with started("--frames", "7", "--output", "a.jgfx", "./painter", "at=5", "do=wait") as first:
        waiting_program(first)
        capture_on("--frames", "1", "--output", "a.jgfx", "./painter")
        assert b"another capture has taken" in first.communicate(timeout=60)[1]
    assert replayed(tmp_path / "a.jgfx") == exact(1)
    assert replayed(tmp_path / "a-2.jgfx") == exact(7)


def test_crash_after_the_disk_has_filled_is_told(tmp_path):
    done = capture_with_room(1_000_000, tmp_path / "a.jgfx", 139, "at=6", "do=crash")
    assert "was killed by signal 11" in said(done)[-1]


@pytest.mark.parametrize("action, frame", [
    ("fork", 1), ("fork", 4), ("fork_exit", 1), ("fork_exit", 4), ("fork_exec", 4), ("close", 1),
    ("close", 4)])
def test_children_and_closed_descriptors_change_nothing(action, frame, tmp_path):
    capture(tmp_path / "a.jgfx", "3-5", "painter", f"at={frame}", f"do={action}")
    assert [each["calls"] for each in ask("info", tmp_path / "a.jgfx")["frames"]] == [8, 8, 8]
    assert replayed(tmp_path / "a.jgfx") == exact(3, 4, 5)


def test_compositor_that_starts_clients(tmp_path, tmp_path_factory):
    capture(tmp_path / "a.jgfx", "0-1", "weston", "--backend=headless-backend.so", "--use-gl",
            "--no-config", "--width=320", "--height=240", options=["--exit"],
            XDG_RUNTIME_DIR=tmp_path_factory.mktemp("wl"))
    frames = ask("replay", tmp_path / "a.jgfx", "--check")["frames"]
    assert [(frame["verdict"], frame["width"]) for frame in frames] == [("matches", 320)] * 2


def test_process_picks_a_child(tmp_path):
    capture(tmp_path / "a.jgfx", "3", "painter", "at=4", "do=fork_exec",
            options=["--process", "second_painter"])
    assert replayed(tmp_path / "a.jgfx") == {3: ("matches", painting(103))}
