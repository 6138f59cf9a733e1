"""One depth buffer, that of tests/inspector/depth_ramp.c, looks the same wherever it is shown."""
import base64
import io

import pytest
from PIL import Image

from test_report import needs_reports, records_of
from tools import Server, ask, capture, run
from window import Window, needs_inspector, wait_for

SIDE = 64
# The depths span under 2**-4, so the ends lie on a grid of 2**-8. White is two lines farther.
BLACK, WHITE = 233 / 256, 246 / 256
DEPTHS = [0.91 + 0.04 * (x + 0.5) / 32 for x in range(32)]
ROW = [round(255 * (depth - BLACK) / (WHITE - BLACK)) for depth in DEPTHS] + [255] * 32
EXPECTED = bytes(grey for grey in ROW for _ in "rgb") * SIDE


@pytest.fixture(scope="module")
def ramp(tmp_path_factory):
    path = tmp_path_factory.mktemp("ranges") / "a.jgfx"
    capture(path, "0", "depth_ramp")
    return path


def test_in_a_png(ramp, tmp_path):
    options = "--draw", 1, "--attachment", "depth", "--output", tmp_path / "a.png"
    assert ask("texture", ramp, *options)["range"] == [BLACK, WHITE]
    assert Image.open(tmp_path / "a.png").convert("RGB").tobytes() == EXPECTED
    assert ask("texture", ramp, *options, "--range", "auto")["range"] == \
        pytest.approx([DEPTHS[0], DEPTHS[-1]])


def test_in_a_thumbnail(ramp):
    with Server(ramp) as server:
        _, payload = server.ask("thumbnails", frame=0, first=1, size=SIDE)
    assert Image.frombytes("RGBA", (SIDE, SIDE), payload).convert("RGB").tobytes() == EXPECTED


@needs_reports
def test_in_the_report(ramp, tmp_path):
    run("jgfx", "report", ramp, "--output", tmp_path / "a.zip")
    pictures = {None: Image.new("RGBA", (SIDE, SIDE))}
    for record in records_of(tmp_path / "a.zip"):
        if "picture" in record:
            whole = pictures[record["picture"]] = pictures[record.get("base")].copy()
            patch = Image.open(io.BytesIO(base64.b64decode(record["png"]))).convert("RGBA")
            whole.alpha_composite(patch, (record["x"], record["y"]))
    assert EXPECTED in [picture.convert("RGB").tobytes() for picture in pictures.values()]


@needs_inspector
def test_in_the_window(ramp, display):
    with Window(display, ramp) as window:
        window.find("range 0.9102 to 0.9609", "Picture")
        window.press("1")
        window.find("100%", "Picture")
        box = window.find("", "Picture", "image")
        wait_for(lambda: window.grab(box).tobytes() == EXPECTED, "the same greys")
