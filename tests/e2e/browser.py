"""Drives headless Chromium over a pipe, on local files, with its network switched off."""
import base64
import io
import json
import os
import select
import shutil
import subprocess

import pytest
from PIL import Image

from window import PATIENCE, wait_for

needs_browser = pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not installed")

FLAGS = """--headless --no-sandbox --disable-gpu --disable-dev-shm-usage --remote-debugging-pipe
    --no-first-run --no-default-browser-check --no-proxy-server --no-pings --disable-sync
    --disable-background-networking --disable-component-update --disable-domain-reliability
    --disable-extensions --disable-default-apps --disable-breakpad --password-store=basic
    --force-color-profile=srgb""".split() + ["--host-resolver-rules=MAP * ~NOTFOUND"]


class Browser:
    def __init__(self, folder):
        (commands, self.commands), (self.replies, replies) = os.pipe(), os.pipe()
        # Chromium wants the pipe as 3 and 4.
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh", *FLAGS,
             f"--user-data-dir={folder}", "about:blank"],
            stdin=commands, stdout=replies, stderr=subprocess.DEVNULL,
            env={"PATH": os.environ["PATH"], "HOME": str(folder)})
        os.close(commands)
        os.close(replies)
        self.unread, self.events, self.count, self.session = b"", [], 0, {}

    def __enter__(self):
        try:
            pages = wait_for(lambda: [target for target in self.call("Target.getTargets")
                                      ["targetInfos"] if target["type"] == "page"], "a tab")
            self.session = self.call("Target.attachToTarget", targetId=pages[0]["targetId"],
                                     flatten=True)
            for domain in ("Runtime", "Network", "Log"):
                self.call(f"{domain}.enable")
            self.call("Network.emulateNetworkConditions", offline=True, latency=0,
                      downloadThroughput=0, uploadThroughput=0)
            self.resize(1366, 768)
        except BaseException:
            self.__exit__()
            raise
        return self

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

    def call(self, method, **parameters):
        self.count += 1
        os.write(self.commands, json.dumps(
            {"id": self.count, "method": method, "params": parameters, **self.session}
        ).encode() + b"\0")
        while (message := self.receive()).get("id") != self.count:
            self.events.append(message)
        assert "error" not in message, message
        return message["result"]

    def resize(self, width, height, scale=1):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height,
                  deviceScaleFactor=scale, mobile=False)

    def evaluate(self, script):
        answer = self.call("Runtime.evaluate", expression=script, returnByValue=True,
                           awaitPromise=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def open(self, path):
        self.events.clear()
        self.call("Page.navigate", url=path.as_uri())
        wait_for(lambda: self.evaluate("document.readyState + location.href") ==
                 "complete" + path.as_uri(), "the page")
        self.settle()

    def settle(self):
        assert not self.complaints()
        wait_for(lambda: self.evaluate("!document.querySelector('[aria-busy=true]')"),
                 "the picture")

    def press(self, *keys):
        for key in keys:
            self.call("Input.dispatchKeyEvent", type="keyDown", key=key,
                      text=key if len(key) == 1 else "")
        self.settle()

    def click(self, selector):
        x, y = self.evaluate(f"""(box => [box.x + box.width / 2, box.y + box.height / 2])(
            document.querySelector({json.dumps(selector)}).getBoundingClientRect())""")
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)
        self.settle()

    def text(self, selector):
        return self.evaluate(f"document.querySelector({json.dumps(selector)}).innerText")

    def canvas(self, selector):
        url = self.evaluate(f"document.querySelector({json.dumps(selector)}).toDataURL()")
        return Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))).convert("RGB")

    def screenshot(self):
        return Image.open(io.BytesIO(base64.b64decode(self.call("Page.captureScreenshot")["data"])))

    def complaints(self):
        return [event for event in self.events
                if event["method"] in ("Runtime.exceptionThrown", "Log.entryAdded")
                and event["params"].get("entry", {}).get("level", "error") == "error"]

    def requests(self):
        return [event["params"]["request"]["url"] for event in self.events
                if event["method"] == "Network.requestWillBeSent"
                and not event["params"]["request"]["url"].startswith("data:")]
