"""The real `serve` command on loopback, and plain HTTP and WebSocket clients for it."""

import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from html import unescape
from http.client import HTTPConnection
from http.cookies import SimpleCookie
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

from django.core.files import locks
from websockets.sync.client import connect

from tests.boards import rows
from tests.visitors import cell_states

ROOT = Path(__file__).resolve().parents[1]
MANAGE = (sys.executable, str(ROOT / "manage.py"))
SEEDED = {"DJANGO_SETTINGS_MODULE": "tests.seeding.settings"}
PREPARE = """
from minesweeper_site.hosting import preparation
preparation.migrate()
preparation.collect_static_files()
"""

_PORTS = iter(range(20_000, 32_768))
_claims = []


def manage_of(checkout):
    """Another version's program, with its own libraries."""
    return tuple(str(Path(checkout).resolve() / name) for name in (".venv/bin/python", "manage.py"))


def free_port():
    """It stays free until its server starts, which one of the system's choosing would not.

    It is below the ports that the system gives to connections. Other test processes pass it over,
    because this one keeps the UDP port of the same number.
    """
    for port in _PORTS:
        claim = socket.socket(type=socket.SOCK_DGRAM)
        try:
            claim.bind(("127.0.0.1", port))
            with socket.socket() as probe:
                probe.bind(("127.0.0.1", port))
        except OSError:
            claim.close()
        else:
            _claims.append(claim)
            return port
    raise AssertionError("No port is free.")


def children_of(pid):
    """Needs Linux."""
    children = []
    for task in Path(f"/proc/{pid}/task").iterdir():
        with suppress(FileNotFoundError, ProcessLookupError):  # a thread can end meanwhile
            children += map(int, (task / "children").read_text().split())
    return children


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
        options = [f"--host={self.host}", f"--port={self.port}"]
        options += [f"--workers={self.workers}"] if self.workers else []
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
        """The server's, its workers' and theirs."""
        found = [self.process.pid]
        for pid in found:  # grows as children are found
            found += children_of(pid)
        return found

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()


def prepared_site():
    """A site on SQLite, for copying only. The first of pytest's workers to ask prepares it."""
    site = Server(Path(os.environ["TESTS_SHARED_FOLDER"], "prepared"))
    with (site.folder / "lock").open("a") as lock:
        locks.lock(lock, locks.LOCK_EX)
        if not (done := site.folder / "done").exists():
            site.command("shell", "--command", PREPARE, check=True)
            done.touch()
    return site


def copy_data(site, folder):
    """Copies all but the secret key. Static files are only ever replaced, so they are linked."""
    source, target = site.folder / "data", Path(folder, "data")
    shutil.copytree(source, target, ignore=shutil.ignore_patterns("secret_key", "static"))
    shutil.copytree(source / "static", target / "static", copy_function=os.link)


class SeededServer(Server):
    """Starts from a prepared site, and lays the same boards for a test on every run."""

    def __init__(self, folder, **options):
        copy_data(prepared_site(), folder)
        # No test cuts the power, so commits need not wait for the disk.
        super().__init__(folder, **{**SEEDED, "MINESWEEPER_DURABILITY": "normal", **options})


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

    @property
    def cookie_header(self):
        return "; ".join(f"{name}={value}" for name, value in self.cookies.items())

    def socket(self, headers=None, **options):
        return Line(self, headers or {}, **options)

    def request(self, method, path, body=None, headers=None):
        cookie = self.cookie_header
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

    def upload(self, *contents):
        if "csrftoken" not in self.cookies:
            self.get("/")
        part = b'--edge\r\nContent-Disposition: form-data; name="file"; filename="f"\r\n\r\n%b\r\n'
        body = b"".join(part % content for content in contents) + b"--edge--\r\n"
        headers = {
            "Content-Type": "multipart/form-data; boundary=edge",
            "Accept": "application/json",
        }
        return self.request(
            "POST", "/replays/", body, {**headers, "X-CSRFToken": self.cookies["csrftoken"]}
        )

    def begin(self, path, **fields):
        reply = self.post(path, **fields)
        assert reply.status == 302, reply.text
        return reply.headers["Location"]

    def imported(self, drawing, **fields):
        return self.begin("/games/import/", text="\n".join(rows(drawing)), **fields)


class Answer(str):
    """One message from the socket."""

    def __getitem__(self, name):
        """The first `data-NAME`, or None."""
        if not isinstance(name, str):
            return super().__getitem__(name)
        found = re.search(rf' data-{name}="([^"]*)"', self.partition(">")[0])
        return found and unescape(found[1])

    @property
    def cells(self):
        return cell_states(self)


class Line:
    """A caller's socket. Games are named by their paths."""

    def __init__(self, caller, headers, query="", **options):
        url = caller.server.url
        headers = {"Cookie": caller.cookie_header, "Origin": url, **headers}
        self.connection = connect(
            f"ws{url.removeprefix('http')}/live/{query}",
            additional_headers={name: value for name, value in headers.items() if value},
            **{"proxy": None, "open_timeout": 30, "max_size": None, **options},
        ).__enter__()

    def send(self, game, **fields):
        self.connection.send(json.dumps({"game": game.split("/")[2], **fields}))

    def hear(self, timeout=30):
        return Answer(self.connection.recv(timeout))

    def ask(self, game, **fields):
        self.send(game, **fields)
        return self.hear()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.connection.close()
