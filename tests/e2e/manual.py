"""Reads the manual's examples, so that tests can run them as they are written."""
import re
import shlex


def examples(page):
    """Each block of shell or Python as a command, with the lines that the page says it prints."""
    found = []
    for kind, text in re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(), re.M | re.S):
        if kind == "text":
            found[-1][1].extend(text.splitlines())
        else:
            found.append(({"sh": text, "python": f"python3 -c {shlex.quote(text)}"}[kind], []))
    return found


def expect_lines(said, lines):
    """They come in order, and three dots stand for any text."""
    at = 0
    for line in lines:
        pattern = ".*".join(re.escape(part.strip()) for part in line.split("..."))
        match = re.compile(rf"^ *{pattern}$", re.M).search(said, at)
        assert match, f"{line!r} is not in {said[at:]!r}"
        at = match.end()
