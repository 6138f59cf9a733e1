#!/usr/bin/python3
"""Captures real programs and checks that each replays bit for bit.

usage: xvfb-run -a scripts/real_programs.py [NAME...]
       (first: scripts/packages programs desktop-programs)
The names es and desktop stand for all programs of that API. The captures stay in build/programs/.
"""
import contextlib
import json
import os
import shlex
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Callable, ContextManager, Dict, Iterator, List, NamedTuple

from program_inputs import INPUTS

BUILD = Path(os.environ.get("JGFX_BUILD", Path(__file__).resolve().parents[1] / "build")).resolve()
FOLDER = BUILD / "programs"
# The user's settings neither change what the programs do, nor are changed by them.
OWN_SETTINGS = {"XDG_CONFIG_HOME": f"{FOLDER}/settings", "XDG_DATA_HOME": f"{FOLDER}/data"}
Variables = Dict[str, str]


@contextlib.contextmanager
def running(command: str, variables: Variables,
            is_ready: Callable[[], bool] = lambda: True) -> Iterator[None]:
    with subprocess.Popen(shlex.split(command), cwd=FOLDER, env=variables,
                          stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            while not is_ready() and process.poll() is None:
                time.sleep(0.05)
            yield
        finally:
            process.terminate()


def compositor(variables: Variables) -> ContextManager[None]:
    name = "jgfx-test"
    variables["WAYLAND_DISPLAY"] = name
    return running(f"weston --backend=headless-backend.so --use-pixman --socket={name}"
                   " --idle-time=0 --no-config", variables,
                   Path(variables["XDG_RUNTIME_DIR"], name).exists)


@contextlib.contextmanager
def ros_topics(variables: Variables) -> Iterator[None]:
    """A master of our own, on a free port of the loopback address, and a node that publishes."""
    with socket.create_server(("127.0.0.1", 0)) as vacant:
        host, port = vacant.getsockname()
    variables.pop("ROS_HOSTNAME", None)
    variables.update(ROS_MASTER_URI=f"http://{host}:{port}", ROS_IP=host, ROS_HOME=f"{FOLDER}/ros")
    with running(f"rosmaster --core --port {port}", variables), \
            running("/usr/bin/python3 topics.py", variables):
        yield


class Program(NamedTuple):
    name: str
    command: str
    frames: str = "100-102"
    options: str = ""
    make: str = ""
    beside: Callable[[Variables], ContextManager[object]] = contextlib.nullcontext


GLMARK = "glmark2-es2 -s 320x240"
SCENES = ["buffer", "buffer:update-method=map", "buffer:update-method=subdata",
          "build:use-vbo=false", "bump", "clear", "conditionals", "desktop:effect=blur",
          "effect2d", "function", "ideas", "jellyfish", "loop", "pulsar", "refract", "shading",
          "shadow", "terrain", "texture:texture-filter=mipmap"]
ALL_SCENES = "-b :nframes=8 -b " + " -b ".join(SCENES)
# Eight frames a scene: a range in the middle of each, and one across each change of scene.
SCENE_FRAMES = ",".join(f"{8 * i + 3}-{8 * i + 4},{8 * i + 7}-{8 * i + 8}"
                        for i in range(len(SCENES) - 1)) + f",{8 * len(SCENES) - 5}"
GST_ES = "env GST_GL_API=gles2 GST_GL_PLATFORM=egl GST_GL_WINDOW=x11"
GST = "gst-launch-1.0 videotestsrc num-buffers=150"
BALL = f"{GST} pattern=ball ! video/x-raw,width=320,height=240 ! glimagesink sync=false"
MPV = "mpv --no-config --vo=gpu --gpu-sw --no-audio --untimed --frames=150 av://lavfi:testsrc"
SDL = "env SDL_VIDEODRIVER=x11 SDL_VIDEO_X11_FORCE_EGL=1"
GTK = "GDK_DEBUG=gl-gles,gl-egl GSK_RENDERER=gl gtk4-demo --run=spinner"
QT = f"{FOLDER}/qt/usr/lib/{os.uname().machine}-linux-gnu"
QML = "/usr/lib/qt5/bin/qmlscene scene.qml"
KART = Program("supertuxkart", "/usr/games/supertuxkart --windowed --screensize=320x240 --no-sound"
               " --disable-dynamic-lights --disable-texture-compression --track=olivermath"
               " --numkarts=2 --seed=1 --profile-time=60")
ES = [
    Program("es2gears", "es2gears_x11"),
    Program("testgles2", f"{SDL} /usr/libexec/installed-tests/SDL2/testgles2 --geometry 320x240"),
    Program("glmark2-build", f"{GLMARK} -b build:nframes=150"),
    Program("glmark2-shadow", f"{GLMARK} -b shadow:nframes=150"),
    Program("glmark2-desktop", f"{GLMARK} -b desktop:effect=blur:nframes=150"),
    Program("glmark2-all-scenes", f"{GLMARK} {ALL_SCENES}", SCENE_FRAMES),
    Program("glmark2-off-screen", f"{GLMARK} --off-screen -b build:nframes=150",
            options="--frame-end finish"),
    Program("glmark2-wayland", "glmark2-es2-wayland -s 320x240 -b build:nframes=150",
            beside=compositor),
    Program("weston-simple-egl", "weston-simple-egl", beside=compositor),
    Program("gstreamer", f"{GST_ES} {BALL}"),
    Program("gstreamer-effects", f"{GST_ES} {GST} horizontal-speed=2"
            " ! video/x-raw,format=I420,width=320,height=240 ! glupload ! glcolorconvert"
            " ! gleffects effect=glow ! gltransformation rotation-z=20 ! glimagesink sync=false"),
    Program("mpv", f"{MPV} --gpu-context=x11egl --opengl-es=yes"),
    Program("gtk4-wayland", f"env GDK_BACKEND=wayland {GTK}", beside=compositor),
    Program("gtk4-x11", f"env GDK_BACKEND=x11 {GTK}"),
    Program("love", f"{SDL} LOVE_GRAPHICS_USE_OPENGLES=1 love game"),
    Program("qt-quick", f"env LD_LIBRARY_PATH={QT} QT_PLUGIN_PATH={QT}/qt5/plugins"
            " QT_QPA_PLATFORM=xcb QT_XCB_GL_INTEGRATION=xcb_egl QSG_RENDER_LOOP=threaded"
            f" {QML}", make="qt"),
    Program("weston", "weston --backend=x11-backend.so --width=640 --height=480"
                      f" --socket=jgfx-inner --idle-time=0 --config={FOLDER}/weston.ini"),
]
# Each of these chooses its API and its window system as it does by default.
DESKTOP = [
    Program("glxgears", "glxgears"),
    Program("glmark2-gl", "glmark2 -s 320x240 -b build:nframes=150"),
    Program("glmark2-gl-all-scenes", f"glmark2 -s 320x240 {ALL_SCENES}", f"{SCENE_FRAMES},100-102"),
    Program("imgui", "./imgui-example", make="imgui-example"),
    Program("gstreamer-gl", BALL),
    Program("mpv-gl", MPV),
    Program("gtk4-gl", "gtk4-demo --run=spinner"),
    Program("qt-quick-gl", QML),
    Program("love-gl", "love game"),
    Program("rviz", "rviz -d view.rviz", beside=ros_topics),
    Program("open3d", "/usr/bin/python3 cloud.py"),
    Program("opencv", "/usr/bin/python3 camera.py"),
    Program("mujoco-basic", "./mujoco-example arm.xml", make="mujoco-example"),
    Program("mujoco-simulate", "mujoco-simulate arm.xml"),
    KART,
]
GROUPS = {"es": ES, "desktop": DESKTOP}


def write_inputs() -> None:
    for name, text in INPUTS.items():
        (FOLDER / name).parent.mkdir(parents=True, exist_ok=True)
        (FOLDER / name).write_text(text)


def capture(program: Program, path: Path) -> bool:
    with open(path.with_suffix(".log"), "w") as log, tempfile.TemporaryDirectory() as runtime:
        if program.make and subprocess.run(["make", program.make], cwd=FOLDER, stdout=log,
                                           stderr=log).returncode:
            return False
        variables = {**os.environ, **OWN_SETTINGS, "XDG_RUNTIME_DIR": runtime}
        variables.pop("WAYLAND_DISPLAY", None)
        with program.beside(variables):
            return not subprocess.run(
                ["timeout", "600", BUILD / "bin/jgfx-capture", "--frames", program.frames,
                 "--output", path, "--exit", *program.options.split(), "--",
                 *shlex.split(program.command)],
                cwd=FOLDER, env=variables, stdin=subprocess.DEVNULL, stdout=log,
                stderr=log).returncode


def check(program: Program) -> bool:
    path = FOLDER / f"{program.name}.jgfx"
    if not capture(program, path):
        print(f"FAIL  {program.name}: not captured; see {path.with_suffix('.log')}", flush=True)
        return False
    replayed = subprocess.run([BUILD / "bin/jgfx", "replay", path, "--check", "--json"],
                              stdout=subprocess.PIPE)
    answer = json.loads(replayed.stdout or '{"frames": [], "notices": []}')
    matching = sum(frame["verdict"] == "matches" for frame in answer["frames"])
    passed = not replayed.returncode and matching == len(answer["frames"]) and not answer["notices"]
    print(f"{'ok' if passed else 'FAIL':5} {program.name}: {matching} of {len(answer['frames'])}"
          f" frames match, {path.stat().st_size / 1e6:.2f} MB", flush=True)
    for notice in answer["notices"]:
        print(f"      {notice['message']!r}")
    return passed


def main(names: List[str]) -> int:
    known = {**GROUPS, **{program.name: [program] for program in ES + DESKTOP}}
    if set(names) - set(known) or "DISPLAY" not in os.environ:
        print(__doc__, "Names:", *known, file=sys.stderr)
        return 2
    write_inputs()
    results = [check(program) for name in names or GROUPS for program in known[name]]
    print(f"{sum(results)} passed, {len(results) - sum(results)} failed")
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
