"""The tables of benchmark-cost.py: what each tool costs each workload, against jgfx's targets."""
import argparse
import statistics
import sys
from typing import Callable, Dict, List, NamedTuple, Sequence, Tuple

from workload_runs import CAPTURED_FRAMES, KEPT_FRAMES, Figures, Outcome, measure


class Workload(NamedTuple):
    title: str
    hitch: int = 0  # the target, in bare frames; without one, only --last is measured
    file: float = 0  # the target, in MiB
    flies: bool = False
    first: int = 100  # slow ones run for fewer frames


WORKLOADS = {
    "ring": Workload("2,000 sprites through a 32 MiB persistent map", 10, 3),
    "damage": Workload("100 small rectangles of a 4K picture", 40, 1.5),
    "passes": Workload("six cleared 1080p targets", 1, 1.5, first=16),
    "churn": Workload("a new 1 MiB buffer in each frame", 5, 0.1),
    "calls": Workload("100,000 cheap calls", 12, 0.3, flies=True),
    "draws": Workload("5,000 small draws", 1, 0.4, first=40),
    "stream": Workload("a 1080p RGBA camera", 20, 22, flies=True),
    "resident": Workload("640 MiB loaded and 8 used", 25, 9),
    "nv12": Workload("a 1080p camera in two planes", flies=True),
    "pixel_buffers": Workload("a 1080p camera through mapped buffers", flies=True),
    "stream_4k": Workload("a 4K RGBA camera", flies=True, first=55),
    "full_window": Workload("a 1080p camera in a 1080p window", flies=True, first=70)}
TABLES = ["capture", "flight"]
TOOLS = {"jgfx": "jgfx", "apitrace": "apitrace", "renderdoc": "RenderDoc"}
MAX_IDLE, MAX_MEMORY_MIB, MAX_SHARE_OF_APITRACE = 1.03, 32, 0.2
OWN_SECONDS = 120
Results = Dict[str, Outcome]
# A row's cells, and the targets that it misses.
Row = Tuple[List[str], List[str]]


def add_options(parser: argparse.ArgumentParser) -> None:
    def names_among(known: Sequence[str]) -> Callable[[str], List[str]]:
        def names(text: str) -> List[str]:
            words = text.lower().replace(",", " ").split()
            if not words or set(words) - set(known):
                raise argparse.ArgumentTypeError(f"choose among {','.join(known)}")
            return words
        return names

    def count(text: str) -> int:
        if int(text) < 1:
            raise argparse.ArgumentTypeError("give 1 or more")
        return int(text)

    for flag, known in ("--workloads", list(WORKLOADS)), ("--tools", list(TOOLS)):
        parser.add_argument(flag, type=names_among(known), default=known, metavar="LIST",
                            help=f"default: {','.join(known)}")
    parser.add_argument("--rounds", type=count, default=3,
                        help="how many interleaved runs each figure is the median of (default: 3)")
    parser.add_argument("--peer-seconds", type=count, default=12, metavar="SECONDS",
                        help="stop a peer's run after this long (default: 12)")


def run_rounds(name: str, tools: List[str], options: argparse.Namespace) -> Results:
    rounds: Dict[str, List[Figures]] = {tool: [] for tool in ["bare", *tools]}
    results: Results = {}
    for tool in [*rounds] * options.rounds:
        if tool in results:
            continue
        seconds = options.peer_seconds if tool in ("apitrace", "renderdoc") else OWN_SECONDS
        outcome = measure(tool, name, WORKLOADS[name].first, seconds)
        if isinstance(outcome, str):
            results[tool] = outcome
        else:
            rounds[tool].append(outcome)
    return {tool: results.get(tool) or {key: statistics.median(run[key] for run in runs)
                                        for key in runs[0]} for tool, runs in rounds.items()}


def number(value: float) -> str:
    return f"{value:,.{0 if abs(value) >= 10 else 1 if abs(value) >= 1 else 2}f}"


def verdict(missed: List[str]) -> str:
    return "missed: " + ", ".join(missed) if missed else "met"


def capture_row(workload: Workload, tool: str, run: Figures, bare: Figures) -> Row:
    idle, gained = run["median"] / bare["median"], run["memory"] - bare["memory"]
    hitch = max(0, run["around"] - (CAPTURED_FRAMES + 2) * bare["median"])
    frames = hitch / bare["median"]
    cells = [f"{idle:.2f} times bare", f"{number(hitch)} ms, or {number(frames)} bare frames",
             f"{gained:,.0f} MiB", f"{number(run['file'])} MiB"]
    if tool != "jgfx":
        return [*cells, "not counted", ""], []
    missed = [target for target, is_met in [
        (f"idle within {MAX_IDLE - 1:.0%}", idle <= MAX_IDLE),
        (f"a hitch of {workload.hitch} bare frame{'s' * (workload.hitch > 1)}",
         frames <= workload.hitch),
        (f"{MAX_MEMORY_MIB} MiB of memory", gained <= MAX_MEMORY_MIB),
        (f"a file of {workload.file} MiB", run["file"] <= workload.file)] if not is_met]
    return [*cells, f"{run['stalls']:.0f} in {CAPTURED_FRAMES} frames", verdict(missed)], missed


def flight_row(run: Figures, bare: Figures, peer: Outcome) -> Row:
    def added(figures: Figures) -> str:
        return (f"{number(figures['mean'] - bare['mean'])} ms on average, "
                f"{number(figures['median'] - bare['median'])} ms at the median")

    gained = run["memory"] - bare["memory"]
    missed = [f"{KEPT_FRAMES} frames"] * (run["frames"] < KEPT_FRAMES)
    missed += [f"{MAX_MEMORY_MIB} MiB of memory"] * (gained > MAX_MEMORY_MIB)
    if not isinstance(peer, str):
        missed += [f"a fifth of apitrace's {kind}" for kind in ("mean", "median")
                   if run[kind] - bare[kind] > MAX_SHARE_OF_APITRACE * (peer[kind] - bare[kind])]
    return [added(run), peer if isinstance(peer, str) else added(peer),
            f"{gained:,.0f} MiB in the program, {run['parent_memory']:,.0f} MiB in `jgfx-capture`",
            f"{run['frames']:.0f} frames",
            f"{number(run['stalls'] / run['segments'])} a segment, "
            f"{number(run['stalls'] / run['frames'])} a frame",
            verdict(missed) + ", but not held against apitrace" * isinstance(peer, str)], missed


def print_table(title: str, headings: List[str], rows: List[List[str]]) -> None:
    if not rows:
        return
    print(f"{title}\n")
    for cells in [headings, ["---"] * len(headings), *rows]:
        print("|", " | ".join(cells + [""] * (len(headings) - len(cells))), "|")
    print()


def print_tables(options: argparse.Namespace) -> bool:
    """Returns whether jgfx met every target."""
    captures, flights, missed = [], [], []
    for name in options.workloads:
        workload = WORKLOADS[name]
        tools = list(options.tools) if "capture" in options.only and workload.hitch else []
        flies = "flight" in options.only and workload.flies and "jgfx" in options.tools
        more = ["last", *["apitrace"] * ("apitrace" in options.tools)] if flies else []
        if not tools + more:
            continue
        print(f"Running {name}.", file=sys.stderr)
        results = run_rounds(name, tools + more, options)
        bare = results["bare"]
        if isinstance(bare, str):
            sys.exit(f"{name} does not run by itself. It needs an X display, as from xvfb-run -a.")
        label = f"`{name}`: {workload.title}, at {number(bare['median'])} ms a frame"
        for tool in tools + more[:1]:
            run = results[tool]
            if isinstance(run, str):
                cells, misses = [run], [run] * (tool in ("jgfx", "last"))
            elif tool == "last":
                cells, misses = flight_row(run, bare, results.get("apitrace", "not run"))
            else:
                cells, misses = capture_row(workload, tool, run, bare)
            missed += misses
            if tool == "last":
                flights.append([label, *cells])
            else:
                captures.append([label if tool == tools[0] else "", TOOLS[tool], *cells])
    print_table(f"Capturing {CAPTURED_FRAMES} frames:",
                ["Workload", "Tool", "A frame before them", "Time that the capture adds",
                 "Memory that the program gains", "File", "Stalls", "Targets"], captures)
    print_table(f"The flight recorder, with `--last {KEPT_FRAMES}`:",
                ["Workload", "jgfx adds to a frame", "apitrace adds to a frame", "Memory", "Kept",
                 "Stalls", "Targets"], flights)
    return not missed
