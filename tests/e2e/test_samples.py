"""The captures of every released format version open whole and replay."""
import pytest

from tools import ROOT, ask, capture

SAMPLES = sorted((ROOT / "captures").glob("v*.jgfx"))


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.name)
def test_sample_replays(path):
    info = ask("info", path)
    assert path.name.startswith(f"v{info['format_version']}-") and info["complete"]
    replay = ask("replay", path)
    assert replay["notices"] == []
    # Another Mesa may round differently from the one that drew the references.
    is_same_driver = replay["renderer"] == info["device"]["GL_RENDERER"]
    assert len(replay["frames"]) == len(info["frames"])
    for frame in replay["frames"]:
        assert frame["largest_difference"] <= (0 if is_same_driver else 2) or \
            (not is_same_driver and frame["differing_pixels"] < frame["pixels"] / 50), frame


def test_current_format_has_a_sample(tmp_path):
    capture(tmp_path / "a.jgfx", "1", "scenario", "blend_once")
    version = ask("info", tmp_path / "a.jgfx")["format_version"]
    assert any(path.name.startswith(f"v{version}-") for path in SAMPLES)


def test_an_older_captures_integer_constants_show_as_integers():
    state = ask("state", ROOT / "captures/v1-constant-attributes.jgfx", "--draw", 1)
    values = {each["name"]: each.get("values") for each in state["vertices"]["attributes"]}
    assert values["negative"] == [-1073741857, -1073742065, -1073741909, 0]
    assert values["real"] == [0.9, 0.6, 0.1, 1]
