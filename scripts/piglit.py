#!/usr/bin/python3
"""Captures piglit's tests, and compares each glReadPixels result at replay.

usage: scripts/piglit.py [OPTIONS] [WORD...]                         ES 2 and ES 3
       xvfb-run -a scripts/piglit.py --desktop [OPTIONS] [WORD...]   Desktop OpenGL, through GLX
       (first: scripts/packages piglit)
Outcomes, and the captures that fall short, stay in build/piglit/. Which tests pass alone is found
only once; remove the folder after a change of driver.
"""
import argparse
import hashlib
import json
import os
import subprocess
import sys
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Dict, List, NamedTuple, Optional

from piglit_lists import PIGLIT, desktop_tests, es_tests

__all__ = ["BUILD", "PIGLIT", "passes"]

BUILD = Path(os.environ.get("JGFX_BUILD", Path(__file__).resolve().parents[1] / "build")).resolve()
FOLDER = BUILD / "piglit"
# Seconds of CPU time, which a loaded machine does not stretch. The clock only ends a hang.
ALONE_LIMIT, LIMIT, HANG_LIMIT = 5, 120, 900
MIDWAY_FRAMES = 3
FAULTS = ("fail under capture", "do not replay", "differ, with no cause")


class Outcome(NamedTuple):
    verdict: str
    detail: str = ""
    reads: int = 0


class Journal:
    """Outcomes by test, in a file that a run can be cut off from at any time."""

    def __init__(self, name: str) -> None:
        self.path = FOLDER / f"{name}.jsonl"
        self.lock = threading.Lock()
        self.path.touch()
        self.outcomes: Dict[str, Outcome] = {
            test: Outcome(*rest)
            for test, *rest in map(json.loads, self.path.read_text().splitlines())}

    def add(self, test: str, outcome: Outcome) -> Outcome:
        with self.lock, self.path.open("a") as file:
            self.outcomes[test] = outcome
            print(json.dumps([test, *outcome]), file=file)
        return outcome


def run(command: List[str], limit: int = LIMIT,
        platform: str = "surfaceless_egl") -> "subprocess.CompletedProcess[bytes]":
    return subprocess.run(
        ["timeout", "--signal=KILL", str(HANG_LIMIT), "prlimit", f"--cpu={limit}", "--core=0",
         *command], stdin=subprocess.DEVNULL, capture_output=True,
        env={**os.environ, "PIGLIT_PLATFORM": platform, "PIGLIT_SOURCE_DIR": str(PIGLIT)})


def has_passed(done: "subprocess.CompletedProcess[bytes]") -> bool:
    return b'PIGLIT: {"result": "pass" }' in done.stdout


def passes(command: List[str]) -> bool:
    return has_passed(run([*command, "-auto", "-fbo"]))


def title(command: List[str]) -> str:
    return " ".join(command).replace(f"{PIGLIT}/bin/", "").replace(f"{PIGLIT}/", "")


def judge_replay(answer: Any) -> Outcome:
    reads = sum(frame["reads"] for frame in answer["frames"])
    causes = "; ".join(repr(notice["message"]) for notice in answer["notices"]
                       if notice["code"] != "read_differs")
    # Pictures are not compared, since many tests leave theirs undefined.
    if any(frame["differing_reads"] for frame in answer["frames"]):
        return Outcome("differ, with a notice" if causes else "differ, with no cause",
                       causes or "?", reads)
    return Outcome("replay the same" if reads else "replay, but read no pixels", causes, reads)


class Sweep:
    def __init__(self, platform: str) -> None:
        self.platform = platform
        self.alone, self.whole, self.midway = map(Journal, ("alone", "whole", "midway"))

    def capture_and_replay(self, command: List[str], *options: str) -> Outcome:
        digest = hashlib.sha1(title([*command, *options]).encode()).hexdigest()
        path = FOLDER / f"{Path(command[0]).name}-{digest[:6]}.jgfx"
        path.unlink(missing_ok=True)
        # Such a test skips itself where it sees no binary format.
        if "program_binary" in title(command):
            options += ("--keep-binaries",)
        done = run([str(BUILD / "bin/jgfx-capture"), *options, "--output", str(path), "--",
                    *command], platform=self.platform)
        if not has_passed(done):
            return Outcome("fail under capture", f"status {done.returncode}")
        if not path.exists():
            return Outcome("make no GL call")
        done = run([str(BUILD / "bin/jgfx"), "replay", str(path), "--json"])
        outcome = Outcome("do not replay", f"status {done.returncode}") if done.returncode \
            else judge_replay(json.loads(done.stdout))
        if not outcome.detail:
            path.unlink()
            return outcome
        return outcome._replace(detail=f"{outcome.detail} ({path.name})")

    def check_whole(self, command: List[str]) -> Outcome:
        alone = self.alone.outcomes.get(title(command))
        if not alone:
            passed = has_passed(run(command, ALONE_LIMIT, self.platform))
            alone = self.alone.add(title(command),
                                   Outcome("pass" if passed else "do not pass alone"))
        return self.whole.add(title(command), alone if alone.verdict != "pass" else
                              self.capture_and_replay(command, "--frame-end", "exit"))

    def check_midway(self, command: List[str]) -> Outcome:
        """Each read ends a frame, so the capture starts with what the earlier half has left."""
        reads = (self.whole.outcomes.get(title(command)) or self.check_whole(command)).reads
        if reads < 2:
            return Outcome("do not read twice")
        frames = f"{reads // 2}-{min(reads // 2 + MIDWAY_FRAMES, reads) - 1}"
        return self.midway.add(title(command), self.capture_and_replay(
            command, "--frame-end", "readpixels", "--frames", frames))


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, usage=argparse.SUPPRESS,
                                     formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("words", nargs="*", help="only tests with one of these in their command")
    parser.add_argument("--desktop", action="store_true")
    parser.add_argument("--midway", action="store_true",
                        help="capture from the middle read on, which tests saved state")
    parser.add_argument("--resume", choices=("new", "failed"),
                        help="keep earlier outcomes: run new tests, or also those with a remark")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="only every Nth test")
    options = parser.parse_args()
    if options.desktop and "DISPLAY" not in os.environ:
        parser.error("--desktop needs a display; use xvfb-run -a")
    return options


def main() -> int:
    options = parse_options()
    FOLDER.mkdir(exist_ok=True)
    sweep = Sweep("glx" if options.desktop else "surfaceless_egl")
    commands = [command for command in (desktop_tests() if options.desktop else es_tests())
                if any(word in title(command) for word in options.words or [""])][::options.every]
    journal = sweep.midway if options.midway else sweep.whole

    def check(command: List[str]) -> Outcome:
        earlier: Optional[Outcome] = journal.outcomes.get(title(command))
        if earlier and options.resume and not (options.resume == "failed" and earlier.detail):
            return earlier
        return sweep.check_midway(command) if options.midway else sweep.check_whole(command)

    counts: Counter[str] = Counter()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for command, outcome in zip(commands, pool.map(check, commands)):
            counts[outcome.verdict] += 1
            if outcome.detail:
                print(f"{title(command)}: {outcome.verdict}: {outcome.detail}", flush=True)
    for verdict, count in counts.most_common():
        print(f"{count:6} {verdict}")
    return int(any(counts[verdict] for verdict in FAULTS))


if __name__ == "__main__":
    sys.exit(main())
