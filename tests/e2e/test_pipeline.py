"""Ranges, CUDA's work and the ages of textures. The programs are in tests/pipeline/."""
import re
from collections import Counter
from pathlib import Path

import pytest

from test_frames import check_trace_format, frames_of, timeline_of
from test_timing import of_category, trace_of
from tools import BIN, ROOT, ask, capture, run
from window import Window, needs_inspector

# The second is built where the toolkit's headers are.
CALLERS = ["ranges"] + ["ranges_nvtx3"] * (BIN / "ranges_nvtx3").exists()
TOOLKITS = [path.parent for path in Path("/usr/local/cuda/include").glob("cupti_activity.h")]
STAND_IN = {"LD_LIBRARY_PATH": BIN.parent / "lib/cupti"}
KERNEL = "void vision::spin<3>(unsigned long)"
MARK = "prêt ✓ 🎥"


def spans_of(path, *categories):
    """Each with the name of its track, and its end."""
    events = trace_of(path, path.with_suffix(".json"), "--no-replay")
    check_trace_format(events)
    tracks = {each["tid"]: re.sub(r" \(tid \d+\)", "", each["args"]["name"])
              for each in events if each["name"] == "thread_name"}
    return sorted(({"args": {}, **each, "track": tracks[each["tid"]],
                    "end": each["ts"] + each.get("dur", 0)}
                   for category in categories for each in of_category(events, category)),
                  key=lambda each: each["ts"])


def named(spans, name):
    return [span for span in spans if span["name"] == name]


def holds(outer, inner, slack=0.15):
    return outer["ts"] - slack <= inner["ts"] and inner["end"] <= outer["end"] + slack


def flight(path, *command, options=(), **variables):
    run("jgfx-capture", "--last", 12, "--on-slow", 900, "--exit", "--output", path, *options, "--",
        *command, **variables)
    return path


@pytest.mark.parametrize("caller", CALLERS)
def test_ranges_of_every_kind(tmp_path, caller):
    path = tmp_path / "a.jgfx"
    assert capture(path, "2-3", "env", "-i", BIN / caller, 6).stdout == "3\n" * 6
    spans = spans_of(path, "nvtx", "range")
    own, worker = "renderer: NVTX", "the inference thread: "
    assert Counter((span["track"], span["name"]) for span in spans) == {
        (own, "main loop"): 1, (own, "frame 1"): 1, (own, "frame 2"): 1, (own, "frame 3"): 1,
        (own, "acquire"): 2, (own, "wait <camera>"): 2, (own, "in flight"): 2, (own, MARK): 2,
        (worker + "NVTX", "prepare"): 2, (worker + "TensorRT", "conv1 + relu"): 2,
        ("renderer: ranges", "draw"): 2}
    assert {span["name"] for span in spans if "unfinished" in span["args"]} == \
        {"main loop", "frame 3"}
    first = {span["name"]: span for span in reversed(spans)}
    assert holds(first["frame 2"], first["acquire"])
    assert holds(first["acquire"], first["wait <camera>"]) and first[MARK]["ph"] == "i"
    assert first["in flight"]["ts"] <= first["acquire"]["end"] + 0.15 < first["in flight"]["end"]
    assert first["conv1 + relu"]["dur"] >= 300
    assert first["conv1 + relu"]["args"] == {"category": 3, "payload": -42}
    clear = next(call for call in ask("calls", path)["calls"] if call["name"] == "glClear")
    assert first["draw"]["ts"] <= clear["time_us"] <= first["draw"]["end"]
    assert ask("frames", path)["track_problems"] == []


def test_a_range_is_shown_once_across_a_gap(tmp_path):
    capture(tmp_path / "a.jgfx", "2,6", "ranges", 8)
    spans, frames = spans_of(tmp_path / "a.jgfx", "nvtx"), frames_of(tmp_path / "a.jgfx")
    (loop,), (cut,) = named(spans, "main loop"), named(spans, "frame 2")
    assert cut["end"] < frames[6]["start_us"] < loop["end"] and not named(spans, "frame 4")


@pytest.fixture(scope="module")
def camera(tmp_path_factory):
    return flight(tmp_path_factory.mktemp("camera") / "a.jgfx", "ranges", 30, 15, "camera",
                  options=["--stacks"])


def test_the_innermost_range_explains_a_slow_frame(camera):
    frames, spans = frames_of(camera), spans_of(camera, "nvtx")
    assert re.search(r'The drawing thread spent [\d.]+ s in the range "wait <camera>"\.$',
                     frames[15]["sentence"])
    assert frames[15]["range"]["time_us"] >= 1e6 and frames[15]["other_range"] is None
    assert frames[14]["range"] is None
    assert len(named(spans, "main loop")) == 1 and len(named(spans, "acquire")) == len(frames) > 12


def test_another_threads_range_explains_a_slow_frame(tmp_path):
    sentence = frames_of(flight(tmp_path / "a.jgfx", "ranges", 30, 5, "worker"))[5]["sentence"]
    assert re.search(r'Thread "the inference thread" spent [\d.]+ s in the range "conv1 \+ relu"',
                     sentence)


def test_a_crash_keeps_the_ranges_that_were_open(tmp_path):
    run("jgfx-capture", "--last", 3, "--output", tmp_path / "a.jgfx", "ranges", 30, 25, "die",
        status=137)
    spans = spans_of(tmp_path / "a.jgfx", "nvtx")
    assert {span["name"] for span in spans if "unfinished" in span["args"]} == \
        {"main loop", "frame 25", "acquire", "wait <camera>"}


def test_ranges_past_the_limits_are_counted_and_later_ones_kept(tmp_path):
    done = capture(tmp_path / "a.jgfx", "2-3", "ranges", 4, 2, "abuse")
    assert done.stdout == "3\n" * 4 and "ranges or CUDA records were lost" in done.stderr
    names = Counter(span[2].split("\n")[0] for track in timeline_of(tmp_path / "a.jgfx")["tracks"]
                    if track.get("category") == "nvtx" for span in track["spans"])
    assert (names["é" * 255], names["conv1 + relu"], names["deep"]) == (1, 2, 62)


def test_another_tools_injection_is_left_alone(tmp_path):
    done = capture(tmp_path / "a.jgfx", "2", "sh", "-c", "echo $NVTX_INJECTION64_PATH; ranges 3",
                   NVTX_INJECTION64_PATH="/nowhere/libToolsInjection64.so")
    assert done.stdout.startswith("/nowhere/libToolsInjection64.so\n")
    problem, = ask("frames", tmp_path / "a.jgfx")["track_problems"]
    assert "another tool, libToolsInjection64.so" in problem and done.stderr.count(problem) == 1
    assert [span["name"] for span in spans_of(tmp_path / "a.jgfx", "nvtx", "range")] == ["draw"]


def test_the_injection_is_harmless_without_jgfx_capture():
    library = BIN.parent / "lib/jgfx/libjgfx-injection.so"
    assert run("ranges", 1, NVTX_INJECTION64_PATH=library).stdout == "0\n"
    run("kernels", 1, CUDA_INJECTION64_PATH=library, **STAND_IN)


def test_trimming_keeps_ranges_and_redaction_counts_them(camera, tmp_path):
    run("jgfx", "trim", camera, "--frames", 15, "--output", tmp_path / "t.jgfx")
    kept = spans_of(tmp_path / "t.jgfx", "nvtx", "range")
    assert named(kept, "main loop")[0]["track"] == "renderer: NVTX"
    assert not named(kept, "frame 12")
    answer = ask("trim", camera, "--frames", 15, "--redact", "--output", tmp_path / "r.jgfx")
    removed = {item["kind"]: item["count"] for item in answer["redaction"]["removed"]}
    assert removed["spans"] == len(kept) and removed["sampled_stacks"] and removed["paths"]
    assert removed["nvtx_thread_names"] and not spans_of(tmp_path / "r.jgfx", "nvtx", "range")


@pytest.mark.parametrize("variables", [{}, {"STAND_IN_CUPTI_VERSION": 10},
                                       {"STAND_IN_NO_INJECTION": 1}])
def test_kernels_and_copies_are_on_the_clock_of_the_calls(tmp_path, variables):
    path = tmp_path / "a.jgfx"
    capture(path, "150-152", "kernels", 154, options=["--cuda"], **STAND_IN, **variables)
    work, ranges = spans_of(path, "cuda"), spans_of(path, "range")
    assert [(span["track"], span["name"], span["args"]) for span in work] == 3 * [
        ("CUDA stream 7", "copy host to device", {"bytes": 4096}),
        ("CUDA stream 7", "memset", {"bytes": 512}),
        ("CUDA stream 13", KERNEL, {"blocks": 2, "threads_per_block": 32})]
    assert all(holds(ranges[index // 3], span) for index, span in enumerate(work))
    assert ask("frames", path)["track_problems"] == []


@pytest.fixture(scope="module")
def slow_kernel(tmp_path_factory):
    return flight(tmp_path_factory.mktemp("kernel") / "a.jgfx", "kernels", 30, 15,
                  options=["--cuda"], **STAND_IN)


def test_a_kernel_explains_a_slow_frame(slow_kernel):
    frames = frames_of(slow_kernel)
    assert re.search(rf'CUDA stream 13 spent [\d.]+ s in "{re.escape(KERNEL)}"\.',
                     frames[15]["sentence"])
    assert len(named(spans_of(slow_kernel, "cuda"), KERNEL)) == len(frames)


def test_kernels_are_kept_if_the_program_ends_first(tmp_path):
    capture(tmp_path / "a.jgfx", "2-9", "kernels", 4, options=["--cuda"], **STAND_IN,
            STAND_IN_CUPTI_VERSION=12)
    assert len(named(spans_of(tmp_path / "a.jgfx", "cuda"), KERNEL)) == 2


@pytest.mark.parametrize("variables, words", [
    ({"JGFX_CUPTI": "/nowhere/libcupti.so"}, "cannot be loaded"),
    ({"JGFX_CUPTI": "libm.so.6"}, "not one of CUDA 9 to 13"),
    ({"STAND_IN_CUPTI_VERSION": 140000}, "not one of CUDA 9 to 13"),
    ({"STAND_IN_CUPTI_ERROR": 35}, "INSUFFICIENT_PRIVILEGES.*as root"),
    ({"CUDA_INJECTION64_PATH": "/nowhere/other.so"}, "another tool, other.so")])
def test_without_cupti_the_rest_is_captured(tmp_path, variables, words):
    path = tmp_path / "a.jgfx"
    done = capture(path, "1-2", "kernels", 3, options=["--cuda"], **STAND_IN, **variables)
    problem, = ask("frames", path)["track_problems"]
    assert re.search(words, problem) and done.stderr.count(problem) == 1
    assert [span["name"] for span in spans_of(path, "cuda", "range")] == ["cuda"] * 2


def test_no_kernels_are_told_and_cupti_is_loaded_only_on_request(tmp_path):
    done = capture(tmp_path / "a.jgfx", "1", "ranges", 2, options=["--cuda"], **STAND_IN)
    assert "CUPTI reported no kernel or copy" in done.stderr
    done = capture(tmp_path / "b.jgfx", "1", "kernels", 2, **STAND_IN, LD_DEBUG="files")
    assert "libcupti" not in done.stderr and "libcuda.so.1" in done.stderr
    assert "--cuda" in run("jgfx-capture", "--frame-times", "--cuda", "kernels", status=2).stderr


def test_gpu_check_has_cuda_and_the_records_fit_any_toolkit_here(tmp_path):
    done = run(ROOT / "scripts/gpu-check", tmp_path, "--stand-in", "--only=cupti",
               JGFX_BUILD=BIN.parent)
    assert re.search(r"^ok +timing/cupti +3 kernels", done.stdout, re.MULTILINE)
    for folder in TOOLKITS:
        assert "Kernel4" in run(ROOT / "scripts/check-cupti", folder).stdout


@pytest.fixture(scope="module")
def late(tmp_path_factory):
    path = tmp_path_factory.mktemp("late") / "a.jgfx"
    capture(path, "4-7,10", "late_textures", 11)
    return path


def ages_of(path, frame, *options, **variables):
    return {age["label"]: age
            for age in ask("ages", path, "--frame", frame, *options, **variables)["textures"]}


def in_brief(age):
    return (age["frames_late"], age["exact"],
            [step["by"]["name"] if step["by"] else step["how"] for step in age["steps"]])


def test_each_way_of_filling_a_texture_has_its_age(late):
    ages, upload = ages_of(late, 7), "glTexSubImage2D"
    assert {label: in_brief(age) for label, age in ages.items()} == {
        "direct": (0, True, [upload]),
        "same_buffer": (0, True, [upload, "glUnmapBuffer"]),
        "two_buffers": (1, True, [upload, "glBufferSubData"]),
        "ring_of_three": (2, True, [upload, "glUnmapBuffer"]),
        "persistent_halves": (1, False, [upload, "map"]),
        "read_back": (1, True, ["glGenerateMipmap", upload, "glReadPixels"]),
        "every_fourth": (3, True, [upload]),
        "drawn": (0, True, ["glClear"]),
        "view": (0, True, [upload]),
        "never": (4, False, ["earlier"])}
    frame, age = frames_of(late)[7], ages["two_buffers"]
    filled = next(call for call in ask("calls", late, "--frame", 6)["calls"]
                  if call["name"] == "glBufferSubData")
    assert age["steps"][1]["by"]["call"] == filled["call"]
    assert age["before_swap_us"] == pytest.approx(
        frame["start_us"] + frame["duration_us"] - filled["time_us"], abs=0.2)
    assert age["summary"].startswith("1 frame late, ")
    assert age["sentence"] in run("jgfx", "ages", late, "--frame", 7, "--draw", 2).stdout


def test_no_age_reaches_across_frames_that_were_not_captured(late):
    ages = ages_of(late, 10)
    assert in_brief(ages["every_fourth"]) == (1, False, ["earlier"])
    assert in_brief(ages["two_buffers"]) == (1, False, ["glTexSubImage2D", "earlier"])


def test_ages_reach_from_one_segment_of_last_into_the_next(tmp_path):
    run("jgfx-capture", "--last", 5, "--output", tmp_path / "a.jgfx", "--", "sh", "-c",
        "late_textures 13; exit 3", status=3)
    ages = ages_of(tmp_path / "a.jgfx", 11)
    assert in_brief(ages["two_buffers"])[:2] == (1, True)
    assert in_brief(ages["every_fourth"])[:2] == (3, True)


@pytest.mark.parametrize("program, writer, brief", [
    (["tegra-cuda", "cuda_unpack"], "cuda", (0, True, ["glTexSubImage2D", "outside"])),
    (["tegra-cuda", "cuda_late"], "cuda", (1, True, ["glTexSubImage2D", "outside"])),
    (["tegra-gl", "nveglrenderer"], "egl_image", (0, False, ["outside"]))])
def test_an_outside_writer_is_named(tmp_path, program, writer, brief):
    capture(tmp_path / "a.jgfx", "4-7", *program, LD_LIBRARY_PATH=BIN.parent / "tegra")
    age, = ages_of(tmp_path / "a.jgfx", 7).values()
    assert in_brief(age) == brief and age["steps"][-1]["writer"] == writer


@needs_inspector
def test_the_window_shows_a_late_texture_and_leads_to_its_buffer(display, late):
    age = ages_of(late, 5)["two_buffers"]
    with Window(display, late) as window:
        window.find(re.compile("Replay of frame 4"), "header")
        window.press("Next")
        window.find(re.compile("Replay of frame 5"), "header")
        window.press("Home", "Down", "Down")
        window.expect_copy(window.find(age["summary"], "Textures"), age["sentence"])
        window.click_text(age["summary"], "Textures")
        window.find(re.compile("Replay of frame 4"), "header")


@needs_inspector
def test_the_timeline_shows_streams_and_ranges(display, slow_kernel):
    with Window(display, slow_kernel) as window:
        window.click_text("Show on the timeline", "frames")
        window.press("z")
        window.find("All panels")
        window.find("CUDA stream 13", "Timeline")
        window.find("cuda", "Timeline")
        window.expect_copy(window.find(KERNEL, "Timeline"),
                           re.compile(".*\nblocks: 2\n.*", re.DOTALL))
