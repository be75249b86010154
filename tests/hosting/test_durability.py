"""Whatever the site reports as done is on the disk, so that a power cut cannot take it back."""

import json
import re
import sys
from contextlib import closing
from types import SimpleNamespace

import pytest
from django.db import connection, transaction

from minesweeper_site import environment
from minesweeper_site.common import disk, limits
from minesweeper_site.common.refusals import TooManyError
from minesweeper_site.common.unsynced import unsynced_transaction
from tests.boards import A, layout, winning_moves
from tests.hosting.databases import administer, name_in, needs_postgresql
from tests.hosting.playing import eventually, score, send, signed_up
from tests.hosting.tracing import SYNCS, calls_in, needs_strace, traced
from tests.servers import Caller

READS, WRITES = ("read", "recvfrom", "recvmsg"), ("write", "writev", "sendto", "sendmsg")
SHOW_FILES_AND_TEXT = ("--decode-fds=path", "--string-limit=2000")


def syncs_before_acknowledgement(calls, tab):
    """The syncs from the arrival of that tab's move to the first byte of the answer."""
    (move,) = [call for call in calls if call.name in READS and tab in call.text]
    socket = move.text.partition(",")[0]
    later = [call for call in calls if call.began > move.ended]
    answer = next(call for call in later if call.name in WRITES and call.text.startswith(socket))
    meanwhile = [call for call in later if call.ended < answer.began]
    stored = max(c.ended for c in meanwhile if c.name == "pwrite64" and "-wal>" in c.text)
    syncs = [call for call in meanwhile if call.syncs(".*-wal")]
    assert any(sync.began > stored for sync in syncs), f"{tab} was acknowledged with no sync"
    return len(syncs)


@needs_strace
@pytest.mark.parametrize("way", ["HTTP", "the socket"])
def test_by_default_one_sync_lies_between_each_move_and_its_acknowledgement(sites, tmp_path, way):
    watched = (*READS, *WRITES, *SYNCS, "pwrite64")
    program = traced(trace := tmp_path / "trace", watched, *SHOW_FILES_AND_TEXT)
    server = sites.on_sqlite(program=program).start()
    caller = signed_up(server, "ada")
    laid_by_the_solver = caller.begin("/games/new/", size="small", start="no-guess")
    won, lost = caller.imported(A), caller.imported(A, rules="classic")
    moves = [(laid_by_the_solver, "4 4 r"), (won, "3 3 m"), (lost, "8 1 r"), (lost, "1 8 r")]
    moves += [(won, move) for move in winning_moves(layout(A))]
    tabs = [f"tab{number:03}" for number in range(len(moves))]

    with caller.socket() as line:
        for tab, (game, move) in zip(tabs, moves, strict=True):
            if way == "HTTP":
                assert send(caller, game, move, tab=tab, number=1).status == 200
            else:
                line.ask(game)
                text = json.dumps({"game": game[7:-1], "moves": move, "tab": tab, "number": 1})
                # A frame with a mask of zeros stays readable in the trace.
                header = bytes([0x81, 0x80 | len(text), 0, 0, 0, 0])
                line.connection.socket.sendall(header + text.encode())
                assert line.hear()["ack"] == "1"
    assert [score(caller, game)["status"] for game in (won, lost)] == ["won", "lost"]
    server.stop()

    calls = [call for call in calls_in(trace) if "socket:" in call.text or "-wal>" in call.text]
    assert [syncs_before_acknowledgement(calls, tab) for tab in tabs] == [1] * len(moves)


def trace_of(server, tmp_path, *arguments):
    naming = ("rename", "renameat", "renameat2", "link", "linkat", "mkdir", "mkdirat")
    trace = tmp_path / f"trace-of-{arguments[0]}"
    server.program = traced(trace, (*SYNCS, *naming, "write", "exit_group"), *SHOW_FILES_AND_TEXT)
    server.command(*arguments, check=True)
    eventually(lambda: "exit_group" in trace.read_text())
    return calls_in(trace)


def assert_is_on_disk_before(report, path, calls):
    """Its contents are synced, then it gets its name, then its folder is synced."""
    (said,) = [call for call in calls if call.name == "write" and f', "{report}' in call.text]
    named = next(call for call in calls if re.search(rf'", .*"{path}".*= 0', call.text))
    draft = re.search(r'"(.*?)"', named.text)[1]
    assert any(call.syncs(draft) for call in calls if call.ended < named.began)
    assert any(call.syncs(path.parent) for call in calls if named.ended < call.began < said.began)


@needs_strace
def test_a_backup_and_a_restored_site_are_on_disk_before_that_is_said(sites, tmp_path):
    server, backup = sites.on_sqlite().start(), tmp_path / "backup"
    Caller(server).imported(A)
    server.stop()
    assert_is_on_disk_before("Backed up", backup, trace_of(server, tmp_path, "backup", backup))
    calls = trace_of(server, tmp_path, "restore", backup)
    assert_is_on_disk_before("Restored", server.folder / "data/minesweeper.sqlite3", calls)


@needs_strace
def test_a_new_secret_key_and_its_folder_are_on_disk_before_it_is_used(sites, tmp_path):
    server = sites.empty()
    use = "from django.conf import settings; str(settings.SECRET_KEY); print('Signed')"
    calls = trace_of(server, tmp_path, "shell", "--command", use)
    assert_is_on_disk_before("Signed", server.folder / "data/secret_key", calls)
    assert any(call.syncs(server.folder) for call in calls)


def test_macos_is_asked_to_empty_the_drives_own_cache(monkeypatch, tmp_path):
    asked = []
    fcntl = SimpleNamespace(F_FULLFSYNC=51, fcntl=lambda _file, request: asked.append(request))
    monkeypatch.setitem(sys.modules, "fcntl", fcntl)
    monkeypatch.setattr(disk, "sys", SimpleNamespace(platform="darwin"))
    (tmp_path / "draft").touch()
    disk.put_in_place(tmp_path / "draft", tmp_path / "file")
    assert asked == [fcntl.F_FULLFSYNC] * 2


def commits_wait(database=connection):
    with database.cursor() as cursor:
        is_sqlite = database.vendor == "sqlite"
        cursor.execute("PRAGMA synchronous" if is_sqlite else "SHOW synchronous_commit")
        return {1: "off", 2: "on"}.get(value := cursor.fetchone()[0], value)


def test_only_the_count_of_a_limit_goes_without_a_sync(transactional_db):
    with unsynced_transaction():
        assert commits_wait() == "off"
    assert commits_wait() == "on"

    with transaction.atomic():
        limits.SIGN_UPS.spend("someone", limits.SIGN_UPS.most)
        assert commits_wait() == "on"
    with pytest.raises(TooManyError):
        limits.SIGN_UPS.spend("someone")
    with pytest.raises(ZeroDivisionError), unsynced_transaction():
        _ = 1 / 0
    assert commits_wait() == "on"


@needs_postgresql
@pytest.mark.parametrize("is_serving", [False, True])
@pytest.mark.parametrize(
    ("durability", "servers", "ours"),
    [("", "off", "on"), ("", "remote_apply", "remote_apply"), ("normal", "off", "off")],
)
def test_commits_wait_for_the_disk_whatever_postgresql_is_set_to(
    db, sites, monkeypatch, is_serving, durability, servers, ours
):
    url = sites.empty().env["DATABASE_URL"]
    administer(f"ALTER DATABASE {name_in(url)} SET synchronous_commit = {servers}")
    monkeypatch.setenv("DATABASE_URL", url)
    monkeypatch.setenv("MINESWEEPER_DURABILITY", durability)
    monkeypatch.setattr(environment, "is_serving", is_serving)
    site = connection.copy("another")
    site = type(site)({**site.settings_dict, **environment.database(sites.folder)}, site.alias)
    try:
        with closing(site):
            assert commits_wait(site) == ours
    finally:
        site.close_pool()
