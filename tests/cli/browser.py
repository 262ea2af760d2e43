"""Drives headless Chromium through the DevTools protocol, on a pair of pipes."""

import base64
import json
import os
import select
import subprocess
import tempfile

FLAGS = [
    "--headless",
    "--no-sandbox",  # The sandbox does not start as root, as in a container.
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--remote-debugging-pipe",
]
KEY_CODES = {"Tab": 9, "Enter": 13, "ArrowLeft": 37, "ArrowDown": 40}
CONTROL, SHIFT = 2, 8
PATIENCE_SECONDS = 60


class Browser:
    """One tab. `events` holds what it has reported since its page was opened."""

    def __init__(self):
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        # Chromium reads descriptor 3 and writes descriptor 4.
        launch = ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh"]
        self.process = subprocess.Popen(
            [*launch, *FLAGS, f"--user-data-dir={self.profile.name}"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self.unread, self.events, self.session = b"", [], {}
        tab = self.send("Target.createTarget", url="about:blank")
        self.session = self.send("Target.attachToTarget", **tab, flatten=True)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.send(f"{domain}.enable")
        self.send("Emulation.setFocusEmulationEnabled", enabled=True)

    def close(self):
        self.process.communicate()  # It exits when its pipe closes.
        self.profile.cleanup()

    def receive(self):
        while b"\0" not in self.unread:
            if not select.select([self.process.stdout], [], [], PATIENCE_SECONDS)[0]:
                raise TimeoutError("Chromium does not answer")
            block = os.read(self.process.stdout.fileno(), 1 << 16)
            if not block:
                raise RuntimeError("Chromium has stopped, or is not installed")
            self.unread += block
        message, self.unread = self.unread.split(b"\0", 1)
        self.events.append(json.loads(message))
        return self.events[-1]

    def send(self, method, **params):
        message = {"id": 1, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(message).encode() + b"\0")
        self.process.stdin.flush()
        while "id" not in (reply := self.receive()):
            pass
        if "error" in reply:
            raise RuntimeError(reply["error"])
        return reply["result"]

    def reported(self, *methods):
        return [event["params"] for event in self.events if event.get("method") in methods]

    def open(self, path, width=1200, height=900, fragment=""):
        """Always loads it afresh, even if only the fragment differs from the present address."""
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.send("Emulation.setDeviceMetricsOverride", **size)
        self.load("about:blank")
        self.load(path.as_uri() + fragment)

    def load(self, url):
        self.events.clear()
        self.send("Page.navigate", url=url)
        while not self.reported("Page.loadEventFired"):
            self.receive()

    def evaluate(self, expression):
        reply = self.send(
            "Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True
        )
        if "exceptionDetails" in reply:
            raise RuntimeError(reply["exceptionDetails"])
        return reply["result"].get("value")

    def each(self, selector, member="textContent"):
        elements = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.evaluate(f"{elements}.map((element) => element.{member})")

    def centre(self, selector):
        element = f"document.querySelector({json.dumps(selector)})"
        self.evaluate(f"{element}.scrollIntoView({{block: 'center'}})")
        box = self.evaluate(f"{element}.getBoundingClientRect().toJSON()")
        return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}

    def mouse(self, kind, where, **more):
        self.send("Input.dispatchMouseEvent", type=kind, button="left", **where, **more)

    def click(self, selector, modifiers=0):
        """With the mouse, so that a covered or hidden element is missed."""
        where = self.centre(selector)
        for kind in ("mousePressed", "mouseReleased"):
            self.mouse(kind, where, clickCount=1, modifiers=modifiers)

    def press(self, key, modifiers=0):
        code = KEY_CODES.get(key) or ord(key.upper())
        event = {"key": key, "windowsVirtualKeyCode": code, "modifiers": modifiers}
        text = {"Enter": "\r"}.get(key, key if len(key) == 1 and not modifiers else "")
        self.send("Input.dispatchKeyEvent", type="keyDown", text=text, **event)
        self.send("Input.dispatchKeyEvent", type="keyUp", **event)

    def screenshot(self):
        """The bytes of a PNG file."""
        return base64.b64decode(self.send("Page.captureScreenshot")["data"])

    def disturbances(self):
        """The page's errors and messages, and what it asked for beside itself."""
        self.evaluate("0")
        noise = ("Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded")
        asked = [sent["request"]["url"] for sent in self.reported("Network.requestWillBeSent")]
        return self.reported(*noise) + [url for url in asked[1:] if not url.startswith("data:")]
