"""Which of piglit's tests scripts/piglit.py runs, as whole commands."""
import functools
import gzip
import os
import re
from ast import literal_eval
from collections import Counter
from pathlib import Path
from typing import Any, Dict, Iterator, List, Tuple
from xml.etree import ElementTree

PIGLIT = Path(f"/usr/lib/{os.uname().machine}-linux-gnu/piglit")
# Tests of limits and of extensions that jgfx does not record, and families that take minutes.
OUT_OF_SCOPE = ("gles", "max", "large", "stress", "bindless", "sparse", "geometry_shader4")
TOO_SLOW = ("tex-miplevel", "copyteximage", "texelFetch", "image_load_store", "mipmap-formats",
            "blending-formats", "object-formats", "fbo-extended", "adj-prims", "read-front")
MOST_OF_A_PROGRAM = 20
MOST_OF_A_FOLDER = 10


def profile_tests(profile: str) -> Iterator[Tuple[ElementTree.Element, Dict[str, Any]]]:
    with gzip.open(PIGLIT / f"tests/{profile}.xml.gz") as file:
        for test in ElementTree.parse(file).iterfind("Test"):
            yield test, {option.attrib["name"]: literal_eval(option.attrib["value"])
                         for option in test.iterfind("option[@value]")}


def command_of(program: str, *arguments: object, is_off_screen: bool = True) -> List[str]:
    return [str(PIGLIT / "bin" / program), *map(str, arguments), "-auto",
            *(["-fbo"] if is_off_screen else [])]


def es_tests() -> Iterator[List[str]]:
    for _, options in profile_tests("opengl"):
        if re.search(r"gles-?[23]", options.get("command", [""])[0]):
            yield command_of(*options["command"])
    for path in sorted(PIGLIT.rglob("*.shader_test")):
        needs = re.search(rb"^GL(?:SL)? ES >= (\d)", path.read_bytes(), re.MULTILINE)
        if needs:
            yield command_of(f"shader_runner_gles{3 if needs[1] == b'3' else 2}", path)


@functools.lru_cache(maxsize=None)
def reads_pixels(program: str) -> bool:
    path = PIGLIT / "bin" / program
    return path.exists() and bool(
        re.search(rb"glReadPixels|piglit_probe_(?!texel|buffer)", path.read_bytes()))


def desktop_programs() -> Iterator[List[str]]:
    """Of the groups for OpenGL's versions and ARB extensions, those that read pixels."""
    taken: Counter[str] = Counter()
    for test, options in profile_tests("quick_gl"):
        name = test.attrib["name"]
        if test.get("type") != "gl" or not re.match(r"spec@(arb_|!opengl \d)", name):
            continue
        program = options["command"][0]
        if any(word in name + program for word in OUT_OF_SCOPE + TOO_SLOW):
            continue
        taken[program] += 1
        if taken[program] <= MOST_OF_A_PROGRAM and reads_pixels(program):
            yield command_of(*options["command"], is_off_screen=options["run_concurrent"])


def desktop_shaders() -> Iterator[List[str]]:
    """An even sample of the shader tests that probe colours, for each version and extension."""
    probe = re.compile(rb"^(relative )?probe (all|rect|rgb)", re.MULTILINE)
    for folder in sorted((PIGLIT / "tests/spec").iterdir()):
        if re.match(r"arb_|glsl-[1-4]\.", folder.name):
            files = sorted(str(path) for path in folder.rglob("*.shader_test")
                           if not any(word in str(path) for word in OUT_OF_SCOPE)
                           and probe.search(path.read_bytes()))
            for file in files[::len(files) // MOST_OF_A_FOLDER + 1]:
                yield command_of("shader_runner", file)


def desktop_tests() -> Iterator[List[str]]:
    yield from desktop_programs()
    yield from desktop_shaders()
