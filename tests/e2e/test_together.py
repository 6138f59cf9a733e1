"""Features that meet: edits and every answer, dispatches, and one panel after another."""
import re

import pytest

from probed import record
from test_habits import FAULTY_DRIVER, answer_dialog
from test_inspector import paint
from tools import ask, capture, run
from window import Window, needs_inspector, process_fields, wait_for

WALL, DOOR, ON_THE_DOOR = 3, 5, "110,165"
WALL_COLOR, SUN = (240, 216, 178), (255, 204, 51)


@pytest.fixture(scope="module")
def house(tmp_path_factory):
    path = tmp_path_factory.mktemp("together") / "house.jgfx"
    capture(path, "0", "planted_bug", "depth_function", options=["--exit"])
    return path


@pytest.fixture(scope="module")
def computed(house):
    """Draw 1 is a dispatch, which writes layer 2 of level 1 of texture 1."""
    capture(house.with_name("computed.jgfx"), "5", "scenario", "image_units")
    return house.with_name("computed.jgfx")


def edit(house, stage, old, new):
    """The options that change the wall's program, which is the door's too."""
    source, path = ask("shader", house, "--draw", WALL, "--stage", stage)["source"], \
        house.with_name(stage)
    assert old in source
    path.write_text(source.replace(old, new))
    return "--replace-shader", f"{WALL}:{stage}={path}"


def test_a_skipped_draw_is_gone_from_every_answer(house, tmp_path):
    events = ask("pixel", house, "--at", ON_THE_DOOR, "--skip-draw", WALL)["events"]
    assert [event["draw"] for event in events] == [0, 1, DOOR]
    assert events[-1]["decided_by"]["stored"] == pytest.approx(0.95)
    assert ask("findings", house, "--skip-draw", DOOR)["findings"] == []
    overlay = ask("overlay", house, "--draw", WALL, "--skip-draw", WALL, cwd=tmp_path)
    assert "switched off" in overlay["note"]
    assert "switched off" in run("jgfx", "mesh", house, "--draw", WALL, "--skip-draw", WALL,
                                 status=2).stderr


def test_an_edited_fragment_shader_is_in_every_answer(house):
    options = edit(house, "fragment", "vec4(paint * light, 1)", "vec4((paint * light).bgr, 1)")
    wall = next(event for event in ask("pixel", house, "--at", ON_THE_DOOR, *options)["events"]
                if event["draw"] == WALL)
    assert wall["after"]["rgba8"][:3] == pytest.approx(WALL_COLOR[::-1], abs=1)
    assert wall["fragments"][0]["output"] == pytest.approx(wall["after"]["color"], abs=0.01)
    shaders = ask("state", house, "--draw", WALL, *options)["programs"][0]["shaders"]
    assert ").bgr" in shaders[-1]["edit"]["source"]


def test_an_edited_vertex_shader_is_in_every_answer(house, tmp_path):
    options = edit(house, "vertex", "corner), depth", "corner) + 5.0, depth")
    before, after = (ask("mesh", house, "--draw", WALL, "--shape", *more)["lowest"][:2]
                     for more in ((), options))
    assert after == pytest.approx([value + 5 for value in before])
    legend = ask("overlay", house, "--draw", WALL, *options, cwd=tmp_path)["legend"]
    assert sum(entry["pixels"] for entry in legend) == 0
    assert {each["code"] for each in ask("findings", house, *options)["findings"]} == {"off_screen"}


def test_commands_know_what_a_dispatch_uses(computed):
    assert ask("shader", computed, "--draw", 1)["stage"] == "compute"
    assert [(each["bound_level"], each["bound_layer"]) for each in
            ask("state", computed, "--draw", 1)["textures"]] == [(1, 2), (0, None)]
    assert "bound at level 1, layer 2\n" in run("jgfx", "state", computed, "--draw", 1).stdout


@needs_inspector
def test_a_click_on_a_pixel_explains_it_and_then_every_panel_rests(display, house):
    with Window(display, house) as window:
        window.expect(SUN, at_least=1000)
        # Another tab has been chosen, and the picture is not in front.
        window.press("w", "m")
        window.expect_none(SUN, at_least=1000)
        window.press("i")
        window.expect(SUN, at_least=1000)
        window.press("shift+d")
        pictures = wait_for(
            lambda: (boxes := window.find_all("", "Picture", "image"))[2:] and boxes, "three")
        window.click(window.expect(SUN, at_least=100, within=pictures[1]))
        window.find_row(re.compile("9 square Written"), "Pixel")
        window.press("Escape")
        for keys in ["o", "g"], ["m", "v"], ["l", "t"], ["i", "h", "r", "c"], ["n"], ["s"]:
            window.press(*keys)
            window.expect_rest()


@needs_inspector
def test_a_uniform_leads_to_its_call_which_can_be_switched_off(display, house):
    with Window(display, house, "--draw", DOOR) as window:
        window.click(window.find_row(re.compile(r"depth float .*0\.3$"), "Uniforms"))
        window.expect_selected(re.compile(r"glUniform1f\(\d+, 0\.3\)$"))
        window.press("x", "Down")
        window.expect_selected(re.compile("glDrawArrays"))
        # It keeps the depth of the roof before it.
        window.find_row(re.compile(r"depth float .*0\.4"), "Uniforms")


@needs_inspector
def test_the_probe_wraps_a_long_line(display, tmp_path):
    comment = " ".join(["and so on"] * 10)
    source = f"void main() {{ /* {comment} */ gl_FragColor = vec4(0, .6, 0, 1); }}\n"
    with Window(display, record(tmp_path, source)) as window:
        window.click(window.expect((0, 153, 0)))
        window.press("g")
        window.find(re.compile(".* line 1: ran once"), "Probe")
        first, last = window.find("void", "Probe"), window.find("}", "Probe")
        assert last[1] - first[1] >= 2 * (first[3] - first[1])


@needs_inspector
def test_another_file_opens_while_a_worker_hangs(display, house, tmp_path):
    capture(tmp_path / "a.jgfx", "0", "colored_draws", 40)
    with Window(display, tmp_path / "a.jgfx", "--draw", 2, LD_PRELOAD=FAULTY_DRIVER, FAULT_RED=200,
                FAULT_HANGS=1) as window:
        window.expect(paint(0, 2))
        earlier = window.both_workers()
        answer_dialog(window, "ctrl+o", str(house))
        window.expect(SUN, at_least=1000)
        wait_for(lambda: not any(map(process_fields, earlier)), "the first file's workers to end")


@needs_inspector
def test_a_dispatch_shows_the_level_and_layer_that_it_writes(display, computed):
    with Window(display, computed, "--draw", 1) as window:
        match = window.expect_copy(window.find("", "Picture", "image"),
                                   re.compile(r"(\d+), (\d+): R (\d+)"))
    x, y, value = map(int, match.groups())
    event = ask("pixel", computed, "--id", 1, "--level", 1, "--layer", 2, "--at", f"{x},{y}")
    before = event["events"][0]["before"]["color"][0]
    assert value == (before * 5 + 0x102030) % 2**32
