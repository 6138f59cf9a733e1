"""Chromium, through the DevTools protocol on a pipe."""
import json
import os
import select
import subprocess

from browser import Browser, decode_png
from window import PATIENCE, wait_for

FLAGS = """--headless --no-sandbox --disable-gpu --disable-dev-shm-usage --remote-debugging-pipe
    --no-first-run --no-default-browser-check --no-proxy-server --no-pings --disable-sync
    --disable-background-networking --disable-component-update --disable-domain-reliability
    --disable-extensions --disable-default-apps --disable-breakpad --password-store=basic
    --force-color-profile=srgb""".split() + ["--host-resolver-rules=MAP * ~NOTFOUND"]
# The browser's own handling of a key, such as moving the focus, goes by these.
KEY_CODES = {"Backspace": 8, "Tab": 9, "Enter": 13, "Escape": 27, " ": 32, "PageUp": 33,
             "PageDown": 34, "End": 35, "Home": 36, "ArrowLeft": 37, "ArrowUp": 38,
             "ArrowRight": 39, "ArrowDown": 40}
SHIFT = 8


class Chromium(Browser):
    def __init__(self, folder):
        super().__init__()
        (commands, self.commands), (self.replies, replies) = os.pipe(), os.pipe()
        # Chromium wants the pipe as 3 and 4.
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh", *FLAGS,
             f"--user-data-dir={folder}", "about:blank"],
            stdin=commands, stdout=replies, stderr=subprocess.DEVNULL,
            env={"PATH": os.environ["PATH"], "HOME": str(folder)})
        os.close(commands)
        os.close(replies)
        self.unread, self.session = b"", {}

    def connect(self):
        pages = wait_for(lambda: [target for target in self.call("Target.getTargets")
                                  ["targetInfos"] if target["type"] == "page"], "a tab")
        self.session = self.call("Target.attachToTarget", targetId=pages[0]["targetId"],
                                 flatten=True)
        for domain in ("Runtime", "Network", "Log", "Page"):
            self.call(f"{domain}.enable")
        self.call("Network.emulateNetworkConditions", offline=True, latency=0,
                  downloadThroughput=0, uploadThroughput=0)

    def __exit__(self, *_):
        os.close(self.commands)
        os.close(self.replies)
        self.process.terminate()
        self.process.wait(timeout=PATIENCE)

    def receive(self):
        while b"\0" not in self.unread:
            assert select.select([self.replies], [], [], 2 * PATIENCE)[0], "Chromium is silent"
            more = os.read(self.replies, 1 << 20)
            assert more, "Chromium has ended"
            self.unread += more
        message, _, self.unread = self.unread.partition(b"\0")
        return json.loads(message)

    def send(self, message):
        os.write(self.commands, json.dumps({**message, **self.session}).encode() + b"\0")

    def resize(self, width, height):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height,
                  deviceScaleFactor=1, mobile=width < height)
        self.call("Emulation.setTouchEmulationEnabled", enabled=width < height)

    def evaluate(self, script):
        answer = self.call("Runtime.evaluate", expression=script, returnByValue=True,
                           awaitPromise=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def await_load(self, method, **parameters):
        first = len(self.events)
        self.call(method, **parameters)
        while not any(event["method"] == "Page.loadEventFired" for event in self.events[first:]):
            self.events.append(self.receive())

    def load(self, url):
        self.await_load("Page.navigate", url=url)

    def reload(self):
        self.await_load("Page.reload")
        self.settle()

    def send_keys(self, chords):
        for *shift, key in chords:
            fields = {"key": key, "windowsVirtualKeyCode": KEY_CODES.get(key, 0),
                      "modifiers": SHIFT if shift else 0}
            self.call("Input.dispatchKeyEvent", type="keyDown", **fields,
                      text="\r" if key == "Enter" else key if len(key) == 1 else "")
            self.call("Input.dispatchKeyEvent", type="keyUp", **fields)

    def send_mouse(self, path, presses):
        def send(kind, point, is_down):
            self.call("Input.dispatchMouseEvent", type=kind, x=point[0], y=point[1], clickCount=1,
                      button="left" if is_down else "none")

        for i, point in enumerate(path):
            send("mouseMoved", point, presses and i)
            if presses and not i:
                send("mousePressed", point, True)
        if presses:
            send("mouseReleased", path[-1], True)

    def turn_wheel(self, point, distance):
        self.call("Input.dispatchMouseEvent", type="mouseWheel", x=point[0], y=point[1], deltaX=0,
                  deltaY=distance)

    def send_touches(self, paths):
        for i, points in enumerate(zip(*paths)):
            self.call("Input.dispatchTouchEvent", type="touchMove" if i else "touchStart",
                      touchPoints=[{"id": n, "x": x, "y": y} for n, (x, y) in enumerate(points)])
        self.call("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])

    def screenshot(self):
        return decode_png(self.call("Page.captureScreenshot")["data"])

    def complaints(self):
        return [event for event in self.events
                if event["method"] in ("Runtime.exceptionThrown", "Log.entryAdded")
                and event["params"].get("entry", {}).get("level", "error") == "error"]

    def requested(self):
        return [event["params"]["request"]["url"] for event in self.events
                if event["method"] == "Network.requestWillBeSent"]
