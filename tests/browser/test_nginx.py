"""The documented nginx set-up passes sockets. Behind one that does not, pages still play."""

import re
import subprocess

import pytest
from playwright.sync_api import expect

from tests.browser.programs import required, running
from tests.browser.tabs import A_PLUS, WINNING_CELLS, WINNING_MOVES
from tests.hosting.databases import connect
from tests.hosting.playing import eventually, is_listening
from tests.servers import ROOT, SeededServer, free_port

DOCUMENTED = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/hosting.md").read_text(), re.S)[1]
# The first release documented the same, without its block for sockets.
RELEASED = re.sub(r"location = /live/ \{.*?\}", "", DOCUMENTED, flags=re.S)


def write_config(folder, site, port, upstream):
    key, certificate = folder / "key.pem", folder / "certificate.pem"
    new_certificate = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost".split()  # noqa: SIM905
    command = [required("openssl"), *new_certificate, "-keyout", key, "-out", certificate]
    subprocess.run(command, check=True, capture_output=True)
    for theirs, ours in {
        "listen 80;": "",
        "listen 443": f"listen 127.0.0.1:{port}",
        r"/etc/\S+fullchain.pem": certificate,
        r"/etc/\S+privkey.pem": key,
        "127.0.0.1:8000": f"127.0.0.1:{upstream}",
    }.items():
        site = re.sub(theirs, str(ours), site)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    paths = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    (path := folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}}\n"
        f"http {{ access_log off; {paths}\n{site} }}"
    )
    return path


@pytest.mark.parametrize("config", [DOCUMENTED, RELEASED], ids=["documented", "released"])
def test_a_game_is_won_through_nginx(visit, tmp_path, config):
    nginx, port = required("nginx"), free_port()
    url = f"https://localhost:{port}"
    with (
        SeededServer(
            tmp_path, MINESWEEPER_PUBLIC_URL=url, MINESWEEPER_TRUSTED_PROXY="127.0.0.1"
        ) as site,
        running(nginx, "-e", "stderr", "-c", write_config(tmp_path, config, port, site.port)),
    ):
        eventually(lambda: is_listening(port))
        options = {"ignore_https_errors": True, "extra_http_headers": {"Referer": url}}
        tab, posted = visit(site, base_url=url, **options), []
        tab.page.on("request", lambda request: posted.append(request.url.endswith("/moves/")))
        if config is RELEASED:
            tab.expected_failures = ["WebSocket connection"]
        tab.imported()
        other = tab.is_live().beside().is_live() if config is DOCUMENTED else tab
        for point in WINNING_CELLS:
            tab.cell(*point).click()
        other.has_status("won")
        assert tab.stored_moves == WINNING_MOVES
        assert any(posted) == (config is RELEASED)
        tab.page.context.close()


def test_a_stopped_site_behind_nginx_gives_the_offline_page(visit, tmp_path):
    """Over plain HTTP, because a service worker takes no certificate of a test's own making."""
    nginx, port, site = required("nginx"), free_port(), SeededServer(tmp_path)
    config = write_config(tmp_path, DOCUMENTED.replace("443 ssl", "443"), port, site.port)
    with site, running(nginx, "-e", "stderr", "-c", config):
        eventually(lambda: is_listening(port))
        tab = visit(site, base_url=f"http://localhost:{port}").open("/")
        tab.expected_failures = ["502", "503", "WebSocket connection"]
        page, heading = tab.page, tab.page.locator("h1")
        eventually(
            lambda: page.evaluate("caches.match('/offline/', {ignoreVary: true}).then(Boolean)")
        )
        game = tab.imported(moves=A_PLUS).url

        tab.open("/games/new/")
        with connect(site) as other:
            other.execute("BEGIN IMMEDIATE")
            tab.choose("Start the game")
        expect(heading).to_have_text("Back in a moment")  # the site's own 503

        tab.open("/games/new/")
        site.stop()
        tab.choose("Start the game")
        expect(heading).to_have_text("No connection")
        tab.open(game)
        expect(heading).to_have_text("No connection")

        site.start()
        tab.follow(tab.button("Try again").click)
        tab.is_live().has_status("playing")
        page.context.close()
