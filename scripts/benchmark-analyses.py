#!/usr/bin/python3
"""Runs every jgfx command at a usual size and at ten times the frames, draws, programs and area.

usage: scripts/benchmark-analyses.py [--grow WHAT] [--commands LIST] [--rounds N] [SETTING ...]
The program is tests/benchmarks/tiny_draws.c, which also gets each SETTING, as in target=depth.
Times are the CPU time of a command and its workers, the least of the rounds, so the driver's shader
cache is warm. The table is Markdown. Exits with 1 if a command grows faster than its job.
"""
import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from built import BIN

GROWTH = 10
# Larger tables miss the CPU's caches more often.
ALLOWANCE = 1.25
# The pixels that are drawn stay the same in a larger window, which may add this many replays.
REPLAYS_FOR_AREA = 10


@dataclass(frozen=True)
class Size:
    count: int = 1
    draws: int = 100
    programs: int = 1
    width: int = 256
    height: int = 256


# Each usual size is large enough that starting a command is not all of its time.
SIZES = {
    "frames": ("100 to 1,000 frames", Size(100, 5), Size(1000, 5)),
    "draws": ("500 to 5,000 draws", Size(1, 500), Size(1, 5000)),
    "programs": ("20 to 200 programs", Size(1, 20, 20), Size(1, 200, 200)),
    "area": ("1280×720 to 4048×2277", Size(3, width=1280, height=720),
             Size(3, width=4048, height=2277)),
}
LAST = "--frame {frame} --draw {draw}"
COMMANDS = {
    "info": "", "calls": "", "replay": "--check", "state": LAST, "shader": LAST,
    "texture": LAST + " --output out.png", "buffer": "--frame {frame} --id 1",
    "data": "--call {upload}", "frames": "", "profile": "", "findings": "",
    "draws": "", "find": "--to draw --search nowhere", "resources": "--frame {frame}", "ages": "",
    "experiment": LAST, "trace": "--output out.json", "pixel": "--frame {frame} --at {at}",
    "overlay": "--frame {frame} --kind overdraw --output out.png",
    "probe": LAST + " --at {at}", "step": LAST + " --at {at}", "mesh": LAST, "diff": "{path}",
    "export-c": "--output out", "report": "--output out.zip", "trim": "--output out.jgfx",
    "reduce": "--frame {frame} --pixels {at} --output out.jgfx", "telemetry": "", "serve": "",
    "dap": "",
}
WITHOUT_CAPTURE = {"doctor"}
# Their job is a replay for each trial, and a replay costs its window.
TRIES_MANY_REPLAYS = {"reduce"}


@dataclass
class Subject:
    path: Path
    frame: int
    draw: int
    at: str  # a pixel of that draw
    upload: int  # a call that carries data


def record(folder: Path, size: Size, settings: list[str]) -> Subject:
    path = folder / "subject.jgfx"
    subprocess.run([BIN / "jgfx-capture", "--frames", f"0-{size.count - 1}", "--output", path, "--",
                    BIN / "tiny_draws", *settings,
                    *(f"{name}={value}" for name, value in vars(size).items())],
                   check=True, capture_output=True)
    last = size.count * size.draws - 1
    x, y = 24 + last * 37 % (size.width - 72), 24 + last * 53 % (size.height - 72)
    calls = subprocess.check_output([BIN / "jgfx", "calls", path, "--frame", str(size.count - 1)],
                                    text=True)
    return Subject(path, size.count - 1, size.draws, f"{x + 1},{size.height - 2 - y}",
                   int(re.findall(r"(\d+) .*gl(?:BufferData|BeginEnd)", calls)[-1]))


def requests(command: str, subject: Subject) -> bytes:
    """What a command that serves is asked: to go back through the frame, or to step a pixel."""
    if command == "serve":
        return b"".join(json.dumps({"query": "state", "frame": subject.frame,
                                    "draw": subject.draw * tenths // 10}).encode() + b"\n"
                        for tenths in range(10, 0, -1))
    launch = {"capture": str(subject.path), "frame": subject.frame, "draw": subject.draw,
              "at": subject.at}
    texts = [json.dumps({"seq": number, "type": "request", "command": name, "arguments": launch})
             for number, name in enumerate(["initialize", "launch", "disconnect"], 1)]
    return "".join(f"Content-Length: {len(text)}\r\n\r\n{text}"
                   for text in texts if command == "dap").encode()


def seconds(command: str, subject: Subject) -> float | None:
    """None if the command has nothing to work on in such a capture, as `step` without shaders."""
    folder = subject.path.parent
    shutil.rmtree(folder / "out", ignore_errors=True)
    words = [word.format(**vars(subject)) for word in COMMANDS[command].split()]
    (folder / "input").write_bytes(requests(command, subject))
    with open(folder / "input") as given, open(folder / "errors", "w") as errors:
        process = subprocess.Popen(
            [BIN / "jgfx", command, *([] if command == "dap" else [subject.path]), *words],
            cwd=folder, stdin=given, stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) in (0, 1):
        return float(usage.ru_utime + usage.ru_stime)
    print(f"{command} failed: {(folder / 'errors').read_text().strip()}", file=sys.stderr)
    return None


def measure(size: Size, commands: list[str], rounds: int, settings: list[str]) -> dict[str, float]:
    """Leaves out the commands that fail."""
    with tempfile.TemporaryDirectory() as folder:
        subject = record(Path(folder), size, settings)
        times = {command: [seconds(command, subject) for _ in range(rounds)]
                 for command in commands}
    return {command: min(filter(None, each)) for command, each in times.items() if all(each)}


def judge(grown: str, command: str, usual: dict[str, float],
          large: dict[str, float]) -> tuple[str, bool]:
    """A cell of the table, and whether the command keeps to its job."""
    if command not in usual or command not in large:
        return "failed", False
    before, after = usual[command], large[command]
    text = f"{before:.2f} to {after:.2f} s"
    if grown == "area" and command not in TRIES_MANY_REPLAYS:
        replays = max(after - before, 0) / large["replay"]
        return f"{text}, adds {replays:.1f} replays", replays <= REPLAYS_FOR_AREA
    return f"{text}, {after / before:.1f} times", after <= GROWTH * ALLOWANCE * before


def main() -> int:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--grow", choices=SIZES, action="append")
    parser.add_argument("--commands", default=",".join(COMMANDS))
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("settings", nargs="*")
    options = parser.parse_args()
    commands = list(dict.fromkeys(["replay", *re.findall(r"[\w-]+", options.commands)]))
    listed = re.findall(r"^  (\S+) ", subprocess.check_output([BIN / "jgfx", "--help"], text=True),
                        re.MULTILINE)
    if unknown := {*listed, *commands} - {*COMMANDS} - WITHOUT_CAPTURE:
        parser.error(f"COMMANDS has no row for {', '.join(sorted(unknown))}")
    columns = {}
    for grown in options.grow or SIZES:
        heading, *sizes = SIZES[grown]
        usual, large = (measure(size, commands, options.rounds, options.settings) for size in sizes)
        columns[heading] = {command: judge(grown, command, usual, large) for command in commands}
    print(f"| Command | {' | '.join(columns)} |\n|---{'|---' * len(columns)}|")
    for command in commands:
        cells = [column[command] for column in columns.values()]
        print(f"| `{command}` |",
              " | ".join(text if is_fine else f"**{text}**" for text, is_fine in cells), "|")
    faults = [f"{command} ({heading})" for heading, column in columns.items()
              for command, (_, is_fine) in column.items() if not is_fine]
    print(f"\nFailed, or grew faster than its job: {', '.join(faults) or 'none'}.")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
