"""Installing, the Debian package, and jgfx doctor."""
import functools
import gzip
import json
import shutil

import numpy
import pytest
from PIL import Image

from installed import run_installed
from manual import examples, expect_lines
from tools import BIN, ROOT, run
from window import needs_inspector

PYTHON = "/usr/bin/python3"


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """An installation that has been moved since it was made."""
    folder = tmp_path_factory.mktemp("install")
    run("cmake", "--install", BIN.parent, "--prefix", folder / "first", "--strip")
    return (folder / "first").rename(folder / "moved here")


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    run("cpack", "-B", folder, "-D", "CPACK_DEBIAN_COMPRESSION_TYPE=gzip", cwd=BIN.parent,
        timeout=600)
    package, = folder.glob("jgfx_*.deb")
    run("dpkg-deb", "-x", package, folder / "root")
    return package


@pytest.fixture
def installed(package, tmp_path):
    """Runs a shell command in tmp_path as a user of the package would."""
    return functools.partial(run_installed, package.with_name("root"), cwd=tmp_path)


def doctor(jgfx, status=0, **variables):
    answer = json.loads(run(jgfx, "doctor", "--json", status=status, **variables).stdout)
    return {check["check"]: check for check in answer["checks"]}


def test_moved_installation_does_the_main_job(prefix, tmp_path):
    alone = {"cwd": tmp_path, "PATH": "/usr/bin:/bin"}
    run(prefix / "bin/jgfx-capture", BIN / "painter", "count=103", "--frames", "100-102", **alone)
    run(prefix / "bin/jgfx", "replay", "painter-100-102.jgfx", "--check", **alone)
    for program in (prefix / "bin").iterdir():
        assert "RUNPATH" not in run("readelf", "-d", program).stdout


def test_version_names_the_commit():
    if not (ROOT / ".git").exists() or not shutil.which("git"):
        pytest.skip("needs git and a checkout")
    commit = run("jgfx", "--version").stdout.split()[3].rstrip(",")
    assert run("git", "-C", ROOT, "cat-file", "-t", commit).stdout == "commit\n"


def test_manual_pages_have_the_options(prefix):
    def page(name):
        return gzip.decompress((prefix / f"share/man/man1/{name}.1.gz").read_bytes()).decode()

    assert ".B \\&\\-\\-frames LIST\n\\&frames to save" in page("jgfx-capture")
    assert ".SS \\&jgfx replay" in page("jgfx") and ".B \\&\\-\\-check\n" in page("jgfx")


@pytest.mark.parametrize("words, expected", [
    ("jgfx doc", "doctor"), ("jgfx replay a.jgfx --che", "--check"),
    ("jgfx-capture ./app --on-s", "--on-slow"), ("jgfx replay a", "")])
def test_completion(words, expected, prefix):
    script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _jgfx "$1"; echo $COMPREPLY'
    file = prefix / "share/bash-completion/completions" / words.split()[0]
    assert run("bash", "-c", script, file, *words.split()).stdout.strip() == expected


def test_debian_package(package):
    depends = run("dpkg-deb", "-f", package, "Depends").stdout
    needs = {item.split()[0] for item in depends.split(",")}
    assert {"libegl1", "libgles2", "libzstd1", "libjansson4", "libgl1-mesa-dri",
            "python3-numpy"} <= needs
    listed = run("dpkg-deb", "-c", package).stdout
    for name in ("bin/jgfx-capture", "lib/jgfx/libjgfx-interposer.so", "include/jgfx.h",
                 "lib/jgfx/libjgfx-injection.so", "share/man/man1/jgfx.1.gz",
                 "share/mime/packages/jgfx.xml", "lib/python3/dist-packages/jgfx/py.typed"):
        assert f" ./usr/{name}\n" in listed
    assert "__pycache__" not in listed and ".pth" not in listed


def test_python_finds_the_module_under_a_prefix(prefix, tmp_path):
    """As it does under ~/.local. The module then finds the program beside it."""
    script = "import jgfx.server; print(jgfx.__file__); print(jgfx.server.find_program())"
    assert run(PYTHON, "-c", script, cwd=tmp_path, PYTHONUSERBASE=prefix).stdout.splitlines() == \
        [f"{prefix}/lib/python3/dist-packages/jgfx/__init__.py", f"{prefix}/bin/jgfx"]


def test_python_examples_run_from_the_package(installed, tmp_path):
    shutil.copy(BIN / "planted_bug", tmp_path)
    for bug in "none", "depth_function":
        installed(f"jgfx-capture --frames 0 --exit --output {bug}.jgfx ./planted_bug {bug}")
    examples = "/usr/share/jgfx/examples/python"
    said = installed(f"python3 {examples}/depth_range.py none.jgfx").stdout
    depth = numpy.load(tmp_path / "depth.npy")
    assert "draw 5: 1200 pixels, from 0.6500 to 0.6500\n" in said
    assert (depth.shape, depth[165, 110]) == ((240, 320), pytest.approx(0.65))
    door, wall = installed(f"python3 {examples}/who_drew.py none.jgfx 110 165").stdout.splitlines()
    assert door.startswith("[92, 46, 26, 255] comes from draw 5: glDrawArrays(")
    assert wall == "[240, 216, 178, 255] is what lies beneath it"
    check = f"GOOD=none.jgfx python3 -m pytest -q -p no:cacheprovider {examples}/test_rendering.py"
    assert "2 passed" in installed(f"NEW=none.jgfx {check}").stdout
    failed = installed(f"NEW=depth_function.jgfx {check}", status=1).stdout
    assert "2 failed" in failed and "GL_GREATER" in failed and "Mismatched elements" in failed


@needs_inspector
def test_the_tutorial_and_the_recipes_run_from_the_package(installed, package, display, tmp_path):
    def follow(page):
        for command, lines in examples(package.parent / "root/usr/share/doc/jgfx/docs" / page):
            if command.startswith("jgfx-inspect"):
                installed(f"{command.strip()} & until grep -qs \"Ball's box\" shown.json; "
                          "do kill -0 $!; sleep 0.1; done; kill $!",
                          DISPLAY=display, JGFX_INSPECT_TRANSCRIPT="shown.json")
            else:
                done = installed(command)
                expect_lines(done.stdout + done.stderr, lines)

    follow("tutorial.md")
    for folder, color in ("pictures", (169, 212, 250)), ("mended", (0, 255, 0)):
        with Image.open(tmp_path / folder / "frame-100.png") as picture:
            assert picture.convert("RGB").getpixel((400, 187)) == color
    assert (tmp_path / "bug/report.html").exists()
    follow("python.md")
    (tmp_path / "detector").rename(tmp_path / "app")
    follow("recipes.md")
    assert (tmp_path / "results.xml").exists()


def test_doctor_tries_a_capture(prefix, tmp_path):
    checks = doctor(prefix / "bin/jgfx", TMPDIR=tmp_path, MESA_SHADER_CACHE_DISABLE="true",
                    MESA_EXTENSION_OVERRIDE="-GL_KHR_texture_compression_astc_ldr")
    assert (checks["capture"]["result"], checks["s3tc"]["result"]) == ("ok", "ok")
    assert checks["astc"]["result"] == "limited" and "--portable" in checks["astc"]["remedy"]
    assert list(tmp_path.iterdir()) == []


def test_doctor_without_a_driver():
    checks = doctor("jgfx", 1, __EGL_VENDOR_LIBRARY_FILENAMES="/nonexistent")
    assert checks["replay"]["result"] == "failed" and "libegl-mesa0" in checks["replay"]["remedy"]


def test_doctor_without_the_library(prefix, tmp_path):
    shutil.copytree(prefix / "bin", tmp_path / "bin")
    checks = doctor(tmp_path / "bin/jgfx", 1)
    assert (checks["replay"]["result"], checks["capture"]["result"]) == ("ok", "failed")
