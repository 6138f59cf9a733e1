"""A capture holds only what its frames read, replays exactly, and says what it lacks."""
import pytest

from test_rewrite import decompressed
from test_seeking import seek_about
from tools import Server, ask, capture, notice_codes, run

PROGRAMS = ["sparing", "desktop_sparing"]
SCENARIOS = [(name, program) for program in PROGRAMS
             for name in run(program, "--list").stdout.split()]
RING_BYTES, MAP_START = 2 << 20, 1024


@pytest.fixture(scope="module")
def captured(tmp_path_factory):
    made = {}

    def get(name, program="sparing", *options):
        if (name, program, options) not in made:
            path = made[name, program, options] = tmp_path_factory.mktemp(name) / "a.jgfx"
            capture(path, "5-7", program, name, options=options)
        return made[name, program, options]
    return get


def expect_exact_replay(path):
    replay = ask("replay", path)
    assert replay["notices"] == []
    assert {frame["verdict"] for frame in replay["frames"]} == {"matches"}


def calls_named(path, name, frame=5):
    return [call for call in ask("calls", path, "--frame", frame, "--all")["calls"]
            if call["name"] == name]


def result(server, query, **fields):
    reply, payload = server.ask(query, **fields)
    return reply["result"], payload


def labelled(server, label):
    textures = result(server, "resources", frame=5)[0]["textures"]
    return next(texture["name"] for texture in textures if texture["label"] == label)


@pytest.mark.parametrize("name, program", SCENARIOS)
def test_replay_is_exact(name, program, captured):
    expect_exact_replay(captured(name, program))


@pytest.mark.parametrize("name, program", [
    ("coherent_ring", "sparing"), ("ring_bound_whole", "sparing"),
    ("overwritten_targets", "sparing"), ("skipped_pixels", "desktop_sparing")])
def test_a_trimmed_copy_is_exact_and_seeks_agree(name, program, captured, tmp_path):
    answer = ask("trim", captured(name, program), "--frames", 6, "--output", tmp_path / "t.jgfx")
    assert answer["verified"] and answer["method"] != "everything"
    expect_exact_replay(tmp_path / "t.jgfx")
    seek_about(captured(name, program), places=3, seeks=8)


@pytest.mark.parametrize("program", PROGRAMS)
@pytest.mark.parametrize("name", ["coherent_ring", "flushed_ring"])
def test_of_a_ring_only_what_is_read_is_stored(name, program, captured):
    path = captured(name, program)
    assert len(decompressed(path)) < 150_000
    assert sum(call["arguments"]["size"] for call in calls_named(path, "jgfxMappedWrite")) < 12_000


def test_what_a_list_draws_is_not_covered_by_a_saved_window(captured):
    path = captured("map_bound_by_list", "desktop_sparing")
    assert calls_named(path, "jgfxRestoreImage", frame=6) == []


def test_a_buffer_view_names_the_bytes_that_were_not_saved(captured):
    path = captured("coherent_ring")
    write = calls_named(path, "jgfxMappedWrite")[0]
    name, offset, size = (write["arguments"][key] for key in ("buffer", "offset", "size"))
    with Server(path) as server:
        whole, lazy = result(server, "buffer", call=write["call"], buffer=name)
        assert whole["unsaved"] == [{"offset": MAP_START, "size": offset - MAP_START},
                                    {"offset": offset + size, "size": RING_BYTES - offset - size}]
        assert notice_codes(whole) == {"not_saved", "map_unread"}
        part = result(server, "buffer", call=write["call"], buffer=name, offset=offset, size=size)
        assert "unsaved" not in part[0] and notice_codes(part[0]) == {"map_unread"}
        table = result(server, "buffer_table", call=write["call"], buffer=name, layout="float x")
        assert table[0]["unsaved"] == whole["unsaved"] and "not_saved" in notice_codes(table[0])
    with Server(captured("coherent_ring", "sparing", "--all-resources")) as server:
        whole, kept = result(server, "buffer", frame=5, draw=1, buffer=name)
    assert "unsaved" not in whole
    assert kept[offset:offset + size] == lazy[offset:offset + size]
    assert len(set(kept[-4096:])) == 256


def test_a_ring_that_is_bound_whole_is_looked_at_once_between_waits(captured):
    path = captured("ring_bound_whole")
    calls = [call["name"] for call in ask("calls", path, "--frame", 6, "--all")["calls"]
             if call["name"] in ("jgfxMappedWrite", "glDrawArrays")]
    assert calls == (["jgfxMappedWrite"] * 4 + ["glDrawArrays"] * 8) * 2


def test_a_crash_before_the_wait_leaves_a_notice(tmp_path):
    capture(tmp_path / "a.jgfx", "5-7", "sparing", "ring_bound_whole", SPARING_DIES=1, status=None)
    assert notice_codes(ask("info", tmp_path / "a.jgfx")) == {"contents_lost"}


@pytest.mark.parametrize("program", PROGRAMS)
def test_skipped_pixels_never_reach_the_file(program, captured):
    path = captured("skipped_pixels", program)
    assert not any(part in decompressed(path) for part in (b"RIVATE", b"VATE!P"))
    sizes = [call["arguments"]["pixels"]["bytes"] for call in calls_named(path, "glTexImage2D")
             if call["arguments"]["pixels"]]
    assert sizes[:3] == [16 * 16 * 4, 7 * 16 + 9, 4 * 4 * 4 + 1]


def test_the_unpack_state_at_a_tight_upload_is_the_programs(captured):
    path = captured("skipped_pixels")
    upload = next(call for call in calls_named(path, "glTexImage2D") if call["arguments"]["pixels"])
    assert "GL_UNPACK_ROW_LENGTH = 1000" in run("jgfx", "state", path, "--call", upload["call"],
                                                "--all").stdout


def test_an_export_makes_tight_uploads(captured, tmp_path):
    ask("export-c", captured("skipped_pixels", "desktop_sparing"), "--output", tmp_path / "repro")
    run("make", "-s", "CFLAGS=-O0", cwd=tmp_path / "repro")
    assert run(tmp_path / "repro/repro", cwd=tmp_path).stdout.count("the same as on the") == 3


def test_a_redacted_tight_upload_still_replays(captured, tmp_path):
    ask("trim", captured("skipped_pixels", "desktop_sparing"), "--frames", 5, "--redact", "all",
        "--output", tmp_path / "r.jgfx")
    replay = ask("replay", tmp_path / "r.jgfx", "--png", tmp_path)
    assert notice_codes(replay) == {"redacted"}


def test_a_texture_that_is_read_in_strips_is_whole(captured):
    with Server(captured("large_texture")) as server:
        texture = result(server, "resources", frame=5)[0]["textures"][0]["name"]
        rgba = result(server, "image", frame=5, texture=texture)[1]
    assert rgba == b"".join((x // 16 * 0x040000 + y).to_bytes(4, "little")
                            for y in reversed(range(700)) for x in range(1001))


@pytest.mark.parametrize("program", PROGRAMS)
def test_what_is_overwritten_first_is_not_saved(program, captured):
    path = captured("overwritten_targets", program)
    assert calls_named(path, "jgfxRestoreImage") == []
    assert len(calls_named(path, "jgfxUnsaved")) == 10
    kept = captured("overwritten_targets", program, "--all-resources")
    assert len(calls_named(kept, "jgfxRestoreImage")) == 7 + 8 + 2 + 1
    assert calls_named(kept, "jgfxUnsaved") == []


def test_an_image_is_called_unsaved_until_it_is_overwritten(captured):
    path = captured("overwritten_targets")
    clear = calls_named(path, "glClear")[1]["call"]
    layer_upload = calls_named(path, "glTexSubImage3D")[0]["call"]
    with Server(path) as server:
        def is_unsaved(**fields):
            answer = result(server, "image", **fields)[0]
            assert notice_codes(answer) == ({"not_saved"} if "unsaved" in answer else set())
            return "unsaved" in answer
        for _ in range(2):
            assert not is_unsaved(call=clear, attachment="color0")
            assert not is_unsaved(call=clear, attachment="depth")
            assert is_unsaved(call=clear, attachment="stencil")
            assert is_unsaved(call=clear - 1, attachment="color0")
            layers = labelled(server, "layers")
            assert not is_unsaved(call=layer_upload, texture=layers, layer=0)
            assert is_unsaved(call=layer_upload, texture=layers, layer=1)
            for texture in result(server, "resources", frame=5)[0]["textures"]:
                assert not is_unsaved(frame=5, texture=texture["name"])
            assert not is_unsaved(frame=5, texture=labelled(server, "mipmapped"), level=7)


def test_pixel_history_has_no_value_before_the_clear(captured):
    with Server(captured("overwritten_targets")) as server:
        history = result(server, "pixel", frame=5, texture=labelled(server, "cleared"), x=0, y=0)[0]
    first = history["events"][0]
    assert first["before"] == {"color": None, "rgba8": None, "depth": None, "stencil": None}
    assert (first["after"]["rgba8"], first["after"]["stencil"]) == ([64, 128, 0, 255], None)
    assert first["note"] is None


def test_skipping_the_clear_says_that_what_shows_was_not_saved(captured):
    path = captured("overwritten_targets")
    with Server(path) as server:
        name = labelled(server, "cleared")
        server.ask("edits", skip=[calls_named(path, "glClear")[1]["call"]])
        notices = result(server, "image", frame=5)[0]["notices"]
        assert any(notice["code"] == "not_saved" and f"texture {name} " in notice["message"]
                   for notice in notices)
        server.ask("edits", skip=[])
        assert result(server, "image", frame=5)[0]["notices"] == []


def test_diff_finds_nothing_in_what_one_capture_left_out(captured):
    run("jgfx", "diff", captured("overwritten_targets"),
        captured("overwritten_targets", "sparing", "--all-resources"), "--rounds", 0)
