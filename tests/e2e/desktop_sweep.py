#!/usr/bin/python3
"""Captures, replays and seeks through random desktop programs, and counts what comes of them.

    desktop_sweep.py compatibility 1-1000 --log FILE    goes on where FILE ends
    desktop_sweep.py compatibility 19,86 --reduce       finds the few operations that show a fault

It exits with 1 if a difference is unexplained.
"""
import argparse
import collections
import itertools
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from tools import Server, capture, run

FRAMES = 5
# The outcomes, from best to worst.
EXACT = "exact"
EXACT_WITH_NOTICE = "exact, with a notice"
DRIVER_CRASHES = "crashes the driver without jgfx"
DRIVER_VARIES = "varies from run to run without jgfx"
DIFFERS_WITH_NOTICE = "differs, with a notice"
DRIVER_DEPARTS = "differs, and draws otherwise without jgfx after calls that should change nothing"
UNEXPLAINED = "unexplained"
# The words of a notice, and the operation that it is about.
NOTICED = {"glBitmap": "draw_bitmaps", "glDrawPixels": "draw_pixels", "glCopyPixels": "copy_pixels",
           "pixel transfer": "set_pixel_transfer"}
# See tests/random/desktop/nudges.c.
NUDGES = "+textures", "+planes", "+queries", "+sizes", "+arrays"


def frames_of(seed):
    first = random.Random(seed).choice([0, 1, 1, 2, 2, 2, 3, 3, 3, 4])
    return f"{first}-{min(first + 2, FRAMES - 1)}"


def look_at(server, draw):
    place = {"frame": draw["frame"], "draw": draw["draw"]}
    state = server.ask("state", changes=False, **place)[0]["result"]
    del state["notices"]
    return {"state": state, "image": server.ask("image", **place)[1].hex()}


def seek_and_replay(path, seed, seeks=True):
    """What some draws show on the way forwards and on the way back, and the checked replay."""
    with Server(path) as server:
        draws = server.ask("draws")[0]["result"]["draws"] if seeks else []
        chosen = sorted(random.Random(seed).sample(draws[:-1], min(2, len(draws[:-1]))),
                        key=lambda draw: draw["call"]) + draws[-1:]
        forwards = [look_at(server, draw) for draw in chosen]
        backwards = [look_at(server, draw) for draw in chosen[-2::-1] + chosen[-1:]]
        server.ask("edits")  # which starts afresh
        return forwards, backwards[-2::-1] + backwards[-1:], server.ask("check")[0]["result"]


def first_difference(one, other, place=""):
    if isinstance(one, list) and isinstance(other, list) and one and isinstance(one[0], dict):
        one, other = ({f"{index}:{item.get('name', '')}": item for index, item in enumerate(items)}
                      for items in (one, other))
    if not isinstance(one, dict) or not isinstance(other, dict):
        return f"{place}: {one!s:.60} became {other!s:.60}"
    key = next(key for key in {**one, **other} if one.get(key) != other.get(key))
    return first_difference(one.get(key), other.get(key), f"{place}/{key}")


def examine(command, seed, log, seeks=True):
    """The differences by kind, and the notices. With no `log`, the program's own is not checked."""
    differences = {}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "a.jgfx"
        try:
            if capture(path, frames_of(seed), *command).stdout != log and log:
                differences["program"] = "its output is another under capture"
            forwards, backwards, checked = seek_and_replay(path, seed, seeks)
        except (AssertionError, KeyError, OSError, ValueError, subprocess.TimeoutExpired) as error:
            return {**differences, "failure": repr(error)[-200:]}, []
    notices = [notice for notice in checked["notices"] if notice["code"] != "read_differs"]
    frames = [frame["frame"] for frame in checked["frames"] if frame["verdict"] != "matches"]
    if frames or notices != checked["notices"]:
        differences["replay"] = f"frames {frames}" if frames else "a read"
    if backwards != forwards:
        differences["seek"] = first_difference(forwards, backwards)
    return differences, [notice["message"] for notice in notices]


def is_exact(command, seed):
    alone = run(*command, status=None)
    return alone.returncode == 0 and not examine(command, seed, alone.stdout)[0]


def named_by(notices):
    return [operation for words, operation in NOTICED.items() if words in " ".join(notices)]


def explain(command, seed, log, notices):
    """The outcome of a program that differs. A cause counts only if all is exact without it."""
    named = named_by(notices)
    if named and is_exact((*command, *named), seed):
        return DIFFERS_WITH_NOTICE
    shown = [nudge for nudge in NUDGES if run(*command, nudge, status=None).stdout != log]
    for count in range(1, len(shown) + 1):
        for nudges in itertools.combinations(shown, count):
            if is_exact((*command, *named, *nudges), seed):
                return f"{DRIVER_DEPARTS} ({' '.join(nudges)})"
    # What the driver reads from memory that it has not written changes with that memory.
    if any(run(*command, status=None, MALLOC_PERTURB_=byte).stdout != log for byte in (77, 200)):
        return DRIVER_VARIES
    return UNEXPLAINED


def judge(profile, seed):
    command = "random_desktop", profile, seed
    alone = run(*command, status=None)
    if alone.returncode < 0:
        return {"outcome": DRIVER_CRASHES, "last": alone.stdout.splitlines()[-1]}
    assert alone.returncode == 0, alone.stderr
    differences, notices = examine(command, seed, alone.stdout)
    outcome = explain(command, seed, alone.stdout, notices) if differences else \
        EXACT_WITH_NOTICE if notices else EXACT
    return {"outcome": outcome, "differences": differences, "notices": notices}


def reduce(profile, seed, notices):
    """The operations to leave out, with which a difference still shows. Those that have a notice
    go first."""
    left_out = named_by(notices)

    def log_without(numbers):
        return run("random_desktop", profile, seed, *numbers, status=None).stdout

    def operations():
        return re.findall(r"^([\d.]+) (\w+)", log_without(left_out), re.M)

    def shows_without(numbers):
        log = kind in ("program", "failure") and log_without(numbers)
        command = "random_desktop", profile, seed, *numbers
        if log and "final error" not in log:  # it has come to crash the driver alone
            return False
        return kind in examine(command, seed, log, seeks=kind in ("seek", "failure"))[0]

    def drop(groups, is_needed=False):
        """True if all the groups could go."""
        trial = left_out + [number for group in groups for number in group]
        if not is_needed and shows_without(trial):
            left_out[:] = trial
            return True
        if len(groups) > 1:
            drop(groups[:len(groups) // 2], drop(groups[len(groups) // 2:]))
        return False

    command = "random_desktop", profile, seed, *left_out
    kind = next(iter(examine(command, seed, log_without(left_out))[0]), None)
    print("reducing for", kind)
    # Most kinds of operation have no part in it, so they go first, each as a whole.
    by_name = collections.defaultdict(list)
    for number, name in operations():
        by_name[name].append(number)
    drop(list(by_name.values()), True)
    drop([[number] for number, _ in operations()], True)
    print(*re.findall(r"^\S.*", log_without(left_out), re.M), sep=", ")
    return left_out


def parse_seeds(text):
    ranges = [[int(end) for end in part.split("-")] for part in text.split(",")]
    return [seed for ends in ranges for seed in range(ends[0], ends[-1] + 1)]


def main():
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("profile", choices=["core", "compatibility"])
    parser.add_argument("seeds", type=parse_seeds)
    parser.add_argument("--log", type=Path, default=Path(os.devnull),
                        help="keeps a line of JSON for each seed, and those seeds do not run again")
    parser.add_argument("--reduce", action="store_true", help="reduces each unexplained seed")
    options = parser.parse_args()
    os.environ["LP_NUM_THREADS"] = "0"  # as in test_random.py
    seeds_by_outcome = collections.defaultdict(list)
    with options.log.open("a+", buffering=1) as log:
        log.seek(0)
        known = {(row["profile"], row["seed"]): row for row in map(json.loads, log)}
        for seed in options.seeds:
            row = known.get((options.profile, seed))
            if not row:
                row = {"profile": options.profile, "seed": seed, **judge(options.profile, seed)}
                print(json.dumps(row), file=log)
            seeds_by_outcome[row["outcome"]].append(seed)
            if row.get("differences"):
                print(seed, row["outcome"], row["differences"], *row["notices"], flush=True)
            if row["outcome"] == UNEXPLAINED and options.reduce:
                print("random_desktop", options.profile, seed,
                      *reduce(options.profile, seed, row["notices"]), flush=True)
    for outcome, seeds in sorted(seeds_by_outcome.items(), key=lambda pair: -len(pair[1])):
        print(f"{len(seeds):5} {outcome}", *([] if outcome == EXACT else seeds))
    return UNEXPLAINED in seeds_by_outcome


if __name__ == "__main__":
    sys.exit(main())
