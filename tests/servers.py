"""The real `serve` command on loopback, and a plain HTTP client for it."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from http.client import HTTPConnection
from http.cookies import SimpleCookie
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

from tests.boards import rows

ROOT = Path(__file__).resolve().parents[1]
MANAGE = (sys.executable, str(ROOT / "manage.py"))


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    """`settings` are environment variables; none of the developer's own get through."""

    def __init__(self, folder, *, workers=1, program=MANAGE, host="127.0.0.1", **settings):
        self.folder, self.workers, self.program = Path(folder), workers, program
        self.host, self.port = host, free_port()
        self.url = f"http://{f'[{host}]' if ':' in host else host}:{self.port}"
        self.log = self.folder / f"server-{self.port}.log"
        ours = ("MINESWEEPER_", "DJANGO_", "DATABASE_URL")
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
        self.env = {**inherited, "MINESWEEPER_DATA_DIR": str(self.folder / "data"), **settings}
        self.env.pop("PYTHONDONTWRITEBYTECODE", None)  # or every start compiles Django again
        self.folder.mkdir(parents=True, exist_ok=True)

    def command(self, *arguments, **options):
        options = {"capture_output": True, "text": True, "timeout": 120, **options}
        return subprocess.run([*self.program, *arguments], env=self.env, cwd=self.folder, **options)

    def launch(self):
        options = [f"--host={self.host}", f"--port={self.port}", f"--workers={self.workers}"]
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [*self.program, "serve", *options],
                env=self.env,
                cwd=self.folder,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        return self

    def wait_until_healthy(self):
        deadline = time.monotonic() + 120
        while time.monotonic() < deadline and self.process.poll() is None:
            with suppress(OSError):
                if Caller(self).get("/healthz").status == 200:
                    return self
            time.sleep(0.1)
        self.kill()
        raise AssertionError(f"The server did not start:\n{self.log.read_text()}")

    def start(self):
        return self.launch().wait_until_healthy()

    def stop(self):
        self.process.terminate()
        try:
            return self.process.wait(30)
        finally:
            self.kill()

    def kill(self):
        """SIGKILL for the server and its workers."""
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def process_ids(self):
        """The server's and its workers'. Needs Linux."""
        tasks = Path(f"/proc/{self.process.pid}/task").iterdir()
        children = (child for task in tasks for child in (task / "children").read_text().split())
        return [self.process.pid, *map(int, children)]

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()


class Reply(NamedTuple):
    status: int
    headers: object
    body: bytes

    @property
    def text(self):
        return self.body.decode()

    def json(self):
        return json.loads(self.body)


class Caller:
    """Keeps cookies and follows no redirects. Point `server` at another to carry on there."""

    def __init__(self, server):
        self.server, self.cookies = server, {}

    def connect(self):
        return HTTPConnection(
            getattr(self.server, "host", "127.0.0.1"), self.server.port, timeout=30
        )

    def request(self, method, path, body=None, headers=None):
        cookie = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        connection = self.connect()
        try:
            connection.request(method, path, body, {"Cookie": cookie, **(headers or {})})
            response = connection.getresponse()
            for header in response.headers.get_all("Set-Cookie", []):
                self.cookies |= {name: item.value for name, item in SimpleCookie(header).items()}
            return Reply(response.status, response.headers, response.read())
        finally:
            connection.close()

    def get(self, path, headers=None):
        return self.request("GET", path, headers=headers)

    def post(self, path, headers=None, **fields):
        if "csrftoken" not in self.cookies:
            self.get("/")
        form = {
            "Content-Type": "application/x-www-form-urlencoded",
            "X-CSRFToken": self.cookies["csrftoken"],
        }
        return self.request("POST", path, urlencode(fields), {**form, **(headers or {})})

    def begin(self, path, **fields):
        reply = self.post(path, **fields)
        assert reply.status == 302, reply.text
        return reply.headers["Location"]

    def imported(self, drawing, **fields):
        return self.begin("/games/import/", text="\n".join(rows(drawing)), **fields)
