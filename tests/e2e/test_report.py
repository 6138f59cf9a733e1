"""jgfx report: the zip, its summary and its page, and the zip opened as a capture."""
import base64
import io
import json
import os
import random
import re
import signal
import struct
import subprocess
import zipfile
from pathlib import Path

import pytest
from PIL import Image

from tools import BIN, Server, ask, capture, environment, run
from window import Window, needs_inspector, process_fields, wait_for

needs_reports = pytest.mark.skipif(
    "JGFX_REPORTS:BOOL=OFF" in (BIN.parent / "CMakeCache.txt").read_text(),
    reason="built with JGFX_REPORTS=OFF")
pytestmark = needs_reports

AWKWARD = "</script><img src=x onerror=hit=1><!--<script> \"'*/ ``` | [a](b) @me \033[31m RECORDS"
SHOWN = AWKWARD.replace("\033", "\\x1b")
NOTE = f"Tile 7 is wrong\r\n{AWKWARD}"
# More than the page paints between two checkpoints, and than there are tiles.
COUNT = 70
FAULTY = {"LD_PRELOAD": BIN.parent / "lib/tests/libfaulty_driver.so", "FAULT_RED": 3,
          "ASAN_OPTIONS": "verify_asan_link_order=0:handle_segv=0"}


def tiles(frame, draws):
    """What tests/inspector/tiles.c has painted after these draws."""
    image = Image.new("RGB", (32, 32), (0, 0, 255))
    for draw in draws:
        row, column = divmod((draw - 1) % 64, 8)
        image.paste((draw % 256, draw // 256, 100 * frame),
                    (4 * column, 28 - 4 * row, 4 * column + 4, 32 - 4 * row))
    return image


def entry(path, name):
    with zipfile.ZipFile(path) as archive:
        return archive.read(name)


def page_of(path):
    path.with_suffix(".html").write_bytes(entry(path, "report.html"))
    return path.with_suffix(".html")


def records_of(path):
    text = re.search('<script id="records"[^>]*>(.*?)</script>', page_of(path).read_text(), re.S)[1]
    return [json.loads(line) for line in text.splitlines()]


def call_of(path, frame, draw):
    with Server(path) as server:
        return server.ask("locate", frame=frame, draw=draw)[0]["result"]["call"]


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "private-name.jgfx"
    capture(path, "0-1", "tiles", COUNT)
    return path


@pytest.fixture(scope="module")
def crashed(scene):
    path = scene.with_name("crashed.jgfx")
    capture(path, "0-1", "tiles", 5, 32, "secret argument", status=128 + signal.SIGABRT)
    return path


@pytest.fixture(scope="module")
def marks(scene):
    return {"note": NOTE, "bookmarks": [call_of(scene, 0, 3), call_of(scene, 1, 20)],
            "call": call_of(scene, 1, 7), "pixel": {"x": 25, "y": 30}}


@pytest.fixture(scope="module")
def report(scene, marks):
    path, (first, second) = scene.with_name("bug.zip"), marks["bookmarks"]
    answer = ask("report", scene, "--output", path, "--note", NOTE, "--frame", 1, "--draw", 7,
                 "--at", "(25, 30)", "--bookmark", f"{second}, {first}", "--bookmark", first)
    assert (answer["bytes"], answer["draws"], answer["replayed_draws"]) == \
        (path.stat().st_size, 2 * COUNT + 2, 2 * COUNT + 2)
    assert (answer["problems"], answer["advice"], answer["redaction"]) == ([], None, None)
    return path


@pytest.fixture(scope="module")
def faulted(crashed):
    path = crashed.with_suffix(".zip")
    return path, ask("report", crashed, "--output", path, **FAULTY)


@pytest.fixture(scope="module")
def unreplayed(crashed):
    path = crashed.with_name("unreplayed.zip")
    return path, ask("report", crashed, "--output", path, __EGL_VENDOR_LIBRARY_FILENAMES="/none")


def test_the_zip_opens_as_its_capture(scene, report, marks):
    with zipfile.ZipFile(report) as archive:
        assert archive.namelist() == ["report.html", "summary.md", "report.json", "capture.jgfx"]
        assert archive.read("capture.jgfx") == scene.read_bytes()
        assert not any(b"private-name" in archive.read(name) for name in archive.namelist())
    assert (ask("info", report)["report"], ask("info", scene)["report"]) == (marks, None)
    assert f"Note      Tile 7 is wrong\n          {SHOWN}\n" in run("jgfx", "info", report).stdout
    run("jgfx", "replay", report, "--check")


def test_the_summary_says_it_all_and_keeps_text_as_text(report):
    summary = entry(report, "summary.md").decode()
    assert f"````text\nTile 7 is wrong\n{SHOWN}\n````\n" in summary
    assert f"````text\nIt printed {SHOWN}\n````\n" in summary
    prose = re.sub("````text\n.*?\n````\n", "", summary, flags=re.S)
    assert r"""\</script\>\<img src=x onerror=hit=1\>\<!--\<script\> "'\*/ \`\`\` \| \[a\](b) """ \
        r"@<!---->me \\x1b\[31m" in prose
    assert not re.search(r"(?<!\\)<(?!!---->)|\033", prose)
    for part in (f"| Command | `tiles {COUNT}` |", "| Driver | `OpenGL ES 3", "| Board | ",
                 "matches the device in 2 of 2 frames", "- Selected: frame 1, draw 7: `glDraw",
                 "- Bookmark: frame 0, draw 3: ", "- Pixel: 25, 30",
                 "- **error**, frame 0, draw 1"):
        assert part in prose
    times = [float(time) for time in re.findall(r"^\| ([\d.]+) \|", prose, re.M)]
    assert len(times) == 5 and times == sorted(times, reverse=True)


def test_only_changes_are_stored(report):
    records = records_of(report)
    steps = [json.dumps(record) for record in records if "step" in record]
    assert len(steps) == 2 * COUNT + 2 and max(map(len, steps[2:COUNT])) < len(steps[0]) / 10
    assert sum("source" in record for record in records) == 2
    sizes = [Image.open(io.BytesIO(base64.b64decode(record["png"]))).size
             for record in records if "picture" in record]
    # The colour, and the marked draws' depth and stencil, which never change.
    assert sizes.count((32, 32)) <= 3 and sizes.count((4, 4)) == 2 * COUNT


def test_a_zip_made_again_by_hand_opens_whatever_its_name(report, marks, tmp_path):
    with zipfile.ZipFile(tmp_path / "a.jgfx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("__MACOSX/bug 1/._capture.jgfx", b"\0\5\26\7")
        archive.writestr("bug 1/", b"")
        archive.writestr("bug 1/renamed..bin", entry(report, "capture.jgfx"))
        archive.writestr("bug 1/REPORT.JSON", b"\xef\xbb\xbf" + entry(report, "report.json"))
    assert ask("info", tmp_path / "a.jgfx")["report"] == marks


@pytest.mark.parametrize("text, expected", [
    ('{"note": 1, "bookmarks": [-1, 99999999, "a"], "call": 4294967296, "pixel": {"x": -1}}', ""),
    ("{\n\n?", "line 3 of the zip's report.json is not JSON")])
def test_marks_that_do_not_fit_are_dropped(scene, tmp_path, text, expected):
    (tmp_path / "a.zip").write_bytes(zipped({"a": scene.read_bytes(), "report.json": text}))
    found = ask("info", tmp_path / "a.zip")["report"]
    assert found.pop("problem", "").endswith(expected)
    assert found == {"note": None, "bookmarks": [], "call": None, "pixel": None}


def zipped(entries, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, contents in entries.items():
            archive.writestr(name, contents)
    return data.getvalue()


def restate(data, size):
    """Gives the only entry another size."""
    at = data.rindex(b"PK\1\2") + 24
    return data[:22] + struct.pack("<I", size) + data[26:at] + struct.pack("<I", size) + \
        data[at + 4:]


def flip(data, at):
    return data[:at] + bytes([data[at] ^ 1]) + data[at + 1:]


REFUSALS = {
    "is a zip that is cut short or damaged": lambda data: zipped({"a": data})[:-30],
    "is a damaged zip (a: CRC error)": lambda data: flip(zipped({"a": data}, 0), 500),
    "is a damaged zip (b: CRC error)": lambda data: flip(zipped({"b": "12", "a": data}, 0), 31),
    "leaves the folder, 'x/../../b'": lambda data: zipped({"a": data, "x/../../b": ""}),
    "leaves the folder, '/tmp/a'": lambda data: zipped({"/tmp/a": data}),
    "leaves the folder, '..\\b'": lambda data: zipped({"a": data, "..\\b": ""}),
    "expands past the limit at 'a' (64 MiB": lambda data: restate(zipped({"a": data}), 1 << 30),
    "'a' expands past its stated size": lambda data: restate(zipped({"a": data}), 100),
    "past the limit of 1 MiB": lambda data: zipped({"a": data, "report.json": " " * (2 << 20)}),
    "more than one capture, 'a' and 'b'": lambda data: zipped({"a": data, "b": data}),
    "is a zip that holds no jgfx capture": lambda data: zipped({"a.jgfx": "text"}),
    "holds no jgfx capture": lambda data: zipped({}),
}


@pytest.mark.parametrize("expected", REFUSALS)
def test_a_bad_zip_is_refused(scene, tmp_path, expected):
    (tmp_path / "a.zip").write_bytes(REFUSALS[expected](scene.read_bytes()))
    assert expected in run("jgfx", "info", "a.zip", cwd=tmp_path, TMPDIR=tmp_path, status=2).stderr
    assert os.listdir(tmp_path) == ["a.zip"]


@pytest.mark.parametrize("options, expected", [
    (["--draw", 999], "frame 0 has draws 0 to 70, and no draw 999"),
    (["--bookmark", 99999], "bookmark 99999 is not a call in a frame"),
    (["--bookmark", "five"], "--bookmark takes the numbers of calls"),
    (["--at", "1,99999"], "pixel 1,99999 is outside the")])
def test_bad_marks_leave_no_file(scene, tmp_path, options, expected):
    done = run("jgfx", "report", scene, "--output", tmp_path / "a.zip", *options, status=2)
    assert expected in done.stderr and not os.listdir(tmp_path)


def test_a_driver_crash_costs_only_its_call(crashed, faulted):
    path, answer = faulted
    assert [(problem["cause"], problem["call"]) for problem in answer["problems"]] == \
        [("the driver crashed (Segmentation fault)", call_of(crashed, f, 3)) for f in (0, 1)]
    assert answer["replayed_draws"] == answer["draws"] == 12
    summary = entry(path, "summary.md").decode()
    assert "(Segmentation fault) in frame 1, draw 3, `glDrawArrays(" in summary
    assert "not compared with the device" in summary and "**error**" in summary


def test_a_hang_ends_the_replay_there(crashed, tmp_path):
    answer = ask("report", crashed, "--output", tmp_path / "a.zip", "--patience", 5, FAULT_HANGS=1,
                 **FAULTY)
    assert answer["problems"][0]["cause"] == "the driver hung"
    assert (answer["problems"][0]["call"], answer["replayed_draws"]) == (call_of(crashed, 0, 3), 4)


def test_without_a_driver_the_report_has_what_the_device_recorded(unreplayed):
    path, answer = unreplayed
    assert answer["replayed_draws"] == 0 and "no EGL driver" in answer["problems"][0]["cause"]
    summary = entry(path, "summary.md").decode()
    assert "`tiles 5 32 'secret argument'`" in summary and "Not looked for" in summary
    assert re.search(r"\| Ending \| The program .*(signal 6|SIGABRT)", summary)


def children(pid):
    return [int(child) for task in Path(f"/proc/{pid}/task").iterdir()
            for child in (task / "children").read_text().split()]


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_report_leaves_the_older_file(crashed, tmp_path, ending):
    (tmp_path / "a.zip").write_text("older")
    with subprocess.Popen([BIN / "jgfx", "report", crashed, "--output", tmp_path / "a.zip",
                           "--redact"],
                          env=environment(TMPDIR=tmp_path, FAULT_HANGS=1, **FAULTY),
                          preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as job:
        try:
            server, = wait_for(lambda: children(job.pid), "the server")
        finally:
            job.send_signal(ending)
    wait_for(lambda: not process_fields(server), "the server to end")
    assert [path.read_text() for path in tmp_path.glob("[!.]*")] == ["older"]


def test_a_large_zip_comes_with_advice(crashed, tmp_path):
    (tmp_path / "a.jgfx").write_bytes(crashed.read_bytes() + random.Random(1).randbytes(25000000))
    done = run("jgfx", "report", tmp_path / "a.jgfx", "--output", tmp_path / "a.zip",
               "--picture-size", 0)
    assert re.search("over the 25 MB .*: 25.0 MB for the capture .* jgfx trim", done.stderr)
    assert not any("picture" in record for record in records_of(tmp_path / "a.zip"))


def test_redaction_reaches_every_entry_and_keeps_the_marks(crashed, tmp_path):
    plain, redacted = tmp_path / "plain.zip", tmp_path / "redacted.zip"
    ask("report", crashed, "--output", plain, "--note", "mine", "--frame", 1, "--draw", 2,
        "--bookmark", call_of(crashed, 1, 4))
    answer = ask("report", plain, "--output", redacted, "--redact", "all")
    assert {"shaders", "note"} <= {item["kind"] for item in answer["redaction"]["remains"]}

    def secrets(path):
        texts = b"".join(entry(path, name) for name in ("report.html", "summary.md", "report.json"))
        texts += run("jgfx", "info", path, "--json").stdout.encode()
        pictures = b"".join(
            Image.open(io.BytesIO(base64.b64decode(record["png"]))).convert("RGB").tobytes()
            for record in records_of(path) if "picture" in record)
        return [b"secret argument" in texts, b"It printed" in texts, bytes([120, 10]) in pictures]

    assert (secrets(plain), secrets(redacted)) == ([True] * 3, [False] * 3)
    assert ask("info", redacted)["report"] == {
        "note": "mine", "call": call_of(redacted, 1, 2), "bookmarks": [call_of(redacted, 1, 4)],
        "pixel": None}
    assert b"### Redacted" in entry(redacted, "summary.md")


def test_the_page_steps_through_the_draws(browser, report):
    browser.open(page_of(report))
    assert browser.text("#pixel") == "Marked 25, 30 RGBA 7 0 100 255"
    for keys, frame, draw in (([], 1, 7), (["ArrowDown"], 1, 8), (["End"], 1, COUNT),
                              (["ArrowUp"] * 7, 1, COUNT - 7), (["PageUp"], 0, COUNT - 7),
                              (["b"], 1, 20), (["b"], 0, 3), (["m", "Home", "ArrowUp"], 0, COUNT),
                              (["ArrowUp"], 0, 69)):
        browser.press(*keys)
        assert browser.text("#place") == f"Frame {frame}, draw {draw}"
        assert browser.canvas("#picture").tobytes() == tiles(frame, range(1, draw + 1)).tobytes()
    browser.press("u")
    assert "vec3 paint\t69, 0, 0" in browser.text("#tab")
    assert browser.text("#tab .changed") == "vec3 paint\t69, 0, 0"
    for tile, color in ((1, (34, 120, 10)), (2, (40, 40, 40))):
        browser.click(f".texture:nth-child({tile})")
        assert browser.canvas("#picture").getpixel((0, 1)) == color
    browser.press("d")
    assert browser.canvas("#picture").tobytes() == tiles(0, range(1, COUNT + 1)).tobytes()
    browser.press("t")
    browser.click("#tab table:last-child tr.go")
    assert browser.text("#place") == "Frame {}, draw {}".format(
        *browser.each("#tab table:last-child tr.go td", "it.innerText"))
    assert browser.foreign_requests() == []


def test_the_page_keeps_text_as_text(browser, report):
    browser.open(page_of(report))
    assert SHOWN in browser.text("#banners") and SHOWN in browser.text("#list")
    for key in "iustw":
        browser.press(key)
        assert SHOWN in browser.text("#tab"), key
    assert browser.evaluate("[window.hit, document.images.length]") == [None, 0]


def test_the_page_says_what_replay_lacks(browser, faulted, unreplayed):
    browser.open(page_of(faulted[0]))
    # The page opens at a slow frame, which on a busy machine can be the second.
    browser.press("PageUp")
    assert browser.canvas("#picture").tobytes() == tiles(0, [1, 2, 4, 5]).tobytes()
    browser.click(".banner.bad button")
    browser.press("u")
    assert "vec3 paint\t3, 0, 0" in browser.text("#tab")
    browser.open(page_of(unreplayed[0]))
    browser.press("PageUp")
    assert "Nothing was replayed" in browser.text("#banners")
    assert browser.canvas("#picture").tobytes() == tiles(0, range(1, 6)).tobytes()
    assert browser.text("#caption").startswith("What the device showed")


@needs_inspector
def test_the_inspector_takes_the_marks_and_passes_them_on(display, report, marks, tmp_path):
    with Window(display, report) as window:
        window.expect((7, 0, 100), at_least=500)
        assert not window.locate((8, 0, 100), at_least=500)
        window.press("Down")
        window.expect((8, 0, 100), at_least=500)
        window.press("ctrl+r")
        window.replace_text("Tile 8", old="Tile 7 is wrong")
        window.press("ctrl+s")
        window.replace_text(f"{tmp_path}/again.zip", old="bug-report.zip")
        window.press("Return")
        wait_for((tmp_path / "again.zip").exists, "the report")
    assert ask("info", tmp_path / "again.zip")["report"] == \
        {**marks, "note": "Tile 8", "call": call_of(report, 1, 8)}
