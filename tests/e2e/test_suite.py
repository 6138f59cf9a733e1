"""jgfx replay with many captures, and its JUnit report."""
import json
import os
import shutil
import xml.etree.ElementTree as ElementTree

import pytest

from tools import BIN, capture, pixels, run

# Only the sixth draw of "long.jgfx" has this red.
FAULTY = {"LD_PRELOAD": BIN.parent / "lib/tests/libfaulty_driver.so", "FAULT_RED": 30,
          "ASAN_OPTIONS": "verify_asan_link_order=0:handle_segv=0:detect_leaks=0"}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    made = tmp_path_factory.mktemp("suite")
    capture(made / "short.jgfx", "0-1", "colored_draws", 2)
    capture(made / "long.jgfx", "0-1", "colored_draws", 8)
    (made / "junk.jgfx").write_text("not a capture")
    return made


def replay(folder, *words, **arguments):
    return run("jgfx", "replay", *words, cwd=folder, **arguments)


def read_report(path):
    """The suite's counts, and each case's name, problem and message."""
    suite, = ElementTree.parse(path).getroot()
    cases = [(case.get("name"), *[(problem.tag, problem.get("type"), problem.get("message"))
                                  for problem in case if problem.tag in ("failure", "error")])
             for case in suite]
    return [int(suite.get(count)) for count in ("tests", "failures", "errors")], cases


def test_a_crash_fails_alone(folder, tmp_path):
    done = replay(folder, "--check", "--junit", tmp_path / "r.xml", "short.jgfx", "long.jgfx",
                  "short.jgfx", status=1, **FAULTY)
    why = ("the replay crashed in frame 0, draw 6 (glDrawArrays) with signal 11 "
           "(Segmentation fault).")
    assert read_report(tmp_path / "r.xml") == (
        [3, 1, 0], [("short.jgfx",), ("long.jgfx", ("failure", "crashed", why)), ("short.jgfx",)])
    assert done.stderr == f"jgfx: long.jgfx: {why}\n"
    assert done.stdout.count("matches the device exactly") == 4
    assert done.stdout.endswith("\n2 of 3 captures passed.\n  crashed  long.jgfx\n")


def test_a_hang_fails_alone(folder):
    answer = json.loads(replay(folder, "long.jgfx", "short.jgfx", "--check", "--json", "--timeout",
                               10, status=1, FAULT_HANGS=1, **FAULTY).stdout)
    hung, passed = answer["captures"]
    assert (answer["passed"], answer["failed"]) == (1, 1)
    assert (hung["file"], hung["outcome"], hung["replay"]) == ("long.jgfx", "hung", None)
    assert "hung in frame 0, draw 6 (glDrawArrays), and was ended after 10 s" in hung["message"]
    assert passed["outcome"] == "passed"
    assert [frame["verdict"] for frame in passed["replay"]["frames"]] == ["matches"] * 2


def test_differences_bad_files_and_awkward_names(folder, tmp_path):
    name = tmp_path / "<a>&\"'\033\n\udcff\uffffé]]>.jgfx"
    shutil.copy(folder / "long.jgfx", name)
    done = replay(folder, "short.jgfx", "junk.jgfx", name, f"{name}x", "--skip-draw", "1:2",
                  "--junit", tmp_path / "r.xml", status=2)
    counts, (differs, junk, awkward, missing) = read_report(tmp_path / "r.xml")
    assert counts == [4, 1, 2]
    assert differs[1][:2] == ("failure", "differs")
    assert differs[1][2].startswith("frame 1: differs from the device in 2048 of 4096 pixels")
    assert junk[1][:2] == missing[1][:2] == ("error", "unusable")
    assert "junk.jgfx" in junk[1][2] and "No such file" in missing[1][2]
    assert awkward == (f"{tmp_path}/<a>&\"'\\x1b\\x0a\\xff\\xef\\xbf\\xbfé]]>.jgfx",)
    assert "\033" not in done.stdout + done.stderr


@pytest.mark.parametrize("words, status", [
    (["short.jgfx"], 0), (["short.jgfx", "--json", "--skip-draw", "2"], 1),
    (["junk.jgfx", "--json"], 2)])
def test_a_report_changes_nothing_else_for_one_capture(folder, tmp_path, words, status):
    plain = replay(folder, "--check", *words, status=status)
    reported = replay(folder, "--check", *words, "--junit", tmp_path / "r.xml", status=status)
    assert (reported.stdout, reported.stderr) == (plain.stdout, plain.stderr)
    assert read_report(tmp_path / "r.xml")[0] == [1, status == 1, status == 2]


def test_each_capture_has_its_own_folder_of_pictures(folder, tmp_path):
    shutil.copy(folder / "long.jgfx", tmp_path / "short.jgfx")
    replay(folder, "short.jgfx", tmp_path / "short.jgfx", "--png", tmp_path / "out")
    assert sorted(os.listdir(tmp_path / "out")) == ["short", "short-2"]
    assert pixels(tmp_path / "out/short/frame-1.png")[1][:3] == bytes([10, 140, 200])
    assert pixels(tmp_path / "out/short-2/frame-1.png")[1][:3] == bytes([40, 140, 200])


@pytest.mark.parametrize("name", ["first.jgfx", "renamed"])
def test_a_report_never_replaces_a_capture(folder, tmp_path, name):
    shutil.copy(folder / "long.jgfx", tmp_path / name)
    assert "is a capture" in replay(folder, "--junit", tmp_path / name, "short.jgfx",
                                    status=2).stderr
    assert (tmp_path / name).read_bytes() == (folder / "long.jgfx").read_bytes()
