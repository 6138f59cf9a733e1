"""However a program gets GL and a surface, its frames are captured, and it notices nothing."""
import re
import shutil
import subprocess
import time

import pytest

from test_painter import LAYER, OVER_LAYER, exact, painting, replayed, said
from tools import BIN, ask, capture, environment, run

INTERPOSER = BIN.parent / "lib/jgfx/libjgfx-interposer.so"
PLUGIN = BIN.parent / "lib/tests/libpainter_plugin.so"


def program_calls(path, name):
    return [call for call in ask("calls", path)["calls"] if call["name"] == name]


@pytest.mark.parametrize("command", [
    ["painter"], ["painter_procaddress"], ["painter_dlopen"], ["painter_epoxy"],
    ["painter_glx_lookup"], ["plugin_host", PLUGIN]], ids=lambda command: command[0])
def test_ways_to_get_gl(command, tmp_path):
    assert capture(tmp_path / "a.jgfx", "0,4-5", *command).stdout == "painted 10\n"
    assert replayed(tmp_path / "a.jgfx") == exact(0, 4, 5)


def test_sdl(tmp_path, display):
    capture(tmp_path / "a.jgfx", "4-5", "painter_sdl", DISPLAY=display, SDL_VIDEODRIVER="x11")
    assert replayed(tmp_path / "a.jgfx") == exact(4, 5)


def test_glfw(tmp_path, display):
    capture(tmp_path / "a.jgfx", "1", "gl_app", "--count", "2", DISPLAY=display)
    answer = ask("replay", tmp_path / "a.jgfx", "--check")
    assert [(frame["frame"], frame["verdict"]) for frame in answer["frames"]] == [(1, "matches")]
    assert answer["notices"] == []
    assert ask("info", tmp_path / "a.jgfx")["frames"][0]["draws"] > 10


@pytest.mark.parametrize("target, way, creator", [
    ("window", "core", "eglCreatePlatformWindowSurface"),
    ("window", "ext", "eglCreatePlatformWindowSurfaceEXT"),
    ("window", "legacy", "eglCreateWindowSurface"),
    ("pbuffer", "ext", "eglCreatePbufferSurface")])
def test_ways_to_get_a_surface(target, way, creator, tmp_path, display):
    capture(tmp_path / "a.jgfx", "0,4", "painter", f"target={target}", f"egl={way}",
            DISPLAY=display)
    assert replayed(tmp_path / "a.jgfx") == exact(0, 4)
    assert len(program_calls(tmp_path / "a.jgfx", creator)) == 1


@pytest.fixture
def wayland(tmp_path_factory):
    """The variables that lead to a headless compositor of the test's own."""
    folder = tmp_path_factory.mktemp("wl")
    with subprocess.Popen(
            ["weston", "--backend=headless-backend.so", "--use-pixman", "--no-config",
             "--socket=test", "--idle-time=0"], env=environment(XDG_RUNTIME_DIR=folder),
            stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as weston:
        try:
            deadline = time.monotonic() + 60
            # The file appears a moment before the socket listens; flag 0x10000 says that it does.
            while not re.search(rf" 00010000 .* {re.escape(str(folder))}/test\n", unix_sockets()):
                assert weston.poll() is None and time.monotonic() < deadline
                time.sleep(0.02)
            yield {"XDG_RUNTIME_DIR": folder, "WAYLAND_DISPLAY": "test"}
        finally:
            weston.terminate()


def unix_sockets():
    with open("/proc/net/unix", errors="replace") as table:
        return table.read()


def test_wayland(tmp_path, wayland):
    capture(tmp_path / "a.jgfx", "3-4", "weston-simple-egl", options=["--exit"], **wayland)
    frames = replayed(tmp_path / "a.jgfx")
    assert list(frames) == [3, 4]
    for verdict, (size, data) in frames.values():
        assert (verdict, size) == ("matches", (250, 250))
        assert len(set(data)) > 100


@pytest.mark.parametrize("suffix", ["KHR", "EXT"])
def test_swap_with_damage(suffix, tmp_path):
    done = capture(tmp_path / "a.jgfx", "4-5", *OVER_LAYER, "painter", f"end=damage{suffix}")
    assert done.stdout == "damage 1: 1 2 3 4\n" * 10 + "painted 10\n"
    assert replayed(tmp_path / "a.jgfx") == exact(4, 5)
    swaps = program_calls(tmp_path / "a.jgfx", f"eglSwapBuffersWithDamage{suffix}")
    assert [swap["arguments"]["rects"] for swap in swaps] == [[1, 2, 3, 4]] * 2


@pytest.mark.parametrize("body", [
    'exec painter "$@"',
    'painter "$@"; echo after >&2',
    # The program starts only once the script has been collected.
    '(while kill -0 $$ 2>/dev/null; do sleep 0.02; done; exec painter "$@") &'],
    ids=["exec", "child", "background"])
def test_wrapper_script(body, tmp_path):
    script = tmp_path / "start.sh"
    script.write_text(f"#!/bin/sh\n{body}\n")
    script.chmod(0o755)
    assert capture(tmp_path / "a.jgfx", "4-5", script, "count=7").stdout == "painted 7\n"
    assert replayed(tmp_path / "a.jgfx") == exact(4, 5)


def test_existing_preload_stays_ahead_and_is_recorded(tmp_path):
    capture(tmp_path / "a.jgfx", "4", "painter", LD_PRELOAD=LAYER, LAYER_ADDS_RED=50)
    assert replayed(tmp_path / "a.jgfx") == {4: ("matches", painting(54))}


def test_idle_calls_jump_straight_to_the_driver(tmp_path):
    done = capture(tmp_path / "a.jgfx", "4-5", *OVER_LAYER, "painter", LAYER_CALLERS=1)
    callers = done.stdout.splitlines()
    # The first call after each change of route is the one that sets up the jump.
    assert callers[1:4] + callers[7:10] == ["painter"] * 6
    assert callers[4:6] == [INTERPOSER.name] * 2


def test_lookups_by_name_are_unchanged(tmp_path):
    alone = run("lookups").stdout
    assert "default glClear: NULL, undefined symbol: glClear" in alone
    assert "default glClear: found, no error" in alone
    captured = capture(tmp_path / "a.jgfx", "0", "lookups", status=1).stdout
    assert captured.splitlines() == alone.splitlines()


def install(folder):
    for source in (BIN / "jgfx-capture", INTERPOSER):
        copy = folder / source.relative_to(BIN.parent)
        copy.parent.mkdir(parents=True)
        shutil.copy(source, copy)
    return folder / "bin/jgfx-capture"


def test_installed_in_a_folder_with_a_space(tmp_path):
    (tmp_path / "link").symlink_to(install(tmp_path / "my tools é"))
    run(tmp_path / "link", "painter", "--frames", "4", cwd=tmp_path)
    assert replayed(tmp_path / "painter-4.jgfx") == exact(4)


@pytest.mark.parametrize("name", ["a:b", "a; b"])
def test_installed_where_the_loader_cannot_look(name, tmp_path):
    done = run(install(tmp_path / name), "painter", "--frames", "4", cwd=tmp_path, status=2)
    assert done.stdout == ""
    assert said(done) == [f"cannot preload from {tmp_path}/{name}/lib/jgfx. Move jgfx to a folder "
                          "whose path has no colon or semicolon."]


def test_installed_without_its_library(tmp_path):
    program = install(tmp_path)
    shutil.rmtree(tmp_path / "lib")
    done = run(program, "painter", "--frames", "4", cwd=tmp_path, status=2)
    assert said(done) == [f"cannot find {tmp_path}/lib/jgfx/{INTERPOSER.name}. Keep the bin and "
                          "lib folders side by side."]
    assert list(tmp_path.glob("*.jgfx")) == []


def exported_functions(path):
    lines = run("nm", "--dynamic", "--defined-only", path).stdout.splitlines()
    return {line.split()[-1] for line in lines}


def test_library_exports_only_core_names_dlsym_and_cuda_interop():
    system = re.findall(r"lib(?:EGL|GLESv2)\.so\.\d => (\S+)", run("ldd", BIN / "painter").stdout)
    core = {name for path in system for name in exported_functions(path)
            if re.match("e?gl[A-Z]", name)}
    assert len(core) == 358 + 44
    cuda = {api + name for api in ("cuGraphics", "cudaGraphics")
            for name in ("GLRegisterBuffer", "GLRegisterImage", "UnmapResources")}
    cuda |= {"cuGraphicsUnmapResources_ptsz", "cuGetProcAddress", "cuGetProcAddress_v2"}
    assert exported_functions(INTERPOSER) == \
        core | cuda | {"dlsym", "glXGetProcAddress", "glXGetProcAddressARB"}


def test_library_links_only_libc():
    needed = set(re.findall(r"NEEDED +(\S+)", run("objdump", "-p", INTERPOSER).stdout))
    # Before glibc 2.34 the last two are parts of libc in files of their own.
    assert {name.split(".")[0] for name in needed if not name.startswith("ld-")} \
        - {"libdl", "libpthread"} == {"libc"}
