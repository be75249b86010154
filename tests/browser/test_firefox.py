"""One game in the system's Firefox, by WebDriver BiDi: Playwright drives only its own build."""

import json
import os
import subprocess
from itertools import count

from websockets.sync.client import connect

from tests.boards import A
from tests.browser.programs import required, running
from tests.browser.tabs import WINNING_CELLS
from tests.hosting.playing import eventually, is_listening
from tests.servers import free_port


class Firefox:
    def __init__(self, connection):
        self.connection, self.ids = connection, count(1)
        self.call("session.new", capabilities={})
        self.context = self.call("browsingContext.create", type="tab")["context"]

    def call(self, method, **params):
        self.connection.send(json.dumps({"id": next(self.ids), "method": method, "params": params}))
        answer = json.loads(self.connection.recv(60))
        assert answer["type"] == "success", answer
        return answer["result"]

    def open(self, url):
        self.call("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def evaluate(self, script):
        terms = {"target": {"context": self.context}, "awaitPromise": True}
        answer = self.call("script.evaluate", expression=script, **terms)
        assert answer["type"] == "success", answer
        return answer["result"].get("value")

    def click(self, x, y, button=0):
        box = f"JSON.stringify(document.getElementById('c-{x}-{y}').getBoundingClientRect())"
        box = json.loads(self.evaluate(box))
        actions = [
            {"type": "pointerMove", "x": int(box["x"]) + 8, "y": int(box["y"]) + 8},
            *({"type": kind, "button": button} for kind in ("pointerDown", "pointerUp")),
        ]
        mouse = {"type": "pointer", "id": "mouse", "actions": actions}
        self.call("input.performActions", context=self.context, actions=[mouse])


def play(firefox, site):
    firefox.open(f"{site.url}/games/import/")
    text = json.dumps(A.replace(" ", "\n"))
    firefox.open(
        firefox.evaluate(
            f"const form = document.querySelector('main form'); form.elements.text.value = {text};"
            "fetch('', {method: 'POST', body: new FormData(form)}).then(reply => reply.url)"
        )
    )
    figures = "document.getElementById('game').dataset"
    eventually(lambda: firefox.evaluate(f"'live' in {figures}"))
    firefox.click(3, 3, button=2)
    for point in WINNING_CELLS:
        firefox.click(*point)
    eventually(lambda: firefox.evaluate(f"{figures}.status") == "won")
    assert firefox.evaluate("document.getElementById('c-3-3').dataset.state") == "marked"
    assert "You won" in firefox.evaluate("document.getElementById('outcome').textContent")
    posted = "performance.getEntriesByType('resource').some(each => each.name.endsWith('/moves/'))"
    assert firefox.evaluate(posted) is False


def test_a_game_is_won_over_the_socket(site, tmp_path):
    program, port = required("firefox-esr", "firefox"), free_port()
    options = [
        "--headless",
        "--no-remote",
        "--profile",
        tmp_path,
        f"--remote-debugging-port={port}",
    ]
    quietly = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with running(program, *options, env={**os.environ, "HOME": str(tmp_path)}, **quietly):
        eventually(lambda: is_listening(port))
        with connect(f"ws://127.0.0.1:{port}/session", proxy=None) as connection:
            play(Firefox(connection), site)
