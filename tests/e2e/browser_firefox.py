"""Firefox ESR, through WebDriver BiDi on a port of this machine that it chooses."""
import json
import os
import socket
import subprocess

import websocket

from browser import Browser, decode_png
from window import PATIENCE, wait_for

PREFERENCES = {
    "network.dns.disabled": True, "network.trr.mode": 5, "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False, "network.connectivity-service.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1", "dom.push.enabled": False,
    "app.normandy.enabled": False, "extensions.update.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.healthreport.uploadEnabled": False, "media.gmp-manager.updateEnabled": False,
    "browser.safebrowsing.update.enabled": False, "browser.region.network.url": "",
    "browser.newtabpage.enabled": False, "browser.newtab.preload": False,
    "dom.ipc.processPrelaunch.enabled": False, "dom.w3c_touch_events.enabled": 1,
    "general.smoothScroll": False, "ui.prefersReducedMotion": 1,
}
KEYS = {"Backspace": "\ue003", "Tab": "\ue004", "Enter": "\ue006", "Shift": "\ue008",
        "Escape": "\ue00c", "PageUp": "\ue00e", "PageDown": "\ue00f", "End": "\ue010",
        "Home": "\ue011", "ArrowLeft": "\ue012", "ArrowUp": "\ue013", "ArrowRight": "\ue014",
        "ArrowDown": "\ue015"}


def pointer(name, kind, path, presses):
    moves = [{"type": "pointerMove", "x": x, "y": y} for x, y in path]
    if presses:
        moves = [moves[0], {"type": "pointerDown", "button": 0}, *moves[1:],
                 {"type": "pointerUp", "button": 0}]
    return {"type": "pointer", "id": name, "parameters": {"pointerType": kind}, "actions": moves}


class Firefox(Browser):
    def __init__(self, folder):
        super().__init__()
        (folder / "user.js").write_text("".join(
            f"user_pref({json.dumps(name)}, {json.dumps(value)});\n"
            for name, value in PREFERENCES.items()))
        self.port_file, self.socket, self.tab = folder / "WebDriverBiDiServer.json", None, None
        self.process = subprocess.Popen(
            ["firefox-esr", "--headless", "--no-remote", "--profile", folder,
             "--remote-debugging-port", "0", "about:blank"],
            stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
            env={"PATH": os.environ["PATH"], "HOME": str(folder), "MOZ_CRASHREPORTER_DISABLE": "1",
                 "MOZ_DISABLE_NONLOCAL_CONNECTIONS": "1"})

    def connect(self):
        wait_for(lambda: self.port_file.exists() and "}" in self.port_file.read_text(), "Firefox")
        port = json.loads(self.port_file.read_text())["ws_port"]
        # With a socket of its own, the library would heed a proxy in the environment.
        self.socket = websocket.create_connection(
            f"ws://127.0.0.1:{port}/session", suppress_origin=True, skip_utf8_validation=True,
            socket=socket.create_connection(("127.0.0.1", port), 2 * PATIENCE))
        self.call("session.new", capabilities={})
        # In the first tab, the address bar has the focus.
        self.tab = self.call("browsingContext.create", type="tab")["context"]
        self.call("session.subscribe", events=["log.entryAdded", "network.beforeRequestSent"])

    def __exit__(self, *_):
        if self.socket:
            self.socket.shutdown()
        self.process.terminate()
        self.process.wait(timeout=PATIENCE)

    def receive(self):
        return json.loads(self.socket.recv())

    def send(self, message):
        self.socket.send(json.dumps(message))

    def resize(self, width, height):
        self.call("browsingContext.setViewport", context=self.tab,
                  viewport={"width": width, "height": height})

    def evaluate(self, script):
        answer = self.call(
            "script.evaluate", target={"context": self.tab}, awaitPromise=True,
            expression=f"Promise.resolve({script}).then(value => JSON.stringify(value ?? null))")
        assert answer["type"] == "success", answer
        return json.loads(answer["result"]["value"])

    def load(self, url):
        self.call("browsingContext.navigate", context=self.tab, url=url, wait="complete")

    def reload(self):
        self.call("browsingContext.reload", context=self.tab, wait="complete")
        self.settle()

    def perform(self, *sources):
        self.call("input.performActions", context=self.tab, actions=sources)

    def send_keys(self, chords):
        self.perform({"type": "key", "id": "keys", "actions": [
            {"type": kind, "value": KEYS.get(key, key)} for chord in chords
            for kind, keys in (("keyDown", chord), ("keyUp", chord[::-1])) for key in keys]})

    def send_mouse(self, path, presses):
        self.perform(pointer("mouse", "mouse", path, presses))

    def turn_wheel(self, point, distance):
        self.perform({"type": "wheel", "id": "wheel", "actions": [
            {"type": "scroll", "x": point[0], "y": point[1], "deltaX": 0, "deltaY": distance}]})

    def send_touches(self, paths):
        self.perform(*(pointer(f"finger {n}", "touch", path, True) for n, path in enumerate(paths)))

    def screenshot(self):
        return decode_png(self.call("browsingContext.captureScreenshot", context=self.tab)["data"])

    def complaints(self):
        return [event for event in self.events
                if event["method"] == "log.entryAdded" and event["params"]["level"] == "error"]

    def requested(self):
        return [event["params"]["request"]["url"] for event in self.events
                if event["method"] == "network.beforeRequestSent"]
