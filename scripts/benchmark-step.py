#!/usr/bin/python3
"""Times selecting a draw and getting its picture, through jgfx serve and in RenderDoc.

usage: xvfb-run -a scripts/benchmark-step.py ACCEPTANCE_FOLDER [--program NAME]
The folder holds workloads/draws.c, case.h and renderdoc_driver.py. Needs python3-renderdoc.
Exits with 1 if jgfx misses a target.
"""
import argparse
import importlib
import json
import os
import random
import shlex
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, Dict, List

import real_programs

BIN = real_programs.BUILD / "bin"
FRAME = 100
STEPS = 30
# The most that jgfx may take, as a share of RenderDoc's time.
TARGETS = {"open": 1 / 3, "forward": 1 / 10, "back": 1 / 3, "random": 1 / 3}
Times = Dict[str, float]


def run(*command: object, **variables: object) -> str:
    environment = {**os.environ, **{name: str(value) for name, value in variables.items()}}
    return subprocess.run([str(word) for word in command], env=environment, check=True,
                          stdout=subprocess.PIPE, text=True).stdout


def ask(server: "subprocess.Popen[bytes]", **request: object) -> Any:
    assert server.stdin and server.stdout
    server.stdin.write(json.dumps(request).encode() + b"\n")
    server.stdin.flush()
    reply = json.loads(server.stdout.readline())
    if "error" in reply:
        sys.exit(reply["error"])
    server.stdout.read(reply["payload"])
    return reply["result"]


def time_jgfx(path: Path, frame: int) -> Times:
    """The driver's steps. Opening runs from the process's start to the whole frame's picture."""
    start = time.perf_counter()
    with subprocess.Popen([BIN / "jgfx", "serve", path], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE) as server:
        assert server.stdout
        server.stdout.readline()
        ask(server, query="image", frame=frame)
        times = {"open": (time.perf_counter() - start) * 1e3}
        draws = [draw["draw"] for draw in ask(server, query="draws", frame=frame)["draws"]
                 if draw["kind"] == "draw"]
        middle = draws[len(draws) // 2:][:STEPS]
        orders = {"forward": middle, "back": middle[::-1],
                  "random": random.Random(1).choices(draws, k=STEPS)}
        for name, order in orders.items():
            spent = []
            for draw in order:
                start = time.perf_counter()
                ask(server, query="image", frame=frame, draw=draw)
                spent.append((time.perf_counter() - start) * 1e3)
            times[name] = statistics.median(spent)
    return times


def time_renderdoc(driver: Path, path: Path) -> Times:
    lines = run(sys.executable, driver, "step", path).splitlines()
    return {words[0]: float(words[1]) for words in map(str.split, lines) if words[0] in TARGETS}


def capture_workload(acceptance: Path, capture: Path) -> None:
    folder = capture.parent
    run("cc", "-O2", f"-I{acceptance}", acceptance / "workloads/draws.c", "-o", folder / "draws",
        "-lEGL", "-lGLESv2", "-lX11", "-lm", "-lpthread")
    run(BIN / "jgfx-capture", folder / "draws", "--frames", f"{FRAME}-{FRAME + 2}", "--output",
        capture)
    run(sys.executable, acceptance / "renderdoc_driver.py", "capture", folder / "draws", FRAME, 1,
        folder, CASE_WAIT_FOR=folder / "go")


def capture_kart(capture: Path) -> None:
    """The two tools run the game once each, so their frames are alike but not the same."""
    real_programs.write_inputs()
    if not real_programs.capture(real_programs.KART, capture):
        sys.exit(capture.with_suffix(".log").read_text())
    os.environ.update(real_programs.OWN_SETTINGS)
    program, *arguments = shlex.split(real_programs.KART.command)
    renderdoc = importlib.import_module("renderdoc")
    started = renderdoc.ExecuteAndInject(
        program, "", shlex.join(arguments), [], str(capture.with_suffix("")),
        renderdoc.GetDefaultCaptureOptions(), False)
    target = renderdoc.CreateTargetControl("", started.ident, "benchmark", True)
    target.QueueCapture(FRAME, 1)
    while target.ReceiveMessage(None).type != renderdoc.TargetControlMessageType.NewCapture:
        if not target.Connected():
            sys.exit("The game ended before RenderDoc had its frame.")
        time.sleep(0.05)
    os.kill(target.GetPID(), signal.SIGKILL)


def median_of(rounds: List[Times], name: str) -> float:
    return statistics.median(times[name] for times in rounds)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("acceptance", type=Path)
    parser.add_argument("--program", choices=("draws", "supertuxkart"), default="draws")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    driver = options.acceptance / "renderdoc_driver.py"
    ours, theirs = [], []
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        capture = folder / "frames.jgfx"
        if options.program == "supertuxkart":
            capture_kart(capture)
        else:
            capture_workload(options.acceptance, capture)
        for _ in range(options.rounds):
            theirs.append(time_renderdoc(driver, next(folder.glob("*.rdc"))))
            ours.append(time_jgfx(capture, FRAME))
    print(f"{'':8}{'RenderDoc':>12}{'jgfx':>12}{'ratio':>8}{'target':>8}")
    missed = False
    for name, target in TARGETS.items():
        own, other = median_of(ours, name), median_of(theirs, name)
        missed |= own > other * target
        print(f"{name:8}{other:9.1f} ms{own:9.2f} ms{own / other:8.3f}{target:8.3f}")
    print(f"load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
