#!/usr/bin/python3
"""Times selecting a draw and getting its picture, through jgfx serve and in RenderDoc.

usage: xvfb-run -a scripts/benchmark-step.py [--program NAME]
Needs python3-renderdoc. Exits with 1 if jgfx misses a target.
"""
import argparse
import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Dict, List

import real_programs
import renderdoc_peer
from built import BIN, open_capture

FRAME = 100
# The most that jgfx may take, as a share of RenderDoc's time.
TARGETS = {"open": 1 / 3, "forward": 1 / 10, "back": 1 / 3, "random": 1 / 3}
Times = Dict[str, float]


def run(*command: object, folder: Path) -> str:
    return subprocess.run([str(word) for word in command], cwd=folder, check=True,
                          stdout=subprocess.PIPE, text=True).stdout


def time_jgfx(path: Path, frame: int) -> Times:
    """Opening runs from the process's start to the whole frame's picture."""
    start = time.perf_counter()
    with open_capture(path) as opened:
        opened.query("image", frame=frame)
        times = {"open": (time.perf_counter() - start) * 1e3}
        draws = [draw["draw"] for draw in opened.query("draws", frame=frame)["draws"]
                 if draw["kind"] == "draw"]
        return {**times, **renderdoc_peer.time_steps(
            draws, lambda draw: opened.query("image", frame=frame, draw=draw))}


def time_renderdoc(path: Path) -> Times:
    answer = run(*renderdoc_peer.COMMAND, "step", path, folder=path.parent)
    return dict(json.loads(answer.splitlines()[-1]))


def capture_workload(capture: Path) -> None:
    program = [BIN / "workload", "run=draws"]
    run(BIN / "jgfx-capture", "--frames", f"{FRAME}-{FRAME + 2}", "--output", capture, *program,
        folder=capture.parent)
    run(*renderdoc_peer.COMMAND, "capture", FRAME, 1, *program, "gate=1", folder=capture.parent)


def capture_kart(capture: Path) -> None:
    """The two tools run the game once each, so their frames are alike but not the same."""
    real_programs.write_inputs()
    if not real_programs.capture(real_programs.KART, capture):
        sys.exit(capture.with_suffix(".log").read_text())
    os.environ.update(real_programs.OWN_SETTINGS)
    run(*renderdoc_peer.COMMAND, "capture-and-end", FRAME, 1,
        *shlex.split(real_programs.KART.command), folder=capture.parent)


def median_of(rounds: List[Times], name: str) -> float:
    return statistics.median(times[name] for times in rounds)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--program", choices=("draws", "supertuxkart"), default="draws")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    ours, theirs = [], []
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        capture = folder / "frames.jgfx"
        if options.program == "supertuxkart":
            capture_kart(capture)
        else:
            capture_workload(capture)
        for _ in range(options.rounds):
            theirs.append(time_renderdoc(next(folder.glob("*.rdc"))))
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
