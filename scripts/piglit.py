#!/usr/bin/python3
"""Captures piglit's ES 2 and ES 3 tests, and compares each glReadPixels result at replay.

usage: scripts/piglit.py [WORD]     Only tests with WORD in their command.
       (first: scripts/packages piglit)
"""
import gzip
import json
import os
import re
import subprocess
import sys
import tempfile
from ast import literal_eval
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Iterator, List, Tuple
from xml.etree import ElementTree

BUILD = Path(os.environ.get("JGFX_BUILD", Path(__file__).resolve().parents[1] / "build")).resolve()
PIGLIT = Path(f"/usr/lib/{os.uname().machine}-linux-gnu/piglit")
VARIABLES = {**os.environ, "PIGLIT_PLATFORM": "surfaceless_egl", "PIGLIT_SOURCE_DIR": str(PIGLIT)}
ES_PROGRAM = re.compile(r"gles-?[23]")


def program_tests() -> Iterator[List[str]]:
    with gzip.open(PIGLIT / "tests/opengl.xml.gz") as profile:
        for option in ElementTree.parse(profile).iterfind("Test/option[@name='command']"):
            command = [str(word) for word in literal_eval(option.get("value", ""))]
            if ES_PROGRAM.search(command[0]):
                yield [str(PIGLIT / "bin" / command[0]), *command[1:]]


def shader_tests() -> Iterator[List[str]]:
    for path in sorted(PIGLIT.rglob("*.shader_test")):
        needs = re.search(rb"^GL(?:SL)? ES >= (\d)", path.read_bytes(), re.MULTILINE)
        if needs:
            runner = "shader_runner_gles3" if needs[1] == b"3" else "shader_runner_gles2"
            yield [str(PIGLIT / "bin" / runner), str(path)]


def passes(command: List[str]) -> bool:
    done = subprocess.run(["timeout", "120", *command, "-auto", "-fbo"], env=VARIABLES,
                          capture_output=True)
    return b'PIGLIT: {"result": "pass" }' in done.stdout


def check(command: List[str]) -> Tuple[str, str]:
    """The outcome, and for a failure its notices."""
    if not passes(command):
        return "do not pass alone", ""
    with tempfile.TemporaryDirectory() as folder:
        path = f"{folder}/a.jgfx"
        if not passes([str(BUILD / "bin/jgfx-capture"), "--frame-end", "exit", "--output", path,
                       "--", *command]):
            return "fail under capture", "?"
        if not os.path.exists(path):
            return "make no GL call", ""
        done = subprocess.run([BUILD / "bin/jgfx", "replay", path, "--json"], capture_output=True)
    if done.returncode:
        return "do not replay", f"status {done.returncode}"
    answer = json.loads(done.stdout)
    frame = answer["frames"][0]
    causes = [notice["message"] for notice in answer["notices"] if notice["code"] != "read_differs"]
    # The last picture is not compared, since many tests leave theirs undefined.
    if frame["differing_reads"]:
        return ("differ, with a notice", repr(causes)) if causes else ("differ, with no cause", "?")
    return "replay the same" if frame["reads"] else "replay, but read no pixels", ""


def main(word: str = "") -> int:
    commands = [c for c in [*program_tests(), *shader_tests()] if word in " ".join(c)]
    counts: Counter[str] = Counter()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for command, (outcome, detail) in zip(commands, pool.map(check, commands)):
            counts[outcome] += 1
            if detail:
                print(f"{' '.join(command).replace(f'{PIGLIT}/', '')}: {outcome}: {detail}",
                      flush=True)
    for outcome, count in counts.most_common():
        print(f"{count:6} {outcome}")
    return int(any(counts[outcome] for outcome in
                   ("fail under capture", "do not replay", "differ, with no cause")))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:2]))
