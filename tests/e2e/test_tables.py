"""Each row of the format and state tables, with contents made before the range."""
import re

import pytest

from tools import ask, capture, notice_codes, run


@pytest.mark.parametrize("name", run("table_program", "--list").stdout.split())
def test_format_replays_bit_for_bit(name, tmp_path):
    kinds = capture(tmp_path / "a.jgfx", "1", "table_program", name).stdout.split()
    if name in ("GL_SRGB", "GL_SRGB_ALPHA_EXT") and "GL_EXT_sRGB" not in \
            re.findall(r"\w+", str(ask("info", tmp_path / "a.jgfx")["device"])):
        pytest.skip("the driver does not offer EXT_sRGB")
    assert kinds, "the driver took this format for no kind of image"
    replay = ask("replay", tmp_path / "a.jgfx")
    assert notice_codes(replay) == ({"stored_decoded"} if name == "GL_ETC1_RGB8_OES" else set()), \
        replay["notices"]
    assert replay["frames"][0]["verdict"] == "matches", (replay["frames"], kinds)


def words(value):
    values = value if isinstance(value, list) else [value]
    return [item if isinstance(item, str) else f"{item:g}" for item in values]


@pytest.mark.parametrize("profile", [(), ("core",), ("compatibility",)],
                         ids=["es", "core", "compatibility"])
def test_every_state_row_is_restored(tmp_path, profile):
    printed = capture(tmp_path / "a.jgfx", "1", "table_program", "state", *profile).stdout
    wanted = {line.split()[0]: line.split()[1:] for line in printed.splitlines() if line}
    state = ask("state", tmp_path / "a.jgfx")
    found = {entry["name"]: words(entry["value"]) for entry in state["state"]}
    for texture in state["textures"]:
        found.update({f"{texture['uniform']}.{entry['name']}": words(entry["value"])
                      for entry in texture["parameters"]})
    assert len(wanted) > 100
    assert {name: found.get(name) for name in wanted} == wanted
    assert not state["notices"]
