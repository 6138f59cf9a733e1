"""The generator of the effects table, and what rests on the table that no other test shows."""
import re
import shutil
import subprocess
import sys

import pytest

from test_rewrite import check_trim
from test_seeking import seek_about
from tools import BIN, ROOT, Server, ask, capture

CALL = "glSubpixelPrecisionBiasNV"
EXTENSION = "extension GL_NV_conservative_raster\n"


def generate(folder, rules="", rows=""):
    """Runs the generator with more rules, and more rows in the state table."""
    cache = (BIN.parent / "CMakeCache.txt").read_text()
    registries = [re.search(rf"JGFX_{api}_XML:\w+=(.*)", cache)[1] for api in ("GL", "EGL", "GLX")]
    shutil.copytree(ROOT / "core/api/rules", folder / "rules")
    (folder / "rules/more.txt").write_text(rules)
    (folder / "rows.c").write_text(rows)
    return subprocess.run([sys.executable, "-B", ROOT / "core/api/generate.py", *registries,
                           "rules", ".", "rows.c", *ROOT.glob("core/gl/state_table*.c")],
                          cwd=folder, capture_output=True, text=True, timeout=120)


@pytest.mark.parametrize("rule, problem", [
    ("", f"nothing says what {CALL} does to state"),
    (f"effect {CALL} sets state\n", f"the state table has no row for {CALL}"),
    (f"effect {CALL} sets texture.parameter key=pname\n", f"does not fit {CALL}"),
])
def test_a_call_without_fitting_effects_stops_the_build(rule, problem, tmp_path):
    result = generate(tmp_path, EXTENSION + rule)
    assert result.returncode == 1 and problem in result.stderr
    assert not (tmp_path / "effect_table.c").exists()


def test_a_row_of_the_state_table_is_description_enough(tmp_path):
    row = f'VALUES("Rasterizer", {CALL}, GL_SUBPIXEL_PRECISION_BIAS_X_BITS_NV, 0),'
    assert generate(tmp_path, EXTENSION, row).returncode == 0
    assert f"{{VERB_SETS, PIECE_STATE, CALL_{CALL}," in (tmp_path / "effect_table.c").read_text()


def test_a_failed_call_damages_no_later_draw(tmp_path):
    """Findings make each failed call again, and then throw the notice of its error away."""
    capture(tmp_path / "a.jgfx", "2-5", "random_program", 4, tmp_path)
    found = ask("findings", tmp_path / "a.jgfx")["findings"]
    assert len([each for each in found if each["code"] == "gl_error"]) >= 2


def test_a_call_for_several_viewports_is_blamed_for_those_alone(tmp_path):
    capture(tmp_path / "a.jgfx", "0", "scenario", "viewport_array_once")
    with Server(tmp_path / "a.jgfx") as server:
        last = server.ask("info")[0]["result"]["frames"][0]["draws"] - 1
        calls = {entry["name"]: entry["set_by"]
                 for entry in server.ask("state", draw=last)[0]["result"]["state"]}
        names = [server.ask("locate", call=calls["GL_VIEWPORT" + index])[0]["result"]["name"]
                 for index in ("", "[1]", "[2]", "[3]")]
    one, several = "glViewportIndexedfOES", "glViewportArrayvOES"
    assert names == [one, several, several, one]


def test_a_call_that_only_the_rules_know_is_saved_undone_trimmed_and_blamed(tmp_path):
    call, path = "glFramebufferTexture3DOES", tmp_path / "a.jgfx"
    assert not [source for folder in ("core", "interposer", "replay")
                for source in (ROOT / folder).rglob("*.[ch]") if call[2:] in source.read_text()]
    capture(path, "5-7", "scenario", "slices_attached_as_in_es2")
    with Server(path) as server:
        draws = server.ask("info")[0]["result"]["frames"][0]["draws"]
        for draw, layer, setter in [(2, 2, call), (3, 1, None)]:
            state = server.ask("state", frame=5, draw=draws - draw)[0]["result"]
            target, = state["framebuffer"]["attachments"]
            assert target["layer"] == layer
            assert setter == (target["set_by"] and
                              server.ask("locate", call=target["set_by"])[0]["result"]["name"])
    seek_about(path)
    check_trim(path, [7], tmp_path)
