#!/usr/bin/python3
"""Measures listing, searching and scrolling in frames of 1,000 to 100,000 draws.

Run scripts/test first, and then:  xvfb-run -a -s "-screen 0 1400x820x24" THIS_SCRIPT [DRAWS...]
Times are CPU time, so that a busy machine changes them little.
"""
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from built import BIN, open_capture

STEPS = 60
# More than the window needs to draw a step and come to rest.
PAUSE = 0.15


def cpu_ms(*pids: int) -> float:
    return sum(int(path.read_text().split()[0]) for pid in pids
               for path in Path(f"/proc/{pid}/task").glob("*/schedstat")) / 1e6


def peak_mib(pid: int) -> float:
    return int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def workers_of(pid: int) -> list[int]:
    return [int(word) for word in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]


def wait_until_idle(pid: int) -> None:
    before = -100.0
    while (now := cpu_ms(pid, *workers_of(pid))) - before > 5:
        before = now
        time.sleep(2)


def measure_queries(path: Path) -> dict[str, float]:
    requests = {"tree, with the survey (ms)": ("tree", None), "tree again (ms)": ("tree", None),
                "search of all calls (ms)": ("search", "uniform3f 255")}
    figures = {}
    with open_capture(path) as capture:
        assert capture.process_id
        for name, (query, search) in requests.items():
            before = cpu_ms(capture.process_id)
            assert capture.query(query, search=search).payload
            figures[name] = cpu_ms(capture.process_id) - before
    return figures


def xdotool(*words: object) -> None:
    subprocess.run(["xdotool", *map(str, words)], check=True, stdout=subprocess.DEVNULL)


def scroll(pid: int) -> float:
    wait_until_idle(pid)
    before = cpu_ms(pid)
    xdotool("click", "--repeat", STEPS, "--delay", round(PAUSE * 1000), 4)
    return (cpu_ms(pid) - before) / STEPS


def measure_window(path: Path) -> dict[str, float]:
    window = subprocess.Popen([BIN / "jgfx-inspect", path],
                              env={**os.environ, "XDG_CONFIG_HOME": os.devnull})
    try:
        xdotool("search", "--sync", "--onlyvisible", "--name", "jgfx",
                "mousemove", "--window", "%1", 200, 300)
        figures = {"wheel step in the tree (ms)": scroll(window.pid)}
        xdotool("key", "c")
        figures["wheel step in all calls (ms)"] = scroll(window.pid)
        figures["window, peak (MiB)"] = peak_mib(window.pid)
        figures["its workers, sum of peaks (MiB)"] = sum(map(peak_mib, workers_of(window.pid)))
        return figures
    finally:
        window.terminate()
        window.wait()


def main() -> None:
    counts = [int(word) for word in sys.argv[1:]] or [1000, 10000, 100000]
    columns = []
    with tempfile.TemporaryDirectory() as folder:
        for count in counts:
            path = Path(folder) / f"{count}.jgfx"
            subprocess.run([str(BIN / "jgfx-capture"), "--frames", "0", "--exit", "--output",
                            str(path), "--", str(BIN / "colored_draws"), str(count)], check=True)
            columns.append(measure_queries(path) | measure_window(path))
    print(f"{'draws':34}" + "".join(f"{count:9}" for count in counts))
    for name in columns[0]:
        print(f"{name:34}" + "".join(f"{column[name]:9.0f}" for column in columns))


if __name__ == "__main__":
    main()
