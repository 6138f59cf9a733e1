"""Any order of seeks gives what a fresh replay gives, and seeks over known ground run few calls.

seek_check compares state, images, buffers and notices. JGFX_SEEDS=1-2000 runs more random programs,
every scenario and every Jetson program.
"""
import json
import os
import random

import pytest

from probed import record, uniform
from test_jetson import NO_EXTERNAL_TEXTURES, PROGRAMS
from test_portable import NO_FORMATS, SOFTPIPE, STAND_IN, STRICT, hiding
from tools import ROOT, Server, capture, run

IS_THOROUGH = "JGFX_SEEDS" in os.environ
FIRST, LAST = map(int, os.environ.get("JGFX_SEEDS", "4-4").split("-"))
# A window's depth rounded by its copy, and mipmaps made after a copy.
ONCE_FAILED = [11, 37]
SCENARIOS = run("scenario", "--list").stdout.split() if IS_THOROUGH else [
    "window_never_cleared", "contexts_made_and_destroyed", "image_as_render_target"]
FRAMES = 8


def seek_about(path, seed=FIRST, places=5, seeks=16, budget=(), **variables):
    """What each seek executed."""
    log = json.loads(run("seek_check", path, seed, places, seeks, *budget, **variables).stdout)
    assert len(log) == seeks
    return log


@pytest.mark.parametrize("seed", sorted({*range(FIRST, LAST + 1), *ONCE_FAILED}))
def test_random_program(seed, tmp_path):
    chance = random.Random(seed)
    first = chance.randrange(FRAMES - 1)
    frames = f"{first}-{min(first + chance.randint(1, 3), FRAMES - 1)}"
    capture(tmp_path / "a.jgfx", frames, "random_program", seed, tmp_path)
    budget = [chance.choice([0, 20_000, 200_000])] if seed % 4 == 0 else []
    seek_about(tmp_path / "a.jgfx", seed, budget=budget)


@pytest.mark.parametrize("name", SCENARIOS)
def test_scenario(name, tmp_path):
    capture(tmp_path / "a.jgfx", "4-7", "scenario", name)
    seek_about(tmp_path / "a.jgfx")


@pytest.mark.parametrize("path", sorted((ROOT / "captures").glob("*.jgfx")), ids=lambda p: p.stem)
def test_sample(path):
    seek_about(path, places=3, seeks=10)


@pytest.mark.parametrize("name, device, host", [
    ("tight_offsets", {}, STRICT),
    ("shared_storage_block", SOFTPIPE, {}),
    ("compressed_updates", {}, NO_FORMATS),
    ("optional_features", {}, hiding("ARB_texture_query_lod", "ARB_base_instance")),
    ("render_to_texture", STAND_IN, {}),
])
def test_on_another_driver(name, device, host, tmp_path):
    capture(tmp_path / "a.jgfx", "0-2,5-7", "scenario", name, **device)
    seek_about(tmp_path / "a.jgfx", places=5, seeks=24, **host)


@pytest.mark.parametrize("host", [{}, NO_EXTERNAL_TEXTURES], ids=["external", "emulated"])
@pytest.mark.parametrize("program", PROGRAMS if IS_THOROUGH else [("tegra-gl", "argus_preview")],
                         ids="-".join)
def test_images_from_outside(program, host, tmp_path):
    options = ["--surface", 1] if program[1] == "stream_texture" else []
    capture(tmp_path / "a.jgfx", "5-7", *program, 10, options=options, **STAND_IN)
    seek_about(tmp_path / "a.jgfx", places=3, seeks=10, **host)


@pytest.fixture(scope="module")
def colored(tmp_path_factory):
    """Draw N of frame F paints the top half (5 N % 256, 100 + 40 F, 200)."""
    path = tmp_path_factory.mktemp("seeking") / "a.jgfx"
    capture(path, "1-3", "colored_draws", 320, options=["--exit"])
    return path


def test_known_ground_costs_few_draws_and_no_link(colored):
    log = seek_about(colored, places=12, seeks=40)
    furthest, known = 0, []
    for seek in log:
        if seek["to"] <= furthest:
            known.append(seek)
        furthest = max(furthest, seek["to"])
    # The others follow a query that wrapped earlier draws, which replays the range.
    cheap = [seek for seek in known if not seek["resets"] and seek["draws"] <= 642 // 64 + 1]
    assert len(cheap) > len(known) * 0.6 > 12
    assert {seek["links"] for seek in cheap} == {0}


def test_seeks_follow_skipped_draws_and_other_queries(colored):
    def check(server, skipped=()):
        for frame, draw in [(3, 300), (1, 100), (3, 200), (3, 199), (1, 5), (3, 200)]:
            shown = draw - ((frame, draw) in skipped)
            assert tuple(server.ask("image", frame=frame, draw=draw)[1][:3]) == \
                (5 * shown % 256, 100 + 40 * frame, 200)

    with Server(colored) as server:
        check(server)
        server.ask("edits", skip_draws=[{"frame": 3, "draw": 200}])
        check(server, [(3, 200)])
        server.ask("edits")
        for query in ("findings", "resources", "check"):
            assert "result" in server.ask(query, frame=1)[0]
            check(server)
        frames = server.ask("check")[0]["result"]["frames"]
        assert [frame["verdict"] for frame in frames] == ["matches"] * 3


def test_seeks_keep_an_edited_shader(tmp_path):
    head = "precision highp float;\nuniform vec4 first;\nuniform vec4 second;\n"
    path = record(tmp_path, head + "void main() { gl_FragColor = first * second; }", frames="0-1")
    with Server(path) as server:
        server.ask("edits", shaders=[{"frame": 0, "draw": 1, "stage": "fragment",
                                      "source": head + "void main() { gl_FragColor = second; }"}])
        for frame in (1, 0, 1, 0):
            server.ask("state", frame=0, draw=0)
            assert list(server.ask("image", frame=frame, draw=1)[1][:3]) == \
                pytest.approx([255 * value for value in uniform("second")[:3]], abs=1)
