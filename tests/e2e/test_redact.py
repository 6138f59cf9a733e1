"""--redact, of jgfx trim and of jgfx report. tests/rewrite/routes.c sends the marked pictures."""
import base64
import io
import os
import re
import struct
import zipfile

import pytest
from PIL import Image

from test_jetson import STAND_IN
from test_report import needs_reports, records_of
from test_rewrite import CHEAP, chunks_of, decompressed, rectangle
from tools import BIN, Server, ask, capture, notice_codes, run
from window import Window, needs_inspector

ROUTES = run("routes", "--list").stdout.split()
# Three pixels in a row, with or without their alpha.
MARKED = re.compile(rb"\xe7(.)\x5e(?:.?\xe7\1\x5e){2}", re.DOTALL)
NAMES = {1 + 2 * number + inside: (route, "inside" if inside else "before")
         for number, route in enumerate(ROUTES) for inside in (0, 1)}
LOGO = ("logo", "inside")
NAMES[200] = LOGO
# Nothing tells these from a mesh.
GEOMETRY = {("vertices", "before"), ("vertices", "inside"), ("client_array", "before"),
            ("client_array", "inside")}
WORDS = [b"swordfish", b"Lovelace", b"secret-project", os.fsencode(BIN)]


def record(path, **variables):
    capture(path, "1-2", "routes", "--password=swordfish",
            options=["--reference-draws", "--stacks", "--all-resources"], **CHEAP, **variables)
    return path


def marks(data):
    return {NAMES[mark[0]] for mark in MARKED.findall(data)}


def page_pictures(path):
    return [Image.open(io.BytesIO(base64.b64decode(record["png"]))).convert("RGB").tobytes()
            for record in records_of(path) if "picture" in record]


def all_contents(path):
    """Every entry of a report, with the capture decompressed and the page's pictures decoded."""
    with zipfile.ZipFile(path) as archive:
        assert len(archive.namelist()) == 4
        entries = [archive.read(name) for name in archive.namelist()]
        inner = path.with_suffix(".inner")
        inner.write_bytes(archive.read("capture.jgfx"))
    return b"".join([*entries, decompressed(inner), *page_pictures(path)])


def listed(answer, name):
    return {item["kind"]: item for item in answer["redaction"][name]}


def shown(answer):
    """The contact sheet's images, by their text."""
    sheet = answer["redaction"]["sheet"]
    with Image.open(sheet["path"]) as file:
        assert file.size == (sheet["width"], sheet["height"])
        return [(image["text"], file.crop((image["x"], image["y"], image["x"] + image["width"],
                                           image["y"] + image["height"])))
                for image in sheet["images"]]


@pytest.fixture(scope="module")
def routes(tmp_path_factory):
    return record(tmp_path_factory.mktemp("routes") / "a.jgfx")


@pytest.fixture(scope="module")
def textures(routes):
    with Server(routes) as server:
        return server.ask("resources", frame=1)[0]["result"]["textures"]


@pytest.fixture(scope="module")
def logo(textures):
    return max(texture["name"] for texture in textures if "logo" in (texture["label"] or ""))


def test_every_route_brings_its_mark(routes):
    assert len(ROUTES) >= 15
    window = rectangle(routes, 2, 0, 0, 16 * len(ROUTES), 32)
    unseen = {(route, when) for route, when in NAMES.values()
              if route in ("compressed", "replaced_vertices", "logo")}
    assert marks(window) == set(NAMES.values()) - unseen
    original = decompressed(routes)
    assert marks(original) == set(NAMES.values()) - {("replaced_vertices", "before")}
    assert all(word in original for word in WORDS)


@needs_reports
@pytest.mark.parametrize("scope, left", [([], GEOMETRY), (["everything"], set())])
def test_no_entry_of_a_report_has_a_mark(routes, scope, left, tmp_path):
    answer = ask("report", routes, "--redact", *scope, "--output", tmp_path / "r.zip", **CHEAP)
    assert (answer["problems"], notice_codes(answer)) == ([], {"redacted"})
    assert answer["replayed_draws"] == answer["draws"] > 4 * len(ROUTES)
    contents = all_contents(tmp_path / "r.zip")
    assert marks(contents) == left
    assert not [word for word in WORDS if word in contents]
    assert b"* 2.0/1.0/one.x" in contents and b"scene/logo from" in contents
    assert {"uploaded", "textures", "render_targets", "outside", "pixel_buffers", "storage_buffers",
            "uniform_arrays", "values", "failed_uploads", "references", "draw_results",
            "read_hashes", "windows", "paths", "arguments", "output"} <= \
        set(listed(answer, "removed"))
    assert set(listed(answer, "remains")) & {"textures", "buffers", "client_arrays"} == \
        ({"buffers", "client_arrays"} if left else set())
    assert answer["redaction"]["sheet"]["path"] == str(tmp_path / "r-remains.png")
    # The sheet stretches the values, which keeps equal ones equal, and their order.
    colors = {color for text, image in shown(answer) if "alpha" not in text
              for _, color in image.getcolors(1 << 16) if color[0] == 255}
    assert len(colors) == len(left)


def test_another_secret_gives_the_same_bulk_data(routes, tmp_path):
    """This would also catch a picture that was converted on its way."""
    def bulk(path):
        ask("trim", path, "--redact", "everything", "--output", tmp_path / "r.jgfx", **CHEAP)
        return chunks_of(tmp_path / "r.jgfx", b"DATA")
    other = record(tmp_path / "b.jgfx", SECRET=7)
    assert chunks_of(other, b"DATA") != chunks_of(routes, b"DATA")
    assert bulk(other) == bulk(routes) != []


@pytest.mark.parametrize("scope", ["camera", "ALL"])
def test_trim_spares_what_is_kept_without_the_bytes_around_it(routes, logo, scope, tmp_path):
    path = tmp_path / "r.jgfx"
    answer = ask("trim", "--redact", scope, "--keep", "Texture", f"{logo},", routes, "--frames", 1,
                 "--output", path, "--sheet", tmp_path / "s.png", **CHEAP)
    assert marks(decompressed(path)) == GEOMETRY | {LOGO}
    assert listed(answer, "remains")["textures"]["objects"] == [{"kind": "texture", "name": logo}]
    assert "skipped_bytes" not in listed(answer, "removed")  # The capture never held them.
    text, image = shown(answer)[0]
    assert (text, image.size) == (f"texture {logo} (16x16, level 0, layer 0)", (256, 256))
    assert (image.getpixel((15, 15)), image.getpixel((16, 0))) == ((0, 255, 255), (231, 200, 94))
    replay = ask("replay", path, **CHEAP)
    assert [frame["verdict"] for frame in replay["frames"]] == ["no_reference"]
    assert notice_codes(replay) == {"redacted"}
    assert rectangle(path, 1, 0, 31, 1, 1) == b"\xff\xff\xff\xff"
    assert rectangle(path, 1, 16 * len(ROUTES) + 1, 31, 1, 1) == bytes([231, 200, 94, 255])


@needs_inspector
@needs_reports
def test_the_inspector_shows_the_images_that_remain(display, routes, logo, tmp_path):
    with Window(display, routes, **CHEAP) as window:
        window.click_text(re.compile("Report"))
        window.click_text("Everything")
        left, top, right, bottom = window.find("Keep")
        window.click((right + 60, top, right + 60, bottom))
        window.find("", kind="focus")
        window.type(f"Texture {logo}")
        window.find(f"Texture {logo}", kind="focus")
        window.press("ctrl+s")
        window.replace_text(f"{tmp_path}/r.zip", old="a-report.zip")
        window.press("Return")
        window.find("1 image")
        window.find(f"texture {logo}")
        window.expect((231, 200, 94))
        window.click_text("Back to the choices")
        window.find("Everything")
    assert marks(all_contents(tmp_path / "r.zip")) == {LOGO}


def test_the_sheet_shows_every_kept_layer_and_decodes_blocks(routes, textures, tmp_path):
    array, blocks = (min(texture["name"] for texture in textures if word in str(texture))
                     for word in ("2D_ARRAY", "ETC2"))
    answer = ask("trim", routes, "--redact=everything", "--keep", f"texture:{array},{blocks}",
                 "--output", tmp_path / "r.jgfx", **CHEAP)
    images = {text: image for text, image in shown(answer) if "alpha" not in text}
    assert list(images) == [f"texture {array} (16x16, level 0, layer 0)",
                            f"texture {array} (16x16, level 0, layer 1)",
                            f"texture {blocks} (32x32, level 0, layer 0)"]
    assert marks(decompressed(tmp_path / "r.jgfx")) == {("array_layer", "before"),
                                                        ("compressed", "before")}


def test_a_depth_picture_under_a_kept_name_is_plain_to_see(tmp_path):
    capture(tmp_path / "a.jgfx", "0", "depth_rows")
    answer = ask("trim", tmp_path / "a.jgfx", "--redact", "--keep", "texture:7",
                 "--output", tmp_path / "r.jgfx")
    assert listed(answer, "remains")["textures"]["text"] == \
        "pixels of textures: texture 7 (2x2), texture 7 (64x32)"
    images = dict(shown(answer))
    assert list(images) == ["texture 7 (2x2, level 0, layer 0)",
                            "texture 7 (64x32, joined from rows)"]
    depth = images["texture 7 (64x32, joined from rows)"]
    assert [depth.getpixel(at)[0] for at in [(0, 0), (0, 4), (128, 0), (255, 127)]] == \
        [255, 0, round(511 / 1038 * 255), 255]


@pytest.mark.parametrize("words", [
    ["texture:1,texture:2,buffer:4"], ["\ufeffTextures = 1 ; 2\r\nBUFFER #4\r\n"],
    ["tex1-2", "and", "buf", "0x4"], ["texture 1 (16x16), texture 2 (2x2)", "--keep", "b:4"]])
def test_keep_takes_objects_as_people_type_them(tmp_path, routes, words):
    # Without a driver there are no trials to wait for.
    answer = ask("trim", routes, "--redact", "everything", "--keep", *words, "--frames", 1,
                 "--output", tmp_path / "r.jgfx", __EGL_VENDOR_LIBRARY_FILENAMES=os.devnull)
    assert [(kept["kind"], kept["name"]) for item in answer["redaction"]["remains"]
            for kept in item.get("objects", [])] == [("texture", 1), ("texture", 2), ("buffer", 4)]


@pytest.mark.parametrize("words, problem", [
    (["--redact=faces"], "takes one of [camera|all|everything]"),
    (["--keep", "texture:1"], "--keep goes with --redact"),
    (["--redact", "--keep", "3"], "needs texture, buffer or renderbuffer before it"),
    (["--redact", "--keep", "texture:,buffer:1"], "needs a number after it"),
    (["--redact", "--keep", "shader:3"], "only a texture, a buffer"),
    (["--redact", "--keep", "texture:4294967297"], "expected an object's number"),
    (["--redact", "--keep", "texture:9999"], "has no texture 9999 to keep"),
    (["--redact", "--sheet", "missing/s.png"], "cannot write missing/s.png"),
    (["--redact", "--output", "r", "--sheet", "r"], "would replace r"),
])
def test_refusals_leave_nothing(routes, words, problem, tmp_path):
    done = run("jgfx", "trim", routes, *words, status=2, cwd=tmp_path, TMPDIR=tmp_path)
    assert problem in done.stderr and not os.listdir(tmp_path)


@pytest.mark.parametrize("name, width, height", [("external_changes_between_draws", 13, 7),
                                                 ("image_on_plain_texture", 6, 9)])
def test_what_comes_from_outside_is_replaced(name, width, height, tmp_path):
    capture(tmp_path / "a.jgfx", "5", "scenario", name)
    with Server(tmp_path / "a.jgfx") as server:
        outside = [texture["name"] for texture in server.ask("resources")[0]["result"]["textures"]
                   if (texture["width"], texture["height"]) == (width, height)]
        images = [server.ask("image", texture=texture)[1] for texture in outside]
    blocks = [image[at:at + 12] for image in images for at in range(0, len(image), width * 4)]
    assert blocks and all(block in decompressed(tmp_path / "a.jgfx") for block in blocks)
    text = run("jgfx", "trim", "--redact", tmp_path / "a.jgfx", cwd=tmp_path).stdout
    assert "contents from outside GL: texture" in text and "a-redacted-remains.png" in text
    redacted = decompressed(tmp_path / "a-redacted.jgfx")
    assert not [block for block in blocks if block in redacted]


def test_what_cuda_wrote_is_replaced(tmp_path):
    capture(tmp_path / "a.jgfx", "5", "tegra-cudart-shared", "cuda_buffer", 10, **STAND_IN)
    answer = ask("trim", tmp_path / "a.jgfx", "--redact", "--output", tmp_path / "r.jgfx")
    written = [item["name"] for item in listed(answer, "removed")["outside"]["objects"]
               if item["kind"] == "buffer"]
    with Server(tmp_path / "a.jgfx") as server:
        contents = [server.ask("buffer", buffer=name)[1][:64] for name in written]
    assert contents and all(data in decompressed(tmp_path / "a.jgfx") for data in contents)
    assert not any(data in decompressed(tmp_path / "r.jgfx") for data in contents)


@needs_reports
@pytest.mark.parametrize("damage", ["cut", "data"])
def test_a_damaged_source_is_named_as_damaged(damage, tmp_path):
    path = tmp_path / "a.jgfx"
    capture(path, "0-1", "tiles", 2)
    data, at = bytearray(path.read_bytes()), 16
    while data[at:at + 4] != b"DATA":
        at += 24 + struct.unpack_from("<I", data, at + 8)[0]
    data[at + 30] ^= damage == "data"
    path.write_bytes(data[:-5] if damage == "cut" else data)
    assert "the original is damaged" in run("jgfx", "trim", path, "--redact", cwd=tmp_path).stdout
    assert "damaged_file" in notice_codes(ask("info", tmp_path / "a-redacted.jgfx"))
    done = run("jgfx", "report", path, "--redact", "--output", tmp_path / "r.zip")
    assert "this was made from is damaged" in done.stderr
    with zipfile.ZipFile(tmp_path / "r.zip") as archive:
        assert b"this was made from is damaged" in archive.read("summary.md")
