"""The report's page: its address, its places, its filter and its values, in both browsers."""
import base64
import struct
import zlib
from itertools import accumulate
from urllib.parse import quote

from still_life import (AUTHORS_PLACE, BADGE, COPY, FLOOR, HEIGHT, PEDESTAL, STATUE, WIDTH, chosen,
                        is_inside, on_screen, selected_rows)
from still_life import scene_fixture  # noqa: F401
from test_report import AWKWARD, SHOWN, needs_reports, records_of

pytestmark = needs_reports
MARKED = "pixel=140,130&on=160x136"


def test_the_address_follows_the_view_and_back_undoes_it(browser, scene):
    browser.open(scene.page())
    browser.expect_address(f"#frame=2&draw=2&tab=summary&{MARKED}")
    browser.press("ArrowDown", "ArrowDown", "u", "ArrowRight")
    browser.point(on_screen(browser, 3, 4), presses=True)
    browser.expect_address("#frame=3&draw=4&tab=state&pixel=3,4&on=160x136")
    # The two steps are one entry.
    for entries, place, tab, pixel in ((-1, "Frame 3, draw 4", "State", "140, 130"),
                                       (-2, "Frame 2, draw 4", "Summary", "140, 130"),
                                       (-1, AUTHORS_PLACE, "Summary", "140, 130"),
                                       (4, "Frame 3, draw 4", "State", "3, 4")):
        browser.travel(entries)
        assert (browser.text("#place"), browser.text("#tabs .on")) == (place, tab)
        assert browser.text("#pixel").startswith(f"Marked {pixel} ")


def test_a_reload_keeps_all_of_the_view(browser, scene):
    def seen():
        return browser.text("main"), [round(edge) for edge in browser.box("#marker")], \
            browser.each("#filter", "it.value"), browser.canvas("#picture").tobytes()

    browser.open(scene.page(), "#draw=3")
    browser.press("a", "a", "Shift+ArrowLeft", "+", "t", "/", *"sta")
    browser.click("#tab button", "This frame")
    browser.point((0, 0))
    before = seen()
    browser.reload()
    assert seen() == before and chosen(browser) == ["depth"] and before[2] == ["sta"]


def test_more_changes_than_a_browser_takes_still_end_in_the_address(browser, scene):
    browser.open(scene.page())
    browser.evaluate("""[...Array(401).keys()].forEach(i => document.dispatchEvent(
        new KeyboardEvent("keydown", {key: i % 2 ? "ArrowUp" : "ArrowDown"})))""")
    browser.expect_address(f"#frame=2&draw=3&tab=summary&{MARKED}")
    browser.settle()


def test_an_address_is_only_text(browser, scene):
    text = quote(AWKWARD)
    browser.open(scene.page(), f"#frame={text}&tab=__proto__&show=constructor&pixel=1,%ZZ&zoom=9"
                               f"&call=-1&on={text}&filter={text}")
    assert (browser.text("#place"), chosen(browser)) == (AUTHORS_PLACE, ["color0"])
    assert f"no frame “{SHOWN[:40]}” and no tab “__proto__”" in browser.text("#message")
    assert browser.each("#filter", "it.value") == [AWKWARD]
    assert browser.evaluate("[window.hit ?? null, document.images.length]") == [None, 0]
    browser.evaluate("location.hash = '#frame=3&draw=99&tab=+Timing&pixel=1, 2'")
    browser.expect_address(f"#frame=3&draw={BADGE}&tab=timing&pixel=1,2&on=160x136")
    browser.settle()
    assert browser.text("#message") == "This report has no draw “99”, which the address names."


def test_marked_draws_have_every_attachment_and_true_values(browser, scene):
    browser.open(scene.page())
    for name, value in (("color0", "RGBA 1.0332031 0.25 1234 0.75"), ("color1", "RG 139993 5"),
                        ("depth", "Depth 0.5028"), ("stencil", "Stencil 5")):
        assert (chosen(browser), browser.text("#pixel")) == ([name], f"Marked 140, 130 {value}")
        assert "rough" not in browser.text("#caption")
        browser.press("a")
    browser.press("b", "a")
    for x, y in (0, 0), (127, 127), (128, 127), (127, 128), (WIDTH - 1, HEIGHT - 1):
        browser.point(on_screen(browser, x, y))
        assert browser.text("#hover") == f"Pointer {x}, {y} RG {1000 * x - 7} {HEIGHT - 1 - y}"
    browser.press("a")
    depths = browser.canvas("#picture")
    assert depths.getpixel((16, 0)) < depths.getpixel((140, 130)) < depths.getpixel((0, 0))
    browser.click(".texture", "lidar")
    browser.point(on_screen(browser, 9, 9))
    assert browser.text("#hover") == "Pointer 9, 9 R 1234.5"


def test_other_draws_say_what_was_left_out(browser, scene):
    browser.open(scene.page(), f"#frame=3&draw={PEDESTAL}&pixel=140,130")
    assert browser.text("#pixel") == "Marked 140, 130 RGB ≥1 ≈0.25 ≥1"
    assert "marked and bookmarked draws have the true ones" in browser.text("#caption")
    assert browser.each("#subjects .absent", "it.innerText") == ["depth", "stencil"]
    browser.press("a", "a")
    assert browser.box("#picture") is None
    assert "This draw's depth was left out" in browser.text("#no-picture")
    browser.click("#no-picture button", "frame 2, draw 3")
    assert browser.text("#place") == f"Frame 2, draw {STATUE}"
    assert browser.text("#pixel") == "Marked 140, 130 Depth 0.5028"


def test_a_small_page_keeps_the_marked_value_and_every_difference(chromium, scene):
    chromium.open(scene.page("--picture-size", "10"))
    assert chromium.text("#pixel") == "Marked 140, 130 RGBA 1.0332031 0.25 1234 0.75"
    assert "room for only some true values" in chromium.text("#caption")
    chromium.press("b")
    chromium.point(on_screen(chromium, 50, 50))
    assert chromium.text("#hover").endswith(" RGB ≈0.5 ≈0.25 ≥1")
    chromium.press("x")
    assert chromium.canvas("#picture").getpixel((21 // 16, 33 // 16)) == (255, 204, 0)


def words_in_tiles(path):
    """Every 32-bit value that a tile could hold, if it is one of four channels or of one."""
    found = set()
    for record in records_of(path):
        planes = zlib.decompress(base64.b64decode(record["zlib"])) if "tile" in record else b""
        for channels in (1, 4) if planes else ():
            count = len(planes) // channels // 4
            for start in range(0, len(planes), 4 * count):
                parts = [planes[start + byte * count:][:count] for byte in range(4)]
                found |= {total % 2**32 for total in accumulate(
                    int.from_bytes(bytes(delta), "little") for delta in zip(*parts))}
    return found


def test_redaction_reaches_the_true_values(scene):
    # The texture, what was drawn with it, and the stencil from before the frames.
    secrets = {*struct.unpack("2I", struct.pack("2f", 1234.5, 1234)), 77}
    plain, redacted = words_in_tiles(scene.report()), words_in_tiles(scene.report("--redact"))
    assert secrets <= plain and not secrets & redacted
    assert struct.unpack("I", struct.pack("f", 1.033203125))[0] in redacted
    assert b'"difference"' not in scene.page("--redact").read_bytes().partition(b'"records"')[0]


def test_going_to_a_place_drops_what_would_hide_it(browser, scene):
    browser.open(scene.page())
    plain = browser.canvas("#picture").tobytes()
    for key, draw in ("b", STATUE), ("m", PEDESTAL):
        browser.press("ArrowLeft" if key == "m" else "f", "d", "c", "/", *"copy", "Tab")
        browser.turn_wheel(on_screen(browser, 2, 2), -1000)
        browser.settle()
        assert selected_rows(browser) == [] and chosen(browser) == ["Device's picture"]
        assert not is_inside(browser.box("#marker"), browser.box("#stage"))
        browser.press(key)
        assert browser.text("#place") == f"Frame 2, draw {draw}"
        assert selected_rows(browser) == [draw] and chosen(browser) == ["color0"]
        assert is_inside(browser.box("#marker"), browser.box("#stage"))
    assert browser.canvas("#picture").tobytes() == plain


def test_the_marker_stays_off_unrelated_textures(browser, scene):
    browser.open(scene.page())
    browser.click(".texture", "lidar")
    assert browser.box("#marker") is None and "another image" in browser.text("#pixel")
    browser.press("ArrowDown", "ArrowDown")
    browser.click(".texture", "scene")
    assert chosen(browser) == ["scene"] and browser.box("#marker")


def test_a_bookmark_that_is_no_draw_says_where_it_leads(browser, scene):
    browser.open(scene.page())
    assert "so the page shows the next one, draw 1" in browser.text("#tab")
    browser.press("b")
    assert browser.text("#message") == ""
    browser.press("b")
    assert browser.text("#place") == f"Frame 3, draw {BADGE}"
    assert browser.text("#message").endswith(f"the last one before it, draw {BADGE}.")
    browser.press("b")
    browser.reload()
    assert browser.text("#message").startswith(f"Call {scene.bookmarks[0]}: glUniform1f(")
    assert browser.text("#message").endswith(f"the next one, draw {FLOOR}.")
    assert browser.text("#pixel") == "Marked 140, 130 RGBA 0.5 0.25 1234 0.75"
    browser.press("ArrowDown")
    assert browser.text("#message") == ""


def test_the_filter_covers_all_frames_and_all_that_rows_show(browser, scene):
    def listed():
        return browser.each("#list [role=option] .number", "+it.innerText")

    browser.open(scene.page())
    row = browser.text("#list .on").replace("\n", " ").replace("●", "")
    for words, draws, count in (
            ("PEDESTAL", [PEDESTAL] * 3, "3 of 18 draws match, in 3 frames"),
            (" statue  lidar", [STATUE] * 3, "3 of 18 draws match, in 3 frames"),
            ("ys(tri copy", [COPY] * 3, "3 of 18 draws match, in 3 frames"),
            ("no such", [], "0 of 18 draws match")):
        browser.press("/", *words)
        assert (listed(), browser.text("#count")) == (draws, count)
        browser.press("Escape")
        assert listed() == list(range(6)) and browser.each("#filter", "it.value") == [""]
    browser.open(scene.page(), f"#filter={quote(row)}")
    assert selected_rows(browser) == [PEDESTAL]
    browser.press("/", *"badge", "Enter", "ArrowDown")
    assert (browser.text("#place"), selected_rows(browser)) == (f"Frame 3, draw {BADGE}", [BADGE])


def test_a_step_leaves_the_readout_at_the_pointer(browser, scene):
    browser.open(scene.page())
    browser.point(on_screen(browser, 18, 3))
    assert browser.text("#hover") == "Pointer 18, 3 RGBA 0.5 0.25 1234 0.75"
    browser.press("ArrowDown")
    assert browser.text("#hover") == "Pointer 18, 3 RGBA 0.125 0.25 1234 0.75"
    browser.press("ArrowDown")
    assert browser.text("#hover") == "Pointer 18, 3 RGB 32 64 255"
    assert browser.text("#pixel") == "Marked 140, 130 RGB 255 64 255"


def test_differences_show_where_they_are(browser, scene):
    def colored():
        picture = browser.canvas("#picture")
        return {(x, y) for x in range(WIDTH) for y in range(HEIGHT)
                if picture.getpixel((x, y))[0] == 255}

    browser.open(scene.page())
    browser.click("#chips button", "differs from the device in 6 pixels")
    assert colored() == {(x, y) for x in (21, 22, 23) for y in (33, 34)}
    assert browser.text("#pixel") == "Marked 21, 33 replay: RGB 100 64 255 device: RGB 103 64 255"
    assert is_inside(on_screen(browser, 23, 34) * 2, browser.box("#extent"))
    browser.press("m", "ArrowDown", "c")
    assert colored() == {(x, y) for x in range(8, 24) for y in range(8)}
    assert f"that of frame 1, draw {STATUE} in 128 pixels" in browser.text("#caption")
    browser.press("ArrowUp")
    assert colored() == set()


def test_timing_ranks_all_frames_together(browser, scene):
    def ranked():
        rows = browser.each("#tab table:last-child tr.go",
                            "[...it.cells].map(cell => cell.innerText)")
        times = [float(row[-1].split()[0]) * (1000 if "ms" in row[-1] else 1) for row in rows]
        assert times == sorted(times, reverse=True)
        return sorted((int(row[0]), int(row[1])) for row in rows)

    browser.open(scene.page(), "#tab=timing")
    assert ranked() == [(frame, draw) for frame in (1, 2, 3) for draw in range(6)]
    browser.click("#tab button", "This frame")
    browser.click("#tab table:last-child button", "badge")
    assert ranked() == [(2, draw) for draw in range(6)]
    assert "badge" in browser.text("#tab table:last-child .on")
