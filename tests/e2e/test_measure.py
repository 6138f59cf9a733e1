"""Call times and threads, --gpu-times and --stacks."""
import os
import shutil
import socket
import time

import pytest

from tools import BIN, ROOT, Server, ask, capture, over_driver, run

OVER_DRIVER = over_driver("planted_driver")
SOURCE = ROOT / "tests/measure/measured.c"
# The planted GPU takes a microsecond for each vertex.
PLANTED_TIMES = [0, 0, 0, 4, 0, 4, 0, 4, 0, 0, 16]

needs_symbols = pytest.mark.skipif(
    "JGFX_SYMBOLS:BOOL=OFF" in (BIN.parent / "CMakeCache.txt").read_text(),
    reason="built without JGFX_SYMBOLS")


def record(path, *options, frames="1-2", extra="", program="measured", **variables):
    return capture(path, frames, *OVER_DRIVER, program, extra, options=options, **variables)


def named(calls, name):
    return [call for call in calls if call["name"] == name]


def draws_of(path, frame):
    return ask("calls", path, "--draws", "--frame", frame)["calls"]


def line_of(comment):
    return [comment in line for line in SOURCE.read_text().splitlines()].index(True) + 1


def test_calls_are_timed_on_the_monotonic_clock(tmp_path):
    began = time.monotonic() * 1e6
    record(tmp_path / "a.jgfx", frames="1,3")
    ended = time.monotonic() * 1e6
    calls = ask("calls", tmp_path / "a.jgfx")["calls"]
    assert began < calls[0]["time_us"] and calls[-1]["time_us"] < ended
    for before, call in zip(calls, calls[1:]):
        idle = call["time_us"] - before["time_us"] - before["cpu_us"] - call["jgfx_us"]
        assert idle > -0.5, call
        if call["name"] == "glLineWidth":
            assert idle > 19999, "the program's sleep is neither the driver's time nor jgfx's"
            assert call["cpu_us"] > 29999
    assert calls[0]["jgfx_us"] > 0 and named(calls, "eglSwapBuffers")[0]["jgfx_us"] > 0
    assert {call["time_us"] for call in ask("calls", tmp_path / "a.jgfx", "--all")["calls"]
            if call["restores"]} == {None}
    text = run("jgfx", "calls", tmp_path / "a.jgfx", "--times").stdout
    row = next(line for line in text.splitlines() if "glLineWidth" in line).split()
    assert "cpu us" in text and float(row[2]) == named(calls, "glLineWidth")[0]["cpu_us"]


def test_recording_cheap_calls_is_not_blamed_on_the_program(tmp_path):
    """The program does nothing between them. Gaps in which it lost its core are left out."""
    capture(tmp_path / "a.jgfx", "1", "load", "count=2", "calls=8000")
    calls = ask("calls", tmp_path / "a.jgfx")["calls"][2000:]
    gaps = [(call["time_us"] - before["time_us"] - before["cpu_us"], call["jgfx_us"])
            for before, call in zip(calls, calls[1:])]
    usual = sorted(gaps)[:len(gaps) * 99 // 100]
    assert sum(own for _, own in usual) > sum(gap for gap, _ in usual) / 2


def test_dense_calls_agree_with_the_programs_own_clock(tmp_path):
    lines = record(tmp_path / "a.jgfx", frames="0", extra="clock").stdout.splitlines()
    readings = [int(line.split()[1]) / 1e3 for line in lines if line.startswith("clock")]
    calls = named(ask("calls", tmp_path / "a.jgfx")["calls"], "glDepthFunc")
    assert len(calls) == 5000
    for before, call, after in zip(readings, calls, readings[1:]):
        assert before - 2 < call["time_us"] <= call["time_us"] + call["cpu_us"] < after + 2


def test_threads_have_the_kernels_ids_and_names(tmp_path):
    done = record(tmp_path / "a.jgfx", frames="1", extra="thread")
    loader = int([line for line in done.stdout.splitlines() if "loader" in line][1].split()[1])
    threads = ask("calls", tmp_path / "a.jgfx")["threads"]
    assert [thread["name"] for thread in threads] == ["measured", "loader"]
    assert threads[1] == {"thread": 2, "tid": loader, "name": "loader"}
    assert ask("info", tmp_path / "a.jgfx")["threads"] == threads
    assert f'("loader", id {loader})' in run("jgfx", "calls", tmp_path / "a.jgfx").stdout


def test_older_capture_says_what_it_lacks():
    path = ROOT / "captures/v1-map-coherent.jgfx"
    said = run("jgfx", "calls", path, "--times", "--stacks").stderr
    assert "holds no times" in said and "Capture with --stacks" in said
    assert {call["cpu_us"] for call in ask("calls", path)["calls"]} == {None}
    assert ask("profile", path, "--rounds", 1)["device_timing"] is None
    assert "--gpu-times" in run("jgfx", "profile", path, "--by-device", status=2).stderr


@pytest.mark.parametrize("bits", [32, 64])
def test_timestamps_time_each_draw(bits, tmp_path):
    path = tmp_path / "a.jgfx"
    done = record(path, "--gpu-times", frames="0-1", PLANTED_TIMERS=bits)
    assert done.stdout == run("measured").stdout
    for frame in (0, 1):
        assert [draw["device_us"] for draw in draws_of(path, frame)] == PLANTED_TIMES
    profile = ask("profile", path, "--rounds", 1, "--by-device", "--frame", 1)
    assert profile["draws"][0]["draw"] == 10
    assert profile["device_timing"] == {
        "renderer": "Planted GPU", "method": "timer_queries", "reason": None, "timed_draws": 11,
        "disjoint_draws": 0, "untimed_draws": 0}
    text = run("jgfx", "profile", path, "--rounds", 1, "--by-device", "--top", 1).stdout
    assert "Planted GPU" in text and "device ms" in text and " 0.016 " in text


def test_timestamps_do_not_wait_for_each_draw(tmp_path):
    done = record(tmp_path / "a.jgfx", "--gpu-times", frames="1", extra="many", PLANTED_TIMERS=64,
                  PLANTED_FINISHES=1)
    assert done.stdout.count("glFinish") <= 4
    times = [draw["device_us"] for draw in draws_of(tmp_path / "a.jgfx", 1)]
    assert times == PLANTED_TIMES + [2] * 5000


# A frame has three glDrawArrays. The program reads the flag in frame 1, before jgfx does, and in
# frame 3, after the capture.
@pytest.mark.parametrize("at, spoiled, seen_in", [(2, None, 1), (5, 1, 1), (8, 2, 3)])
def test_disjoint_times_are_dropped_and_the_program_still_learns(at, spoiled, seen_in, tmp_path):
    path = tmp_path / "a.jgfx"
    done = record(path, "--gpu-times", PLANTED_TIMERS=64, PLANTED_DISJOINT_AT=at)
    assert [line for line in done.stdout.splitlines() if "disjoint 1" in line] == \
        [f"frame {seen_in} disjoint 1"]
    for frame in (1, 2):
        found = [(draw["device_us"], draw["device_method"]) for draw in draws_of(path, frame)]
        assert found == [(None, "disjoint") if frame == spoiled else (expected, "timer_queries")
                         for expected in PLANTED_TIMES]
    text = run("jgfx", "profile", path, "--rounds", 1).stdout
    assert ("11 dropped as disjoint" in text) == (spoiled is not None)


@pytest.mark.parametrize("variables, reason", [
    ({"LIBGL_ALWAYS_SOFTWARE": 1}, "software renderer"),
    ({"PLANTED_TIMERS": 0}, "no timestamp queries")])
def test_cpu_clock_stands_in_and_says_why(variables, reason, tmp_path):
    done = record(tmp_path / "a.jgfx", "--gpu-times", **variables)
    assert done.stdout == run("measured").stdout
    profile = ask("profile", tmp_path / "a.jgfx", "--rounds", 1)
    assert reason in profile["device_timing"]["reason"]
    for draw in profile["draws"]:
        assert draw["device_method"] == "cpu_clock" and draw["device_us"] > draw["cpu_us"] - 2


def test_context_destroyed_on_another_thread_keeps_its_times(tmp_path):
    record(tmp_path / "a.jgfx", "--gpu-times", extra="thread", PLANTED_TIMERS=64)
    draws = draws_of(tmp_path / "a.jgfx", 2)
    assert [draw["device_us"] for draw in draws] == PLANTED_TIMES + [0, 0]
    assert draws[-1]["context"] != draws[0]["context"]


def test_multi_draw_is_timed_as_one(tmp_path):
    record(tmp_path / "a.jgfx", "--gpu-times", extra="multi")
    first, second = draws_of(tmp_path / "a.jgfx", 1)[-2:]
    assert first["device_us"] > 0 and first["device_draws"] == 2 and second["device_us"] is None
    assert first["cpu_us"] == second["cpu_us"] == 0
    assert ask("profile", tmp_path / "a.jgfx", "--rounds", 1)["device_timing"]["untimed_draws"] == 0


def places(call):
    return [(frame["function"], frame["line"]) for frame in call["stack"]]


@needs_symbols
def test_stacks_name_draws_and_errors(tmp_path):
    path = tmp_path / "a.jgfx"
    record(path, "--stacks", extra="multi")
    calls = ask("calls", path, "--stacks", "--all")["calls"]
    for call in calls:
        expected = call["draw"] is not None or call["error"] or "MultiDraw" in call["name"]
        assert bool(call["stack"]) == bool(expected), call
        assert not any("jgfx-interposer" in frame["module"] for frame in call["stack"] or [])
    draw = named(calls, "glDrawArrays")[0]
    assert places(draw)[:2] == [("paint", line_of("the inlined draw")),
                                ("draw_offscreen", line_of("the first caller"))]
    assert [function for function, _ in places(draw)[2:4]] == ["draw_frame", "main"]
    assert draw["stack"][0]["inlined"] and draw["stack"][0]["file"].endswith("measured.c")
    error = next(call for call in calls if call["error"])
    assert places(error)[0] == ("draw_frame", line_of("the error"))
    assert len(named(calls, "jgfxStack")) == 13, "two frames share their stacks"
    assert f"measured.c:{line_of('the error')}" in run("jgfx", "calls", path, "--stacks").stdout
    with Server(path) as server:
        reply, _ = server.ask("calls", first=draw["call"], count=1, stacks=True)
    assert reply["result"]["calls"] == [draw]


@needs_symbols
def test_fatal_draw_has_its_stack_and_the_calls_before_it_their_times(tmp_path):
    record(tmp_path / "a.jgfx", "--stacks", frames="0", extra="crash", status=137)
    *returned, fatal = ask("calls", tmp_path / "a.jgfx", "--stacks")["calls"]
    assert places(fatal)[0] == ("add_extra", line_of("the fatal draw"))
    assert fatal["cpu_us"] is None and all(call["time_us"] for call in returned)


@needs_symbols
def test_each_triggered_file_has_its_own_times_and_stacks(tmp_path):
    run("jgfx-capture", "--wait", "--stacks", "--gpu-times", "--output", tmp_path / "a.jgfx", "--",
        "actor", "trigger=2", "again=6", "count=10")
    for name in ("a-1.jgfx", "a-2.jgfx"):
        answer = ask("calls", tmp_path / name, "--stacks")
        assert all(call["time_us"] for call in answer["calls"]) and answer["threads"]
        draw = named(answer["calls"], "glClear")[0]
        assert draw["device_us"] > 0 and draw["stack"][0]["module"].endswith("/actor")


@needs_symbols
def test_no_debuginfod_server_is_asked(tmp_path):
    run("strip", "-o", tmp_path / "stripped", BIN / "measured")
    record(tmp_path / "a.jgfx", "--stacks", program=tmp_path / "stripped")
    with socket.create_server(("127.0.0.1", 0)) as server:
        answer = ask("calls", tmp_path / "a.jgfx", "--draws", "--stacks", DEBUGINFOD_TIMEOUT=1,
                     DEBUGINFOD_URLS=f"http://127.0.0.1:{server.getsockname()[1]}",
                     DEBUGINFOD_CACHE_PATH=tmp_path / "cache")
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert places(answer["calls"][0])[0] == (None, None)


@needs_symbols
def test_program_without_unwind_tables_or_a_build_id(tmp_path):
    record(tmp_path / "a.jgfx", "--stacks", program="measured_bare")
    stack = ask("calls", tmp_path / "a.jgfx", "--draws", "--stacks")["calls"][0]["stack"]
    assert [(frame["function"], frame["symbols"]) for frame in stack[:3]] == \
        [(function, "unverified") for function in ("draw_offscreen", "draw_frame", "main")]
    assert "has no build id" in run("jgfx", "calls", tmp_path / "a.jgfx", "--stacks").stderr


@needs_symbols
def test_only_the_same_build_gives_symbols(tmp_path):
    path, program, copies = tmp_path / "a.jgfx", tmp_path / "viewer", tmp_path / "copies/deep"
    copies.mkdir(parents=True)
    shutil.copy(BIN / "measured", program)
    record(path, "--stacks", program=program)

    def innermost(*options):
        frame = ask("calls", path, "--draws", "--stacks", *options)["calls"][0]["stack"][0]
        assert frame["module"] == str(program.resolve()) and frame["offset"]
        return frame["function"], frame["symbols"]

    program.unlink()
    os.mkfifo(program)
    assert innermost() == (None, "missing")
    assert f"{program.resolve()}+0x" in run("jgfx", "calls", path, "--stacks").stdout
    shutil.copy(BIN / "measured_rebuilt", copies / "viewer")
    assert innermost("--symbols", copies.parent) == (None, "other_build")
    assert "another build" in run("jgfx", "calls", path, "--symbols", copies).stderr
    shutil.copy(BIN / "measured", copies / "viewer.debug")
    assert innermost("--symbols", copies.parent) == ("draw_offscreen", "found")
    said = run("jgfx", "calls", path, "--symbols", tmp_path / "absent", status=2).stderr
    assert "cannot search the folder" in said
