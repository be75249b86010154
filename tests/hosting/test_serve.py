import gzip
import os
import re
import shutil
import signal
import socket
import sys
import time
from io import BytesIO, StringIO, TextIOWrapper
from ipaddress import ip_address
from types import SimpleNamespace

import pytest
import segno
from ifaddr import IP
from websockets.exceptions import ConnectionClosed

from minesweeper_site.common import links
from minesweeper_site.hosting.listening import Endpoint
from minesweeper_site.hosting.management.commands.serve import Command as Serve
from tests.boards import A
from tests.hosting.databases import connect, needs_postgresql, query, sqlite_file
from tests.hosting.playing import SlowPost, error_line, eventually, is_listening, score, signed_up
from tests.servers import MANAGE, Caller, children_of, free_port


def can_listen_on(ip):
    family = socket.AF_INET6 if ":" in ip else socket.AF_INET
    try:
        socket.create_server((ip, 0), family=family).close()
    except OSError:
        return False
    return True


@pytest.mark.parametrize(
    ("options", "settings", "hint"),
    [
        (["--port", "eighty"], {}, "--port: give a whole number from 1 to 65535"),
        (["--port", "65536"], {}, "--port: give a whole number from 1 to 65535"),
        (["--workers", "0"], {}, "--workers: give a whole number from 1 to 64"),
        (["--host", "a..b"], {}, "Give --host one of this machine's addresses"),
        ([], {"MINESWEEPER_PUBLIC_URL": "mines.example.org"}, "must look like https://"),
        ([], {"MINESWEEPER_PUBLIC_ULR": "x"}, "Did you mean MINESWEEPER_PUBLIC_URL?"),
        ([], {"MINESWEEPER_DATA_DIR": "/dev/null/data"}, "Set MINESWEEPER_DATA_DIR"),
    ],
)
def test_a_mistake_stops_the_start_with_a_hint(sites, options, settings, hint):
    server = sites.on_sqlite(**settings)
    assert hint in error_line(server.command("serve", f"--port={server.port}", *options))


def test_an_absent_database_stops_the_start_and_its_password_stays_secret(sites):
    server = sites.on_sqlite(DATABASE_URL=f"postgres://me:hunter2@127.0.0.1:{free_port()}/mines")
    line = error_line(server.command("serve", f"--port={server.port}"))
    assert "Cannot use the database that DATABASE_URL names" in line
    assert "hunter2" not in line


def test_a_second_server_cannot_share_the_port(sites, server):
    line = error_line(sites.on_sqlite().command("serve", f"--port={server.port}"))
    assert f"Port {server.port} is in use" in line
    assert Caller(server).get("/healthz").status == 200


@pytest.mark.parametrize(
    ("host", "url"),
    [
        ("localhost", "http://127.0.0.1:8000/"),
        ("0.0.0.0", "http://127.0.0.1:8000/"),
        ("::", "http://[::1]:8000/"),
        ("[::1]", "http://[::1]:8000/"),
    ],
)
def test_the_printed_address_is_one_that_a_browser_can_open(host, url):
    assert Endpoint.find(host, 8000).greeting("").startswith(f"Minesweeper is at {url} ")


def test_the_greeting_tells_others_where_to_go(monkeypatch):
    def on_networks(*addresses):
        found = [SimpleNamespace(ips=[IP(address, 24, "")]) for address in addresses]
        monkeypatch.setattr(links.ifaddr, "get_adapters", lambda: found)

    everywhere = Endpoint(ip_address("0.0.0.0"), 8000)
    on_networks("127.0.0.1", "172.17.0.1", "192.168.1.20")
    assert "can open http://192.168.1.20:8000/" in everywhere.greeting("")
    assert "is at https://mines.example.org/" in everywhere.greeting("https://mines.example.org")
    on_networks("127.0.0.1")
    assert "on no network" in everywhere.greeting("")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_address_for_others_is_printed_as_a_qr_code_on_any_console(settings, encoding):
    settings.SITE_NAME = "扫雷社"
    console, code = TextIOWrapper(BytesIO(), encoding, newline=""), StringIO()
    Serve(stdout=console)._greet(Endpoint(ip_address("192.168.1.20"), 8000))
    segno.make_qr("http://192.168.1.20:8000/").terminal(code, 2, compact=encoding == "utf-8")
    greeting, drawn = console.buffer.getvalue().decode(encoding).split("\n", 1)
    assert "is at http://192.168.1.20:8000/" in greeting
    assert drawn == code.getvalue()


@pytest.mark.parametrize(("host", "name"), [("127.0.0.2", "classroom.lan"), ("::1", "[::1]")])
def test_another_address_needs_no_other_setting(sites, host, name):
    if not can_listen_on(host):
        pytest.skip(f"this machine has no {host}")
    server = sites.prepared(host=host).start()
    address = f"{name}:{server.port}"
    browser = {"Host": address, "Origin": f"http://{address}"}
    assert Caller(server).post("/games/new/", browser, size="small").status == 302
    assert eventually(server.log.read_text).startswith(f"Minesweeper is at {server.url}/ ")


def test_on_loopback_other_names_are_refused_with_a_hint(server):
    reply = Caller(server).get("/", {"Host": "elsewhere.example", "Accept": "text/html"})
    assert reply.status == 400
    assert "MINESWEEPER_PUBLIC_URL" in reply.text
    assert "Traceback" not in server.log.read_text()


def test_debug_is_off_whatever_the_setting(sites):
    server = sites.prepared(MINESWEEPER_DEBUG="on").start()
    assert Caller(server).get("/nowhere").text == "There is no page at this address."


def test_a_restart_loses_nothing_and_repeats_no_work(sites):
    server = sites.prepared().start()
    callers = [Caller(server), signed_up(server, "ada")]
    games = [caller.imported(A) for caller in callers]
    for caller, game in zip(callers, games, strict=True):
        caller.begin(game + "moves/", moves="1 1 r; 3 3 m")
    maps = [caller.get(game + "map.txt").text for caller, game in zip(callers, games, strict=True)]
    manifest = server.folder / "data/static/staticfiles.json"
    collected = manifest.stat()

    assert server.stop() == 0
    server.start()

    for caller, game, before in zip(callers, games, maps, strict=True):
        assert score(caller, game)["clicks"] == 2
        assert caller.get(game + "map.txt").text == before
    assert manifest.stat().st_mtime_ns == collected.st_mtime_ns
    assert (server.folder / "data/secret_key").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    "stop",
    [
        pytest.param(lambda pid: os.kill(pid, signal.SIGTERM), id="SIGTERM"),
        pytest.param(lambda pid: os.killpg(pid, signal.SIGINT), id="Ctrl+C"),
    ],
)
def test_stopping_finishes_the_requests_in_flight(sites, stop):
    server = sites.prepared().start()
    caller, body = Caller(server), b"moves=1+1+r"
    game = caller.imported(A)
    idle_browser = caller.connect()
    idle_browser.request("GET", "/healthz")
    idle_browser.getresponse().read()
    post = SlowPost(caller, game + "moves/", len(body), Expect="100-continue")
    post.wait_until_site_reads_body()
    eventually(server.log.read_text)

    stop(server.process.pid)
    eventually(lambda: not is_listening(server.port))
    post.socket.sendall(body)

    assert post.reply().status == 302
    assert server.process.wait(60) == 0
    assert query(server, "SELECT x, y FROM games_move") == [(1, 1)]
    assert server.log.read_text().splitlines()[1:] == []
    idle_browser.close()


@pytest.mark.parametrize("is_open_elsewhere", [False, True])
def test_after_a_clean_stop_the_databases_file_alone_holds_every_move(sites, is_open_elsewhere):
    server, copy = sites.on_sqlite(workers=2).start(), sites.on_sqlite()
    with connect(server) as other:
        if is_open_elsewhere:
            other.execute("SELECT * FROM games_move").fetchall()
        caller = Caller(server)
        game = caller.imported(A)
        with caller.socket() as line:
            assert line.ask(game, moves="1 1 m", tab="t", number=1)["ack"] == "1"
            assert server.stop() == 0
        assert len(list(server.folder.glob("data/*-wal"))) == is_open_elsewhere
        shutil.copy(sqlite_file(server), sqlite_file(copy))
    assert query(copy, "SELECT x, y FROM games_move") == [(1, 1)]


def test_a_stop_says_so_if_a_reader_keeps_moves_in_the_log(sites):
    server = sites.on_sqlite().start()
    with connect(server) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM games_move").fetchall()
        Caller(server).imported(A)
        assert server.stop() == 0
    assert "-wal file still holds moves" in server.log.read_text()


def test_ctrl_c_stops_the_site_as_windows_delivers_it(sites, tmp_path):
    """To every process of the console, with no signal that the server could send by itself."""
    (tmp_path / "as_windows.py").write_text(
        "from types import SimpleNamespace\n"
        "from minesweeper_site.settings import *\n"
        "from minesweeper_site.hosting import server, supervisor\n"
        "server.sys = supervisor.sys = SimpleNamespace(platform='win32')\n"
    )
    settings = {"DJANGO_SETTINGS_MODULE": "as_windows", "PYTHONPATH": str(tmp_path)}
    server = sites.prepared(workers=3, **settings).start()
    eventually(server.log.read_text)
    with Caller(server).socket():
        os.killpg(server.process.pid, signal.SIGINT)
        assert server.process.wait(60) == 0
    assert not is_listening(server.port)
    assert server.log.read_text().splitlines()[1:] == []


def test_workers_let_go_of_the_port_when_their_parent_is_killed(sites):
    server = sites.prepared(workers=2).start()
    server.process.kill()
    eventually(lambda: not is_listening(server.port))
    assert Caller(server.start()).get("/healthz").status == 200


def test_restore_waits_for_the_workers_of_a_parent_that_was_killed(sites):
    server = sites.prepared().start()
    Caller(server).imported(A)
    server.command("backup", "backup", check=True)
    os.killpg(server.process.pid, signal.SIGSTOP)  # so that its workers stay for as long as we like
    try:
        server.process.kill()
        server.process.wait()
        assert "Stop the server" in server.command("restore", "backup").stderr
    finally:
        os.killpg(server.process.pid, signal.SIGKILL)


@pytest.fixture
def as_from_a_terminal():
    """Children would inherit an ignored SIGHUP from tests that run under nohup themselves."""
    before = signal.signal(signal.SIGHUP, signal.SIG_DFL)
    yield
    signal.signal(signal.SIGHUP, before)


@pytest.mark.usefixtures("as_from_a_terminal")
@pytest.mark.parametrize(("program", "goes_on"), [(("nohup", *MANAGE), True), (MANAGE, False)])
def test_closing_the_terminal_stops_the_site_unless_it_is_under_nohup(sites, program, goes_on):
    server = sites.prepared(program=program).start()
    eventually(server.log.read_text)
    with Caller(server).socket() as line:
        os.killpg(server.process.pid, signal.SIGHUP)
        if goes_on:
            time.sleep(1.5)  # the supervisor looks at its signals twice a second
            assert line.ask(f"/games/{'a' * 14}/")["refused"] == "404"  # not even a worker went
            assert server.process.poll() is None
        else:
            assert server.process.wait(60) == 0
            assert not is_listening(server.port)


@pytest.mark.skipif(sys.platform != "linux", reason="it finds the workers in /proc")
def test_a_worker_is_replaced_however_often_it_dies(sites):
    server = sites.prepared().start()
    eventually(server.log.read_text)
    for _ in range(3):
        os.kill(children_of(server.process.pid)[-1], signal.SIGKILL)
        server.wait_until_healthy()


def test_a_worker_that_cannot_start_stops_the_server(sites, tmp_path):
    (tmp_path / "broken.py").write_text(
        "from minesweeper_site.settings import *\nMIDDLEWARE = ['no.such.middleware']\n"
    )
    server = sites.prepared(DJANGO_SETTINGS_MODULE="broken", PYTHONPATH=str(tmp_path))
    result = server.command("serve", f"--port={server.port}", "--workers=1")
    assert result.returncode == 1
    assert result.stderr.splitlines()[-1].endswith("The lines above say why.")


def test_stopping_tells_sockets_to_come_back(sites):
    server = sites.prepared().start()
    caller = signed_up(server, "ada")
    with caller.socket() as line:
        line.ask(caller.imported(A))
        assert server.stop() == 0
        with pytest.raises(ConnectionClosed, match="service restart"):
            line.hear()
    assert server.log.read_text().splitlines()[1:] == []


def test_pages_are_compressed(server):
    caller = Caller(server)
    game = caller.begin("/games/new/", size="expert")
    page = caller.get(game, {"Accept-Encoding": "gzip"})
    assert b'id="c-30-16"' in (html := gzip.decompress(page.body))
    assert len(page.body) < len(html) / 5


def assert_start_together(servers):
    for server in servers:
        server.launch()
    for server in servers:
        server.wait_until_healthy()
        assert eventually(server.log.read_text).splitlines()[1:] == []
    applied = query(servers[0], "SELECT app, name FROM django_migrations")
    assert len(applied) == len(set(applied)) > 0


def test_servers_that_start_together_prepare_the_site_once(sites):
    first = sites.empty()
    second = sites.beside(first)
    assert_start_together([first, second])

    caller = signed_up(first, "ada")
    caller.server = second  # where the session counts only if both made the same secret key
    page = caller.get("/accounts/")
    assert page.status == 200
    stylesheet = page.text.split('rel="stylesheet" href="')[1].split('"')[0]
    assert Caller(first).get(stylesheet).body == Caller(second).get(stylesheet).body
    assert "immutable" in Caller(first).get(stylesheet).headers["Cache-Control"]


def test_every_import_between_scripts_names_a_hashed_file(sites):
    """Or a browser could run a new script with an old one from its cache."""
    server = sites.prepared().start()
    scripts = (server.folder / "data/static/js").rglob("*.????????????.js")
    named = [name for each in scripts for name in re.findall(r'"(\.[^" ]+\.js)"', each.read_text())]
    assert named
    assert [name for name in named if not re.search(r"\.[0-9a-f]{12}\.js$", name)] == []


@needs_postgresql
def test_servers_that_share_only_the_database_migrate_it_once(sites):
    url = sites.empty().env["DATABASE_URL"]
    assert_start_together([sites.on_sqlite(DATABASE_URL=url) for _ in range(2)])
