"""jgfx frames, and all that must say the same. The troubles are those of tests/frames/hiccup.c.

Each planted stall is a second long, and nothing is asserted of how quick the other frames are.
"""
import ctypes
import json
import os
import re
import struct

import pytest

from test_device import devfreq
from test_timing import of_category, trace_of
from tools import ROOT, Server, ask, capture, over_driver, run

SLOW = over_driver("slow_driver")
SOURCE = (ROOT / "tests/frames/hiccup.c").read_text().splitlines()
TROUBLES = {4: "camera", 8: "upload", 12: "gpu", 16: "compile", 20: "mutex", 24: "core",
            28: "compute", 32: "waits"}


def line_of(text):
    number, = (number for number, line in enumerate(SOURCE, 1) if text in line)
    return number


CAMERA = f"blocked in wait_for_camera, hiccup.c:{line_of('image[0]) == 0')}."


def frames_of(path, *options):
    return {frame["frame"]: frame for frame in ask("frames", path, *options)["frames"]}


@pytest.fixture(scope="module")
def troubled(tmp_path_factory):
    path = tmp_path_factory.mktemp("frames") / "troubled.jgfx"
    capture(path, "2-35", *SLOW, "hiccup", 36, *(f"{n}={name}" for n, name in TROUBLES.items()),
            options=["--gpu-times", "--stacks"])
    return path


@pytest.fixture(scope="module")
def frames(troubled):
    return frames_of(troubled, "--slow", "0,3 s")


@pytest.fixture(scope="module")
def flights(tmp_path_factory):
    """By the planted frame: the file that it triggered."""
    folder = tmp_path_factory.mktemp("flights")
    run("jgfx-capture", "--last", 3, "--on-slow", 900, "--gpu-times", "--stacks", "--", *SLOW,
        "hiccup_optimized", 40, "12=camera", "24=upload", "36=gpu", cwd=folder)
    return {ask("info", path)["trigger"]["frame"]: path for path in folder.iterdir()}


def test_frames_follow_one_another_and_their_parts_add_up(frames):
    assert list(frames) == list(range(2, 36))
    for number, frame in frames.items():
        parts, outside = frame["parts_us"], frame["outside_gl_us"]
        assert min(*parts.values(), *outside.values()) >= 0
        assert sum(parts.values()) == pytest.approx(frame["duration_us"], abs=0.01)
        assert sum(outside.values()) == pytest.approx(parts["program"], abs=0.01)
        assert (frame["cause"] is None) == (frame["without_jgfx_us"] <= 300000)
        if number > 2:
            before = frames[number - 1]
            assert frame["start_us"] == pytest.approx(before["start_us"] + before["duration_us"],
                                                      rel=0, abs=0.01)


@pytest.mark.parametrize("number, cause, words", [
    (4, "program", CAMERA),
    (8, "driver", "glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 777, 1,"),
    (12, "gpu", "for draw 0, glDrawArrays(GL_TRIANGLES, 0, 777)."),
    (16, "driver", "glCompileShader("),
    (20, "program", "blocked in take_from_queue, hiccup.c:"),
    (20, "program", 'Meanwhile thread "loader" was blocked in load_model, hiccup.c:'),
    (24, "program", "waiting for a core")])
def test_each_trouble_is_named(frames, number, cause, words):
    frame = frames[number]
    assert frame["cause"] == cause and words in frame["sentence"]
    assert frame["parts_us"][cause] > 900000


def test_a_blocked_stack_is_whole_without_its_frame_pointer(frames):
    own = [place["function"] for place in frames[4]["stack"]
           if (place["file"] or "").endswith("hiccup.c")]
    assert own == ["wait_for_camera", "make_trouble", "main"]
    assert frames[4]["outside_gl_us"]["blocked"] > 900000


def test_a_running_thread_is_sampled_where_the_kernel_allows(troubled, frames):
    assert frames[28]["outside_gl_us"]["ran"] > 390000
    problem = ask("frames", troubled)["sampling_problem"]
    if problem:
        assert "perf_event_open" in problem
    else:
        assert frames[28]["place"] == "crunch, hiccup.c"
        assert {"compute", "main"} <= {place["function"] for place in frames[28]["stack"]}


def test_sampled_waits_run_to_their_end(frames):
    """The program checks that itself."""
    assert frames[32]["place"].startswith("wait_in_three_ways, hiccup.c:")
    assert frames[32]["outside_gl_us"]["blocked"] > 800000


def test_a_refusal_to_sample_is_told(tmp_path):
    path = tmp_path / "a.jgfx"
    powerless = ["setpriv", "--bounding-set=-sys_ptrace"] if os.geteuid() == 0 else []
    done = run(*powerless, "jgfx-capture", "--frames", "1-4", "--stacks", "--output", path, "--",
               "hiccup", 5, "2=seal", "3=camera")
    assert done.stderr.count("does not let jgfx-capture read the program's stacks") == 1
    shown = run("jgfx", "frames", path, "--slow", 900)
    assert "blocked outside GL. The kernel did not allow" in shown.stdout
    assert "ptrace_scope" in shown.stderr


@pytest.mark.parametrize("trouble, options, cause, words", [
    ("read", [], "gpu", "glReadPixels(0, 0, 1, 1,"),
    ("read", ["--gpu-times"], "gpu", "glReadPixels(0, 0, 1, 1,"),
    ("gpu", [], "gpu", "Capture with --gpu-times"),
    ("gpu", ["--no-reference"], "swap", "in the swap"),
    ("camera", [], "program", "blocked outside GL. Capture with --stacks")])
def test_without_options_the_part_is_still_right(tmp_path, trouble, options, cause, words):
    capture(tmp_path / "a.jgfx", "9", *SLOW, "hiccup", 10, f"9={trouble}", options=options)
    frame = frames_of(tmp_path / "a.jgfx")[9]
    assert frame["cause"] == cause and words in frame["sentence"]


@pytest.mark.parametrize("calls_first, focus", [(["5=upload"], 5), ([], 4)])
def test_a_hang_is_the_last_frames_time(tmp_path, calls_first, focus):
    run("jgfx-capture", "--last", 3, "--stacks", "--output", tmp_path / "a.jgfx", "--", "hiccup", 9,
        *calls_first, "5=hang", status=137)
    frame = frames_of(tmp_path / "a.jgfx", "--slow", 200)[5]
    assert not frame["complete"] and re.search("unfinished.*blocked in hang,", frame["sentence"])
    assert ask("info", tmp_path / "a.jgfx")["focus_frame"] == focus


@pytest.mark.parametrize("number, cause, words", [
    (12, "program", CAMERA), (24, "driver", "glTexImage2D("), (36, "gpu", "0, 777)")])
def test_every_view_of_a_trigger_says_the_same(flights, number, cause, words, tmp_path):
    path = flights[number]
    frame, info = frames_of(path)[number], ask("info", path)
    sentence = frame["sentence"]
    assert frame["cause"] == cause and words in sentence
    assert info["focus_frame"] == number
    assert info["trigger"]["time_us"] == pytest.approx(frame["without_jgfx_us"], abs=20)
    for command, *options in ["frames"], ["info"], ["findings"], ["profile", "--rounds", 1]:
        assert sentence in run("jgfx", command, path, *options).stdout, command
    finding, = (each for each in ask("findings", path, "--frame", number)["findings"]
                if each["code"] == "slow_frame")
    assert (finding["message"], finding["call"]) == (sentence, frame["call"])
    events = trace_of(path, tmp_path / "t.json", "--no-replay")
    traced, = (each for each in of_category(events, "frame") if each["args"]["frame"] == number)
    assert (traced["ts"], traced["dur"]) == (frame["start_us"], frame["duration_us"])
    assert traced["args"]["parts_us"] == frame["parts_us"]
    assert sentence in [each["name"] for each in of_category(events, "slow_frame")]


def test_a_flight_has_the_frames_that_it_dropped(flights):
    answer = ask("frames", flights[36])
    numbers = [frame["frame"] for frame in answer["earlier"] + answer["frames"]]
    assert numbers == list(range(1, 37))
    assert {12, 24} <= {frame["frame"] for frame in answer["earlier"] if frame["slow"]}


def test_trimming_keeps_the_answer_and_redacting_drops_the_stack(flights, tmp_path):
    whole = frames_of(flights[12])[12]
    run("jgfx", "trim", flights[12], "--frames", 12, "--output", tmp_path / "t.jgfx")
    trimmed = frames_of(tmp_path / "t.jgfx")[12]
    assert trimmed["parts_us"] == whole["parts_us"] and CAMERA in trimmed["sentence"]
    run("jgfx", "trim", flights[12], "--frames", 12, "--redact", "--output", tmp_path / "r.jgfx")
    redacted = frames_of(tmp_path / "r.jgfx")[12]
    assert redacted["outside_gl_us"] == whole["outside_gl_us"] and redacted["stack"] is None


def test_the_earlier_frames_have_a_bound(tmp_path):
    capture(tmp_path / "a.jgfx", "5000,5003", "hiccup", 5004)
    answer = ask("frames", tmp_path / "a.jgfx")
    assert [frame["frame"] for frame in answer["frames"]] == [5000, 5003]
    assert [frame["frame"] for frame in answer["earlier"]] == [*range(904, 5000), 5001, 5002]


def test_frame_times_has_a_whole_run_and_its_sensors(tmp_path):
    for name, text in devfreq("17000000.gpu", "gpu", "1300000000").items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    done = run("jgfx-capture", "--frame-times", "hiccup", 6000, "7=camera", "5000=hang", status=137,
               cwd=tmp_path, JGFX_SYSTEM_ROOT=tmp_path)
    assert "saved the times of 5000 frames to hiccup-times.jgfx" in done.stderr
    path = tmp_path / "hiccup-times.jgfx"
    frames = frames_of(path)
    assert list(frames) == list(range(1, 5000))
    assert frames[7]["slow"] and frames[7]["duration_us"] > 1e6
    assert ask("info", path)["complete"]
    assert "gpu_clock" in [series["kind"] for series in ask("telemetry", path)["series"]]
    assert len(of_category(trace_of(path, tmp_path / "t.json"), "frame")) == 4999
    for command in "replay", "findings", "calls":
        assert "none of their calls" in run("jgfx", command, path, status=2).stderr
    with Server(path) as server:
        assert "none of their calls" in server.ask("draws")[0]["error"]
    assert "cannot go with --stacks" in run("jgfx-capture", "--frame-times", "--stacks", "hiccup",
                                            status=2).stderr


def timeline_of(path):
    with Server(path) as server:
        reply, payload = server.ask("timeline", all=True)
    spans, answer = struct.iter_unpack("<df3i", payload), reply["result"]
    for track in answer["tracks"]:
        track["spans"] = [(start, length, answer["texts"][name]) for start, length, _, _, name
                          in (next(spans) for _ in range(track["spans"]))]
    return answer


def test_timestamps_give_the_gpus_own_starts(tmp_path):
    path = tmp_path / "a.jgfx"
    capture(path, "2-3", *SLOW, "hiccup", 4, "3=gpu", options=["--gpu-times"], SLOW_TIMERS=1)
    timeline, frame = timeline_of(path), frames_of(path, "--slow", 900)[3]
    assert frame["cause"] == "gpu" and frame["slowest_draw"]["draw"] == 0
    assert timeline["gpu_starts"] == "measured"
    draws, = (track["spans"] for track in timeline["tracks"] if track["kind"] == "device_gpu")
    assert len(draws) == 5 and draws[3][0] >= frame["start_us"] + 1e6
    assert all(span[1] < 900000 for track in timeline["tracks"] if track["kind"] == "jgfx"
               for span in track["spans"] if span[0] > frame["start_us"]), "the wait is the GPU's"


def number(value):
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + number(value >> 7)


def append_chunk(path, kind, contents):
    zstd, xxhash = ctypes.CDLL("libzstd.so.1"), ctypes.CDLL("libxxhash.so.0")
    xxhash.XXH3_64bits.restype = ctypes.c_uint64
    room = ctypes.create_string_buffer(len(contents) + 1024)
    size = zstd.ZSTD_compress(room, ctypes.c_size_t(len(room)), contents,
                              ctypes.c_size_t(len(contents)), 1)
    head, stored = kind + struct.pack("<II", len(contents), size), room.raw[:size]
    checks = [xxhash.XXH3_64bits(data, ctypes.c_size_t(len(data))) for data in (head, stored)]
    with open(path, "ab") as file:
        file.write(head + struct.pack("<IQ", checks[0] & 0xffffffff, checks[1]) + stored)


def event(kind, start_us, length_us, body):
    whole = b"".join(map(number, (kind, int(start_us) * 1000, length_us * 1000, 0))) + body
    return number(len(whole)) + whole


def add_spans(path, start, spans):
    append_chunk(path, b"EVNT", b"".join(
        event(1, start + offset, length, f"cuda\0stream 7\0{name}\0bytes\0".encode() + number(6))
        for name, offset, length in spans))


def check_trace_format(events):
    """What the Trace Event Format asks of these phases, and the nesting that viewers need."""
    open_ends = {}
    for each in sorted(events, key=lambda each: (each.get("ts", 0), -each.get("dur", 0))):
        assert {"ph", "name", "pid"} <= set(each)
        assert set(each) >= {"M": {"args"}, "C": {"ts", "args"}, "i": {"ts", "tid", "s"},
                             "X": {"ts", "tid", "dur"}}[each["ph"]]
        if each["ph"] == "X":
            start, end = round(each["ts"] * 10), round(each["ts"] * 10) + round(each["dur"] * 10)
            ends = [open for open in open_ends.get(each["tid"], []) if open > start]
            assert not ends or end <= ends[-1], each
            open_ends[each["tid"]] = ends + [end]


def test_spans_that_nest_and_overlap(troubled, frames, tmp_path):
    path, start = tmp_path / "a.jgfx", int(frames[4]["start_us"])
    path.write_bytes(troubled.read_bytes())
    add_spans(path, start, [("inner", 10, 20), ("outer", 0, 100), ("across", 50, 100),
                            ("mark", 15, 0), ('later "\033', 200, 5)])
    append_chunk(path, b"EVNT", event(99, start, 1, b"from a later jgfx"))
    rows = [[(span[0] - start, span[2].split("\n")[0]) for span in track["spans"]]
            for track in timeline_of(path)["tracks"] if track.get("title") == "stream 7"]
    assert rows == [[(0, "outer"), (200, 'later "\033')], [(10, "inner")], [(15, "mark")],
                    [(50, "across")]]
    events = trace_of(path, tmp_path / "t.json", "--no-replay")
    check_trace_format(events)
    assert [each["args"] for each in of_category(events, "cuda")] == [{"bytes": 3}] * 5
    assert not ask("info", path)["notices"]
    append_chunk(path, b"EVNT", event(1, start, 1, b"no end"))
    assert "damaged" in ask("info", path)["notices"][0]["message"]


def test_a_clock_that_dropped_is_told(troubled, frames, tmp_path):
    path = tmp_path / "a.jgfx"
    path.write_bytes(troubled.read_bytes())
    append_chunk(path, b"META", "".join(
        f"sample\0{int(frame['start_us']) + 1} gpu_clock {300000 if n == 12 else 1300000} 0 \0"
        for n, frame in frames.items()).encode())
    dropped = frames_of(path, "--slow", 300)
    assert dropped[12]["sentence"].endswith("clock was down to 300 MHz from a usual 1300.")
    assert "clock" not in dropped[8]["sentence"]


def test_older_captures_have_frames_too():
    for path in (ROOT / "captures").glob("**/*.jgfx"):
        for frame in json.loads(run("jgfx", "frames", path, "--json").stdout)["frames"]:
            assert sum(frame["parts_us"].values()) == pytest.approx(frame["duration_us"], abs=0.01)
            assert min(frame["parts_us"].values()) >= 0
