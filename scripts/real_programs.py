#!/usr/bin/python3
"""Captures real programs and checks that each replays bit for bit.

usage: xvfb-run -a scripts/real_programs.py [NAME...]     (first: scripts/packages programs)
The captures stay in build/programs/.
"""
import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Dict, List, NamedTuple

BUILD = Path(os.environ.get("JGFX_BUILD", Path(__file__).resolve().parents[1] / "build")).resolve()
FOLDER = BUILD / "programs"


class Program(NamedTuple):
    name: str
    command: str
    frames: str = "100-102"
    options: str = ""


GLMARK = "glmark2-es2 -s 320x240"
SCENES = ["buffer", "buffer:update-method=map", "buffer:update-method=subdata",
          "build:use-vbo=false", "bump", "clear", "conditionals", "desktop:effect=blur",
          "effect2d", "function", "ideas", "jellyfish", "loop", "pulsar", "refract", "shading",
          "shadow", "terrain", "texture:texture-filter=mipmap"]
GST = "env GST_GL_API=gles2 GST_GL_PLATFORM=egl GST_GL_WINDOW=x11 gst-launch-1.0 videotestsrc"
SDL = "env SDL_VIDEODRIVER=x11 SDL_VIDEO_X11_FORCE_EGL=1"
WAYLAND = "env WAYLAND_DISPLAY=jgfx-test"
GTK = "GDK_DEBUG=gl-gles,gl-egl GSK_RENDERER=gl gtk4-demo --run=spinner"
QT = f"{FOLDER}/qt/usr/lib/{os.uname().machine}-linux-gnu"
PROGRAMS = [
    Program("es2gears", "es2gears_x11"),
    Program("testgles2", f"{SDL} /usr/libexec/installed-tests/SDL2/testgles2 --geometry 320x240"),
    Program("glmark2-build", f"{GLMARK} -b build:nframes=150"),
    Program("glmark2-shadow", f"{GLMARK} -b shadow:nframes=150"),
    Program("glmark2-desktop", f"{GLMARK} -b desktop:effect=blur:nframes=150"),
    # Eight frames a scene: a range in the middle of each, and one across each change of scene.
    Program("glmark2-all-scenes", f"{GLMARK} -b :nframes=8 -b " + " -b ".join(SCENES),
            ",".join(f"{8 * i + 3}-{8 * i + 4},{8 * i + 7}-{8 * i + 8}"
                     for i in range(len(SCENES) - 1)) + f",{8 * len(SCENES) - 5}"),
    Program("glmark2-off-screen", f"{GLMARK} --off-screen -b build:nframes=150",
            options="--frame-end finish"),
    Program("glmark2-wayland", f"{WAYLAND} glmark2-es2-wayland -s 320x240 -b build:nframes=150"),
    Program("weston-simple-egl", f"{WAYLAND} weston-simple-egl"),
    Program("gstreamer", f"{GST} num-buffers=150 pattern=ball ! video/x-raw,width=320,height=240"
                         " ! glimagesink sync=false"),
    Program("gstreamer-effects", f"{GST} num-buffers=150 horizontal-speed=2"
            " ! video/x-raw,format=I420,width=320,height=240 ! glupload ! glcolorconvert"
            " ! gleffects effect=glow ! gltransformation rotation-z=20 ! glimagesink sync=false"),
    Program("mpv", "mpv --no-config --vo=gpu --gpu-context=x11egl --opengl-es=yes --gpu-sw"
                   " --no-audio --untimed --frames=150 av://lavfi:testsrc"),
    Program("gtk4-wayland", f"{WAYLAND} GDK_BACKEND=wayland {GTK}"),
    Program("gtk4-x11", f"env GDK_BACKEND=x11 {GTK}"),
    Program("love", f"{SDL} LOVE_GRAPHICS_USE_OPENGLES=1 love game"),
    Program("qt-quick", f"env LD_LIBRARY_PATH={QT} QT_PLUGIN_PATH={QT}/qt5/plugins"
            " QT_QPA_PLATFORM=xcb QT_XCB_GL_INTEGRATION=xcb_egl QSG_RENDER_LOOP=threaded"
            " /usr/lib/qt5/bin/qmlscene scene.qml"),
    Program("weston", "weston --backend=x11-backend.so --width=640 --height=480"
                      f" --socket=jgfx-inner --idle-time=0 --config={FOLDER}/weston.ini"),
]
INPUTS = {
    "weston.ini": "[autolaunch]\npath=/usr/bin/weston-simple-shm\n",
    "game/conf.lua": """
function love.conf(settings)
  settings.window = {width = 320, height = 240, vsync = 0}
  for _, name in ipairs {"audio", "sound", "joystick"} do settings.modules[name] = false end
end
""",
    # A canvas that is never cleared, seen through a stencil and a shader, and text.
    "game/main.lua": """
local graphics, frame = love.graphics, 0
local trail = graphics.newCanvas(160, 160)
local invert = graphics.newShader [[
  vec4 effect(vec4 tint, Image image, vec2 at, vec2 _) { return Texel(image, at).gbra * tint; }]]
function love.draw()
  frame = frame + 1
  trail:renderTo(function()
    graphics.setColor(frame % 40 / 40, 0.8, 0.3)
    graphics.circle("fill", 80 + frame / 2 * math.cos(frame), 80 + frame / 2 * math.sin(frame), 5)
  end)
  graphics.setColor(1, 1, 1)
  graphics.stencil(function() graphics.rectangle("fill", 70, 50, 180, 140, 30) end)
  graphics.push("all")
  graphics.setStencilTest("equal", 1)
  graphics.setShader(invert)
  graphics.draw(trail, 160, 120, frame / 30, 1.6, 1.6, 80, 80)
  graphics.pop()
  graphics.print(frame, 10, 10)
end
""",
    "scene.qml": """
import QtQuick 2.15
import QtQuick.Window 2.15
Window {
    id: root
    property int frame: 0
    visible: true; width: 320; height: 240; color: "darkslategray"
    onFrameSwapped: frame++
    Rectangle {
        x: 90; y: 50; width: 140; height: 140; radius: 24; color: "gold"
        layer.enabled: true; clip: true; rotation: root.frame * 3
        Text { text: root.frame; font.pixelSize: 40; anchors.centerIn: parent }
    }
}
""",
}


def prepare() -> None:
    for name, text in INPUTS.items():
        (FOLDER / name).parent.mkdir(parents=True, exist_ok=True)
        (FOLDER / name).write_text(text)
    # Installing Qt's ES libraries would remove its desktop ones, so they are only unpacked.
    if not Path(QT).exists():
        subprocess.run(["apt-get", "download", "-qq", "libqt5gui5-gles", "libqt5quick5-gles"],
                       cwd=FOLDER, check=True)
        for package in FOLDER.glob("libqt5*.deb"):
            subprocess.run(["dpkg", "-x", package, "qt"], cwd=FOLDER, check=True)


def check(program: Program, variables: Dict[str, str]) -> bool:
    path = FOLDER / f"{program.name}.jgfx"
    with open(FOLDER / f"{program.name}.log", "w") as log:
        captured = subprocess.run(
            ["timeout", "120", BUILD / "bin/jgfx-capture", "--frames", program.frames, "--output",
             path, "--exit", *program.options.split(), "--", *shlex.split(program.command)],
            cwd=FOLDER, env=variables, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
    if captured.returncode:
        print(f"FAIL  {program.name}: not captured; see {log.name}")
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
    unknown = set(names) - {program.name for program in PROGRAMS}
    if unknown or "DISPLAY" not in os.environ:
        print(__doc__, "Names:", *(program.name for program in PROGRAMS), file=sys.stderr)
        return 2
    prepare()
    with tempfile.TemporaryDirectory() as runtime:
        variables = {**os.environ, "XDG_RUNTIME_DIR": runtime}
        variables.pop("WAYLAND_DISPLAY", None)
        compositor = subprocess.Popen(
            ["weston", "--backend=headless-backend.so", "--use-pixman", "--socket=jgfx-test",
             "--idle-time=0", "--no-config"], env=variables, stderr=subprocess.DEVNULL)
        try:
            while not Path(runtime, "jgfx-test").exists() and compositor.poll() is None:
                time.sleep(0.05)
            results = [check(p, variables) for p in PROGRAMS if not names or p.name in names]
        finally:
            compositor.terminate()
            compositor.wait()
    print(f"{sum(results)} passed, {len(results) - sum(results)} failed")
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
