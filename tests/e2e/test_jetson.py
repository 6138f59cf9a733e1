"""Programs that run on the Tegra stand-in replay on plain Mesa, to the pixels that they drew."""
import sys

import pytest

from tools import BIN, ask, capture, pixels, run

STAND_IN = {"LD_LIBRARY_PATH": BIN.parent / "tegra"}
# tests/e2e/test_portable.py has the multisampling ones.
PROGRAMS = [(executable, name)
            for executable in ["tegra-gl", "tegra-cuda", "tegra-cudart-shared",
                               "tegra-cudart-static", "tegra-desktop"]
            for name in run(executable, "--list", **STAND_IN).stdout.split()
            if name not in ("describe", "hidden_writer", "render_to_texture", "eight_samples")]
NO_EXTERNAL_TEXTURES = {
    "MESA_EXTENSION_OVERRIDE": "-GL_OES_EGL_image_external -GL_OES_EGL_image_external_essl3",
    "MESA_SHADER_CACHE_DISABLE": "true"}


def record(folder, executable, name, frames="5-8", options=(), **variables):
    if name == "stream_texture":
        options = ["--surface", 1]
    (folder / "alone").mkdir()
    alone = run(executable, name, 10, folder / "alone", **STAND_IN, **variables)
    (folder / "captured").mkdir()
    done = capture(folder / "a.jgfx", frames, executable, name, 10, folder / "captured",
                   options=options, **STAND_IN, **variables)
    assert done.stdout == alone.stdout
    for frame in range(10):
        assert pixels(folder / f"captured/{frame}.ppm") == pixels(folder / f"alone/{frame}.ppm")
    # Dumping reads the window, which could hide what the capture failed to save.
    capture(folder / "a.jgfx", frames, executable, name, 10, options=options, **STAND_IN,
            **variables)
    return folder / "a.jgfx"


def check_replay(path, **variables):
    replay = ask("replay", path, "--png", path.parent / "replay", **variables)
    assert {notice["code"] for notice in replay["notices"]} <= {"shader_fixed"}, replay["notices"]
    for frame in replay["frames"]:
        assert pixels(frame["png"]) == pixels(path.parent / f"alone/{frame['frame']}.ppm"), frame
    return replay


@pytest.mark.parametrize("executable, name", PROGRAMS)
def test_replays_without_the_stand_in(executable, name, tmp_path):
    replay = check_replay(record(tmp_path, executable, name, "0-1,5-8"))
    assert {frame["verdict"] for frame in replay["frames"]} == {"matches"}
    assert bool(replay["notices"]) == name.startswith("argus")


@pytest.mark.parametrize("name", ["cuda_in_place", "cuda_kept_pointer", "cuda_buffer_object"])
@pytest.mark.parametrize("executable, variables", [
    ("tegra-cudart-shared", {"TEGRA_CUDART": 11}),
    ("tegra-cudart-static", {"TEGRA_CUDART": 10}),
    ("tegra-cudart-static", {"TEGRA_CUDART": 10, "TEGRA_PER_THREAD": 1}),
    ("tegra-cudart-static", {"TEGRA_CUDART": 11, "TEGRA_PER_THREAD": 1})])
def test_other_cuda_runtimes(executable, variables, name, tmp_path):
    capture(tmp_path / "a.jgfx", "4-5", executable, name, 6, **STAND_IN, **variables)
    assert ask("replay", tmp_path / "a.jgfx", "--check")["notices"] == []


@pytest.mark.parametrize("executable, name", [
    ("tegra-cudart-static", "cuda_in_place"), ("tegra-cudart-static", "cuda_worker"),
    ("tegra-cudart-static", "cuda_kept_pointer"), ("tegra-cuda", "cuda_legacy"),
    ("tegra-desktop", "cuda_display")])
def test_cuda_under_the_flight_recorder(executable, name, tmp_path):
    (tmp_path / "alone").mkdir()
    run(executable, name, 10, tmp_path / "alone", **STAND_IN)
    run("jgfx-capture", "--last", 4, "--output", tmp_path / "a.jgfx", "--", executable, name, 10,
        status=3, TEGRA_EXIT=3, **STAND_IN)
    replay = ask("replay", tmp_path / "a.jgfx", "--png", tmp_path)
    assert replay["notices"] == []
    for frame in 7, 8, 9:
        assert pixels(tmp_path / f"frame-{frame}.png") == pixels(tmp_path / f"alone/{frame}.ppm")


def test_a_plugin_that_ends_in_a_call_to_cuda(tmp_path):
    """Its library is out of the program's scope, and no return address leads to it."""
    (tmp_path / "plugin.c").write_text(
        "int cuInit(int), cuCtxSynchronize(void);\n"
        "int wait_for_cuda(void) { cuInit(0); return cuCtxSynchronize(); }\n")
    run("cc", "-O2", "-shared", "-fPIC", "-o", "plugin.so", "plugin.c",
        BIN.parent / "tegra/libcuda.so.1", cwd=tmp_path)
    done = capture("a.jgfx", "0", sys.executable, "-c",
                   "import ctypes; print(ctypes.CDLL('./plugin.so').wait_for_cuda())",
                   status=1, cwd=tmp_path, **STAND_IN)
    assert done.stdout == "0\n"


def test_what_cuda_only_reads_is_drawn_and_not_stored(tmp_path):
    capture(tmp_path / "a.jgfx", "2-5", "tegra-cudart-static", "cuda_read_only", **STAND_IN)
    assert {call["frame"] for call in restored_images(tmp_path / "a.jgfx")} == {2}


def test_stream_calls_with_attributes_are_shown(tmp_path):
    path = tmp_path / "a.jgfx"
    capture(path, "0-1", "tegra-gl", "stream_planes", 2, **STAND_IN)
    calls = {call["name"]: call["arguments"] for call in ask("calls", path)["calls"]}
    assert set(calls) >= {"eglCreateStreamAttribNV", "eglStreamConsumerAcquireAttribNV",
                          "eglStreamConsumerAcquireAttribEXT", "eglStreamConsumerReleaseAttribNV"}
    assert calls["eglSetStreamAttribNV"]["attribute"] == "EGL_CONSUMER_LATENCY_USEC_KHR"
    textures = ask("texture", path)["textures"]
    assert sorted((texture["origin"], texture["width"]) for texture in textures) == \
        [("stream", 15), ("stream", 30)]


@pytest.mark.parametrize("name", ["nveglrenderer", "argus_preview", "dma_buf_formats"])
def test_a_host_without_external_textures(name, tmp_path):
    path = record(tmp_path, "tegra-gl", name)
    assert check_replay(path, **NO_EXTERNAL_TEXTURES)["notices"]
    draw = ask("info", path)["frames"][0]["draws"] - 1
    assert ask("state", path, "--draw", draw, **NO_EXTERNAL_TEXTURES)["textures"][0]["width"] == \
        ask("state", path, "--draw", draw)["textures"][0]["width"] > 1


def test_only_reread_sees_a_hidden_writer(tmp_path):
    path = record(tmp_path, "tegra-gl", "hidden_writer", options=["--reread"])
    check_replay(path)
    capture(path, "5-8", "tegra-gl", "hidden_writer", **STAND_IN)
    run("jgfx", "replay", path, "--check", status=1)


@pytest.mark.parametrize("name", ["gbm_triple", "gbm_double"])
def test_buffer_age_without_references(name, tmp_path):
    check_replay(record(tmp_path, "tegra-gl", name, options=["--no-reference"]))


def restored_images(path):
    return [call for call in ask("calls", path, "--all")["calls"]
            if call["name"] == "jgfxRestoreImage"]


def test_an_unchanged_camera_image_is_stored_once(tmp_path):
    """One of the two cameras stands still."""
    images = restored_images(record(tmp_path, "tegra-gl", "argus_preview"))
    assert [call["frame"] for call in images
            if call["arguments"]["target"] == "GL_TEXTURE_EXTERNAL_OES"] == [5, 5, 6, 7, 8]


def test_size_and_fourcc_are_recorded(tmp_path):
    textures = ask("texture", record(tmp_path, "tegra-gl", "dma_buf_formats"))["textures"]
    assert sorted((texture["origin"], texture["fourcc"], texture["target"])
                  for texture in textures) == [
        ("dma_buf", "GR88", "GL_TEXTURE_EXTERNAL_OES"),
        ("dma_buf", "NV12", "GL_TEXTURE_EXTERNAL_OES"),
        ("dma_buf", "R8  ", "GL_TEXTURE_2D"), ("dma_buf", "XR24", "GL_TEXTURE_2D")]
    assert all(texture["width"] > 1 and texture["height"] > 1 for texture in textures)


def test_a_camera_image_can_be_written_out(tmp_path):
    path = record(tmp_path, "tegra-gl", "nveglrenderer")
    texture, = ask("texture", path)["textures"]
    written = ask("texture", path, "--id", texture["name"], "--output", tmp_path / "camera.png")
    size, colors = pixels(written["png"])
    assert size == (texture["width"], texture["height"]) and len(set(colors)) > 16


def test_what_gl_draws_into_a_shared_image_is_replayed_and_not_stored(tmp_path):
    capture(tmp_path / "a.jgfx", "4-5", "scenario", "image_as_render_target")
    # The renderbuffer as the range finds it, and once for each time that the producer fills it.
    assert len([call for call in restored_images(tmp_path / "a.jgfx")
                if call["arguments"]["target"] == "GL_RENDERBUFFER"]) == 3


@pytest.mark.parametrize("name", sorted({*run("scenario", "--list").stdout.split()[::6],
                                         "compressed_updates"}))
def test_reread_changes_nothing(name, tmp_path):
    alone = run("scenario", name)
    assert capture(tmp_path / "a.jgfx", "5-7", "scenario", name,
                   options=["--reread"]).stdout == alone.stdout
    replay = ask("replay", tmp_path / "a.jgfx", "--check")
    assert replay["notices"] == []
