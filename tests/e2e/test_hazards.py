"""Findings about barriers, dispatches and what shaders do, on the cases of hazard_cases.py."""
import re

import pytest

from hazard_cases import BUGS, CORRECT, STORAGE, compute
from tools import Server, ask, capture, run
from window import Window, needs_inspector

CODES = {case[1] for case in BUGS.values()}
STEPS = {**{(name, fixed): case[0](fixed) for name, case in BUGS.items() for fixed in (0, 1)},
         **{(name, 1): case() for name, case in CORRECT.items()}}


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hazards")

    def capture_case(name, fixed=0):
        path = folder / f"{name}{fixed}.jgfx"
        if not path.exists():
            steps = STEPS[name, fixed]
            capture(path, f"0-{steps.count('swap')}", "pipeline", "start", *steps, "swap")
        return path
    return capture_case


def hazards(path, *options):
    answer = ask("findings", path, "--shaders", *options)
    assert answer["shaders"]["gaps"] == [] and answer["shaders"]["checked"] > 0
    return [each for each in answer["findings"] if each["code"] in CODES]


@pytest.mark.parametrize("name", BUGS)
def test_a_bug_is_named_and_its_fixed_form_is_not(cases, name):
    _, code, severity, place, words = BUGS[name]
    finding, = hazards(cases(name))
    assert (finding["code"], finding["severity"]) == (code, severity)
    assert words in finding["message"]
    if isinstance(place, str):
        assert finding["call_text"].startswith(place + "(")
        assert finding["blame_text"].startswith("glDispatchCompute(")
    else:
        assert (finding["line"], finding["step"]["draw"]) == (place, finding["draw"])
    assert hazards(cases(name, 1)) == []


@pytest.mark.parametrize("name", CORRECT)
def test_a_correct_pipeline_is_left_alone(cases, name):
    assert hazards(cases(name, 1)) == []


def test_shaders_are_checked_only_when_asked(cases):
    assert ask("findings", cases("transposed_tile"))["findings"] == []
    finding, = ask("findings", cases("storage_read_at_once"))["findings"]
    assert (finding["code"], finding["line"]) == ("missing_barrier", 3)


def test_the_text_gives_the_line_and_how_to_step_there(cases):
    text = run("jgfx", "findings", cases("past_a_buffer"), "--shaders").stdout
    assert "    line   3: first[p.x] = other.second[p.x + 1];\n" \
           "    step   jgfx step FILE --frame 0 --draw 1 --invocation 255,0,0\n" in text


def test_the_order_of_the_invocations_makes_no_difference(cases):
    path = cases("count_in_the_last_group_only")
    answers = [ask("findings", path, "--shaders", LP_NUM_THREADS=threads,
                   LP_NATIVE_VECTOR_WIDTH=width)["findings"]
               for threads, width in ((0, 128), (4, 256))]
    assert answers[0] == answers[1] != []


def test_a_barrier_that_is_missing_between_frames_is_a_warning(tmp_path):
    capture(tmp_path / "a.jgfx", "0-1", "pipeline", "start", *compute("first[t] = 2.0;"), "swap",
            *compute("other.second[t] = first[t];"), "barrier", STORAGE, "swap")
    finding, = hazards(tmp_path / "a.jgfx", "--frame", 1)
    assert (finding["code"], finding["severity"]) == ("missing_barrier", "warning")


def test_desktop_opengl_is_checked_too(tmp_path):
    steps = [str(step).replace("320 es", "430") for step in STEPS["transposed_tile", 0] +
             STEPS["fetch_in_a_fragment_shader", 0] + ["barrier", STORAGE] +
             compute("first[t] = 2.0;")]
    capture(tmp_path / "a.jgfx", "0", "pipeline", "desktop", "start", *steps, "download", 0, "swap")
    assert [(each["code"], each["line"]) for each in hazards(tmp_path / "a.jgfx")] == \
        [("shared_race", 5), ("missing_barrier", 3), ("out_of_bounds", 3)]


def test_the_checks_leave_no_trace(cases):
    with Server(cases("mean_of_nothing")) as server:
        before = server.ask("buffer", buffer=2, draw=1)
        assert server.ask("findings", shaders=True)[0]["result"]["findings"]
        assert server.ask("buffer", buffer=2, draw=1) == before and before[1]


@needs_inspector
def test_the_findings_panel_checks_shaders(display, cases):
    with Window(display, cases("past_a_buffer")) as window:
        window.press("w")
        window.click_text("Check shaders", "Findings")
        window.find(re.compile(re.escape("first[p.x] = other.second[p.x + 1];")), "Findings")


@pytest.mark.parametrize("name", ["past_a_buffer", "fetch_in_a_fragment_shader",
                                  "array_in_a_vertex_shader"])
def test_a_findings_step_request_reaches_its_line(cases, name):
    finding, = hazards(cases(name))
    with Server(cases(name)) as server:
        steps = server.ask("step", **finding["step"])[0]["result"]["steps"]
    assert finding["line"] in [step["line"] for step in steps]
