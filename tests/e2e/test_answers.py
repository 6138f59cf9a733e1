"""Answers about draws that a redraw could get wrong, and the checks that they carry. The cases are
in tests/pixel/answer_cases.c."""
import random
import re

import pytest
from pytest import approx

import answers
from test_extensions import STAND_IN
from test_pixel import column, counts
from tools import ROOT, Server, ask, capture, run
from window import Window, needs_inspector

NAMES = re.findall(r"\bCASE\((\w+)\)[,}]", (ROOT / "tests/pixel/answer_cases.c").read_text())
PASSED = {"verdict": "passed", "reason": None}


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = tmp_path_factory.mktemp("answers") / "a.jgfx"
    capture(path, f"0-{len(NAMES) - 1}", "answer_cases", *NAMES)
    return path


@pytest.fixture(scope="module")
def server(path):
    with Server(path) as opened:
        yield opened


@pytest.fixture
def case(server, request):
    """Asks about the case that the test is named after. The check must have that verdict."""
    frame = NAMES.index(request.node.originalname.removeprefix("test_"))

    def ask_case(query, verdict="passed", **fields):
        reply = server.ask(query, frame=frame, **fields)[0]
        answer = reply.get("result") or pytest.fail(str(reply))
        assert answer.get("check", PASSED)["verdict"] == verdict, answer["check"]
        return answer
    return ask_case


def fragments(case, draw, x=5, y=5, **fields):
    event = case("pixel", draw=draw, x=x, y=y, **fields)["events"][-1]
    assert (event["draw"], event["check"], event["note"]) == (draw, PASSED, None)
    return event["fragments"]


def values(probe):
    return {variable["name"]: variable["values"] for variable in probe["variables"]}


def test_shared_names(case):
    assert column(fragments(case, 1), "output") == [[0.25, 0.5, 0.75, 1]]
    probed = values(case("probe", draw=1, x=5, y=5))
    assert (probed["x"], probed["size"], probed["pair.size"]) == ([0.25, 0.5], [3], [3])
    assert values(case("probe", draw=1, x=5, y=5, variable="x.y * 2.0")) == {"x.y * 2.0": [1]}
    assert values(case("probe", "unchecked", draw=1, vertex=1))["x"] == [0.5]
    assert case("mesh", draw=1)["rows"][1]["values"][0] == [3, -1, 0.5, 1]
    assert counts(case("overlay", draw=1)) == {"drawn": 256}


def test_crossed_names(case):
    assert column(fragments(case, 1), "output") == [[0.25, 0.5, 0.75, 1]]
    case("mesh", draw=1)


def test_early_tests(case):
    assert column(fragments(case, 1), "outcome") == ["written", "discard"]
    assert column(fragments(case, 2), "decided_by") == [
        {"function": "GL_LESS", "depth": depth, "stored": approx(0.625)} for depth in (0.75, 0.625)]


def test_crossing_samples(case):
    fates = [column(fragments(case, 2, x=8, sample=sample), "outcome") for sample in range(4)]
    assert sorted(fates) == [["written", "depth"]] * 2 + [["written", "written"]] * 2
    probe = case("probe", draw=2, x=5, y=5)
    assert (probe["fragments"], values(probe)["gl_FragCoord"][:2]) == (2, [5.5, 10.5])


def test_shaded_samples(case):
    for sample, written in (0, [0, 0]), (2, [0.5]):
        assert [each["output"][0] for each in fragments(case, 2, sample=sample)
                if each["outcome"] == "written"] == written
    assert values(case("probe", draw=2, x=5, y=5, fragment=2))["gl_SampleID"] == [2]


def test_fetch_from_samples(case):
    assert values(case("probe", draw=2, x=5, y=5))["gl_SampleID"] == [0]
    assert case("step", draw=2, x=5, y=5)["steps"][1]["writes"][0]["values"][0] == approx(0.325)


def test_alpha_to_coverage(case):
    assert column(fragments(case, 2), "outcome") == ["written", "coverage"]


def test_upper_left(case):
    assert column(fragments(case, 1, x=3, y=3), "output") == [[0.5, 1, 0, 1]]
    assert case("mesh_shape", draw=1)["view"]["back_facing"] == 0
    assert list(counts(case("overlay", draw=1, kind="wireframe"))) == ["drawn"]


def test_depth_clamp(case):
    assert fragments(case, 1)[1]["decided_by"] == \
        {"function": "GL_LESS", "depth": 0.75, "stored": 0.75}
    assert case("mesh_shape", draw=1)["view"]["outside"] == 4


def test_clip_distance(case, server):
    assert column(case("pixel", draw=1, x=4, y=12)["events"], "draw") == [0]
    assert column(fragments(case, 1, x=9, y=13), "outcome") == ["written"]
    case("mesh_shape", draw=1)
    edges = server.ask("overlay", frame=NAMES.index("clip_distance"), draw=1, kind="wireframe")[1]
    assert min(at % 16 for at, alpha in enumerate(edges[3::4]) if alpha) in (7, 8)


def test_views(case):
    events = case("pixel", draw=1, texture=1, level=1, layer=1, x=0, y=15)["events"]
    assert [(event["kind"], event["after"]["rgba8"]) for event in events] == \
        [("upload", [1] * 4), ("upload", [2] * 4), ("draw", [3, 4, 5, 6])]
    # The view is made after the first upload, so it has no value there.
    events = case("pixel", "unchecked", draw=1, x=0, y=15)["events"]
    assert [event["after"]["color"] for event in events] == \
        [None, [0x02020202, 0, 0, 1], [0x06050403, 0, 0, 1]]
    assert case("pixel", draw=1, texture=1, level=1, layer=0, x=0, y=15)["events"] == []


def test_old_fetch(case):
    assert [each["output"][0] for each in fragments(case, 1)] == approx([0.4, 0.6], abs=0.003)
    assert values(case("probe", draw=1, x=5, y=5))["gl_FragColor"][0] == approx(0.6, abs=0.003)


def test_noncoherent_fetch(case):
    assert column(fragments(case, 1), "output") == [approx([0.8, 0.6, 0.4, 0.2], abs=0.003)]


def test_old_outputs(case):
    assert [fragments(case, 2, attachment=name)[0]["output"] for name in ("color0", "color1")] == \
        [[0.25] * 4, [-1, 3, 70, 0]]


def test_fetch(case):
    assert column(fragments(case, 1), "outcome") == ["written", "written", "discard"]
    probe = case("probe", draw=1, x=5, y=5)
    assert (probe["fragment"], values(probe)["color"][0]) == (1, approx(0.6, abs=0.003))
    assert "overlap" in case("probe_image", "failed", draw=1, variable="color")["check"]["reason"]
    assert "overlap" in case("overlay", draw=1)["note"]
    assert case("pixel_counts")["draws"] == [256, None]


def test_advanced_blending(case):
    events = case("pixel", x=3, y=12)["events"]
    assert len({tuple(event["after"]["rgba8"]) for event in events if event["fragments"]}) == 15
    wireframe = case("overlay", draw=1, kind="wireframe")
    assert (list(counts(wireframe)), wireframe["note"]) == (["drawn"], None)
    assert case("mesh", draw=1)["notes"] == []


def test_second_source(case):
    assert column(fragments(case, 1), "output") == [approx([0.8] * 4)] * 2
    assert column(fragments(case, 2), "output") == [approx([0.4] * 4, abs=0.001)]


def test_srgb(case):
    assert [len(fragments(case, draw)) for draw in (2, 3)] == [2, 2]


def test_viewports(case, server):
    def look():
        return case("state", draw=2, changes=False)["state"], \
            server.ask("image", frame=NAMES.index("viewports"), draw=2)[1]
    before = look()
    first, second = fragments(case, 2, x=9, y=12)
    assert (first["outcome"], second["outcome"]) == ("written", "scissor")
    assert "glScissorIndexedOES(1, 0, 0, 4, 16)" in second["reason"]
    assert look() == before
    assert column(fragments(case, 2, x=2, y=12), "outcome") == ["written"] * 2
    assert [case("probe", draw=2, x=x, y=12)["fragments"] for x in (2, 9)] == [2, 1]
    assert counts(case("overlay", draw=2)) == {"drawn": 16 * 8 + 4 * 8, "scissor": 12 * 8}
    assert look() == before
    assert case("pixel_counts")["draws"] == [256] + [16 * 8 + 4 * 8] * 2


def test_macros(case):
    assert column(fragments(case, 1), "output") == [approx([0.3, 0.47, 0.8, 1], abs=0.001)]


def test_stores(case):
    events = case("pixel", texture=1, x=3, y=0)["events"]
    assert [(event["draw"], event["changed"]) for event in events[1:]] == \
        [(1, True), (2, False), (5, False), (6, False)]


def test_store_in_function(case):
    history = case("pixel", "unchecked", texture=1, x=3, y=0)
    assert history["check"]["reason"].startswith("draw 1: a shader may have stored the value")


def test_name_used_again(case):
    [upload] = case("pixel", texture=1, x=0, y=0)["events"]
    assert upload["after"]["rgba8"][0] == 8


def test_values_that_the_capture_lacks_are_not_shown(tmp_path):
    capture(tmp_path / "a.jgfx", "1", "answer_cases", "kept_window")
    history = ask("pixel", tmp_path / "a.jgfx", "--at", "5,5")
    assert [event["before"]["rgba8"] for event in history["events"]] == [None, [51, 102, 153, 204]]
    assert history["check"] == PASSED


def test_counting_fragments(case, path):
    history = case("pixel", "failed", x=12, y=2)
    assert re.match(r"draw 1: the fragments, taken in order, give red 0(\.0\d*)?, but the draw",
                    history["check"]["reason"])
    assert history["events"][-1]["check"]["verdict"] == "failed"
    case("probe", "failed", draw=1, x=12, y=2)
    for command in "pixel", "probe":
        assert "\nCHECK FAILED: " in run("jgfx", command, path, "--draw", 1, "--at", "12,2",
                                         "--frame", NAMES.index("counting_fragments")).stdout


def test_counting_vertices(case, path):
    assert "where the mesh has none" in case("mesh_shape", "failed", draw=1)["check"]["reason"]
    assert "\nCHECK FAILED: " in run("jgfx", "mesh", path, "--draw", 1, "--shape", "--frame",
                                     NAMES.index("counting_vertices")).stdout


@needs_inspector
def test_the_panels_show_a_failed_check(display, tmp_path):
    failed = re.compile("Check failed")
    for name in "counting_fragments", "counting_vertices":
        capture(tmp_path / f"{name}.jgfx", "0", "answer_cases", name)
    with Window(display, tmp_path / "counting_fragments.jgfx") as window:
        window.click(window.find_pixel(12, 2, 16, 16))
        window.find(failed, "Pixel")
        window.press("g")
        window.find(failed, "Probe")
    with Window(display, tmp_path / "counting_vertices.jgfx") as window:
        window.find_pixel(0, 0, 16, 16)
        window.press("m")
        window.find(failed, "Mesh")


def test_upside_down(case):
    assert "does not follow" in case("pixel", "failed", draw=2, x=5, y=1)["check"]["reason"]


def test_glslang_accepts_the_instrumented_shaders(path, tmp_path, monkeypatch):
    """Mesa's compiler forgives more than others may. It writes out each source that it gets."""
    monkeypatch.setenv("MESA_SHADER_DUMP_PATH", str(tmp_path))
    with Server(path) as server:
        for name in "shared_names", "early_tests", "macros":
            place = {"frame": NAMES.index(name), "draw": 1}
            server.ask("probe", x=5, y=5, **place)
            server.ask("probe", vertex=0, **place)
            server.ask("mesh", **place)
            server.ask("overlay", kind="wireframe", **place)
        server.ask("overlay", kind="depth", frame=NAMES.index("early_tests"), draw=1)
        server.ask("pixel", frame=NAMES.index("stores"), texture=1, x=3, y=0)
    endings = {"VS": ".vert", "GS": ".geom", "FS": ".frag", "CS": ".comp"}
    shaders = [dump.rename(dump.with_suffix(endings[dump.name[:2]]))
               for dump in list(tmp_path.iterdir()) if "jgfx_" in dump.read_text()]
    assert {shader.suffix for shader in shaders} == set(endings.values())
    run("glslangValidator", *shaders)


@pytest.fixture
def on_stand_in(monkeypatch, tmp_path):
    """Opens frames 4 and 5 of a program for the stand-in."""
    for name, value in STAND_IN.items():
        monkeypatch.setenv(name, str(value))

    def open_program(name, executable="tegra-extensions"):
        capture(tmp_path / "a.jgfx", "4-5", executable, name, 6)
        return Server(tmp_path / "a.jgfx")
    return open_program


@pytest.mark.parametrize("name", ["window_rectangles", "polygon_mode", "multiview", "conditions",
                                  "feedback_draws", "texture_barrier"])
def test_with_an_extension_each_changed_pixel_is_explained(name, on_stand_in):
    explained = 0
    with on_stand_in(name) as server:
        for each in server.ask("draws", frame=5)[0]["result"]["draws"]:
            draw = answers.Draw(server, each)
            draw.read(0)
            changed = draw.changes("color0") if draw.images else []
            for x, y in random.Random(1).sample(changed, min(3, len(changed))):
                history = draw.ask("pixel", x=x, y=y)[0]
                event = history["events"][-1]
                assert (event["call"], event["outcome"]) == (draw.call, "written")
                assert history["check"] == PASSED
                explained += bool(event["fragments"])
            if changed and each["kind"] == "draw":
                assert draw.ask("probe", x=x, y=y)[0]["check"] == PASSED
                assert draw.ask("mesh_shape")[0]["check"]["verdict"] == \
                    ("unchecked" if "views" in str(draw.ask("mesh")[0]["notes"]) else "passed")
    assert explained


def test_window_rectangles_stop_a_clear(on_stand_in):
    with on_stand_in("window_rectangles") as server:
        event = server.ask("pixel", draw=2, x=3, y=0)[0]["result"]["events"][-1]
    assert (event["kind"], event["outcome"], event["check"]) == ("clear", "scissor", PASSED)
    assert "glWindowRectanglesEXT" in event["reason"]


@pytest.mark.parametrize("executable, name", [("tegra-cudart-shared", "cuda_texture"),
                                              ("tegra-gl", "sink_image")])
def test_contents_from_outside_are_listed(executable, name, on_stand_in):
    with on_stand_in(name, executable) as server:
        texture = next(each["name"] for each in server.ask("resources", frame=5)[0]["result"]
                       ["textures"] if each.get("origin"))
        history = server.ask("pixel", frame=5, texture=texture, x=0, y=0)[0]["result"]
        pixels = server.ask("image", frame=5, texture=texture)[1]
    event = history["events"][-1]
    assert (event["kind"], bytes(event["after"]["rgba8"])) == ("upload", pixels[:4])
    assert "outside GL" in event["reason"] and history["check"] == PASSED


# In 278, a texture holds depth and then colour.
@pytest.mark.parametrize("seed", [1, 2, 3, 278])
def test_answers_about_a_random_program_are_right(seed, tmp_path):
    tally = answers.Tally()
    answers.question_seed(seed, tmp_path, tally)
    assert (tally.complaints, tally.total(answers.RIGHT) >= 12) == ([], True)


def test_a_probe_says_so_if_its_shader_fetched_another_sample(tmp_path):
    tally = answers.Tally()
    answers.question_seed(322, tmp_path, tally)
    assert tally.total(answers.SILENT) == 0
    with Server(tmp_path / "322.jgfx") as server:
        draw = [each for each in server.ask("draws", frame=5)[0]["result"]["draws"]
                if each["kind"] == "draw"][1]
        source = server.ask("shader", call=draw["call"], stage="fragment")[0]["result"]["source"]
        assert answers.edit_shader(server, draw, source, answers.EDITS[-1])
        probe = server.ask("probe", call=draw["call"], x=9, y=0)[0]["result"]
    assert "covers only other samples" in str(probe["check"])
