"""--redact on desktop OpenGL. tests/rewrite/desktop_routes.c sends the marked pictures."""
import re
from collections import Counter

import pytest

from test_redact import all_contents, listed, shown
from test_report import needs_reports
from test_rewrite import CHEAP, chunks_of, decompressed
from tools import Server, ask, capture, notice_codes, run

ROUTES = [line.split() for line in run("desktop_routes", "--list").stdout.splitlines()]
NAMES = {1 + 2 * number + inside: (route, "inside" if inside else "before")
         for number, (route, *is_early) in enumerate(ROUTES) for inside in (0, 1)
         if inside or is_early}
GEOMETRY = {name for mark, name in NAMES.items() if mark > 2 * ROUTES.index(["block"])}
LOGO = 77


def record(path, display, **variables):
    capture(path, "1-2", "desktop_routes", DISPLAY=display, **CHEAP, **variables)
    return path


def marks(data):
    counts = Counter(mark[0] for mark in re.findall(rb"\xe7(.)\x5e\x3f", data, re.DOTALL))
    # One could be chance, in a time or an address.
    return {name for mark, name in NAMES.items() if counts[mark] > 1}


@pytest.fixture(scope="module")
def routes(tmp_path_factory, display):
    return record(tmp_path_factory.mktemp("routes") / "a.jgfx", display)


def test_every_route_brings_its_mark(routes):
    assert len(ROUTES) >= 25 and len(GEOMETRY) >= 10
    assert marks(decompressed(routes)) == set(NAMES.values())
    assert b"secret-project" in decompressed(routes)


@needs_reports
@pytest.mark.parametrize("scope, left", [([], GEOMETRY), (["everything"], set())])
def test_no_entry_of_a_report_has_a_mark(routes, scope, left, tmp_path):
    answer = ask("report", routes, "--redact", *scope, "--output", tmp_path / "r.zip", **CHEAP)
    assert answer["problems"] == [] and notice_codes(answer) <= {"redacted", "emulated"}
    assert answer["replayed_draws"] == answer["draws"] > len(ROUTES)
    contents = all_contents(tmp_path / "r.zip")
    assert marks(contents) == left and b"secret-project" not in contents
    removed, remains = set(listed(answer, "removed")), set(listed(answer, "remains"))
    assert {"drawn_pixels", "accumulation", "windows", "textures", "pixel_buffers"} <= removed
    assert "failed_uploads" not in removed
    kinds = {"blocks", "fixed_values", "client_arrays"}
    assert kinds & remains == (kinds if left else set()) and ("blocks" in removed) == (not left)
    assert any("vertex colours" in text for text, _ in shown(answer)) == bool(left)


def test_another_secret_gives_the_same_bulk_data(routes, display, tmp_path):
    """This also catches what was converted on its way, as into the accumulation buffer."""
    def bulk(path):
        ask("trim", path, "--redact", "everything", "--output", tmp_path / "r.jgfx", **CHEAP)
        return chunks_of(tmp_path / "r.jgfx", b"DATA")
    other = record(tmp_path / "b.jgfx", display, SECRET=100)
    assert chunks_of(other, b"DATA") != chunks_of(routes, b"DATA")
    assert bulk(other) == bulk(routes) != []


def test_what_is_kept_is_shown_without_the_bytes_around_it(routes, tmp_path):
    with Server(routes) as server:
        textures = server.ask("resources", frame=1)[0]["result"]["textures"]
    row = min(texture["name"] for texture in textures if texture["target"] == "GL_TEXTURE_1D")
    answer = ask("trim", routes, "--redact=everything", "--keep", f"texture:{row},{LOGO}",
                 "--output", tmp_path / "r.jgfx", **CHEAP)
    assert marks(decompressed(tmp_path / "r.jgfx")) == {("one_dimension", "before")}
    assert list(dict(shown(answer))) == [f"texture {row} (256x1, level 0, layer 0)",
                                         f"texture {LOGO} (16x16, level 0, layer 0)"]


def test_a_shader_still_finds_the_strings_that_it_includes(tmp_path):
    capture(tmp_path / "a.jgfx", "5", "desktop_scenario", "included_strings_change")
    ask("trim", tmp_path / "a.jgfx", "--redact", "--output", tmp_path / "r.jgfx", **CHEAP)
    assert notice_codes(ask("replay", tmp_path / "r.jgfx", **CHEAP)) == {"redacted"}
