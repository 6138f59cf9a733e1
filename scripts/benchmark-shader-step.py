#!/usr/bin/python3
"""Times starting to step each shader of the demo, from the request to the whole log.

usage: xvfb-run -a scripts/benchmark-shader-step.py [CAPTURE]
The driver's shader cache is off. The frame has been shown first, as it has in the inspector.
Exits with 1 if a start takes a second or more.
"""
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Iterator

from built import BIN, covered_pixel, jgfx, open_capture, shader_source

VARIABLES = {**os.environ, "MESA_SHADER_CACHE_DISABLE": "true", "__GL_SHADER_DISK_CACHE": "0"}
TARGET_SECONDS = 1.0
STAGES = {"draw": ["vertex", "fragment"], "dispatch": ["compute"]}


def cpu_seconds(capture: jgfx.Capture) -> float:
    fields = Path(f"/proc/{capture.process_id}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def runs(frame: jgfx.Frame) -> Iterator[tuple[jgfx.Draw, str, dict[str, int]]]:
    """For each shader, its first draw that shows."""
    seen = set()
    for draw in frame.draws:
        for stage in STAGES.get(draw.kind, []):
            source = shader_source(draw, stage)
            if not source or source in seen:
                continue
            pixel = covered_pixel(draw, 1 / 2) if stage == "fragment" else {}
            if pixel or stage != "fragment":
                seen.add(source)
                yield draw, stage, pixel


def measure(path: str) -> int:
    slowest = 0.0
    with open_capture(path, env=VARIABLES) as capture:
        capture.frames[0].image()
        print("draw stage     lines   steps   seconds   of CPU   check")
        for draw, stage, pixel in list(runs(capture.frames[0])):
            start, spent = time.perf_counter(), cpu_seconds(capture)
            log = draw.query("step", stage=stage, **pixel)
            seconds = time.perf_counter() - start
            slowest = max(slowest, seconds)
            print(f"{draw.number:4} {stage:9} {len(log.source.splitlines()):5} "
                  f"{len(log.steps):7} {seconds:9.2f} {cpu_seconds(capture) - spent:8.2f}   "
                  f"{log.check.verdict} {log.check.reason or ''}", flush=True)
    return int(slowest >= TARGET_SECONDS)


def main(path: str = "") -> int:
    with tempfile.TemporaryDirectory() as folder:
        if not path:
            path = f"{folder}/demo.jgfx"
            subprocess.run([BIN / "jgfx-capture", BIN / "gl_app", "--frames", "10", "--exit",
                            "--output", path], check=True)
        return measure(path)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:2]))
