"""Pixel history and overlays, on tests/pixel/pixel_cases.c and on the planted bugs."""
import functools
import re
import struct

import pytest
from PIL import Image
from pytest import approx

from tools import Server, ask, capture, run
from window import Window, needs_inspector

SKY_ROWS = 170


def sky(y):
    """The sky's paint, in the light of row y."""
    light = 1 - 0.2 * (SKY_ROWS - y - 0.5) / SKY_ROWS
    return [0.5 * light, 0.7 * light, 1, 1]


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("planted")

    @functools.cache
    def capture_bug(bug):
        capture(folder / f"{bug}.jgfx", "0", "planted_bug", bug, options=["--exit"])
        return folder / f"{bug}.jgfx"
    return capture_bug


@pytest.fixture(scope="module")
def cases_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("cases") / "cases.jgfx"
    capture(path, "0-3", "pixel_cases")
    return path


@pytest.fixture(scope="module")
def cases(cases_file):
    with Server(cases_file) as server:
        yield server


def history(server, x, y, **fields):
    answer = server.ask("pixel", x=x, y=y, **fields)[0]["result"]
    assert not answer["notices"]
    return answer["events"]


def column(rows, field):
    return [row[field] for row in rows]


def counts(answer):
    return {shade["key"]: shade["pixels"] for shade in answer["legend"] if shade["pixels"]}


def overlay(server, kind, draw, **fields):
    return counts(server.ask("overlay", kind=kind, draw=draw, **fields)[0]["result"])


@pytest.mark.parametrize("bug, at, draw, outcome, decided_by, output", [
    ("wrong_winding", "128,80", 4, "culling", {"front_face": "GL_CW", "cull_face": "GL_BACK"},
     [0.8, 0.2, 0.2, 1]),
    ("depth_function", "110,165", 5, "depth",
     {"function": "GL_GREATER", "depth": approx(0.65), "stored": approx(0.75)}, None),
    ("scissor", "152,132", 6, "scissor", {"box": [140, 122, 24, 22], "pixel": [152, 107]}, None),
    ("color_mask", "160,55", 7, "mask",
     {"color_mask": [False] * 4, "depth_mask": True, "stencil_mask": 255}, None),
])
def test_history_names_what_rejected_a_planted_bug(planted, bug, at, draw, outcome, decided_by,
                                                   output):
    event = ask("pixel", planted(bug), "--at", at)["events"][-1]
    [fragment] = event["fragments"]
    assert (event["draw"], event["outcome"], event["decided_by"]) == (draw, outcome, decided_by)
    assert event["after"]["color"] == event["before"]["color"] and not event["changed"]
    assert output is None or fragment["output"] == approx(output)
    assert event["note"] is None


def test_nan_output_shows_though_the_window_cannot_hold_it(planted):
    with Server(planted("nan_uniform")) as server:
        sun = history(server, 272, 36)[-1]
        assert (sun["draw"], sun["fragments"][0]["output"]) == (9, ["nan", "nan", "nan", 1])
        assert "NaN" in sun["reason"]
        assert history(server, 249, 13)[-1]["outcome"] == "discard"
        disc = sum((x - 23.5) ** 2 + (y - 23.5) ** 2 <= 24 ** 2
                   for x in range(48) for y in range(48))
        assert overlay(server, "nan", 9) == {"nan": disc}
        assert overlay(server, "coverage", 9) == {"drawn": disc, "discard": 48 * 48 - disc}


def test_blending_shows_an_output_that_is_not_premultiplied(planted):
    cloud = ask("pixel", planted("premultiplied_alpha"), "--at", "34,42")["events"][-1]
    *color, alpha = cloud["fragments"][0]["output"]
    assert cloud["before"]["color"] == approx(sky(42), abs=1 / 255)
    assert color == approx([240 / 255] * 3, abs=0.01) and 0.1 < alpha < 0.5
    assert [cloud["blend"][part] for part in ("equation", "source", "destination")] == \
        ["GL_FUNC_ADD", "GL_ONE", "GL_ONE_MINUS_SRC_ALPHA"]
    assert f"GL_ONE_MINUS_SRC_ALPHA ({1 - alpha:.4g})" in cloud["reason"]
    assert cloud["after"]["rgba8"] == [255] * 4


def test_fragments_of_one_draw_are_judged_in_order(cases):
    clear, layers = history(cases, 20, 5)
    assert (clear["kind"], clear["after"]["depth"]) == ("clear", 1)
    fragments = layers["fragments"]
    assert column(fragments, "primitive") == [0, 1, 2, 3, 4]
    assert column(fragments, "outcome") == ["written", "depth", "discard", "written", "culling"]
    assert fragments[1]["decided_by"] == {"function": "GL_LESS", "depth": 0.75, "stored": 0.5}
    assert fragments[3]["output"] == approx([0.8, 0.4, 0, 1])
    assert layers["after"]["rgba8"] == [204, 102, 0, 255]
    assert layers["after"]["depth"] == approx(0.25)


def test_instances_see_the_stencil_that_earlier_ones_left(cases):
    first, second = history(cases, 9, 22)[2:]
    assert column(first["fragments"], "instance") == [0, 1, 2]
    assert column(first["fragments"], "outcome") == ["written", "written", "stencil"]
    assert (first["before"]["stencil"], first["after"]["stencil"]) == (0, 2)
    assert second["decided_by"] == {"function": "GL_GREATER", "reference": 2, "mask": 255,
                                    "stored": 2}


def test_depth_from_the_shader_and_the_depth_attachment(cases):
    assert history(cases, 20, 30)[-1]["decided_by"]["depth"] == 20.5 / 32
    near = history(cases, 3, 30, attachment="depth")[-1]
    assert near["changed"] and near["after"]["depth"] == approx(3.5 / 32)
    assert history(cases, 9, 22, attachment="depth")[2]["outcome"] == "mask"


def test_a_place_ends_the_history(cases):
    assert column(history(cases, 9, 22, draw=1), "draw") == [0, 1]
    assert column(history(cases, 9, 22, draw=1, whole_frame=True), "draw") == [0, 1, 3, 4]


def test_too_many_fragments_are_judged_together(cases):
    event = history(cases, 30, 1)[-1]
    assert (event["draw"], event["outcome"], event["fragments"]) == (5, "written", [])
    assert "2000" in event["note"]


def test_uploads_copies_stores_and_blits_are_listed(cases):
    events = history(cases, 4, 25, frame=1, texture=1)
    assert column(events, "kind") == ["upload", "copy", "dispatch", "draw"]
    assert [event["after"]["rgba8"] for event in events] == \
        [[10, 20, 30, 40], [50, 60, 70, 80], [255, 0, 255, 255], [51, 102, 153, 255]]
    [blit] = history(cases, 8, 19, frame=1)
    assert "pixel 4,25 of texture 1" in blit["reason"]
    assert blit["after"]["rgba8"] == [51, 102, 153, 255]
    assert history(cases, 20, 5, frame=1) == []


def test_a_second_attachment_of_integers(cases):
    [draw] = history(cases, 4, 25, frame=1, draw=2, attachment="color1")[1:]
    assert draw["before"]["color"] == [1, 2, 3, 4]
    assert draw["fragments"][0]["output"] == draw["after"]["color"] == [-7, 8, 9, 100000]


def test_each_sample_has_its_own_history(cases):
    fates = [tuple(column(history(cases, 8, 2, frame=2, draw=2, sample=sample)[1:], "outcome"))
             for sample in range(4)]
    assert sorted(fates) == [("coverage", "written")] * 2 + [("written", "depth")] * 2


def test_each_layer_has_its_own_history(cases):
    for layer, color in enumerate([[1, 0, 0, 1], [0, 1, 0, 1]]):
        [draw] = history(cases, 1, 30, frame=3, texture=4, layer=layer)
        assert column(draw["fragments"], "output") == [color] == [draw["after"]["color"]]
    assert overlay(cases, "overdraw", 0, frame=3) == {"1": 8 * 8}


@pytest.mark.parametrize("kind, draw, expected", [
    ("coverage", 3, {"drawn": 8 * 8}),
    ("depth", 2, {"pass": 8 * 4, "fail": 24 * 4}),
    ("stencil", 4, {"pass": 8 * 8, "fail": 8 * 8}),
    ("overdraw", 1, {"3": 32 * 32}),
    ("pass_overdraw", 4, {"3": 32 * 28 - 16 * 8, "4": 32 * 4 + 8 * 8, "5": 8 * 8}),
    ("nan", 1, {}),
])
def test_overlays_count_their_pixels(cases, kind, draw, expected):
    assert overlay(cases, kind, draw) == expected


def test_wireframe_has_the_edges_and_the_diagonal(cases):
    payload = cases.ask("overlay", kind="wireframe", draw=4)[1]
    marked = {(i % 32, 31 - i // 32) for i, alpha in enumerate(payload[3::4]) if alpha}
    assert all(7 <= x <= 24 and 7 <= y <= 16 for x, y in marked)
    for x in range(10, 22):
        rows = sorted(y for at, y in marked if at == x)
        assert rows == approx([7.5, 15.5 - (x + 0.5 - 8) / 2, 15.5], abs=0.75)


def test_overlays_explain_planted_bugs(planted):
    with Server(planted("scissor")) as server:
        assert overlay(server, "coverage", 6) == {"scissor": 28 * 26}
        assert overlay(server, "viewport", 6)["scissor"] == 2 * (24 + 22) - 4
        # The chimney lies behind the roof, whose right side falls 54 rows in 60 columns.
        hidden = sum(y + 0.5 > 50 + (x + 0.5 - 128) * 0.9
                     for x in range(152, 168) for y in range(46, 90))
        assert overlay(server, "depth", 7) == {"pass": 16 * 44 - hidden, "fail": hidden}


def test_redraws_leave_the_replay_as_it_was(cases, cases_file):
    with Server(cases_file) as fresh:
        expected = [fresh.ask("image", draw=6, attachment=name)[1]
                    for name in ("color0", "depth", "stencil")]
    for query, fields in [("pixel", {"x": 1, "y": 1}), ("pixel", {"x": 9, "y": 22}),
                          ("overlay", {"kind": "pass_overdraw"})]:
        assert "result" in cases.ask(query, draw=6, **fields)[0]
        assert struct.unpack("I", cases.ask("buffer", draw=6, buffer=1)[1]) == (4 * 4,)
        assert [cases.ask("image", draw=6, attachment=name)[1]
                for name in ("color0", "depth", "stencil")] == expected


@pytest.mark.parametrize("at", [["9 22"], ["9x22"], [" (9, 22)"], ["x=9 y=22"], ["9", "22"],
                                ["9,", "22"]])
def test_a_pixel_as_people_type_it(cases_file, at):
    text = run("jgfx", "pixel", cases_file, "--draw", 0, "--at", *at).stdout
    assert text.startswith("Frame 0, pixel 9,22 of the window") and "glClear" in text


@pytest.mark.parametrize("words, cause", [
    (["pixel"], "--at"),
    (["pixel", "--at", "-1,2"], "two whole numbers"),
    (["pixel", "--at", "1.5,2"], "two whole numbers"),
    (["pixel", "--at", "y=1 x=2"], "two whole numbers"),
    (["pixel", "--draw", 0, "--at", "32,0"], "last is 31,31"),
    (["overlay", "--kind", "wires"], "wireframe"),
])
def test_mistakes_are_named(cases_file, words, cause):
    assert cause in run("jgfx", words[0], cases_file, *words[1:], status=2).stderr


def test_the_overlay_command_writes_over_the_dimmed_target(cases_file, tmp_path):
    run("jgfx", "overlay", cases_file, "--draw", 3, cwd=tmp_path)
    with Image.open(tmp_path / "coverage.png") as image:
        assert image.getpixel((20, 5)) == (122, 61, 0, 255)
        assert image.getpixel((9, 22))[2] > 150


@needs_inspector
def test_the_panel_follows_a_click_and_selects_draws(display, planted):
    with Window(display, planted("depth_function")) as window:
        door, glass = (window.find_pixel(*at, 320, 240) for at in [(110, 165), (152, 132)])
        window.expect_copy(glass, re.compile(r"152, 132: R 4\d "))
        window.click(door)
        row = window.find("Failed depth", "Pixel")
        window.expect_copy(row, re.compile(
            "Draw 5, .*Failed depth: 0.65 is not GL_GREATER the stored 0.75$"))
        window.click(row)
        # The glass comes after the door, so the wall shows there now.
        window.expect_copy(glass, re.compile(r".*: R 2\d\d "))
        window.press("o", "o", "o")
        window.expect((255, 59, 59), at_least=50)
