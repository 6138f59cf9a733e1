"""Runs one workload of tests/benchmarks under one tool, and gives its figures."""
import contextlib
import json
import os
import signal
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Dict, List, Union

import renderdoc_peer
from built import BIN

CAPTURED_FRAMES = 3
KEPT_FRAMES = 30
# The first frames hold the driver's own start.
WARM_UP_FRAMES = 5
# A peer that records every frame could fill the disk within its time.
MAX_PEER_GIB = 2
Figures = Dict[str, float]
# A text says why there are no figures.
Outcome = Union[Figures, str]


def command_of(tool: str, workload: str, first: int) -> List[str]:
    program = [str(BIN / "workload"), f"run={workload}", f"count={first + CAPTURED_FRAMES + 3}"]
    jgfx = [str(BIN / "jgfx-capture"), "--output", "own.jgfx"]
    bounded = ["prlimit", f"--fsize={MAX_PEER_GIB << 30}", "--core=0"]
    return {
        "bare": program,
        "jgfx": [*jgfx, "--frames", f"{first}-{first + CAPTURED_FRAMES - 1}", *program],
        # A failure has the frames saved, so that they can be counted.
        "last": [*jgfx, "--last", str(KEPT_FRAMES), *program, "status=1"],
        "apitrace": [*bounded, "apitrace", "trace", "--api=egl", "--output=peer.trace", *program],
        "renderdoc": [*bounded, *renderdoc_peer.COMMAND, "capture", str(first),
                      str(CAPTURED_FRAMES), *program, "gate=1"]}[tool]


def ends_in_time(command: List[str], folder: Path, seconds: float) -> bool:
    with open(folder / "log", "w") as log, subprocess.Popen(
            command, cwd=folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log,
            preexec_fn=os.setpgrp) as process:
        try:
            process.wait(seconds)
            return True
        except (subprocess.TimeoutExpired, KeyboardInterrupt) as cause:
            os.killpg(process.pid, signal.SIGKILL)
            # RenderDoc may start its program outside the group.
            with contextlib.suppress(OSError, ValueError):
                os.kill(int((folder / "pid").read_text()) or process.pid, signal.SIGKILL)
            if isinstance(cause, KeyboardInterrupt):
                raise
            return False


def stalls_in(capture: Path) -> Figures:
    info = json.loads(subprocess.run([str(BIN / "jgfx"), "info", "--json", str(capture)],
                                     stdout=subprocess.PIPE, check=True).stdout)
    runs = info["stalls"]["ranges"]
    return {"stalls": info["stalls"]["total"], "segments": len(runs),
            "frames": sum(frame["complete"] for frame in info["frames"])}


def measure(tool: str, workload: str, first: int, seconds: float) -> Outcome:
    """`first` is the first frame to capture, and those before it are idle."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if not ends_in_time(command_of(tool, workload, first), folder, seconds):
            return f"stopped after {seconds:g} s"
        files = [*folder.glob("own*.jgfx"), *folder.glob("peer*")]
        size = sum(file.stat().st_size for file in files)
        lines = (folder / "times").read_text().splitlines() if (folder / "times").exists() else []
        if tool in ("apitrace", "renderdoc") and size >= MAX_PEER_GIB << 30:
            return f"stopped at a file of {MAX_PEER_GIB} GiB"
        if len(lines) < 2 or (tool != "bare" and not files):
            print(f"{workload} failed ({tool}):", (folder / "log").read_text(errors="replace"),
                  file=sys.stderr)
            return "failed"
        times = [int(word) / 1e3 for word in lines[0].split()]
        own_kib, parent_kib = map(int, lines[1].split())
        # Recording starts in the swap before the frames, and its effects last into the next one.
        return {"median": statistics.median(times[WARM_UP_FRAMES:first - 1]),
                "mean": statistics.mean(times[WARM_UP_FRAMES:first - 1]),
                "around": sum(times[first - 1:first + CAPTURED_FRAMES + 1]),
                "memory": own_kib / 1024, "parent_memory": parent_kib / 1024, "file": size / 2**20,
                **(stalls_in(files[0]) if tool in ("jgfx", "last") else {})}
