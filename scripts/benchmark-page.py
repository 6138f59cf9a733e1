#!/usr/bin/python3
"""Holds Down and Up on each tab of a report's page, in Chromium and in Firefox.

usage: xvfb-run -a scripts/benchmark-page.py [--browser NAME] [REPORT.zip ...]
Without reports it makes two: of three frames of gl_app, and of 4,002 draws in a 1024-pixel window.
It needs a build with the tests. Exits with 1 if the page falls behind.
"""
import argparse
import importlib
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path
from typing import Any, List

import real_programs

BIN = real_programs.BUILD / "bin"
TABS = "summary", "state", "shaders", "timing", "findings"
PRESSES, PER_SECOND = 45, 30
# A new browser is busy with itself for a while.
STARTING_SECONDS = 3
# A page that falls behind goes on stepping after the key is let go.
MOST_MS_AFTER_RELEASE = 150

# Keys come by the clock, as a keyboard's do, and wait in a queue while the page is busy.
HOLD = """(async (key, presses, interval) => {
    const start = performance.now(), pictures = new Set();
    const note = () => pictures.add(shown);
    let longestWait = 0;
    for (let i = 0; i < presses; i++) {
        const due = start + i * interval;
        await new Promise(resolve => setTimeout(resolve, due - performance.now()));
        longestWait = Math.max(longestWait, performance.now() - due);
        document.dispatchEvent(Object.defineProperty(
            new KeyboardEvent("keydown", {key, repeat: i > 0}), "timeStamp", {value: due}));
        note();
    }
    while (document.body.ariaBusy === "true")
        await new Promise(requestAnimationFrame);
    note();
    return [longestWait, performance.now() - start - (presses - 1) * interval, pictures.size - 1];
})"""


def make_report(folder: Path, frames: str, program: str, *arguments: str) -> Path:
    capture, report = folder / f"{program}.jgfx", folder / f"{program}.zip"
    for command in (["jgfx-capture", "--frames", frames, "--exit", "--output", str(capture), "--",
                     str(BIN / program), *arguments],
                    ["jgfx", "report", str(capture), "--output", str(report)]):
        subprocess.run([str(BIN / command[0]), *command[1:]], check=True, stdout=subprocess.DEVNULL)
    return report


def keeps_up(browser: Any, page: Path, title: str) -> bool:
    browser.open(page)
    time.sleep(STARTING_SECONDS)
    is_fast = True
    for tab in TABS:
        browser.evaluate(f"change({{tab: '{tab}'}})")
        browser.evaluate(f"select(draws[Math.max(draws.length - {PRESSES}, 0) >> 1])")
        browser.settle()
        for key in "Down", "Up":
            wait, late, pictures = browser.evaluate(
                f"{HOLD}('Arrow{key}', {PRESSES}, {1000 / PER_SECOND})")
            is_fast &= late <= MOST_MS_AFTER_RELEASE
            print(f"{title:22} {tab:9} {key:5} {wait:9.0f} ms {late:16.0f} ms "
                  f"{pictures:8} of {PRESSES}", flush=True)
    return is_fast


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--browser", choices=["chromium", "firefox"])
    parser.add_argument("reports", nargs="*", type=Path)
    options = parser.parse_args()
    sys.path.append(str(Path(__file__).resolve().parents[1] / "tests/e2e"))
    results: List[bool] = []
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        reports = options.reports or [make_report(folder, "100-102", "gl_app"),
                                      make_report(folder, "0-1", "tiles", "2000", "1024")]
        print(f"{'':38} Longest wait  Done after release  Pictures shown")
        for name in [options.browser] if options.browser else ["chromium", "firefox"]:
            (folder / name).mkdir()
            kind = getattr(importlib.import_module(f"browser_{name}"), name.title())
            with kind(folder / name) as browser:
                for report in reports:
                    with zipfile.ZipFile(report) as archive:
                        page = Path(archive.extract("report.html", folder))
                    results.append(keeps_up(browser, page, f"{name} {report.stem}"))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
