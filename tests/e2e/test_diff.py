"""jgfx diff, on the variants of tests/bugs/variants.c."""
import functools
import re

import pytest

from test_measure import record
from test_timing import PRICED
from tools import Server, ask, capture, run
from window import Window, needs_inspector

CHEAP = {"LP_NUM_THREADS": 0, "GALLIVM_PERF": "nopt"}
# Under "shifted", two draws come first, one clear is missing, and one more draw comes before it.
PLANTED = (9, 11)
# The word: the input's kind and name, some of its fields, and the pixels of the tile that change.
DIFFERENCES = {
    "state": ("state", "GL_BLEND", {"a": "GL_FALSE", "b": "GL_TRUE"}, 64),
    "uniform": ("uniform", "tint", {"a": [0.8, 0.4, 0, 1], "b": [0.25, 0.4, 0, 1]}, 64),
    "shader": ("shader", "fragment", {"lines": [
        {"side": "a", "line": 8, "text": "    color.rgb *= gain;"},
        {"side": "b", "line": 8, "text": "    color.rgb *= gain * 0.5;"}]}, 64),
    "texture": ("texture", "picture",
                {"pixels": 4, "differing_pixels": 1, "largest_difference": 100}, 16),
    "buffer": ("buffer", "Light.gain", {"a": [1], "b": [0.5]}, 64),
    "vertices": ("vertices", "corner", {"first_element": 3, "a": [1, 1], "b": [0.5, 1]}, 16),
}


@pytest.fixture(scope="module")
def variant(tmp_path_factory):
    folder = tmp_path_factory.mktemp("variants")

    @functools.lru_cache(maxsize=None)
    def path_of(words="", frames="1"):
        path = folder / f"{words} {frames}.jgfx"
        capture(path, frames, "variants", *words.split(), options=["--exit"], **CHEAP)
        return path

    return path_of


def diff(*words, status=1, rounds=0, **variables):
    return ask("diff", *words, "--rounds", rounds, status=status, **CHEAP, **variables)


def draws_of(pair):
    return tuple(pair[side] and pair[side]["draw"] for side in "ab")


def names_of(entries):
    return [(entry["kind"], entry["name"]) for entry in entries]


@pytest.mark.parametrize("word", DIFFERENCES)
def test_a_planted_difference_is_named(variant, word):
    kind, name, fields, pixels = DIFFERENCES[word]
    answer = diff(variant(), variant(f"shifted {word}"))
    first = answer["first_difference"]
    assert draws_of(first) == PLANTED
    # How vertices lie is told only where they differ.
    layout = [("vertices", "corner stride")] * (word == "vertices")
    assert names_of(first["inputs"]) == layout + [(kind, name)]
    assert fields.items() <= first["inputs"][-1].items()
    assert [(each["name"], each["differing_pixels"]) for each in first["outputs"]] == \
        [("color0", pixels)]
    assert answer["frames"][0]["pairs_with_changed_inputs"] == 1


def test_the_text_names_the_draw_the_input_and_the_call(variant):
    text = run("jgfx", "diff", variant(), variant("shifted uniform"), status=1, **CHEAP).stdout
    assert "A: frame 1, draw 9: " in text and "B: frame 1, draw 11: " in text
    assert "uniform  tint: {0.8, 0.4, 0, 1} in A, {0.25, 0.4, 0, 1} in B" in text
    assert "B: set by call" in text and ", 0.25, 0.4, 0, 1)" in text


def test_two_runs_do_not_differ(variant):
    answer = diff(variant(), variant("again"), status=0, rounds=5)
    assert (answer["first_difference"], answer["harmless_difference"]) == (None, None)
    assert answer["timing"] == {"replay": None, "left_out": False, "device": None}
    assert (answer["frames"][0]["pairs"], answer["unread"]) == (14, 0)


def test_names_locations_and_draws_without_effect_are_no_difference(variant):
    frame = diff(variant(), variant("shifted"), status=0)["frames"][0]
    assert (frame["a"]["unpaired"], frame["b"]["unpaired"]) == ([2], [0, 1, 7])
    assert (frame["pairs"], frame["pairs_with_changed_inputs"]) == (13, 0)
    harmless = diff(variant(), variant("relocated"), status=0)["harmless_difference"]
    assert (names_of(harmless["inputs"]), harmless["outputs"]) == ([("shader", "fragment")], [])


@pytest.mark.parametrize("word, draw, pixels", [("extra", 6, 16), ("overlay", 13, 32)])
def test_a_draw_that_only_one_has_can_be_the_first_difference(variant, word, draw, pixels):
    first = diff(variant(), variant(word))["first_difference"]
    assert (draws_of(first), first["follows"]["draw"]) == ((None, draw), draw - 1)
    assert first["outputs"][0]["differing_pixels"] == pixels
    assert draws_of(diff(variant(word), variant())["first_difference"]) == (draw, None)


def test_a_texture_is_followed_to_the_draw_that_wrote_it(variant):
    files = variant(), variant("shifted canvas")
    assert draws_of(diff(*files)["first_difference"]) == (1, 3)
    pair = diff(*files, "--draw", 12)["pair"]
    (texture,) = pair["inputs"]
    assert (draws_of(pair), draws_of(texture["written_by"])) == ((12, 14), (1, 3))
    assert (texture["object"]["b"]["label"], texture["differing_pixels"]) == ("canvas", 128)


def test_a_dispatch_differs_in_its_buffer(variant):
    first = diff(variant(), variant("storage"))["first_difference"]
    assert (draws_of(first), names_of(first["outputs"])) == ((13, 13), [("buffer", "Table")])
    assert (first["outputs"][0]["first_element"], first["outputs"][0]["differing_elements"]) == \
        (4, 3)
    assert ("uniform", "step") in names_of(first["inputs"])


def test_feedback_that_spans_the_start_of_a_capture(tmp_path):
    for name, frames in (("a", "4-5"), ("b", "5")):
        capture(tmp_path / name, frames, "scenario", "feedback_active", **CHEAP)
    diff(tmp_path / "a", tmp_path / "b", status=0)


def test_many_draws_are_aligned_across_a_long_insertion(variant):
    answer = diff(variant("crowd"), variant("crowd shifted stray"))
    assert draws_of(answer["first_difference"]) == (1013, 1415)
    assert (answer["frames"][0]["pairs"], answer["frames"][0]["pairs_with_changed_inputs"]) == \
        (1513, 1)


def test_frames_and_draws_of_one_capture(variant):
    path = variant(frames="0-2")
    first = diff(path, "--frame", 1, "--other-frame", 2)["first_difference"]
    assert (draws_of(first), first["inputs"][0]["b"]) == ((11, 11), [0.8, 0.4, 0, 1])
    pair = diff(path, "--draw", 4, "--other-draw", 5)["pair"]
    assert names_of(pair["inputs"]) == [("uniform", "box"), ("target", "color0")]
    diff(path, "--frame", 1, "--other-frame", 2, "--tolerance", 51, status=0)


def test_frames_pair_by_number_and_else_in_order(variant):
    def pairs(answer):
        return [(frame["a"]["frame"], frame["b"]["frame"]) for frame in answer["frames"]]

    answer = diff(variant(frames="0-2"), variant(), status=0)
    assert (pairs(answer), answer["unpaired_frames"]) == ([(1, 1)], {"a": [0, 2], "b": []})
    assert pairs(diff(variant(), variant(frames="2"))) == [(1, 2)]


def test_a_slower_draw_is_told_but_is_no_difference(variant):
    times = diff(variant(), variant("heavy"), status=0, rounds=3, **PRICED)["timing"]["replay"]
    (change,) = times["changes"]
    # 10 for the query, 102.4 for the viewport, and 1 a vertex.
    assert (draws_of(change), change["a"]["us"], change["b"]["us"]) == ((9, 9), 116.4, 2112.4)


def test_only_the_devices_differ(tmp_path):
    record(tmp_path / "a.jgfx", frames="1")
    record(tmp_path / "b.jgfx", frames="1", PLANTED_RED=3)
    text = run("jgfx", "diff", tmp_path / "a.jgfx", tmp_path / "b.jgfx", status=1).stdout
    assert "The replays agree, but the devices' own pictures do not: 1024 of 4096 pixels" in text


def test_trouble(variant, tmp_path):
    for words, cause in [((), "two captures"), ((tmp_path / "none",), "none"),
                         (("--other-frame", 7), "frame 7 is not in"),
                         ((variant(), "--other-draw", 14), "no draw 14"),
                         ((variant(), "--frame", 2), "frame 2 is not in")]:
        assert cause in run("jgfx", "diff", variant(), *words, status=2).stderr


def test_the_server_compares_between_other_queries(variant):
    other = {"other": str(variant("shifted uniform"))}
    places = {"draw": 9, "other_draw": 11}
    with Server(variant()) as server:
        before = [server.ask("image", draw=draw)[1] for draw in (9, 1, 12)]
        for draw, expected in zip((9, 1, 12), before):
            assert server.ask("diff", draw=draw, **other)[0]["result"]["differs"] == (draw > 1)
            assert server.ask("image", draw=draw)[1] == expected
        a, b, marks = (server.ask("diff_image", show=show, **places, **other)[1]
                       for show in ("a", "b", "difference"))
        at = (20 * 32 + 12) * 4
        assert (a, tuple(b[at:at + 3]), marks[at]) == (before[0], (64, 102, 0), 255)
        assert "error" in server.ask("diff", other="/none")[0]
        server.ask("edits", skip_draws=[{"draw": 6}])
        first = server.ask("diff", rounds=0)[0]["result"]["first_difference"]
        assert (draws_of(first), first["inputs"][0]["a"]) == ((6, 6), "switched off")


@needs_inspector
def test_the_inspector_shows_two_captures_side_by_side(display, variant):
    dim_tile, plain_tile = (64, 102, 0), (204, 102, 0)
    with Window(display, variant(), variant("shifted uniform"), **CHEAP) as window:
        tile = window.expect(dim_tile, at_least=500)
        assert window.locate(plain_tile, at_least=500)[0] < tile[0]

        window.find_row(re.compile(".* First difference is frame 1, draw 9"), "Diff")
        window.press("Up")
        window.expect_none(dim_tile, at_least=500)
        window.press("shift+k")
        window.expect(dim_tile, at_least=500)
        run("drop_file", window.id, variant("again").as_uri(), DISPLAY=display)
        window.find(re.compile("No difference in any output"), "Diff")
    assert "none" in run("jgfx-inspect", variant(), "none", status=2).stderr
