"""jgfx export-c: the program builds without a warning, and draws what the captured one drew."""
import os
import re
import resource
import shutil
import signal
import subprocess

import pytest

from tools import BIN, ROOT, ask, capture, environment, pixels, run

pytestmark = pytest.mark.skipif(not shutil.which("make"), reason="needs make")

AWKWARD = '*/ /* "); abort(); // ??/ ??= %s%n $(shell false) \033[31m \udcff\u202e 7\\'
SPREAD = ["window_never_cleared", "renderbuffers_kept", "multisampled_textures",
          "external_changes_between_draws", "client_base_vertex", "relink_with_earlier_bindings",
          "program_pipelines", "pack_state", "names_never_generated", "map_persistent",
          "feedback_active_throughout", "loader_thread", "unshared_contexts",
          "second_surface_as_read_surface", "compressed_updates"]
# JGFX_EXPORT_ALL=1 takes every scenario.
NAMES = run("scenario", "--list").stdout.split() if "JGFX_EXPORT_ALL" in os.environ else SPREAD
DESKTOP = run("desktop_scenario", "--list").stdout.split() if "JGFX_EXPORT_ALL" in os.environ else [
    "multi_draws_with_draw_id", "subroutines_chosen_once", "spirv_with_a_constant",
    "es1_fixed_point", "arrays_in_client_memory", "errors_inside_blocks", "list_takes_in_pixels",
    "lists_merge_blocks", "list_draws_a_color_array"]
STRICT = "CFLAGS=-O0 -Wall -Wextra -Werror -Wmissing-prototypes -trigraphs"


def contents(folder):
    return {path.relative_to(folder): path.read_bytes()
            for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    """A capture, its built export, and what the command said."""
    folder = tmp_path_factory.mktemp("export")
    path, output = folder / "a.jgfx", folder / "a b;$(x)'#%\udcff"
    capture(path, "0-2", "hard_to_export", 1000, AWKWARD, "two\nlines", status=None)
    done = run("jgfx", "export-c", path, "--output", output)
    assert run("make", "-s", STRICT, cwd=output).stderr == ""
    return path, output, done


def build(path, folder, awkward):
    """Takes the support code's objects from the first build, since they are always the same."""
    answer = ask("export-c", path, "--output", folder)
    for built in awkward[1].glob("support/**/*.o"):
        shutil.copy(built, folder / built.relative_to(awkward[1]))
    assert run("make", "-s", STRICT, cwd=folder).stderr == ""
    return answer


def expect_same_pictures(folder, *frames):
    done = run(folder / "repro/repro", cwd=folder)
    assert done.stderr == ""
    assert done.stdout.splitlines()[1:] == [f"frame-{frame}.ppm: the same as on the device"
                                            for frame in frames]


@pytest.mark.parametrize("name", NAMES)
def test_scenario_with_a_gap(name, awkward, tmp_path):
    run("scenario", name, SCENARIO_DUMP=tmp_path)
    capture(tmp_path / "a.jgfx", "0,5-6", "scenario", name, options=["--no-reference"])
    answer = build(tmp_path / "a.jgfx", tmp_path / "repro", awkward)
    assert (answer["frames"], answer["left_out"], answer["notices"]) == ([0, 5, 6], [], [])
    assert run(tmp_path / "repro/repro", cwd=tmp_path).stderr == ""
    for frame in answer["frames"]:
        assert pixels(tmp_path / f"frame-{frame}.ppm") == pixels(tmp_path / f"{frame}.ppm")


@pytest.mark.parametrize("name", DESKTOP)
def test_desktop_scenario(name, awkward, tmp_path):
    capture(tmp_path / "a.jgfx", "0,5-6", "desktop_scenario", name)
    answer = build(tmp_path / "a.jgfx", tmp_path / "repro", awkward)
    assert (answer["frames"], answer["left_out"], answer["notices"]) == ([0, 5, 6], [], [])
    expect_same_pictures(tmp_path, 0, 5, 6)


@pytest.mark.parametrize("command, options", [
    (["accumulator"], []), (["window_buffers", "read_front"], []),
    (["window_buffers", "shared_depth"], ["--frame-end", "flush"])])
def test_buffers_that_a_pbuffer_lacks(command, options, awkward, tmp_path, display):
    capture(tmp_path / "a.jgfx", "3-4", *command, options=options, DISPLAY=display)
    assert build(tmp_path / "a.jgfx", tmp_path / "repro", awkward)["left_out"] == []
    expect_same_pictures(tmp_path, 3, 4)


def test_desktop_source_is_readable_and_says_what_a_driver_lacks(awkward, tmp_path):
    build(ROOT / "captures/v1-compatibility-lists.jgfx", tmp_path / "repro", awkward)
    source = (tmp_path / "repro/calls.c").read_text()
    for wanted in ["COMPATIBILITY_PROFILE, 45);", "    glNewList(1, GL_COMPILE);\n",
                   "    glBegin(GL_QUADS); /* draw 1 */\n        glTexCoord2f(0, 0);\n",
                   "\nvoid frame_5_in_list_1(void) {\n"]:
        assert wanted in source
    build(ROOT / "captures/v1-core-subroutines.jgfx", tmp_path / "core", awkward)
    done = run(tmp_path / "core/repro", cwd=tmp_path, status=1, MESA_GL_VERSION_OVERRIDE="2.1")
    assert re.search(r"gl\w+: it needs GL_VERSION_\d_\d.* has only OpenGL 2.1|core profile: the",
                     done.stderr)


def test_on_a_driver_whose_contexts_need_a_config(awkward, tmp_path):
    run("scenario", "contexts_of_two_formats", SCENARIO_DUMP=tmp_path)
    capture(tmp_path / "a.jgfx", "5", "scenario", "contexts_of_two_formats")
    build(tmp_path / "a.jgfx", tmp_path / "repro", awkward)
    assert run(tmp_path / "repro/repro", cwd=tmp_path, LD_LIBRARY_PATH=BIN.parent / "tegra",
               TEGRA_NO_CONFIG_CONTEXT=0).stderr == ""
    assert pixels(tmp_path / "frame-5.ppm") == pixels(tmp_path / "5.ppm")


def from_stand_in(name, folder, awkward):
    capture(folder / "a.jgfx", "5-6", "tegra-gl", name, 7, folder,
            LD_LIBRARY_PATH=BIN.parent / "tegra")
    build(folder / "a.jgfx", folder / "repro", awkward)
    return run(folder / "repro/repro", cwd=folder, status=None)


def test_camera_images_from_a_driver_with_other_names_and_locations(awkward, tmp_path):
    done = from_stand_in("sink_planes", tmp_path, awkward)
    assert (done.returncode, done.stderr) == (0, "")
    assert pixels(tmp_path / "frame-6.ppm") == pixels(tmp_path / "6.ppm")


def test_shader_that_only_the_device_takes_is_kept_and_reported(awkward, tmp_path):
    done = from_stand_in("argus_images", tmp_path, awkward)
    assert re.search(r"frame 5: program_\d+ linked on the device, and does not here", done.stderr)
    assert "frame-5.ppm: differs from the device's" in done.stdout
    assert "in layout" in (tmp_path / "repro/calls.c").read_text()


def test_numbers_keep_their_bits(awkward, tmp_path):
    done = run(awkward[1] / "repro", cwd=tmp_path)
    assert done.stderr == ""
    assert done.stdout.splitlines()[1:] == [f"frame-{frame}.ppm: the same as on the device"
                                            for frame in (0, 1)]
    assert sorted(os.listdir(tmp_path)) == ["frame-0.ppm", "frame-1.ppm"]
    assert pixels(tmp_path / "frame-1.ppm") == ((8, 4), bytes([51, 102, 102]) * 32)


def test_text_stays_text(awkward):
    compiled = (awkward[1] / "calls.o").read_bytes()
    assert b"\0" + os.fsencode(AWKWARD) + b"\0" in compiled
    assert b"/* a comment */\r\n// " + os.fsencode(AWKWARD) + b" \n" in compiled
    assert b"before\x007after" in compiled
    assert b"abort" not in (awkward[1] / "main.o").read_bytes()
    for name in ("calls.c", "main.c", "objects.c", "objects.h", "Makefile"):
        assert re.fullmatch(rb"[ -~\n\t]*", (awkward[1] / name).read_bytes()), name


def test_source_is_readable(awkward):
    source = (awkward[1] / "calls.c").read_text()
    for wanted in ["    glDrawArrays(GL_TRIANGLES, 0, 3); /* draw 0 */\n",
                   '\n        "out vec4 color;\\n"\n', "\nvoid frame_1(void) {\n",
                   "\nvoid frame_1_in_main(void) {\n"]:
        assert wanted in source
    assert re.search(r'uniform_\d+_place = glGetUniformLocation\(program_\d+_abort\w+, "place"\)',
                     source)
    # Long functions are what makes a compiler slow.
    assert max(body.count(";\n") for body in source.split("\n}\n")) <= 400


def test_long_runs_of_calls_that_repeat_are_written_once(awkward):
    source = (awkward[1] / "calls.c").read_text()
    parts = re.findall(r"^void (\w+_part\w*)\(void\) {\n(.*?)^}", source, re.M | re.S)
    assert len({body for _, body in parts}) == len(parts) > 1
    assert max(source.count(f"    {name}();") for name, _ in parts) > 1


def test_failed_calls_are_made_on_request(awkward, tmp_path):
    done = run(awkward[1] / "repro", "--failed-calls", cwd=tmp_path)
    assert done.stderr.count("raised GL_INVALID_ENUM on the device gives 0x0500 here") == 3


def test_what_is_left_out_is_said(awkward):
    missing = "the picture of frame 2, which the program never showed"
    assert f"jgfx: left out: {missing}.\n" in awkward[2].stderr
    assert missing in (awkward[1] / "main.c").read_text()


def test_needs_no_driver_and_is_the_same_each_time(awkward, tmp_path):
    (tmp_path / "empty").mkdir()
    run("jgfx", "export-c", awkward[0], "--output", f"{tmp_path}/empty/",
        __EGL_VENDOR_LIBRARY_FILENAMES=os.devnull)
    again = contents(tmp_path / "empty")
    assert len(again) > 30 and again.items() <= contents(awkward[1]).items()
    assert os.listdir(tmp_path) == ["empty"]


@pytest.mark.parametrize("output, cause", [
    ("full", "is not empty"), ("full/main.c", "is not a folder"), ("link", "is not empty"),
    ("no/such", "No such file")])
def test_harms_nothing_that_exists(awkward, tmp_path, output, cause):
    (tmp_path / "full").mkdir()
    (tmp_path / "full/main.c").write_text("mine")
    (tmp_path / "link").symlink_to("full")
    done = run("jgfx", "export-c", awkward[0], "--output", output, cwd=tmp_path, status=2)
    assert cause in done.stderr
    assert sorted(os.listdir(tmp_path)) == ["full", "link"]
    assert list(contents(tmp_path / "full").values()) == [b"mine"]


def test_failed_write_leaves_nothing(awkward, tmp_path):
    done = subprocess.run(
        [BIN / "jgfx", "export-c", awkward[0], "--output", tmp_path / "repro"], env=environment(),
        capture_output=True, text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50000, 50000)))
    assert done.returncode == 2 and "File too large" in done.stderr
    assert os.listdir(tmp_path) == []


def test_interruption_leaves_nothing(tmp_path):
    capture(tmp_path / "a.jgfx", "0-1", "hard_to_export", 100000, status=None)
    process = subprocess.Popen([BIN / "jgfx", "export-c", "a.jgfx", "--output", "repro"],
                               cwd=tmp_path, env=environment())
    while len(os.listdir(tmp_path)) == 1 and process.poll() is None:
        os.sched_yield()
    process.terminate()
    assert process.wait() == -signal.SIGTERM
    assert os.listdir(tmp_path) == ["a.jgfx"]
