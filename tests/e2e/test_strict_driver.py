"""Capture and replay on the stand-in, which takes the choices that Mesa does not.

JGFX_STRICT_ALL=1 runs every format, and JGFX_SEEDS=1-200 other random programs.
"""
import os

import pytest

import test_random
import test_tables
from test_seeking import seek_about
from tools import BIN, ask, capture, notice_codes, pixels, run

IS_THOROUGH = "JGFX_STRICT_ALL" in os.environ
UNPROMISED = ["constants_change_type", "borders_change_type", "maps_stay_write_only",
              "least_barriers", "inverted_stencil_masks", "contexts_of_two_formats"]
SCENARIOS = run("scenario", "--list").stdout.split()
FORMATS = run("table_program", "--list").stdout.split()
FIRST, LAST = map(int, os.environ.get("JGFX_SEEDS", "1-4").split("-"))
STAND_IN = {"LD_LIBRARY_PATH": BIN.parent / "tegra"}
OLDER = {**STAND_IN, "TEGRA_NO_CONFIG_CONTEXT": 0}


@pytest.fixture
def everything_on_the_stand_in(monkeypatch):
    # With one rasterizer thread, as in test_random.py.
    for name, value in {**OLDER, "LP_NUM_THREADS": 0}.items():
        monkeypatch.setenv(name, str(value))


@pytest.mark.parametrize("name", SCENARIOS)
def test_scenario(name, tmp_path):
    driver = STAND_IN if name == "configless_context" else OLDER
    (tmp_path / "alone").mkdir()
    # That one uses an extension that only the stand-in has. The others must draw as on Mesa.
    alone = run("scenario", name, SCENARIO_DUMP=tmp_path / "alone",
                **(driver if name == "render_to_texture" else {}))
    assert capture(tmp_path / "a.jgfx", "5-7", "scenario", name, **driver).stdout == alone.stdout
    replay = ask("replay", tmp_path / "a.jgfx", "--png", tmp_path / "replay", **driver)
    assert replay["notices"] == [] and len(replay["frames"]) == 3
    for frame in replay["frames"]:
        assert frame["verdict"] == "matches" and not frame["differing_reads"], frame
        assert pixels(frame["png"]) == pixels(tmp_path / f"alone/{frame['frame']}.ppm")


@pytest.mark.parametrize("name", UNPROMISED)
def test_seeking(name, tmp_path):
    capture(tmp_path / "a.jgfx", "4-7", "scenario", name, **OLDER)
    seek_about(tmp_path / "a.jgfx", places=4, seeks=12, **OLDER)


def test_constants_are_shown_as_they_were_set(tmp_path):
    capture(tmp_path / "a.jgfx", "5", "scenario", "constant_attributes", **STAND_IN)
    state = ask("state", tmp_path / "a.jgfx", "--draw", 1, **STAND_IN)
    values = {item["name"]: item.get("values") for item in state["vertices"]["attributes"]}
    assert values["real"] == pytest.approx([0.9, 0.6, 0.1, 1])
    assert values["negative"] == [-0x40000021, -0x400000f1, -0x40000055, 0]
    assert values["huge"] == [0xf0000011, 0xf0000041, 0xf00000f1, 0]


def test_wrap_modes_of_an_external_texture(tmp_path):
    capture(tmp_path / "a.jgfx", "5", "tegra-rules", "external_wrap_modes", **STAND_IN)
    replay = ask("replay", tmp_path / "a.jgfx", "--check", **STAND_IN)
    assert replay["notices"] == [] and replay["frames"][0]["verdict"] == "matches"
    # Mesa lacks the extension, which must not go unsaid.
    assert "replay_error" in notice_codes(ask("replay", tmp_path / "a.jgfx"))


@pytest.mark.parametrize("name", FORMATS if IS_THOROUGH else FORMATS[::12])
def test_format(name, tmp_path, everything_on_the_stand_in):
    test_tables.test_format_replays_bit_for_bit(name, tmp_path)


def test_state_rows(tmp_path, everything_on_the_stand_in):
    test_tables.test_every_state_row_is_restored(tmp_path, ())


@pytest.mark.parametrize("seed", range(FIRST, LAST + 1))
def test_random_program(seed, tmp_path, everything_on_the_stand_in):
    test_random.test_random_program(seed, tmp_path)
