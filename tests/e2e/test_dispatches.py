"""A dispatch in the state, the pictures, the pixel history and an experiment."""
import pytest

from hazard_cases import ALL, IMAGE, compute
from test_report import needs_reports, page_of
from test_timing import PRICED
from tools import Server, ask, capture, run
from window import Window, needs_inspector

GREEN, GRAY = (0, 255, 0), (128, 128, 128)
MIRROR, CROWD, NO_IMAGE, INDIRECT = range(1, 5)


@pytest.fixture(scope="module")
def passes(tmp_path_factory):
    """The first dispatch reads texture 1, and makes the right half of texture 2 green."""
    path = tmp_path_factory.mktemp("dispatches") / "a.jgfx"
    images = "layout(rgba8, binding = 0) readonly uniform image2D earlier; " \
             "layout(rgba8, binding = 1) writeonly uniform image2D later;"
    capture(path, "0", "pipeline", "start",
            *compute("vec4 color = vec4(0, 2, 0, 2) * imageLoad(earlier, p);",
                     "imageStore(later, ivec2(31 - p.x, p.y), color);",
                     size=(4, 8), groups=(4, 3), resources=images), "barrier", IMAGE,
            *compute("if (t > 1) imageStore(later, ivec2(0), vec4(1));", resources=images),
            *compute("counts[t] = uint(t % 3 + 2);",
                     resources="layout(binding = 0, std430) buffer B { uint counts[]; };"),
            "barrier", ALL, *compute("other.second[t] = 0.0;", groups=None), "indirect", 0, "swap")
    return path


def test_the_state_counts_the_invocations(passes):
    assert ask("state", passes, "--draw", MIRROR)["dispatch"] == {
        "groups": [4, 3, 1], "local_size": [4, 8, 1], "global_size": [16, 24, 1],
        "invocations": 384, "image": {"uniform": "later", "texture": 2, "level": 0, "layer": 0}}
    indirect = ask("state", passes, "--draw", INDIRECT)["dispatch"]
    assert (indirect["groups"], indirect["invocations"], indirect["image"]) == \
        ([2, 3, 4], 384, None)
    assert ask("state", passes, "--draw", 0)["dispatch"] is None
    assert "384 invocations\n" in run("jgfx", "state", passes, "--draw", MIRROR).stdout


def test_the_picture_and_the_thumbnail_are_of_the_written_image(passes):
    with Server(passes) as server:
        reply, image = server.ask("image", draw=MIRROR)
        listed, small = server.ask("thumbnails", first=MIRROR, count=3, size=4)
    assert (reply["result"]["name"], image[60:63], image[64:67]) == (2, bytes(GRAY), bytes(GREEN))
    assert listed["result"]["thumbnails"] == \
        [{"width": 4, "height": 3, "changed": True}] * 2 + [None]
    assert small[:16] == bytes([*GRAY, 0] * 2 + [*GREEN, 255] * 2)


def test_the_history_names_the_invocation(passes):
    event = ask("pixel", passes, "--draw", MIRROR, "--at", "20,3")["events"][-1]
    assert (event["invocation"], event["line"], event["stores"]) == ([11, 20, 0], 4, 1)
    assert event["reason"] == "invocation 11,20,0 stored to it on line 4"
    event = ask("pixel", passes, "--draw", CROWD, "--at", "0,23")["events"][-1]
    assert (event["invocation"], event["last_invocation"], event["stores"]) == \
        ([2, 0, 0], [15, 0, 0], 14)


def test_an_experiment_tells_what_bounds_a_dispatch(passes):
    answer = ask("experiment", passes, "--draw", MIRROR, "--rounds", 3, **PRICED)
    assert answer["bound"] == "computation"
    assert answer["parts_us"] == \
        {"memory": 60, "computation": 240, "invocations": 11, "overhead": 11}
    assert "with an empty shader" in run("jgfx", "experiment", passes, "--draw", INDIRECT,
                                         "--rounds", 3, **PRICED).stdout


@needs_inspector
def test_the_window_shows_what_a_dispatch_writes(display, passes):
    with Window(display, passes, "--draw", MIRROR) as window:
        window.expect(GREEN, at_least=1000)
        window.click_text("State")
        window.find("16 × 24 × 1 = 384", "State")


@needs_reports
def test_the_report_shows_what_a_dispatch_writes(chromium, passes, tmp_path):
    run("jgfx", "report", passes, "--frame", 0, "--draw", MIRROR, "--at", "16,0",
        "--output", tmp_path / "a.zip")
    chromium.open(page_of(tmp_path / "a.zip"))
    picture = chromium.canvas("#picture")
    assert (picture.getpixel((15, 0)), picture.getpixel((16, 0))) == (GRAY, GREEN)
    assert chromium.text("#pixel") == "Marked 16, 0 RGBA 0 255 0 255"
    chromium.press("u")
    assert "16 × 24 × 1 = 384" in chromium.text("#tab")
