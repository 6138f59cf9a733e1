"""The Jetson bundle under qemu, and a native build with nothing but the command line."""
import contextlib
import fcntl
import os
import re
import shutil
import tarfile

import pytest

from board import HOST, Board, unpack, write_script
from test_painter import exact, replayed
from tools import BIN, ROOT, ask, capture, pixels, run

RIGS = BIN.parent / "rigs"
PROGRAMS = ["bin/jgfx", "bin/jgfx-capture", "lib/jgfx/jgfx-agent"]
LIBRARIES = ["lib/jgfx/libjgfx-interposer.so", "lib/jgfx/libjgfx-injection.so"]
SLOW = 900
# Each takes some seconds under qemu, so all of them run only when asked for.
SCENARIOS = run("scenario", "--list").stdout.split()[::1 if os.getenv("JGFX_QEMU_ALL") else 40]


@pytest.fixture(scope="module")
def turn():
    """Held while a rig is made, since other test processes make the same ones."""
    RIGS.mkdir(exist_ok=True)
    with open(RIGS / "turn", "w") as file:
        def locked(make):
            fcntl.flock(file, fcntl.LOCK_EX)
            try:
                return make()
            finally:
                fcntl.flock(file, fcntl.LOCK_UN)
        yield locked


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    path = tmp_path_factory.mktemp("bundle") / "my bundle.tar.gz"
    run(ROOT / "scripts/jetson-bundle", path.name, cwd=path.parent, timeout=SLOW,
        JGFX_BUILD=BIN.parent)
    return path


@pytest.fixture(scope="module")
def bundle(archive):
    with tarfile.open(archive) as contents:
        contents.extractall(archive.parent / "any folder")
    return archive.parent / "any folder/jgfx"


@pytest.fixture(scope="module")
def arm64(turn):
    """Debian 12 for aarch64, with Mesa."""
    return turn(lambda: unpack("arm64", "arm64", "--with-dependencies", "libegl-dev", "libgles-dev",
                               "libegl-mesa0", "libgl1-mesa-dri", "libx11-dev"))


@pytest.fixture(scope="module")
def old_glibc(turn):
    """glibc 2.17, the first for aarch64. Debian no longer has one as old as JetPack 3.3's."""
    root = RIGS / "glibc-2.17/aarch64-conda-linux-gnu/sysroot"
    if not root.exists() and not shutil.which("micromamba"):
        pytest.skip("an old glibc comes from conda-forge, and there is no micromamba")
    turn(lambda: root.exists() or run("micromamba", "create", "-qy", "-p", root.parents[1], "-c",
                                      "conda-forge", "sysroot_linux-aarch64=2.17", timeout=SLOW))
    return root


def emulated(root, *command):
    """qemu itself cannot preload the library, says so, and hands the variable on."""
    return ["qemu-aarch64", "-L", root, *command]


def compile_for(arm64, output, *sources):
    libraries = arm64 / "usr/lib/aarch64-linux-gnu"
    run("aarch64-linux-gnu-gcc", "-D_GNU_SOURCE", "-DEGL_NO_X11", "-idirafter",
        arm64 / "usr/include", f"-L{libraries}", "-Wl,--allow-shlib-undefined,--as-needed",
        "-o", output, *sources, "-lEGL", "-lGLESv2", "-lX11", "-lm")
    return output


def compile_painter(arm64, folder, way):
    names = ["painter", "action", "paint", "setting", "target", f"load_{way}"]
    return compile_for(arm64, folder / "painter",
                       *(ROOT / f"tests/programs/{name}.c" for name in names))


def capture_emulated(bundle, root, path, frames, *command, options=(), **arguments):
    return run(*emulated(root, bundle / "bin/jgfx-capture"), "--frames", frames, "--output", path,
               *options, "--", *emulated(root, *command), timeout=SLOW, **arguments)


def test_needs_only_an_old_glibc_and_egl(bundle):
    for program in (*PROGRAMS, *LIBRARIES):
        headers = run("aarch64-linux-gnu-objdump", "-p", bundle / program).stdout
        versions = re.findall(r"^ +0x\S+ 0x\S+ \d+ (\S+)$", headers, re.M)
        assert versions and all(int(name.removeprefix("GLIBC_2.")) <= 23 for name in versions)
        needed = set(re.findall(r"NEEDED +([^.]+)", headers))
        assert needed <= {"libc", "libm", "libdl", "libpthread", "libutil", "ld-linux-aarch64",
                          "libEGL" if program == "bin/jgfx" else "libc"}
        assert "RPATH" not in headers and "RUNPATH" not in headers
    assert "Petri Lehtinen" in (bundle / "licenses/libjansson4.txt").read_text()
    assert (bundle / "include/jgfx.h").exists()


def test_runs_on_glibc_2_17(bundle, old_glibc, tmp_path):
    # Debian's EGL needs a newer glibc. This one has the same names, and no display.
    names = re.findall(r"\begl\w+", run("aarch64-linux-gnu-nm", "-Du", bundle / "bin/jgfx").stdout)
    (tmp_path / "egl.c").write_text("".join(f"long {name}() {{ return 0; }}\n" for name in names))
    run("aarch64-linux-gnu-gcc", "-shared", "-nostdlib", "egl.c", "-o", "libEGL.so.1", cwd=tmp_path)
    old = {"LD_BIND_NOW": 1, "LD_LIBRARY_PATH": tmp_path, "cwd": tmp_path}
    assert "version 2.17" in run(*emulated(old_glibc, old_glibc / "lib64/libc.so.6")).stdout

    capture(tmp_path / "a.jgfx", "4-5", "painter")
    info = [bundle / "bin/jgfx", "info", "a.jgfx", "--json"]
    expected = run("jgfx", *info[1:], cwd=tmp_path).stdout
    assert run(*emulated(old_glibc, *info), **old).stdout == expected
    assert "not run by hand" in run(*emulated(old_glibc, bundle / PROGRAMS[2]), status=2,
                                    **old).stderr

    # The only EGL program at hand for this glibc is jgfx. Its calls go through the library.
    done = capture_emulated(bundle, old_glibc, "b.jgfx", "0", bundle / "bin/jgfx", "replay",
                            "a.jgfx", "--check", status=2, **old)
    assert re.search(r"^jgfx-capture: .*made no OpenGL context", done.stderr, re.M)


@pytest.fixture(scope="module")
def scenario(arm64, tmp_path_factory):
    return compile_for(arm64, tmp_path_factory.mktemp("arm64") / "scenario",
                       *(path for path in (ROOT / "tests/scenarios").glob("*.c")
                         if not path.stem.endswith("_driver")), f"-I{ROOT}", f"-I{ROOT}/tests",
                       *(ROOT / f"tests/portable/{name}.c"
                         for name in ("blocks", "images", "scenarios")))


@pytest.mark.parametrize("name", SCENARIOS)
def test_capture_from_aarch64_replays_here(name, bundle, arm64, scenario, tmp_path):
    capture_emulated(bundle, arm64, tmp_path / "a.jgfx", "5-7", scenario, name)
    answer = ask("replay", tmp_path / "a.jgfx", "--check", status=None)
    assert [frame["frame"] for frame in answer["frames"]] == [5, 6, 7]
    assert max(frame["largest_difference"] for frame in answer["frames"]) <= 2
    assert answer["notices"] == []


def test_desktop_capture_from_aarch64_replays_here(bundle, arm64, tmp_path):
    scenarios = ROOT / "tests/scenarios"
    program = compile_for(arm64, tmp_path / "desktop", "-DSCENARIO_DESKTOP", f"-I{scenarios}",
                          *(scenarios / name for name in ("draw.c", "harness.c")),
                          scenarios / "desktop/display_lists.c", "-Wl,--no-as-needed",
                          arm64 / "usr/lib/aarch64-linux-gnu/libGL.so.1")
    capture_emulated(bundle, arm64, tmp_path / "a.jgfx", "5-6", program, "list_takes_in_arrays")
    answer = ask("replay", tmp_path / "a.jgfx", "--check", status=None)
    assert [frame["frame"] for frame in answer["frames"]] == [5, 6] and answer["notices"] == []
    assert max(frame["largest_difference"] for frame in answer["frames"]) <= 2


@pytest.mark.parametrize("way", ["linked", "dlopen"])
def test_entry_points_on_aarch64(way, bundle, arm64, tmp_path):
    done = capture_emulated(bundle, arm64, tmp_path / "a.jgfx", "0,4-5",
                            compile_painter(arm64, tmp_path, way), "at=2", "do=unknown")
    assert done.stdout == "painted 10\n"
    assert replayed(tmp_path / "a.jgfx") == exact(0, 4, 5)
    assert "glUnlistedNV" in str(ask("info", tmp_path / "a.jgfx")["notices"])


def test_deep_plugin_on_aarch64(bundle, arm64, tmp_path):
    host = compile_for(arm64, tmp_path / "host", ROOT / "tests/programs/plugin_host.c")
    plugin = compile_for(arm64, tmp_path / "plugin.so", ROOT / "tests/programs/direct_painter.c",
                         "-shared", "-fPIC", "-Wl,-z,now,-z,relro", "-DEARLY=glClear")
    capture_emulated(bundle, arm64, tmp_path / "a.jgfx", "4", host, plugin, PLUGIN_OPEN="deep")
    assert replayed(tmp_path / "a.jgfx") == exact(4)


def test_lookups_by_name_are_unchanged_on_aarch64(bundle, arm64, tmp_path):
    lookups = compile_for(arm64, tmp_path / "lookups", ROOT / "tests/programs/lookups.c")
    alone = run(*emulated(arm64, lookups)).stdout
    assert "default glClear: found, no error" in alone
    captured = capture_emulated(bundle, arm64, tmp_path / "a.jgfx", "0", lookups, status=1)
    assert captured.stdout == alone


def test_bundle_writes_pictures(bundle, arm64, tmp_path):
    capture(tmp_path / "a.jgfx", "4", "painter")
    run(*emulated(arm64, bundle / "bin/jgfx"), "replay", "a.jgfx", "--check", "--png", ".",
        cwd=tmp_path)
    assert ("matches", pixels(tmp_path / "frame-4.png")) == exact(4)[4]


def test_bundle_captures_and_profiles_through_ssh(bundle, arm64, tmp_path):
    with contextlib.closing(Board()) as board:
        board.pretend_to_be("aarch64")
        root = shutil.copytree(arm64, board.folder / "arm64", symlinks=True)
        compile_painter(arm64, board.home, "linked")
        # The kernel does not start qemu by itself, so a script stands in for each program.
        copy = shutil.copytree(bundle, tmp_path / "jgfx")
        for program in PROGRAMS:
            (copy / program).rename(copy / f"{program}.arm64")
            write_script(copy / program, f'exec qemu-aarch64 -L {root} "$0.arm64" "$@"')
        run("tar", "-czf", "b.tar.gz", "jgfx", cwd=tmp_path)
        there = {"cwd": tmp_path, "JGFX_BUNDLE": "b.tar.gz", "timeout": SLOW, **board.variables}
        run("jgfx-capture", "--on", HOST, "--frames", "4", "--output", "a.jgfx", "--",
            *emulated(root, "./painter"), **there)
        assert replayed(tmp_path / "a.jgfx") == exact(4)
        answer = ask("profile", "a.jgfx", "--on", HOST, "--rounds", 1, **there)
        assert "128 bits" in answer["renderer"] and len(answer["draws"]) == 2


def configure(folder, *options, also_missing=""):
    """Runs cmake on what looks like a board: no SDL2, ImGui, GLFW, cmocka or C++."""
    write_script(folder / "tools/pkg-config",
                 'case "$*" in *sdl2* | *imgui* | *glfw* | *cmocka* | $ALSO_MISSING) '
                 'exit 1;; esac\n'
                 f'exec {shutil.which("pkg-config")} "$@"')
    return run("cmake", "-S", ROOT, "-B", folder, "-G", "Ninja", *options, CXX="/absent",
               PKG_CONFIG=folder / "tools/pkg-config", ALSO_MISSING=also_missing)


def programs_built(folder):
    targets = run("ninja", "-C", folder, "-t", "targets", "all").stdout
    return set(re.findall(r"^((?:bin|lib)/\S+):", targets, re.M))


def test_native_build_of_the_command_line_alone(tmp_path):
    done = configure(tmp_path, "-DJGFX_INSPECTOR=OFF", "-DJGFX_EXAMPLES=OFF", "-DJGFX_TESTS=OFF")
    assert "Leaving out" not in done.stderr
    assert programs_built(tmp_path) == {*PROGRAMS, *LIBRARIES}


def test_plain_cmake_leaves_out_what_it_cannot_build(tmp_path):
    errors = configure(tmp_path, also_missing="*lib[dz][wi]*").stderr
    assert "does not find libdw" in errors and "does not find libzip" in errors
    assert "Leaving out jgfx-inspect: pkg-config does not find sdl2, imgui." in errors
    assert programs_built(tmp_path) == {*PROGRAMS, *LIBRARIES, "bin/glx_viewer"}
