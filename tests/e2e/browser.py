"""Uses a report's page as a person would, in a headless browser with its network switched off.

A subclass speaks one browser's protocol. Keys have their names in the DOM, as in "Shift+ArrowUp",
and points are x and y in the window.
"""
import base64
import io
import json

from PIL import Image

from window import wait_for

DESK, PHONE = (1280, 800), (390, 720)
SETTLED = """new Promise(resolve => {
    const check = () =>
        document.body.ariaBusy === "true" ? requestAnimationFrame(check) : resolve();
    requestAnimationFrame(check);
})"""


def decode_png(text):
    return Image.open(io.BytesIO(base64.b64decode(text))).convert("RGB")


class Browser:
    def __init__(self):
        self.events, self.count, self.loads, self.size, self.url = [], 0, 0, None, ""

    def __enter__(self):
        try:
            self.connect()
        except BaseException:
            self.__exit__()
            raise
        return self

    def call(self, method, **parameters):
        self.count += 1
        self.send({"id": self.count, "method": method, "params": parameters})
        while (message := self.receive()).get("id") != self.count:
            self.events.append(message)
        assert "error" not in message, message
        return message["result"]

    def open(self, path, fragment="", size=DESK):
        if size != self.size:
            self.resize(*size)
            self.size = size
        self.events.clear()
        # With only another fragment, the page would not load again.
        self.loads += 1
        self.url = f"{path.as_uri()}?{self.loads}"
        self.load(self.url + fragment)
        self.settle()

    def settle(self):
        self.evaluate(SETTLED)
        assert not self.complaints()

    def expect_address(self, fragment):
        wait_for(lambda: self.evaluate("location.hash") == fragment,
                 lambda: f"{fragment} in place of {self.evaluate('location.hash')}")

    def travel(self, entries):
        """Back or forward, within the page."""
        self.evaluate(f"""new Promise(resolve => {{
            addEventListener("popstate", () => resolve(), {{once: true}});
            history.go({entries});
        }})""")
        self.settle()

    def press(self, *keys):
        self.send_keys([key.split("+") if len(key) > 1 else [key] for key in keys])
        self.settle()

    def each(self, selector, expression):
        """The expression's value for each element that matches, as `it`."""
        return self.evaluate(
            f"[...document.querySelectorAll({json.dumps(selector)})].map(it => {expression})")

    def text(self, selector):
        return self.each(selector, "it.innerText")[0]

    def box(self, selector):
        """Left, top, right and bottom, or None if it is hidden."""
        return self.each(selector, """it.checkVisibility() ? (({left, top, right, bottom}) =>
            [left, top, right, bottom])(it.getBoundingClientRect()) : null""")[0]

    def find(self, selector, text=""):
        """Scrolls to the first that matches and has the text, and gives its middle."""
        return self.evaluate(f"""(it => {{
            it.scrollIntoView({{block: "nearest"}});
            const box = it.getBoundingClientRect();
            return [Math.round(box.x + box.width / 2), Math.round(box.y + box.height / 2)];
        }})([...document.querySelectorAll({json.dumps(selector)})].find(
            it => it.textContent.includes({json.dumps(text)})))""")

    def point(self, *path, presses=False):
        self.send_mouse(path, presses)
        self.settle()

    def click(self, selector, text=""):
        self.point(self.find(selector, text), presses=True)

    def touch(self, *paths):
        """Each finger comes down at the start of its path, and lifts at its end."""
        self.send_touches(paths)
        self.settle()

    def canvas(self, selector):
        return decode_png(self.each(selector, "it.toDataURL()")[0].partition(",")[2])

    def foreign_requests(self):
        return [url for url in self.requested() if not url.startswith(("data:", self.url))]
