"""The site works when installed away from its checkout."""

import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from urllib.parse import urljoin

import pytest

from minesweeper_site.common.commands import site_version
from tests.boards import A, layout, winning_moves
from tests.hosting.databases import needs_sqlite
from tests.hosting.playing import score
from tests.hosting.rooms import begin_round, layout_of, room_of
from tests.replays import files
from tests.replays.takes import WON
from tests.servers import ROOT, Caller

pytestmark = [needs_sqlite, pytest.mark.skipif(not shutil.which("uv"), reason="needs uv to build")]

_REFERENCE = re.compile(
    r"""(?:href="|src="|"src": "|import\("|url\("?)((?:/static/|\.\.?/)[^"#)]+)"""
)


def run(*command, cwd=ROOT):
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=300)
    assert result.returncode == 0, result.stderr
    return result.stdout


def wheel(folder):
    run("uv", "build", "--out-dir", folder)  # by way of the source distribution
    return next(folder.glob("*.whl"))


def git_url(folder):
    """A repository of the files as they are now, committed or not."""
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    for name in run("git", "ls-files", "--cached", "--others", "--exclude-standard").splitlines():
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    config = [
        "-c",
        "user.name=Test",
        "-c",
        "user.email=test@example.org",
        "-c",
        "commit.gpgsign=no",
    ]
    for step in (["init"], ["add", "."], ["commit", "--message", "Everything"]):
        run("git", *config, *step, cwd=folder)
    return f"git+{folder.as_uri()}"


def install(requirement, folder):
    """Dependencies are borrowed from this environment, but not its link to the checkout."""
    run("uv", "venv", "--no-project", "--python", sys.executable, folder)
    run("uv", "pip", "install", "--python", folder, "--no-deps", requirement, cwd=folder)
    (packages,) = folder.glob("lib/python*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return str(folder / "bin" / "minesweeper")


def fetch_with_all_it_needs(caller, page):
    fetched, waiting = set(), [page]
    while waiting:
        reply = caller.get(path := waiting.pop())
        assert reply.status == 200, path
        fetched.add(path)
        references = _REFERENCE.findall(reply.body.decode(errors="replace"))
        waiting += {urljoin(path, reference) for reference in references} - fetched
    return {re.sub(r"\.[0-9a-f]{12}\.", ".", path) for path in fetched}


@pytest.mark.parametrize("source", [wheel, git_url])
def test_the_installed_command_serves_a_game_a_race_in_spanish_and_an_uploads_review(
    sites, tmp_path, source
):
    program = install(source(tmp_path / "source"), tmp_path / "environment")
    server = sites.empty(program=[program]).start()
    where = server.command("shell", "-v0", "--command", "import games; print(games.__file__)")
    assert Path(where.stdout).is_relative_to(tmp_path)
    caller = Caller(server)
    game = caller.imported(A)

    assert fetch_with_all_it_needs(caller, game) >= {
        "/static/css/game.css",
        "/static/fonts/inter.woff2",
        "/static/js/game/main.js",
        "/static/js/call/main.js",
    }
    assert "/static/admin/css/base.css" in fetch_with_all_it_needs(caller, "/admin/login/")
    caller.begin(game + "moves/", moves=";".join(winning_moves(layout(A))))
    assert score(caller, game)["status"] == "won"
    (result,) = caller.upload(files.avf(WON)).json()["results"]
    assert score(caller, result["game"])["status"] == "won"
    assert caller.get(result["game"] + "review.json").json()["moves"]

    caller.begin("/preferences/language/", language="es")
    assert "Revisión" in caller.get(result["game"] + "replay/").text
    room = room_of([caller, Caller(server)])
    game = begin_round(caller, caller, room)
    with caller.socket() as line:
        moves = ";".join(winning_moves(layout_of(server, game)))
        assert line.ask(game, moves=moves)["said"].startswith("Tablero despejado")
    caller.begin(room + "end/")
    assert "La ronda 1 ha terminado" in caller.get(room).text
    assert "/static/img/icon-512.png" in fetch_with_all_it_needs(caller, "/manifest.webmanifest")
    assert server.command("--version").stdout == f"{site_version()}\n"
