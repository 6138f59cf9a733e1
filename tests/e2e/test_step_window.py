"""Steps through shaders in the window."""
import re

from hazard_cases import BUGS
from stepped import COMPUTE, FRAGMENT, VERTEX, line, record
from tools import capture
from window import Window, needs_inspector, wait_for

pytestmark = needs_inspector
PART = "Debugger"


def expect_line(window, number, function="main"):
    """That is what the call stack has on top."""
    def top():
        texts = [text for text, _ in window.shown(PART)]
        return "Call stack" in texts and texts[texts.index("Call stack") + 1:][:2]
    wait_for(lambda: top() and (top()[0].split(",")[0], top()[1]) == (f"line {number}", function),
             lambda: f"line {number} of {function} in place of {top()}")


def expect_value(window, name, value):
    def pairs():
        texts = [text for text, _ in window.shown(PART)]
        return list(zip(texts, texts[1:]))
    wait_for(lambda: (name, value) in pairs(),
             lambda: f"{name} = {value} in place of {[b for a, b in pairs() if a == name]}")


def variable(window, name):
    """Its row under Locals."""
    left = window.find("Locals", PART)[0]
    return next(box for box in window.find_all(name, PART) if box[0] == left)


def click_line(window, number):
    """Each line in sight is a control, and its number is the leftmost text."""
    box = min(wait_for(lambda: window.find_all(str(number), PART), "the line's number"))
    window.click((box[2] + 300, box[1], box[2] + 300, box[3]))


def test_a_fragment_is_stepped_from_the_pixel_history(tmp_path, display):
    with Window(display, record(tmp_path, vertex=VERTEX, fragment=FRAGMENT)) as window:
        window.click(window.find_pixel(5, 3, 32, 32))
        window.click_text("Debug", "Pixel")
        expect_line(window, line("first") - 1)
        window.press(*["F10"] * 3, "F11")
        expect_line(window, line("sampled") - 1, "trace")
        expect_value(window, "moved", "(4, 1)")
        window.press("F10")
        window.click_text("Show texel 1, 1", PART)
        window.find("1, 1", "Pixel")
        window.find("texture 1", "Picture")
        window.press("shift+F11")
        expect_line(window, line("traced"))
        window.press("F10", "F10", "F10", "shift+F10")
        expect_line(window, line("loop"))

        click_line(window, line("summed"))
        window.press("shift+F9")
        window.replace_text("i == 3")
        window.press("F5")
        window.find(f"The breakpoint on line {line('summed')}", PART)
        expect_value(window, "column", "1.5")
        window.find("column = 1.5", PART)
        window.find("i = 3; true", PART)
        window.find(f"Line {line('loop')}, 5 turns", PART)
        window.click(window.find("", PART, "field"))
        window.enter("total * 2.0")
        expect_value(window, "total * 2.0", "6")
        window.click(window.find_beside(variable(window, "spot"),
                                        re.compile(r"line \d+"), PART))
        expect_line(window, line("traced"))

        window.press("F8")
        expect_line(window, line("broken"))
        window.find("This step gives broken = nan", PART)
        window.press("F5")
        window.find("The end of the shader", PART)
        expect_value(window, "color", "(0.25, 0.5, 0.625, 1)")
        window.press("shift+F5")
        expect_line(window, line("summed"))


def test_a_vertex_is_stepped_from_the_mesh(tmp_path, display):
    with Window(display, record(tmp_path, vertex=VERTEX, fragment=FRAGMENT)) as window:
        window.press("m")
        window.click(window.find_row(re.compile("1 2 2 "), "Mesh"))
        window.click_text("Debug vertex 2", "Mesh")
        expect_value(window, "position", "(-1, 1)")
        window.press("F5")
        expect_value(window, "uv", "(0, 1)")
        window.click_text("fragment", PART)
        expect_value(window, "tint", "(0.25, 0.5, 0.75, 1)")
        window.press("Escape")
        window.find("precision", "Shaders")


def test_a_dispatch_shows_its_workgroup_and_shared_memory(tmp_path, display):
    with Window(display, record(tmp_path, compute=COMPUTE)) as window:
        window.click_text("Debug an invocation", "State")
        expect_line(window, 6)
        click_line(window, line("added", COMPUTE))
        window.press("ctrl+F10")
        expect_line(window, line("added", COMPUTE))
        window.click_text("Shared memory", PART)
        window.click_text("→", PART)
        window.find(re.compile("At barrier 2 of 4"), PART)
        window.find_row(re.compile("0 2 4 6 8"), PART)
        window.click_text("Workgroup", PART)
        window.point_at(variable(window, "t"))
        window.click_text("Grid", PART)
        window.click(window.find_beside(window.find_row(re.compile("4 4 5 6 7"), PART), "6", PART))
        window.find("(2, 1, 0) of workgroup (0, 0, 0)", PART)
        expect_value(window, "t", "6")

        window.press("Escape", "i")
        window.click(window.find_pixel(5, 6, 8, 8))
        window.click_text("Debug", "Pixel")
        expect_line(window, line("stored", COMPUTE))
        window.find("(1, 1, 0) of workgroup (1, 0, 0)", PART)


def test_a_finding_opens_the_debugger_at_its_line(tmp_path, display):
    case, _, _, number, _ = BUGS["past_a_buffer"]
    capture(tmp_path / "a.jgfx", "0", "pipeline", "start", *case(0), "swap")
    with Window(display, tmp_path / "a.jgfx") as window:
        window.press("w")
        window.click_text("Check shaders", "Findings")
        window.click_text("Debug", "Findings")
        expect_line(window, number)
        expect_value(window, "p", "(255, 0)")


def test_it_says_when_the_outputs_differ_from_the_plain_draw(tmp_path, display):
    counting = """#version 320 es
layout(std430, binding = 2) buffer Numbers { highp uint count; };
out highp vec4 color;
void main() { color = vec4(float(atomicAdd(count, 1u)) / 2048.0); }
"""
    with Window(display, record(tmp_path, vertex=VERTEX, fragment=counting)) as window:
        window.click_text("Debug", "Shaders")
        window.find(re.compile("Check failed, so do not trust this"), PART)


def test_it_says_when_the_log_is_cut(tmp_path, display):
    endless = """#version 320 es
layout(local_size_x = 1) in;
layout(std430, binding = 2) buffer Numbers { uint count; };
void idle() {}
void main() { for (uint i = 0u; i < 20000u + count; i++) { idle(); idle(); idle(); } }
"""
    with Window(display, record(tmp_path, compute=endless)) as window:
        window.click_text("Debug", "Shaders")
        window.find(re.compile("The log is cut at step 200000"), PART)
        window.press("F5")
        window.find("The log is cut here", PART)
