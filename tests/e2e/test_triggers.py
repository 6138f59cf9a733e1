"""Captures whose frames are chosen by a key, a signal, a timer, an error or the program."""
import contextlib
import os
import pty
import re
import shlex
import signal
import subprocess
import termios
import tty

import pytest

from test_painter import exact, painting, replayed, said
from tools import BIN, ROOT, ask, environment, run


def next_line(stream, pattern):
    """Reads up to the first line that matches."""
    for line in stream:
        if match := re.search(pattern, line):
            return match
    raise AssertionError(f"no line matched {pattern}")


@contextlib.contextmanager
def started(folder, line, stdin=subprocess.DEVNULL, launcher=(), **variables):
    """Yields jgfx-capture's process once the actor runs, with the actor's id as `actor`."""
    with subprocess.Popen([*launcher, BIN / "jgfx-capture", *shlex.split(line)], cwd=folder,
                          env=environment(**variables), text=True, stdin=stdin,
                          stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            process.actor = int(next_line(process.stdout, r"pid (\d+)")[1])
            yield process
        finally:
            (folder / "stop").touch()
            process.wait(60)


def next_file(process):
    return next_line(process.stderr, r"saved frames? \S+ to (.*) \(")[1]


def frames_of(path):
    """The frames' numbers, once it is checked that each replays as it was painted."""
    frames = replayed(path)
    assert frames == {number: ("matches", painting(number % 256)) for number in frames}
    info = ask("info", path)
    assert info["complete"] and info["device"]["GL_RENDERER"] and not info["notices"]
    return list(frames)


def captures(folder):
    return sorted(path.name for path in folder.iterdir() if path.is_file() and path.name != "stop")


def capture_actor(folder, line, status=0):
    return run("jgfx-capture", "actor", "count=10", "pause=0", *shlex.split(line), cwd=folder,
               status=status)


def test_every_way_to_trigger_makes_a_file_that_stands_alone(tmp_path):
    line = "--wait --count 3 --output a.jgfx -- sh -c 'actor; true'"
    with started(tmp_path, line, stdin=subprocess.PIPE) as process:
        assert next_line(process.stderr, r"To save 3 frames.*--trigger (\d+)")[1] == \
            str(process.pid)
        assert captures(tmp_path) == []
        ways = [lambda: print(file=process.stdin, flush=True),
                lambda: print("now\r", file=process.stdin, flush=True),
                lambda: (process.stdin.close(), process.send_signal(signal.SIGUSR1)),
                lambda: run("jgfx-capture", "--trigger", process.pid),
                lambda: run("jgfx-capture", f"--trigger={process.actor}")]
        last = -1
        for number, trigger in enumerate(ways, 1):
            trigger()
            assert next_file(process) == f"a-{number}.jgfx"
            frames = frames_of(tmp_path / f"a-{number}.jgfx")
            assert frames == [frames[0], frames[0] + 1, frames[0] + 2] and frames[0] > last
            last = frames[-1]
    assert process.returncode == 0 and len(captures(tmp_path)) == len(ways)
    assert "Trigger   the user" in run("jgfx", "info", tmp_path / "a-5.jgfx").stdout


@pytest.mark.parametrize("is_terminal", [False, True])
def test_program_gets_lines_with_text_but_not_a_bare_enter(is_terminal, tmp_path):
    theirs, ours = reversed(pty.openpty()) if is_terminal else os.pipe()
    script = 'actor & read line; echo "read <$line>"; wait'
    launcher = ["setsid", "--ctty"] if is_terminal else []
    with open(ours, "wb", buffering=0) as keys, open(theirs, "rb") as stdin, \
            started(tmp_path, f"--wait -- sh -c {shlex.quote(script)}", stdin,
                    launcher) as process:
        keys.write(b"\n")
        assert len(frames_of(tmp_path / next_file(process))) == 1
        keys.write(b"hello\n")
        assert next_line(process.stdout, "read <(.*)>")[1] == "hello"
        assert next_file(process) == "sh-trigger-2.jgfx"


def test_program_keeps_a_terminal_whose_modes_it_can_set(tmp_path):
    keyboard, terminal = pty.openpty()
    with open(keyboard, "wb", buffering=0) as keys, open(terminal, "rb") as stdin, \
            started(tmp_path, "--wait -- sh -c 'stty -echo && exec actor'", stdin) as process:
        keys.write(b"\n")
        next_file(process)
        assert not termios.tcgetattr(terminal)[3] & termios.ECHO


def test_binary_input_is_passed_on_whole(tmp_path):
    data = b"\0" + bytes(range(256)) * 1000 + b"\n\n\r\n"
    done = subprocess.run([BIN / "jgfx-capture", "--wait", "cat"], input=data, cwd=tmp_path,
                          capture_output=True, timeout=60)
    assert done.stdout == data


def test_end_of_input_is_no_trigger(tmp_path):
    done = subprocess.run([BIN / "jgfx-capture", "--wait", "actor", "count=10"], input="",
                          env=environment(), cwd=tmp_path, capture_output=True, text=True)
    assert said(done)[1:] == ["actor ended after 10 frames, with no trigger; nothing was saved. "
                              "Press Enter while it runs, or try --frames 9."]
    assert done.returncode == 1 and captures(tmp_path) == []


def test_trigger_signals_nothing_but_a_waiting_jgfx_capture(tmp_path):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as other:
        assert "is neither jgfx-capture nor" in run("jgfx-capture", "--trigger", other.pid,
                                                    status=1).stderr
    assert other.returncode == 0
    assert "is not running" in run("jgfx-capture", "--trigger", other.pid, status=1).stderr
    with started(tmp_path, "actor --frames 1") as process:
        for pid in process.pid, process.actor:
            assert "is not waiting" in run("jgfx-capture", "--trigger", pid, status=1).stderr
        process.send_signal(signal.SIGUSR1)
        next_file(process)
    assert process.returncode == 0


def test_killed_while_waiting(tmp_path):
    with started(tmp_path, "--wait -- sh -c 'actor & read line; touch stop; wait; echo $line'",
                 stdin=subprocess.PIPE) as process:
        process.kill()
        process.wait()
        assert process.communicate("still read\n", timeout=60)[0] == "done\nstill read\n"
    assert captures(tmp_path) == []


@pytest.mark.parametrize("options, names", [
    ("", ["actor-trigger-1.jgfx", "actor-trigger-2.jgfx"]),
    ("--output a.jgfx", ["a-1.jgfx", "a-2.jgfx"]), ("--output a", ["a-1.jgfx", "a-2.jgfx"])])
def test_program_triggers(options, names, tmp_path):
    capture_actor(tmp_path, f"trigger=2 again=3 frames=2 --wait --count 5 {options}")
    assert captures(tmp_path) == names
    assert [frames_of(tmp_path / name) for name in names] == [[3, 4], [5, 6]]
    assert ask("info", tmp_path / names[1])["trigger"]["kind"] == "program"


@pytest.mark.parametrize("name", run("scenario", "--list").stdout.split()[::8])
def test_scenario_cut_into_files(name, tmp_path):
    done = run("jgfx-capture", "scenario", name, "--wait", "--count=2", "--env",
               f"LD_PRELOAD={BIN.parent}/lib/tests/libinsistent.so", cwd=tmp_path)
    assert done.stdout == run("scenario", name).stdout
    assert captures(tmp_path)
    for file in captures(tmp_path):
        answer = ask("replay", tmp_path / file)
        assert answer["notices"] == []
        assert {frame["verdict"] for frame in answer["frames"]} <= {"matches", "unfinished"}


def test_program_that_a_script_starts_again_takes_over(tmp_path):
    script = "actor count=5 trigger=1; sleep 0.5; actor"
    with started(tmp_path, f"--wait -- sh -c '{script}'") as process:
        assert frames_of(tmp_path / next_file(process)) == [2]
        run("jgfx-capture", "--trigger", next_line(process.stdout, r"pid (\d+)")[1])
        assert len(frames_of(tmp_path / next_file(process))) == 1


def test_single_keys_reach_a_program_that_set_the_modes_elsewhere(tmp_path):
    keyboard, terminal = pty.openpty()
    script = "actor & until stty -a | grep -q -- -icanon; do sleep 0.02; done; head -c1; echo"
    with open(keyboard, "wb", buffering=0) as keys, open(terminal, "rb") as stdin, \
            started(tmp_path, f"--wait -- sh -c '{script}'", stdin) as process:
        tty.setcbreak(terminal)
        keys.write(b"k")
        assert process.stdout.readline() == "k\n"


def test_numbers_skip_older_files(tmp_path):
    (tmp_path / "a-2.jgfx").write_text("older")
    capture_actor(tmp_path, "trigger=2 again=6 --wait --output a.jgfx")
    assert (tmp_path / "a-2.jgfx").read_text() == "older"
    assert [frames_of(tmp_path / name) for name in ("a-1.jgfx", "a-3.jgfx")] == [[3], [7]]


def test_exit_after_the_first_trigger(tmp_path):
    done = capture_actor(tmp_path, "trigger=2 again=6 --wait --exit")
    assert "done" not in done.stdout and captures(tmp_path) == ["actor-trigger-1.jgfx"]


def test_program_that_ends_inside_a_later_capture(tmp_path):
    done = capture_actor(tmp_path, "trigger=0 again=7 --wait --count 4 --output a.jgfx")
    assert frames_of(tmp_path / "a-1.jgfx") == [1, 2, 3, 4]
    assert said(done)[2].startswith("actor exited with status 0 in frame 10; saved 2 whole")
    assert exact(8, 9).items() <= replayed(tmp_path / "a-2.jgfx").items()


def test_trigger_in_the_last_frame_leaves_no_file(tmp_path):
    done = capture_actor(tmp_path, "trigger=0 again=9 --wait")
    assert said(done)[2:] == ["actor ended before a frame followed the last trigger."]
    assert captures(tmp_path) == ["actor-trigger-1.jgfx"]


def test_file_that_cannot_be_made_costs_one_capture(tmp_path):
    (tmp_path / "out").mkdir()
    with started(tmp_path, "actor --wait --output out/a.jgfx") as process:
        (tmp_path / "out").rmdir()
        process.send_signal(signal.SIGUSR1)
        next_line(process.stderr, "cannot write out/a-1.jgfx: No such file")
        (tmp_path / "out").mkdir()
        process.send_signal(signal.SIGUSR1)
        assert len(frames_of(tmp_path / next_file(process))) == 1
    assert process.returncode == 1


def test_timer(tmp_path):
    with started(tmp_path, "actor --after 0,3 --count 2 --output a.jgfx") as process:
        assert next_file(process) == "a.jgfx"
    assert len(frames_of(tmp_path / "a.jgfx")) == 2
    assert ask("info", tmp_path / "a.jgfx")["trigger"]["kind"] == "timer"


@pytest.mark.parametrize("text", ["150.5", "150,5", "150.5s", " 150,50 S", "150500ms"])
def test_ways_to_write_a_time(text, tmp_path):
    done = capture_actor(tmp_path, f"--after '{text}'", status=1)
    assert said(done) == ["actor ended after 10 frames, before 150.5 s had passed; nothing was "
                          "saved. Try a shorter --after."]


@pytest.mark.parametrize("settings, seen", [
    ("", []), ("ask=0", ["error 0x501 in frame 4"]), ("ask=8", ["error 0x501 in frame 8"]),
    ("ask=0 in=other", [])])
def test_on_error(settings, seen, tmp_path):
    done = capture_actor(tmp_path, f"error=4 {settings} --on-error --count 2")
    path = tmp_path / "actor-trigger-1.jgfx"
    assert done.stdout.splitlines()[1:] == [*seen, "done"]
    assert frames_of(path) == [5, 6]
    assert "Trigger   GL_INVALID_VALUE, seen in frame 4" in run("jgfx", "info", path).stdout


@pytest.mark.parametrize("line, explanation", [
    ("--on-error", "actor ended after 10 frames, and no GL error was seen; nothing was saved."),
    ("--on-error error=9", "actor ended after 10 frames, and none followed its GL_INVALID_VALUE; "
     "nothing was saved. Try --frames 9, which holds the error."),
    ("--wait trigger=9", "actor ended after 10 frames, and none followed the trigger; nothing was "
     "saved. Try --frames 9."),
    ("--wait trigger=1 end=mark --frame-end swap", "actor never swapped; nothing was saved. It "
     "called jgfx_frame_end 10 times: try --frame-end mark with frames up to 9.")])
def test_nothing_saved(line, explanation, tmp_path):
    assert said(capture_actor(tmp_path, line, status=1))[-1] == explanation
    assert captures(tmp_path) == []


@pytest.mark.parametrize("line, frame_end, frames", [
    ("end=mark --frames 3-4", "mark", [3, 4]),
    ("end=mark target=framebuffer --frames 0-1", "mark", [0, 1]),
    ("end=mark target=framebuffer trigger=5 --on-error", "mark", [6]),
    ("end=both --frames 3-4", "swap", [3, 4]),
    ("end=both --frames 3-4 --frame-end mark", "mark", [3, 4])])
def test_marked_frames(line, frame_end, frames, tmp_path):
    capture_actor(tmp_path, f"{line} --output a.jgfx")
    assert frames_of(tmp_path / "a.jgfx") == frames
    assert ask("info", tmp_path / "a.jgfx")["frame_end"] == frame_end


def test_header_is_harmless_without_jgfx(tmp_path):
    done = run("actor", "count=3", "trigger=1", "end=mark", "ask=0", cwd=tmp_path)
    assert re.fullmatch(r"pid \d+, present 0\ndone\n", done.stdout)


@pytest.mark.parametrize("compiler", ["cc -std=c89", "cc -std=c11", "c++ -xc++ -std=c++98",
                                      "c++ -xc++ -std=c++17 -Wold-style-cast"])
def test_header_compiles(compiler, tmp_path):
    (tmp_path / "a.c").write_text('#include "jgfx.h"\nint main(void) { jgfx_trigger(1); '
                                  "jgfx_frame_end(); return 5 + jgfx_is_present(); }\n")
    run(*compiler.split(), "-Wall", "-Wextra", "-pedantic", "-Werror", "a.c", "-ldl",
        f"-I{ROOT}/interposer/include", cwd=tmp_path)
    run("./a.out", cwd=tmp_path, status=5)
    # A sanitized library cannot be preloaded into a plain program.
    if "san.so" not in run("ldd", BIN / "jgfx-capture").stdout:
        run("jgfx-capture", "--wait", "./a.out", cwd=tmp_path, status=6)


@pytest.mark.parametrize("line, complaint", [
    ("--wait --frames 1", "--frames and --wait both choose the frames"),
    ("--after 1 --frames 1", "--frames and --after both"),
    ("--on-error --frames 1", "--frames and --on-error both"),
    ("--count 2", "--count needs --wait, --after or --on-error"),
    ("--count 2 --frames 1", "--count needs"),
    ("--wait --count 0", "--count takes a whole number from 1 to 100000, not '0'."),
    ("--wait --count 100001", "--count takes"), ("--wait --count", "--count needs a value"),
    ("--wait --frame-end exit", "so none can follow --wait"),
    ("--after -1", "--after takes a time"), ("--after nan", "--after takes a time"),
    ("--after 2x", "--after takes a time"), ("--after", "--after needs a value"),
    ("--after 99999999", "up to 30 days"), ("--after 1,500", "may mark thousands or decimals"),
    ("--trigger 0", "--trigger takes a whole number"), ("--trigger -1", "--trigger takes a whole"),
    ("--trigger 2147483647", "--trigger takes a process id and nothing else"),
    ("--wait --output missing/a.jgfx", "cannot write missing/a.jgfx: No such file or directory"),
    ("--after 1 --output .", "cannot write .: Is a directory"),
    ("--wait --output /dev/null", "--wait makes numbered files")])
def test_bad_usage_is_refused_before_the_program_starts(line, complaint, tmp_path):
    done = capture_actor(tmp_path, line, status=2)
    assert len(said(done)) == 1 and complaint in said(done)[0]
    assert done.stdout == "" and captures(tmp_path) == []
