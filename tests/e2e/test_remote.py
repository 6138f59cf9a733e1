"""--on, through the system's ssh and a real sshd."""
import contextlib
import json
import os
import pty
import re
import shlex
import shutil
import signal
import subprocess
import tarfile
import termios

import pytest

from board import HOST, PATIENCE, Board, read_until, wait_for, write_script
from test_inspector import LAST_DRAW, paint
from test_painter import exact, replayed
from test_progress import HANGS, on_terminal, processes_with
from test_report import entry, needs_reports
from stepped import COMPUTE, record
from tools import BIN, ask, capture, environment, run
from window import Window, needs_inspector, process_fields

PROGRAMS = ["bin/jgfx", "bin/jgfx-capture", "lib/jgfx/jgfx-agent", "lib/jgfx/libjgfx-interposer.so",
            "lib/jgfx/libjgfx-injection.so"]
AWKWARD = ["two words", "it's", '"quoted"', "$HOME", "$(touch x)", "`id`", "a\nb", "back\\slash",
           "", "*", "; exit 3", "!!", "é\t", "--frames", "%h", "~"]


@pytest.fixture
def board(tmp_path, monkeypatch):
    board = Board()
    board.put("painter")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", board.variables["PATH"])
    monkeypatch.delenv("JGFX_BUNDLE", raising=False)
    yield board
    board.close()


def capture_on(*words, **arguments):
    return run("jgfx-capture", "--on", HOST, *words, **arguments)


@contextlib.contextmanager
def started(*words):
    with subprocess.Popen(["jgfx-capture", "--on", HOST, *words], env=environment(), bufsize=0,
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                          start_new_session=True) as process:
        try:
            yield process
        finally:
            process.kill()


def waiting_program(process):
    return int(re.search(r"waiting (\d+)", read_until(process.stdout.fileno(), b"\n"))[1])


def fetch_command(errors):
    return shlex.split(re.search(r"run: (jgfx-capture --on .* --fetch .*)", errors)[1])


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_ranges_and_kernels_come_back(board, tmp_path):
    board.put("kernels")
    capture_on("--cuda", "--env", f"LD_LIBRARY_PATH={BIN.parent}/lib/cupti", "--frames", "1",
               "./kernels", 2)
    run("jgfx", "trace", "kernels-1.jgfx", "--no-replay", "--output", "t.json")
    events = json.loads((tmp_path / "t.json").read_text())["traceEvents"]
    assert [each["cat"] for each in events if each.get("cat") in ("range", "cuda")] == \
        ["range", "cuda", "cuda", "cuda"]


def test_capture_installs_once_and_leaves_nothing_behind(board, tmp_path):
    first = capture_on("./painter", "--frames", "4-5")
    assert (first.stdout, board.logins) == ("painted 10\n", 1)
    assert f"installed jgfx on {HOST}" in first.stderr
    assert f"fetched painter-4-5.jgfx from {HOST}" in first.stderr
    assert replayed(tmp_path / "painter-4-5.jgfx") == exact(4, 5)

    board.bytes_up = 0
    second = capture_on("./painter", "first=20", "--frames", "4-5")
    assert "install" not in second.stderr and board.bytes_up < 50000
    assert (tmp_path / "painter-4-5-2.jgfx").exists()
    assert replayed(tmp_path / "painter-4-5.jgfx") == exact(4, 5)
    assert names(board.cache / "runs") == []

    next(board.cache.glob("programs/*/lib/jgfx/*.so")).unlink()
    assert "installed jgfx" in capture_on("./painter", "--frames", "4").stderr


def test_extensions_are_hidden_there_too(board):
    board.put("extension_lister", ".")
    shown = capture_on("./extension_lister", "--frames", "1", "--hide-extensions",
                       "--hide-extensions", "GL_OES_depth24").stdout.split()
    assert "GL_KHR_debug" in shown
    assert not {"GL_MESA_framebuffer_flip_y", "GL_OES_depth24"} & set(shown)


def test_arguments_folder_and_variables_arrive_unchanged(board, tmp_path):
    folder, value, output = "a 'b' $c", "x=\"1\"\n'$y'", "out 'put' $1.jgfx"
    board.put("painter", folder)
    write_script(board.home / folder / "show me",
                 'printf "%s\\0" "$PWD" "$DISPLAY" "$ODD" "$@"; exec ./painter >/dev/null')
    done = capture_on("--cwd", folder, "--env", f"ODD={value}", "--display", ":7", "--frames", "4",
                      "--output", output, "--", "./show me", *AWKWARD)
    assert done.stdout.split("\0")[:-1] == [str(board.home / folder), ":7", value, *AWKWARD]
    assert ask("info", tmp_path / output)["command"] == ["./show me", *AWKWARD]
    assert replayed(tmp_path / output) == exact(4)
    capture_on("--cwd", f"~/{folder}", "./painter", "--frames", "4")


def test_statuses_and_files_are_those_of_a_local_run(board, tmp_path):
    cases = [(["./painter", "status=255"], 255), (["./painter", "count=2"], 1), (["./absent"], 127),
             (["./painter", "at=5", "do=crash"], 139), (["./painter", "--cwd", "absent"], 2),
             (["./painter", "count=99999999", "--exit"], 0)]
    for index, (words, status) in enumerate(cases):
        here, there = tmp_path / f"{index}-here", tmp_path / f"{index}-there"
        for folder in (here, there):
            folder.mkdir()
            shutil.copy(BIN / "painter", folder)
            (folder / "a.jgfx").write_text("older")
        words += ["--frames", "4-5", "--output", "a.jgfx"]
        local = run("jgfx-capture", *words, cwd=here, status=status)
        assert capture_on(*words, cwd=there, status=status).stdout == local.stdout
        assert names(there) == names(here)
        assert len({(folder / "a.jgfx").read_bytes() == b"older" for folder in (here, there)}) == 1
    assert names(board.cache / "runs") == []


def test_binary_input_and_output_pass_whole(board):
    data = os.urandom(12 << 20)
    done = subprocess.run(["jgfx-capture", "--on", HOST, "--frames", "0", "cat"], input=data,
                          env=environment(), capture_output=True, timeout=PATIENCE)
    assert done.stdout == data


def test_start_up_file_that_prints_later(board, tmp_path):
    board.start_up("(while [ ! -e go ]; do sleep .02; done; echo late; touch said) </dev/null &")
    done = capture_on("--frames", "4", "--output", "a.jgfx", "--", "sh", "-c",
                      "touch go; while [ ! -e said ]; do sleep .02; done; ./painter")
    assert done.stdout == "painted 10\n"
    assert replayed(tmp_path / "a.jgfx") == exact(4)


def test_ctrl_c_stops_what_a_script_started_and_fetches(board, tmp_path):
    write_script(board.home / "start", "./painter at=5 do=wait; echo after")
    with started("./start", "--frames", "4-6") as process:
        program = waiting_program(process)
        os.killpg(process.pid, signal.SIGINT)
        assert process.wait(PATIENCE) == 130
        assert process.stdout.read() == b""
    assert not process_fields(program)
    frames = ask("info", tmp_path / "start-4-6.jgfx")["frames"]
    assert [(frame["frame"], frame["complete"]) for frame in frames] == [(4, True), (5, False)]


def test_second_ctrl_c_ends_a_program_that_ignores_the_first(board):
    with started("--frames", "4", "--", "sh", "-c",
                 "trap 'echo no' INT; echo ready; while :; do sleep .1; done") as process:
        for line in (b"ready", b"no"):
            read_until(process.stdout.fileno(), line)
            os.killpg(process.pid, signal.SIGINT)
        assert process.wait(PATIENCE) == 143


@contextlib.contextmanager
def in_terminal(*words):
    terminal, inner = pty.openpty()
    with subprocess.Popen(["setsid", "--ctty", "jgfx-capture", "--on", HOST, *words], stdin=inner,
                          stdout=inner, stderr=inner, env=environment()) as process:
        try:
            yield process, terminal
        finally:
            process.kill()
            os.close(terminal)
            os.close(inner)


def test_password_enter_and_ctrl_c_in_a_terminal(board, tmp_path):
    run("ssh-keygen", "-qp", "-a", 1, "-N", "secret", "-f", board.folder / "client")
    words = ["--wait", "--", "sh", "-c", "test -t 1 && exec ./painter count=999999999"]
    with in_terminal(*words) as (process, terminal):
        read_until(terminal, b"passphrase")
        os.write(terminal, b"\x03")
        assert process.wait(PATIENCE) == 130
        assert termios.tcgetattr(terminal)[3] & termios.ECHO
    with in_terminal(*words) as (process, terminal):
        read_until(terminal, b"passphrase")
        os.write(terminal, b"secret\n")
        read_until(terminal, b"waiting.")
        os.write(terminal, b"\n")
        read_until(terminal, b"fetched sh-trigger-1.jgfx")
        os.write(terminal, b"\x03")
        assert process.wait(PATIENCE) == 130
    [(verdict, _)] = replayed(tmp_path / "sh-trigger-1.jgfx").values()
    assert verdict == "matches"


def test_program_that_needs_a_display(board, tmp_path, display):
    words = ["./painter", "target=window", "--frames", "4"]
    assert "add --display" in capture_on(*words, status=99, DISPLAY=display).stderr
    assert "add --display" not in capture_on(*words, "--display", display).stderr
    assert replayed(tmp_path / "painter-4.jgfx") == exact(4)


def test_desktop_program_is_captured_and_replayed_there(board, display):
    board.put("glx_viewer")
    capture_on("./glx_viewer", "4", "--frames", "2", "--display", display)
    assert ask("info", "glx_viewer-2.jgfx")["apis"][0]["profile"] == "compatibility"
    replay = ask("replay", "glx_viewer-2.jgfx", "--check", "--on", HOST)
    assert replay["notices"] == [] and replay["frames"][0]["verdict"] == "matches"


def test_output_whose_reader_has_gone_ends_the_program(board):
    with started("yes", "--frames", "4") as process:
        read_until(process.stdout.fileno(), b"y")
        process.stdout.close()
        assert process.wait(PATIENCE) == 128 + signal.SIGPIPE


def test_each_triggered_capture_comes_as_it_is_finished(board, tmp_path):
    (tmp_path / "a-1.jgfx").write_text("older")
    with started("./painter", "count=999999999", "--wait", "--count", "2",
                 "--output", "a.jgfx") as process:
        read_until(process.stderr.fileno(), f"--trigger {process.pid}".encode())
        run("jgfx-capture", "--trigger", process.pid)
        read_until(process.stderr.fileno(), b"fetched a-2.jgfx")
        process.stdin.write(b"\n")
        read_until(process.stderr.fileno(), b"fetched a-3.jgfx")
        process.terminate()
        assert process.wait(PATIENCE) == 143
    assert names(tmp_path) == ["a-1.jgfx", "a-2.jgfx", "a-3.jgfx"]
    assert (tmp_path / "a-1.jgfx").read_text() == "older"
    assert [len(replayed(tmp_path / f"a-{number}.jgfx")) for number in (2, 3)] == [2, 2]


def test_link_cut_inside_the_range(board, tmp_path):
    with started("./painter", "at=5", "do=wait", "--frames", "4-6",
                 "--output", "it's mine.jgfx") as process:
        program = waiting_program(process)
        board.cut()
        assert process.wait(PATIENCE) == 2
        errors = process.stderr.read().decode()
    assert f"lost the link to {HOST}" in errors and names(tmp_path) == []
    wait_for(lambda: not process_fields(program), "the program to end")
    [left] = board.cache.glob("runs/*/captures/*.jgfx")
    assert str(left.parent) in errors
    wait_for(lambda: not (left.parent.parent / "pid").exists(), "jgfx-capture to end")

    assert "painted 10\n" in run(*fetch_command(errors)).stdout
    assert replayed(tmp_path / "it's mine.jgfx") == exact(4, 5, 6)
    assert names(board.cache / "runs") == []
    assert "fetched already" in run(*fetch_command(errors), status=2).stderr


def test_link_cut_while_the_file_travels(board, tmp_path):
    capture_on("./painter", "--frames", "4", "--output", "/dev/null")
    board.cut_in(2 << 20)
    done = capture_on("./painter", "noise=4000000", "--frames", "4-5", status=2)
    assert re.search(r"fetching painter-4-5.jgfx from \S+: 0% of [\d.]+ MB", done.stderr)
    assert names(tmp_path) == []
    run(*fetch_command(done.stderr))
    assert replayed(tmp_path / "painter-4-5.jgfx") == exact(4, 5)


def test_link_that_goes_silent_does_not_hold_up_a_talkative_program(board, tmp_path):
    script = ("echo ready; while [ ! -e go ]; do sleep .02; done; head -c 30000000 /dev/zero; "
              "./painter; touch ended")
    with started("--frames", "4", "--", "sh", "-c", script) as process:
        read_until(process.stdout.fileno(), b"ready")
        board.flowing.clear()
        (board.home / "go").touch()
        wait_for((board.home / "ended").exists, "the program to end")
        board.flowing.set()
        output = process.communicate(timeout=PATIENCE)[0]
    assert process.returncode == 0 and output == bytes(30000000) + b"painted 10\n"
    assert replayed(tmp_path / "sh-4.jgfx") == exact(4)


def test_fetch_waits_for_a_program_that_runs_on(board, tmp_path):
    script = "echo ready; while [ ! -e go ]; do sleep .02; done; exec ./painter count=999999999"
    with started("--frames", "4", "--", "sh", "-c", script) as process:
        read_until(process.stdout.fileno(), b"ready")
        board.cut()
        errors = process.stderr.read().decode()
    stop = shlex.split(re.search(r"To stop the program: (.*)", errors)[1])
    try:
        with started(*fetch_command(errors)[3:]) as process:
            read_until(process.stderr.fileno(), b"still running")
            (board.home / "go").touch()
            assert process.wait(PATIENCE) == 0
    finally:
        run(*stop)
    assert replayed(tmp_path / "sh-4.jgfx") == exact(4)
    wait_for(lambda: not process_fields(stop[-1]), "the run to end")


def test_capture_that_cannot_be_written_here_stays_there(board, tmp_path):
    done = capture_on("./painter", "--frames", "4", "--output", "/dev/full", status=1)
    assert "No space left" in done.stderr
    run(*fetch_command(done.stderr), "--output", "a.jgfx")
    assert replayed(tmp_path / "a.jgfx") == exact(4)


def test_refusals_before_any_login(board, tmp_path):
    for host in ("-oProxyCommand=touch x", "-v", "pilot@-v", "a b", "a;b", "pilot@"):
        done = run("jgfx-capture", f"--on={host}", "./painter", "--frames", "4", status=2)
        assert "is not a machine's name" in done.stderr
    assert "cannot write" in capture_on("./painter", "--frames", "4", "--output", "no/a.jgfx",
                                        status=2).stderr
    assert "--fetch goes with" in run("jgfx-capture", "--fetch", "x", status=2).stderr
    assert "absent.jgfx" in run("jgfx", "profile", "absent.jgfx", "--on", HOST, status=2).stderr
    assert (board.logins, names(tmp_path)) == (0, [])


def test_login_that_fails(board):
    done = run("jgfx-capture", "--on", "stranger@jetson", "./painter", "--frames", "4", status=2)
    assert "cannot log in to stranger@jetson" in done.stderr
    done = run(BIN / "jgfx-capture", "--on", HOST, "./painter", "--frames", "4", status=2, PATH="/")
    assert "Install openssh-client" in done.stderr


def test_fetch_stays_among_the_runs(board):
    assert "not the name of a run" in capture_on("--fetch", "../programs", status=2).stderr


def make_bundle(path, note):
    """This machine's programs, packed as scripts/jetson-bundle packs them."""
    with tarfile.open(path, "w:gz", compresslevel=1) as archive:
        for program in PROGRAMS:
            archive.add(BIN.parent / program, f"jgfx/{program}")
        archive.addfile(tarfile.TarInfo(f"jgfx/{note}"))


@pytest.mark.skipif(os.uname().machine == "aarch64", reason="its own programs would serve")
def test_board_of_another_architecture_gets_the_bundle(board, tmp_path):
    board.pretend_to_be("aarch64")
    for program in PROGRAMS:
        (tmp_path / program).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(BIN.parent / program, tmp_path / program)
    command = [tmp_path / "bin/jgfx-capture", "--on", HOST, "./painter", "--frames", "4"]
    place = tmp_path / "lib/jgfx/jetson-bundle.tar.gz"
    assert f"{place}. Make one with scripts/jetson-bundle" in run(*command, status=2).stderr
    assert "is not a bundle" in run(*command, status=2, JGFX_BUNDLE=BIN / "painter").stderr

    make_bundle(place, "0")
    run(*command)
    for note in "123":
        make_bundle(tmp_path / "b.tar.gz", note)
        assert "installed jgfx" in run(*command, JGFX_BUNDLE=tmp_path / "b.tar.gz").stderr
    assert sorted(path.name for path in board.cache.glob("programs/*/[0-9]")) == ["1", "2", "3"]

    board.pretend_to_be("armv7l")
    assert "armv7l machine" in run(*command, status=2).stderr


@pytest.mark.parametrize("is_bundle", [False, True])
def test_board_with_dropbear_and_a_small_busybox(board, tmp_path, monkeypatch, is_bundle):
    board.become_yocto()
    for command in "head -c 1", "tar --strip-components=1", "mv -T a b":
        assert "invalid option" in run("ssh", "-T", HOST, command, status=1).stderr
    if is_bundle:
        board.pretend_to_be("aarch64")
        make_bundle(tmp_path / "b.tar.gz", "0")
        monkeypatch.setenv("JGFX_BUNDLE", str(tmp_path / "b.tar.gz"))
    board.cut_in(300000)
    assert "lost the link" in capture_on("./painter", "--frames", "4", status=2).stderr
    wait_for(lambda: board.is_idle() and not names(board.cache / "programs"), "the cleaning up")
    done = capture_on("./painter", "--frames", "4-5")
    assert "installed jgfx" in done.stderr and "invalid" not in done.stderr
    assert replayed(tmp_path / "painter-4-5.jgfx") == exact(4, 5)
    installed, = (board.cache / "programs").iterdir()
    assert names(installed) == ["0"] * is_bundle + ["bin", "lib"]
    assert "install" not in run("jgfx", "replay", "painter-4-5.jgfx", "--check", "--on",
                                HOST).stderr


@needs_reports
def test_a_report_is_replayed_there_and_its_zip_sent_as_a_capture(board, tmp_path):
    capture(tmp_path / "a.jgfx", "0", "tiles", 2)
    board.start_up("export GALLIUM_DRIVER=softpipe")
    run("jgfx", "report", tmp_path / "a.jgfx", "--on", HOST, "--output", tmp_path / "a.zip")
    assert b"| Replayed on | `softpipe`" in entry(tmp_path / "a.zip", "summary.md")
    assert ask("findings", tmp_path / "a.zip", "--on", HOST)["renderer"] == "softpipe"
    assert [copy.read_bytes() for copy in board.cache.glob("copies/*/a.zip")] == \
        [(tmp_path / "a.jgfx").read_bytes()]


@pytest.mark.parametrize("words", ["profile", "texture --output out.png"])
def test_progress_comes_from_there_and_ctrl_c_ends_the_replay(board, tmp_path, words):
    command, *options = words.split()
    name = f"slow-{os.getpid()}.jgfx"
    capture(tmp_path / name, "0", "tiles", 5)
    driver = shutil.copy(HANGS["LD_PRELOAD"], board.folder)
    board.start_up("export " + " ".join(f"{variable}={value}" for variable, value in
                                        {**HANGS, "LD_PRELOAD": driver}.items()))
    with on_terminal("jgfx", command, name, *options, "--on", HOST,
                     stdout=subprocess.DEVNULL) as (process, user):
        read_until(user, f": {command}: ".encode())
        os.write(user, b"\x03")
        assert process.wait(PATIENCE) in (-signal.SIGINT, 128 + signal.SIGINT)
    wait_for(lambda: not processes_with(name), "the replay to end")
    assert names(tmp_path) == [name]


def test_profile_runs_there_on_a_copy_that_is_sent_once(board, tmp_path):
    path = tmp_path / "-it's a.jgfx"
    capture(path, "4-5", "painter", "noise=1000000")
    board.start_up("export GALLIUM_DRIVER=softpipe")
    answer = ask("profile", path, "--on", HOST, "--frame", 5, "--rounds", 2)
    assert (answer["renderer"], answer["rounds"]) == ("softpipe", 2)
    assert [draw["frame"] for draw in answer["draws"]] == [5, 5]

    board.bytes_up = 0
    assert "frame 9 is not in" in run("jgfx", "profile", path, "--on", HOST, "--frame", 9,
                                      status=2).stderr
    assert board.bytes_up < 50000
    for frame in range(5):
        capture(path, frame, "painter")
        assert ask("profile", path, "--on", HOST, "--rounds", 1)["draws"][0]["frame"] == frame
    assert len(names(board.cache / "copies")) == 4


def test_step_runs_there(board, tmp_path):
    path = record(tmp_path, compute=COMPUTE)
    here, there = (ask("step", path, "--draw", 1, "--invocation", "5,2", "--line", 8, *where)
                   for where in ((), ("--on", HOST)))
    assert here["listed"] == [2] and board.bytes_up > 0
    assert (there["steps"][:4], there["listed"]) == (here["steps"][:4], here["listed"])


def test_check_there(board, tmp_path):
    capture(tmp_path / "a.jgfx", "4", "painter")
    board.start_up("export GALLIUM_DRIVER=softpipe")
    answer = ask("replay", "a.jgfx", "--check", "--on", HOST)
    assert (answer["renderer"], answer["frames"][0]["verdict"]) == ("softpipe", "matches")
    written = ask("replay", "a.jgfx", "--png", "shots", "--on", HOST)
    assert written["renderer"] == "softpipe" and os.path.isfile(written["frames"][0]["png"])


def test_state_mesh_and_buffer_answer_as_they_do_here(board, tmp_path):
    capture(tmp_path / "a.jgfx", "0", "planted_bug", "none", options=["--exit"])
    for command, *words in ["state"], ["mesh"], ["buffer", "--id", 3, "--as", "draw"]:
        here, there = (ask(command, "a.jgfx", "--draw", 3, *words, *where)
                       for where in ([], ["--on", HOST]))
        assert there == here
    assert len(names(board.cache / "copies")) == 1


def test_copy_that_was_cut_off_is_sent_again(board, tmp_path):
    capture_on("./painter", "noise=4000000", "--frames", "4", "--output", "a.jgfx")
    board.cut_in(1 << 20)
    assert "lost the link" in run("jgfx", "profile", "a.jgfx", "--on", HOST, status=2).stderr
    assert ask("profile", "a.jgfx", "--on", HOST, "--rounds", 1)["notices"] == []
    wait_for(lambda: len(list(board.cache.glob("copies/*/*"))) == 1, "the part to go")


def test_serve_answers_as_it_does_here(board, tmp_path):
    capture(tmp_path / "a.jgfx", "4-5", "painter")
    requests = "".join(json.dumps({"query": query, "frame": 5}) + "\n"
                       for query in ("info", "image", "state", "picture", "check")).encode()
    here, there = (subprocess.check_output(["jgfx", "serve", "a.jgfx", *where], input=requests,
                                           env=environment(), timeout=PATIENCE)
                   for where in ([], ["--on", HOST]))
    assert there == here and here.count(b'"result":{') == 5


@needs_inspector
def test_inspector_replays_there_with_one_login(board, tmp_path, display):
    capture(tmp_path / "a.jgfx", "0", "colored_draws", LAST_DRAW)
    with Window(display, tmp_path / "a.jgfx", "--on", HOST) as window:
        window.expect(paint(0, LAST_DRAW))
        assert window.xdotool("getwindowname", window.id) == f"a.jgfx, replayed on {HOST} - jgfx\n"
        window.both_workers()
        window.press("Up")
        window.expect(paint(0, LAST_DRAW - 1))
        assert len(list(board.cache.glob("copies/*/a.jgfx"))) == 1
        window.press("ctrl+q")
        assert window.process.wait(PATIENCE) == 0
    assert board.logins == 1
    wait_for(board.is_idle, "the login to end")
