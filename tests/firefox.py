"""Debian's Firefox, by WebDriver BiDi, with the few calls of Playwright's page that tests need.

Playwright itself asks for commands that this Firefox does not have.
"""

import json
import re
import subprocess
from contextlib import contextmanager
from types import SimpleNamespace

from websockets.sync.client import connect


@contextmanager
def launched(path, profile):
    command = [path, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(filter(None, (re.search(r"ws://\S+", one) for one in process.stderr)))[0]
            with connect(f"{address}/session", max_size=None, proxy=None) as socket:
                yield Firefox(socket)
        finally:
            process.kill()


class Firefox:
    def __init__(self, socket):
        self.socket = socket
        self.send("session.new", capabilities={})
        self.mouse, self.keyboard = (
            SimpleNamespace(click=self._click),
            SimpleNamespace(press=self._press),
        )

    def send(self, method, **params):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        answer = json.loads(self.socket.recv(60))
        assert answer["type"] == "success", answer
        return answer["result"]

    def new_page(self, viewport):
        self.context = self.send("browsingContext.create", type="tab")["context"]
        self.send("browsingContext.setViewport", context=self.context, viewport=viewport)
        return self

    def on(self, event, handler):
        """Console messages and requests are watched in Chromium alone."""

    def goto(self, url):
        self.send("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def evaluate(self, function, argument=None):
        code = (
            f"(async () => JSON.stringify((await ({function})({json.dumps(argument)})) ?? null))()"
        )
        found = self.send(
            "script.evaluate", expression=code, target={"context": self.context}, awaitPromise=True
        )
        assert found["type"] == "success", found
        return json.loads(found["result"]["value"])

    def _act(self, kind, *actions):
        source = {"type": kind, "id": kind, "actions": actions}
        self.send("input.performActions", context=self.context, actions=[source])

    def _click(self, x, y):
        presses = ({"type": one, "button": 0} for one in ("pointerDown", "pointerUp"))
        self._act("pointer", {"type": "pointerMove", "x": x, "y": y}, *presses)

    def _press(self, key):
        value = {"Escape": "\ue00c", "Space": " "}[key]
        self._act("key", *({"type": one, "value": value} for one in ("keyDown", "keyUp")))
