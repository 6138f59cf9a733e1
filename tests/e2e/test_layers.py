"""The lint of includes, on small made-up trees."""
import pytest

from tools import ROOT, run

ORDER = """# From the bottom up.
core/base
core/gl
replay/player
replay/player/state private
replay/player/run private
replay/query
interposer/track
inspector/ui
"""


def check(root, files, status):
    (root / "folders.txt").write_text(ORDER)
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text + "\n")
    return run("/usr/bin/python3", ROOT / "scripts/check_layers.py", root, status=status).stderr


def test_includes_that_go_down_pass(tmp_path):
    assert check(tmp_path, {
        "replay/query/a.c": '#include "replay/player/p.h"\n#include "core/gl/g.h"',
        "replay/player/run/r.c": '#include "replay/player/state/s.h"\n#include <GLES3/gl32.h>',
        "inspector/ui/u.cpp": '#include "core/base/b.h"\n#include "generated.h"'}, 0) == ""


@pytest.mark.parametrize("name, include, reason", [
    ("core/base/a.h", '"core/gl/g.h"', "core/gl comes after core/base"),
    ("core/base/a.h", "<core/gl/g.h>", "core/gl comes after core/base"),
    ("core/base/a.h", '"../gl/g.h"', "../gl is not in folders.txt"),
    ("replay/query/a.c", '"replay/player/state/s.h"', "replay/player/state is private"),
    ("interposer/track/a.S", '"replay/player/p.h"', "replay/player belongs to another part"),
    ("inspector/ui/a.c", '"core/gl/g.h"', "the inspector does not use core/gl"),
    ("replay/loose.c", "<stdio.h>", "its folder is not in folders.txt")])
def test_any_other_fails(tmp_path, name, include, reason):
    # With this one, the first rows make a cycle.
    files = {"core/gl/g.h": '#include "core/base/a.h"', name: f"#include {include}"}
    line, = check(tmp_path, files, 1).splitlines()
    assert line.startswith(name) and line.endswith(reason)
