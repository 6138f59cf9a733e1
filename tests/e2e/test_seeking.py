"""Any order of seeks gives what a fresh replay gives, and seeks over known ground run few calls.

seek_check compares state, images, buffers and notices. JGFX_SEEDS=1-2000 runs more random programs,
and every scenario.
"""
import json
import os
import random

import pytest

from test_portable import NO_FORMATS, SOFTPIPE, STAND_IN, STRICT, hiding
from tools import ROOT, capture, run

FIRST, LAST = map(int, os.environ.get("JGFX_SEEDS", "1-4").split("-"))
# A window's depth rounded by its copy, and mipmaps made after a copy.
ONCE_FAILED = [11, 37]
SCENARIOS = run("scenario", "--list").stdout.split() if "JGFX_SEEDS" in os.environ else [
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
    seek_about(path)


@pytest.mark.parametrize("name, device, host", [
    ("tight_offsets", {}, STRICT),
    ("shared_uniform_block", SOFTPIPE, {}),
    ("shared_storage_block", SOFTPIPE, {}),
    ("compressed_updates", {}, NO_FORMATS),
    ("optional_features", {}, hiding("ARB_texture_query_lod", "ARB_base_instance")),
    ("render_to_texture", STAND_IN, {}),
])
def test_on_another_driver(name, device, host, tmp_path):
    capture(tmp_path / "a.jgfx", "0-2,5-7", "scenario", name, **device)
    seek_about(tmp_path / "a.jgfx", places=8, seeks=32, **host)
