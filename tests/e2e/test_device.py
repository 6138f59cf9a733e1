"""What a capture says about the board, its sensors, the program's threads and its output."""
import fcntl
import os
import pty
import signal
import struct
import subprocess
import termios
import time

import pytest

from test_triggers import frames_of, next_file, next_line, started
from tools import BIN, ROOT, Server, ask, capture, environment, run

MODEL = "sys/firmware/devicetree/base/model"
RELEASE = "etc/nv_tegra_release"
BPMP_CLOCK = "sys/kernel/debug/bpmp/debug/clk/emc/rate"
OLD_RAILS = "sys/bus/i2c/drivers/ina3221x/6-0040/iio:device0"
RAILS = "sys/bus/i2c/drivers/ina3221/1-0040/hwmon/hwmon3"


def devfreq(folder, name, clock, load=None):
    files = {"cur_freq": clock, "device/of_node/name": f"{name}\0", "device/load": load}
    return {f"sys/class/devfreq/{folder}/{file}": text for file, text in files.items() if text}


def zones(*readings):
    return {f"sys/class/thermal/thermal_zone{number}/{file}": text
            for number, reading in enumerate(readings)
            for file, text in zip(("type", "temp"), reading)}


def rail(number, label, millivolts, milliamperes):
    return {f"{RAILS}/in{number}_label": label, f"{RAILS}/in{number}_input": millivolts,
            f"{RAILS}/curr{number}_input": milliamperes}


def release(major, minor):
    return f"# R{major} (release), REVISION: {minor}, GCID: 1, BOARD: generic, EABI: aarch64"


# Each board's files, its model and release, and the readings that they stand for.
BOARDS = {
    "nano": ({
        MODEL: "NVIDIA Jetson Nano Developer Kit\0", RELEASE: release(32, "7.6"),
        **devfreq("57000000.gpu", "gpu", 921600000, 375),
        "sys/kernel/debug/clk/override.emc/clk_rate": 1600000000,
        **zones(("GPU-therm", 30500), ("PMIC-Die", 100000), ("AO-therm", -5250)),
        f"{OLD_RAILS}/rail_name_0": "POM_5V_IN", f"{OLD_RAILS}/in_power0_input": 4321,
        f"{OLD_RAILS}/rail_name_1": "POM_5V_GPU", f"{OLD_RAILS}/in_power1_input": 800,
        f"{OLD_RAILS}/rail_name_2": "POM_5V_CPU"},
        ("NVIDIA Jetson Nano Developer Kit", "32.7.6"),
        {"gpu_load": (37.5, "%"), "gpu_clock": (921.6, "MHz"), "memory_clock": (1600, "MHz"),
         "temperature:GPU-therm": (30.5, "C"), "temperature:AO-therm": (-5.25, "C"),
         "power:POM_5V_IN": (4.321, "W"), "power:POM_5V_GPU": (0.8, "W")}),
    "xavier": ({
        "proc/device-tree/model": "Jetson-AGX\0", RELEASE: release(35, "4.1"),
        **devfreq("15340000.vic", "vic", 115200000, 1),
        **devfreq("17000000.gv11b", "gv11b", 1377000000),
        "sys/devices/17000000.gv11b/load": 1000, BPMP_CLOCK: 2133000000,
        **zones(("GPU-therm", 41000), ("GPU-therm", 43000)), **rail(1, "GPU", 19000, 250)},
        ("Jetson-AGX", "35.4.1"),
        {"gpu_load": (100, "%"), "gpu_clock": (1377, "MHz"), "memory_clock": (2133, "MHz"),
         "temperature:GPU-therm": (41, "C"), "temperature:GPU-therm-2": (43, "C"),
         "power:GPU": (4.75, "W")}),
    "orin": ({
        MODEL: "NVIDIA Jetson Orin Nano\0", RELEASE: release(36, "4.3") + "\n# KERNEL_VARIANT: oot",
        **devfreq("17000000.gpu", "gpu", 306000000, "0"), f"{BPMP_CLOCK}/unreadable": 1,
        **zones(("gpu-thermal", 63500), ("cv0-thermal", -256000), ("cv1-thermal", "")),
        **rail(1, "VDD_IN", 5000, 1200), **rail(2, "NC", 0, 0), **rail(3, "VDD_SOC", 5000, 304),
        **rail(7, "sum of shunt voltages", 9, 9)},
        ("NVIDIA Jetson Orin Nano", "36.4.3"),
        {"gpu_load": (0, "%"), "gpu_clock": (306, "MHz"), "temperature:gpu-thermal": (63.5, "C"),
         "power:VDD_IN": (6, "W"), "power:VDD_SOC": (1.52, "W")}),
    "thor": ({
        MODEL: "NVIDIA Jetson AGX Thor\0", RELEASE: release(38, "2.0"),
        "sys/class/devfreq/bwmgr/cur_freq": 4266000000,
        "sys/bus/i2c/drivers/ina238/2-0044/hwmon/hwmon5/power1_input": 23450000,
        "sys/class/devfreq/gpu-gpc-0/cur_freq": 1575000000,
        "sys/class/devfreq/gpu-nvd-0/cur_freq": 1692000000},
        ("NVIDIA Jetson AGX Thor", "38.2.0"),
        {"gpu_load": (61, "%"), "gpu_clock": (1575, "MHz"), "memory_clock": (4266, "MHz"),
         "power:VIN": (23.45, "W")}),
    "none": ({}, (None, None), {})}


def make_system(folder, files):
    root = folder / "root [a,b]"
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(f"{text}" if str(text).endswith("\0") else f"{text}\n")
    return root


def series_of(path):
    return {series["name"]: series for series in ask("telemetry", path)["series"]}


@pytest.mark.parametrize("board", BOARDS)
def test_board(board, tmp_path):
    files, (model, l4t), readings = BOARDS[board]
    path = tmp_path / "a.jgfx"
    capture(path, "20-30", "actor", "count=40", JGFX_SYSTEM_ROOT=make_system(tmp_path, files),
            LD_LIBRARY_PATH=BIN.parent / "lib/tests/nvml")
    info = ask("info", path)
    assert (info["board"]["model"], info["board"]["l4t"]) == (model, l4t)
    assert {name: ({sample["value"] for sample in series["samples"]}, series["unit"])
            for name, series in series_of(path).items() if series["kind"] != "cpu"} == \
        {name: ({value}, unit) for name, (value, unit) in readings.items()}
    summary, table = run("jgfx", "info", path).stdout, run("jgfx", "telemetry", path).stdout
    assert (f"Board     {model}\nL4T       {l4t}\n" in summary) == ("gpu_clock" in summary) \
        == bool(model)
    assert f"Vendor    {info['device']['GL_VENDOR']}\n" in summary
    rows = {row[5]: row[:4] for row in map(str.split, table.splitlines())}
    for name, (value, unit) in readings.items():
        assert rows[name] == [f"{value:.2f}"] * 3 + [unit]


def test_samples_follow_a_sensor_and_share_the_programs_clock(tmp_path):
    root = make_system(tmp_path, devfreq("57000000.gpu", "gpu", 1000000, 100))
    load = root / "sys/class/devfreq/57000000.gpu/device/load"
    start = time.monotonic()
    with started(tmp_path, "actor --wait --count 30", JGFX_SYSTEM_ROOT=root) as process:
        process.send_signal(signal.SIGUSR1)
        next_file(process)
        changed = time.monotonic()
        load.write_text("900\n")
        process.send_signal(signal.SIGUSR1)
        path = tmp_path / next_file(process)
    series = series_of(path)["gpu_load"]
    times, values = zip(*((each["time_us"] / 1e6, each["value"]) for each in series["samples"]))
    assert list(times) == sorted(times) and start < times[0] and times[-1] < time.monotonic()
    assert {value for when, value in zip(times, values) if when < changed} <= {10}
    assert values[-1] == 90
    assert (series["min"], series["mean"], series["max"], series["count"]) == \
        (min(values), pytest.approx(sum(values) / len(values)), 90, len(values))
    with Server(path) as server:
        assert server.ask("telemetry")[0]["result"]["series"][0]["samples"] == series["samples"]


def test_sensor_that_never_answers_holds_nothing_up(tmp_path):
    root = make_system(tmp_path, {**zones(("GPU-therm", 1)), BPMP_CLOCK: 5000000})
    (root / "sys/class/thermal/thermal_zone0/temp").unlink()
    os.mkfifo(root / "sys/class/thermal/thermal_zone0/temp")
    capture(tmp_path / "a.jgfx", "20-22", "actor", "count=30", JGFX_SYSTEM_ROOT=root)
    assert frames_of(tmp_path / "a.jgfx") == [20, 21, 22]
    assert {each["kind"] for each in series_of(tmp_path / "a.jgfx").values()} == \
        {"memory_clock", "cpu"}


def test_threads_of_the_process_that_draws(tmp_path):
    with started(tmp_path, "--frames 2-30 -- sh -c 'actor spin=1 pause=20; true'") as process:
        spinner = int(next_line(process.stdout, r"spinner (\d+)")[1])
        path = tmp_path / next_file(process)
    threads = {each["tid"]: each for each in series_of(path).values() if each["kind"] == "cpu"}
    assert (threads[process.actor]["label"], threads[spinner]["label"]) == \
        ("actor", "spin) 1 (\x1b")
    assert "sh" not in {each["label"] for each in threads.values()}
    assert threads[process.actor]["mean"] < threads[spinner]["mean"]
    assert threads[spinner]["max"] <= 100
    assert f"cpu:{spinner} spin) 1 (\\x1b\n" in run("jgfx", "telemetry", path).stdout


def test_older_capture_has_no_samples():
    path = ROOT / "captures/v1-loader-thread.jgfx"
    assert ask("telemetry", path)["series"] == ask("info", path)["telemetry"] == []


def test_last_words_of_a_crash_are_kept_and_shown_harmlessly(tmp_path):
    path = tmp_path / "a.jgfx"
    script = r"seq 100000; painter at=5 do=abort; printf 'a\033[2Jb\0\377\r\n' >&2; exit 3"
    done = capture(path, "3-7", "sh", "-c", f"exec 2>&1; {script}", status=3)
    assert done.stdout.startswith("".join(f"{number}\n" for number in range(1, 100001)))
    output = ask("info", path)["output"]
    assert 16000 < len(output) <= 16384 and output.endswith("a\x1b[2Jb\ufffd\ufffd\r\n")
    first = int(output.split()[0])
    assert output.startswith("".join(f"{number}\n" for number in range(first, 100001)))
    shown = run("jgfx", "info", path).stdout
    assert shown.endswith("  | a\\x1b[2Jb\ufffd\ufffd\n") and shown.count("\n  | ") == 20


def test_streams_stay_apart_and_are_both_kept(tmp_path):
    done = capture(tmp_path / "a.jgfx", "3", "sh", "-c", "echo out; echo error >&2; exec painter")
    assert done.stdout == "out\npainted 10\n" and done.stderr.startswith("error\n")
    assert {"out", "error"} <= set(ask("info", tmp_path / "a.jgfx")["output"].split())


def command(script):
    return [BIN / "jgfx-capture", "--frames", "1", "--", "sh", "-c", script]


def test_streams_to_one_file_keep_their_order(tmp_path):
    with open(tmp_path / "log", "w") as log:
        subprocess.run(command("for n in $(seq 2000); do echo o$n; echo e$n >&2; done"),
                       stdout=log, stderr=log, cwd=tmp_path, timeout=60)
    *lines, last = (tmp_path / "log").read_text().splitlines()
    assert lines == [f"{stream}{n}" for n in range(1, 2001) for stream in "oe"]
    assert last.startswith("jgfx-capture: sh never used EGL")


def on_terminal(words, folder, after_first_line=None):
    """All that a command shows on a terminal of 33 by 111, and the terminal's modes after it."""
    screen, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 33, 111, 0, 0))
    with subprocess.Popen(words, stdin=terminal, stdout=terminal, stderr=terminal, cwd=folder,
                          env=environment()) as process, open(screen, "rb", buffering=0) as stream:
        os.close(terminal)
        shown = stream.readline()
        if after_first_line:
            after_first_line(process)
        try:
            while more := stream.read(65536):
                shown += more
        except OSError:
            pass
        return shown, termios.tcgetattr(screen)


@pytest.mark.parametrize("script", [
    r"test -t 1 && test -t 2 && stty size <&1; printf 'a\r\nb\n\tc\r\r\n\r' >&2; seq 50000",
    r"stty -onlcr -icanon <&1; printf 'a\r\nb\n'", r"stty -opost; printf 'a\r\nb\n'"])
def test_terminal_shows_the_same(script, tmp_path):
    alone, modes = on_terminal(["sh", "-c", script], tmp_path)
    captured, captured_modes = on_terminal(command(script), tmp_path)
    assert captured.partition(b"jgfx-capture: ")[0] == alone and captured_modes == modes


def test_program_on_a_terminal_outlives_jgfx_capture(tmp_path):
    def kill(process):
        process.kill()
        process.wait()
        (tmp_path / "go").touch()
    script = "echo one; until test -e go; do sleep 0.02; done; test -t 1 && echo two; echo three"
    assert on_terminal(command(script), tmp_path, kill)[0] == b"one\r\ntwo\r\nthree\r\n"


def test_reader_that_leaves_ends_the_program_as_usual(tmp_path):
    with subprocess.Popen(command("exec yes"), stdout=subprocess.PIPE, cwd=tmp_path) as process:
        assert process.stdout.readline() == b"y\n"
        process.stdout.close()
        assert process.wait(60) == 128 + signal.SIGPIPE


def test_reader_that_has_stopped_does_not_hold_up_the_file(tmp_path):
    with subprocess.Popen(command("seq 200000 & painter >&2; wait"), env=environment(), text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.PIPE, cwd=tmp_path) as process:
        assert ask("info", tmp_path / next_file(process))["complete"]
        assert process.stdout.read().split() == [str(number) for number in range(1, 200001)]


def test_closed_streams_stay_closed(tmp_path):
    script = "test ! -e /proc/$$/fd/1 && test ! -e /proc/$$/fd/2 && exec actor count=5"
    run("sh", "-c", '"$@" >&- 2>&-', "sh", *command(script), cwd=tmp_path)
    assert frames_of(tmp_path / "sh-1.jgfx") == [1]
