"""jgfx profile, experiment and trace. Replay's times come from tests/timing/priced_timers.c."""
import json
import os
import signal
import struct
import subprocess
from pathlib import Path

import pytest

from test_measure import PLANTED_TIMES, record
from tools import BIN, Server, ask, capture, environment, run
from window import wait_for

# A sanitizer's library would insist on coming first.
PRICED = {"LD_PRELOAD": BIN.parent / "lib/tests/libpriced_timers.so",
          "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"}
SHADOWS = 'shadows "\033[1m"'
# The pixels that each draw of tests/timing/workloads.c touches, and its price.
PIXELS, PRICES = map(list, zip(
    (32 * 16, 10),                # a clear of the shadow map
    (32 * 4, 14 + 16),            # depth only, and wider than its target
    (5 * 3, 10),                  # a scissored clear
    (5 * 3, 14 + 1.5),            # scissored
    (0, 14 + 10),                 # culled
    (10 * 3, 14 + 3),             # fails the stencil test
    (10 * 4, 14 + 4),             # fails the depth test
    (10 * 10, 14 + 20),           # half discarded
    (2 * 5, 10 + 800 + 1),        # 200 instances on the same pixels
    (64 * 48, 14 + 307.2),        # the whole window
    (40 * 40, 14 + 1760),         # textured
    (1, 14 + 0.1),
    (0, 0),                       # raises an error
    (3, 14 + 0.3),
    (2 * 2, 14 + 0.4)))           # discards once its counter passes 8


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    path = tmp_path_factory.mktemp("timing") / "a.jgfx"
    capture(path, "0-1", "workloads")
    return path


@pytest.fixture(scope="module")
def timed(tmp_path_factory):
    """Has threads, and times from a planted GPU."""
    path = tmp_path_factory.mktemp("timing") / "timed.jgfx"
    record(path, "--gpu-times", frames="0-1", PLANTED_TIMERS=64)
    return path


def totals(rows, name):
    return [(row[name], row["first_draw"], row["last_draw"], row["median_us"], row["pixels"])
            for row in rows if row["frame"] == 1]


def total(name, first, last):
    return (name, first, last, pytest.approx(sum(PRICES[first:last + 1])),
            sum(PIXELS[first:last + 1]))


def test_profile_has_pixels_and_totals(small):
    answer = ask("profile", small, "--rounds", 2, **PRICED)
    draws = sorted(answer["draws"], key=lambda draw: (draw["frame"], draw["draw"]))
    assert [draw["pixels"] for draw in draws] == PIXELS * 2
    assert [draw["median_us"] for draw in draws] == pytest.approx(PRICES * 2)
    assert [draw["pass"] for draw in draws] == ([0] * 2 + [1] * 13) * 2
    assert totals(answer["groups"], "groups") == [
        total(["scene"], 2, 13), total(["scene", "tests"], 3, 7), total([SHADOWS], 0, 1)]
    assert totals(answer["passes"], "text") == [total("window", 2, 14), total("shadow map", 0, 1)]
    assert {(row["spread_us"], row["device_us"]) for row in answer["groups"]} == {(0, None)}
    assert (answer["group_count"], answer["pass_count"], answer["notices"]) == (6, 4, [])


def test_profile_as_text(small):
    text = run("jgfx", "profile", small, "--rounds", 1, "--frame", 1, **PRICED).stdout
    rows = [line.split() for line in text.splitlines()]
    assert ["0.040", "0.000", "640", "1.3%", "1", "0-1", "shadow", "map"] in rows
    assert "3-7  scene > tests\n" in text and "\033" not in text


def test_first_use_is_not_timed_in_any_round(tmp_path):
    capture(tmp_path / "a.jgfx", "0", "workloads", "others")
    draws = ask("profile", tmp_path / "a.jgfx", "--rounds", 3, **PRICED)["draws"]
    assert sorted((draw["kind"], draw["median_us"]) for draw in draws) == \
        [("blit", 10)] * 2 + [("clear", 10)] + [("dispatch", 10)] * 2


def test_device_times_add_up(timed):
    answer = ask("profile", timed, "--rounds", 1, "--frame", 1, **PRICED)
    for row in answer["passes"]:
        assert row["device_us"] == sum(PLANTED_TIMES[row["first_draw"]:row["last_draw"] + 1])
    assert sum(row["draw_count"] for row in answer["passes"]) == len(PLANTED_TIMES)


@pytest.mark.parametrize("draw, bound, parts", [
    # One triangle on one pixel is 13.1, and each further vertex 1.
    (8, "vertices", (0, 0.9, 797, 13.1)),
    (9, "fragments", (0, 307.1, 1, 13.1)),
    (10, "textures", (1600, 158.9, 1, 14.1)),
    (11, "overhead", (0, 0, 1, 13.1))])
def test_experiments_find_the_bound(small, draw, bound, parts):
    answer = ask("experiment", small, "--frame", 1, "--draw", draw, "--rounds", 3, **PRICED)
    assert answer["bound"] == bound
    assert tuple(answer["parts_us"][name]
                 for name in ("textures", "fragments", "vertices", "overhead")) == parts
    assert answer["replaced_textures"] == (bound == "textures")
    assert answer["setups"]["unchanged"] == {"median_us": PRICES[draw], "spread_us": 0}


def test_experiment_as_text(small):
    text = run("jgfx", "experiment", small, "--draw", 9, "--rounds", 3, **PRICED).stdout
    assert "Bound by fragments: 96% of its time." in text and "it has none to replace" in text


@pytest.mark.parametrize("options, complaint", [
    ("", "name the draw"), ("--draw 0", "this is glClear"),
    ("--draw 12", "failed on the device"), ("--draw 99", "has draws 0 to 14"),
    ("--draw 1 --rounds 2", "from 3 to 1000")])
def test_experiment_refuses(small, options, complaint):
    assert complaint in run("jgfx", "experiment", small, *options.split(), status=2,
                            **PRICED).stderr


def test_measuring_leaves_no_trace(small, monkeypatch):
    for name, value in PRICED.items():
        monkeypatch.setenv(name, str(value))
    with Server(small) as server:
        def look():
            return server.ask("state", draw=11), server.ask("image", draw=11)
        before = look()
        assert server.ask("experiment", draw=10, rounds=3)[0]["result"]["bound"] == "textures"
        assert look() == before
        assert server.ask("pixel_counts", frame=0)[0]["result"]["draws"] == PIXELS
        assert look() == before


def test_timeline_has_each_call_on_its_thread(timed):
    calls = ask("calls", timed, "--frame", 0)["calls"]
    with Server(timed) as server:
        reply, payload = server.ask("timeline", frame=0)
    spans = struct.iter_unpack("<df3i", payload)
    tracks = {(track["kind"], track["thread"]): [next(spans) for _ in range(track["spans"])]
              for track in reply["result"]["tracks"]}
    for thread in {call["thread"] for call in calls}:
        assert [(start, pytest.approx(length), call, reply["result"]["texts"][name])
                for start, length, call, _, name in tracks["calls", thread]] == \
            [(call["time_us"], call["cpu_us"], call["call"], call["name"])
             for call in calls if call["thread"] == thread]
    assert [(span[3], span[1]) for span in tracks["device_gpu", None]] == \
        list(enumerate(PLANTED_TIMES))


def trace_of(path, output, *options):
    summary = ask("trace", path, "--output", output, *options, **PRICED)
    events = json.loads(output.read_text())["traceEvents"]
    assert summary["events"] == len(events)
    return events


def of_category(events, category):
    return [event for event in events if event.get("cat") == category]


def test_trace_holds_what_the_device_measured(timed, tmp_path):
    events = trace_of(timed, tmp_path / "t.json", "--no-replay")
    calls = ask("calls", timed)["calls"]
    assert [(event["name"], event["ts"], event["dur"], event["args"]["text"])
            for event in of_category(events, "call")] == \
        [(call["name"], call["time_us"], call["cpu_us"], call["text"]) for call in calls]
    assert sum(event["dur"] for event in of_category(events, "jgfx")) == \
        pytest.approx(sum(call["jgfx_us"] for call in calls), abs=len(calls) / 2)
    assert [event["dur"] for event in of_category(events, "device_gpu")] == PLANTED_TIMES * 2
    assert [event["name"] for event in of_category(events, "frame")] == ["Frame 0", "Frame 1"]
    assert [(event["name"], event["ts"], *event["args"].values())
            for event in of_category(events, "telemetry")] == \
        [(series["name"], sample["time_us"], sample["value"])
         for series in ask("telemetry", timed)["series"] for sample in series["samples"]]
    assert any("Planted GPU" in event["args"]["name"] for event in events if event["ph"] == "M")
    assert not of_category(events, "replay")
    ends = {}
    for event in (event for event in events if event["ph"] == "X"):
        assert event["ts"] > ends.get(event["tid"], 0) - 0.01, "viewers drop what overlaps"
        ends[event["tid"]] = event["ts"] + event["dur"]


def test_trace_holds_replay_times(small, tmp_path):
    replayed = of_category(trace_of(small, tmp_path / "t.json", "--frame", 1, "--rounds", 1),
                           "replay")
    assert [event["dur"] for event in replayed] == pytest.approx(PRICES)
    assert replayed[1]["args"]["groups"] == [SHADOWS]


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_an_interrupted_trace_leaves_the_older_file(small, tmp_path, ending):
    output = tmp_path / "t.json"
    output.write_text("older")

    def is_writing():
        try:
            return any(str(tmp_path) in os.readlink(link)
                       for link in Path(f"/proc/{process.pid}/fd").iterdir())
        except OSError:
            return False
    with subprocess.Popen([BIN / "jgfx", "trace", small, "--output", output, "--rounds", "1000"],
                          env=environment(**PRICED)) as process:
        wait_for(is_writing, "the output to be opened")
        process.send_signal(ending)
    assert process.returncode == -ending and output.read_text() == "older"
    assert ending == signal.SIGKILL or list(tmp_path.iterdir()) == [output]


def test_trace_says_what_it_cannot_write(small, tmp_path):
    def complaint(*options):
        return run("jgfx", "trace", small, "--no-replay", *options, status=2).stderr
    assert "--output" in complaint()
    assert "No such file" in complaint("--output", tmp_path / "absent/t.json")
    assert "Is a directory" in complaint("--output", tmp_path)
    assert "frame 9 is not in" in complaint("--output", tmp_path / "t.json", "--frame", 9)
    assert "too large" in run("sh", "-c", 'trap "" XFSZ; ulimit -f 4; exec "$@"', "sh", "jgfx",
                              "trace", small, "--no-replay", "--output", tmp_path / "t.json",
                              status=2).stderr
    assert not list(tmp_path.iterdir())
    piped = run("jgfx", "trace", small, "--no-replay", "--output", "/dev/stdout").stdout
    assert json.loads(piped)["traceEvents"]
