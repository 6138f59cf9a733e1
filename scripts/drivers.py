#!/usr/bin/python3
"""Captures programs on each software driver and replays them on the others.

A replay passes if it is as close to the program's own run on the replaying driver as the program's
runs on the two drivers are to each other. docs/exactness.md has the results. A program counts if
it runs by itself on both. A driver is skipped only if a plain GL program cannot get it.

For ANGLE, set JGFX_ANGLE to a folder that holds libEGL.so.1, libGLESv2.so.2, libvk_swiftshader.so,
libvulkan.so.1 and vk_swiftshader_icd.json from Debian's chromium-common 150. The libraries of
version 156 are stubs.
"""
import argparse
import glob
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Dict, List, Optional, Sequence, Tuple

from PIL import Image, ImageChops

ROOT = Path(__file__).resolve().parents[1]
BIN = Path(os.environ.get("JGFX_BUILD", ROOT / "build")).resolve() / "bin"
FRAMES = (5, 6, 7)
TOLERANCE = 2
Variables = Dict[str, str]
# What GL_RENDERER says, and the variables that choose the driver.
RECIPES: Dict[str, Tuple[str, Variables]] = {
    "llvmpipe": ("^llvmpipe", {"GALLIUM_DRIVER": "llvmpipe", "LIBGL_ALWAYS_SOFTWARE": "1"}),
    "softpipe": ("^softpipe", {"GALLIUM_DRIVER": "softpipe", "LIBGL_ALWAYS_SOFTWARE": "1",
                               "MESA_GLES_VERSION_OVERRIDE": "3.2"}),
    "zink": ("^zink", {"GALLIUM_DRIVER": "zink", "LIBGL_ALWAYS_SOFTWARE": "1",
                       "VK_ICD_FILENAMES": ":".join(glob.glob("/usr/share/vulkan/icd.d/lvp_*"))}),
    "angle": ("^ANGLE", {"LD_LIBRARY_PATH": os.environ.get("JGFX_ANGLE", ""),
                         "ANGLE_DEFAULT_PLATFORM": "swiftshader",
                         "ANGLE_FEATURE_OVERRIDES_ENABLED": "exposeES32ForTesting"}),
}


@dataclass
class Program:
    name: str
    command: List[str]


class JgfxFailed(Exception):
    """jgfx fails on a driver that works."""


def attempt(driver: str, *command: object, **variables: str) -> "subprocess.CompletedProcess[str]":
    inherited = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY")}
    settings = {"CASE_PBUFFER": "1", "CASE_FRAMES": "8", "SCENARIO_FRAMES": "8"}
    words = [str(word) for word in command]
    try:
        return subprocess.run(words, timeout=120, capture_output=True, text=True, errors="replace",
                              env={**inherited, **settings, **RECIPES[driver][1], **variables})
    except subprocess.TimeoutExpired as error:
        return subprocess.CompletedProcess(words, 124, "", str(error))


def run(driver: str, *command: object, **variables: str) -> Optional[str]:
    """The command's output, or None if it fails."""
    done = attempt(driver, *command, **variables)
    return None if done.returncode else done.stdout


def is_available(driver: str) -> bool:
    """A program that has nothing of jgfx in it decides, so that no fault of jgfx is a skip."""
    if not re.search(RECIPES[driver][0], run(driver, BIN / "renderer_name") or ""):
        return False
    done = attempt(driver, BIN / "jgfx", "replay", ROOT / "captures/v1-map-coherent.jgfx", "--json")
    if done.returncode:
        raise JgfxFailed(f"{driver} works, but jgfx replay ends with status {done.returncode} on "
                         f"it. {done.stderr.strip()}")
    renderer = json.loads(done.stdout)["renderer"]
    if not re.search(RECIPES[driver][0], renderer):
        raise JgfxFailed(f"{driver} works, but jgfx replays on {renderer} in its place.")
    return True


def distance(first: Sequence[Path], second: Sequence[Path]) -> Tuple[int, int]:
    """How many pixels differ at all, and how many by more than the tolerance."""
    counts = [0] * 256
    for one, other in zip(first, second):
        with Image.open(one) as a, Image.open(other) as b:
            if a.size != b.size:
                return sys.maxsize, sys.maxsize
            red, green, blue = ImageChops.difference(a.convert("RGB"), b.convert("RGB")).split()
        largest = ImageChops.lighter(red, ImageChops.lighter(green, blue))
        counts = [sum(pair) for pair in zip(counts, largest.histogram())]
    return sum(counts[1:]), sum(counts[TOLERANCE + 1:])


def run_alone(program: Program, driver: str, folder: Path) -> Optional[List[Path]]:
    folder.mkdir(parents=True, exist_ok=True)
    output = run(driver, *program.command, SCENARIO_DUMP=str(folder), CASE_DUMP=str(folder))
    return None if output is None else [folder / f"{frame}.ppm" for frame in FRAMES]


def judge(capture: Path, host: str, on_device: List[Path], on_host: List[Path]) -> Tuple[str, str]:
    """A verdict (identical, close, explained or wrong), and what lies behind it."""
    folder = capture.parent / f"on-{host}"
    output = run(host, BIN / "jgfx", "replay", capture, "--png", folder, "--json")
    pictures = [folder / f"frame-{frame}.png" for frame in FRAMES]
    if output is None or not all(picture.exists() for picture in pictures):
        return "wrong", "the replay fails"
    notices = [notice["message"] for notice in json.loads(output)["notices"]
               if notice["code"] != "read_differs"]
    found, allowed = distance(pictures, on_host), distance(on_device, on_host)
    if not found[0]:
        return "identical", ""
    if allowed[0] and found[1] <= allowed[1]:
        return "close", ""
    detail = f"{found[0]} pixels differ, {allowed[0]} between the programs"
    return "explained" if notices else "wrong", "; ".join([detail, *notices[:3]])


def compare(program: Program, devices: Sequence[str], hosts: Sequence[str],
            folder: Path) -> Dict[Tuple[str, str], Tuple[str, str]]:
    """A verdict for each device and host on both of which the program runs by itself."""
    alone = {driver: run_alone(program, driver, folder / driver) for driver in {*devices, *hosts}}
    verdicts = {}
    for device in devices:
        on_device, capture = alone[device], folder / device / "a.jgfx"
        if not on_device:
            continue
        was_captured = run(device, BIN / "jgfx-capture", "--frames", f"{FRAMES[0]}-{FRAMES[-1]}",
                           "--portable", "--output", capture, "--", *program.command) is not None
        for host in hosts:
            on_host = alone[host]
            if on_host:
                verdicts[device, host] = judge(capture, host, on_device, on_host) \
                    if was_captured else ("wrong", "the capture fails")
    return verdicts


def scenario(name: str) -> Program:
    return Program(name, [str(BIN / "scenario"), name])


def build_case(source: Path, folder: Path) -> Program:
    built = str(folder / f"{source.stem}.bin")
    subprocess.run(["cc", "-I", str(source.parents[1]), str(source), "-o", built, "-lEGL",
                    "-lGLESv2", "-lX11", "-lm", "-lpthread", "-ldl"], check=True)
    return Program(source.stem, [built])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="?", type=Path, help="a folder of acceptance cases to add")
    parser.add_argument("--devices", nargs="+", choices=RECIPES, default=list(RECIPES))
    parser.add_argument("--hosts", nargs="+", choices=RECIPES, default=list(RECIPES))
    parser.add_argument("--only", default="", metavar="PATTERN", help="programs to run")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep captures and pictures")
    options = parser.parse_args()
    missing = [name for name in RECIPES
               if name in options.devices + options.hosts and not is_available(name)]
    for name in missing:
        print(f"{name} is not available here, so it is skipped. See scripts/drivers.py.")
    devices = [name for name in options.devices if name not in missing]
    hosts = [name for name in options.hosts if name not in missing]
    totals: Dict[Tuple[str, str], Counter[str]] = {}
    with tempfile.TemporaryDirectory() as temporary:
        names = subprocess.check_output([BIN / "scenario", "--list"], text=True).split()
        sources = sorted(options.cases.resolve().glob("*.c")) if options.cases else []
        programs = [build_case(source, Path(temporary)) for source in sources
                    if re.search(options.only, source.stem)]
        programs += [scenario(name) for name in names if re.search(options.only, name)]
        for program in programs:
            folder = (options.keep or Path(temporary)) / Path(program.command[-1]).stem
            for pair, (verdict, detail) in compare(program, devices, hosts, folder).items():
                totals.setdefault(pair, Counter())[verdict] += 1
                if detail:
                    print(f"{program.name}, {pair[0]} to {pair[1]}: {verdict}: {detail}",
                          flush=True)
    print("| Captured on | Replayed on | Programs | Identical | Close | Explained | Wrong |")
    print("|---" * 7 + "|")
    for (device, host), counts in totals.items():
        cells = [counts[verdict] for verdict in ("identical", "close", "explained", "wrong")]
        print("|", " | ".join(map(str, [device, host, sum(cells), *cells])), "|")
    return int(not totals or any(counts["wrong"] for counts in totals.values()))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except JgfxFailed as failure:
        sys.exit(str(failure))
