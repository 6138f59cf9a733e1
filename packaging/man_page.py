"""usage: man_page.py PROGRAM OUTPUT.gz   Makes a manual page from what PROGRAM --help prints."""
import gzip
import re
import subprocess
import sys
from pathlib import Path
from typing import Iterator

PROGRAMS = {"jgfx": "replay and examine a frame capture",
            "jgfx-capture": "save chosen frames of an OpenGL or OpenGL ES program",
            "jgfx-inspect": "step through the draws of a frame capture"}


def ask(*words: str) -> str:
    return subprocess.check_output(words, text=True)


def escape(text: str) -> str:
    return "\\&" + text.replace("\\", "\\e").replace("-", "\\-")


def paragraphs(help_text: str) -> Iterator[str]:
    """Lists of options become tagged paragraphs; usage and examples keep their layout."""
    for block in help_text.strip().split("\n\n"):
        rows = re.findall(r"^  (--[\w-]+(?: [^\sa-z]+(?= |$))?|\S.*?(?=  |$))\s+(\S.*)$",
                          block.replace("\n" + " " * 22, "  "), re.MULTILINE)
        if re.search("^  --", block, re.MULTILINE):
            for term, meaning in rows:
                if term != "--help":
                    yield from (".TP", ".B " + escape(term), escape(meaning))
        elif "\n" in block or re.match("usage:|example:", block, re.IGNORECASE):
            yield from (".PP", ".nf", *map(escape, block.splitlines()), ".fi")
        else:
            yield from (".PP", escape(block))


def page(program: str) -> Iterator[str]:
    name = Path(program).name
    version = ask(program, "--version").split()[1]
    yield from (f'.TH {name.upper()} 1 "" "jgfx {version}"', ".SH NAME",
                f"{name} \\- {PROGRAMS[name]}", ".SH DESCRIPTION")
    overview = ask(program, "--help")
    yield from paragraphs(overview)
    for command in re.findall(r"^  ([a-z-]+) ", overview, re.MULTILINE) if name == "jgfx" else []:
        yield ".SS " + escape(f"jgfx {command}")
        yield from paragraphs(ask(program, command, "--help"))
    yield from (".SH SEE ALSO", *(f".BR {other} (1)," for other in PROGRAMS if other != name),
                "and the manual in", ".IR share/doc/jgfx .")


if __name__ == "__main__":
    text = "\n".join(page(sys.argv[1])) + "\n"
    Path(sys.argv[2]).write_bytes(gzip.compress(text.encode(), mtime=0))
