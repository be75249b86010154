"""What a newcomer types before the site has ever been served."""

import os
import pty
import select
import shutil
import subprocess
import tomllib
from urllib.parse import urlsplit

import pytest
from packaging.requirements import Requirement

from tests.hosting.databases import (
    create_database,
    drop_database,
    needs_postgresql,
    needs_sqlite,
    query,
    sqlite_file,
)
from tests.hosting.playing import error_line
from tests.servers import ROOT, Caller, Server
from tests.visitors import PASSWORD

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


@pytest.mark.slow
@pytest.mark.parametrize("arguments", [["--version"], ["serve", "--version"]])
def test_the_version_is_this_programs(tmp_path, arguments):
    assert Server(tmp_path).command(*arguments, check=True).stdout == PROJECT["version"] + "\n"


def test_createsuperuser_works_on_a_new_site_with_or_without_an_email(sites):
    server = sites.empty(DJANGO_SUPERUSER_PASSWORD=PASSWORD)
    for options in (["--username=admin", "--email=a@example.org"], ["--username=bare"]):
        done = server.command("createsuperuser", "--noinput", *options)
        assert (done.returncode, done.stderr) == (0, "")
        assert ("Set up a new site in" in done.stdout) == ("--username=admin" in options)
    server.env["DJANGO_SUPERUSER_EMAIL"] = "e@example.org"
    server.command("createsuperuser", "--noinput", "--username=env", check=True)
    emails = query(server, "SELECT email FROM accounts_user ORDER BY id")
    assert emails == [("a@example.org",), ("",), ("e@example.org",)]

    admin = Caller(server.start())
    admin.begin("/accounts/login/", username="admin", password=PASSWORD)
    assert admin.get("/admin/stats/").status == 200


def test_createsuperuser_asks_djangos_questions(sites):
    server, (ours, theirs) = sites.prepared(), pty.openpty()
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], theirs)
    command = [*server.program, "createsuperuser"]
    with subprocess.Popen(command, env=server.env, start_new_session=True, **streams) as process:
        answers = {b"Username": "admin", b"Email": "", b"Password:": PASSWORD, b"again": PASSWORD}
        try:
            for question, answer in answers.items():
                shown = b""
                while question not in shown:
                    assert select.select([ours], [], [], 60)[0], shown
                    shown += os.read(ours, 1000)
                os.write(ours, f"{answer}\n".encode())
            assert process.wait(60) == 0
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)
    assert query(server, "SELECT username FROM accounts_user WHERE is_superuser") == [("admin",)]


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        "backup file",
        "changepassword ada",
        "clearsessions",
        "dbshell",
        "demo --remove",
        "dumpdata",
        "flush --noinput",
        "migrate --check",
        "migrate --plan",
        "prune",
        "rebuild_stats",
        "reset_link ada",
        "restore nothing",
        "showmigrations",
    ],
)
def test_with_a_wrong_data_folder_a_command_fails_and_leaves_nothing(tmp_path, command):
    done = Server(tmp_path).command(*command.split(), stdin=subprocess.DEVNULL)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1
    assert any(why in line for why in ("no such file", "does not exist", "There is no file"))
    assert list(tmp_path.iterdir()) == []


@needs_sqlite
def test_a_new_database_is_for_its_owner_alone(model_site):
    assert sqlite_file(model_site).stat().st_mode & 0o777 == 0o600


@needs_sqlite
@pytest.mark.skipif(not shutil.which("sqlite3"), reason="needs the sqlite3 program")
def test_dbshell_makes_no_checkpoints_of_its_own(sites):
    asked = sites.on_sqlite().command("dbshell", "PRAGMA wal_autocheckpoint", check=True)
    assert asked.stdout == "0\n"


def test_an_sqlite_that_cannot_store_moves_is_refused_at_the_start(sites, tmp_path):
    (tmp_path / "old_sqlite.py").write_text(
        "import sqlite3.dbapi2\n"
        "from minesweeper_site.settings import *\n"
        "sqlite3.dbapi2.sqlite_version_info = (3, 32, 3)\n"
    )
    old = {"DJANGO_SETTINGS_MODULE": "old_sqlite", "PYTHONPATH": str(tmp_path)}
    for server in (Server(tmp_path / "new", **old), sites.on_sqlite(**old)):
        line = error_line(server.command("serve", f"--port={server.port}"))
        assert "SQLite 3.33 or later is required (found 3.32.3)" in line


def site_in(encoding, sites):
    url = create_database(options=f"ENCODING {encoding} LOCALE 'C'")
    sites.cleanup.callback(drop_database, url)
    return sites.on_sqlite(DATABASE_URL=url)


@needs_postgresql
@pytest.mark.parametrize("encoding", ["SQL_ASCII", "LATIN1"])
def test_no_site_is_set_up_in_a_database_that_is_not_in_utf8(sites, encoding):
    server = site_in(encoding, sites)
    for command in (["serve", f"--port={server.port}"], ["migrate"], ["createsuperuser"]):
        assert f"is in {encoding}" in error_line(server.command(*command))
    assert query(server, "SELECT 1 FROM pg_tables WHERE schemaname = 'public'") == []


_SET_UP_WITH_NO_CHECK = """
from django.core.management import call_command
from django.db import connections
connections["default"].prepare_database = lambda: None
call_command("migrate")
User.objects.create_user("José")
"""


@needs_postgresql
@pytest.mark.skipif(not shutil.which("pg_dump"), reason="needs PostgreSQL's programs")
def test_the_commands_in_that_refusal_bring_an_existing_site_into_utf8(sites):
    server = site_in("SQL_ASCII", sites)
    server.command("shell", "--command", _SET_UP_WITH_NO_CHECK, check=True)
    url = urlsplit(server.env["DATABASE_URL"])
    login = {"HOST": url.hostname, "PORT": url.port, "USER": url.username, "PASSWORD": url.password}
    shell = os.environ | {f"PG{name}": str(value) for name, value in login.items() if value}

    refusal = error_line(server.command("serve", f"--port={server.port}"))

    for command in refusal.split("`")[1::2]:
        subprocess.run(command, shell=True, env=shell, check=True)
    server.env["DATABASE_URL"] += "_utf8"
    sites.cleanup.callback(drop_database, server.env["DATABASE_URL"])
    caller = Caller(server.start())
    caller.begin(caller.begin("/games/new/", size="small") + "save/", name="雷" * 25)
    assert query(server, "SELECT username FROM accounts_user") == [("José",)]


WITHOUT_WHEELS = {"pillow", "psycopg[binary]", "uvloop"}


@pytest.mark.parametrize(
    ("system", "machine", "release", "needs"),
    [
        ("win32", "ARM64", "11", {"pillow"}),
        ("linux", "armv6l", "6.6.31+rpt-rpi-v6", set()),
        ("linux", "armv7l", "6.1.21-v7+", set()),
        ("linux", "aarch64", "6.6.31+rpt-rpi-v8", set()),  # a Pi 4, with either system
        ("linux", "aarch64", "6.1.0-28-arm64", WITHOUT_WHEELS),
        ("darwin", "arm64", "24.1.0", WITHOUT_WHEELS),
        ("win32", "AMD64", "11", WITHOUT_WHEELS - {"uvloop"}),
    ],
)
def test_no_machine_is_asked_for_a_wheel_that_it_lacks(system, machine, release, needs):
    here = {"sys_platform": system, "platform_machine": machine, "platform_release": release}
    asked = {
        each.name + "[binary]" * ("binary" in each.extras)
        for each in map(Requirement, PROJECT["dependencies"])
        if each.marker is None or each.marker.evaluate(here)
    }
    assert asked & WITHOUT_WHEELS == needs


def test_the_site_plays_on_sqlite_without_them(sites, tmp_path):
    for name in ("PIL", "psycopg", "psycopg_binary", "ms_toollib", "uvloop"):
        (tmp_path / f"{name}.py").write_text(f"raise ModuleNotFoundError(name={name!r})")
    caller = Caller(sites.on_sqlite(PYTHONPATH=str(tmp_path)).start())
    game = caller.begin("/games/new/", size="small", start="no-guess", cell="4 4")
    assert caller.get(game + "score.json").json()["clicks"] == 1
    assert caller.get("/previews/site/home.png").headers["Content-Type"] == "image/png"
