#!/usr/bin/python3
"""Steps each stage of the last draw of piglit's shader tests, and counts the checks that pass.

usage: scripts/piglit-step.py [COUNT [WORD]]   COUNT tests (default: 1000) with WORD in their path.
       (first: scripts/packages piglit)
It takes all the tests for OpenGL ES, and then by turns handwritten and generated ones for the
desktop, in a fixed random order. Those that fail alone or run no shader do not count.
Exits with 1 if fewer than 99% equal the plain draw in every stage.
"""
import os
import random
import re
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Dict, Iterator, List, Tuple

from built import covered_pixel, jgfx, open_capture, shader_source
from piglit import BUILD, PIGLIT, passes

USUAL_PIXEL = {"x": 140, "y": 100}
EQUAL = "equal the plain draw"
# From the best to the worst.
OUTCOMES = {"passed": EQUAL, "unchecked": "say that they are unchecked",
            "failed": "say that they differ", "refused": "are refused", "crashed": "crash"}


def choose_tests(word: str) -> Iterator[List[str]]:
    groups: Dict[str, List[List[str]]] = {"es": [], "tests": [], "generated_tests": []}
    for path in sorted(PIGLIT.rglob("*.shader_test")):
        text = path.read_bytes() if word in str(path) else b""
        needs = re.search(rb" ES >= (\d)", text)
        runner = f"shader_runner_gles{3 if needs[1] == b'3' else 2}" if needs else "shader_runner"
        if b"\ndraw " in text or b"\ncompute " in text:
            groups["es" if needs else path.relative_to(PIGLIT).parts[0]].append(
                [str(PIGLIT / "bin" / runner), str(path)])
    for group in groups.values():
        random.Random(1).shuffle(group)
    return filter(None, chain(groups["es"], *zip_longest(groups["tests"],
                                                         groups["generated_tests"])))


def step(draw: jgfx.Draw, stage: str) -> jgfx.Reply | None:
    """None for a fragment shader that runs nowhere."""
    if stage != "fragment":
        return draw.query("step", stage=stage)
    try:
        return draw.query("step", **USUAL_PIXEL)
    except jgfx.QueryError:
        pixel = covered_pixel(draw, 4 / 7)
        return draw.query("step", **pixel) if pixel else None


def step_stages(capture: jgfx.Capture) -> Iterator[Tuple[str, str]]:
    """A verdict and its reason for each stage that runs."""
    for draw in reversed([draw for frame in capture.frames for draw in frame.draws]):
        if draw.kind not in ("draw", "dispatch") or draw.fields.get("error", None):
            continue
        stages = ["compute"] if draw.kind == "dispatch" else \
            ["vertex", "control", "evaluation", "geometry", "fragment"]
        stages = [stage for stage in stages if shader_source(draw, stage)]
        for stage in stages:
            try:
                if log := step(draw, stage):
                    yield log.check.verdict, f"{stage}: {log.check.reason}"
            except jgfx.QueryError as error:
                if "shader for no" not in str(error):
                    yield "refused", f"{stage}: {error}"
        if stages:
            return


def check(command: List[str]) -> Tuple[str, str]:
    """The worst verdict and its reason; or no verdict, for a test that does not count."""
    with tempfile.TemporaryDirectory() as folder:
        path = f"{folder}/a.jgfx"
        if not passes([str(BUILD / "bin/jgfx-capture"), "--frame-end", "exit", "--output", path,
                       "--", *command]) or not os.path.exists(path):
            return "", ""
        try:
            with open_capture(path, timeout=300) as capture:
                return max(step_stages(capture), default=("", ""),
                           key=lambda each: list(OUTCOMES).index(each[0]))
        except jgfx.Error as error:
            return "crashed", str(error)


def main(count: str = "1000", word: str = "") -> int:
    counts: Counter[str] = Counter()
    tests = choose_tests(word)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        while batch := list(islice(tests, min(100, int(count) - sum(counts.values())))):
            for command, (verdict, reason) in zip(batch, pool.map(check, batch)):
                counts.update([OUTCOMES[verdict]] if verdict else [])
                if verdict and verdict != "passed":
                    name = Path(command[1]).relative_to(PIGLIT)
                    print(f"{name}: {verdict}: {reason}", flush=True)
            print(f"{sum(counts.values())} so far", file=sys.stderr)
    for outcome, number in counts.most_common():
        print(f"{number:6} {outcome}")
    return int(counts[EQUAL] < 0.99 * sum(counts.values()) or OUTCOMES["crashed"] in counts)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:3]))
