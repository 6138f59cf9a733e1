"""Runs RenderDoc for the benchmarks, in a process of its own because its module can crash.

  capture FIRST COUNT COMMAND...   saves those frames in this folder, and lets the program finish
  capture-and-end FIRST COUNT COMMAND...   the same, but ends the program once they are saved
  step FILE                        prints as JSON how long opening and selecting draws take
"""
import importlib
import json
import os
import random
import shlex
import signal
import statistics
import sys
import time
from pathlib import Path
from typing import Any, Callable, Dict, List

COMMAND = [sys.executable, str(Path(__file__).resolve())]
STEPS = 30


def time_steps(draws: List[Any], show: Callable[[Any], object]) -> Dict[str, float]:
    """The median milliseconds to show a draw, for each way to move. Both tools are timed by it."""
    def milliseconds(draw: Any) -> float:
        start = time.perf_counter()
        show(draw)
        return (time.perf_counter() - start) * 1e3

    neighbours = draws[len(draws) // 2:len(draws) // 2 + STEPS]
    return {name: statistics.median(map(milliseconds, order)) for name, order in [
        ("forward", neighbours), ("back", neighbours[::-1]),
        ("random", random.Random(1).choices(draws, k=STEPS))]}


def capture(renderdoc: Any, first: int, count: int, command: List[str], ends: bool) -> None:
    launched = renderdoc.ExecuteAndInject(
        command[0], os.getcwd(), shlex.join(command[1:]), [], os.path.abspath("peer"),
        renderdoc.GetDefaultCaptureOptions(), False)
    control = renderdoc.CreateTargetControl("", launched.ident, "jgfx benchmark", True)
    Path("pid").write_text(str(control.GetPID()))
    control.QueueCapture(first, count)
    # The request has no reply, and a fast program would pass its frames before it arrived.
    time.sleep(0.4)
    Path("go").touch()
    while control.Connected() and (count or not ends):
        if control.ReceiveMessage(None).type == renderdoc.TargetControlMessageType.NewCapture:
            count -= 1
        time.sleep(0.03)
    if ends and count:
        sys.exit(f"{command[0]} ended before RenderDoc had its frames.")
    if ends:
        os.kill(control.GetPID(), signal.SIGKILL)


def step(renderdoc: Any, path: str) -> None:
    start = time.perf_counter()
    renderdoc.InitialiseReplay(renderdoc.GlobalEnvironment(), [])
    opened = renderdoc.OpenCaptureFile()
    opened.OpenFile(path, "", None)
    outcome, replay = opened.OpenCapture(renderdoc.ReplayOptions(), None)
    opening = (time.perf_counter() - start) * 1e3
    if not outcome.OK():
        sys.exit(f"RenderDoc cannot open {path}: {outcome.Message()}")

    def show(draw: Any) -> None:
        replay.SetFrameEvent(draw.eventId, True)
        replay.GetTextureData(draw.outputs[0], renderdoc.Subresource())

    draws = [action for action in replay.GetRootActions()
             if action.flags & renderdoc.ActionFlags.Drawcall]
    print(json.dumps({"open": opening, **time_steps(draws, show)}), flush=True)


def main(job: str, *words: str) -> None:
    renderdoc = importlib.import_module("renderdoc")
    if job == "step":
        step(renderdoc, words[0])
    else:
        capture(renderdoc, int(words[0]), int(words[1]), list(words[2:]), job == "capture-and-end")
    # Python's own exit would tear RenderDoc down, which is slow and not always safe.
    os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
