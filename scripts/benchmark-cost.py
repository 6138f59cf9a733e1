#!/usr/bin/python3
"""Measures what capturing costs a program, and prints it as Markdown.

By default it times the workloads of tests/benchmarks beside apitrace and RenderDoc, which needs an
X display: xvfb-run -a scripts/benchmark-cost.py. The part called instructions needs valgrind.
docs/performance.md has the results. Exits with 1 if jgfx misses a target.
"""
import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Callable, Dict, List, NamedTuple

import workloads
from built import BIN

LOAD, CAPTURE = str(BIN / "load"), str(BIN / "jgfx-capture")
JGFX = str(BIN / "jgfx")
BARE: List[str] = []
NEVER = [CAPTURE, "--frames", "999999999", "--"]


class Run(NamedTuple):
    cpu_seconds: float
    program_mib: List[float]  # a tenth of the way through, and at the end
    capturer_mib: List[float]


def run(*command: str, **variables: str) -> "subprocess.CompletedProcess[str]":
    return subprocess.run(command, env={**os.environ, **variables}, text=True, capture_output=True)


def load(launcher: List[str], settings: str) -> Run:
    before = os.times()
    sizes = [int(word) / 1024 for word in run(*launcher, LOAD, *settings.split()).stdout.split()]
    after = os.times()
    return Run(sum(after[2:4]) - sum(before[2:4]), sizes[0::2], sizes[1::2])


def saving(frames: str) -> List[str]:
    return [CAPTURE, "--frames", frames, "--output", "a.jgfx", "--"]


def instructions() -> None:
    def count(launcher: List[str], calls: int) -> int:
        done = run(*launcher, "valgrind", "--tool=callgrind", LOAD, "count=2", f"calls={calls}",
                   LP_NUM_THREADS="0", MESA_SHADER_CACHE_DISABLE="true")
        return int(re.findall(r"Collected : (\d+)", done.stderr)[-1])

    bare, idle = ((count(how, 1001000) - count(how, 1000)) / 2e6 for how in (BARE, NEVER))
    print(f"An idle call: {idle - bare:.1f} instructions added to {bare:.0f}")


def frame_times() -> None:
    timing = [CAPTURE, "--frame-times", "--output", "times.jgfx", "--"]

    def added_us(count: int, pause: int) -> float:
        """CPU time of the program and jgfx-capture together, less that of starting them."""
        def cpu(launcher: List[str], frames: int) -> float:
            return min(load(launcher, f"count={frames} pause={pause}").cpu_seconds
                       for _ in range(3))

        return (cpu(timing, count) - cpu(timing, 2) - cpu(BARE, count) + cpu(BARE, 2)) / count * 1e6

    for name, cost in (("each swap, with writing its time", added_us(1000000, 0)),
                       ("a 2 ms frame, with the sensors' threads", added_us(15000, 2000))):
        print(f"--frame-times adds to {name}: {cost:.2f} us of CPU, {cost / 20:.3f}% of 2 ms")


def ranges() -> None:
    count = 10000000

    def cpu(launcher: List[str], each_frame: int) -> float:
        return min(load(launcher, f"count=2 ranges={each_frame}").cpu_seconds for _ in range(3))

    cost = (cpu(NEVER, count // 2) - cpu(NEVER, 0) - cpu(BARE, count // 2) + cpu(BARE, 0)) / count
    print(f"An idle NVTX range, pushed and popped: {cost * 1e9:.0f} ns of CPU, "
          f"{cost / 2e-5:.4f}% of 2 ms; {2e-5 / cost:.0f} of them make 1%")


def immediate() -> None:
    program = str(BIN / "immediate_load")
    launchers = {"bare": BARE, "idle": NEVER, "recording": saving("1-39")}
    for title, settings in [("blocks of 4", "block=4"), ("blocks of 1,000", "block=1000"),
                            ("a list compiled in each frame", "block=1000 list=1")]:
        medians: Dict[str, List[float]] = {name: [] for name in launchers}
        for name in [*launchers] * 5:
            times = run(*launchers[name], program, "count=40", *settings.split()).stdout.split()
            medians[name].append(statistics.median(map(int, times[5:])) / 1e3)
        bare, idle, recording = (min(times) for times in medians.values())
        print(f"100,000 vertices, {title}: {bare:.1f} ms of CPU a frame; idle {idle / bare:.2f} "
              f"times that, and recording {recording / bare:.2f}")


def memory() -> None:
    for name, launcher in ("bare", BARE), ("idle", NEVER):
        first, last = load(launcher, "count=1000000 churn=1").program_mib
        print(f"A million frames that make and delete objects, {name}: {first:.1f} MiB after a "
              f"tenth, {last:.1f} at the end")
    flight = load([CAPTURE, "--last", "30", "--"], "count=100000 churn=1 draws=2 calls=100")
    for name, sizes in ("program", flight.program_mib), ("jgfx-capture", flight.capturer_mib):
        print(f"100,000 frames under --last 30, {name}: {sizes[0]:.1f} MiB after a tenth, "
              f"{sizes[1]:.1f} at the end")


def scaling() -> None:
    for name, size, settings in [
            ("frames", 100, "count={count} draws=100 calls=10000"),
            ("draws", 5000, "count=5 draws={size}"),
            ("resources", 1000, "count=5 textures={size} draws={size} side=64")]:
        figures = []
        for scaled in size, 10 * size:
            words = settings.format(size=scaled, count=scaled + 2)
            bare = load(BARE, words)
            captured = load(saving(f"1-{scaled}" if name == "frames" else "1-3"), words)
            figures.append(f"{scaled}: {captured.cpu_seconds:.2f} s of CPU "
                           f"({bare.cpu_seconds:.2f} bare), "
                           f"{captured.program_mib[1] - bare.program_mib[1]:.0f} MiB added, "
                           f"jgfx-capture {captured.capturer_mib[1]:.0f} MiB")
        print(f"Ten times the {name}.", "; ".join(figures))


def info() -> None:
    def bytes_read() -> int:
        return int(Path("/proc/self/io").read_text().split()[1])

    captured = load(saving("1"), "count=3 textures=256 draws=256 side=1024")
    before, start = bytes_read(), time.monotonic()
    run(JGFX, "info", "a.jgfx")
    print(f"jgfx info on {Path('a.jgfx').stat().st_size >> 20} MiB: reads "
          f"{(bytes_read() - before) >> 10} KiB in {time.monotonic() - start:.2f} s; "
          f"jgfx-capture took {captured.capturer_mib[1]:.0f} MiB to write it")


def main() -> int:
    parts: Dict[str, Callable[[], None]] = {
        part.__name__: part
        for part in (instructions, immediate, frame_times, ranges, memory, scaling, info)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=[*workloads.TABLES, *parts],
                        default=workloads.TABLES, help="the parts to run (default: capture flight)")
    workloads.add_options(parser)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name in options.only:
            if name in parts:
                parts[name]()
    return 0 if workloads.print_tables(options) else 1


if __name__ == "__main__":
    sys.exit(main())
