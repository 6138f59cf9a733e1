#!/usr/bin/python3
"""Runs `jgfx findings --shaders` on correct programs, and lists what it says about their shaders.

usage: scripts/false_alarms.py FILE...     Captures (see real_programs.py) or shader tests.
       scripts/false_alarms.py             piglit's compute tests; of the generated ones, a sample.
"""
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Iterator, List

from piglit import BUILD, PIGLIT, passes

CODES = {"missing_barrier", "partial_dispatch", "shared_race", "unwritten_shared", "out_of_bounds",
         "nan_origin"}
GENERATED_STEP = 40


def compute_tests() -> Iterator[str]:
    for folder, step in ("tests", 1), ("generated_tests", GENERATED_STEP):
        yield from [str(path) for path in sorted((PIGLIT / folder).rglob("*.shader_test"))
                    if re.search(rb"^compute ", path.read_bytes(), re.MULTILINE)][::step]


def judge(path: str, name: str) -> str:
    done = subprocess.run([BUILD / "bin/jgfx", "findings", path, "--shaders", "--json"],
                          capture_output=True)
    if done.returncode:
        print(f"{name}: status {done.returncode}", flush=True)
        return "fail"
    answer = json.loads(done.stdout)
    alarms = [each for each in answer["findings"]
              if each["code"] in CODES and each["severity"] != "performance"]
    for each in alarms + answer["shaders"]["gaps"]:
        print(f"{name}: {each.get('code', 'gap')}: {each['message']!r}", flush=True)
    return "raise an alarm" if alarms else "are quiet, but not fully checked" \
        if answer["shaders"]["gaps"] or not answer["shaders"]["checked"] else "are quiet"


def judge_test(test: str) -> str:
    is_es = re.search(rb"^GL(SL)? ES", Path(test).read_bytes(), re.MULTILINE)
    command = [str(PIGLIT / "bin" / ("shader_runner_gles3" if is_es else "shader_runner")), test]
    if not passes(command):
        return "do not pass alone"
    with tempfile.TemporaryDirectory() as folder:
        path = f"{folder}/a.jgfx"
        if not passes([str(BUILD / "bin/jgfx-capture"), "--frame-end", "exit", "--output", path,
                       "--", *command]) or not Path(path).exists():
            return "do not pass under capture"
        return judge(path, test.replace(f"{PIGLIT}/", ""))


def main(paths: List[str]) -> int:
    counts = Counter(judge_test(path) if path.endswith(".shader_test") else judge(path, path)
                     for path in paths or compute_tests())
    for outcome, count in counts.most_common():
        print(f"{count:6} {outcome}")
    return int(counts["fail"] + counts["raise an alarm"] > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
