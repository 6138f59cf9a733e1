"""The report's page on small screens, with fingers, with the keyboard alone, and for weak eyes."""
import pytest

from browser import DESK, PHONE
from still_life import AUTHORS_PLACE, FLOOR, STATUE, chosen, is_inside, on_screen
from still_life import scene_fixture  # noqa: F401
from test_report import needs_reports

pytestmark = needs_reports

# WCAG's ratio for each text, placeholder and line number, over all the backgrounds behind it.
CONTRASTS = """(() => {
    const parse = text => {
        const [r, g, b, a = 1] = text.match(/[\\d.]+/g).map(Number);
        return [...[r, g, b].map(part => text.startsWith("color(") ? part : part / 255), a];
    };
    const over = (top, below) => below.map((part, i) => top[i] * top[3] + part * (1 - top[3]));
    const behind = it => !it ? [1, 1, 1]
        : over(parse(getComputedStyle(it).backgroundColor), behind(it.parentElement));
    const light = color => 0.05 + [0.2126, 0.7152, 0.0722].reduce((sum, weight, i) => sum + weight *
        (color[i] <= 0.04045 ? color[i] / 12.92 : ((color[i] + 0.055) / 1.055) ** 2.4), 0);
    const contrast = (it, part) => {
        const back = behind(it), color = parse(getComputedStyle(it, part).color);
        const ratio = light(over(color, back)) / light(back);
        return [Math.max(ratio, 1 / ratio), it.outerHTML.slice(0, 120)];
    };
    const hasText = it => [...it.childNodes].some(node => node.data?.trim());
    return [
        ...[...document.body.querySelectorAll("*")]
            .filter(it => hasText(it) && it.checkVisibility()).map(it => contrast(it)),
        ...[...document.querySelectorAll(".line:first-child")].map(it => contrast(it, "::before")),
        contrast(document.getElementById("filter"), "::placeholder")];
})()"""


def test_every_text_has_the_contrast_of_wcag_aa(browser, scene):
    browser.open(scene.page())
    for keys in ["i"], ["b", "u"], ["s"], ["t"], ["b", "w"], ["Home", "a", "?"]:
        browser.press(*keys)
        ratios = browser.evaluate(CONTRASTS)
        assert len(ratios) > 40 and min(ratios)[0] >= 4.5, min(ratios)


@pytest.mark.parametrize("size", [DESK, PHONE], ids=["desk", "phone"])
def test_no_number_and_no_line_is_cut(browser, scene, size):
    def is_all_in_sight():
        return all(browser.each("html, #tab, #tab :is(td, .matrix, pre), footer, header",
                                "it.scrollWidth <= it.clientWidth"))

    browser.open(scene.page(), "#tab=state", size)
    matrices = browser.each(".matrix", "it.innerText.split('\\n').join(' ')")
    assert any(text.startswith("-1.235e-6 -6.173e-6") and text.endswith(" 2.778e-9")
               for text in matrices)
    assert {"1 3 5 2 4 6", "7 9 11 8 10 12"} <= set(matrices) and is_all_in_sight()
    browser.press("s", "End")
    browser.find(".line", "the end of a long line")
    browser.settle()
    assert is_all_in_sight() and max(browser.each(".line", "it.offsetHeight")) > 50
    for key in "itw":
        browser.press(key)
        assert is_all_in_sight()


def test_page_down_scrolls_a_shader(browser, scene):
    def scrolled():
        return browser.each("#tab", "it.scrollTop")[0]

    browser.open(scene.page(), "#tab=shaders")
    browser.press("PageDown")
    first = scrolled()
    browser.click("#tab")
    browser.press("PageDown")
    second = scrolled()
    assert 300 < first < second and browser.text("#place") == AUTHORS_PLACE
    browser.press("ArrowDown")
    assert scrolled() == second
    browser.click("#list [role=option]", "floor")
    browser.press("PageDown")
    assert browser.text("#place") == f"Frame 3, draw {FLOOR}"


def test_the_keyboard_alone_reaches_everything(browser, scene):
    def focused():
        return browser.each(":focus", "it.id || it.innerText.split('\\n')[0]")[0]

    def tab_to(name):
        for _ in range(30):
            browser.press("Tab")
            assert browser.each(":focus", "getComputedStyle(it).outlineStyle") == ["solid"]
            if focused() == name:
                return
        raise AssertionError(f"Tab does not reach {name}")

    browser.open(scene.page(), "#frame=2&draw=2")
    assert browser.each("body *", "!!it.onclick && it.tabIndex < 0 && !it.closest('#list')") \
        .count(True) == 0
    tab_to("list")
    browser.press("ArrowDown")
    assert browser.each("#list", "it.getAttribute('aria-activedescendant')") == \
        browser.each("#list .on", "it.id")
    tab_to("depth")
    browser.press("Enter")
    assert chosen(browser) == ["depth"] and focused() == "depth"
    tab_to("stage")
    browser.press("Shift+ArrowUp", "Shift+ArrowUp", *"+++++", *["Shift+ArrowLeft"] * 6)
    assert browser.text("#pixel") == "Marked 74, 67 Depth 0.75"
    assert is_inside(browser.box("#marker"), browser.box("#stage"))
    tab_to("Summary")
    browser.press("ArrowRight")
    assert focused() == browser.text("#tabs .on") == "State"
    tab_to("tab")
    browser.press("Tab", " ")
    assert "GL_SCISSOR_TEST" in browser.text("#tab") and browser.each(":focus", "it.checked")[0]
    browser.press("w")
    tab_to("next")
    browser.press("Enter", "Shift+Tab", " ", "?")
    assert browser.text("#place") == f"Frame 2, draw {STATUE}" and browser.box("#keys")
    browser.press("Escape")
    assert browser.box("#keys") is None and focused() == "previous"


def line(start, end):
    return [(start[0] + (end[0] - start[0]) * i // 4, start[1] + (end[1] - start[1]) * i // 4)
            for i in range(5)]


def test_a_phone_has_buttons_pinch_and_a_picture_that_stays(browser, scene):
    def width():
        return browser.box("#picture")[2] - browser.box("#picture")[0]

    browser.open(scene.page(), size=PHONE)
    x, y = browser.find("#stage")
    fitted, picture = width(), browser.box("#picture")
    browser.touch(line((20, y), (380, y)))
    assert browser.box("#picture") == picture and "140, 130" in browser.text("#pixel")
    browser.touch(line((x - 30, y), (x - 90, y)), line((x + 30, y), (x + 90, y)))
    assert width() == pytest.approx(3 * fitted, abs=1) and "140, 130" in browser.text("#pixel")
    for _ in range(2):
        browser.touch(line((20, y - 110), (380, y + 110)))
    stage = browser.box("#stage")
    assert browser.box("#picture")[:2] == pytest.approx([stage[0] + 8, stage[1] + 8], abs=1)
    browser.touch([on_screen(browser, 18, 3)])
    assert browser.text("#pixel") == "Marked 18, 3 RGBA 0.5 0.25 1234 0.75"
    browser.touch(line((x - 150, y), (x - 10, y)), line((x + 150, y), (x + 10, y)))
    browser.click("#zoom button", "Fit")
    assert width() == fitted
    for button, draw in ("#next", 3), ("#next", 4), ("#previous", 3):
        box = browser.box(button)
        assert is_inside(box, (0, 0, *PHONE)) and box[3] - box[1] >= 36
        browser.click(button)
        assert browser.text("#place") == f"Frame 2, draw {draw}"


def test_a_swipe_over_a_fitted_picture_scrolls_the_page(chromium, scene):
    """Firefox's remote control sends touches to the page only, and never scrolls by them."""
    chromium.open(scene.page(), size=PHONE)
    x, y = chromium.find("#stage")
    chromium.touch(line((x, y + 100), (x, y - 100)))
    assert chromium.evaluate("scrollY") > 0
    assert is_inside(chromium.box("#picture"), chromium.box("#stage"))
