"""--last: the flight recorder."""
import os
import select
import shlex
import signal
import subprocess

import pytest

from test_painter import painting, replayed, said
from test_triggers import captures, frames_of, next_file, next_line, started
from tools import BIN, ask, capture, environment, run


def fly(folder, line, status=0):
    return run("jgfx-capture", *shlex.split(line), cwd=folder, status=status)


def whole_frames(path):
    """Their numbers. Checks that they replay as painted, and that an unfinished one follows."""
    *frames, (last, (verdict, _)) = replayed(path).items()
    assert frames == [(number, ("matches", painting(number % 256)))
                      for number in range(last - len(frames), last)]
    assert verdict == "unfinished"
    return range(last - len(frames), last)


@pytest.mark.parametrize("action, status", [("crash_in_driver", 139), ("kill", 137)])
def test_crash_at_frame_5000(action, status, tmp_path):
    fly(tmp_path, f"--last 30 painter count=6000 at=5000 do={action}", status)
    frames = whole_frames(tmp_path / "painter-last-1.jgfx")
    assert frames.stop == 5000 and 30 <= len(frames) < 60
    info = ask("info", tmp_path / "painter-last-1.jgfx")
    assert "signal" in info["ending"] and not info["notices"] and not info["trigger"]
    assert bool(info["fatal_call"]) == (action == "crash_in_driver")


def test_times_and_stacks_hold_across_segments(tmp_path):
    fly(tmp_path, "--last 10 --stacks --output a.jgfx painter count=99 at=38 do=crash", 139)
    calls = ask("calls", tmp_path / "a.jgfx", "--stacks")["calls"]
    assert {call["frame"] for call in calls} == set(range(21, 39))
    times = [call["time_us"] for call in calls]
    assert times == sorted(times) and times[0] < times[-1]
    stacks = [call["stack"] for call in calls if call["name"] == "glClear"]
    assert stacks[0] != stacks[1] and stacks[:34] == stacks[:2] * 17


def test_nothing_is_saved_if_nothing_happens(tmp_path):
    done = fly(tmp_path, "--last 30 painter count=100", 1)
    assert said(done)[-1] == \
        "painter ended after 100 frames, with no crash and no trigger; nothing was saved."
    assert captures(tmp_path) == []


def test_crash_that_a_script_hides(tmp_path):
    fly(tmp_path, "--last 10 -- sh -c 'painter count=99 at=25 do=crash; painter count=30; true'")
    assert captures(tmp_path) == ["sh-last-1.jgfx"]
    assert whole_frames(tmp_path / "sh-last-1.jgfx") == range(11, 25)


def test_it_goes_on_after_a_trigger(tmp_path):
    fly(tmp_path, "actor pause=0 count=80 trigger=25 again=62 --last 10 --output a.jgfx")
    assert captures(tmp_path) == ["a-2.jgfx", "a.jgfx"]
    assert frames_of(tmp_path / "a.jgfx") == list(range(11, 26))
    assert frames_of(tmp_path / "a-2.jgfx") == list(range(46, 63))


def test_the_frame_with_the_error_is_saved_with_those_after_it(tmp_path):
    fly(tmp_path, "actor pause=0 count=80 error=33 --last 10 --on-error --count 2 --exit")
    assert frames_of(tmp_path / "actor-last-1.jgfx") == list(range(21, 36))
    assert [call["frame"] for call in ask("calls", tmp_path / "actor-last-1.jgfx")["calls"]
            if call["error"]] == [33]


def test_slow_frame(tmp_path):
    fly(tmp_path, "actor pause=0 count=40 slow=25 --last 10 --on-slow '0,9 s' --output a.jgfx")
    assert frames_of(tmp_path / "a.jgfx") == list(range(11, 26))
    trigger = ask("info", tmp_path / "a.jgfx")["trigger"]
    assert (trigger["kind"], trigger["frame"]) == ("slow", 25) and trigger["time_us"] > 990000
    assert "Trigger   frame 25 took" in run("jgfx", "info", tmp_path / "a.jgfx").stdout


def test_signal_saves_the_frames_before_it(tmp_path):
    with started(tmp_path, "--last 3 actor") as process:
        next_line(process.stderr, rf"keeping the last 3 frames.*--trigger {process.pid}")
        process.send_signal(signal.SIGUSR1)
        assert frames_of(tmp_path / next_file(process))


def test_program_that_hangs(tmp_path):
    with subprocess.Popen([BIN / "jgfx-capture", "--last", "10", "painter", "count=99", "at=25",
                           "do=wait"], cwd=tmp_path, env=environment(), text=True,
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE) as process:
        try:
            next_line(process.stdout, "waiting")
            os.kill(process.pid, signal.SIGUSR1)
            next_line(process.stderr, "painter was stuck in frame 25")
        finally:
            process.terminate()
    assert whole_frames(tmp_path / "painter-last-1.jgfx") == range(11, 25)


NOISY = "painter count=999 noise=100000 do=crash"
CRASH = "was killed by signal 11 (Segmentation fault)"


def test_limit_keeps_fewer_frames_and_says_so(tmp_path):
    done = fly(tmp_path, f"--last 100 --limit 2mb --spill 0 --output a.jgfx {NOISY} at=150", 139)
    frames = whole_frames(tmp_path / "a.jgfx")
    assert frames.stop == 150 and 1 <= len(frames) < 20
    assert (tmp_path / "a.jgfx").stat().st_size < 2.1e6
    assert said(done)[-1] == \
        f"only {len(frames)} of the last 100 frames fitted in --limit 2mb and --spill 0."


def test_frame_that_is_larger_than_the_limit(tmp_path):
    done = fly(tmp_path, f"--last 10 --limit 32K --spill 32K {NOISY} at=25", 139)
    assert "do not fit in --limit 32K and --spill 32K" in said(done)[1]
    assert CRASH in said(done)[-2] + said(done)[-1] and "Enter" not in done.stderr


def test_what_memory_cannot_hold_is_spilled(tmp_path):
    """Three times --spill passes through the spill file."""
    done = fly(tmp_path, f"--last 30 --limit 1M --spill 4M --output a.jgfx {NOISY} at=150", 139)
    frames = whole_frames(tmp_path / "a.jgfx")
    assert frames.stop == 150 and len(frames) >= 30 and "fit" not in done.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.jgfx", "pictures"]


@pytest.mark.parametrize("room", ["--limit 12M --spill 0", "--limit 1M --spill 12M"])
def test_unchanged_contents_are_held_once(room, tmp_path):
    fly(tmp_path, f"--last 10 {room} --output a.jgfx churner scene=8 count=99 crash=25", 134)
    verdicts = [verdict for verdict, _ in replayed(tmp_path / "a.jgfx").values()]
    assert verdicts == ["matches"] * 14 + ["unfinished"]
    capture(tmp_path / "one.jgfx", "11", "churner", "scene=8", "count=12")
    assert (tmp_path / "a.jgfx").stat().st_size < 1.1 * (tmp_path / "one.jgfx").stat().st_size


def camera(folder, options, settings):
    """Runs a workload until it fails. Returns what was said, and the frames that were kept."""
    done = fly(folder, f"{options} --output a.jgfx workload target=pbuffer status=3 {settings}", 3)
    frames = ask("replay", folder / "a.jgfx", "--check")["frames"]
    assert {frame["verdict"] for frame in frames[:-1]} == {"matches"}
    return done.stderr, len(frames) - 1


def test_camera_is_kept_whole_at_default_options(tmp_path):
    """Its data goes round the ring many times, and its segments are shorter than the 30 frames."""
    messages, frames = camera(tmp_path, "--last 30", "run=nv12 count=62")
    assert 30 <= frames < 60 and "fit" not in messages
    assert len(ask("info", tmp_path / "a.jgfx")["stalls"]["ranges"]) == 2


def test_capture_that_goes_round_the_backlog(tmp_path):
    """Its uploads come faster than they are compressed, and are more than the backlog holds."""
    capture(tmp_path / "a.jgfx", "2-19", "workload", "target=pbuffer", "run=stream", "count=20",
            cwd=tmp_path)
    frames = ask("replay", tmp_path / "a.jgfx", "--check")["frames"]
    assert [frame["verdict"] for frame in frames] == ["matches"] * 18


def test_camera_that_does_not_fit_spares_the_disk(tmp_path):
    messages, frames = camera(tmp_path, "--last 30 --limit 24M", "run=nv12 count=120")
    assert "without --spill the disk is spared" in messages and 1 <= frames < 9


def test_what_compresses_well_is_kept_within_a_small_limit(tmp_path):
    messages, frames = camera(tmp_path, "--last 10 --limit 4M --spill 0", "run=calls count=14")
    assert frames >= 10 and "fit" not in messages


def test_program_goes_on_while_a_file_is_written(tmp_path):
    """Nothing reads the file until the program has sent several times what the ring holds."""
    os.mkfifo(tmp_path / "a.jgfx")
    reader = os.open(tmp_path / "a.jgfx", os.O_RDWR | os.O_NONBLOCK)
    line = "--last 1000 --on-slow 0.001 --output a.jgfx painter count=999 noise=100000 at=400"
    with subprocess.Popen([BIN / "jgfx-capture", *line.split(), "do=wait"], cwd=tmp_path,
                          env=environment(), text=True, stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE) as process:
        try:
            next_line(process.stdout, "waiting")
            assert select.select([reader], [], [], 60)[0] and os.read(reader, 5) == b"\x89JGFX"
        finally:
            process.kill()
            os.close(reader)


def fly_with_room(size, folder, line):
    return run("prlimit", f"--fsize={size}:", "jgfx-capture", *line.split(), "--output", "a.jgfx",
               "--", "prlimit", "--fsize=unlimited:", *NOISY.split(), "at=35", cwd=folder,
               status=139, TMPDIR=folder)


def test_full_disk_at_a_crash_keeps_the_newest_frames(tmp_path):
    done = fly_with_room(1_000_000, tmp_path, "--last 10")
    assert whole_frames(tmp_path / "a.jgfx") == range(31, 35)
    assert f"{CRASH} in frame 35; saved 4 whole frames" in said(done)[-2]
    assert said(done)[-1] == \
        "only the newest 4 of the last 10 frames fitted in a.jgfx (File too large)."
    assert ask("info", tmp_path / "a.jgfx")["ending"] == CRASH
    assert captures(tmp_path) == ["a.jgfx"]


def test_disk_that_is_too_small_for_one_segment(tmp_path):
    done = fly_with_room(400_000, tmp_path, "--last 10")
    assert f"{CRASH}. Cannot write a.jgfx: File too large" in said(done)[-1]
    assert ask("info", tmp_path / "a.jgfx")["ending"] == CRASH


def test_crash_is_saved_elsewhere_if_the_disk_takes_nothing(tmp_path):
    done = run("jgfx-capture", "--last", "10", "--output", "/dev/full", *NOISY.split(), "at=35",
               status=139, TMPDIR=tmp_path)
    assert "No space left on device" in done.stderr and CRASH in done.stderr
    name, = captures(tmp_path)
    assert said(done)[-1].endswith(f"to {tmp_path / name}.")
    assert whole_frames(tmp_path / name) == range(21, 35)


def test_spill_that_the_disk_refuses_is_named(tmp_path):
    done = fly_with_room(1_000_000, tmp_path, "--last 30 --limit 300K")
    assert "and the rest cannot be spilled to" in said(done)[1]
    assert "(File too large)" in said(done)[1]


@pytest.mark.parametrize("line, problem", [
    ("--last 0", "whole number from 1"), ("--last 3 --frames 5", "both choose"),
    ("--on-slow 20 --wait", "needs --last"), ("--limit 1G --frames 1", "needs --last"),
    ("--last 3 --limit 256", "a size from 4K"), ("--last 3 --on-slow 1,000", "comma"),
    ("--spill 0 --wait", "--spill needs --last"), ("--last 3 --spill lots", "a size from 0"),
    ("--last 3 --frame-end exit", "whole run")])
def test_refusals(line, problem, tmp_path):
    assert problem in fly(tmp_path, f"{line} painter", 2).stderr
