#!/usr/bin/python3
"""Steps each stage of the last draw of piglit's shader tests, and counts the checks that pass.

usage: scripts/piglit-step.py [COUNT [WORD]]   COUNT tests (default: 1000) with WORD in their path.
       (first: scripts/packages piglit)
It takes all the tests for OpenGL ES, and then by turns handwritten and generated ones for the
desktop, in a fixed random order. Those that fail alone or run no shader do not count.
Exits with 1 if fewer than 99% equal the plain draw in every stage.
"""
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any, Dict, Iterator, List, Tuple

from piglit import BUILD, PIGLIT, passes

Json = Dict[str, Any]
USUAL_PIXEL: Json = {"x": 140, "y": 100}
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


class Server:
    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        assert process.stdin and process.stdout
        self.requests, self.replies = process.stdin, process.stdout
        self.replies.readline()

    def ask(self, query: str, **fields: object) -> Tuple[Json, bytes]:
        """The result or an "error", and the payload. Raises ValueError if the server has died."""
        self.requests.write(json.dumps({"query": query, **fields}).encode() + b"\n")
        self.requests.flush()
        reply = json.loads(self.replies.readline())
        return reply.get("result", reply), self.replies.read(reply.get("payload", 0))


def covered_pixel(server: Server, draw: int) -> Json:
    overlay, pixels = server.ask("overlay", draw=draw, kind="overdraw")
    covered = [index for index, alpha in enumerate(pixels[3::4]) if alpha and any(
        pixels[4 * index:4 * index + 3])]
    if not covered:
        return {}
    y, x = divmod(covered[len(covered) * 4 // 7], overlay["width"])
    return {"x": x, "y": y}


def step_stages(server: Server) -> Iterator[Tuple[str, str]]:
    """A verdict and its reason for each stage that runs."""
    for draw in reversed(server.ask("draws")[0]["draws"]):
        if draw["kind"] not in ("draw", "dispatch") or draw.get("error"):
            continue
        stages = ["compute"] if draw["kind"] == "dispatch" else \
            ["vertex", "control", "evaluation", "geometry", "fragment"]
        stages = [stage for stage in stages
                  if "source" in server.ask("shader", draw=draw["draw"], stage=stage)[0]]
        for stage in stages:
            place = USUAL_PIXEL if stage == "fragment" else {}
            log = server.ask("step", draw=draw["draw"], stage=stage, **place)[0]
            if place and "error" in log:
                if not (place := covered_pixel(server, draw["draw"])):
                    continue
                log = server.ask("step", draw=draw["draw"], **place)[0]
            if "error" not in log:
                yield log["check"]["verdict"], f"{stage}: {log['check']['reason']}"
            elif "shader for no" not in log["error"]:
                yield "refused", f"{stage}: {log['error']}"
        if stages:
            return


def check(command: List[str]) -> Tuple[str, str]:
    """The worst verdict and its reason; or no verdict, for a test that does not count."""
    with tempfile.TemporaryDirectory() as folder:
        path = f"{folder}/a.jgfx"
        if not passes([str(BUILD / "bin/jgfx-capture"), "--frame-end", "exit", "--output", path,
                       "--", *command]) or not os.path.exists(path):
            return "", ""
        with subprocess.Popen(["timeout", "300", BUILD / "bin/jgfx", "serve", path],
                              stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
            try:
                return max(step_stages(Server(process)), default=("", ""),
                           key=lambda each: list(OUTCOMES).index(each[0]))
            except ValueError:
                return "crashed", ""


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
