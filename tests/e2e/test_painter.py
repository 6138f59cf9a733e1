"""What tests/programs/painter.c draws, for the other tests to compare with."""
from PIL import Image

from tools import BIN, ask, capture, over_driver, pixels, run

LAYER = BIN.parent / "lib/tests/liblayer.so"
OVER_LAYER = over_driver("layer")


def painting(number, size=(32, 24), has_corner=True):
    image = Image.new("RGB", size, (number, 102, 204))
    if has_corner:
        image.paste((255, 255, 0), (0, size[1] - 4, 8, size[1]))
    return image.size, image.tobytes()


def replayed(path):
    """Each frame's verdict and picture, by frame number."""
    answer = ask("replay", path, "--png", path.parent / "pictures")
    return {frame["frame"]: (frame["verdict"], pixels(frame["png"]) if "png" in frame else None)
            for frame in answer["frames"]}


def exact(*frames):
    """What `replayed` gives for a whole capture of these frames."""
    return {frame: ("matches", painting(frame)) for frame in frames}


def said(done):
    """jgfx's own messages, without their prefix and without what drivers print."""
    return [line.partition(": ")[2] for line in done.stderr.splitlines()
            if line.startswith(("jgfx: ", "jgfx-capture: "))]


def test_painter_alone():
    assert run("painter", "count=2", "end=readpixels").stdout == \
        "read 0 102 204\nread 1 102 204\npainted 2\n"


def test_painter_captured(tmp_path):
    done = capture(tmp_path / "a.jgfx", "3-4", "painter")
    assert done.stdout == "painted 10\n"
    size = (tmp_path / "a.jgfx").stat().st_size / 1000
    assert said(done) == [f"saved frames 3-4 to {tmp_path}/a.jgfx ({size:.1f} kB)."]
    assert replayed(tmp_path / "a.jgfx") == exact(3, 4)
