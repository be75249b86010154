from ipaddress import ip_network

import pytest

from minesweeper_site.common.addresses import client_address
from minesweeper_site.hosting.proxies import apply_proxy_headers
from tests.hosting.databases import query
from tests.servers import Caller

BEHIND_HTTPS = {
    "MINESWEEPER_PUBLIC_URL": "https://mines.example.org",
    "MINESWEEPER_TRUSTED_PROXY": "127.0.0.1",
}


@pytest.mark.parametrize(
    ("peer", "forwarded_for", "client", "is_secure"),
    [
        ("10.0.0.1", "192.0.2.7", "192.0.2.7", True),
        ("::ffff:10.0.0.1", "192.0.2.7", "192.0.2.7", True),
        ("10.0.0.1", "192.0.2.66, 192.0.2.7", "192.0.2.7", True),  # the client wrote the first
        ("10.0.0.1", "192.0.2.66,192.0.2.7, 10.0.0.2", "192.0.2.7", True),  # two proxies
        ("10.0.0.1", "192.0.2.66, nonsense", "10.0.0.1", True),
        ("10.0.0.1", "", "10.0.0.1", True),
        ("10.0.0.1", "192.0.2.66, 192.0.2.7:50123", "192.0.2.7", True),
        ("10.0.0.1", "[2001:db8:1:2::6]:50123, 10.0.0.2:80", "2001:db8:1:2::", True),
        ("10.0.0.1", "2001:db8:1:2:3:4:5:6", "2001:db8:1:2::", True),
        ("192.0.2.7", "192.0.2.66", "192.0.2.7", False),
        ("::ffff:192.0.2.7", "192.0.2.66", "192.0.2.7", False),
    ],
)
def test_only_a_trusted_proxy_is_believed(rf, settings, peer, forwarded_for, client, is_secure):
    settings.TRUSTED_PROXIES = (ip_network("10.0.0.0/24"),)
    headers = {"X-Forwarded-For": forwarded_for, "X-Forwarded-Proto": "https"}
    request = rf.get("/", headers=headers, REMOTE_ADDR=peer)
    apply_proxy_headers(request)
    assert (client_address(request), request.is_secure()) == (client, is_secure)


def test_by_default_no_proxy_is_believed(guest):
    headers = {"X-Forwarded-For": "192.0.2.66", "X-Forwarded-Proto": "https"}
    request = guest.get("/", headers=headers).wsgi_request
    assert (client_address(request), request.is_secure()) == ("127.0.0.1", False)


def test_two_settings_make_the_deployment_check_clean(sites):
    result = sites.prepared(**BEHIND_HTTPS).command("check", "--deploy", "--fail-level=WARNING")
    assert (result.returncode, result.stderr) == (0, "")
    assert "no issues" in result.stdout


def test_behind_https_the_site_is_secure_and_knows_its_clients(sites):
    server = sites.prepared(**BEHIND_HTTPS).start()
    caller = Caller(server)
    proxied = {
        "Host": "mines.example.org",
        "Origin": "https://mines.example.org",
        "X-Forwarded-For": "192.0.2.7",
        "X-Forwarded-Proto": "https",
        "X_Forwarded_For": "192.0.2.66",  # a proxy may pass this on as the client wrote it
    }
    assert "max-age" in caller.get("/", proxied).headers["Strict-Transport-Security"]

    started = caller.post("/games/new/", proxied, size="small")

    assert started.status == 302
    assert all("Secure" in cookie for cookie in started.headers.get_all("Set-Cookie"))
    assert query(server, "SELECT key FROM hosting_usage") == [("new games:192.0.2.7",)]
    plain = caller.get("/help/", {**proxied, "X-Forwarded-Proto": "http"})
    assert (plain.status, plain.headers["Location"]) == (301, "https://mines.example.org/help/")
    assert caller.get("/", {**proxied, "Host": "elsewhere.example"}).status == 400
