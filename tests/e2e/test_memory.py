"""What the preloaded library keeps has a bound, and limits count what is alive."""
import shutil

import pytest

from test_painter import painting, replayed
from tools import BIN, ask, capture, notice_codes, pixels, run

MIB = 1 << 20
# Mesa's caches grow as they please, and what is free in malloc's counts as used.
STEADY = {"MESA_SHADER_CACHE_DISABLE": "true", "LP_NUM_THREADS": 0,
          "GLIBC_TUNABLES": "glibc.malloc.tcache_count=0"}
STAND_IN = {"LD_LIBRARY_PATH": BIN.parent / "tegra"}
WAITING = ["--frames", "1000000"]


def heap(folder, options, settings, **variables):
    """How far the program's heap grew after the first quarter of its frames, and its last size."""
    command = ["jgfx-capture", *options, "--"] if options else []
    done = run(*command, "churner", *settings.split(), cwd=folder, status=1 if options else 0,
               **STEADY, **variables)
    return [int(word) for word in done.stdout.split()]


@pytest.mark.parametrize("job, each, slack", [
    ("default_array", 100, 96), ("arrays", 200, 96), ("buffers", 200, 96), ("images", 40, 16),
    ("small_objects", 20, 8), ("programs", 8, 32), ("egl_objects", 40, 16), ("streams", 20, 8),
    ("surfaces", 20, 8), ("contexts", 1, 8), ("threads", 20, 8), ("lookups", 100, 8)])
def test_what_is_deleted_takes_no_memory(job, each, slack, tmp_path):
    """`slack` is in KiB, and covers a table that is swept now and then."""
    settings = f"job={job} each={each} count=80"
    variables = STAND_IN if job == "streams" else {}
    bare, _ = heap(tmp_path, [], settings, **variables)
    for options in WAITING, ["--last", "10"]:
        grown, _ = heap(tmp_path, options, settings, **variables)
        assert grown - bare < slack << 10, options


@pytest.mark.parametrize("job, each, mebibytes, code", [
    ("hoard_shaders", 5, 12, "table_full"), ("hoard_attachments", 8000, 8, "table_full"),
    ("hoard_orphans", 4, 0, "contents_lost")])
def test_past_a_bound_the_capture_says_so(job, each, mebibytes, code, tmp_path):
    """Deleted buffers are held, and not copied, so they take no memory of jgfx's own."""
    settings = f"job={job} each={each} count=4"
    _, bare = heap(tmp_path, [], settings)
    _, waiting = heap(tmp_path, WAITING, settings)
    assert mebibytes * MIB / 2 < waiting - bare < (mebibytes + 0.5) * MIB
    capture(tmp_path / "a.jgfx", "4", "churner", "count=5", *settings.split())
    assert notice_codes(ask("info", tmp_path / "a.jgfx")) == {code}


@pytest.mark.parametrize("driver", [{}, STAND_IN], ids=["new names", "reused names"])
@pytest.mark.parametrize("job, each", [("default_array", 300), ("buffers", 3000)])
def test_buffer_that_an_array_holds_outlasts_many_deletions(job, each, driver, tmp_path):
    capture(tmp_path / "a.jgfx", "7", "churner", f"job={job}", f"each={each}", **driver)
    assert not ask("info", tmp_path / "a.jgfx")["notices"]


def test_long_range_forgets_what_it_has_deleted(tmp_path):
    settings = "job=buffers each=1000 count=80"
    bare, _ = heap(tmp_path, [], settings)
    done = capture(tmp_path / "a.jgfx", "1-79", "churner", *settings.split(), **STEADY)
    assert int(done.stdout.split()[0]) - bare < MIB / 2
    assert {verdict for verdict, _ in replayed(tmp_path / "a.jgfx").values()} == {"matches"}


def test_groups_too_deep_to_list_do_not_close_those_around_them(tmp_path):
    capture(tmp_path / "a.jgfx", "1", "churner", "job=nest_markers")
    draws = ask("draws", tmp_path / "a.jgfx")["draws"]
    assert [draw["groups"] for draw in draws] == [["outer"], []]


def test_limits_of_replay_count_what_is_alive(tmp_path):
    path = tmp_path / "a.jgfx"
    capture(path, "1-3", "churner", "job=contexts_and_surfaces", "each=90", "count=4", "scene=1",
            **STEADY)
    ask("trim", path, "--frames", "2-3", "--output", tmp_path / "b.jgfx", **STEADY)
    for source in path, tmp_path / "b.jgfx":
        answer = ask("replay", source, "--check", **STEADY)
        assert {frame["verdict"] for frame in answer["frames"]} == {"matches"}
        assert not answer["notices"]
    run("seek_check", path, 1, 2, 2, **STEADY)


@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
def test_limits_of_export_count_what_is_alive(tmp_path):
    path = tmp_path / "a.jgfx"
    capture(path, "1-3", "churner", "job=contexts_and_surfaces", "each=90", "count=4", **STEADY)
    assert not ask("export-c", path, "--output", tmp_path / "repro", **STEADY)["left_out"]
    run("make", "-s", "CFLAGS=-O0", cwd=tmp_path / "repro")
    assert run(tmp_path / "repro/repro", cwd=tmp_path, **STEADY).stderr == ""
    assert pixels(tmp_path / "frame-3.ppm") == painting(3, has_corner=False)
