"""Features that meet: edits and every answer, dispatches, and one panel after another."""
import re
import time

import pytest
from PIL import ImageGrab

from probed import record
from test_habits import FAULTY_DRIVER, answer_dialog
from test_inspector import paint
from test_pixel import copy_matching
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


def bottom_rows(window):
    left, top, width, height = window.geometry()
    return [(left + width // 2, top + height - above) for above in range(60, 220, 20)]


def wait_for_rest(window):
    def ticks():
        return [(process_fields(pid) or [])[11:13]
                for pid in [window.process.pid, *window.workers()]]

    def rests():
        before = ticks()
        time.sleep(0.5)
        return ticks() == before

    wait_for(rests, "the window and its workers to rest")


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
        wait_for(lambda: window.locate(SUN, 1000) and not window.locate(SUN, 3000), "small suns")
        # Of all the suns, thumbnails too, the replay's lies farthest right.
        right = window.expect(SUN, at_least=1000)[2]
        column = ImageGrab.grab((right - 15, 0, right - 14, 900), xdisplay=display).convert("RGB")
        window.click((right - 15, list(column.getdata()).index(SUN) + 10) * 2)
        copy_matching(window, bottom_rows(window), "Draw 9, square: Written")
        window.press("Escape")
        for keys in ["o", "g"], ["m", "v"], ["l", "t"], ["i", "h", "r", "c"], ["n"], ["s"]:
            window.press(*keys)
            wait_for_rest(window)


@needs_inspector
def test_a_uniform_leads_to_its_call_which_can_be_switched_off(display, house):
    with Window(display, house, "--draw", DOOR) as window:
        left, top, width, height = window.geometry()
        rows = [(left + width - 200, top + y) for y in range(height * 34 // 100, height // 2, 17)]

        def selection():
            return window.copy_at(left + 400, top + 5)

        def click_on_depth():
            # Twice, because the clipboard may still hold the row before.
            for row in rows:
                if window.copy_at(*row) == "float depth = 0.3" == window.copy_at(*row):
                    window.click(row * 2)
                    return True
            return False

        wait_for(click_on_depth, "the uniform")
        wait_for(lambda: re.fullmatch(r"glUniform1f\(\d+, 0\.3\)", selection()), "its call")
        window.press("x", "Down")
        wait_for(lambda: selection().startswith("glDrawArrays"), "the door")
        # It keeps the depth of the roof before it.
        copy_matching(window, [(x, y + 30) for x, y in rows], r"float depth = 0\.4")


@needs_inspector
def test_the_probe_wraps_a_long_line(display, tmp_path):
    comment = " ".join(["and so on"] * 10)
    source = f"void main() {{ /* {comment} */ gl_FragColor = vec4(0, .6, 0, 1); }}\n"
    with Window(display, record(tmp_path, source)) as window:
        window.click(window.expect((0, 153, 0)))
        window.press("g")
        box = window.expect((34, 53, 84), at_least=3000)
        rows = (box[3] - box[1]) / 17
        assert rows >= 3
        # The numbers at its end are the only text in yellow.
        end = ImageGrab.grab((box[0], box[3] - 2 * 17, *box[2:]), xdisplay=display).convert("RGB")
        assert any(red > 200 and green > 160 and blue < 130 for red, green, blue in end.getdata())


@needs_inspector
def test_another_file_opens_while_a_worker_hangs(display, house, tmp_path):
    capture(tmp_path / "a.jgfx", "0", "colored_draws", 40)
    with Window(display, tmp_path / "a.jgfx", "--draw", 2, LD_PRELOAD=FAULTY_DRIVER, FAULT_RED=200,
                FAULT_HANGS=1) as window:
        window.expect(paint(0, 2))
        earlier = window.both_workers()
        answer_dialog(window, "ctrl+o", str(house), paint(0, 2))
        window.expect(SUN, at_least=1000)
        wait_for(lambda: not any(map(process_fields, earlier)), "the first file's workers to end")


@needs_inspector
def test_a_dispatch_shows_the_level_and_layer_that_it_writes(display, computed):
    with Window(display, computed, "--draw", 1) as window:
        left, top, width, height = window.geometry()
        middle = left + width // 2, top + height // 3
        _, match = copy_matching(window, [middle], r"(\d+), (\d+): R (\d+)")
    x, y, value = map(int, match.groups())
    event = ask("pixel", computed, "--id", 1, "--level", 1, "--layer", 2, "--at", f"{x},{y}")
    before = event["events"][0]["before"]["color"][0]
    assert value == (before * 5 + 0x102030) % 2**32
