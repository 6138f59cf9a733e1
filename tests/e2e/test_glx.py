"""OpenGL ES through GLX is captured as it is through EGL, and replays with no display."""
import json
import re

import pytest
from PIL import Image

from test_painter import exact, painting, replayed, said
from tools import BIN, ask, capture, notice_codes, run

PLUGIN = BIN.parent / "lib/tests/libpainter_glx_plugin.so"


@pytest.fixture
def paint(tmp_path, display):
    """Captures painter_glx with these settings, which must leave no notice, and gives the file."""
    def make(frames, settings="", options=(), prints="painted\n"):
        path = tmp_path / "a.jgfx"
        done = capture(path, frames, "painter_glx", *settings.split(), options=options,
                       DISPLAY=display)
        assert done.stdout == prints
        assert ask("replay", path)["notices"] == []
        return path
    return make


@pytest.mark.parametrize("command, variables", [
    (["painter_glfw"], {}), (["painter_sdl"], {"SDL_VIDEODRIVER": "x11"}),
    (["painter_glx_epoxy"], {}), (["plugin_host", PLUGIN], {"PLUGIN_OPEN": "deep lazy"})],
    ids=["glfw", "sdl", "epoxy", "deep"])
def test_ways_to_get_glx(command, variables, tmp_path, display):
    path = tmp_path / "a.jgfx"
    capture(path, "4-5", *command, DISPLAY=display, **variables)
    # GLFW swaps once as it makes a window, and that is frame 0.
    late = command == ["painter_glfw"]
    assert replayed(path) == {n: ("matches", painting(n - late)) for n in (4, 5)}
    assert [call["name"] for call in ask("calls", path)["calls"]].count("glXSwapBuffers") == 2


@pytest.mark.parametrize("settings", [
    "target=glxwindow current=context", "target=pbuffer", "target=largest",
    "target=sgix", "buffers=1", "samples=4", "end=copy", "read=other", "with=egl",
    "second=locks", "second=waits"])
def test_ways_to_draw(settings, paint):
    assert replayed(paint("0,4-5", settings)) == exact(0, 4, 5)


@pytest.mark.parametrize("settings", ["target=pixmap", "target=none", "buffers=1"])
def test_frames_that_end_with_a_flush(settings, paint):
    path = paint("4-5", settings + " end=flush", options=["--frame-end", "flush"])
    assert replayed(path) == exact(4, 5)


@pytest.mark.parametrize("settings", ["buffers=1", "end=copy", "end=copy read=other"])
def test_what_earlier_frames_left_is_saved(settings, paint):
    path = paint("4", settings + " background=kept")
    assert replayed(path) == {4: ("matches", painting(0))}


def test_a_pixmap_is_an_outside_writer(paint):
    path = paint("4-6", "background=pixmap")
    assert replayed(path) == exact(4, 5, 6)
    assert '"origin": "pixmap"' in json.dumps(ask("texture", path))


@pytest.mark.parametrize("settings, code", [
    ("with=copy", "unsupported_call"), ("background=rgb9e5 second=locks", "contents_lost"),
    ("read=other second=locks", "contents_lost")])
def test_what_cannot_be_saved_leaves_a_notice(settings, code, tmp_path, display):
    capture(tmp_path / "a.jgfx", "4", "painter_glx", *settings.split(), DISPLAY=display)
    assert code in notice_codes(ask("info", tmp_path / "a.jgfx"))


def test_srgb(paint, display):
    """Whether such a config encodes on an ES context is the driver's choice."""
    color = run("painter_glx", "srgb=1", "print=pixel", DISPLAY=display).stdout.splitlines()[4]
    verdict, (_, picture) = replayed(paint("4", "srgb=1"))[4]
    assert (verdict, "read %d %d %d" % tuple(picture[:3])) == ("matches", color)


def test_resizing_is_followed_and_its_event_is_left(paint):
    path = paint("4-6", "resize=5", prints="resized 1\npainted\n")
    assert replayed(path) == {**exact(4), **{n: ("matches", painting(n, (64, 48))) for n in (5, 6)}}


def test_a_spare_context_reads_for_a_program_that_cannot_be_bound_again(paint):
    picture = Image.new("RGB", (32, 24), (255, 0, 255))
    picture.paste((255, 255, 0), (0, 20, 8, 24))
    assert replayed(paint("4-5", "background=rgb9e5")) == \
        {n: ("matches", (picture.size, picture.tobytes())) for n in (4, 5)}


def test_threads_with_a_window_each(paint):
    frames = replayed(paint("4-5", "second=paints", options=["--surface", "1"]))
    assert frames == exact(4, 5)


def test_a_second_display_reuses_the_names(paint):
    path = paint("2-4", "target=glxwindow count=3 again=1 last=display")
    assert replayed(path) == exact(2, 3, 4)


@pytest.mark.parametrize("last", ["window", "display"])
def test_gl_calls_after_the_end_raise_no_x_error(last, tmp_path, display):
    done = capture(tmp_path / "a.jgfx", "3", "painter_glx", "count=3", f"last={last}",
                   DISPLAY=display, status=None)
    assert done.stdout == "painted\n" and "X Error" not in done.stderr


@pytest.mark.parametrize("last, verdict", [("display", "matches"), ("window", "no_reference")])
def test_a_frame_that_lasts_until_exit(last, verdict, paint):
    path = paint("0", f"count=3 buffers=1 end=flush last={last}", options=["--frame-end", "exit"])
    assert replayed(path) == {0: (verdict, painting(2))}


def test_calls_and_info_name_glx(paint):
    path = paint("0", "no_error=1 count=1", options=["--stacks"])
    listing = run("jgfx", "calls", path).stdout
    assert re.search(r"glXCreateContextAttribsARB\(.*True, .*\{GLX_CONTEXT_MAJOR_VERSION_ARB, 3, "
                     r"GLX_CONTEXT_PROFILE_MASK_ARB, 4, GLX_CONTEXT_OPENGL_NO_ERROR_ARB, 1, None\}",
                     listing)
    summary = run("jgfx", "info", path).stdout
    assert re.search(r"^GLX +1\.4 \(.+\)$", summary, re.M) and not re.search("^EGL", summary, re.M)


def test_error_checks_stay_on(paint):
    path = paint("4", "no_error=1 target=none print=error end=flush", ["--frame-end", "flush"],
                 prints="error 0x500\npainted\n")
    assert replayed(path) == exact(4)


def test_the_last_frames_are_kept(tmp_path, display):
    path = tmp_path / "a.jgfx"
    run("jgfx-capture", "--last", "3", "--output", path, "--", "sh", "-c",
        "painter_glx count=25 last=window; kill -SEGV $$", DISPLAY=display, status=None)
    assert {n: v for n, v in replayed(path).items() if n in (23, 24)} == exact(23, 24)


def test_trim_keeps_the_picture(paint, tmp_path):
    run("jgfx", "trim", paint("4-6"), "--frames", "5", "--output", tmp_path / "b.jgfx")
    assert replayed(tmp_path / "b.jgfx") == exact(5)


@pytest.mark.parametrize("settings, message", [
    ("end=released", "painter_glx never swapped a surface that was current")])
def test_why_nothing_was_saved(settings, message, tmp_path, display):
    done = capture(tmp_path / "a.jgfx", "4", "painter_glx", *settings.split(), DISPLAY=display,
                   status=1)
    assert done.stdout == "painted\n" and said(done)[0].startswith(message)
