"""However a program gets GL and a surface, its frames are captured, and it notices nothing."""
import os
import re
import shutil
import subprocess

import pytest

from test_painter import LAYER, OVER_LAYER, exact, painting, replayed, said
from compositor import weston
from tools import BIN, ROOT, ask, capture, environment, run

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
    capture(tmp_path / "a.jgfx", "4-5", "painter_sdl", DISPLAY=display, SDL_VIDEODRIVER="x11",
            SDL_OPENGL_ES_DRIVER=1)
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
def wayland():
    with weston() as variables:
        yield variables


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


def test_preload_behind_jgfx_is_named(tmp_path):
    done = capture(tmp_path / "a.jgfx", "4", *OVER_LAYER, "painter", LAYER_ADDS_RED=50)
    assert ("liblayer.so is preloaded behind jgfx, so its own drawing cannot be captured. To "
            "record it, have it come first in LD_PRELOAD.") in said(done)
    assert replayed(tmp_path / "a.jgfx") == {4: ("differs", painting(4))}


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


GLES = ("-lEGL", "-lGLESv2")
SHARED = ("-shared", "-fPIC")
BIND_NOW = "-Wl,-z,now,-z,relro"


def build(output, *flags, source=None, compiler="cc"):
    """Compiles direct_painter.c, or the text `source`."""
    output.parent.mkdir(exist_ok=True)
    path = ROOT / "tests/programs/direct_painter.c"
    if source is not None:
        path = output.with_suffix(".c")
        path.write_text(source)
    run(compiler, "-D_GNU_SOURCE", "-DEGL_NO_X11", "-w", path, "-o", output, *flags, "-ldl")
    return output


def check_painting(folder, *command, messages=1, **variables):
    """The program runs as it does alone, and jgfx says only where it saved."""
    done = capture(folder / "a.jgfx", "4", *command, **variables)
    assert done.stdout.endswith("painted 7\n") and len(said(done)) == messages
    assert replayed(folder / "a.jgfx") == exact(4)
    return done


@pytest.mark.parametrize("flags", [
    ["-no-pie", "-fno-pic", "-DEARLY=glClear"], ["-fno-plt", BIND_NOW], ["-pg", "-DEARLY=glClear"],
    ['-DCLEAR=dlsym(RTLD_NEXT, "glClear")'],
    ['-DCLEAR=dlvsym(dlopen("libGLESv2.so.2", RTLD_NOW), "glClear", "ANY") ?: glClear'],
    ['-DCLEAR=((void *(*)(void *, const char *))dlsym(dlopen("libc.so.6", RTLD_NOW), "dlsym"))'
     '(dlopen("libOpenGL.so.0", RTLD_NOW), "glClear")'],
    ["-pg", '-DCLEAR=dlsym(dlopen("libOpenGL.so.0", RTLD_NOW), "glClear")']],
    ids=["no-pie", "no-plt", "gprof", "next", "dlvsym", "dlsym-of-libc", "gprof-dlopen"])
def test_ways_to_bind(flags, tmp_path):
    check_painting(tmp_path, build(tmp_path / "program", *flags, *GLES), cwd=tmp_path)


@pytest.mark.parametrize("flags", [["-lGL"], ["-lGL", BIND_NOW]], ids=" ".join)
def test_linked_names_beyond_opengl_es_are_recorded_or_noticed(flags, tmp_path):
    alias = "glBindBufferARB"
    check_painting(tmp_path, build(tmp_path / "program", f"-DEXTRA={alias}(GL_ARRAY_BUFFER, 0), "
                                   "glResetMinmax(0)", "-lEGL", *flags), messages=2)
    assert len(program_calls(tmp_path / "a.jgfx", alias)) == 1
    notices = ask("info", tmp_path / "a.jgfx")["notices"]
    assert {notice["code"] for notice in notices} == {"unsupported_call", "unsupported_earlier"}
    assert all(re.search("glResetMinmax .*--hide-extensions", str(notice)) for notice in notices)


def test_names_linked_from_libopengl_are_recorded(tmp_path):
    check_painting(tmp_path, build(tmp_path / "program", "-DEXTRA=glBindBuffer(GL_ARRAY_BUFFER, 0),"
                                   " glLogicOp(0x1503)", "-lEGL", "-lOpenGL"))
    for name in "glBindBuffer", "glLogicOp":
        assert len(program_calls(tmp_path / "a.jgfx", name)) == 1


# Mesa opens its driver with RTLD_GLOBAL, at which glibc crashes in any namespace but the first.
NEVER_GLOBAL = ("void *dlopen(const char *path, int mode) { return ((__typeof__(dlopen) *)"
                'dlsym(RTLD_NEXT, "dlopen"))(path, mode & ~RTLD_GLOBAL); }')


@pytest.mark.parametrize("how, flags", [
    ("deep lazy", []), ("deep", [BIND_NOW]), ("deep", ["-DEARLY=glClear"]), ("deep again", []),
    ("deep lazy", ['-DCLEAR=dlsym(RTLD_DEFAULT, "glClear")']), ("deep", ["-nostartfiles"]),
    ("namespace", [BIND_NOW]), ("namespace lazy again", []),
    ("namespace", ['-DCLEAR=dlsym(dlopen("libOpenGL.so.0", RTLD_NOW), "glClear")'])],
    ids=lambda value: str(value)[:20])
def test_ways_to_open_a_plugin(how, flags, tmp_path):
    plugin = build(tmp_path / "plugin.so", *SHARED, *flags, *GLES,
                   *[f"-DDECLARE={NEVER_GLOBAL}"] * ("namespace" in how))
    check_painting(tmp_path, "plugin_host", plugin, PLUGIN_OPEN=how)


@pytest.mark.parametrize("clear, flags", [
    ("wipe", ["-DDECLARE=void wipe(unsigned)", "-lwipe"]),
    ('dlsym(dlopen("libwipe.so", RTLD_LAZY), "wipe")', [])], ids=["linked", "opened"])
def test_deep_plugin_draws_through_a_library_in_its_run_path(clear, flags, tmp_path):
    build(tmp_path / "parts/libwipe.so", *SHARED, "-lGLESv2",
          source="void wipe(unsigned mask) { glClear(mask); }")
    plugin = build(tmp_path / "plugin.so", *SHARED, f"-DCLEAR={clear}", f"-L{tmp_path}/parts",
                   "-Wl,--enable-new-dtags,-rpath,$ORIGIN/parts", *flags, *GLES)
    check_painting(tmp_path, "plugin_host", plugin, PLUGIN_OPEN="deep lazy")


OWN_SYMBOLS = {
    "pointer": """void (*glClear)(unsigned);
        __attribute__((constructor)) static void load(void) { glClear = real(); }
        void wipe(unsigned mask) { glClear(mask); printf("own "); }""",
    "function": """static void (*next)(unsigned);
        __attribute__((constructor)) static void load(void) { next = real(); }
        void glClear(unsigned mask) { next(mask); printf("own "); }
        void wipe(unsigned mask) { glClear(mask); }""",
    "other meaning": """int glHint(const char *text) { return printf("%s ", text); }
        void wipe(unsigned mask) { glHint("own"); ((void (*)(unsigned))real())(mask); }"""}


@pytest.mark.parametrize("kind", OWN_SYMBOLS)
def test_library_whose_own_symbols_have_gl_names(kind, tmp_path):
    library = build(tmp_path / "libown.so", *SHARED, source="""#include <dlfcn.h>
        #include <stdio.h>
        static void *real(void) { return dlsym(dlopen("libGLESv2.so.2", RTLD_NOW), "glClear"); }
        """ + OWN_SYMBOLS[kind])
    program = build(tmp_path / "program", "-DDECLARE=void wipe(unsigned)", "-DCLEAR=wipe", library,
                    *GLES)
    assert check_painting(tmp_path, program).stdout == "own " * 14 + "painted 7\n"


def test_library_that_is_found_by_one_of_its_functions(tmp_path):
    clear = ('-DCLEAR=({ Dl_info gl; dladdr(dlsym(RTLD_DEFAULT, "glScissor"), &gl); '
             'dlsym(dlopen(gl.dli_fname, RTLD_NOW), "glClear"); })')
    check_painting(tmp_path, build(tmp_path / "program", clear, *GLES))


def test_libgl_that_is_loaded_again_and_again_brings_no_notice(tmp_path):
    # The mapping takes its place, so that it comes back at another address.
    again = ('-DEXTRA=for (int i = 0; i < 3; i++) { Dl_info gl; '
             'void *library = dlopen("libGL.so.1", RTLD_NOW); '
             'dladdr(dlsym(library, "glXWaitX"), &gl); dlclose(library); '
             'mmap(gl.dli_fbase, 4096, 0, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0); }')
    check_painting(tmp_path, build(tmp_path / "program", "-include", "sys/mman.h", again, *GLES))


def test_own_copy_of_a_system_library(tmp_path):
    shutil.copy(run("cc", "-print-file-name=libGLESv2.so.2").stdout.strip(), tmp_path)
    clear = f'-DCLEAR=dlsym(dlopen("{tmp_path}/libGLESv2.so.2", RTLD_NOW), "glClear")'
    check_painting(tmp_path, build(tmp_path / "program", clear, *GLES))
    assert len(program_calls(tmp_path / "a.jgfx", "glClear")) == 2


def test_failed_lookup_of_cuda_has_a_reason(tmp_path):
    """Python's ctypes crashes if it has none."""
    program = build(tmp_path / "program", source="""#include <dlfcn.h>
        int main(void) { puts(dlsym(RTLD_DEFAULT, "cuGetProcAddress") ?: dlerror() ?: "none"); }""")
    done = capture(tmp_path / "a.jgfx", "0", program, status=1)
    assert done.stdout.endswith("undefined symbol: cuGetProcAddress\n")


def test_variables_that_have_cuda_names(tmp_path):
    loader = build(tmp_path / "libloader.so", *SHARED, source="""int (*cuCtxSynchronize)(void);
        static int real(void) { return atoi("7"); }
        __attribute__((constructor)) static void load(void) { cuCtxSynchronize = real; }""")
    user = build(tmp_path / "libuser.so", *SHARED, loader, source="""
        extern int (*cuCtxSynchronize)(void); int use(void) { return cuCtxSynchronize(); }""")
    program = build(tmp_path / "program", user, source='int main(void) { printf("%d", use()); }')
    assert capture(tmp_path / "a.jgfx", "0", program, status=1).stdout == "7"


def test_child_of_a_threaded_program_can_load_libraries(tmp_path):
    program = build(tmp_path / "program", "-pthread", source="""#include <dlfcn.h>
        #include <pthread.h>
        static void *look(void *name) { for (;;) dlsym(RTLD_DEFAULT, name); }
        int main(void) {
            int status = 0;
            pthread_create(&(pthread_t){0}, 0, look, "puts");
            for (int i = 0; i < 200 && !status; i++) {
                if (!fork())
                    alarm(20), _exit(!dlsym(dlopen("libm.so.6", RTLD_NOW), "sin"));
                wait(&status);
            }
            printf("%d", status);
        }""")
    assert capture(tmp_path / "a.jgfx", "0", program, status=1).stdout == "0"


def test_weak_references_do_not_find_jgfx(tmp_path):
    program = build(tmp_path / "probe", source="""extern void glClear() __attribute__((weak));
        extern void eglGetDisplay() __attribute__((weak));
        extern void cuCtxSynchronize() __attribute__((weak));
        int main(void) { printf("%d%d%d\\n", !!glClear, !!eglGetDisplay, !!cuCtxSynchronize); }""")
    assert capture(tmp_path / "a.jgfx", "0", program, status=1).stdout == "000\n"


@pytest.mark.parametrize("compiler, flags", [
    ("gcc", "-fsanitize=address"), ("gcc", "-fsanitize=address -static-libasan"),
    ("gcc", "-fsanitize=thread"), ("gcc", "-fsanitize=undefined"),
    ("clang", "-fsanitize=address"), ("clang", "-fsanitize=address -shared-libasan"),
    ("clang", "-fsanitize=thread")])
def test_sanitizer_build(compiler, flags, tmp_path):
    runtimes = run("clang", "-print-runtime-dir").stdout.strip()
    program = build(tmp_path / "program", *flags.split(), f"-Wl,-rpath,{runtimes}", *GLES,
                    compiler=compiler)
    # Mesa leaks, and TSan cannot see its synchronization. Old runtimes need low address entropy.
    check_painting(tmp_path, "setarch", "-R", "env", "ASAN_OPTIONS=detect_leaks=0", program,
                   TSAN_OPTIONS="ignore_noninstrumented_modules=1")


@pytest.mark.parametrize("way", """execl execlp execle execv execvp execve execvpe fexecve execveat
                                   posix_spawn posix_spawnp vfork system popen""".split())
def test_launcher_that_clears_the_environment(way, tmp_path):
    check_painting(tmp_path, "launcher", way, BIN / "painter")


@pytest.mark.parametrize("command", [
    ["launcher", "system", BIN / "painter", f"LD_PRELOAD={LAYER}"],
    ["env", "-i", f"LD_PRELOAD={LAYER}", BIN / "painter", "count=7"],
    ["bash", "-c", f"export LD_PRELOAD={LAYER}; unset JGFX_CHANNEL; painter count=7; :"]],
    ids=lambda command: command[0])
def test_launcher_that_replaces_the_preloads(command, tmp_path):
    check_painting(tmp_path, *command)


def test_launcher_keeps_its_own_variables_and_their_order(tmp_path):
    done = capture(tmp_path / "a.jgfx", "0", "env", "-i", "B=1", "LD_PRELOAD=libm.so.6", "A=2",
                   "env", status=1)
    assert re.fullmatch("B=1\nA=2\nLD_PRELOAD=libm.so.6\n"
                        "ASAN_OPTIONS=verify_asan_link_order=0\nJGFX_CHANNEL=\\d+\n"
                        r"NVTX_INJECTION64_PATH=/.*/libjgfx-injection\.so\n", done.stdout)


@pytest.mark.parametrize("shell, check", [
    ("bash", '[ "$LD_PRELOAD" = libm.so.6 ] || LD_PRELOAD=libm.so.6 exec "$0" "x$1"'),
    ("sh", '[ -z "${LD_PRELOAD+set}" ] || exec env -u LD_PRELOAD "$0" "x$1"')])
def test_script_that_starts_anew_until_the_preloads_are_its_own(shell, check, tmp_path):
    script = tmp_path / "start.sh"
    script.write_text(f'#!/bin/{shell}\n[ "$1" = xx ] && exit 9\n{check}\npainter count=7; :\n')
    script.chmod(0o755)
    check_painting(tmp_path, script)


def said_while_running(folder, *command):
    """jgfx's first message about a program that waits for its input to end, and its last."""
    with subprocess.Popen(["timeout", "60", BIN / "jgfx-capture", "--frames", "4", "--", *command],
                          cwd=folder, env=environment(), text=True, stdin=subprocess.PIPE,
                          stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        lines = (line[14:-1] for line in process.stderr if line.startswith("jgfx-capture: "))
        first = next(lines)
        assert process.poll() is None
        process.stdin.close()
        rest = list(lines)
    assert process.returncode == 1
    return first, rest[-1]


WAITER = "int main(void) { return getchar() != -1; }"


@pytest.mark.parametrize("start", [[], ["sh", "-c", '"$0"; :']], ids=["direct", "script"])
def test_static_program_is_named_at_once(start, tmp_path):
    first, last = said_while_running(tmp_path, *start,
                                     build(tmp_path / "rigid", "-static", source=WAITER))
    assert first.startswith("rigid is statically linked, so its own drawing cannot be captured.")
    assert last.endswith("rigid is statically linked; nothing was saved.")


def test_static_launcher_hands_jgfx_on(tmp_path):
    launcher = build(tmp_path / "rigid", "-static",
                     source="int main(int count, char **words) { execv(words[1], words + 1); }")
    capture(tmp_path / "a.jgfx", "4", launcher, BIN / "painter")
    assert replayed(tmp_path / "a.jgfx") == exact(4)


def test_setgid_program_is_named_at_once(tmp_path):
    groups = [group for group in os.getgroups() + [1] * (not os.getuid()) if group != os.getgid()]
    program = build(tmp_path / "mighty", source=WAITER) if groups else "su"
    if groups:
        os.chown(program, -1, groups[0])
        program.chmod(0o2755)
    done = capture(tmp_path / "a.jgfx", "4", program, "--help", status=1)
    assert re.match(r"(mighty|su) is setuid or setgid", said(done)[0])


def test_program_of_another_architecture(tmp_path):
    program = build(tmp_path / "foreign", source=WAITER)
    image = bytearray(program.read_bytes())
    image[18] = 8  # MIPS
    program.write_bytes(image)
    done = capture(tmp_path / "a.jgfx", "4", "launcher", "execv", program, status=98)
    assert said(done)[0].startswith("foreign is built for another architecture")


@pytest.mark.parametrize("command, cause", [
    (["launcher", "syscall", BIN / "painter"], "painter was started without jgfx's library")],
    ids=["syscall"])
def test_drawing_that_jgfx_cannot_see_is_named_while_it_goes_on(command, cause, tmp_path):
    first, last = said_while_running(tmp_path, *command, "at=1", "do=wait")
    assert first.startswith(cause) and cause in last


def listed_extensions(folder, *options):
    """What the program sees, which must be the same before, in and after the captured frame."""
    lines = capture(folder / "a.jgfx", "1", "extension_lister", "glFramebufferParameteriMESA",
                    "glMapBufferOES", "glDrawArrays", options=options).stdout.splitlines()
    assert lines == lines[:3] * 3 and sorted(lines[0].split()) == sorted(lines[1].split())
    return lines[0].split(), lines[2].split()


def test_hide_extensions(tmp_path):
    everything, functions = listed_extensions(tmp_path)
    assert "-" not in functions
    shown, functions = listed_extensions(tmp_path, "--hide-extensions")
    assert functions == ["-", "glMapBufferOES", "glDrawArrays"]
    assert [name for name in everything if name in shown] == shown
    assert "GL_MESA_framebuffer_flip_y" in set(everything) - set(shown)
    assert {"GL_OES_mapbuffer", "GL_KHR_debug", "GL_EXT_memory_object", "GL_OES_depth24",
            "GL_EXT_separate_shader_objects", "GL_OES_EGL_image"} <= set(shown)


@pytest.mark.parametrize("options", [["--hide-extensions=oes_MAPBUFFER; GL_OES_depth24\r\n"],
                                     ["--hide-extensions", "GL_OES_mapbuffer,GL_OES_depth24"]])
def test_hide_named_extensions(options, tmp_path):
    shown, functions = listed_extensions(tmp_path, *options)
    assert functions == ["glFramebufferParameteriMESA", "-", "glDrawArrays"]
    assert set(listed_extensions(tmp_path)[0]) - set(shown) == {"GL_OES_mapbuffer",
                                                                "GL_OES_depth24"}


@pytest.mark.parametrize("names, problem", [
    ("", "it names no extension"), ("GL_NV_*", "a name has only letters"),
    ("EGL_KHR_stream", "only GL's own"), ("GL_NV_fence," * 200, "the list is too long")],
    ids=lambda value: value[:14])
def test_hide_extensions_refuses(names, problem):
    done = run("jgfx-capture", "painter", "--frames=1", f"--hide-extensions={names}", status=2)
    assert problem in said(done)[0]


def install(folder):
    for source in (BIN / "jgfx-capture", INTERPOSER):
        copy = folder / source.relative_to(BIN.parent)
        copy.parent.mkdir(parents=True)
        shutil.copy(source, copy)
    return folder / "bin/jgfx-capture"


def test_installed_in_a_folder_with_a_space(tmp_path):
    (tmp_path / "link").symlink_to(install(tmp_path / "my tools é"))
    run(tmp_path / "link", "env", "-i", BIN / "painter", "--frames", "4", cwd=tmp_path)
    assert replayed(tmp_path / "env-4.jgfx") == exact(4)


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


def test_library_exports_only_what_starts_programs_dlsym_and_cuda_interop():
    names = exported_functions(INTERPOSER)
    assert {name for name in names if not re.match("cu(da)?[A-Z]", name)} == {
        "__gmon_start__", "dlsym", "execl", "execle", "execlp", "execv", "execve", "execveat",
        "execvp", "execvpe", "fexecve", "popen", "posix_spawn", "posix_spawnp", "system"}


def test_library_links_only_libc():
    needed = set(re.findall(r"NEEDED +(\S+)", run("objdump", "-p", INTERPOSER).stdout))
    # Before glibc 2.34 the last two are parts of libc in files of their own.
    assert {name.split(".")[0] for name in needed if not name.startswith("ld-")} \
        - {"libdl", "libpthread"} == {"libc"}
