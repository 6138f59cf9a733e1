"""jgfx trim and jgfx reduce. JGFX_TRIM_ALL=1 trims every scenario."""
import ctypes
import os
import signal
import struct
import subprocess
import time

import pytest

from tools import BIN, Server, ask, capture, environment, notice_codes, run

CHEAP = {"LP_NUM_THREADS": 0}
FAULTY_DRIVER = BIN.parent / "lib/tests/libfaulty_driver.so"
SCENARIOS = run("scenario", "--list").stdout.split() if "JGFX_TRIM_ALL" in os.environ else """
    window_never_cleared external_changes_between_draws client_multi_draw program_pipelines
    image_units layered_framebuffer texture_views pack_buffer deleted_attachments_names_reused
    map_flushed_across_swap feedback_paused debug_groups_across_swaps contexts_made_and_destroyed
    loader_thread surface_recreated queries_across_swaps""".split()


def chunks_of(path, kind=None):
    """The contents of the chunks of this kind, or of all, read without jgfx."""
    zstd, data, at, chunks = ctypes.CDLL("libzstd.so.1"), path.read_bytes(), 16, []
    while at < len(data):
        size, stored = struct.unpack_from("<II", data, at + 4)
        chunk = ctypes.create_string_buffer(size)
        assert zstd.ZSTD_decompress(chunk, ctypes.c_size_t(size), data[at + 24:at + 24 + stored],
                                    ctypes.c_size_t(stored)) == size
        if kind in (None, data[at:at + 4]):
            chunks.append(chunk.raw)
        at += 24 + stored
    return chunks


def decompressed(path):
    return b"".join(chunks_of(path))


def rectangle(path, frame, x, y, width, height):
    with Server(path) as server:
        reply, rgba = server.ask("picture", frame=frame)
    stride = reply["result"]["width"] * 4
    return b"".join(rgba[row * stride + 4 * x:][:4 * width] for row in range(y, y + height))


def kept(answer):
    return [(draw["frame"], draw["draw"]) for draw in answer["kept_draws"]]


@pytest.fixture(scope="module")
def sprites(tmp_path_factory):
    path = tmp_path_factory.mktemp("sprites") / "a.jgfx"
    capture(path, "1-3", "sprites", 100, 70, "error", options=["--gpu-times", "--stacks"])
    return path


def check_trim(path, frames, folder):
    answer = ask("trim", path, "--frames", ",".join(map(str, frames)), "--output",
                 folder / "t.jgfx", **CHEAP)
    assert answer["verified"] and answer["method"] != "everything"
    with Server(folder / "t.jgfx") as server:
        checked = server.ask("check")[0]["result"]
    assert checked["notices"] == []
    assert [(frame["frame"], frame["verdict"], frame["differing_reads"])
            for frame in checked["frames"]] == [(frame, "matches", 0) for frame in frames]


@pytest.mark.parametrize("name", SCENARIOS)
def test_trimmed_scenario_gives_the_devices_pixels(name, tmp_path):
    capture(tmp_path / "a.jgfx", "0,2-8", "scenario", name, **CHEAP)
    check_trim(tmp_path / "a.jgfx", [5, 8], tmp_path)


def test_upload_of_several_layers_is_kept_for_a_reader_of_one(tmp_path):
    capture(tmp_path / "a.jgfx", "1-7", "random_program", 4, tmp_path, **CHEAP)
    check_trim(tmp_path / "a.jgfx", [7], tmp_path)


def test_trim_keeps_numbers_times_stacks_and_facts(sprites, tmp_path):
    answer = ask("trim", sprites, "--frames", "2", cwd=tmp_path)
    trimmed = tmp_path / answer["output"]
    assert (trimmed.name, answer["after"]["draws"]) == ("a-trimmed.jgfx", 101)
    before, after = ask("info", sprites), ask("info", trimmed)
    assert after["frames"] == before["frames"][1:2]
    for fact in "format_version", "command", "time", "device", "complete", "threads", "notices":
        assert after[fact] == before[fact]

    def calls(path):
        with Server(path) as server:
            listed = server.ask("calls", frame=2, count=1000, stacks=True)[0]["result"]["calls"]
        return [{key: call.get(key) for key in ("text", "error", "cpu_us", "device_us", "stack")}
                for call in listed]
    original = calls(sprites)
    assert any(call["device_us"] for call in original) and any(call["stack"] for call in original)
    assert calls(trimmed) == original
    again = ask("trim", sprites, "--frames", "1,", "3", cwd=tmp_path)
    assert (again["output"], again["frames"]) == ("a-trimmed-2.jgfx", [1, 3])


def test_trim_drops_the_uploads_of_other_frames(tmp_path):
    path = tmp_path / "a.jgfx"
    capture(path, "1-2", "routes", **CHEAP)
    ask("trim", path, "--frames", "2", "--output", tmp_path / "t.jgfx", **CHEAP)
    # Only in the upload do these two rows follow each other.
    old, new = (rectangle(path, frame, 0, 15, 16, 1) + rectangle(path, frame, 0, 14, 16, 1)
                for frame in (1, 2))
    assert old in decompressed(path) and old not in decompressed(tmp_path / "t.jgfx")
    assert new in decompressed(tmp_path / "t.jgfx")
    assert ask("replay", tmp_path / "t.jgfx", "--check")["frames"][0]["verdict"] == "matches"


def test_later_queries_work_over_restoring_draws(tmp_path):
    capture(tmp_path / "a.jgfx", "4-6", "scenario", "float_feedback_loop")
    answer = ask("trim", tmp_path / "a.jgfx", "--frames", "6", "--output", tmp_path / "t.jgfx")
    with Server(tmp_path / "a.jgfx") as original, Server(tmp_path / "t.jgfx") as trimmed:
        count = len(trimmed.ask("draws")[0]["result"]["draws"])
        assert count == 3 < answer["after"]["draws"]
        for query, fields in [("profile", {"rounds": 1}), ("pixel", {"x": 5, "y": 5}),
                              ("findings", {}), ("survey", {}), ("timeline", {}),
                              ("pixel_counts", {})]:
            assert "result" in trimmed.ask(query, frame=6, **fields)[0], query
        for draw in reversed(range(count)):
            assert trimmed.ask("image", frame=6, draw=draw)[1] == \
                original.ask("image", frame=6, draw=draw)[1]


def test_reduce_to_the_draw_behind_some_pixels(sprites, tmp_path):
    output = tmp_path / "r.jgfx"
    answer = ask("reduce", sprites, "--frame", "2", "--pixels", "8, 8, 8x8", "--output", output,
                 **CHEAP)
    assert kept(answer) == [(2, 70)] and output.stat().st_size < 8000
    wanted = rectangle(sprites, 2, 8, 8, 8, 8)
    assert any(wanted[::4]) and rectangle(output, 2, 8, 8, 8, 8) == wanted
    replay = ask("replay", output)
    assert [frame["verdict"] for frame in replay["frames"]] == ["no_reference"]
    assert notice_codes(replay) == {"reduced"}


@pytest.mark.parametrize("goal", [["--error"], ["--finding", "gl_error"]])
def test_reduce_keeps_the_cause_of_an_error(sprites, goal, tmp_path):
    def error(path):
        return [finding["message"] for finding in ask("findings", path, status=None)["findings"]
                if finding["code"] == "gl_error"]
    answer = ask("reduce", sprites, *goal, "--output", tmp_path / "r.jgfx", **CHEAP)
    assert (answer["frames"], kept(answer), answer["at"]["name"]) == ([1], [], "glUniform4f")
    # Without its program the call would fail too, but for another reason.
    assert error(tmp_path / "r.jgfx") == error(sprites) and "picture" in error(sprites)[0]


def test_reduce_a_crash_and_trim_beside_it(tmp_path):
    path, output = tmp_path / "a.jgfx", tmp_path / "r.jgfx"
    capture(path, "0-1", "colored_draws", 12)
    faulty = {"LD_PRELOAD": FAULTY_DRIVER, "FAULT_RED": 35, **CHEAP,
              "ASAN_OPTIONS": "verify_asan_link_order=0:handle_segv=0"}
    answer = ask("reduce", path, "--crash", "--output", output, **faulty)
    assert kept(answer) == [(0, 7)] and "signal 11" in answer["ending"]
    run("jgfx", "replay", output, status=-signal.SIGSEGV, **faulty)
    assert "Try --crash" in run("jgfx", "reduce", path, "--pixels", "1,1", "--output", output,
                                status=2, **faulty).stderr
    answer = ask("trim", path, "--frames", "1", "--output", output, **faulty)
    assert not answer["verified"] and "signal 11" in answer["doubt"]


def test_reduce_with_a_command(sprites, tmp_path):
    (tmp_path / "it's {here}").mkdir()
    test = "jgfx calls '{}' --frame 2 | grep -A3 'glUniform4f(.*1, 0, 0, 1)' | grep -q glDraw"
    answer = ask("reduce", sprites, "--test", test, "--output", tmp_path / "r.jgfx",
                 TMPDIR=tmp_path / "it's {here}")
    assert kept(answer) == [(2, 70)] and answer["after"]["calls"] < 20
    assert not list((tmp_path / "it's {here}").iterdir())


def test_reduce_cuts_what_only_led_to_the_call_that_a_command_wants(sprites, tmp_path):
    answer = ask("reduce", sprites, "--test", "jgfx calls {} | grep -q 'glUniform4f(.*1, 0, 0, 1)'",
                 "--output", tmp_path / "r.jgfx")
    assert kept(answer) == [] and ask("info", tmp_path / "r.jgfx")["frames"][0]["calls"] == 1


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_interrupted_reduce_keeps_its_best(sprites, ending, tmp_path):
    output, original = tmp_path / "r.jgfx", sprites.read_bytes()
    (tmp_path / "trials").mkdir()
    test = f"test ! -e {output} || {{ touch {tmp_path}/waits; exec sleep 100; }} # {{}}"
    with subprocess.Popen([BIN / "jgfx", "reduce", sprites, "--test", test, "--output", output],
                          env=environment(TMPDIR=tmp_path / "trials"), stdout=subprocess.PIPE,
                          preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as jgfx:
        while not (tmp_path / "waits").exists():
            assert jgfx.poll() is None
            time.sleep(0.01)
        jgfx.send_signal(ending)
        text = jgfx.communicate(timeout=60)[0]
    assert jgfx.returncode == -ending and sprites.read_bytes() == original
    assert [frame["draws"] for frame in ask("info", output)["frames"]] == [101]
    assert sorted(os.listdir(tmp_path)) == ["r.jgfx", "trials", "waits"]
    if ending == signal.SIGINT:
        assert b"best so far" in text and not os.listdir(tmp_path / "trials")


@pytest.mark.parametrize("words, problem", [
    (["trim", "--frames", "3-4"], "has no frame 4; its first is 1 and its last is 3"),
    (["trim", "--frames", "two"], "expected a frame number"),
    (["trim", "--output", "missing/a.jgfx"], "cannot write missing/a.jgfx"),
    (["trim", "--output", "."], "is a folder"),
    (["reduce"], "say what to keep"),
    (["reduce", "--error", "--crash"], "say what to keep"),
    (["reduce", "--pixels", "1,2,3"], "takes X,Y,W,H"),
    (["reduce", "--pixels", "250,0,7,1"], "which is 256x256"),
    (["reduce", "--finding", "gremlins"], "no finding there has the code"),
    (["reduce", "--crash"], "no crash to keep"),
    (["reduce", "--test", "false"], "must exit with 0 while the problem shows"),
])
def test_refusals_leave_nothing(sprites, words, problem, tmp_path):
    done = run("jgfx", words[0], sprites, *words[1:], status=2, cwd=tmp_path, TMPDIR=tmp_path)
    assert problem in done.stderr and not os.listdir(tmp_path)
