"""The page in Debian's Firefox. Playwright cannot drive that, so this speaks WebDriver BiDi."""

import json
import subprocess

import pytest
from common import FIRST_EMPTY

import ttt_data as ttt

pytestmark = pytest.mark.programs
WAIT = """new Promise((done, fail) => {
    setTimeout(() => fail(document.body.innerText), 30000);
    setInterval(() => document.body.innerText.includes(%r) && done(), 50);
})"""


@pytest.fixture
def firefox(program, tmp_path):
    websocket = pytest.importorskip("websocket")
    command = [
        program("firefox-esr"),
        "--headless",
        "--profile",
        tmp_path,
        "--remote-debugging-port=0",
    ]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(line.split()[-1] for line in process.stderr if "ws://" in line)
            socket = websocket.create_connection(f"{address}/session", 60, suppress_origin=True)

            def send(method, **params):
                socket.send(json.dumps({"id": 1, "method": method, "params": params}))
                return json.loads(socket.recv())["result"]

            send("session.new", capabilities={})
            yield send
        finally:
            process.terminate()


def test_a_whole_game(firefox):
    [file] = ttt.export(FIRST_EMPTY, "page.html")
    tab = {"context": firefox("browsingContext.create", type="tab")["context"]}
    firefox("browsingContext.navigate", url=file.resolve().as_uri(), wait="complete", **tab)

    def evaluate(expression):
        outcome = firefox("script.evaluate", expression=expression, target=tab, awaitPromise=True)
        assert outcome["type"] == "success", outcome
        return outcome["result"]

    for cell, then in (
        (4, "First took 1"),
        (2, "First took 2"),
        (6, "You win with squares 3, 5, 7"),
    ):
        evaluate(WAIT % "Your move")
        button = evaluate(f"document.querySelector('[data-cell=\"{cell}\"]')")
        origin = {"type": "element", "element": {"sharedId": button["sharedId"]}}
        click = [{"type": "pointerMove", "x": 0, "y": 0, "origin": origin}]
        click += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        firefox(
            "input.performActions",
            actions=[{"type": "pointer", "id": "mouse", "actions": click}],
            **tab,
        )
        evaluate(WAIT % then)
